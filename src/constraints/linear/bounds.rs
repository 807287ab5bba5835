//! A weighted sum between limits, at bounds strength, in O(n).

use crate::engine::{Atom, Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// A factor and a variable. Their product fits in 64 bits; sums of products may not.
pub(crate) type Term = (i64, Var);

/// `guard -> low <= sum of terms <= high`, over distinct variables.
#[derive(Clone)]
pub(crate) struct Linear {
    pub terms: Vec<Term>,
    pub low: Option<i128>,
    pub high: Option<i128>,
    pub guard: Atom,
}

impl Linear {
    pub fn equation(terms: Vec<Term>, total: i128) -> Linear {
        Linear { terms, low: Some(total), high: Some(total), guard: Atom::TRUE }
    }

    /// What the terms add up to, if this is an equation that always holds.
    pub fn total(&self) -> Option<i128> {
        if self.low == self.high && self.guard == Atom::TRUE { self.low } else { None }
    }
}

/// The least and the greatest that some terms can add up to.
pub(crate) fn range_of(terms: impl IntoIterator<Item = Term>, domains: &Domains) -> (i128, i128) {
    let shares = terms.into_iter().map(|term| extremes(term, domains));
    shares.fold((0, 0), |(least, most), (low, high)| (least + i128::from(low), most + i128::from(high)))
}

/// A note is a term's position (or the number of terms), doubled, plus one of these.
pub(super) const TOO_HIGH: u32 = 0;
const TOO_LOW: u32 = 1;

#[inline]
pub(super) fn extremes((factor, variable): Term, domains: &Domains) -> (i64, i64) {
    let (one, other) = (factor * domains.min(variable), factor * domains.max(variable));
    (one.min(other), one.max(other))
}

/// How many steps of size `factor` fit in `room`.
#[inline]
pub(super) fn steps(room: u64, factor: i64) -> u64 {
    if factor.unsigned_abs() == 1 { room } else { room / factor.unsigned_abs() }
}

impl Propagator for Linear {
    fn watches(&self) -> Vec<(Var, Wake)> {
        let wake = |factor: i64| match (self.low, self.high) {
            (Some(_), Some(_)) => Wake::Bounds,
            (low, _) if low.is_none() == (factor > 0) => Wake::Min,
            _ => Wake::Max,
        };
        self.terms
            .iter()
            .map(|&(factor, variable)| (variable, wake(factor)))
            .chain([(self.guard.variable(), Wake::Any)])
            .collect()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        if domains.is_false(self.guard) {
            return domains.entailed();
        }
        let (mut least, mut most, mut widest) = (0i128, 0i128, 0u64);
        for &term in &self.terms {
            let (low, high) = extremes(term, domains);
            (least, most, widest) = (least + i128::from(low), most + i128::from(high), widest.max(high.abs_diff(low)));
        }
        let rooms = [(TOO_HIGH, self.high.map(|high| high - least)), (TOO_LOW, self.low.map(|low| most - low))];
        let mut usable = [u64::MAX; 2];
        for (side, room) in rooms {
            if room.is_some_and(|room| room < 0) {
                domains.note(self.terms.len() as u32 * 2 + side);
                return domains.assert(!self.guard);
            }
            usable[side as usize] = room.and_then(|room| room.try_into().ok()).unwrap_or(u64::MAX);
        }
        if self.high.is_none_or(|high| most <= high) && self.low.is_none_or(|low| least >= low) {
            return domains.entailed();
        }
        let tightest = usable[0].min(usable[1]);
        if widest <= tightest || !domains.is_true(self.guard) {
            return Ok(());
        }
        for (position, &(factor, variable)) in (0..).zip(&self.terms) {
            let (min, max) = (domains.min(variable), domains.max(variable));
            let width = max.abs_diff(min) * factor.unsigned_abs();
            if width <= tightest {
                continue;
            }
            let (upward, downward) = if factor > 0 { (TOO_HIGH, TOO_LOW) } else { (TOO_LOW, TOO_HIGH) };
            if width > usable[upward as usize] {
                domains.note(position * 2 + upward);
                domains.set_max(variable, min.wrapping_add_unsigned(steps(usable[upward as usize], factor)))?;
            }
            if width > usable[downward as usize] {
                domains.note(position * 2 + downward);
                domains.set_min(variable, max.wrapping_sub_unsigned(steps(usable[downward as usize], factor)))?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        self.give_reason(why);
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }

    fn is_idempotent(&self) -> bool {
        self.low.is_none() || self.high.is_none()
    }
}

impl Linear {
    /// The other terms' bounds overshoot by some excess, which pays for leaving facts out, the last first.
    pub(super) fn give_reason(&self, why: &mut Explanation<'_>) {
        let (target, side) = (why.note() as usize / 2, why.note() % 2);
        let (sign, most) = if side == TOO_HIGH { (1, self.high) } else { (-1, self.low.map(|low| -low)) };
        let most = most.expect("only a limit that is there can be reached");
        if target < self.terms.len() {
            why.because(self.guard);
            if why.wants_inequality() {
                return why.by_inequality(self.terms.iter().map(|term| (i128::from(sign * term.0), term.1)), most);
            }
        }
        let least = |factor: i64, (low, high): (i64, i64)| if sign * factor > 0 { low } else { high };
        let mut excess = -most - 1;
        for (position, &(factor, variable)) in self.terms.iter().enumerate() {
            let range = if position == target { why.removed_range(variable) } else { why.bounds(variable) };
            excess += i128::from(sign * factor) * i128::from(least(factor, range));
        }
        let give = |why: &mut Explanation<'_>, (factor, variable, value): (i64, Var, i64), spare: i128| {
            let spare = steps(spare as u64, factor);
            if sign * factor > 0 {
                why.because_at_least(variable, value.wrapping_sub_unsigned(spare));
            } else {
                why.because_at_most(variable, value.wrapping_add_unsigned(spare));
            }
        };
        let mut held_back = None;
        for (position, &(factor, variable)) in self.terms.iter().enumerate().rev() {
            if position == target || !why.now().has_changed(variable) {
                continue;
            }
            let value = least(factor, why.bounds(variable));
            let gain = i128::from(value.abs_diff(least(factor, why.root_bounds(variable))) * factor.unsigned_abs());
            if gain <= excess {
                excess -= gain;
            } else if let Some(earlier) = held_back.replace((factor, variable, value)) {
                give(why, earlier, 0);
            }
        }
        if let Some(last) = held_back {
            give(why, last, excess);
        }
    }
}
