//! Which variable to give a value next: `--pick`. A tie goes to the one declared first.

use super::network::Network;
use crate::search::{Pick, Search};

/// The unassigned variable with the least score, if there is any.
pub(super) fn pick(network: &mut Network<'_>, rule: Pick) -> Option<usize> {
    let score: fn(&mut Network<'_>, usize) -> f64 = match rule {
        Pick::First => return network.next_in_order(),
        Pick::Smallest => remaining_values,
        Pick::Degree => |network, variable| -degree(network, variable),
        Pick::Weighted => values_per_weight,
    };
    let scores = network.unassigned().into_iter().map(|variable| (score(network, variable), variable));
    scores.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, variable)| variable)
}

/// Minimum remaining values, or "fail first": Haralick and Elliott, "Increasing tree search efficiency for
/// constraint satisfaction problems" (1980).
fn remaining_values(network: &mut Network<'_>, variable: usize) -> f64 {
    // Plain backtracking removes nothing, so it must test which values are still legal.
    let is_current = network.search != Search::Backtrack;
    (if is_current { network.domain(variable).size() } else { network.count_legal_values(variable) }) as f64
}

/// The constraints that a variable shares with other unassigned ones: Dechter and Meiri, "Experimental
/// evaluation of preprocessing algorithms for constraint satisfaction problems" (1994).
fn degree(network: &Network<'_>, variable: usize) -> f64 {
    network.shared_by(variable).count() as f64
}

/// dom/wdeg, in which a constraint weighs one more for each dead end that it has caused: Boussemart, Hemery,
/// Lecoutre and Sais, "Boosting systematic search by weighting constraints" (2004).
fn values_per_weight(network: &mut Network<'_>, variable: usize) -> f64 {
    let weight: u64 = network.shared_by(variable).map(|constraint| 1 + network.dead_ends[constraint]).sum();
    match remaining_values(network, variable) {
        0.0 => 0.0,
        values => values / weight as f64,
    }
}
