//! Searching for one solution, or for the best.

use super::portfolio::{News, Portfolio};
use super::query::Query;
use super::searcher::Statistics;
use super::solution::Solution;
use super::solver::Solver;
use crate::diagnostic::{Error, Result};
use crate::engine::Stopped;
use crate::model::Expr;

/// How far a search for the best solution has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Best {
    /// The best solution found; without an objective, the first.
    pub solution: Option<Solution>,
    /// A value of the most important objective that no solution is better than.
    pub bound: Option<i64>,
    /// What cut the search short. Without this, the solution is the best there is, or there is none.
    pub stopped: Option<Stopped>,
    /// How much searching it took. This is filled in at the end.
    pub statistics: Statistics,
}

impl Solver<'_> {
    /// A solution, or the best one if the model has an objective. `None` means that there is none.
    ///
    /// Reaching a limit is an error for which [`Error::stopped`] is set; [`best`](Self::best) keeps
    /// what was found until then.
    pub fn solve(&self) -> Result<Option<Solution>> {
        self.best()?.proved()
    }

    /// Like [`solve`](Self::solve), but a limit ends the search with its best solution and bound.
    pub fn best(&self) -> Result<Best> {
        self.best_with_progress(|_| {})
    }

    /// Like [`best`](Self::best), and calls `progress` with each better solution and each better bound.
    pub fn best_with_progress(&self, progress: impl FnMut(&Best) + Send) -> Result<Best> {
        self.best_from(self.first_query(&[]), &[], progress)
    }

    pub(super) fn best_from(
        &self,
        first: Result<Query<'_>>,
        assumed: &[Expr],
        mut progress: impl FnMut(&Best) + Send,
    ) -> Result<Best> {
        let mut best = Best::default();
        let mut outcome = first.and_then(|query| self.race(&query, true, &mut best, &mut progress));
        if outcome.is_ok() {
            best.bound = best.solution.as_ref().and_then(Solution::objective);
        }
        for stage in 1..self.stages.len() {
            let (Ok(()), Some(solution)) = (&outcome, &best.solution) else { break };
            let query = self.later_query(stage, solution, assumed);
            outcome = query.and_then(|query| self.race(&query, false, &mut best, &mut progress));
        }
        best.stopped = outcome.err().map(Error::into_stopped).transpose()?;
        Ok(best)
    }

    fn race(
        &self,
        query: &Query<'_>,
        is_first_stage: bool,
        best: &mut Best,
        progress: &mut (impl FnMut(&Best) + Send),
    ) -> Result<()> {
        let race = Portfolio {
            settings: query.settings(),
            threads: if query.plan.is_none() || query.sink.is_some() { 1 } else { self.threads },
            assumptions: &query.assumptions,
            is_optimizing: query.cost.is_some(),
        };
        let listener = |news: News<'_>| {
            match (news, self.model.objective()) {
                (News::Solution(values), _) => {
                    best.solution = Some(Solution::verified(&self.model, values.to_vec(), &query.conditions)?);
                }
                (News::Bound(cost), Some(objective)) if is_first_stage => {
                    let bound = self.stages[0].leading_part(cost) * if objective.maximize { -1 } else { 1 };
                    if best.bound.replace(bound) == Some(bound) {
                        return Ok(());
                    }
                }
                (News::Bound(_), _) => return Ok(()),
            }
            progress(best);
            Ok(())
        };
        let (outcome, statistics) = race.run(|settings| query.searcher(settings), listener);
        best.statistics += statistics;
        outcome
    }
}

impl Best {
    /// The solution, if the search ran to its end.
    pub(super) fn proved(self) -> Result<Option<Solution>> {
        self.stopped.map_or(Ok(self.solution), |stopped| Err(stopped.into()))
    }
}
