//! Runs any [`Constraint`] as a propagator: plain, negated, or under a condition.

use std::sync::Arc;

use crate::engine::{Atom, Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::Constraint;

/// The last open variable's values are tried one by one only if there are this few.
const MOST_TRIED: u64 = 4096;
/// The notes from here up are this wrapper's own: `FIRST_NOTE` for the guard, then the arguments.
const FIRST_NOTE: u32 = 0xf000_0000;

/// `guard -> constraint.check(arguments) == wanted`
#[derive(Clone)]
pub(crate) struct Enforced {
    constraint: Arc<dyn Constraint>,
    arguments: Vec<Var>,
    wanted: bool,
    guard: Atom,
    pruner: Option<Box<dyn Propagator>>,
    tries_values: bool,
    /// The argument last found open, which most often still is.
    open: usize,
    values: Vec<i64>,
}

impl Enforced {
    pub fn new(
        constraint: Arc<dyn Constraint>,
        arguments: Vec<Var>,
        wanted: bool,
        guard: Atom,
        domains: &Domains,
    ) -> Enforced {
        let pruner = if wanted { constraint.propagator(&arguments, domains) } else { None };
        Enforced {
            constraint,
            arguments,
            wanted,
            guard,
            tries_values: pruner.is_none(),
            pruner,
            open: 0,
            values: Vec::new(),
        }
    }

    /// The same without its propagator. It waits until every argument has a value.
    pub fn check_alone(&self) -> Enforced {
        Enforced { pruner: None, tries_values: false, ..self.clone() }
    }

    /// Whether the constraint brought a propagator of its own.
    pub fn prunes(&self) -> bool {
        self.pruner.is_some()
    }

    /// Whether the constraint is as wanted when `last` has `value` and the rest are fixed.
    fn accepts(&mut self, domains: &Domains, last: Var, value: i64) -> bool {
        let value_of = |argument: Var| {
            if argument.index == last.index { argument.outward(last.inward(value)) } else { domains.min(argument) }
        };
        self.values.clear();
        self.values.extend(self.arguments.iter().copied().map(value_of));
        self.constraint.check(&self.values) == self.wanted
    }

    /// Forward checking: tries the values of the one variable left open.
    fn try_values(&mut self, domains: &mut Domains) -> Outcome {
        let last = self.arguments[self.open];
        if self.arguments.iter().any(|&other| other.index != last.index && !domains.is_fixed(other))
            || domains.max(last).abs_diff(domains.min(last)) > MOST_TRIED
        {
            return Ok(());
        }
        domains.note(FIRST_NOTE + 1 + self.open as u32);
        for value in domains.min(last)..=domains.max(last) {
            if domains.contains(last, value) && !self.accepts(domains, last, value) {
                domains.remove(last, value)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Enforced {
    fn watches(&self) -> Vec<(Var, Wake)> {
        let mut watches = self.pruner.as_ref().map_or(Vec::new(), |pruner| pruner.watches());
        let told: rustc_hash::FxHashSet<u32> = watches
            .iter()
            .filter(|(_, wake)| !matches!(wake, Wake::Min | Wake::Max))
            .map(|(variable, _)| variable.index)
            .collect();
        watches.extend(super::watch_all(
            self.arguments.iter().filter(|argument| !told.contains(&argument.index)),
            Wake::Fixed,
        ));
        watches.push((self.guard.variable(), Wake::Any));
        watches
    }

    fn tracks(&self) -> usize {
        self.pruner.as_ref().map_or(0, |pruner| pruner.tracks())
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        if domains.is_false(self.guard) {
            return domains.entailed();
        }
        let active = domains.is_true(self.guard);
        if active && let Some(pruner) = &mut self.pruner {
            if self.guard != Atom::TRUE {
                // It has missed whatever changed while the guard was open.
                domains.treat_all_as_changed();
            }
            domains.premise = self.guard;
            let outcome = pruner.propagate(domains);
            domains.premise = Atom::TRUE;
            outcome?;
        }
        let mut positions = (self.open..self.arguments.len()).chain(0..self.open);
        if let Some(open) = positions.find(|&position| !domains.is_fixed(self.arguments[position])) {
            self.open = open;
            return if active && self.tries_values { self.try_values(domains) } else { Ok(()) };
        }
        domains.note(FIRST_NOTE);
        if self.accepts(domains, Var::ZERO, 0) { Ok(()) } else { domains.assert(!self.guard) }
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let own = why.note().checked_sub(FIRST_NOTE);
        if own != Some(0) {
            why.because(self.guard);
        }
        match (own, &mut self.pruner) {
            (None, Some(pruner)) => pruner.explain(why),
            _ => {
                let target =
                    own.and_then(|note| note.checked_sub(1)).map(|position| self.arguments[position as usize].index);
                self.arguments
                    .iter()
                    .filter(|argument| Some(argument.index) != target)
                    .for_each(|&argument| why.because_of(argument));
            }
        }
    }

    fn cost(&self) -> Cost {
        self.pruner.as_ref().map_or(if self.tries_values { Cost::Medium } else { Cost::Low }, |pruner| pruner.cost())
    }

    fn is_idempotent(&self) -> bool {
        self.pruner.as_ref().is_none_or(|pruner| pruner.is_idempotent())
            && self.arguments.iter().all(|argument| argument.index != self.guard.index || self.guard.index == 0)
    }
}
