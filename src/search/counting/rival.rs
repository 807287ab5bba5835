//! Sweeping as a rival to enumeration, which lends it a little of its own work.
//!
//! A sweep earns more by its lower bound: enumeration would have to visit that many solutions.

use num_bigint::BigUint;

use super::components::Component;
use super::meter::{Halt, Meter, Metered};
use super::network::Network;
use super::trials::{MOST_BUILDING, Means, Trials};
use crate::compile::Plan;
use crate::engine::Stopped;

/// A sweep may take one part in this many of the work that enumeration is known to need.
const SHARE_OF_PROVEN_WORK: u64 = 16;
/// One that does not fit in memory takes over only if it has earned this many times what it has spent.
const DECISIVE_LEAD: u64 = 64;
/// After building has run out of work, it waits for this many times as much.
const GROWTH: u64 = 4;

pub(super) enum Victory {
    Counted(BigUint),
    /// It is far ahead, and needs a long sweep to finish.
    Ahead,
}

pub(super) struct Rival<'a> {
    pub trials: Option<Trials>,
    component: &'a Component<'a>,
    plan: &'a Plan,
    means: Means<'a>,
    /// The work at which to try building the network, if that can still succeed.
    next_building: Option<u64>,
}

impl<'a> Rival<'a> {
    pub fn new(component: &'a Component<'a>, plan: &'a Plan, means: Means<'a>, may_run: bool) -> Rival<'a> {
        Rival { trials: None, component, plan, means, next_building: may_run.then_some(0) }
    }

    pub fn is_running(&self) -> bool {
        self.trials.is_some() || self.next_building.is_some()
    }

    pub fn is_narrow(&self) -> Option<bool> {
        self.trials.as_ref().and_then(Trials::is_narrow)
    }

    /// Works until it has spent `lent` in all, or what it has earned if that is more.
    pub fn take_turn(&mut self, lent: u64, work_per_solution: u64) -> Result<Option<Victory>, Stopped> {
        match self.build(lent).and_then(|()| self.run_trials(lent, work_per_solution)) {
            Ok(victory) => Ok(victory),
            Err(Halt::Stopped(stopped)) => Err(stopped),
            Err(Halt::Spent | Halt::Full) => Ok(None),
        }
    }

    fn build(&mut self, lent: u64) -> Metered<()> {
        if self.next_building.take_if(|next| *next <= lent).is_none() {
            return Ok(());
        }
        let mut meter = Meter::new(self.means.limits, lent.min(MOST_BUILDING));
        let network = Network::new(self.component.model, &self.component.conditions, self.plan, &mut meter);
        let trials = network.and_then(|network| Trials::new(network, &mut meter));
        if matches!(trials, Err(Halt::Spent)) && lent < MOST_BUILDING {
            self.next_building = Some(lent * GROWTH);
        }
        self.trials = Some(trials?);
        Ok(())
    }

    fn run_trials(&mut self, lent: u64, work_per_solution: u64) -> Metered<Option<Victory>> {
        let Some(trials) = &mut self.trials else { return Ok(None) };
        let earned = |trials: &Trials| {
            u64::try_from(&trials.least * work_per_solution / SHARE_OF_PROVEN_WORK).unwrap_or(u64::MAX)
        };
        let left = |trials: &Trials| lent.max(earned(trials)).saturating_sub(trials.spent);
        while left(trials) > trials.next_cost() {
            if let Some(count) = trials.send_beams(self.means)? {
                return Ok(Some(Victory::Counted(count)));
            }
            if let Some(count) = trials.attempt(left(trials), self.means)? {
                return Ok(Some(Victory::Counted(count)));
            }
            if trials.is_full && earned(trials) / DECISIVE_LEAD > trials.spent {
                return Ok(Some(Victory::Ahead));
            }
        }
        Ok(None)
    }
}
