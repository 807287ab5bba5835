//! Filters a small problem's sums, on a plain word for each variable, and chooses by their failures.

use std::hint::select_unpredictable;

use super::board::{Board, Filtered};
use super::simd::Simd;
use crate::compile::{Block, LaneSum, Sums};
use crate::engine::bits;

/// By lane. It has an entry for every bit of a set of lanes, so that indexing cannot fail.
type Words = [u64; 64];

pub(super) struct SumFilter<'a> {
    sums: &'a Sums,
    /// The literals left, and those that were left when the sums last looked.
    words: Words,
    seen: Words,
    /// The number of sums that each variable is in, plus the failures of those.
    weights: Words,
}

impl<'a> SumFilter<'a> {
    pub fn new(sums: &'a Sums) -> SumFilter<'a> {
        SumFilter { sums, words: [0; 64], seen: [0; 64], weights: [0; 64] }
    }

    pub fn reset(&mut self) {
        self.seen.fill(0);
        for (weight, watchers) in self.weights.iter_mut().zip(&self.sums.watchers) {
            *weight = 1 + u64::from(watchers.bounded.count_ones()) + watchers.avoided.len() as u64;
        }
    }

    /// Goes back to a board that the sums have nothing more to say about.
    #[inline(always)]
    pub fn resume<S: Simd, const W: usize>(&mut self, board: &Board<'_, S, W>) {
        read::<W>(board.state(), &mut self.seen[..self.sums.watchers.len()]);
    }

    /// Runs the sums of the variables that have changed, once each.
    #[inline(always)]
    pub fn narrow<S: Simd, const W: usize>(&mut self, board: &mut Board<'_, S, W>) -> Filtered {
        let (sums, count) = (self.sums, self.sums.watchers.len());
        read::<W>(board.state(), &mut self.words[..count]);
        let changed = differences(&self.words[..count], &self.seen);
        self.seen[..count].copy_from_slice(&self.words[..count]);
        if let Err(culprit) = self.filter(changed, &mut board.work) {
            bits::ones(culprit.lanes).for_each(|lane| self.weights[lane] += 1);
            return Filtered::Failed;
        }
        let narrowed = differences(&self.words[..sums.watchers.len()], &self.seen);
        for lane in bits::ones(narrowed) {
            board.narrow(lane, self.words[lane]);
        }
        if narrowed == 0 { Filtered::Settled } else { Filtered::Narrowed }
    }

    /// Fails with a sum that cannot hold.
    #[inline(always)]
    fn filter(&mut self, changed: u64, work: &mut u64) -> Result<(), &'a LaneSum> {
        let (sums, mut open, mut woken) = (self.sums, 0, 0);
        for (lane, (&word, watchers)) in self.words.iter().zip(&sums.watchers).enumerate() {
            open |= u64::from(!bits::is_single(word)) << lane;
            woken |= watchers.bounded & (changed >> lane & 1).wrapping_neg();
        }
        for lane in bits::ones(changed & !open) {
            for chunk in sums.watchers[lane].avoided.chunks(64) {
                let is_ready = |sum: &LaneSum| u64::from(bits::is_single(sum.lanes & open));
                let ready = chunk.iter().rev().fold(0, |ready, sum| ready << 1 | is_ready(sum));
                *work += chunk.len() as u64;
                for sum in bits::ones(ready).map(|place| &chunk[place]) {
                    if !keep_away(sum, open, &self.seen, &mut self.words) {
                        return Err(sum);
                    }
                }
            }
        }
        for sum in bits::ones(woken).map(|place| &sums.bounded[place]) {
            *work += 2 * u64::from(sum.lanes.count_ones());
            if !keep_within(sum, open, &mut self.words) {
                return Err(sum);
            }
        }
        Ok(())
    }

    /// On a settled board, the open variable with the fewest values for its weight.
    #[inline(always)]
    pub fn most_constrained(&self) -> Option<usize> {
        let mut best = (0, 1, None);
        for (lane, (word, &weight)) in self.seen.iter().zip(&self.weights).take(self.sums.watchers.len()).enumerate() {
            let size = u64::from(word.count_ones());
            best =
                select_unpredictable((size > 1) & (weight * best.1 > best.0 * size), (weight, size, Some(lane)), best);
        }
        best.2
    }
}

