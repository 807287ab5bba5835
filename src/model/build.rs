//! Building expressions: sums, comparisons and logic.

use std::ops;
use std::sync::Arc;

use super::constraint::{Constraint, Function};
use super::expr::{Expr, Fault, Kind};
use super::set::ValueSet;

/// A sum of at most this many terms is written out inside another. Longer ones stay shared.
const LONGEST_INLINED: usize = 64;

impl Expr {
    /// The sum of the terms.
    pub fn sum(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        Expr::weighted_sum(terms.into_iter().map(|term| (1, term.into())))
    }

    /// True if all of the conditions are. An integer counts as true unless it is 0.
    pub fn all(conditions: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        Expr::connective(conditions.into_iter().map(Into::into), true)
    }

    /// True if any of the conditions is.
    pub fn any(conditions: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        Expr::connective(conditions.into_iter().map(Into::into), false)
    }

    /// True if the arguments satisfy the constraint.
    pub fn holds(constraint: impl Constraint, arguments: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        Expr::holds_shared(Arc::new(constraint), arguments.into_iter().map(Into::into).collect())
    }

    /// True if this is one of the values.
    pub fn is_in(&self, values: impl Into<ValueSet>) -> Expr {
        let (values, (low, high)) = (values.into(), self.bounds());
        let test = match self.kind() {
            _ if self.fault().is_some() => return self.clone(),
            _ if values.covers(low, high) => true.into(),
            _ if !values.meets(low, high) => false.into(),
            _ if self.is_boolean() => {
                if values.contains(1) {
                    self.clone()
                } else {
                    !self
                }
            }
            Kind::Linear { factors, operands, constant } if operands.len() == 1 => {
                operands[0].total().is_in(values.preimage(factors[0], (*constant).into()))
            }
            _ => Expr::operation(Kind::Member(self.clone(), values), (0, 1)),
        };
        match self.condition() {
            Some(condition) => condition & test,
            None => test,
        }
    }

    /// `self == other`
    pub fn equals(&self, other: impl Into<Expr>) -> Expr {
        self.compare(other.into(), ValueSet::only(0))
    }

    /// `self != other`
    pub fn differs(&self, other: impl Into<Expr>) -> Expr {
        self.compare(other.into(), ValueSet::only(0).complement())
    }

    /// `self < other`
    pub fn less_than(&self, other: impl Into<Expr>) -> Expr {
        self.compare(other.into(), ValueSet::between(i64::MIN, -1))
    }

    /// `self <= other`
    pub fn at_most(&self, other: impl Into<Expr>) -> Expr {
        self.compare(other.into(), ValueSet::between(i64::MIN, 0))
    }

    /// `self > other`
    pub fn greater_than(&self, other: impl Into<Expr>) -> Expr {
        other.into().less_than(self)
    }

    /// `self >= other`
    pub fn at_least(&self, other: impl Into<Expr>) -> Expr {
        other.into().at_most(self)
    }

    /// True unless this is true and `consequence` is not.
    pub fn implies(&self, consequence: impl Into<Expr>) -> Expr {
        !self | consequence
    }

    fn compare(&self, other: Expr, differences: ValueSet) -> Expr {
        match (self.as_constant(), other.as_constant()) {
            (Some(left), Some(right)) => differences.contains(left.cmp(&right) as i64).into(),
            (_, Some(value)) => self.is_in(differences.preimage(1, -i128::from(value))),
            (Some(value), _) => other.is_in(differences.preimage(-1, value.into())),
            _ => (self - other).is_in(differences),
        }
    }

    pub(crate) fn holds_shared(constraint: Arc<dyn Constraint>, arguments: Vec<Expr>) -> Expr {
        if let Some(values) = arguments.iter().map(Expr::as_constant).collect::<Option<Vec<_>>>() {
            return constraint.check(&values).into();
        }
        let conditions = conditions_of(&arguments);
        Expr::all(conditions.into_iter().chain([Expr::operation(Kind::Holds(constraint, arguments.into()), (0, 1))]))
    }

    /// A function's value, undefined where an argument is.
    pub(crate) fn apply(function: impl Function, arguments: Vec<Expr>) -> Expr {
        let conditions = conditions_of(&arguments);
        Expr::apply_totally(function, arguments).only_if(conditions)
    }

    /// A function's value, whatever its arguments' conditions.
    pub(crate) fn apply_totally(function: impl Function, arguments: Vec<Expr>) -> Expr {
        if let Some(fault) = arguments.iter().find_map(Expr::fault) {
            return Expr::faulty(fault);
        }
        let bounds = function.bounds(&arguments.iter().map(Expr::bounds).collect::<Vec<_>>());
        match i64::try_from(bounds.0) {
            Ok(value) if bounds.0 == bounds.1 => value.into(),
            _ => match arguments.iter().map(Expr::as_constant).collect::<Option<Vec<_>>>() {
                Some(values) if bounds.0 >= i64::MIN.into() && bounds.1 <= i64::MAX.into() => {
                    function.evaluate(&values).into()
                }
                _ => Expr::operation(Kind::Apply(Arc::new(function), arguments.into()), bounds),
            },
        }
    }

    pub(crate) fn weighted_sum(terms: impl IntoIterator<Item = (i64, Expr)>) -> Expr {
        let terms = terms.into_iter();
        let room = terms.size_hint().0;
        let mut sum = Sum { factors: Vec::with_capacity(room), operands: Vec::with_capacity(room), constant: 0 };
        let mut conditions = Vec::new();
        for (factor, term) in terms {
            if let Some(fault) = term.fault() {
                return Expr::faulty(fault);
            }
            conditions.extend(term.condition().cloned());
            if sum.add(factor, term).is_none() {
                return Expr::faulty(Fault::Overflow);
            }
        }
        sum.finish().unwrap_or_else(|| Expr::faulty(Fault::Overflow)).only_if(conditions)
    }

