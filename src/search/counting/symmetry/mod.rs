//! States that differ only by a symmetry have equally many completions, so one can stand for all.
//!
//! Interchangeable values are cheap enough to sort out in every state. Any other symmetry, such as that
//! of rows and columns, shows as an isomorphism between what is left of the network in two states. That
//! costs a thousand times as much, so it is looked for only where a sample says that it is common.

mod canonical;
mod merging;
mod remainder;
mod values;

pub(super) use merging::{Classes, Merger};
pub(super) use values::{Interchangeable, Sorter};
