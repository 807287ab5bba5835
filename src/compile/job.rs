//! What to compile.

use crate::engine::{Atom, Var};
use crate::model::{Expr, Model};

/// A part of a model to compile, and the handles wanted into it.
pub(crate) struct Job<'a> {
    pub model: &'a Model,
    /// Ascending, and all that the expressions below mention.
    pub variables: Vec<usize>,
    pub conditions: Vec<Expr>,
    /// Groups of conditions that hold only while their switch is assumed.
    pub switched: Vec<Vec<Expr>>,
    /// Expressions whose values a search may be told to assume.
    pub subjects: Vec<Expr>,
    /// What to make as small as possible.
    pub cost: Option<Expr>,
    /// Variables, with the values to try first.
    pub start: Vec<(usize, i64)>,
    /// Whether search may leave the model's own order of variables.
    pub is_free: bool,
    /// Whether to build the dense kernel's tables where they fit.
    pub dense: bool,
}

/// An expression as the engine knows it.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub value: Var,
    pub defined: Atom,
}

impl<'a> Job<'a> {
    /// These conditions over all of a model's variables.
    pub fn new(model: &'a Model, conditions: Vec<Expr>) -> Job<'a> {
        Job::over(model, (0..model.variable_count()).collect(), conditions)
    }

    pub fn over(model: &'a Model, variables: Vec<usize>, conditions: Vec<Expr>) -> Job<'a> {
        let (switched, subjects, cost, start) = Default::default();
        Job { model, variables, conditions, switched, subjects, cost, start, is_free: false, dense: true }
    }
}
