//! Domains, the trail, propagation and conflict analysis.
//!
//! The engine knows no type of constraint and no source text.

mod agenda;
mod analysis;
mod atom;
pub(crate) mod bits;
mod clauses;
mod creeping;
mod domains;
mod event;
mod explanation;
mod extent;
mod holes;
mod inequality;
mod limits;
mod memory;
mod partition;
mod propagation;
mod propagator;
mod trail;
mod watches;

pub(crate) use analysis::{Analysis, ImplicationGraph, Learned};
pub use atom::Var;
pub(crate) use atom::{Atom, LARGEST_VALUE, Test};
pub(crate) use clauses::simplify_clause;
pub use domains::{Conflict, Domains, Outcome};
pub use event::Wake;
pub(crate) use event::{Cause, Event};
pub use explanation::Explanation;
pub(crate) use inequality::{Inequality, Quantity, Row};
pub(crate) use limits::Instant;
pub use limits::{Limits, Stopped};
pub(crate) use partition::Partition;
pub(crate) use propagation::{Engine, Piece, Snapshot};
pub use propagator::{Cost, Propagator};

#[cfg(test)]
mod tests;
