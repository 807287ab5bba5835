//! Depth-first search and learning, taking turns.
//!
//! Depth-first search is the faster on easy problems and on those with many solutions, so it starts.
//! If it does not finish soon, a learner joins, and the two share the time as `shares` says. Either
//! one finishing ends the search. Turns are measured in work, not in time, so the outcome is the same
//! on every machine.

mod ledger;
mod turns;

use super::dense::dense_searcher;
use super::depth_first::DepthFirst;
use super::learner::Learner;
use super::method::Search;
use super::searcher::{Searcher, Settings, Statistics, Step, count_one_by_one};
use super::shares::{GOOD_OUTLOOK, ROOM};
use crate::compile::Plan;
use crate::engine::{Atom, Limits, Stopped};
use ledger::Ledger;
use turns::Turns;

/// The work that depth-first search gets alone, with and without the kernel.
const HEAD_START: u64 = 100_000;
const KERNEL_HEAD_START: u64 = 2_000_000;
/// A learner that is there already costs nothing to set up, and joins this many times sooner.
const SOONER: u64 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Learning {
    Never,
    /// Each `start` has a new learner.
    Afresh,
    /// The learner outlives a `start`, which makes a search depend on those before it.
    Kept,
}

pub(crate) struct Auto<'a> {
    plan: &'a Plan,
    settings: Settings<'a>,
    learning: Learning,
    depth_first: Option<Box<dyn Searcher + Send + 'a>>,
    learner: Option<Learner<'a>>,
    /// What the searches that are gone have done.
    retired_work: u64,
    retired_statistics: Statistics,
    assumptions: Vec<Atom>,
    turns: Turns,
    ledger: Ledger,
    /// The latest solution.
    values: Vec<i64>,
}

impl<'a> Auto<'a> {
    /// A search of the kind that the settings ask for; textbook kinds count as `Propagate`.
    pub fn new(plan: &'a Plan, settings: &Settings<'a>) -> Auto<'a> {
        let automatic = settings.search == Search::Auto && settings.tracer.is_none();
        debug_assert!(!automatic || plan.objective.is_none(), "the optimiser shares out the work on an objective");
        let depth_first: Option<Box<dyn Searcher + Send>> = match &plan.lanes {
            _ if settings.search == Search::Learn => None,
            Some(lanes) if automatic => Some(dense_searcher(plan, lanes, settings)),
            _ => Some(Box::new(DepthFirst::new(plan, settings))),
        };
        let learning = if automatic || depth_first.is_none() { Learning::Afresh } else { Learning::Never };
        let (learner, retired_work, retired_statistics, assumptions, turns, ledger, values) = Default::default();
        let settings = settings.clone();
        Auto {
            plan,
            settings,
            learning,
            depth_first,
            learner,
            retired_work,
            retired_statistics,
            assumptions,
            turns,
            ledger,
            values,
        }
    }

    /// For many searches of one plan, each of which wants at most one solution. Only the kernel is worth running
    /// beside a learner that keeps its clauses, its phases and the assumptions that two searches share.
    pub fn keeping_what_it_learns(mut self) -> Auto<'a> {
        if self.learning == Learning::Afresh {
            self.learning = Learning::Kept;
            self.depth_first.take_if(|_| self.plan.lanes.is_none());
        }
        self
    }

    pub fn without_learning(mut self) -> Auto<'a> {
        if self.depth_first.is_some() {
            self.learning = Learning::Never;
        }
        self
    }

    /// Never reports this solution, in this search or a later one.
    pub fn exclude(&mut self, values: &[i64]) {
        self.ledger.unwanted.push(values.to_vec());
        if let Some(learner) = &mut self.learner {
            learner.exclude(values);
        }
    }

    /// Whether depth-first search alone is the way to finish: it finds plenty of solutions, or, if
    /// the caller will take that, it is doing well.
    pub fn has_settled(&self, on_outlook: bool) -> bool {
        self.learning == Learning::Never
            || self.ledger.has_plenty()
            || on_outlook && self.turns.outlook(self.work()) < GOOD_OUTLOOK
    }

    pub fn values(&self) -> &[i64] {
        &self.values
    }

    fn retire_learner(&mut self) {
        if let Some(learner) = self.learner.take() {
            self.retired_work += learner.work();
            self.retired_statistics += learner.statistics();
        }
    }

    /// Leaves the learner alone from now on.
    fn retire_depth_first(&mut self) {
        if let Some(depth_first) = self.depth_first.take() {
            self.retired_work += depth_first.work();
            self.retired_statistics += depth_first.statistics();
        }
        self.turns = Turns::learner_alone(self.work());
    }

    fn start_learner(&mut self) {
        let unwanted = &self.ledger.unwanted;
        let learner = self.learner.get_or_insert_with(|| {
            let mut learner = Learner::new(self.plan, &self.settings);
            unwanted.iter().for_each(|values| learner.exclude(values));
            learner
        });
        if self.learning == Learning::Kept {
            unwanted.iter().for_each(|values| learner.prefer(values));
            learner.start(&self.assumptions, &self.settings.limits);
        } else {
            learner.start(&[], &self.settings.limits);
            self.assumptions.iter().for_each(|&atom| learner.add_clause(vec![atom]));
            self.ledger.reported().into_iter().for_each(|values| learner.exclude(values));
        }
    }

    fn end_turn(&mut self) {
        let Some(depth_first) = &self.depth_first else { return };
        if self.turns.is_first() {
            if self.turns.extend_if_easy(&**depth_first) {
                return;
            }
            if self.learning == Learning::Afresh && 2 * self.plan.engine.size() > ROOM {
                self.retire_depth_first();
            }
            self.start_learner();
        }
        if let (Some(depth_first), Some(learner)) = (&self.depth_first, &self.learner) {
            self.turns.change(&**depth_first, learner, self.work());
        }
    }

    /// Whether the latest solution is one to report, and if so, tells the other search.
    fn accept(&mut self) -> bool {
        if self.plan.objective.is_some() {
            return true;
        }
        if self.ledger.is_unwanted(self.plan, &self.values) {
            return false;
        }
        if self.depth_first.is_none() || self.learning != Learning::Afresh {
            return true;
        }
        let is_new = self.ledger.enter(self.plan, &self.values, self.turns.is_learning);
        if self.ledger.has_plenty() {
            self.retire_learner();
            self.turns.end = u64::MAX;
        } else if is_new
            && !self.turns.is_learning
            && let Some(learner) = &mut self.learner
        {
            learner.exclude(&self.values);
        }
        is_new
    }

    /// The search whose turn it is, and the place for its solution.
    fn current(&mut self) -> (&mut dyn Searcher, &mut Vec<i64>) {
        match (&mut self.depth_first, &mut self.learner) {
            (_, Some(learner)) if self.turns.is_learning => (learner, &mut self.values),
            (Some(depth_first), _) => (&mut **depth_first, &mut self.values),
            (None, _) => unreachable!("`start` makes a learner if there is nothing else"),
        }
    }
}

