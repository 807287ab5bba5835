//! A model as a textbook states it: variables in order, and one constraint for each set of variables.

use std::ops::Range;

use smallvec::SmallVec;

use crate::engine::{Limits, Stopped};
use crate::model::{Evaluator, Expr, Kind, Model, Premise};
use crate::search::trace::Reason;

/// A longer all-different stays whole instead of counting as its pairs.
const LONGEST_PAIRED: usize = 1500;

/// One of the things that a constraint asks.
pub(super) struct Part {
    /// Ascending.
    scope: SmallVec<[u32; 2]>,
    test: Test,
    pub reason: Reason,
}

enum Test {
    /// The first of two variables is not the second plus this. Most parts are such, and need no expression.
    Differs(i64),
    Holds(Expr),
}

pub(super) struct Problem {
    /// The model's variables in the order declared, hidden ones last.
    pub order: Vec<usize>,
    /// How many of those tell solutions apart.
    pub visible: usize,
    pub cost: Option<Expr>,
    /// Sorted by their scopes.
    parts: Vec<Part>,
    constraints: Vec<Range<u32>>,
    /// By variable. Those with a single variable are left out, unless they must be tested in the search.
    constraints_on: Vec<Vec<u32>>,
}

impl Problem {
    /// The model's clues and rules, and perhaps what a solution must meet to beat the best so far.
    pub fn new(
        model: &Model,
        cost: Option<Expr>,
        improvement: Option<Expr>,
        limits: &Limits,
    ) -> Result<Problem, Stopped> {
        let (mut order, hidden): (Vec<usize>, Vec<usize>) =
            (0..model.variable_count()).partition(|&variable| model.is_visible(variable));
        let visible = if cost.is_some() { model.variable_count() } else { order.len() };
        order.extend(hidden);
        let clues = model.supplied_clues().map(|clue| (model.clues[clue].condition(), Premise::Clue(clue)));
        let rules = model.requirements.iter().map(|rule| (rule.condition.clone(), Premise::Rule(rule.rule)));
        let stated = clues.chain(rules).map(|(condition, premise)| (condition, Reason::Stated(premise)));
        let mut parts = Vec::new();
        for (whole, reason) in stated.chain(improvement.map(|condition| (condition, Reason::Objective))) {
            for part in split(&whole, reason) {
                limits.check()?;
                parts.push(part);
            }
        }
        parts.sort_by(|one, other| one.scope.cmp(&other.scope));
        let (mut constraints, mut constraints_on) = (Vec::<Range<u32>>::new(), vec![Vec::new(); order.len()]);
        for same in parts.chunk_by(|one, other| one.scope == other.scope) {
            same[0].scope.iter().for_each(|&own| constraints_on[own as usize].push(constraints.len() as u32));
            let start = constraints.last().map_or(0, |previous| previous.end);
            constraints.push(start..start + same.len() as u32);
        }
        Ok(Problem { order, visible, cost, parts, constraints, constraints_on })
    }

    pub fn constraint_count(&self) -> usize {
        self.constraints.len()
    }

    pub fn parts(&self, constraint: usize) -> &[Part] {
        let Range { start, end } = self.constraints[constraint];
        &self.parts[start as usize..end as usize]
    }

    pub fn scope(&self, constraint: usize) -> impl ExactSizeIterator<Item = usize> + '_ {
        self.parts(constraint)[0].scope.iter().map(|&variable| variable as usize)
    }

    pub fn constraints_on(&self, variable: usize) -> impl Iterator<Item = usize> + '_ {
        self.constraints_on[variable].iter().map(|&constraint| constraint as usize)
    }

    /// Takes out a constraint on one variable, whose domain now says the same.
    pub fn retire(&mut self, variable: usize, constraint: usize) {
        self.constraints_on[variable].retain(|&own| own as usize != constraint);
    }
}

impl Part {
    fn new(condition: Expr, reason: Reason) -> Part {
        let scope = condition.variables().into_iter().map(|variable| variable as u32).collect();
        Part { scope, test: Test::Holds(condition), reason }
    }

    fn differing(one: &Expr, other: &Expr, reason: Reason) -> Part {
        let quick = shifted_variable(one).zip(shifted_variable(other)).and_then(|(one, other)| {
            let (first, second) = (one.min(other), one.max(other));
            let test = Test::Differs(second.1.checked_sub(first.1)?);
            (first.0 != second.0).then(|| Part { scope: [first.0, second.0].into(), test, reason })
        });
        quick.unwrap_or_else(|| Part::new(Expr::holds(|values: &[i64]| values[0] != values[1], [one, other]), reason))
    }

    #[inline]
    pub fn holds(&self, values: &[i64], evaluator: &mut Evaluator) -> bool {
        match &self.test {
            Test::Differs(offset) => {
                values[self.scope[1] as usize].checked_add(*offset) != Some(values[self.scope[0] as usize])
            }
            Test::Holds(condition) => evaluator.holds(condition, values),
        }
    }
}

/// An all-different counts as its pairs, and a conjunction as its conjuncts.
fn split(condition: &Expr, reason: Reason) -> Box<dyn Iterator<Item = Part> + '_> {
    match condition.kind() {
        Kind::Holds(_, entries) if condition.as_all_different().is_some() && entries.len() <= LONGEST_PAIRED => {
            Box::new(entries.iter().enumerate().flat_map(move |(count, one)| {
                entries[..count].iter().map(move |other| Part::differing(one, other, reason))
            }))
        }
        _ => Box::new(condition.conjuncts().into_iter().map(move |conjunct| Part::new(conjunct, reason))),
    }
}

/// An expression as a variable plus a constant, if it is that.
fn shifted_variable(expr: &Expr) -> Option<(u32, i64)> {
    match expr.kind() {
        _ if expr.condition().is_some() => None,
        Kind::Variable(variable) => Some((*variable, 0)),
        Kind::Linear { factors, operands, constant } if factors[..] == [1] => {
            Some((operands[0].as_variable()? as u32, *constant))
        }
        _ => None,
    }
}
