//! The bookkeeping of a textbook search: domains, the values placed, the trace, and pausing.
//!
//! Variables are numbered in the order of the search. A recursive search cannot pause at a solution,
//! so it returns, and later *replays* the way to that solution in silence before it goes on.

use std::ops::{ControlFlow, Range};

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::problem::Problem;
use crate::engine::{Limits, Stopped};
use crate::model::{Evaluator, ValueSet};
use crate::search::branching::seeded;
use crate::search::searcher::{Settings, Statistics};
use crate::search::trace::Tracer;

/// Why a search returns before it has tried everything.
pub(super) enum Halt {
    Solution,
    Stopped(Stopped),
}

pub(super) struct Network<'a> {
    problem: Problem<'a>,
    domains: Vec<ValueSet>,
    /// Each domain as it was before a removal.
    trail: Vec<(usize, ValueSet)>,
    /// For each variable up to the current one, the values still to try.
    untried: Vec<ValueSet>,
    /// By the model's own numbering.
    pub values: Vec<i64>,
    /// The solution that a replay is on its way to.
    replaying: Option<Vec<i64>>,
    /// Only solutions that cost less are reported.
    pub cost_to_beat: Option<i64>,
    /// While this is set, solutions are counted here instead of ending the search.
    pub count: Option<u64>,
    pub statistics: Statistics,
    evaluator: Evaluator,
    random: Option<ChaCha8Rng>,
    tracer: Option<Tracer<'a>>,
    limits: Limits,
}

impl<'a> Network<'a> {
    pub fn new(problem: Problem<'a>, domains: Vec<ValueSet>, settings: &Settings<'a>) -> Network<'a> {
        Network {
            values: vec![0; domains.len()],
            problem,
            domains,
            trail: Vec::new(),
            untried: Vec::new(),
            replaying: None,
            cost_to_beat: None,
            count: None,
            statistics: Statistics::default(),
            evaluator: Evaluator::default(),
            random: settings.seed.map(seeded),
            tracer: settings.tracer,
            limits: settings.limits.clone(),
        }
    }

    pub fn variable_count(&self) -> usize {
        self.domains.len()
    }

    pub fn domain(&self, variable: usize) -> &ValueSet {
        &self.domains[variable]
    }

    pub fn domain_mut(&mut self, variable: usize) -> &mut ValueSet {
        &mut self.domains[variable]
    }

    pub fn problem(&self) -> &Problem<'a> {
        &self.problem
    }

    /// The constraints to test once this variable has a value.
    pub fn completed_by(&self, variable: usize) -> Range<usize> {
        self.problem.completed_by(variable)
    }

    /// The constraints that have one variable left once this one has a value.
    pub fn left_with_one_by(&self, variable: usize) -> Range<usize> {
        self.problem.left_with_one_by(variable)
    }

    pub fn last_variable(&self, constraint: usize) -> usize {
        self.problem.constraints[constraint].last
    }

    pub fn holds(&mut self, constraint: usize) -> bool {
        self.evaluator.holds(&self.problem.constraints[constraint].condition, &self.values)
    }

    /// Whether a constraint would hold if its last variable had this value.
    pub fn allows(&mut self, constraint: usize, variable: usize, value: i64) -> bool {
        self.values[self.problem.order[variable]] = value;
        self.holds(constraint)
    }

    pub fn cost(&self) -> i64 {
        self.problem.cost.as_ref().map_or(0, |cost| Evaluator::default().total(cost, &self.values))
    }

    /// The next value to try for the current variable, or `None` when it is time to step back.
    pub fn next_value(&mut self, variable: usize) -> ControlFlow<Halt, Option<i64>> {
        if let Some(solution) = &self.replaying {
            return ControlFlow::Continue(Some(solution[self.problem.order[variable]]));
        }
        if let Err(stopped) = self.limits.check() {
            return ControlFlow::Break(Halt::Stopped(stopped));
        }
        if self.untried.len() == variable {
            self.untried.push(self.domains[variable].clone());
        }
        let value = self.untried[variable].bounds().and_then(|(low, high)| {
            let from = self.random.as_mut().map_or(low, |random| random.random_range(low..=high));
            self.untried[variable].first_from(from)
        });
        match value {
            Some(value) => self.untried[variable] = without(&self.untried[variable], &ValueSet::only(value)),
            None => {
                self.untried.pop();
                if let Some(previous) = variable.checked_sub(1) {
                    self.say(previous, |_| format!("step back to {}", self.problem.name_of(previous)));
                }
            }
        }
        ControlFlow::Continue(value)
    }

    pub fn assign(&mut self, variable: usize, value: i64) {
        let declared = self.problem.order[variable];
        self.values[declared] = value;
        self.statistics.nodes += u64::from(self.replaying.is_none());
        self.say(variable, |tracer| format!("try {}", tracer.placement(declared, value)));
    }

    /// Takes away values that `constraint` rules out.
    pub fn remove(&mut self, variable: usize, lost: &ValueSet, constraint: usize) {
        if lost.is_empty() {
            return;
        }
        let (left, depth) = (without(&self.domains[variable], lost), self.untried.len());
        self.say(depth, |tracer| {
            let list = |values: &ValueSet| tracer.values(self.problem.order[variable], values.values());
            let leaving = if left.is_empty() { "nothing".to_owned() } else { list(&left) };
            let (name, rule) = (self.problem.name_of(variable), self.problem.describe(constraint));
            format!("{name} loses {}, leaving {leaving}  ({rule})", list(lost))
        });
        if left.is_empty() {
            self.statistics.failures += u64::from(depth > 0);
            self.say(depth, |_| format!("dead end: no value is left for {}", self.problem.name_of(variable)));
        }
        self.trail.push((variable, std::mem::replace(&mut self.domains[variable], left)));
    }

    pub fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    /// Puts back the values removed since the checkpoint.
    pub fn restore(&mut self, checkpoint: usize) {
        for (variable, domain) in self.trail.drain(checkpoint..).rev() {
            self.domains[variable] = domain;
        }
    }

    pub fn report_broken(&mut self, constraint: usize) {
        self.statistics.failures += u64::from(!self.untried.is_empty());
        self.say(self.untried.len(), |_| format!("dead end: this breaks {}", self.problem.describe(constraint)));
    }

    pub fn report_solution(&mut self) -> ControlFlow<Halt> {
        if self.replaying.take().is_some() || self.cost_to_beat.is_some_and(|best| self.cost() >= best) {
            return ControlFlow::Continue(());
        }
        self.say(self.untried.len(), |_| "solution".to_owned());
        // Other values of the hidden variables would give the same solution again.
        self.untried[self.problem.visible..].fill(ValueSet::default());
        if let Some(count) = &mut self.count {
            *count += 1;
            return ControlFlow::Continue(());
        }
        self.replaying = Some(self.values.clone());
        ControlFlow::Break(Halt::Solution)
    }

    fn say(&self, depth: usize, line: impl FnOnce(&Tracer<'_>) -> String) {
        if let Some(tracer) = &self.tracer
            && self.replaying.is_none()
        {
            tracer.say(depth, &line(tracer));
        }
    }
}

fn without(values: &ValueSet, removed: &ValueSet) -> ValueSet {
    values.intersection(&removed.complement())
}
