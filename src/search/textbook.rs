//! Backtracking and forward checking as a textbook has them, straight on the model.
//!
//! Variables go in the order declared, hidden ones last, and values ascend. A condition is checked
//! when its last variable gets a value; forward checking also filters that last variable's domain
//! as soon as it is the only one left. An all-different counts as its pairs.

use std::any::Any;

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::branching::seeded;
use super::searcher::{Search, Searcher, Settings, Statistics, Step};
use super::trace::Tracer;
use crate::compile::Job;
use crate::constraints::AllDifferent;
use crate::engine::{Atom, Limits, Stopped};
use crate::model::{Evaluator, Expr, Kind, Model, Premise, ValueSet};

/// Domains with more values are tried but not filtered.
const MOST_FILTERED: u64 = 1 << 16;
const LONGEST_PAIRED: usize = 1500;

struct Check {
    condition: Expr,
    /// The position of its last variable.
    last: usize,
    premise: Premise,
}

/// The state of one variable on the current line of search.
struct Level {
    /// Values still to try.
    untried: ValueSet,
    /// The length of `replaced` before its value was placed.
    mark: usize,
}

pub(super) struct Textbook<'a> {
    model: &'a Model,
    forward: bool,
    /// Variables by position, visible ones first.
    order: Vec<usize>,
    visible: usize,
    checks: Vec<Check>,
    /// By position: the checks to make, and to filter with, once that variable has a value.
    due: Vec<Vec<usize>>,
    filters: Vec<Vec<usize>>,
    domains: Vec<ValueSet>,
    replaced: Vec<(usize, ValueSet)>,
    levels: Vec<Level>,
    values: Vec<i64>,
    evaluator: Evaluator,
    /// Whether the next step opens a level, as opposed to trying another value.
    descending: bool,
    goal: Option<Expr>,
    bound: Option<i64>,
    random: Option<ChaCha8Rng>,
    tracer: Option<Tracer<'a>>,
    limits: Limits,
    statistics: Statistics,
}

impl<'a> Textbook<'a> {
    pub fn new(model: &'a Model, optimizing: bool, settings: &Settings<'a>) -> Result<Textbook<'a>, Stopped> {
        let (mut order, hidden): (Vec<usize>, Vec<usize>) =
            (0..model.variable_count()).partition(|&variable| model.is_visible(variable));
        let visible = order.len();
        order.extend(hidden);
        let goal = model.cost().filter(|_| optimizing);
        let mut search = Textbook {
            model,
            forward: settings.search == Search::Forward,
            visible: if goal.is_some() { order.len() } else { visible },
            checks: Vec::new(),
            due: vec![Vec::new(); order.len()],
            filters: vec![Vec::new(); order.len()],
            domains: starting_domains(model, &order, &settings.limits)?,
            replaced: Vec::new(),
            levels: Vec::new(),
            values: vec![0; order.len()],
            order,
            evaluator: Evaluator::default(),
            descending: true,
            goal,
            bound: None,
            random: settings.seed.map(seeded),
            tracer: settings.tracer,
            limits: settings.limits.clone(),
            statistics: Statistics::default(),
        };
        let mut positions = vec![0; search.order.len()];
        search.order.iter().enumerate().for_each(|(position, &variable)| positions[variable] = position);
        let clues = model.supplied_clues().map(|clue| (model.clues[clue].condition(), Premise::Clue(clue)));
        for (condition, premise) in
            clues.chain(model.requirements.iter().map(|rule| (rule.condition.clone(), Premise::Rule(rule.rule))))
        {
            for part in pairwise(&condition) {
                search.limits.check()?;
                search.add_check(part, premise, &positions);
            }
        }
        Ok(search)
    }

    /// Keeps only one of `count` shares of the first variable's values.
    pub fn keep_share(&mut self, number: u64, count: u64) {
        match self.domains.first_mut().filter(|_| self.visible > 0) {
            Some(first) if first.size() <= MOST_FILTERED => {
                *first = first.values().skip(number as usize).step_by(count as usize).collect()
            }
            _ => self.descending &= number == 0,
        }
    }

    fn add_check(&mut self, condition: Expr, premise: Premise, positions: &[usize]) {
        let mut scope: Vec<usize> = condition.variables().into_iter().map(|variable| positions[variable]).collect();
        scope.sort_unstable();
        let (check, last) = (self.checks.len(), scope.pop());
        self.checks.push(Check { condition, last: last.unwrap_or(0), premise });
        match (last.map(|last| (last, self.domains[last].size() <= MOST_FILTERED)), scope.pop()) {
            (None, _) => self.descending &= self.passes(check),
            (Some((_, true)), None) => self.descending &= self.filter(check),
            (Some((_, true)), Some(previous)) if self.forward => self.filters[previous].push(check),
            (Some((last, _)), _) => self.due[last].push(check),
        }
    }

    fn say(&self, depth: usize, line: impl FnOnce(&Tracer<'_>) -> String) {
        if let Some(tracer) = &self.tracer {
            tracer.say(depth, &line(tracer));
        }
    }

    fn premise_of(&self, check: usize) -> String {
        match self.checks[check].premise {
            Premise::Rule(rule) => self.model.rules[rule].text(),
            Premise::Clue(clue) => {
                format!("the clue {}", self.model.describe_clue(clue))
            }
        }
    }

    fn passes(&mut self, check: usize) -> bool {
        let holds = self.evaluator.holds(&self.checks[check].condition, &self.values);
        if !holds {
            self.say(self.levels.len(), |_| format!("dead end: this breaks {}", self.premise_of(check)));
        }
        holds
    }

    /// Removes the values of a check's last variable that break it. False if none is left.
    fn filter(&mut self, check: usize) -> bool {
        let Check { condition, last, .. } = &self.checks[check];
        let (position, variable) = (*last, self.order[*last]);
        let breaks = |&value: &i64| {
            self.values[variable] = value;
            !self.evaluator.holds(condition, &self.values)
        };
        let lost: ValueSet = self.domains[position].values().filter(breaks).collect();
        if lost.is_empty() {
            return true;
        }
        let (left, depth) = (self.domains[position].intersection(&lost.complement()), self.levels.len());
        let name = || self.model.name_of(variable);
        self.say(depth, |tracer| {
            let leaving = if left.is_empty() { "nothing".to_owned() } else { tracer.values(variable, left.values()) };
            format!(
                "{} loses {}, leaving {leaving}  ({})",
                name(),
                tracer.values(variable, lost.values()),
                self.premise_of(check)
            )
        });
        if left.is_empty() {
            self.say(depth, |_| format!("dead end: no value is left for {}", name()));
        }
        self.replaced.push((position, std::mem::replace(&mut self.domains[position], left)));
        !self.domains[position].is_empty()
    }

    /// Takes the deepest level's next value, stepping back while there is none.
    fn next_value(&mut self) -> Option<i64> {
        loop {
            let level = self.levels.last_mut()?;
            self.replaced.drain(level.mark..).rev().for_each(|(position, domain)| self.domains[position] = domain);
            if let Some((low, high)) = level.untried.bounds() {
                let from = self.random.as_mut().map_or(low, |random| random.random_range(low..=high));
                let value = level.untried.first_from(from)?;
                level.untried = level.untried.intersection(&ValueSet::only(value).complement());
                return Some(value);
            }
            self.levels.pop();
            if let Some(position) = self.levels.len().checked_sub(1) {
                self.say(position, |_| format!("step back to {}", self.model.name_of(self.order[position])));
            }
        }
    }
}

