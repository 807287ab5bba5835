//! Solving and listing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use super::answer::objective_constant;
use super::citation::Citation;
use super::definition::Puzzle;
use crate::diagnostic::{Error, Result};
use crate::engine::Stopped;
use crate::model::{Constant, Model};
use crate::search::{Best, Solution, Statistics};

/// How a search for solutions ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solved {
    /// What is known.
    pub status: SolveStatus,
    /// How many solutions were given.
    pub solutions: u64,
    /// Whether the search was exhausted.
    pub complete: bool,
    /// What no solution is better than. For several objectives it is a list, compared in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<Constant>,
    /// The last solution; with an objective, the best.
    #[serde(skip)]
    pub solution: Option<Solution>,
    /// What cut the search short.
    #[serde(skip)]
    pub stopped: Option<Stopped>,
    /// How much searching it took.
    #[serde(skip)]
    pub statistics: Statistics,
}

/// What a search for solutions has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SolveStatus {
    /// There is a solution. With an objective, a better one may exist.
    Solved,
    /// No solution is better than the last.
    Optimal,
    /// There is no solution.
    None,
    /// The search was stopped before it found one.
    Unknown,
}

impl Solved {
    fn new(model: &Model, best: Best, solutions: u64, complete: bool) -> Solved {
        let status = match (&best.solution, complete) {
            (None, true) => SolveStatus::None,
            (None, false) => SolveStatus::Unknown,
            (Some(_), true) if model.objective().is_some() => SolveStatus::Optimal,
            (Some(_), _) => SolveStatus::Solved,
        };
        let bounds = match &best.solution {
            Some(solution) if complete => solution.objectives(),
            None if complete => Vec::new(),
            _ => open_bounds(model, best.bound),
        };
        let Best { solution, stopped, statistics, .. } = best;
        Solved { status, solutions, complete, bound: objective_constant(bounds), solution, stopped, statistics }
    }
}

/// A bound on each objective. Where the search has proved none, the domains give one.
fn open_bounds(model: &Model, mut proved: Option<i64>) -> Vec<i64> {
    let bounds = model.objectives.iter().map(|objective| {
        let (low, high) = objective.expr.bounds();
        proved.take().unwrap_or(if objective.maximize { high } else { low })
    });
    bounds.collect()
}

impl Puzzle {
    /// Finds a solution, or the best one. At a limit, the report has the best so far.
    pub fn solve(&self) -> Result<Solved> {
        self.solve_with_progress(|_| {})
    }

    /// Like [`solve`](Self::solve), and calls `progress` with each better solution and each better bound.
    pub fn solve_with_progress(&self, progress: impl FnMut(&Best) + Send) -> Result<Solved> {
        let (model, best) = (self.model()?, self.traced_solver()?.best_with_progress(progress)?);
        let found = best.solution.is_some();
        let complete = best.stopped.is_none() && (!found || model.objective().is_some());
        Ok(Solved::new(model, best, found.into(), complete))
    }

    /// Gives `each` up to `most` solutions as they are found; with an objective, ever better ones.
    ///
    /// An error from `each` ends the search, and is returned unless it is a [`Stopped`].
    pub fn list(&self, most: u64, mut each: impl FnMut(&Solution) -> Result<()> + Send) -> Result<Solved> {
        let (model, mut count) = (self.model()?, 0);
        let mut counted = |solution: &Solution| {
            count += 1;
            each(solution).and(Ok(count < most))
        };
        let (mut best, outcome) = match model.objective() {
            _ if most == 0 => (Best::default(), Ok(())),
            Some(_) => self.list_improving(&mut counted)?,
            None => self.list_all(&mut counted)?,
        };
        best.stopped = outcome.err().map(Error::into_stopped).transpose()?;
        let complete = best.stopped.is_none() && count < most;
        Ok(Solved::new(model, best, count, complete))
    }

    /// `each` says whether more are wanted.
    fn list_all(&self, mut each: impl FnMut(&Solution) -> Result<bool>) -> Result<(Best, Result<()>)> {
        let solver = self.traced_solver()?;
        let (mut solutions, mut best, mut wants_more) = (solver.solutions(), Best::default(), Ok(true));
        while matches!(wants_more, Ok(true))
            && let Some(next) = solutions.next()
        {
            wants_more = next.and_then(|solution| each(best.solution.insert(solution)));
        }
        best.statistics = solutions.statistics();
        Ok((best, wants_more.map(drop)))
    }

    fn list_improving(&self, mut each: impl FnMut(&Solution) -> Result<bool> + Send) -> Result<(Best, Result<()>)> {
        let (enough, mut last, mut wants_more) = (Arc::new(AtomicBool::new(false)), None, Ok(true));
        let solver = self.traced_solver()?.limits(self.limits.clone().flag(Arc::clone(&enough)));
        let mut best = solver.best_with_progress(|best| {
            if let Some(solution) = &best.solution
                && best.solution != last
                && matches!(wants_more, Ok(true))
            {
                wants_more = each(last.insert(solution.clone()));
                enough.store(!matches!(wants_more, Ok(true)), Ordering::Relaxed);
            }
        })?;
        best.solution = last;
        let outcome = match (wants_more, best.stopped) {
            (Ok(true), Some(stopped)) => Err(stopped.into()),
            (other, _) => other.map(drop),
        };
        Ok((best, outcome))
    }

    /// What the model's `advise` lines say to try if there is no solution.
    pub fn advice(&self) -> Result<Vec<&str>> {
        Ok(self.model()?.advice.iter().map(String::as_str).collect())
    }

    /// A rule that is false whatever the variables are. It is the plainest reason for having no solution.
    pub fn false_rule(&self) -> Result<Option<Citation>> {
        let model = self.model()?;
        let requirement = model.requirements.iter().find(|requirement| requirement.condition.as_constant() == Some(0));
        Ok(requirement.map(|requirement| Citation::rule(model, requirement.rule)))
    }
}
