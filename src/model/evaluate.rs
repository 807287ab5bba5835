//! The value of an expression once its variables have theirs: the meaning of a model.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::{Expr, Kind};
use super::set::ValueSet;

/// Parts this large are visited once per walk, since sharing can make a tree exponentially large.
const WORTH_REMEMBERING: u32 = 256;

/// Runs one level of a recursion whose depth the input decides.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    const RED_ZONE_BYTES: usize = 256 << 10;
    const GROWTH_BYTES: usize = 4 << 20;
    stacker::maybe_grow(RED_ZONE_BYTES, GROWTH_BYTES, work)
}

/// Scratch space for evaluating.
#[derive(Default)]
pub(crate) struct Evaluator {
    arguments: Vec<i64>,
    known: FxHashMap<usize, i64>,
}

impl Evaluator {
    /// The value for the variables' `values`, or `None` where it is undefined.
    pub fn value(&mut self, expr: &Expr, values: &[i64]) -> Option<i64> {
        expr.condition().is_none_or(|condition| self.holds(condition, values)).then(|| self.total(expr, values))
    }

    pub fn holds(&mut self, condition: &Expr, values: &[i64]) -> bool {
        self.total(condition, values) != 0
    }

    /// The value, ignoring the condition.
    pub fn total(&mut self, expr: &Expr, values: &[i64]) -> i64 {
        if !self.known.is_empty() {
            self.known.clear();
        }
        self.visit(expr, values)
    }

    #[inline]
    fn visit(&mut self, expr: &Expr, values: &[i64]) -> i64 {
        match expr.kind() {
            Kind::Variable(index) => values[*index as usize],
            kind if expr.size() < WORTH_REMEMBERING => self.compute(kind, values),
            kind => self.known.get(&expr.address()).copied().unwrap_or_else(|| {
                let value = with_stack(|| self.compute(kind, values));
                self.known.insert(expr.address(), value);
                value
            }),
        }
    }

    fn compute(&mut self, kind: &Kind, values: &[i64]) -> i64 {
        match kind {
            Kind::Constant(value) => *value,
            Kind::Variable(index) => values[*index as usize],
            // The total is known to fit, so a partial sum that wraps comes back.
            Kind::Linear { factors, operands, constant } => (factors.iter().zip(operands))
                .fold(*constant, |sum, (factor, operand)| sum.wrapping_add(factor * self.visit(operand, values))),
            Kind::Apply(function, operands) => {
                self.with_arguments(operands, values, |arguments| function.evaluate(arguments))
            }
            Kind::Member(operand, set) => set.contains(self.visit(operand, values)).into(),
            Kind::Not(operand) => 1 - self.visit(operand, values),
            Kind::All(operands) => operands.iter().all(|operand| self.visit(operand, values) != 0).into(),
            Kind::Any(operands) => operands.iter().any(|operand| self.visit(operand, values) != 0).into(),
            Kind::Holds(constraint, operands) => {
                self.with_arguments(operands, values, |arguments| constraint.check(arguments).into())
            }
        }
    }

    fn with_arguments(&mut self, operands: &[Expr], values: &[i64], call: impl FnOnce(&[i64]) -> i64) -> i64 {
        let start = self.arguments.len();
        for operand in operands {
            let value = self.visit(operand, values);
            self.arguments.push(value);
        }
        let result = call(&self.arguments[start..]);
        self.arguments.truncate(start);
        result
    }
}

impl Expr {
    /// The variables that occur, in its condition too, ascending.
    pub(crate) fn variables(&self) -> Vec<usize> {
        let mut found = Vec::new();
        self.for_each_variable(|variable, _| found.push(variable));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Visits each of those at least once, with the expression that stands for it.
    pub(super) fn for_each_variable(&self, mut visit: impl FnMut(usize, &Expr)) {
        let mut seen = FxHashSet::default();
        let mut pending: Vec<&Expr> = self.condition().into_iter().chain([self]).collect();
        while let Some(expr) = pending.pop() {
            expr.as_variable().into_iter().for_each(|variable| visit(variable, expr));
            if expr.size() < WORTH_REMEMBERING || seen.insert(expr.address()) {
                pending.extend(expr.kind().operands());
            }
        }
    }

    /// A condition as "this lies in that set".
    pub(crate) fn as_membership(&self) -> (&Expr, ValueSet) {
        match self.kind() {
            Kind::Member(operand, set) => (operand, set.clone()),
            Kind::Not(inner) => {
                let (operand, set) = inner.as_membership();
                (operand, set.complement())
            }
            _ => (self, ValueSet::only(1)),
        }
    }

    pub(super) fn may_be_conjunction(&self) -> bool {
        match self.kind() {
            Kind::Not(inner) => matches!(inner.kind(), Kind::Any(_) | Kind::Not(_)),
            kind => matches!(kind, Kind::All(_)),
        }
    }

    /// The conditions whose conjunction this is.
    pub(crate) fn conjuncts(&self) -> Vec<Expr> {
        if !self.may_be_conjunction() {
            return vec![self.clone()];
        }
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![(self, true)];
        while let Some((expr, positive)) = pending.pop() {
            match (expr.kind(), positive) {
                _ if expr.size() >= WORTH_REMEMBERING && !seen.insert((expr.address(), positive)) => {}
                (_, true) if expr.is_implied() => found.push(expr.clone()),
                (Kind::Not(inner), _) => pending.push((inner, !positive)),
                (Kind::All(parts), true) | (Kind::Any(parts), false) => {
                    pending.extend(parts.iter().rev().map(|part| (part, positive)))
                }
                _ => found.push(if positive { expr.clone() } else { !expr }),
            }
        }
        found
    }
}
