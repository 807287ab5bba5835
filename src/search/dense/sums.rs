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
                    keep_away(sum, open, &self.seen, &mut self.words).then_some(()).ok_or(sum)?;
                }
            }
        }
        for sum in bits::ones(woken).map(|place| &sums.bounded[place]) {
            *work += 2 * sum.terms.len() as u64;
            keep_within(sum, &mut self.words).then_some(()).ok_or(sum)?;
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

/// Takes the bit that would make the sum from its one open lane, or if all are fixed, from the first.
#[inline(always)]
fn keep_away(sum: &LaneSum, open: u64, fixed: &Words, words: &mut Words) -> bool {
    let (mut rest, mut target) = (sum.low, sum.terms[0]);
    for &(factor, lane) in &sum.terms {
        rest -= factor * i64::from(fixed[lane % 64].trailing_zeros());
        target = select_unpredictable(open >> lane & 1 == 1, (factor, lane), target);
    }
    let (factor, lane) = (target.0, target.1 % 64);
    words[lane] &= !bit_worth(rest + factor * i64::from(fixed[lane].trailing_zeros()), factor);
    words[lane] != 0
}

/// Prunes bounds, and in an equation with two lanes open, each value without a partner.
#[inline(always)]
fn keep_within(sum: &LaneSum, words: &mut Words) -> bool {
    let ends = |word: u64| (i64::from(word.trailing_zeros()), 63 - i64::from(word.leading_zeros()));
    let (mut least, mut most, mut fixed, mut open, mut last) = (0, 0, 0, 0, [0; 2]);
    for (place, &(factor, lane)) in sum.terms.iter().enumerate() {
        let (first, end) = ends(words[lane]);
        least += (factor * first).min(factor * end);
        most += (factor * first).max(factor * end);
        fixed += factor * first * i64::from(first == end);
        open += usize::from(first != end);
        last = select_unpredictable(first != end, [last[1], place], last);
    }
    let (room_above, room_below) = (sum.high - least, most - sum.low);
    if room_above < 0 || room_below < 0 {
        return false;
    }
    if open == 2 && sum.low == sum.high {
        return keep_partners(last.map(|place| sum.terms[place]), sum.low - fixed, words);
    }
    let mut alive = true;
    for &(factor, lane) in &sum.terms {
        let (first, end) = ends(words[lane]);
        let steps = |room: i64| if factor.abs() == 1 { room } else { room / factor.abs() };
        let (up, down) = if factor > 0 { (room_above, room_below) } else { (room_below, room_above) };
        words[lane] &= u64::MAX >> (63 - (first + steps(up)).min(63)) & u64::MAX << (end - steps(down)).max(0);
        alive &= words[lane] != 0;
    }
    alive
}

#[inline(always)]
fn keep_partners([(factor, lane), (other_factor, other)]: [(i64, usize); 2], total: i64, words: &mut Words) -> bool {
    let (mut kept, mut partners) = (0, 0);
    for bit in bits::ones(words[lane]) {
        let partner = bit_worth(total - factor * bit as i64, other_factor) & words[other];
        kept |= u64::from(partner != 0) << bit;
        partners |= partner;
    }
    (words[lane], words[other]) = (kept, partners);
    kept != 0
}
