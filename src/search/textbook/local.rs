//! Min-conflicts as a [`Searcher`].

use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::assignment::Assignment;
use super::min_conflicts::min_conflicts;
use super::network::{MOST_FILTERED, Network};
use crate::diagnostic::Error;
use crate::engine::{Atom, Limits, Stopped};
use crate::model::{Expr, Model};
use crate::search::branching::seeded;
use crate::search::searcher::{Searcher, Settings, Statistics, Step};
use crate::search::trace::EventKind;

/// After this many solutions in a row that were found before, no more are looked for.
const MOST_REPEATS: usize = 200;

/// It is never exhausted: where another search would be, it gives up.
pub(in crate::search) struct LocalSearch<'a> {
    model: &'a Model,
    settings: Settings<'a>,
    assignment: Assignment<'a>,
    random: ChaCha8Rng,
    has_begun: bool,
    /// The visible values of each solution so far.
    found: FxHashSet<Vec<i64>>,
    /// What the next solution must meet to be better.
    improvement: Option<Expr>,
}

impl<'a> LocalSearch<'a> {
    pub fn new(model: &'a Model, cost: Option<Expr>, settings: &Settings<'a>) -> Result<LocalSearch<'a>, Error> {
        let network = Network::new(model, cost, None, settings)?;
        if let Some(wide) = network.is_wide.iter().position(|&is_wide| is_wide) {
            let name = model.name_of(wide);
            let message = format!("min-conflicts weighs every value, and `{name}` has more than {MOST_FILTERED}");
            return Err(Error::new(message).with_help("narrow its domain, or use another kind of search"));
        }
        let (assignment, random) = (Assignment::new(network), seeded(settings.seed.unwrap_or(0)));
        let (has_begun, found, improvement) = Default::default();
        Ok(LocalSearch { model, settings: settings.clone(), assignment, random, has_begun, found, improvement })
    }

    /// Starts over with one more constraint.
    fn demand(&mut self, improvement: Expr) -> Result<(), Stopped> {
        let old = &self.assignment.network;
        let mut network = Network::new(self.model, old.problem.cost.clone(), Some(improvement), &self.settings)?;
        network.statistics = old.statistics;
        (self.assignment, self.has_begun) = (Assignment::new(network), false);
        Ok(())
    }

    fn visible_values(&self) -> Vec<i64> {
        let Network { problem, values, .. } = &self.assignment.network;
        problem.order[..problem.visible].iter().map(|&variable| values[variable]).collect()
    }
}

impl Searcher for LocalSearch<'_> {
    fn start(&mut self, assumptions: &[Atom], _: &Limits) {
        debug_assert!(assumptions.is_empty());
    }

    fn advance(&mut self, _: u64) -> Result<Step, Stopped> {
        if let Some(improvement) = self.improvement.take() {
            self.demand(improvement)?;
        }
        if !std::mem::replace(&mut self.has_begun, true) && !self.assignment.network.apply_unary_constraints()? {
            return Err(Stopped::GaveUp);
        }
        for _ in 0..MOST_REPEATS {
            min_conflicts(&mut self.assignment, &mut self.random)?;
            if self.found.insert(self.visible_values()) {
                self.settings.tracer.inspect(|tracer| tracer.say(EventKind::Solution, 1, "solution"));
                return Ok(Step::Solution);
            }
        }
        Err(Stopped::GaveUp)
    }

    fn read(&self, values: &mut Vec<i64>) {
        values.clone_from(&self.assignment.network.values);
    }

    fn work(&self) -> u64 {
        self.statistics().nodes
    }

    fn statistics(&self) -> Statistics {
        self.assignment.network.statistics
    }

    fn cost(&self) -> i64 {
        self.assignment.network.cost()
    }

    fn require_better(&mut self, best: i64, _: &[i64]) {
        self.improvement = self.assignment.network.problem.cost.as_ref().map(|cost| cost.less_than(best));
    }
}
