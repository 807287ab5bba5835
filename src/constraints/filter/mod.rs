//! Filters: propagators that see nothing but a word of values for each of their cells.
//!
//! They keep no state, so the same one runs in the dense kernel and, through `propagator`, in the
//! general engine. Each knows which of its cells must differ, and is sound only where they do.

mod combinations;
mod diagram;
mod propagator;
mod rule;
mod sum;
mod tally;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use diagram::{Diagram, Edge};
pub(crate) use propagator::FilterPropagator;
pub(crate) use rule::{Cell, Filter, Rule, Workspace};
pub(crate) use sum::DistinctSum;
pub(crate) use tally::{Clique, Orderings, Tally};
pub(crate) use words::{MOST_VALUES, Required};
