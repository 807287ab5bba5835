//! A search as a tree: `growth` builds it from a trace, `folding` chooses what fits, and `picture` lays that out.

mod folding;
mod growth;
mod picture;

pub(crate) use growth::SearchTree;
