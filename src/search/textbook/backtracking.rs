//! Backtracking with forward checking, as in Haralick and Elliott, "Increasing tree search efficiency
//! for constraint satisfaction problems" (1980). With `d` values for each of `n` variables it tries
//! up to `dⁿ` placements.
//!
//! `--search forward` runs this file. So do `--search backtrack`, which does not look ahead, and
//! `--search arc`, which looks further.

use std::ops::ControlFlow::{self, Continue};

use super::arc_consistency::ac3;
use super::network::{Halt, Network};
use super::path::Path;
use crate::model::with_stack;
use crate::search::Search;

/// Picks a variable, gives it every value in turn, and for each one searches the other variables.
pub(super) fn backtrack(network: &mut Network<'_>, path: &mut Path) -> ControlFlow<Halt> {
    let Some(variable) = path.next_variable(network) else {
        return path.report_solution(network);
    };
    while let Some(value) = path.next_value(network)? {
        network.assign(variable, value);
        let is_promising = is_consistent(network, variable)
            && match network.search {
                Search::Forward => forward_check(network, variable),
                Search::Arc => ac3(network, network.arcs_towards(variable))?,
                _ => true,
            };
        if is_promising {
            // A model may have more variables than an ordinary stack has room for.
            with_stack(|| backtrack(network, path))?;
        }
        network.unassign();
    }
    Continue(())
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

/// Looks ahead: each constraint with one variable left removes the values of that variable that would break it.
/// False if some variable has no value left, which is a dead end.
fn forward_check(network: &mut Network<'_>, variable: usize) -> bool {
    for (future, constraint) in network.left_with_one_by(variable) {
        let domain = network.domain(future).clone();
        let lost = domain.values().filter(|&value| !network.allows(constraint, future, value)).collect();
        network.remove(future, &lost, constraint);
        if network.domain(future).is_empty() {
            return false;
        }
    }
    true
}
