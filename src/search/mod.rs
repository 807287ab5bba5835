//! Searching a plan: depth first, with the dense kernel, with learning, and on several threads.

mod activity;
mod assumptions;
mod auto;
mod best;
mod branching;
mod counting;
mod dense;
mod depth_first;
mod learner;
mod portfolio;
mod query;
mod searcher;
mod shares;
mod shrink;
mod solution;
mod solutions;
mod solver;
mod stages;
mod textbook;
mod threads;
mod trace;

pub use assumptions::Assumed;
pub(crate) use auto::Auto;
pub use best::Best;
pub use counting::Count;
pub(crate) use counting::Part;
pub(crate) use learner::Learner;
pub use searcher::{Search, Statistics};
pub(crate) use searcher::{Searcher, Settings, Step};
pub(crate) use shrink::minimal_conflict;
pub use solution::Solution;
pub use solutions::Solutions;
pub use solver::Solver;
pub(crate) use threads::on_threads;
