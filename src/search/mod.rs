//! Searching a plan: depth first, with the dense kernel, with learning, and on several threads.

mod activity;
mod auto;
mod branching;
mod counting;
mod dense;
mod depth_first;
mod learner;
mod portfolio;
mod searcher;
mod shares;
mod solver;
mod textbook;
mod threads;
mod trace;

pub(crate) use auto::Auto;
pub use counting::Count;
pub(crate) use counting::Part;
pub(crate) use learner::Learner;
pub use searcher::{Search, Statistics};
pub(crate) use searcher::{Searcher, Settings, Step};
pub use solver::{Solution, Solutions, Solver};
pub(crate) use threads::on_threads;
