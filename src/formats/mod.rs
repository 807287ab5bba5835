//! Clue files in, and lines and `.csp` literals out.

pub(crate) mod clues;
pub(crate) mod line;
pub(crate) mod literal;
