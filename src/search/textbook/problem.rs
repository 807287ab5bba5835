//! A model as a textbook states it: variables in order, and constraints sorted by when they apply.

use std::any::Any;
use std::ops::Range;

use crate::compile::Job;
use crate::constraints::AllDifferent;
use crate::engine::{Limits, Stopped};
use crate::model::{Expr, Kind, Model, Premise, ValueSet};

/// Domains with more values are tried but not filtered.
pub(super) const MOST_FILTERED: u64 = 1 << 16;
/// A longer all-different stays whole instead of counting as its pairs.
const LONGEST_PAIRED: usize = 1500;

/// When a constraint is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Moment {
    /// It has no variable, and is tested before the search.
    Constant,
    /// It has one, which it filters before the search.
    Unary,
    /// It is tested once this variable has a value.
    Completed(usize),
    /// It filters its last variable once this one has a value.
    OneLeft(usize),
}

pub(super) struct Constraint {
    pub condition: Expr,
    pub last: usize,
    moment: Moment,
    premise: Premise,
}

pub(super) struct Problem<'a> {
    model: &'a Model,
    /// The model's variables in the order declared, hidden ones last.
    pub order: Vec<usize>,
    /// How many of those tell solutions apart.
    pub visible: usize,
    /// Sorted by their moments.
    pub constraints: Vec<Constraint>,
    pub cost: Option<Expr>,
}

impl<'a> Problem<'a> {
    /// The problem, and its domains. Only with `forward` do constraints filter during the search.
    pub fn new(
        model: &'a Model,
        cost: Option<Expr>,
        forward: bool,
        limits: &Limits,
    ) -> Result<(Problem<'a>, Vec<ValueSet>), Stopped> {
        let (mut order, hidden): (Vec<usize>, Vec<usize>) =
            (0..model.variable_count()).partition(|&variable| model.is_visible(variable));
        let visible = if cost.is_some() { model.variable_count() } else { order.len() };
        order.extend(hidden);
        let domains = starting_domains(model, &order, limits)?;
        let mut positions = vec![0; order.len()];
        for (position, &variable) in order.iter().enumerate() {
            positions[variable] = position;
        }
        let clues = model.supplied_clues().map(|clue| (model.clues[clue].condition(), Premise::Clue(clue)));
        let rules = model.requirements.iter().map(|rule| (rule.condition.clone(), Premise::Rule(rule.rule)));
        let mut constraints = Vec::new();
        for (whole, premise) in clues.chain(rules) {
            for condition in pairwise(&whole) {
                limits.check()?;
                let mut scope: Vec<usize> = condition.variables().into_iter().map(|own| positions[own]).collect();
                scope.sort_unstable();
                let moment = match scope[..] {
                    [] => Moment::Constant,
                    [.., last] if domains[last].size() > MOST_FILTERED => Moment::Completed(last),
                    [_] => Moment::Unary,
                    [.., previous, _] if forward => Moment::OneLeft(previous),
                    [.., last] => Moment::Completed(last),
                };
                constraints.push(Constraint { condition, last: scope.pop().unwrap_or(0), moment, premise });
            }
        }
        constraints.sort_by_key(|constraint| constraint.moment);
        Ok((Problem { model, order, visible, constraints, cost }, domains))
    }

    pub fn used_at(&self, moment: Moment) -> Range<usize> {
        let start = self.constraints.partition_point(|constraint| constraint.moment < moment);
        start..start + self.constraints[start..].partition_point(|constraint| constraint.moment == moment)
    }

    pub fn completed_by(&self, variable: usize) -> Range<usize> {
        self.used_at(Moment::Completed(variable))
    }

    pub fn left_with_one_by(&self, variable: usize) -> Range<usize> {
        self.used_at(Moment::OneLeft(variable))
    }

    pub fn name_of(&self, variable: usize) -> String {
        self.model.name_of(self.order[variable])
    }

    /// The rule or clue that a constraint comes from.
    pub fn describe(&self, constraint: usize) -> String {
        match self.constraints[constraint].premise {
            Premise::Rule(rule) => self.model.rules[rule].text(),
            Premise::Clue(clue) => format!("the clue {}", self.model.describe_clue(clue)),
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