#[inline(always)]
fn read<const W: usize>(state: &[Block], words: &mut [u64]) {
    for (words, block) in words.chunks_mut(256 / W).zip(state) {
        for (lane, word) in words.iter_mut().enumerate() {
            *word = Block::lane(std::slice::from_ref(block), W, lane) & !(1 << (W - 1));
        }
    }
}

/// A bit for each place at which the words differ.
#[inline(always)]
fn differences(words: &[u64], others: &Words) -> u64 {
    words.iter().zip(others).enumerate().fold(0, |set, (lane, (word, other))| set | u64::from(word != other) << lane)
}

/// The bit at which a term with this factor is worth `amount`, if there is one.
#[inline(always)]
fn bit_worth(amount: i64, factor: i64) -> u64 {
    let position = if factor.abs() == 1 { amount * factor } else { amount / factor };
    u64::from((position * factor == amount) & (position as u64 <= 63)) << (position & 63)
}

/// What these lanes add to a sum, each at its first bit.
#[inline(always)]
fn share(sum: &LaneSum, lanes: u64, words: &Words) -> i64 {
    bits::ones(lanes).map(|lane| sum.factor(lane) * i64::from(words[lane].trailing_zeros())).sum()
}

/// Takes from the sum's one open lane the bit that would complete it.
#[inline(always)]
fn keep_away(sum: &LaneSum, open: u64, fixed: &Words, words: &mut Words) -> bool {
    // If none is open, the first stands in.
    let lane = select_unpredictable(sum.lanes & open != 0, sum.lanes & open, sum.lanes).trailing_zeros() as usize % 64;
    words[lane] &= !bit_worth(sum.low - share(sum, sum.lanes ^ 1 << lane, fixed), sum.factor(lane));
    words[lane] != 0
}

/// Prunes bounds, or in a plain equation with two lanes open, each value without a partner.
#[inline(always)]
fn keep_within(sum: &LaneSum, open: u64, words: &mut Words) -> bool {
    let ends = |word: u64| (i64::from(word.trailing_zeros()), 63 - i64::from(word.leading_zeros()));
    if sum.is_plain_equation && (sum.lanes & open).count_ones() == 2 {
        return keep_partners(sum, sum.lanes & open, words);
    }
    let (mut least, mut most) = (0, 0);
    for lane in bits::ones(sum.lanes) {
        let (factor, (first, end)) = (sum.factor(lane), ends(words[lane]));
        least += (factor * first).min(factor * end);
        most += (factor * first).max(factor * end);
    }
    let (room_above, room_below) = (sum.high - least, most - sum.low);
    if room_above < 0 || room_below < 0 {
        return false;
    }
    let mut alive = true;
    for lane in bits::ones(sum.lanes & open) {
        let (factor, (first, end)) = (sum.factor(lane), ends(words[lane]));
        let steps = |room: i64| if factor.abs() == 1 { room } else { room / factor.abs() };
        let (up, down) = select_unpredictable(factor > 0, (room_above, room_below), (room_below, room_above));
        words[lane] &= u64::MAX >> (63 - (first + steps(up)).min(63)) & u64::MAX << (end - steps(down)).max(0);
        alive &= words[lane] != 0;
    }
    alive
}

/// The partners of a word are that word shifted, and mirrored first if the two factors are alike.
#[inline(always)]
fn keep_partners(sum: &LaneSum, pair: u64, words: &mut Words) -> bool {
    let (one, other) = (pair.trailing_zeros() as usize % 64, pair.ilog2() as usize % 64);
    let fixed = share(sum, sum.lanes ^ pair, words);
    let (total, is_sum) = ((sum.low - fixed) * sum.factor(one), sum.factor(one) == sum.factor(other));
    let partners = |word: u64, distance: i64| {
        let (word, distance) = select_unpredictable(is_sum, (word.reverse_bits(), total - 63), (word, distance));
        (u128::from(word) << (distance + 64).clamp(0, 127) >> 64) as u64
    };
    words[one] &= partners(words[other], total);
    words[other] &= partners(words[one], -total);
    words[other] != 0
}
