//! All-different for so many variables that removing each value from all of them would fill memory.
//!
//! It only refuses a value that is taken, and moves a least value past those that are: that of a
//! variable whose bounds have changed, and that of the first open one, which search is then drawn to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// The words of its memory: the first open variable, and a run of values that are all taken.
const FIRST_OPEN: usize = 0;
const RUN_START: usize = 1;
const RUN_END: usize = 2;

/// A note is the position of the variable that lost values.
#[derive(Clone)]
pub(in crate::constraints) struct Lazy {
    variables: Arc<[Var]>,
    /// Who last took each value. It may since have let go.
    owners: FxHashMap<i64, usize>,
}

impl Lazy {
    pub fn new(variables: &[Var]) -> Lazy {
        Lazy { variables: variables.into(), owners: FxHashMap::default() }
    }

    fn is_taken(&self, value: i64, asker: usize, domains: &Domains) -> bool {
        self.owners
            .get(&value)
            .is_some_and(|&owner| owner != asker && domains.value(self.variables[owner]) == Some(value))
    }

    fn revise(&mut self, position: usize, domains: &mut Domains) -> Outcome {
        let variable = self.variables[position];
        domains.note(position as u32);
        while self.is_taken(domains.min(variable), position, domains) {
            let (start, mut free) = (domains.min(variable), domains.min(variable));
            let known = domains.recall(RUN_START) as i64..domains.recall(RUN_END) as i64;
            while free <= domains.max(variable) && self.is_taken(free, position, domains) {
                free = if known.contains(&free) { known.end } else { free + 1 };
                domains.spend(1);
            }
            domains.set_min(variable, free)?;
            domains.remember(RUN_START, start as u64);
            domains.remember(RUN_END, free as u64);
        }
        if let Some(value) = domains.value(variable) {
            self.owners.insert(value, position);
        }
        Ok(())
    }
}

impl Propagator for Lazy {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&*self.variables, Wake::Bounds)
    }

    fn tracks(&self) -> usize {
        self.variables.len()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        while let Some(position) = domains.changed() {
            self.revise(position, domains)?;
        }
        let mut later = domains.recall(FIRST_OPEN) as usize..self.variables.len();
        let Some(first) = later.find(|&position| !domains.is_fixed(self.variables[position])) else { return Ok(()) };
        domains.remember(FIRST_OPEN, first as u64);
        self.revise(first, domains)
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (position, variable) = (why.note() as usize, self.variables[why.note() as usize]);
        let removed = why.min(variable)..=why.removed_range(variable).1.min(why.max(variable));
        why.because_of(variable);
        for (_, &owner) in self.variables.iter().enumerate().filter(|&(other, _)| other != position) {
            if why.value(owner).is_some_and(|value| removed.contains(&value)) {
                why.because_of(owner);
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
