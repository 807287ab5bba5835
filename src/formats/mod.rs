//! Clue files in, and JSON, lines and `.csp` literals out.

pub(crate) mod clues;
pub(crate) mod json;
pub(crate) mod line;
pub(crate) mod literal;
