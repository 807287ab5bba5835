//! Turns conditions on the cells of all-differents into filters, which know that those cells differ.
//!
//! A sandwich, a skyscraper clue or a line of consecutive digits would otherwise be flattened into
//! dozens of small constraints that see neither each other nor the all-different.

mod alone;
mod diagrams;
mod residuals;
mod selection;
mod tallies;

pub(crate) use alone::as_diagrams;
pub(super) use selection::SideConditions;
