//! Many inequalities `before + gap <= after` as one graph, each perhaps under a guard.
//!
//! Bounds travel along the arcs as in the algorithm of Bellman, Ford and Moore, and an arc that its
//! ends cannot meet makes its guard false (Feydy, Schutt and Stuckey, "Global difference constraint
//! propagation for finite domain solvers", PPDP 2008). A change costs O(1) for each arc at its variable.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::bounds::Linear;
use crate::engine::{Atom, Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// With a gap below this, a bound plus a gap fits in 64 bits.
const LARGEST_GAP: i128 = 1 << 33;

/// A note is an arc's number times 4, plus what it narrowed.
const AFTER: u32 = 0;
const BEFORE: u32 = 1;
const GUARD: u32 = 2;

/// `guard -> before + gap <= after`
#[derive(Clone, Copy)]
pub(crate) struct Precedence {
    pub before: Var,
    pub after: Var,
    pub gap: i64,
    pub guard: Atom,
}

impl Precedence {
    /// The one or two precedences that a sum says, if it is a plain difference.
    pub fn of(linear: &Linear) -> Option<impl Iterator<Item = Precedence> + use<>> {
        let ([(1, plus), (-1, minus)] | [(-1, minus), (1, plus)]) = linear.terms[..] else { return None };
        let (guard, arcs) = (linear.guard, [(plus, minus, linear.high.map(|high| -high)), (minus, plus, linear.low)]);
        if arcs.iter().any(|arc| arc.2.is_some_and(|gap| gap.abs() >= LARGEST_GAP)) {
            return None;
        }
        Some(
            arcs.into_iter()
                .filter_map(move |(before, after, gap)| Some(Precedence { before, after, gap: gap? as i64, guard })),
        )
    }

    #[inline(always)]
    fn push_later(&self, number: u32, domains: &mut Domains) -> Outcome {
        let earliest = domains.min(self.before) + self.gap;
        if earliest <= domains.min(self.after) {
            Ok(())
        } else if domains.is_true(self.guard) {
            domains.note(number * 4 + AFTER);
            domains.set_min(self.after, earliest)
        } else if earliest > domains.max(self.after) {
            domains.note(number * 4 + GUARD);
            domains.assert(!self.guard)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn pull_earlier(&self, number: u32, domains: &mut Domains) -> Outcome {
        let latest = domains.max(self.after) - self.gap;
        if latest >= domains.max(self.before) {
            Ok(())
        } else if domains.is_true(self.guard) {
            domains.note(number * 4 + BEFORE);
            domains.set_max(self.before, latest)
        } else if latest < domains.min(self.before) {
            domains.note(number * 4 + GUARD);
            domains.assert(!self.guard)
        } else {
            Ok(())
        }
    }
}

#[derive(Clone)]
pub(crate) struct Precedences(Arc<Graph>);

struct Graph {
    arcs: Vec<Precedence>,
    /// Each watch, and the arcs that it concerns.
    watches: Vec<((Var, Wake), Vec<u32>)>,
}

impl Precedences {
    pub fn new(mut arcs: Vec<Precedence>) -> Precedences {
        arcs.sort_unstable_by_key(|arc| (arc.before, arc.after, arc.guard, Reverse(arc.gap)));
        arcs.dedup_by_key(|arc| (arc.before, arc.after, arc.guard));
        let mut watches = BTreeMap::new();
        for (number, arc) in (0..).zip(&arcs) {
            let guard = (arc.guard != Atom::TRUE).then_some((arc.guard.variable(), Wake::Any));
            for watch in [(arc.before, Wake::Min), (arc.after, Wake::Max)].into_iter().chain(guard) {
                watches.entry((watch.0, watch.1 as u8)).or_insert((watch, Vec::new())).1.push(number);
            }
        }
        Precedences(Arc::new(Graph { arcs, watches: watches.into_values().collect() }))
    }
}

impl Propagator for Precedences {
    fn watches(&self) -> Vec<(Var, Wake)> {
        self.0.watches.iter().map(|&(watch, _)| watch).collect()
    }

    fn tracks(&self) -> usize {
        self.0.watches.len()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let Graph { arcs, watches } = &*self.0;
        while let Some(position) = domains.changed() {
            let ((_, wake), numbers) = &watches[position];
            let mut concerned = numbers.iter().map(|&number| (number, &arcs[number as usize]));
            domains.spend(numbers.len());
            match wake {
                Wake::Min => concerned.try_for_each(|(number, arc)| arc.push_later(number, domains))?,
                Wake::Max => concerned.try_for_each(|(number, arc)| arc.pull_earlier(number, domains))?,
                _ => concerned.try_for_each(|(number, arc)| {
                    arc.push_later(number, domains)?;
                    arc.pull_earlier(number, domains)
                })?,
            }
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let Precedence { before, after, gap, guard } = self.0.arcs[why.note() as usize / 4];
        let narrowed = why.note() % 4;
        if narrowed == GUARD {
            // The two bounds share what they have to spare.
            let latest = why.max(after).midpoint(why.min(before) + gap - 1);
            why.because_at_most(after, latest);
            return why.because_at_least(before, latest + 1 - gap);
        }
        why.because(guard);
        if why.wants_inequality() {
            why.by_inequality([(1, before), (-1, after)], -i128::from(gap));
        } else if narrowed == AFTER {
            why.because_at_least(before, why.removed_range(after).1 + 1 - gap);
        } else {
            why.because_at_most(after, why.removed_range(before).0 - 1 + gap);
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
