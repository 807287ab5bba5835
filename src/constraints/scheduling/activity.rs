//! What the scheduling constraints share: each takes a start, a duration and a need for each task.

use crate::engine::{Atom, Domains, Var, Wake};

/// A task as a propagator sees it. Only its least duration and need count.
#[derive(Clone, Copy)]
pub(super) struct Activity {
    pub start: Var,
    pub duration: Var,
    pub need: Var,
}

impl Activity {
    /// Appends the facts that it starts from `earliest` to `latest`, and takes what it does now.
    pub fn confined(self, [earliest, latest]: [Option<i64>; 2], domains: &Domains, facts: &mut Vec<Atom>) {
        let [first, last] = <[i64; 2]>::from(domains.root_bounds(self.start));
        facts.extend(earliest.filter(|&time| time > first).map(|time| domains.at_least(self.start, time)));
        facts.extend(latest.filter(|&time| time < last).map(|time| domains.at_most(self.start, time)));
        let amounts = [self.duration, self.need].into_iter().filter(|&amount| domains.has_changed(amount));
        facts.extend(amounts.map(|amount| domains.at_least(amount, domains.min(amount))));
    }

    pub fn watches(self) -> [(Var, Wake); 3] {
        [(self.start, Wake::Bounds), (self.duration, Wake::Min), (self.need, Wake::Min)]
    }
}

/// Reads arguments three at a time, unless their sums could overflow.
pub(super) fn activities(arguments: &[Var], domains: &Domains) -> Option<Vec<Activity>> {
    let largest = (1 << 60) / (arguments.len() as i64 + 1);
    let fit = arguments.iter().all(|&argument| domains.min(argument) > -largest && domains.max(argument) < largest);
    fit.then(|| {
        arguments
            .chunks_exact(3)
            .map(|three| Activity { start: three[0], duration: three[1], need: three[2] })
            .collect()
    })
}

/// The times at which the running tasks change, in order, with the change in what they need.
pub(super) fn changes(values: &[i64]) -> Vec<(i128, i128)> {
    let running = values.chunks_exact(3).filter(|task| task[1] > 0 && task[2] > 0);
    let ends = |task: &[i64]| {
        [(task[0].into(), task[2].into()), (i128::from(task[0]) + i128::from(task[1]), -i128::from(task[2]))]
    };
    let mut changes: Vec<(i128, i128)> = running.flat_map(ends).collect();
    changes.sort_unstable();
    changes
}
