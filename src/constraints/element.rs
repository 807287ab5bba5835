//! An entry of a list, chosen by a variable (Van Hentenryck and Carillon, AAAI 1988), in O(n). It has
//! domain strength where the result fits in a word, and else bounds strength.

use std::sync::Arc;

use super::watch_all;
use crate::engine::{Atom, Domains, Explanation, Outcome, Propagator, Quantity, Row, Var, Wake};
use crate::model::{Expr, Function, Interval, Role};

/// A choice among more items than this has no linear relaxation, or none that names each item.
const MOST_RELAXED: usize = 256;
const MOST_EQUATED: usize = 4;

impl Expr {
    /// The item at this position, counted from 0. Outside the list it is undefined, which makes
    /// the nearest comparison false.
    pub fn element(&self, items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        let items: Vec<Expr> = items.into_iter().map(Into::into).collect();
        if items.is_empty() {
            return Expr::undefined();
        }
        let mut conditions = vec![self.is_in(0..items.len() as i64)];
        for (position, item) in (0i64..).zip(&items) {
            conditions.extend(item.condition().map(|defined| self.differs(position) | defined));
        }
        let boolean = items.iter().all(Expr::is_boolean);
        let chosen =
            Expr::apply_totally(Element, std::iter::once(self.clone()).chain(items).collect()).only_if(conditions);
        if boolean { chosen.into_condition() } else { chosen }
    }

    /// `then` where this condition is true, and `otherwise` where it is not.
    pub fn choose(&self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Expr {
        let (condition, then, otherwise) = (self.clone().into_condition(), then.into(), otherwise.into());
        if then.is_boolean() && otherwise.is_boolean() {
            return condition.implies(then) & (condition | otherwise);
        }
        match (then.as_constant(), otherwise.as_constant()) {
            (Some(one), Some(other)) if one.checked_sub(other).is_some() => {
                Expr::weighted_sum([(one - other, condition), (1, otherwise)])
            }
            _ => condition.element([otherwise, then]),
        }
    }
}

/// The first argument picks one of the others. An index past either end picks the item at that end.
pub(crate) struct Element;

fn clamped(index: i64, length: usize) -> usize {
    index.clamp(0, length as i64 - 1) as usize
}

impl Function for Element {
    fn evaluate(&self, arguments: &[i64]) -> i64 {
        arguments[1 + clamped(arguments[0], arguments.len() - 1)]
    }

    fn bounds(&self, arguments: &[Interval]) -> (i128, i128) {
        let ((low, high), items) = (arguments[0], &arguments[1..]);
        let reachable = items[clamped(low, items.len())..=clamped(high, items.len())].iter();
        reachable.fold((i128::MAX, i128::MIN), |(low, high), item| (low.min(item.0.into()), high.max(item.1.into())))
    }

    fn propagator(self: Arc<Self>, arguments: &[Var], result: Var) -> Box<dyn Propagator> {
        Box::new(Lookup { index: arguments[0], items: arguments[1..].into(), result })
    }

    /// The result lies between the sums of each item's bounds times whether it is picked.
    fn relax(&self, arguments: &[Var], result: Var, domains: &Domains) -> Vec<Row> {
        let lookup = Lookup { index: arguments[0], items: arguments[1..].into(), result };
        let all = lookup.items.iter().enumerate().map(|(position, &item)| (lookup.picks(position, domains), item));
        let choices: Vec<(Atom, Var)> = all.filter(|&(picks, _)| !domains.is_false(picks)).collect();
        if choices.len() > MOST_RELAXED {
            return Vec::new();
        }
        let side = |sign: i64, end: fn(&Domains, Var) -> i64| {
            let mut row = Row::at_most([(-sign, result)], 0);
            row.terms.extend(choices.iter().map(|&(picks, item)| (sign * end(domains, item), Quantity::Truth(picks))));
            row
        };
        let mut rows = vec![side(1, Domains::min), side(-1, Domains::max)];
        for &(guard, item) in
            choices.iter().filter(|&&(_, item)| choices.len() <= MOST_EQUATED && !domains.is_fixed(item))
        {
            rows.push(Row { low: Some(0), guard, ..Row::at_most([(1, item), (-1, result)], 0) });
        }
        rows
    }

    fn role(&self) -> Role {
        Role::Element
    }

