//! The least and the greatest of a list, at bounds strength, in O(n).

use std::sync::Arc;

use super::watch_all;
use crate::diagnostic::{Error, Result};
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Row, Var, Wake};
use crate::model::{Arguments, Expr, Function, Interval, Registry, Role, Value, common_enumeration};

pub(super) fn register(registry: &mut Registry) {
    registry.define_value("min(xs...)", "the least entry", |arguments| extremum(arguments, Expr::min));
    registry.define_value("max(xs...)", "the greatest entry", |arguments| extremum(arguments, Expr::max));
}

fn extremum(arguments: &Arguments<'_>, build: fn(Vec<Expr>) -> Expr) -> Result<Value> {
    let entries = arguments.list(0)?;
    if entries.is_empty() {
        return Err(Error::new("an empty list has no least or greatest entry").in_argument(0));
    }
    Value::computed(build(entries), common_enumeration(&arguments.entries(0)?.items)?, arguments.are_constant())
}

impl Expr {
    /// The least of the entries; undefined if there are none.
    pub fn min(entries: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        Extremum { sign: -1 }.of(entries.into_iter().map(Into::into).collect())
    }

    /// The greatest of the entries; undefined if there are none.
    pub fn max(entries: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        Extremum { sign: 1 }.of(entries.into_iter().map(Into::into).collect())
    }
}

/// The maximum, or with a `sign` of -1 its mirror image.
#[derive(Clone, Copy)]
struct Extremum {
    sign: i64,
}

impl Extremum {
    fn of(self, entries: Vec<Expr>) -> Expr {
        if entries.is_empty() { Expr::undefined() } else { Expr::apply(self, entries) }
    }

    fn pick(self, values: impl Iterator<Item = i64>) -> i64 {
        if self.sign > 0 { values.max() } else { values.min() }.unwrap_or(0)
    }

    /// Bounds as a maximum sees them.
    fn oriented(self, min: i64, max: i64) -> Interval {
        if self.sign > 0 { (min, max) } else { (-max, -min) }
    }
}

impl Function for Extremum {
    fn evaluate(&self, arguments: &[i64]) -> i64 {
        self.pick(arguments.iter().copied())
    }

    fn bounds(&self, arguments: &[Interval]) -> (i128, i128) {
        (
            self.pick(arguments.iter().map(|bounds| bounds.0)).into(),
            self.pick(arguments.iter().map(|bounds| bounds.1)).into(),
        )
    }

    fn propagator(self: Arc<Self>, arguments: &[Var], result: Var) -> Box<dyn Propagator> {
        Box::new(Greatest { view: *self, entries: arguments.to_vec(), result })
    }

    fn relax(&self, arguments: &[Var], result: Var, _: &Domains) -> Vec<Row> {
        arguments.iter().map(|&entry| Row::at_most([(self.sign, entry), (-self.sign, result)], 0)).collect()
    }

    fn role(&self) -> Role {
        Role::Extremum { sign: self.sign }
    }

    fn variant(&self) -> Option<u32> {
        Some((self.sign > 0).into())
    }
}

#[derive(Clone)]
struct Greatest {
    view: Extremum,
    entries: Vec<Var>,
    result: Var,
}

/// A note is an entry's position times 4, plus one of these.
const RESULT_REACHES_ENTRY: u32 = 0;
const RESULT_BELOW_ALL: u32 = 1;
const ENTRY_BELOW_RESULT: u32 = 2;
const ENTRY_IS_LAST_HOPE: u32 = 3;

impl Propagator for Greatest {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(self.entries.iter().chain([&self.result]), Wake::Bounds)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let (view, result) = (self.view, self.result);
        let bounds = |domains: &Domains, variable| view.oriented(domains.min(variable), domains.max(variable));
        let narrow = |domains: &mut Domains, variable, rising: bool, value: i64, note| {
            domains.note(note);
            if rising == (view.sign > 0) {
                domains.set_min(variable, view.sign * value)
            } else {
                domains.set_max(variable, view.sign * value)
            }
        };
        let mut ceiling = i64::MIN;
        for (position, &entry) in (0..).zip(&self.entries) {
            narrow(domains, result, true, bounds(domains, entry).0, position * 4 + RESULT_REACHES_ENTRY)?;
            narrow(domains, entry, false, bounds(domains, result).1, position * 4 + ENTRY_BELOW_RESULT)?;
            ceiling = ceiling.max(bounds(domains, entry).1);
        }
        narrow(domains, result, false, ceiling, RESULT_BELOW_ALL)?;
        let floor = bounds(domains, result).0;
        let mut hopes = (0..).zip(&self.entries).filter(|&(_, &entry)| bounds(domains, entry).1 >= floor);
        match (hopes.next(), hopes.next()) {
            (Some((position, &entry)), None) => narrow(domains, entry, true, floor, position * 4 + ENTRY_IS_LAST_HOPE),
            _ => Ok(()),
        }
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (view, result, position) = (self.view, self.result, why.note() as usize / 4);
        let removed = |why: &Explanation<'_>, variable| {
            let (low, high) = why.removed_range(variable);
            view.oriented(low, high)
        };
        let give = |why: &mut Explanation<'_>, variable, at_least: bool, value: i64| {
            if at_least == (view.sign > 0) {
                why.because_at_least(variable, view.sign * value)
            } else {
                why.because_at_most(variable, view.sign * value)
            }
        };
        let entry = self.entries[position];
        let rank = |why: &mut Explanation<'_>, lower: Var, higher: Var| {
            why.by_inequality([(view.sign.into(), lower), ((-view.sign).into(), higher)], 0);
        };
        match why.note() % 4 {
            RESULT_REACHES_ENTRY | ENTRY_BELOW_RESULT if why.wants_inequality() => rank(why, entry, result),
            RESULT_REACHES_ENTRY => give(why, entry, true, removed(why, result).1 + 1),
            RESULT_BELOW_ALL => {
                self.entries.iter().for_each(|&entry| give(why, entry, false, removed(why, result).0 - 1))
            }
            ENTRY_BELOW_RESULT => give(why, result, false, removed(why, entry).0 - 1),
            _ => {
                let floor = view.oriented(why.min(result), why.max(result)).0;
                give(why, result, true, floor);
                let others = self.entries.iter().enumerate().filter(|&(other, _)| other != position);
                others.for_each(|(_, &other)| give(why, other, false, floor - 1));
                rank(why, result, entry);
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
