//! Reads clue files as people save them, as a stream of puzzles.
//!
//! `lines` decodes the text, `classify` says what each line is, and `grids` puts rows together.
//! Clues that may be any text take the shorter way of `literal`. A faulty puzzle becomes one faulty
//! entry, so that those after it keep their places, and no line that might be a puzzle or one of
//! its rows is passed over in silence.

mod alphabet;
mod classify;
mod entry;
mod grids;
mod lines;
mod literal;
mod reader;
mod split;

pub(crate) use entry::{Cell, Clues, Entry, Expected, UNKNOWN};
pub(crate) use reader::Reader;
