//! From a model to an immutable plan: narrow domains, merge aliases, flatten, tabulate, find
//! structure, and choose propagators.

mod advice;
mod cliques;
mod comparison;
mod differences;
mod division;
mod flat;
mod flatten;
mod form;
mod implied_sums;
mod lanes;
mod objective;
mod parts;
mod plan;
mod relaxation;
mod restrict;
mod sums;
mod tabulate;
mod truth_table;

pub(crate) use lanes::{Block, LaneSum, Lanes, Side, Sums};
pub(crate) use objective::Objective;
pub(crate) use plan::{Job, Plan};