    fn variant(&self) -> Option<u32> {
        Some(0)
    }
}

#[derive(Clone)]
struct Lookup {
    index: Var,
    items: Arc<[Var]>,
    result: Var,
}

/// A note is an item's position times 4, plus what was narrowed.
const INDEX: u32 = 0;
const ITEM: u32 = 1;
const RESULT: u32 = 2;

impl Lookup {
    /// That the index picks this position.
    #[inline]
    fn picks(&self, position: usize, domains: &Domains) -> Atom {
        match (position == 0, position + 1 == self.items.len()) {
            (true, true) => Atom::TRUE,
            (true, false) => domains.at_most(self.index, 0),
            (false, true) => domains.at_least(self.index, position as i64),
            (false, false) => domains.equal(self.index, position as i64),
        }
    }
}

impl Lookup {
    /// The half of `narrowed == other` that moved a bound of `narrowed`.
    fn give_equality(&self, why: &mut Explanation<'_>, position: usize, narrowed: Var, other: Var) {
        let sign = if why.removed_range(narrowed).0 <= why.min(narrowed) { -1 } else { 1 };
        why.because(self.picks(position, why.now()));
        why.by_inequality([(sign, narrowed), (-sign, other)], 0);
    }
}

/// Gives the fact that `other` had none of the values whose removal from `narrowed` is in question.
fn because_lacks_removed(why: &mut Explanation<'_>, other: Var, narrowed: Var) {
    let (low, high) = why.removed_range(narrowed);
    if why.min(other) > high {
        why.because_at_least(other, high + 1);
    } else if why.max(other) < low {
        why.because_at_most(other, low - 1);
    } else if high.abs_diff(low) < 64 {
        why.because_lacks(other, low, why.removed_bits(narrowed, low));
    } else {
        why.because_of(other);
    }
}

impl Propagator for Lookup {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(self.items.iter().chain([&self.index, &self.result]), Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let (result, length) = (self.result, self.items.len());
        let (low, high) = (domains.min(result), domains.max(result));
        let small = high.abs_diff(low) < 64;
        let wanted = if small { domains.bits(result, low) } else { 0 };
        let (mut least, mut greatest, mut offered) = (i64::MAX, i64::MIN, 0);
        for position in clamped(domains.min(self.index), length)..=clamped(domains.max(self.index), length) {
            let (picks, item) = (self.picks(position, domains), self.items[position]);
            if domains.is_false(picks) {
                continue;
            }
            let shared = if small { domains.bits(item, low) & wanted } else { 0 };
            let possible = match domains.value(item) {
                _ if small => shared != 0,
                Some(value) => domains.contains(result, value),
                None => domains.min(item) <= high && low <= domains.max(item),
            };
            if possible {
                (least, greatest, offered) =
                    (least.min(domains.min(item)), greatest.max(domains.max(item)), offered | shared);
            } else {
                domains.note(position as u32 * 4 + INDEX);
                domains.assert(!picks)?;
            }
        }
        domains.note(RESULT);
        domains.set_min(result, least)?;
        domains.set_max(result, greatest)?;
        domains.remove_bits(result, low, wanted & !offered)?;
        let position = clamped(domains.min(self.index), length);
        if domains.is_true(self.picks(position, domains)) {
            let item = self.items[position];
            domains.note(position as u32 * 4 + ITEM);
            domains.set_min(item, low)?;
            domains.set_max(item, high)?;
            domains.remove_bits(item, low, if small { !wanted } else { 0 })?;
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (position, result) = (why.note() as usize / 4, self.result);
        let item = self.items[position];
        match (why.note() % 4, why.value(item)) {
            (INDEX, Some(value)) => {
                why.because_of(item);
                why.because_not(result, value);
            }
            (INDEX, None) => {
                let (below, above) = if why.max(item) < why.min(result) { (item, result) } else { (result, item) };
                if why.max(below) < why.min(above) {
                    why.because_at_most(below, why.min(above) - 1);
                    why.because_at_least(above, why.min(above));
                } else {
                    why.because_of(item);
                    why.because_of(result);
                }
            }
            (ITEM, _) if why.wants_inequality() => self.give_equality(why, position, item, result),
            (RESULT, _) if why.wants_inequality() => {
                let position = clamped(why.min(self.index), self.items.len());
                if why.was_false(!self.picks(position, why.now())) {
                    self.give_equality(why, position, result, self.items[position]);
                }
            }
            (ITEM, _) => {
                why.because(self.picks(position, why.now()));
                because_lacks_removed(why, result, item);
            }
            _ => {
                let (low, high) = why.removed_range(result);
                for (position, &item) in self.items.iter().enumerate() {
                    let (picks, (least, greatest)) = (self.picks(position, why.now()), why.root_bounds(item));
                    if greatest < low || high < least || least == greatest && !why.removes(result, least) {
                        continue;
                    }
                    if why.was_false(picks) { why.because(!picks) } else { because_lacks_removed(why, item, result) }
                }
            }
        }
    }
}
