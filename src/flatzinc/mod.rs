//! The FlatZinc front end: makes a [`Model`] from what MiniZinc compiles, and prints its solutions.

mod builtins;
mod definitions;
mod install;
mod lower;
mod output;
mod parser;
mod phases;
mod program;
mod tokens;

use std::io::BufRead;

pub(crate) use install::install;
pub(crate) use lower::ASSUMED_BOUND;

use crate::diagnostic::Result;
use crate::engine::Limits;
use crate::model::{Expr, Model};

/// A FlatZinc file, ready to solve. The model's visible variables are the file's output variables.
pub(crate) struct FlatModel {
    pub model: Model,
    /// How many integers were confined by [`ASSUMED_BOUND`] for want of bounds of their own.
    pub assumed_bounds: usize,
    outputs: Vec<program::Output<Expr>>,
}

/// Reads FlatZinc. `name` is for errors, which also give the line.
pub(crate) fn read(name: &str, input: impl BufRead, limits: &Limits) -> Result<FlatModel> {
    lower::lower(&parser::parse(name, input, limits)?, limits)
}
