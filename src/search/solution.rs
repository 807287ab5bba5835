//! A solution, and reading it.

use std::ops::Index;

use crate::diagnostic::Result;
use crate::model::{Evaluator, Expr, Model};

/// A value for every variable of a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(crate) values: Vec<i64>,
    objective: Option<i64>,
    model: u32,
}

impl Solution {
    /// The last look at what a search found: the rules' own meaning has the final word.
    pub(super) fn verified(model: &std::sync::Arc<Model>, values: Vec<i64>, conditions: &[Expr]) -> Result<Solution> {
        model.verify(&values, conditions)?;
        let objective = model.objective().and_then(|objective| Evaluator::default().value(&objective.expr, &values));
        Ok(Solution { values, objective, model: model.identity() })
    }

    /// The value of any expression of the model, or `None` where it is undefined or
    /// mentions a variable that the model did not have.
    pub fn value(&self, expr: &Expr) -> Option<i64> {
        let is_known = expr.variables().last().is_none_or(|&last| last < self.values.len());
        (is_known && expr.is_usable_in(self.model)).then(|| Evaluator::default().value(expr, &self.values))?
    }

    /// The value of the model's objective, if it has one.
    pub fn objective(&self) -> Option<i64> {
        self.objective
    }
}

/// The value of a variable.
///
/// # Panics
///
/// If the expression is not a variable of the model; [`Solution::value`] takes any expression.
impl Index<&Expr> for Solution {
    type Output = i64;

    fn index(&self, variable: &Expr) -> &i64 {
        &self.values
            [variable.as_variable().filter(|_| variable.is_usable_in(self.model)).expect("a variable of this model")]
    }
}
