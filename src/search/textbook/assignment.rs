//! The bookkeeping of min-conflicts: a value for each variable, and the constraints that those break.

use std::collections::BTreeSet;

use super::network::Network;
use crate::engine::Stopped;
use crate::model::ValueSet;
use crate::search::trace::EventKind;

/// The search gives up after this many moves or this many checks, since it cannot know that it is hopeless.
const MOST_MOVES: u64 = 100_000;
const MOST_CHECKS: u64 = 2_000_000_000;

pub(super) struct Assignment<'a> {
    pub network: Network<'a>,
    is_placed: Vec<bool>,
    broken: BTreeSet<usize>,
    moves: u64,
}

impl<'a> Assignment<'a> {
    pub fn new(network: Network<'a>) -> Assignment<'a> {
        Assignment { is_placed: vec![false; network.values.len()], network, broken: BTreeSet::new(), moves: 0 }
    }

    pub fn variables(&self) -> Vec<usize> {
        self.network.problem.order.clone()
    }

    /// Takes every value away. Giving up on an attempt counts as a failure.
    pub fn clear(&mut self) {
        self.network.statistics.failures += u64::from(!self.broken.is_empty());
        self.network.tracer().inspect(|tracer| tracer.say(EventKind::Restart, 0, "start with no values"));
        self.is_placed.fill(false);
        self.broken.clear();
    }

    /// The variables of the broken constraints.
    pub fn conflicted(&self) -> Vec<usize> {
        let scopes = self.broken.iter().flat_map(|&constraint| self.network.problem.scope(constraint));
        scopes.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Each value of a variable, with how many constraints it would break among the variables that are placed.
    pub fn conflicts_by_value(&mut self, variable: usize) -> Vec<(i64, usize)> {
        let mut counts: Vec<(i64, usize)> = self.network.domain(variable).values().map(|value| (value, 0)).collect();
        for constraint in self.testable(variable) {
            for (value, conflicts) in &mut counts {
                self.network.values[variable] = *value;
                *conflicts += usize::from(!self.network.holds(constraint));
            }
        }
        counts
    }

    pub fn set(&mut self, kind: EventKind, variable: usize, value: i64) -> Result<(), Stopped> {
        self.network.limits.check()?;
        if self.moves == MOST_MOVES || self.network.statistics.checks > MOST_CHECKS {
            return Err(Stopped::GaveUp);
        }
        (self.network.values[variable], self.is_placed[variable]) = (value, true);
        for constraint in self.testable(variable) {
            if self.network.meets(constraint) {
                self.broken.remove(&constraint);
            } else {
                self.broken.insert(constraint);
            }
        }
        self.moves += u64::from(kind == EventKind::Move);
        self.network.statistics.nodes += 1;
        if let Some(tracer) = self.network.tracer() {
            let mut event = tracer.choice(kind, 1, variable, &ValueSet::only(value));
            event.text += &format!("  (conflicts: {})", self.broken.len());
            event.conflicts = Some(self.broken.len());
            tracer.tell(event);
        }
        Ok(())
    }

    /// The constraints on a variable whose other variables are placed.
    fn testable(&self, variable: usize) -> Vec<usize> {
        let problem = &self.network.problem;
        let is_ready =
            |&constraint: &usize| problem.scope(constraint).all(|own| own == variable || self.is_placed[own]);
        problem.constraints_on(variable).filter(is_ready).collect()
    }
}
