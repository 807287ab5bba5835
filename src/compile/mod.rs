//! From a model to an immutable plan: narrow domains, merge aliases, flatten, tabulate, find
//! structure, and choose propagators.

mod assemble;
mod cliques;
mod comparison;
mod differences;
mod flat;
mod flatten;
mod implied_sums;
mod lanes;
mod plan;
mod restrict;
mod sums;
mod tabulate;

pub(crate) use lanes::{Block, LaneSum, Lanes, Side, Sums};
pub(crate) use plan::{Job, Plan};
