//! Search as a textbook has it, straight on the model.
//!
//! The algorithms are in `backtracking`, `arc_consistency`, `min_conflicts`, `variable_order` and `value_order`.
//! The other files keep their books.

mod arc_consistency;
mod assignment;
mod backtracking;
mod local;
mod min_conflicts;
mod network;
mod path;
mod problem;
mod systematic;
mod value_order;
mod variable_order;

pub(super) use local::LocalSearch;
pub(super) use systematic::Backtracker;
