//! Reads text into a syntax tree.

mod complaint;
mod expression;
mod grid;
mod parser;
mod scan;
mod statement;
mod tree;

pub(crate) use grid::read_grid;
pub(super) use parser::{Symbols, parse_expression, parse_file};
pub(super) use tree::*;