    fn connective(conditions: impl Iterator<Item = Expr>, is_all: bool) -> Expr {
        let mut operands = Vec::with_capacity(conditions.size_hint().0);
        let mut decided = false;
        for condition in conditions.map(Expr::into_condition) {
            match (condition.as_constant(), condition.kind()) {
                _ if condition.fault().is_some() => return condition,
                (Some(value), _) => decided |= (value != 0) != is_all,
                (_, Kind::All(inner)) if is_all && inner.len() <= LONGEST_INLINED => operands.extend_from_slice(inner),
                (_, Kind::Any(inner)) if !is_all && inner.len() <= LONGEST_INLINED => operands.extend_from_slice(inner),
                _ => operands.push(condition),
            }
        }
        match operands.len() {
            _ if decided => (!is_all).into(),
            0 => is_all.into(),
            1 => operands.remove(0),
            _ => Expr::operation(if is_all { Kind::All } else { Kind::Any }(operands.into()), (0, 1)),
        }
    }

    /// A Boolean that is true where this is neither 0 nor undefined.
    pub(crate) fn into_condition(self) -> Expr {
        if self.is_boolean() { self } else { self.differs(0) }
    }

    fn negation(self) -> Expr {
        let condition = self.into_condition();
        match (condition.as_constant(), condition.kind()) {
            (Some(value), _) => (value == 0).into(),
            (_, Kind::Not(inner)) => inner.clone(),
            _ => Expr::operation(Kind::Not(condition), (0, 1)),
        }
    }
}

fn conditions_of(arguments: &[Expr]) -> Vec<Expr> {
    arguments.iter().filter_map(|argument| argument.condition().cloned()).collect()
}

/// A sum under construction. Its methods return `None` on overflow.
struct Sum {
    factors: Vec<i64>,
    operands: Vec<Expr>,
    constant: i128,
}

impl Sum {
    fn add(&mut self, factor: i64, term: Expr) -> Option<()> {
        match term.kind() {
            _ if factor == 0 => {}
            Kind::Constant(value) => self.constant += i128::from(factor.checked_mul(*value)?),
            Kind::Linear { factors, operands, constant } if operands.len() <= LONGEST_INLINED => {
                for inner in factors {
                    self.factors.push(inner.checked_mul(factor)?);
                }
                self.operands.extend_from_slice(operands);
                self.constant += i128::from(factor.checked_mul(*constant)?);
            }
            _ => {
                self.factors.push(factor);
                self.operands.push(term);
            }
        }
        Some(())
    }

    fn finish(self) -> Option<Expr> {
        let Sum { factors, operands, constant } = self;
        let (mut low, mut high) = (constant, constant);
        let constant = i64::try_from(constant).ok()?;
        for (factor, operand) in factors.iter().zip(&operands) {
            let (min, max) = operand.bounds();
            let ends = (factor.checked_mul(min)?, factor.checked_mul(max)?);
            low += i128::from(ends.0.min(ends.1));
            high += i128::from(ends.0.max(ends.1));
        }
        Some(if low == high {
            i64::try_from(low).ok()?.into()
        } else {
            Expr::operation(Kind::Linear { factors: factors.into(), operands: operands.into(), constant }, (low, high))
        })
    }
}

/// Implements a binary operator for `Expr` and `&Expr`.
macro_rules! binary_operator {
    ($name:ident, $method:ident, $build:expr) => {
        impl<Right: Into<Expr>> std::ops::$name<Right> for Expr {
            type Output = Expr;

            fn $method(self, right: Right) -> Expr {
                $build(self, right.into())
            }
        }

        impl<Right: Into<Expr>> std::ops::$name<Right> for &Expr {
            type Output = Expr;

            fn $method(self, right: Right) -> Expr {
                $build(self.clone(), right.into())
            }
        }
    };
}
pub(crate) use binary_operator;

binary_operator!(Add, add, |left, right| Expr::weighted_sum([(1, left), (1, right)]));
binary_operator!(Sub, sub, |left, right| Expr::weighted_sum([(1, left), (-1, right)]));
binary_operator!(BitAnd, bitand, |left: Expr, right| Expr::all([left, right]));
binary_operator!(BitOr, bitor, |left: Expr, right| Expr::any([left, right]));

/// Implements an operator with a number on its left. With just one type of number, a literal needs no suffix.
macro_rules! number_on_the_left {
    ($($name:ident $method:ident),*) => {$(
        impl ops::$name<Expr> for i64 {
            type Output = Expr;

            fn $method(self, right: Expr) -> Expr {
                ops::$name::$method(Expr::from(self), right)
            }
        }

        impl ops::$name<&Expr> for i64 {
            type Output = Expr;

            fn $method(self, right: &Expr) -> Expr {
                ops::$name::$method(Expr::from(self), right)
            }
        }
    )*};
}

number_on_the_left!(Add add, Sub sub, Mul mul);

impl<Term: Into<Expr>> std::iter::Sum<Term> for Expr {
    fn sum<Terms: Iterator<Item = Term>>(terms: Terms) -> Expr {
        Expr::weighted_sum(terms.map(|term| (1, term.into())))
    }
}

impl ops::Neg for Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        Expr::weighted_sum([(-1, self)])
    }
}

impl ops::Neg for &Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        -self.clone()
    }
}

impl ops::Not for Expr {
    type Output = Expr;

    fn not(self) -> Expr {
        self.negation()
    }
}

impl ops::Not for &Expr {
    type Output = Expr;

    fn not(self) -> Expr {
        self.clone().negation()
    }
}
