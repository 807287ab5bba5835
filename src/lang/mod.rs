//! The `.csp` language: text to syntax tree, and syntax tree to model.

mod bundled;
mod files;
mod loader;
mod lower;
mod program;
mod rewrite;
mod specification;
mod syntax;

pub use bundled::Genre;
pub use loader::Loader;
pub(crate) use specification::Specification;
