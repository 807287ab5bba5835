//! In which order to try a variable's values: `--try`, and `--random`.

use std::ops::ControlFlow::{self, Continue};

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::network::{Halt, Network};
use crate::model::ValueSet;
use crate::search::Try;

/// The values that a variable has still to try.
pub(super) enum Untried {
    /// Taken from the least up, or at random. There may be too many to list.
    Set(ValueSet),
    Ranked(std::vec::IntoIter<i64>),
}

impl Untried {
    pub fn new(network: &mut Network<'_>, variable: usize, order: Try) -> ControlFlow<Halt, Untried> {
        Continue(match order {
            Try::LeastConstraining if !network.is_wide[variable] => {
                Untried::Ranked(least_constraining(network, variable)?.into_iter())
            }
            _ => Untried::Set(network.domain(variable).clone()),
        })
    }

    pub fn take(&mut self, random: Option<&mut ChaCha8Rng>) -> Option<i64> {
        match self {
            Untried::Ranked(values) => values.next(),
            Untried::Set(values) => {
                let (low, high) = values.bounds()?;
                let value = values.first_from(random.map_or(low, |random| random.random_range(low..=high)))?;
                *values = values.without(&ValueSet::only(value));
                Some(value)
            }
        }
    }
}

/// First the value that forward checking would have remove the fewest of the other variables' values. This is
/// the "min-conflicts" order of Frost and Dechter, "Look-ahead value ordering for constraint satisfaction
/// problems" (1995). A tie goes to the smaller value.
fn least_constraining(network: &mut Network<'_>, variable: usize) -> ControlFlow<Halt, Vec<i64>> {
    let (mut ranking, mut arcs) = (Vec::new(), network.arcs_towards(variable));
    arcs.retain(|&(_, constraint)| network.unassigned_count(constraint) == 2);
    arcs.sort_unstable();
    for value in network.domain(variable).clone().values() {
        network.check_limits()?;
        network.values[variable] = value;
        let mut ruled_out = 0;
        for neighbour in arcs.chunk_by(|one, other| one.0 == other.0) {
            let lost = neighbour.iter().map(|&(future, constraint)| network.breaking_values(future, constraint));
            ruled_out += lost.fold(ValueSet::default(), |all, lost| all.union(&lost)).size();
        }
        ranking.push((ruled_out, value));
    }
    ranking.sort_unstable();
    Continue(ranking.into_iter().map(|(_, value)| value).collect())
}
