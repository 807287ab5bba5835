//! Products, quotients, remainders, powers and absolute values.
//!
//! Where the language calls a result undefined, the function yields 0 under a false condition.

use std::sync::Arc;

use super::shave::Shave;
use crate::engine::{Domains, Propagator, Row, Var};
use crate::model::{Expr, Function, Interval, Kind, Registry, Role, Value, ValueSet, binary_operator};

pub(super) fn register(registry: &mut Registry) {
    registry.define("abs(x)", "the absolute value", |arguments| Ok(arguments.read(0, Value::number)?.abs()));
    registry.define("product(xs...)", "the product of the entries", |arguments| {
        Ok(product(&arguments.each(0, Value::number)?))
    });
}

/// A balanced tree, so that a long list makes no deep expression.
fn product(factors: &[Expr]) -> Expr {
    match factors {
        [] => 1.into(),
        [only] => only + 0,
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}

binary_operator!(Mul, mul, |left: Expr, right: Expr| match (left.as_constant(), right.as_constant()) {
    (Some(factor), _) => Expr::weighted_sum([(factor, right)]),
    (_, Some(factor)) => Expr::weighted_sum([(factor, left)]),
    _ if left.address() == right.address() => left.pow(2),
    _ => Expr::apply(Arithmetic::Product, vec![left, right]),
});

/// How a quotient is rounded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Division {
    Floor,
    TowardsZero,
}

impl Expr {
    /// The absolute value.
    pub fn abs(&self) -> Expr {
        if self.bounds().0 >= 0 { self + 0 } else { Expr::apply(Arithmetic::Absolute, vec![self.clone()]) }
    }

    /// This to a power; undefined for a negative exponent.
    pub fn pow(&self, exponent: impl Into<Expr>) -> Expr {
        let exponent = exponent.into();
        Expr::apply(Arithmetic::Power, vec![self.clone(), exponent.clone()]).only_if([exponent.at_least(0)])
    }

    /// The quotient rounded down; undefined for a divisor of 0.
    pub fn div_floor(&self, divisor: impl Into<Expr>) -> Expr {
        self.quotient(divisor.into(), Division::Floor)
    }

    /// The remainder, with the divisor's sign; undefined for a divisor of 0.
    pub fn modulo(&self, divisor: impl Into<Expr>) -> Expr {
        self.remainder(divisor.into(), Division::Floor)
    }

    pub(crate) fn quotient(&self, divisor: Expr, rounding: Division) -> Expr {
        Expr::apply(Arithmetic::Quotient(rounding), vec![self.clone(), divisor.clone()]).only_if([divisor.differs(0)])
    }

    pub(crate) fn remainder(&self, divisor: Expr, rounding: Division) -> Expr {
        Expr::apply(Arithmetic::Remainder(rounding), vec![self.clone(), divisor.clone()]).only_if([divisor.differs(0)])
    }

