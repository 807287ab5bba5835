//! The `.csp` language: text to syntax tree, and syntax tree to model.

mod bundled;
mod loader;
mod lower;
mod program;
mod syntax;

pub(crate) use bundled::{BUNDLED, bundled, starter};
pub use loader::Loader;
pub(crate) use loader::Puzzle;
pub(crate) use syntax::read_grid;
