//! Finds a job shop among a plan's precedences, however its rules were spelled.

use std::collections::{BTreeMap, BTreeSet};

use super::objective::Objective;
use crate::constraints::Precedence;
use crate::engine::{Atom, Engine, Stopped, Var};

/// Learning alone soon proves a smaller shop.
const FEWEST_TASKS: usize = 16;
/// With times below this, no path's length overflows.
const LATEST_TIME: i64 = 1 << 40;

pub(crate) struct Task {
    pub start: Var,
    pub duration: i64,
    pub machine: usize,
    /// The earliest start, and the least by which the objective follows the start.
    pub release: i64,
    pub delivery: i64,
    /// The tasks that always come before this one and after it, each with the least gap between the starts.
    pub predecessors: Vec<(usize, i64)>,
    pub successors: Vec<(usize, i64)>,
}

/// Tasks that each need one machine. It is only a guess at what the model asks, and proves nothing.
pub(crate) struct Shop {
    pub tasks: Vec<Task>,
}

impl Shop {
    /// A machine is a set of variables in which every pair has a precedence each way.
    pub(super) fn find(
        precedences: &[Precedence],
        objective: &Objective,
        root: &Engine,
    ) -> Result<Option<Shop>, Stopped> {
        let choices = precedences.iter().filter(|arc| arc.guard != Atom::TRUE && arc.gap > 0);
        let gaps: BTreeMap<(Var, Var), i64> = choices.map(|arc| ((arc.before, arc.after), arc.gap)).collect();
        let mut rivals: BTreeMap<Var, (BTreeSet<Var>, i64)> = BTreeMap::new();
        for (&(one, other), &gap) in gaps.iter().filter(|((one, other), _)| gaps.contains_key(&(*other, *one))) {
            let (rivals, duration) = rivals.entry(one).or_default();
            rivals.extend([one, other]);
            *duration = gap.max(*duration);
        }
        let are_cliques = rivals.values().all(|(own, _)| own.iter().all(|other| rivals[other].0 == *own));
        if rivals.len() < FEWEST_TASKS || !are_cliques {
            return Ok(None);
        }
        let numbers: BTreeMap<Var, usize> = rivals.keys().copied().zip(0..).collect();
        // A limit on the objective shows how long before it each task must start.
        let mut engine = root.clone();
        let limit = engine.domains.min(objective.variable).midpoint(engine.domains.max(objective.variable));
        engine.add_clause(vec![engine.domains.at_most(objective.variable, limit)]);
        if !engine.propagate()? || limit.abs() > LATEST_TIME {
            return Ok(None);
        }
        let mut tasks = Vec::new();
        for (&start, (own, duration)) in &rivals {
            let (release, latest) = (root.domains.min(start), engine.domains.max(start));
            if release.abs().max(latest.abs()) > LATEST_TIME {
                return Ok(None);
            }
            let first = own.first().unwrap_or(&start);
            let (duration, machine, predecessors, successors) = (*duration, numbers[first], Vec::new(), Vec::new());
            tasks.push(Task { start, duration, machine, release, delivery: limit - latest, predecessors, successors });
        }
        for arc in precedences.iter().filter(|arc| arc.guard == Atom::TRUE && arc.gap > 0) {
            if let (Some(&before), Some(&after)) = (numbers.get(&arc.before), numbers.get(&arc.after)) {
                tasks[before].successors.push((after, arc.gap));
                tasks[after].predecessors.push((before, arc.gap));
            }
        }
        Ok(Some(Shop { tasks }))
    }
}
