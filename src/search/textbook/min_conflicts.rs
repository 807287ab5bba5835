//! Min-conflicts, from Minton, Johnston, Philips and Laird, "Minimizing conflicts: a heuristic repair method
//! for constraint satisfaction and scheduling problems" (1992).
//!
//! It gives every variable a value, and then repairs. It keeps no record of where it has been, so it can find
//! a solution, but never show that there is none, or no other.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::assignment::Assignment;
use crate::engine::Stopped;
use crate::search::trace::EventKind;

/// An attempt is taken to be stuck after this many moves, and as many more for each variable.
const MOVES_PER_ATTEMPT: [usize; 2] = [50, 5];

/// Returns when no constraint is broken, or when the assignment has used up its moves.
pub(super) fn min_conflicts(assignment: &mut Assignment<'_>, random: &mut ChaCha8Rng) -> Result<(), Stopped> {
    let variables = assignment.variables();
    loop {
        assignment.clear();
        for &variable in &variables {
            let value = least_conflicting(assignment, variable, random);
            assignment.set(EventKind::Place, variable, value)?;
        }
        for _ in 0..MOVES_PER_ATTEMPT[0] + MOVES_PER_ATTEMPT[1] * variables.len() {
            let Some(&variable) = assignment.conflicted().choose(random) else { return Ok(()) };
            let value = least_conflicting(assignment, variable, random);
            assignment.set(EventKind::Move, variable, value)?;
        }
        if assignment.conflicted().is_empty() {
            return Ok(());
        }
    }
}

/// The value that breaks the fewest constraints. A tie is broken at random.
fn least_conflicting(assignment: &mut Assignment<'_>, variable: usize, random: &mut ChaCha8Rng) -> i64 {
    let mut values = assignment.conflicts_by_value(variable);
    let fewest = values.iter().map(|&(_, conflicts)| conflicts).min();
    values.retain(|&(_, conflicts)| Some(conflicts) == fewest);
    values.choose(random).expect("no domain is empty").0
}
