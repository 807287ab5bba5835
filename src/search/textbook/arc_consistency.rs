//! AC-3, from Mackworth, "Consistency in networks of relations" (1977). Running it after each placement is
//! MAC, from Sabin and Freuder, "Contradicting conventional wisdom in constraint satisfaction" (1994).
//!
//! An *arc* is a variable and a constraint on it. A value has *support* if the constraint's other variables
//! have values that go with it. For `e` constraints on pairs, and `d` values each, this takes O(`e d³`) checks.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Continue};

use rustc_hash::FxHashSet;

use super::network::{Arc, Halt, Network};
use crate::model::ValueSet;

/// Revises these arcs, and again any that a removal may have spoiled. False if a variable runs out of values.
pub(super) fn ac3(network: &mut Network<'_>, arcs: Vec<Arc>) -> ControlFlow<Halt, bool> {
    let mut queued: FxHashSet<Arc> = arcs.iter().copied().collect();
    let mut queue = VecDeque::from(arcs);
    while let Some((variable, constraint)) = queue.pop_front() {
        queued.remove(&(variable, constraint));
        network.check_limits()?;
        if revise(network, variable, constraint) {
            if network.domain(variable).is_empty() {
                return Continue(false);
            }
            let spoiled = network.arcs_towards(variable).into_iter().filter(|&(_, other)| other != constraint);
            queue.extend(spoiled.filter(|&arc| queued.insert(arc)));
        }
    }
    Continue(true)
}

/// Removes the variable's values that have no support in the constraint. True if there were any.
fn revise(network: &mut Network<'_>, variable: usize, constraint: usize) -> bool {
    // The arc of a long constraint waits until its other variables have few enough combinations to try.
    let Some(partners) = network.partners(variable, constraint) else { return false };
    let domain = network.domain(variable).clone();
    let mut has_support = |value| network.has_support(variable, value, constraint, &partners);
    let lost: ValueSet = domain.values().filter(|&value| !has_support(value)).collect();
    network.remove(variable, &lost, constraint);
    !lost.is_empty()
}
