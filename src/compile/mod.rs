//! From a model to an immutable plan: narrow domains, merge aliases, flatten, tabulate, find
//! structure, and choose propagators.

mod advice;
mod cliques;
mod comparison;
mod decomposition;
mod differences;
mod division;
mod flat;
mod flatten;
mod flattener;
mod form;
mod houses;
mod implied_sums;
mod indices;
mod job;
mod lanes;
mod objective;
mod parts;
mod plan;
mod positions;
mod relaxation;
mod restrict;
mod shop;
mod side_conditions;
mod sums;
mod tabulate;
mod tour;
mod truth_table;

pub(crate) use job::Job;
pub(crate) use lanes::{Block, Filters, LaneFilter, LaneSum, Lanes, MOST_LANES, Packed, Side, Sums, Tables, WideLanes};
pub(crate) use objective::Objective;
pub(crate) use plan::Plan;
pub(crate) use shop::Shop;
pub(crate) use side_conditions::as_diagrams;
pub(crate) use tour::Tour;
