//! Reads text into a syntax tree.

mod builder;
mod complaint;
mod expression;
mod grammar;
mod habits;
pub(crate) mod keywords;
mod library;
mod outline;
mod parser;
mod recipe;
mod recovery;
mod scan;
mod statement;
mod template;
mod tree;
mod words;

pub(super) use builder::Symbols;
pub(crate) use grammar::Rule;
pub(super) use habits::{foreign_function, foreign_name};
pub(super) use library::parse_library;
pub(crate) use outline::{Node, Outline};
pub(super) use parser::{parse_expression, parse_file};
pub(super) use recovery::parse_draft;
pub(crate) use scan::{Token, tokens};
pub(super) use tree::*;
pub(crate) use words::{first_word, is_letter};
