//! Solutions one after another.

use super::query::Query;
use super::searcher::{Searcher, Statistics, Step};
use super::solution::Solution;
use super::solver::Solver;
use crate::diagnostic::{Error, Result};

type Search<'q> = Box<dyn Searcher + Send + 'q>;

self_cell::self_cell!(
    /// A search, together with all that it borrows.
    struct Running<'a> {
        owner: Query<'a>,
        #[covariant]
        dependent: Search,
    }
);

/// The iterator of [`Solver::solutions`].
#[must_use]
pub struct Solutions<'a> {
    solver: Solver<'a>,
    stage: usize,
    running: Option<Running<'a>>,
    /// The latest solution, if there is another stage to start from it.
    latest: Option<Solution>,
    /// What the earlier stages took.
    earlier: Statistics,
    is_finished: bool,
}

impl<'a> Solver<'a> {
    /// Every solution; with an objective, ever better ones, of which the last is the best.
    ///
    /// An error, such as a limit being reached, is the last item.
    pub fn solutions(&self) -> Solutions<'a> {
        let (stage, running, latest, earlier, is_finished) = Default::default();
        Solutions { solver: self.clone(), stage, running, latest, earlier, is_finished }
    }
}

impl<'a> Solutions<'a> {
    /// How much searching has been done so far.
    pub fn statistics(&self) -> Statistics {
        let current = self.running.iter().map(|running| running.borrow_dependent().statistics());
        Statistics::total(current.chain([self.earlier]))
    }

    fn begin_stage(&self) -> Result<Running<'a>> {
        let query = match &self.latest {
            Some(best) => self.solver.later_query(self.stage, best, &[])?,
            None => self.solver.first_query(&[])?,
        };
        Running::try_new(query, |query| {
            let mut search = query.searcher(&query.settings())?;
            search.start(&[], &query.settings.limits);
            Ok::<_, Error>(search)
        })
    }

    fn advance(&mut self) -> Result<Option<Solution>> {
        loop {
            let running = self.running.take().map_or_else(|| self.begin_stage(), Ok)?;
            let found =
                self.running.insert(running).with_dependent_mut(|query, search| next_of(query, &mut **search))?;
            if self.stage + 1 >= self.solver.stages.len() || found.is_none() && self.latest.is_none() {
                return Ok(found);
            }
            if found.is_some() {
                self.latest.clone_from(&found);
                return Ok(found);
            }
            (self.earlier, self.running, self.stage) = (self.statistics(), None, self.stage + 1);
        }
    }
}

fn next_of(query: &Query<'_>, search: &mut dyn Searcher) -> Result<Option<Solution>> {
    query.settings.limits.check()?;
    if search.advance(u64::MAX)? != Step::Solution {
        return Ok(None);
    }
    let mut values = Vec::new();
    search.read(&mut values);
    if query.cost.is_some() {
        search.require_better(search.cost(), &values);
    }
    Solution::verified(&query.model, values, &query.conditions).map(Some)
}

impl Iterator for Solutions<'_> {
    type Item = Result<Solution>;

    fn next(&mut self) -> Option<Result<Solution>> {
        let next = if self.is_finished { None } else { self.advance().transpose() };
        self.is_finished = !matches!(next, Some(Ok(_)));
        next
    }
}
