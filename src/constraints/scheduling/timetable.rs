//! A resource with a capacity, by timetabling, with the explanations of Schutt, Feydy, Stuckey and
//! Wallace ("Explaining the cumulative propagator", Constraints 16, 2011). A run costs O(n²) at worst.
//!
//! A task surely runs from its latest start to its earliest end. These compulsory parts add up to a
//! profile, and no task may overlap a step of it that leaves too little.

use std::cmp::Reverse;

use super::activity::{Activity, activities, changes};
use crate::engine::{Atom, Domains, Outcome, Propagator, Var, Wake};
use crate::model::Constraint;

/// Its last argument is the capacity.
pub(super) struct Cumulative;

impl Constraint for Cumulative {
    fn check(&self, values: &[i64]) -> bool {
        let Some((&capacity, tasks)) = values.split_last() else { return true };
        let mut height = 0;
        changes(tasks).into_iter().all(|(_, change)| {
            height += change;
            change < 0 || height <= capacity.into()
        })
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let (mut tasks, capacity) = (activities(arguments, domains)?, *arguments.last()?);
        // An explanation takes the first tasks that will do, and large ones keep it short.
        tasks.sort_by_key(|task| Reverse(domains.max(task.need)));
        let (parts, changes, profile, facts) = Default::default();
        Some(Box::new(Timetable { tasks, capacity, parts, changes, profile, facts }))
    }
}

/// From `start` until just before `end`.
#[derive(Clone, Copy)]
struct Step {
    start: i64,
    end: i64,
    height: i64,
}

#[derive(Clone)]
struct Timetable {
    tasks: Vec<Activity>,
    capacity: Var,
    /// Each task's compulsory part, which may be empty.
    parts: Vec<Step>,
    changes: Vec<(i64, i64)>,
    /// Each part covers a step wholly or not at all.
    profile: Vec<Step>,
    facts: Vec<Atom>,
}

impl Timetable {
    fn build_profile(&mut self, domains: &Domains) {
        self.parts.clear();
        self.changes.clear();
        self.profile.clear();
        for task in &self.tasks {
            let (start, end) = (domains.max(task.start), domains.min(task.start) + domains.min(task.duration));
            let height = if start < end { domains.min(task.need).max(0) } else { 0 };
            self.parts.push(Step { start, end, height });
            if height > 0 {
                self.changes.extend([(start, height), (end, -height)]);
            }
        }
        self.changes.sort_unstable_by_key(|change| change.0);
        let mut height = 0;
        for pair in self.changes.windows(2) {
            height += pair[0].1;
            if height > 0 && pair[0].0 < pair[1].0 {
                self.profile.push(Step { start: pair[0].0, end: pair[1].0, height });
            }
        }
    }

    /// Starts a reason with the facts that other tasks take `height` all the time from `first` to `last`.
    fn because_taken(&mut self, [first, last]: [i64; 2], mut height: i64, except: Option<usize>, domains: &Domains) {
        self.facts.clear();
        for (place, (task, part)) in self.tasks.iter().zip(&self.parts).enumerate() {
            if height > 0 && part.height > 0 && part.start <= first && last < part.end && Some(place) != except {
                task.confined([Some(last + 1 - domains.min(task.duration)), Some(first)], domains, &mut self.facts);
                height -= part.height;
            }
        }
    }

    /// Moves a task off a step, one way or the other. `times` are those of the step that decide it.
    fn push(&mut self, place: usize, times: [i64; 2], is_later: bool, domains: &mut Domains) -> Outcome {
        let (task, capacity) = (self.tasks[place], domains.max(self.capacity));
        self.because_taken(times, capacity - domains.min(task.need) + 1, Some(place), domains);
        self.facts.push(domains.at_most(self.capacity, capacity));
        let (reaching, starting) = (times[0] + 1 - domains.min(task.duration), times[1]);
        task.confined(if is_later { [Some(reaching), None] } else { [None, Some(starting)] }, domains, &mut self.facts);
        let effect =
            if is_later { !domains.at_most(task.start, starting) } else { !domains.at_least(task.start, reaching) };
        domains.spend(self.tasks.len());
        domains.assert_because([effect], &self.facts)
    }

    fn sweep(&mut self, place: usize, domains: &mut Domains) -> Outcome {
        let (task, part) = (self.tasks[place], self.parts[place]);
        let (duration, room) = (domains.min(task.duration), domains.max(self.capacity) - domains.min(task.need));
        let blocks =
            |step: Step| step.height > room && (part.height == 0 || step.end <= part.start || part.end <= step.start);
        let mut next = self.profile.partition_point(|step| step.end <= domains.min(task.start));
        while let Some(&step) = self.profile.get(next).filter(|step| step.start < domains.min(task.start) + duration) {
            if blocks(step) && domains.min(task.start) < step.end {
                self.push(place, [step.end.min(domains.min(task.start) + duration) - 1, step.end - 1], true, domains)?;
            }
            next += 1;
        }
        let mut next = self.profile.partition_point(|step| step.start < domains.max(task.start) + duration);
        while let Some(&step) = self.profile[..next].last().filter(|step| step.end > domains.max(task.start)) {
            if blocks(step) && step.start < domains.max(task.start) + duration {
                self.push(place, [step.start, step.start.max(domains.max(task.start))], false, domains)?;
            }
            next -= 1;
        }
        Ok(())
    }

    /// A task needs no more than is left wherever it surely runs. This can leave an optional one out.
    fn limit_need(&mut self, place: usize, domains: &mut Domains) -> Outcome {
        let (task, part, capacity) = (self.tasks[place], self.parts[place], domains.max(self.capacity));
        let overlapped = self.profile.iter().filter(|step| step.start.max(part.start) < step.end.min(part.end));
        let Some(&peak) = overlapped.max_by_key(|step| step.height) else { return Ok(()) };
        let (taken, time) = (peak.height - part.height, peak.start.max(part.start));
        if domains.max(task.need) <= (capacity - taken).max(0) {
            return Ok(());
        }
        self.because_taken([time; 2], taken, Some(place), domains);
        self.facts.push(domains.at_most(self.capacity, capacity));
        task.confined([Some(time + 1 - domains.min(task.duration)), Some(time)], domains, &mut self.facts);
        domains.assert_because([domains.at_most(task.need, (capacity - taken).max(0))], &self.facts)
    }
}

impl Propagator for Timetable {
    fn watches(&self) -> Vec<(Var, Wake)> {
        self.tasks.iter().flat_map(|task| task.watches()).chain([(self.capacity, Wake::Max)]).collect()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        self.build_profile(domains);
        let Some(&peak) = self.profile.iter().max_by_key(|step| step.height) else { return Ok(()) };
        if peak.height > domains.min(self.capacity) {
            let height = peak.height.min(domains.max(self.capacity).max(0) + 1);
            self.because_taken([peak.start.midpoint(peak.end - 1); 2], height, None, domains);
            domains.assert_because([domains.at_least(self.capacity, height)], &self.facts)?;
        }
        for place in 0..self.tasks.len() {
            let task = self.tasks[place];
            if domains.min(task.duration) <= 0 || peak.height + domains.max(task.need) <= domains.max(self.capacity) {
                continue;
            }
            if domains.min(task.need) > 0 && !domains.is_fixed(task.start) {
                self.sweep(place, domains)?;
            }
            if !domains.is_fixed(task.need) {
                self.limit_need(place, domains)?;
            }
        }
        Ok(())
    }
}