impl Searcher for Auto<'_> {
    fn start(&mut self, assumptions: &[Atom], limits: &Limits) {
        if self.learning != Learning::Kept {
            self.retire_learner();
        }
        self.settings.limits.clone_from(limits);
        assumptions.clone_into(&mut self.assumptions);
        self.ledger.start();
        let work = self.work();
        let Some(depth_first) = &mut self.depth_first else {
            self.turns = Turns::learner_alone(work);
            return self.start_learner();
        };
        let head_start = if self.plan.lanes.is_some() { KERNEL_HEAD_START } else { HEAD_START };
        let head_start = match self.learning {
            Learning::Never => u64::MAX,
            _ if self.learner.is_some() => head_start / SOONER,
            _ => head_start,
        };
        self.turns = Turns::with_head_start(&**depth_first, head_start, work);
        depth_first.start(assumptions, limits);
    }

    fn advance(&mut self, until: u64) -> Result<Step, Stopped> {
        while let Some(allowed @ 1..) = until.checked_sub(self.work()) {
            let end = self.turns.end;
            let (current, values) = self.current();
            match current.advance(end.min(current.work().saturating_add(allowed)))? {
                Step::Solution => {
                    current.read(values);
                    if self.accept() {
                        return Ok(Step::Solution);
                    }
                }
                Step::Exhausted => return Ok(Step::Exhausted),
                Step::Paused if current.work() >= end => self.end_turn(),
                Step::Paused => {}
            }
        }
        Ok(Step::Paused)
    }

    fn read(&self, values: &mut Vec<i64>) {
        values.clone_from(&self.values);
    }

    fn work(&self) -> u64 {
        self.retired_work
            + self.depth_first.as_ref().map_or(0, |search| search.work())
            + self.learner.as_ref().map_or(0, Learner::work)
    }

    fn statistics(&self) -> Statistics {
        let depth_first = self.depth_first.iter().map(|search| search.statistics());
        Statistics::total(
            depth_first.chain(self.learner.iter().map(Learner::statistics)).chain([self.retired_statistics]),
        )
    }

    /// With an objective, only one of the searches runs.
    fn cost(&self) -> i64 {
        match &self.depth_first {
            Some(depth_first) => depth_first.cost(),
            None => self.learner.as_ref().map_or(0, Learner::cost),
        }
    }

    fn require_better(&mut self, cost: i64, solution: &[i64]) {
        self.depth_first.iter_mut().for_each(|search| search.require_better(cost, solution));
        self.learner.iter_mut().for_each(|learner| learner.require_better(cost, solution));
    }

    fn bound(&self) -> i64 {
        self.plan.objective.as_ref().map_or(i64::MIN, |objective| self.plan.engine.domains.min(objective.variable))
    }

    fn progress(&self) -> f64 {
        self.depth_first.as_ref().map_or(0.0, |search| search.progress())
    }

    fn count_rest(&mut self, count: &mut u64) -> Result<(), Stopped> {
        match &mut self.depth_first {
            Some(depth_first) if self.learning == Learning::Never && self.ledger.unwanted.is_empty() => {
                depth_first.count_rest(count)
            }
            _ => count_one_by_one(self, count),
        }
    }
}