/// The declared domains. Only those too wide to filter are first narrowed by propagation.
fn starting_domains(model: &Model, order: &[usize], limits: &Limits) -> Result<Vec<ValueSet>, Stopped> {
    let mut domains: Vec<ValueSet> =
        order.iter().map(|&variable| model.declaration_of(variable).domain.clone()).collect();
    if domains.iter().any(|domain| domain.size() > MOST_FILTERED) {
        let plan = Job { dense: false, ..Job::new(model, model.conditions()) }.compile(limits)?;
        for (domain, &variable) in domains.iter_mut().zip(order).filter(|(domain, _)| domain.size() > MOST_FILTERED) {
            let (root, view) = (&plan.engine.domains, plan.views[variable]);
            *domain = if plan.engine.is_refuted() {
                ValueSet::default()
            } else {
                domain.intersection(&ValueSet::between(root.min(view), root.max(view)))
            };
        }
    }
    Ok(domains)
}

fn pairwise(condition: &Expr) -> Box<dyn Iterator<Item = Expr> + '_> {
    match condition.kind() {
        Kind::Holds(constraint, entries)
            if (&**constraint as &dyn Any).is::<AllDifferent>() && entries.len() <= LONGEST_PAIRED =>
        {
            let differ = |values: &[i64]| values[0] != values[1];
            Box::new(entries.iter().enumerate().flat_map(move |(count, one)| {
                entries[..count].iter().map(move |other| Expr::holds(differ, [one, other]))
            }))
        }
        _ => Box::new(condition.conjuncts().into_iter()),
    }
}

impl Searcher for Textbook<'_> {
    /// A textbook search runs once, on the model as it stands.
    fn start(&mut self, assumptions: &[Atom], _: &Limits) {
        debug_assert!(assumptions.is_empty());
    }

    fn advance(&mut self, _: u64) -> Result<Step, Stopped> {
        loop {
            if self.descending && self.levels.len() == self.order.len() {
                self.descending = false;
                if self.bound.is_none_or(|bound| self.cost() < bound) {
                    self.say(self.levels.len(), |_| "solution".to_owned());
                    self.levels.truncate(self.visible);
                    return Ok(Step::Solution);
                }
            }
            if self.descending {
                self.levels.push(Level { untried: self.domains[self.levels.len()].clone(), mark: self.replaced.len() });
            }
            let Some(value) = self.next_value() else { return Ok(Step::Exhausted) };
            let position = self.levels.len() - 1;
            self.limits.check()?;
            self.values[self.order[position]] = value;
            self.statistics.nodes += 1;
            self.say(position, |tracer| format!("try {}", tracer.placement(self.order[position], value)));
            self.descending = (0..self.due[position].len()).all(|number| self.passes(self.due[position][number]))
                && (0..self.filters[position].len()).all(|number| self.filter(self.filters[position][number]));
            self.statistics.failures += u64::from(!self.descending);
        }
    }

    fn read(&self, values: &mut Vec<i64>) {
        values.clone_from(&self.values);
    }

    fn work(&self) -> u64 {
        self.statistics.nodes
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn cost(&self) -> i64 {
        self.goal.as_ref().map_or(0, |goal| Evaluator::default().total(goal, &self.values))
    }

    fn require_better(&mut self, cost: i64) {
        self.bound = Some(cost);
    }
}
