//! Depth-first search and learning, taking turns.
//!
//! Depth-first search is the faster on easy problems and on those with many solutions, so it starts.
//! If it does not finish soon, a learner joins, and the two share the time as `shares` says. Either
//! one finishing ends the search. Turns are measured in work, not in time, so the outcome is the same
//! on every machine.

use rustc_hash::FxHashSet;

use super::dense::dense_searcher;
use super::depth_first::DepthFirst;
use super::learner::Learner;
use super::searcher::{Search, Searcher, Settings, Statistics, Step, count_one_by_one};
use super::shares::{History, depth_first_share};
use crate::compile::Plan;
use crate::engine::{Atom, Limits, Stopped};

/// The work that depth-first search gets alone, with and without the kernel.
const HEAD_START: u64 = 100_000;
const KERNEL_HEAD_START: u64 = 2_000_000;
/// A search with fewer failures than this, plus a quarter of its nodes, is only long, not hard.
const FEW_FAILURES: u64 = 16;
/// Once depth-first search has found this many solutions, learning cannot keep up.
const PLENTY: usize = 32;
/// It is doing well if the work left seems less than this many times the work so far.
const GOOD_OUTLOOK: f64 = 300.0;

pub(crate) struct Auto<'a> {
    plan: &'a Plan,
    settings: Settings<'a>,
    depth_first: Option<Box<dyn Searcher + Send + 'a>>,
    learner: Option<Learner<'a>>,
    may_learn: bool,
    /// Whether the learner outlives a `start`, which makes a search depend on those before it.
    keeps_learner: bool,
    assumptions: Vec<Atom>,
    /// Solutions that one of the two must not find again, by their visible values.
    found: FxHashSet<Vec<i64>>,
    /// Solutions that are never wanted.
    unwanted: Vec<Vec<i64>>,
    found_depth_first: usize,
    values: Vec<i64>,
    cost: i64,
    learning: bool,
    /// When the turn ends, in the work of the one whose turn it is.
    turn_ends: u64,
    work_at_start: u64,
    depth_first_at_start: (u64, Statistics),
    history: History,
    /// What the learners that are gone have done.
    retired: (u64, Statistics),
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
        Auto {
            plan,
            settings: settings.clone(),
            may_learn: automatic || depth_first.is_none(),
            depth_first,
            learner: None,
            keeps_learner: false,
            assumptions: Vec::new(),
            found: FxHashSet::default(),
            unwanted: Vec::new(),
            found_depth_first: 0,
            values: Vec::new(),
            cost: 0,
            learning: false,
            turn_ends: 0,
            work_at_start: 0,
            depth_first_at_start: Default::default(),
            history: History::default(),
            retired: Default::default(),
        }
    }

    /// For many searches of one plan, each of which wants at most one solution.
    pub fn keeping_what_it_learns(mut self) -> Auto<'a> {
        self.keeps_learner = true;
        self
    }

    pub fn without_learning(mut self) -> Auto<'a> {
        self.may_learn = self.depth_first.is_none();
        self
    }

    /// Never reports this solution, in this search or a later one.
    pub fn exclude(&mut self, values: &[i64]) {
        self.unwanted.push(values.to_vec());
        if let Some(learner) = &mut self.learner {
            learner.exclude(values);
        }
    }

    /// Whether depth-first search alone is the way to finish: it finds plenty of solutions, or, if
    /// the caller will take that, it is doing well.
    pub fn has_settled(&self, on_outlook: bool) -> bool {
        !self.may_learn || self.found_depth_first >= PLENTY || on_outlook && self.outlook() < GOOD_OUTLOOK
    }

    pub fn values(&self) -> &[i64] {
        &self.values
    }

    /// The depth-first work still to do at its recent pace, as a multiple of all the work so far.
    fn outlook(&self) -> f64 {
        self.history.remaining_work() / (self.work() - self.work_at_start).max(1) as f64
    }

    fn retire_learner(&mut self) {
        if let Some(learner) = self.learner.take() {
            self.retired.0 += learner.work();
            self.retired.1 += learner.statistics();
        }
    }

    fn begin_learning(&mut self) {
        let learner = self.learner.get_or_insert_with(|| {
            let mut learner = Learner::new(self.plan, &self.settings);
            self.unwanted.iter().for_each(|values| learner.exclude(values));
            learner
        });
        if self.keeps_learner {
            self.unwanted.iter().for_each(|values| learner.prefer(values));
            return learner.start(&self.assumptions, &self.settings.limits);
        }
        learner.start(&[], &self.settings.limits);
        self.assumptions.iter().for_each(|&atom| learner.add_clause(vec![atom]));
        let mut found: Vec<_> = self.found.iter().collect();
        found.sort_unstable();
        found.into_iter().for_each(|values| learner.exclude(values));
    }

    fn change_turn(&mut self) {
        let Some(depth_first) = &self.depth_first else { return };
        let (depth_work, now, (work_before, before)) =
            (depth_first.work(), depth_first.statistics(), self.depth_first_at_start);
        let is_alone = self.history.is_empty();
        if is_alone && now.failures - before.failures < FEW_FAILURES + (now.nodes - before.nodes) / 4 {
            self.turn_ends = depth_work + HEAD_START / 8;
            return;
        }
        if !self.learning {
            self.history.record(depth_work - work_before, depth_first.progress());
        }
        if is_alone {
            self.begin_learning();
        }
        let round = ((self.work() - self.work_at_start) / 4).max(HEAD_START) as f64;
        let depth_share = depth_first_share(self.outlook(), self.learner.as_ref().map_or(0.0, Learner::share_blamed));
        self.learning = !self.learning;
        self.turn_ends = match &self.learner {
            Some(learner) if self.learning => learner.work() + (round * (1.0 - depth_share)) as u64,
            _ => depth_work + (round * depth_share) as u64,
        };
    }

    /// Whether the solution in `values` is one to report, and if so, tells the other search.
    fn accept(&mut self) -> bool {
        let plan = self.plan;
        if plan.objective.is_some() {
            return true;
        }
        if self.unwanted.iter().any(|unwanted| plan.same_solution(unwanted, &self.values)) {
            return false;
        }
        if self.depth_first.is_none() || self.keeps_learner || !self.may_learn {
            return true;
        }
        let key = plan.visible_part(&self.values);
        if self.found_depth_first >= PLENTY {
            return !self.found.contains(&key);
        }
        let is_new = self.found.insert(key);
        if !self.learning {
            self.found_depth_first += 1;
            if is_new && let Some(learner) = &mut self.learner {
                learner.exclude(&self.values);
            }
            if self.found_depth_first == PLENTY {
                self.retire_learner();
                self.turn_ends = u64::MAX;
            }
        }
        is_new
    }

    fn current(&mut self) -> &mut dyn Searcher {
        match (&mut self.depth_first, &mut self.learner) {
            (_, Some(learner)) if self.learning => learner,
            (Some(depth_first), _) => &mut **depth_first,
            (None, _) => unreachable!("`start` makes a learner if there is nothing else"),
        }
    }
}

