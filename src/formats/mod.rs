//! Clue files in, and lines out.

pub(crate) mod clues;
pub(crate) mod line;
