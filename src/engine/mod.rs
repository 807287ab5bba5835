//! Domains, the trail, propagation and conflict analysis.
//!
//! The engine knows no type of constraint and no source text.

mod agenda;
mod analysis;
mod atom;
pub(crate) mod bits;
mod clauses;
mod domains;
mod explanation;
mod extent;
mod holes;
mod limits;
mod partition;
mod propagation;
mod propagator;
mod trail;

pub(crate) use analysis::Analysis;
pub use atom::Var;
pub(crate) use atom::{Atom, LARGEST_VALUE, Test};
pub(crate) use clauses::simplify_clause;
pub use domains::Domains;
pub use explanation::Explanation;
pub(crate) use limits::Instant;
pub use limits::{Limits, Stopped};
pub(crate) use partition::Partition;
pub(crate) use propagation::{Engine, Piece};
pub use propagator::{Conflict, Cost, Outcome, Propagator, Wake};
pub(crate) use trail::{Cause, Event};
