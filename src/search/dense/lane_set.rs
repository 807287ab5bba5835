//! Lanes that a vector comparison has flagged, and the way from those flags to a list.

use super::simd::{Simd, unrolled};
use crate::compile::Block;

pub(super) struct LaneSet {
    /// A bit for each lane.
    words: Vec<u64>,
    list: Vec<u16>,
}

impl LaneSet {
    pub fn new(lane_count: usize) -> LaneSet {
        LaneSet { words: vec![0; lane_count.div_ceil(64) + 1], list: vec![0; lane_count + 64] }
    }

    /// Sets the flags of the lanes from `first` on. Calls must come in order from lane 0.
    #[inline(always)]
    pub fn put(&mut self, first: usize, flags: u64) {
        let word = &mut self.words[first / 64];
        *word = if first.is_multiple_of(64) { flags } else { *word | flags << (first % 64) };
    }

    /// Flags the open lanes with `size` literals.
    #[inline(always)]
    pub fn flag_size<S: Simd, const W: usize>(&mut self, simd: S, state: &[Block], size: usize) {
        let (pairs, rest) = state.as_chunks::<2>();
        for (place, [first, second]) in pairs.iter().enumerate() {
            self.put(place * 512 / W, simd.flags::<W>(simd.sized::<W>(first, size), simd.sized::<W>(second, size)));
        }
        if let [last] = rest {
            self.put(pairs.len() * 512 / W, simd.flags::<W>(simd.sized::<W>(last, size), simd.splat::<W>(0)));
        }
    }

    /// Flags the lanes with no literal left.
    #[inline(always)]
    pub fn flag_empty<S: Simd, const W: usize>(&mut self, simd: S, state: &[Block]) {
        for (place, block) in state.iter().enumerate() {
            self.put(place * 256 / W, simd.flags::<W>(simd.empty::<W>(simd.load(block)), simd.splat::<W>(0)));
        }
    }

    /// Flags the lanes in which two states differ.
    #[inline(always)]
    pub fn flag_changes<S: Simd, const W: usize>(&mut self, simd: S, before: &[Block], after: &[Block]) {
        for (place, (before, after)) in before.iter().zip(after).enumerate() {
            let same = simd.equal::<W>(simd.load(before), simd.load(after));
            self.put(place * 256 / W, !simd.flags::<W>(same, same) & ((1 << (256 / W)) - 1));
        }
    }

    /// Flags the open lanes with at most `size` literals in which two states differ.
    #[inline(always)]
    pub fn flag_small_changes<S: Simd, const W: usize>(
        &mut self,
        simd: S,
        before: &[Block],
        after: &[Block],
        size: usize,
    ) {
        for (place, (before, block)) in before.iter().zip(after).enumerate() {
            let (mut rest, same) = (simd.load(block), simd.equal::<W>(simd.load(before), simd.load(block)));
            for _ in 0..size {
                rest = simd.strip::<W>(rest);
            }
            let wanted = simd.without(simd.and(simd.empty::<W>(rest), simd.open::<W>(simd.load(block))), same);
            self.put(place * 256 / W, simd.flags::<W>(wanted, simd.splat::<W>(0)));
        }
    }

    /// The flagged lanes among the first `length`, ascending.
    ///
    /// It writes `STRIDE` entries at a time, of which the spare ones are overwritten or cut off.
    /// That costs less than mispredicting how many flags each word has.
    #[inline(always)]
    pub fn list<const STRIDE: usize>(&mut self, length: usize) -> &[u16] {
        let mut count = 0;
        for (place, mut word) in self.words[..length.div_ceil(64)].iter().copied().enumerate() {
            let (mut next, first) = (count, place as u16 * 64);
            count += word.count_ones() as usize;
            loop {
                let entries = &mut self.list[next..next + STRIDE];
                unrolled!(for entry in 0..STRIDE {
                    entries[entry] = first + word.trailing_zeros() as u16;
                    word &= word.wrapping_sub(1);
                });
                next += STRIDE;
                if word == 0 {
                    break;
                }
            }
        }
        &self.list[..count]
    }
}
