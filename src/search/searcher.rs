//! What every kind of search has in common.

use serde::Serialize;

use super::exchange::Exchange;
use super::method::{Pick, Search, Try};
use super::trace::Tracer;
use crate::engine::{Atom, Limits, Stopped};

/// How much searching was done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// Choices made.
    pub nodes: u64,
    /// Dead ends met.
    pub failures: u64,
    /// Clauses learned.
    pub learned: u64,
    /// Constraint checks: tests of a value for each variable of a constraint. Only the textbook searches make
    /// them. The others prune whole domains at once.
    pub checks: u64,
}

impl std::ops::AddAssign for Statistics {
    fn add_assign(&mut self, other: Statistics) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.learned += other.learned;
        self.checks += other.checks;
    }
}

impl Statistics {
    pub(crate) fn total(parts: impl IntoIterator<Item = Statistics>) -> Statistics {
        let mut total = Statistics::default();
        parts.into_iter().for_each(|part| total += part);
        total
    }
}

#[derive(Clone, Default)]
pub(crate) struct Settings<'a> {
    pub search: Search,
    pub pick: Pick,
    pub order: Try,
    /// Makes choices random.
    pub seed: Option<u64>,
    pub limits: Limits,
    pub tracer: Option<Tracer<'a>>,
    /// Where learners meet those of other threads.
    pub exchange: Option<Exchange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Solution,
    Exhausted,
    /// The work allowed is used up.
    Paused,
}

/// A search that can be paused, resumed and started again.
///
/// Work is counted in units of a few nanoseconds, the same on every machine.
pub(crate) trait Searcher {
    /// Begins anew, for the solutions in which these atoms are true.
    fn start(&mut self, assumptions: &[Atom], limits: &Limits);

    /// Goes on until the next solution, or until `work()` reaches `until`.
    fn advance(&mut self, until: u64) -> Result<Step, Stopped>;

    /// The solution just found: a value for each of the plan's variables.
    fn read(&self, values: &mut Vec<i64>);

    fn work(&self) -> u64;

    fn statistics(&self) -> Statistics;

    /// The objective's value in the solution just found.
    fn cost(&self) -> i64 {
        0
    }

    /// From now on, only solutions that cost less than this one, which any search may have found.
    fn require_better(&mut self, _cost: i64, _solution: &[i64]) {}

    /// No solution that is still wanted costs less than this.
    fn bound(&self) -> i64 {
        i64::MIN
    }

    /// An estimate of the share of the search that is done, from 0 to 1.
    fn progress(&self) -> f64 {
        0.0
    }

    /// Adds the number of solutions still to come to `count`, also if it is stopped.
    fn count_rest(&mut self, count: &mut u64) -> Result<(), Stopped> {
        count_one_by_one(self, count)
    }
}

pub(super) fn count_one_by_one(searcher: &mut (impl Searcher + ?Sized), count: &mut u64) -> Result<(), Stopped> {
    while searcher.advance(u64::MAX)? == Step::Solution {
        *count += 1;
    }
    Ok(())
}
