//! Backtracking with forward checking, as in Haralick and Elliott, "Increasing tree search efficiency
//! for constraint satisfaction problems" (1980). With `d` values for each of `n` variables it tries
//! up to `dⁿ` placements.
//!
//! `--search forward` runs this file. So does `--search backtrack`, for which the network has no
//! constraint to check ahead of time.

use std::ops::ControlFlow;

use super::network::{Halt, Network};
use crate::model::{ValueSet, with_stack};

/// Gives every value in turn to `variable`, and for each one searches the variables after it.
/// Those before it have their values already.
pub(super) fn backtrack(network: &mut Network<'_>, variable: usize) -> ControlFlow<Halt> {
    if variable == network.variable_count() {
        return network.report_solution();
    }
    while let Some(value) = network.next_value(variable)? {
        let checkpoint = network.checkpoint();
        network.assign(variable, value);
        if is_consistent(network, variable) && forward_check(network, variable) {
            // A model may have more variables than an ordinary stack has room for.
            with_stack(|| backtrack(network, variable + 1))?;
        }
        network.restore(checkpoint);
    }
    ControlFlow::Continue(())
}

/// Looks back: tests each constraint whose variables now all have values.
fn is_consistent(network: &mut Network<'_>, variable: usize) -> bool {
    for constraint in network.completed_by(variable) {
        if !network.holds(constraint) {
            network.report_broken(constraint);
            return false;
        }
    }
    true
}

/// Looks ahead: each constraint with one variable left removes the values of that variable that
/// would break it. False if some variable has no value left, which is a dead end.
fn forward_check(network: &mut Network<'_>, variable: usize) -> bool {
    for constraint in network.left_with_one_by(variable) {
        if !revise(network, constraint) {
            return false;
        }
    }
    true
}

/// Removes the values of a constraint's last variable that break it. False if none is left.
pub(super) fn revise(network: &mut Network<'_>, constraint: usize) -> bool {
    let future = network.last_variable(constraint);
    let domain = network.domain(future).clone();
    let lost: ValueSet = domain.values().filter(|&value| !network.allows(constraint, future, value)).collect();
    network.remove(future, &lost, constraint);
    !network.domain(future).is_empty()
}
