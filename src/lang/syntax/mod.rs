//! Reads text into a syntax tree.

mod builder;
mod complaint;
mod expression;
mod grammar;
mod habits;
mod parser;
mod scan;
mod statement;
mod template;
mod tree;
mod words;

pub(super) use builder::Symbols;
pub(super) use habits::{foreign_function, foreign_name};
pub(super) use parser::{parse_expression, parse_file};
pub(super) use tree::*;
