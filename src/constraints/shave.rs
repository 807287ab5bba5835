//! Bounds reasoning for any function, from its interval arithmetic alone.
//!
//! This is box consistency (Benhamou, McAllester and Van Hentenryck, "CLP(Intervals) revisited", 1994),
//! by bisection. A run evaluates the function's bounds O(arguments × log width) times.

use std::sync::Arc;

use super::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Function, Interval};

/// Cuts from each end of an argument the longest stretch whose image misses the result.
#[derive(Clone)]
pub(super) struct Shave {
    function: Arc<dyn Function>,
    arguments: Vec<Var>,
    result: Var,
    intervals: Vec<Interval>,
}

impl Shave {
    pub fn boxed(function: Arc<dyn Function>, arguments: &[Var], result: Var) -> Box<dyn Propagator> {
        Box::new(Shave { function, arguments: arguments.to_vec(), result, intervals: Vec::new() })
    }

    fn misses(&mut self, position: usize, stretch: Interval, wanted: Interval) -> bool {
        let whole = std::mem::replace(&mut self.intervals[position], stretch);
        let (low, high) = self.function.bounds(&self.intervals);
        self.intervals[position] = whole;
        high < wanted.0.into() || low > wanted.1.into()
    }

    /// The first value from `start` towards `end` that cannot be cut; `end` at the latest.
    fn first_kept(&mut self, position: usize, start: i64, end: i64, wanted: Interval) -> i64 {
        if start == end || !self.misses(position, (start, start), wanted) {
            return start;
        }
        let (mut cut, mut kept) = (start, end);
        while cut.abs_diff(kept) > 1 {
            let middle = cut.midpoint(kept);
            if self.misses(position, (start.min(middle), start.max(middle)), wanted) {
                cut = middle
            } else {
                kept = middle
            }
        }
        kept
    }
}

impl Propagator for Shave {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(self.arguments.iter().chain([&self.result]), Wake::Bounds)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        self.intervals.clear();
        self.intervals.extend(self.arguments.iter().map(|&argument| (domains.min(argument), domains.max(argument))));
        let (low, high) = self.function.bounds(&self.intervals);
        let saturated = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        domains.note(0);
        domains.set_min(self.result, saturated(low))?;
        domains.set_max(self.result, saturated(high))?;
        let wanted = (domains.min(self.result), domains.max(self.result));
        domains.note(1);
        for position in 0..self.arguments.len() {
            let (min, max) = self.intervals[position];
            domains.set_min(self.arguments[position], self.first_kept(position, min, max, wanted))?;
            domains.set_max(self.arguments[position], self.first_kept(position, max, min, wanted))?;
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        self.arguments.iter().for_each(|&argument| why.because_of_bounds(argument));
        if why.note() == 1 {
            why.because_of_bounds(self.result);
        }
    }

    fn cost(&self) -> Cost {
        Cost::Medium
    }
}
