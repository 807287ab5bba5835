//! Tasks that run one at a time: overload checking and edge finding (Carlier and Pinson, 1994), in
//! the O(n²) form of Nuijten (1994), explained by time windows (Vilím, CP 2005). Bounds strength.
//!
//! If a task and a set cannot all be done by the set's deadline, the task must follow the whole set.
//! A longer task only takes more room, so it is sound to reason with the least durations.

use super::activity::{Activity, activities, changes};
use crate::engine::{Atom, Conflict, Cost, Domains, Outcome, Propagator, Var, Wake};
use crate::model::Constraint;

/// No two of the tasks that need anything overlap.
pub(super) struct Disjunctive;

impl Constraint for Disjunctive {
    fn check(&self, values: &[i64]) -> bool {
        changes(values).windows(2).all(|pair| pair[0].1 < 0 || pair[1].1 < 0)
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let (windows, suffixes, facts) = Default::default();
        Some(Box::new(EdgeFinder {
            tasks: activities(arguments, domains)?,
            is_mirrored: false,
            windows,
            suffixes,
            facts,
        }))
    }
}

/// A present task's room, with time running backwards if the finder is mirrored.
#[derive(Clone, Copy)]
struct Window {
    task: Activity,
    release: i64,
    deadline: i64,
    length: i64,
}

#[derive(Clone)]
struct EdgeFinder {
    tasks: Vec<Activity>,
    is_mirrored: bool,
    /// In order of release.
    windows: Vec<Window>,
    /// The total length of the windows from each one on that close by the deadline in question.
    suffixes: Vec<i64>,
    facts: Vec<Atom>,
}

impl EdgeFinder {
    fn read_windows(&mut self, domains: &Domains) {
        self.windows.clear();
        for &task in self.tasks.iter().filter(|task| domains.min(task.need) > 0 && domains.min(task.duration) > 0) {
            let length = domains.min(task.duration);
            let (release, deadline) = (domains.min(task.start), domains.max(task.start) + length);
            let (release, deadline) = if self.is_mirrored { (-deadline, -release) } else { (release, deadline) };
            self.windows.push(Window { task, release, deadline, length });
        }
        self.windows.sort_unstable_by_key(|window| window.release);
        self.suffixes.resize(self.windows.len(), 0);
    }

    /// Gives the facts that a task lies between two times.
    fn because_within(&mut self, window: Window, from: i64, until: Option<i64>, domains: &Domains) {
        let starts = match self.is_mirrored {
            false => [Some(from), until.map(|until| until - window.length)],
            true => [until.map(|until| -until), Some(-from - window.length)],
        };
        window.task.confined(starts, domains, &mut self.facts);
    }

    /// Gives the facts that the set from `first` on fills its window but for less than `extra`, and
    /// that its part from `last` on is released no sooner than that one.
    fn because_of_set(&mut self, [first, last]: [usize; 2], deadline: i64, extra: i64, domains: &Domains) {
        self.facts.clear();
        let until = self.windows[first].release + self.suffixes[first] + extra - 1;
        for place in first..self.windows.len() {
            let (window, from) = (self.windows[place], self.windows[if place < last { first } else { last }].release);
            if window.deadline <= deadline {
                self.because_within(window, from, Some(until), domains);
            }
        }
    }

    /// Looks at the set of tasks that are due by `deadline`. True if it changed a bound.
    fn find_edges(&mut self, deadline: i64, domains: &mut Domains) -> Result<bool, Conflict> {
        // The set cannot be complete before `completion`, because of its part from `critical` on.
        let (mut total, mut completion, mut critical) = (0, i64::MIN, 0);
        for (place, window) in self.windows.iter().enumerate().rev() {
            if window.deadline <= deadline {
                total += window.length;
                if window.release + total > completion {
                    (completion, critical) = (window.release + total, place);
                }
            }
            self.suffixes[place] = total;
        }
        if completion > deadline {
            self.because_of_set([critical; 2], deadline, 0, domains);
            domains.assert_because([Atom::FALSE], &self.facts)?;
        }
        let (mut fullest, mut first, mut has_changed) = (i64::MIN, 0, false);
        for place in 0..self.windows.len() {
            let window = self.windows[place];
            if window.release >= completion {
                break;
            } else if window.release + self.suffixes[place] > fullest {
                (fullest, first) = (window.release + self.suffixes[place], place);
            }
            if window.deadline > deadline && fullest + window.length > deadline {
                let later = match self.is_mirrored {
                    false => domains.at_least(window.task.start, completion),
                    true => domains.at_most(window.task.start, -completion - window.length),
                };
                if !domains.is_true(later) {
                    let first = first.min(critical);
                    self.because_of_set([first, critical], deadline, window.length, domains);
                    self.because_within(window, self.windows[first].release, None, domains);
                    domains.assert_because([later], &self.facts)?;
                    has_changed = true;
                }
            }
        }
        Ok(has_changed)
    }
}

impl Propagator for EdgeFinder {
    fn watches(&self) -> Vec<(Var, Wake)> {
        self.tasks.iter().flat_map(|task| task.watches()).collect()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        for is_mirrored in [false, true] {
            self.is_mirrored = is_mirrored;
            self.read_windows(domains);
            domains.spend(self.windows.len().pow(2) / 2);
            for place in 0..self.windows.len() {
                // The cheaper propagators go first after a change.
                if self.find_edges(self.windows[place].deadline, domains)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
