//! Asking a solver again under other assumptions.

use super::learner::Learner;
use super::searcher::{Searcher, Settings, Step};
use super::shrink::minimal_conflict;
use super::solution::Solution;
use super::solver::Solver;
use crate::compile::Plan;
use crate::diagnostic::Result;
use crate::engine::{Atom, Limits};
use crate::model::Expr;

/// The answer of [`Solver::assuming`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumed {
    /// A solution in which every assumption holds; with an objective, the best of those.
    Solved(Solution),
    /// The positions of assumptions that cannot hold together, none of which can be left out. If
    /// there are none, the model has no solution at all.
    Conflict(Vec<usize>),
}

impl Solver<'_> {
    /// Like [`solve`](Self::solve), with some more conditions that hold for this call alone.
    ///
    /// Comparing a variable with a constant costs nothing. Any other condition has the model compiled again.
    ///
    /// ```
    /// use csp::{Assumed, Model, Solver};
    ///
    /// let mut model = Model::new();
    /// let (x, y) = (model.variable("x", 1..=9), model.variable("y", 1..=9));
    /// model.require(x.less_than(&y));
    /// let solver = Solver::new(&model);
    /// assert!(matches!(solver.assuming([x.equals(8)])?, Assumed::Solved(solution) if solution[&y] == 9));
    /// assert_eq!(solver.assuming([x.at_least(5), x.differs(7), y.at_most(4)])?, Assumed::Conflict(vec![0, 2]));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn assuming(&self, conditions: impl IntoIterator<Item = impl Into<Expr>>) -> Result<Assumed> {
        let vetted = |condition: Expr| self.model.vetted(condition).into_condition().checked();
        let assumed: Vec<Expr> = conditions.into_iter().map(Into::into).map(vetted).collect::<Result<_>>()?;
        let query = self.first_query(&assumed)?;
        let (plan, atoms) = (query.plan.clone(), query.assumptions.clone());
        Ok(match (self.best_from(Ok(query), &assumed, |_| {})?.proved()?, plan) {
            (Some(solution), _) => Assumed::Solved(solution),
            (None, Some(plan)) if !atoms.is_empty() => {
                Assumed::Conflict(conflict(&plan, &atoms, &self.settings.limits)?)
            }
            (None, _) => Assumed::Conflict(Vec::new()),
        })
    }
}

fn conflict(plan: &Plan, atoms: &[Atom], limits: &Limits) -> Result<Vec<usize>> {
    let mut learner = Learner::new(plan, &Settings::default());
    minimal_conflict((0..atoms.len()).collect(), |places| {
        learner.start(&places.iter().map(|&place| atoms[place]).collect::<Vec<_>>(), limits);
        Ok((learner.advance(u64::MAX)? == Step::Exhausted).then(|| places.to_vec()))
    })
}
