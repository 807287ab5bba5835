//! All-different at bounds strength, for domains of any width.
//!
//! Variables are seated in the order of their upper bounds, each on the first free value from its
//! lower bound. When a run of taken values ends at the current upper bound, every variable seated
//! in the run lies wholly inside it. It is a Hall interval, and later variables must pass it.
//! Upper bounds are handled by mirroring.
//!
//! The Hall intervals are those of Puget ("A fast algorithm for the bound consistency of alldiff
//! constraints", 1998), found in one sweep as López-Ortiz, Quimper, Tromp and van Beek do (2003). It is
//! bounds consistent at its fixpoint. A run costs O(n log n), plus the moves in a sorted list of runs.

use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::Interval;

#[derive(Clone)]
pub(super) struct Bounds {
    variables: Vec<Var>,
    /// For each direction, bounds and positions, kept nearly sorted between runs.
    entries: [Vec<(Interval, usize)>; 2],
    runs: Vec<Interval>,
    halls: Vec<Interval>,
}

fn mirrored((low, high): Interval, mirror: bool) -> Interval {
    if mirror { (-high, -low) } else { (low, high) }
}

fn containing(intervals: &[Interval], value: i64) -> Option<Interval> {
    intervals.get(intervals.partition_point(|&(_, end)| end < value)).copied().filter(|&(start, _)| start <= value)
}

impl Bounds {
    pub fn new(variables: Vec<Var>) -> Bounds {
        let entries: Vec<_> = (0..variables.len()).map(|position| ((0, 0), position)).collect();
        Bounds { variables, entries: [entries.clone(), entries], runs: Vec::new(), halls: Vec::new() }
    }

    fn load(&mut self, mirror: bool, bounds: impl Fn(Var) -> Interval) {
        let entries = &mut self.entries[usize::from(mirror)];
        entries
            .iter_mut()
            .for_each(|(interval, position)| *interval = mirrored(bounds(self.variables[*position]), mirror));
        entries.sort_by_key(|&((_, high), _)| high);
        self.runs.clear();
        self.halls.clear();
    }

    /// Seats the next variable. Fails with an interval that holds too many.
    fn seat(&mut self, (low, high): Interval) -> Result<(), Interval> {
        let place = self.runs.partition_point(|&(_, end)| end + 1 < low);
        match self.runs.get_mut(place) {
            Some((start, end)) if *start <= low => *end += 1,
            _ => self.runs.insert(place, (low, low)),
        }
        if self.runs.get(place + 1).is_some_and(|next| next.0 == self.runs[place].1 + 1) {
            self.runs[place].1 = self.runs.remove(place + 1).1;
        }
        let (start, end) = self.runs[place];
        if end > high {
            return Err((start, high));
        }
        if end == high {
            self.halls.truncate(self.halls.partition_point(|hall| hall.0 < start));
            self.halls.push((start, end));
        }
        Ok(())
    }
}

impl Propagator for Bounds {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.variables, Wake::Bounds)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        for mirror in [false, true] {
            self.load(mirror, |variable| (domains.min(variable), domains.max(variable)));
            for rank in 0..self.variables.len() {
                let (interval, position) = self.entries[usize::from(mirror)][rank];
                if let Some((_, end)) = containing(&self.halls, interval.0) {
                    let variable = self.variables[position];
                    domains.note(position as u32 * 2 + u32::from(mirror));
                    if mirror { domains.set_max(variable, -end - 1)? } else { domains.set_min(variable, end + 1)? }
                }
                if self.seat(interval).is_err() {
                    domains.note(self.variables.len() as u32 * 2 + u32::from(mirror));
                    return domains.fail();
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (target, mirror) = (why.note() as usize / 2, why.note() % 2 == 1);
        self.load(mirror, |variable| (why.min(variable), why.max(variable)));
        let passed = self.variables.get(target).map(|&variable| {
            (
                mirrored((why.min(variable), why.max(variable)), mirror).0,
                mirrored(why.removed_range(variable), mirror).1,
            )
        });
        let others: Vec<_> =
            self.entries[usize::from(mirror)].iter().filter(|entry| entry.1 != target).copied().collect();
        let full = others.iter().find_map(|&(interval, _)| {
            let hall = |this: &Bounds| {
                passed.and_then(|(low, last)| containing(&this.halls, low).filter(|hall| hall.1 >= last))
            };
            self.seat(interval).err().map(|overfull| (overfull, false)).or_else(|| hall(self).map(|hall| (hall, true)))
        });
        let Some((full, is_hall)) = full else { return why.because_of_everything() };
        let (low, high) = mirrored(full, mirror);
        for &(_, position) in others.iter().filter(|((start, end), _)| full.0 <= *start && *end <= full.1) {
            why.because_at_least(self.variables[position], low);
            why.because_at_most(self.variables[position], high);
        }
        match (is_hall, mirror) {
            (true, false) => why.because_at_least(self.variables[target], low),
            (true, true) => why.because_at_most(self.variables[target], high),
            (false, _) => {}
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