    /// If this says that an absolute value lies in a set: what it is the absolute value of, and the
    /// set that that must lie in.
    pub(crate) fn without_absolute(&self) -> Option<(&Expr, ValueSet)> {
        let Kind::Member(operand, set) = self.kind() else { return None };
        let Kind::Apply(function, arguments) = operand.kind() else { return None };
        ((&**function as &dyn std::any::Any).downcast_ref() == Some(&Arithmetic::Absolute)).then(|| {
            let upper = set.intersection(&ValueSet::between(0, i64::MAX));
            (&arguments[0], upper.union(&upper.preimage(-1, 0)))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arithmetic {
    Absolute,
    Product,
    Power,
    Quotient(Division),
    Remainder(Division),
}

/// Which result of a division is wanted.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Quotient,
    Remainder,
}

pub(crate) fn as_division(function: &dyn Function) -> Option<(Part, Division)> {
    match (function as &dyn std::any::Any).downcast_ref()? {
        Arithmetic::Quotient(rounding) => Some((Part::Quotient, *rounding)),
        Arithmetic::Remainder(rounding) => Some((Part::Remainder, *rounding)),
        _ => None,
    }
}

type Wide = (i128, i128);

fn hull(values: impl IntoIterator<Item = i128>) -> Wide {
    values.into_iter().fold((i128::MAX, i128::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// The ends of an interval and the values near 0, where these functions turn or jump.
fn turning_points((low, high): Wide) -> impl Iterator<Item = i128> + Clone {
    [low, high].into_iter().chain((-1..=1).filter(move |&value| low < value && value < high))
}

impl Division {
    fn quotient(self, dividend: i128, divisor: i128) -> i128 {
        let Some(truncated) = dividend.checked_div(divisor) else { return 0 };
        truncated
            - i128::from(self == Division::Floor && truncated * divisor != dividend && (dividend < 0) != (divisor < 0))
    }
}

impl Arithmetic {
    fn exactly(self, left: i128, right: i128) -> i128 {
        match self {
            Arithmetic::Absolute => left.abs(),
            Arithmetic::Product => left * right,
            Arithmetic::Power if right < 0 => 0,
            // Beyond this, only an exponent's parity matters: the result is 0, ±1 or far too large.
            Arithmetic::Power => left.saturating_pow(right.min(200 + right % 2) as u32),
            Arithmetic::Quotient(rounding) => rounding.quotient(left, right),
            Arithmetic::Remainder(_) if right == 0 => 0,
            Arithmetic::Remainder(rounding) => left - right * rounding.quotient(left, right),
        }
    }

    fn remainder_bounds(self, rounding: Division, left: Wide, right: Wide) -> Wide {
        if right.0 == right.1 && rounding.quotient(left.0, right.0) == rounding.quotient(left.1, right.0) {
            return hull([left.0, left.1].map(|end| self.exactly(end, right.0)));
        }
        let largest = (right.0.abs().max(right.1.abs()) - 1).max(0);
        match rounding {
            Division::Floor if left.0 >= 0 && right.0 >= 0 => (0, largest.min(left.1)),
            Division::Floor => ((right.0 + 1).min(0), (right.1 - 1).max(0)),
            Division::TowardsZero => (left.0.clamp(-largest, 0), left.1.clamp(0, largest)),
        }
    }
}

impl Function for Arithmetic {
    fn evaluate(&self, arguments: &[i64]) -> i64 {
        self.exactly(arguments[0].into(), arguments[arguments.len() - 1].into()) as i64
    }

    fn bounds(&self, arguments: &[Interval]) -> Wide {
        let [left, right] =
            [arguments[0], arguments[arguments.len() - 1]].map(|(low, high)| (i128::from(low), i128::from(high)));
        match *self {
            Arithmetic::Absolute => hull(turning_points(left).map(i128::abs)),
            Arithmetic::Product => hull([left.0 * right.0, left.0 * right.1, left.1 * right.0, left.1 * right.1]),
            Arithmetic::Remainder(rounding) => self.remainder_bounds(rounding, left, right),
            Arithmetic::Power | Arithmetic::Quotient(_) => {
                let rights = turning_points(right).chain([(right.1 - 1).max(right.0)]);
                hull(turning_points(left).flat_map(|left| rights.clone().map(move |right| self.exactly(left, right))))
            }
        }
    }

    fn propagator(self: Arc<Self>, arguments: &[Var], result: Var) -> Box<dyn Propagator> {
        Shave::boxed(self, arguments, result)
    }

    /// A product has the envelope of McCormick (Mathematical Programming 10, 1976).
    fn relax(&self, arguments: &[Var], result: Var, domains: &Domains) -> Vec<Row> {
        let (x, y) = (arguments[0], arguments[arguments.len() - 1]);
        let ends = |variable| [(1, domains.min(variable)), (-1, domains.max(variable))];
        let corner = |(x_side, x_end): (i64, i64), (y_side, y_end): (i64, i64)| {
            let sign = x_side * y_side;
            let most = i128::from(sign * x_end) * i128::from(y_end);
            Row::at_most([(sign * y_end, x), (sign * x_end, y), (-sign, result)], most)
        };
        match self {
            Arithmetic::Absolute => [1, -1].map(|sign| Row::at_most([(sign, x), (-1, result)], 0)).into(),
            Arithmetic::Product => {
                ends(x).into_iter().flat_map(|one| ends(y).map(|other| corner(one, other))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn prefers_table(&self) -> bool {
        true
    }

    fn role(&self) -> Role {
        if *self == Arithmetic::Remainder(Division::Floor) { Role::FloorRemainder } else { Role::Other }
    }

    fn variant(&self) -> Option<u32> {
        Some(match *self {
            Arithmetic::Absolute => 0,
            Arithmetic::Product => 1,
            Arithmetic::Power => 2,
            Arithmetic::Quotient(rounding) => 3 + rounding as u32,
            Arithmetic::Remainder(rounding) => 5 + rounding as u32,
        })
    }
}
