//! A long sum with an upper limit, at bounds strength. A change costs O(1), and a run looks only at
//! the terms that began wider than the slack (Harvey and Schimpf, "Bounds consistency techniques for
//! long linear constraints", TRICS 2002).

use std::cmp::Reverse;
use std::sync::Arc;

use super::bounds::{Linear, TOO_HIGH, extremes, range_of, steps};
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// A shorter sum is quicker to add up afresh.
const SHORTEST: usize = 24;

/// Word 0 of memory is how far the least value of the sum has risen, and word `1 + i` that of term `i`.
#[derive(Clone)]
pub(crate) struct LongSum(Arc<Shape>);

struct Shape {
    /// With the widest term first, and no lower limit.
    linear: Linear,
    /// Each term's least value and width at the start.
    starts: Vec<(i64, u64)>,
    slack: u64,
}

impl LongSum {
    /// A propagator for each limit of a sum, if it is long and its range fits in 64 bits.
    pub fn sides(linear: &Linear, domains: &Domains) -> Option<Vec<LongSum>> {
        if linear.terms.len() < SHORTEST {
            return None;
        }
        let limits = [linear.high.map(|high| (1, high)), linear.low.map(|low| (-1, -low))];
        let side = |(sign, most): (i64, i128)| {
            let mut terms: Vec<_> = linear.terms.iter().map(|&(factor, variable)| (sign * factor, variable)).collect();
            let start = |&term: &_| {
                let (low, high) = extremes(term, domains);
                (low, high.abs_diff(low))
            };
            terms.sort_by_key(|term| Reverse(start(term).1));
            let (low, high) = range_of(terms.iter().copied(), domains);
            u64::try_from(high - low).ok()?;
            let (starts, slack) = (terms.iter().map(start).collect(), (most - low).try_into().ok()?);
            let linear = Linear { terms, low: None, high: Some(most), guard: linear.guard };
            Some(LongSum(Arc::new(Shape { linear, starts, slack })))
        };
        limits.into_iter().flatten().map(side).collect()
    }
}

impl Propagator for LongSum {
    fn watches(&self) -> Vec<(Var, Wake)> {
        self.0.linear.watches()
    }

    fn tracks(&self) -> usize {
        self.0.starts.len()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let Shape { linear: Linear { terms, guard, .. }, starts, slack } = &*self.0;
        if domains.is_false(*guard) {
            return domains.entailed();
        }
        let mut rise = domains.recall(0);
        while let Some(position) = domains.changed() {
            let own = extremes(terms[position], domains).0.abs_diff(starts[position].0);
            rise += own - domains.recall(1 + position);
            domains.remember(1 + position, own);
        }
        domains.remember(0, rise);
        let Some(slack) = slack.checked_sub(rise) else {
            domains.note(terms.len() as u32 * 2 + TOO_HIGH);
            domains.assert(!*guard)?;
            return domains.entailed();
        };
        if starts[0].1 <= slack || !domains.is_true(*guard) {
            return Ok(());
        }
        let wide = starts.partition_point(|&(_, width)| width > slack);
        domains.spend(wide / 2);
        for (position, &(factor, variable)) in (0..).zip(&terms[..wide]) {
            let (min, max) = (domains.min(variable), domains.max(variable));
            if max.abs_diff(min) * factor.unsigned_abs() > slack {
                domains.note(position * 2 + TOO_HIGH);
                if factor > 0 {
                    domains.set_max(variable, min.wrapping_add_unsigned(steps(slack, factor)))?;
                } else {
                    domains.set_min(variable, max.wrapping_sub_unsigned(steps(slack, factor)))?;
                }
            }
        }
        if slack == 0 { domains.entailed() } else { Ok(()) }
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        self.0.linear.give_reason(why);
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }

    fn is_idempotent(&self) -> bool {
        true
    }
}
