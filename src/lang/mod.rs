//! The `.csp` language: text to syntax tree, and syntax tree to model.

mod bundled;
mod draft;
mod files;
mod loader;
mod lower;
mod preamble;
mod program;
mod recipe;
mod rewrite;
mod specification;
mod standalone;
mod syntax;

pub use bundled::Genre;
pub(crate) use draft::{Draft, DraftFile};
#[cfg(feature = "cli")]
pub(crate) use files::normalized;
pub use loader::Loader;
pub(crate) use lower::{Finding, Trouble};
pub(crate) use preamble::Preamble;
pub(crate) use recipe::{Cell, Dice, Flaw, Followed, Part, Recipe, Reveal, Run, Stage, cells_in, distance};
pub(crate) use specification::Specification;
pub(crate) use syntax::{Node, Outline, Rule, Token, first_word, is_letter, keywords, tokens};
