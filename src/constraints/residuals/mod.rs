//! For counting: what is left of constraints on lists, a file each.

mod circuit;
mod lex;
mod table;

pub(super) use circuit::OpenPaths;
pub(super) use lex::Comparison;
pub(super) use table::Trie;