impl Searcher for Auto<'_> {
    fn start(&mut self, assumptions: &[Atom], limits: &Limits) {
        if !self.keeps_learner {
            self.retire_learner();
        }
        self.settings.limits.clone_from(limits);
        assumptions.clone_into(&mut self.assumptions);
        self.found.clear();
        self.history.clear();
        (self.found_depth_first, self.learning, self.turn_ends) = (0, self.depth_first.is_none(), u64::MAX);
        self.work_at_start = self.work();
        let Some(depth_first) = &mut self.depth_first else { return self.begin_learning() };
        self.depth_first_at_start = (depth_first.work(), depth_first.statistics());
        depth_first.start(assumptions, limits);
        if self.may_learn {
            let head_start = if self.plan.lanes.is_some() { KERNEL_HEAD_START } else { HEAD_START };
            self.turn_ends = self.depth_first_at_start.0 + head_start / if self.learner.is_some() { 8 } else { 1 };
        }
    }

    fn advance(&mut self, until: u64) -> Result<Step, Stopped> {
        while let Some(allowed) = until.checked_sub(self.work()).filter(|&allowed| allowed > 0) {
            let (turn_ends, mut values) = (self.turn_ends, std::mem::take(&mut self.values));
            let current = self.current();
            let step = current.advance(turn_ends.min(current.work().saturating_add(allowed)));
            if step == Ok(Step::Solution) {
                current.read(&mut values);
            }
            let (cost, turn_is_over) = (current.cost(), current.work() >= turn_ends);
            self.values = values;
            match step? {
                Step::Solution if self.accept() => {
                    self.cost = cost;
                    return Ok(Step::Solution);
                }
                Step::Exhausted => return Ok(Step::Exhausted),
                Step::Paused if turn_is_over => self.change_turn(),
                _ => {}
            }
        }
        Ok(Step::Paused)
    }

    fn read(&self, values: &mut Vec<i64>) {
        values.clone_from(&self.values);
    }

    fn work(&self) -> u64 {
        self.retired.0
            + self.depth_first.as_ref().map_or(0, |search| search.work())
            + self.learner.as_ref().map_or(0, Learner::work)
    }

    fn statistics(&self) -> Statistics {
        let depth_first = self.depth_first.iter().map(|search| search.statistics());
        Statistics::total(depth_first.chain(self.learner.iter().map(Learner::statistics)).chain([self.retired.1]))
    }

    fn cost(&self) -> i64 {
        self.cost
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
            Some(depth_first) if !self.may_learn && self.unwanted.is_empty() => depth_first.count_rest(count),
            _ => count_one_by_one(self, count),
        }
    }
}
