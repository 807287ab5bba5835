//! Finds short equations that follow from the stated ones.
//!
//! Gaussian elimination leaves rows with many zeros, and each order of pivots leaves other ones.

use std::collections::BTreeSet;

use num_integer::Integer;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::lane_sum::{Factors, LaneSum};
use crate::engine::bits;

const ORDERS: usize = 32;
/// A row that would need a larger factor stays as it is, which keeps every product small.
const LARGEST_FACTOR: i64 = 1 << 10;

/// New plain equations, no longer than the stated ones and no more of them, shortest first.
pub(super) fn short_consequences(stated: &[LaneSum]) -> Vec<LaneSum> {
    let length = |sum: &LaneSum| sum.lanes.count_ones();
    let mut rows: Vec<LaneSum> = stated.iter().filter(|sum| sum.is_plain_equation).cloned().collect();
    let longest = rows.iter().map(length).max().unwrap_or(0);
    let (mut found, mut random) = (BTreeSet::new(), ChaCha8Rng::seed_from_u64(0));
    for place in (0..rows.len()).cycle().take(ORDERS * rows.len()) {
        let pivot = rows[place].clone();
        let Some(&lane) = bits::ones(pivot.lanes).collect::<Vec<_>>().choose(&mut random) else { continue };
        for (_, row) in rows.iter_mut().enumerate().filter(|(other, row)| *other != place && row.factor(lane) != 0) {
            let Some(reduced) = without(lane, row, &pivot) else { continue };
            if reduced.is_plain_equation && (1..=longest).contains(&length(&reduced)) && !stated.contains(&reduced) {
                found.insert((length(&reduced), reduced.clone()));
            }
            *row = reduced;
        }
    }
    found.into_iter().map(|(_, sum)| sum).take(rows.len()).collect()
}

/// The combination of two equations in which a lane cancels.
fn without(lane: usize, row: &LaneSum, pivot: &LaneSum) -> Option<LaneSum> {
    let combine = |own: i64, other: i64| own * pivot.factor(lane) - other * row.factor(lane);
    let factors: Factors = std::array::from_fn(|each| combine(row.factor(each), pivot.factor(each)));
    let total = combine(row.low, pivot.low);
    let divisor = factors.iter().fold(total, |divisor, factor| divisor.gcd(factor)).max(1);
    let (factors, total) = (factors.map(|factor| factor / divisor), total / divisor);
    let is_small = factors.iter().all(|factor| factor.abs() <= LARGEST_FACTOR) && total.abs() <= LARGEST_FACTOR << 16;
    is_small.then(|| LaneSum::new(factors, total, total))
}
