//! The kernel's inner loop: one pass that ANDs masks into lanes, and finds the empty and single ones.

use super::simd::Simd;
use crate::compile::Block;

/// As many blocks as fit in registers beside the constants.
const GROUP: usize = 8;

/// A bit for each lane, and above them a bit for each word that is not zero.
pub(super) struct LaneSet {
    words: [u64; 64],
    summary: u64,
}

impl LaneSet {
    pub const EMPTY: LaneSet = LaneSet { words: [0; 64], summary: 0 };

    #[inline(always)]
    pub fn clear(&mut self) {
        self.summary = 0;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.summary == 0
    }

    /// One loop over all words mispredicts once, where a loop for each word would for each.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        (self.summary != 0).then(|| {
            let place = self.summary.trailing_zeros() as usize % 64;
            let word = self.words[place];
            self.words[place] = word & word.wrapping_sub(1);
            self.summary ^= u64::from(self.words[place] == 0) << place;
            place * 64 + word.trailing_zeros() as usize
        })
    }

    /// Sets the flags of the lanes from `first` on. Calls must come in order from lane 0.
    #[inline(always)]
    pub fn put(&mut self, first: usize, flags: u64) {
        let place = first / 64 % 64;
        self.words[place] = if first.is_multiple_of(64) { flags } else { self.words[place] | flags << (first % 64) };
        self.summary |= u64::from(flags != 0) << place;
    }
}

/// Some masks, by where each begins in a table.
#[derive(Clone, Copy)]
pub(super) struct Masks<'a> {
    pub table: &'a [Block],
    pub starts: &'a [usize],
}

/// Applies the masks, and flags the open lanes with one literal left. False if a lane has none.
#[inline(always)]
pub(super) fn apply<S: Simd, const W: usize>(
    simd: S,
    blocks: &mut [Block],
    masks: Masks<'_>,
    singles: &mut LaneSet,
) -> bool {
    singles.clear();
    let mut empty = simd.splat::<W>(0);
    let (groups, rest) = blocks.as_chunks_mut::<GROUP>();
    let last = groups.len() * GROUP;
    for (number, group) in groups.iter_mut().enumerate() {
        empty = simd.or(empty, apply_group::<S, W, GROUP>(simd, group, number * GROUP, masks, singles));
    }
    macro_rules! apply_rest {
        ($($length:literal)*) => {
            match rest.len() {
                $($length => empty = simd.or(empty, apply_group::<S, W, $length>(simd, rest, last, masks, singles)),)*
                _ => {}
            }
        };
    }
    apply_rest!(1 2 3 4 5 6 7);
    simd.is_zero(empty)
}

/// The work on `N` blocks, which are the state's from `first`. Returns their empty lanes.
#[inline(always)]
fn apply_group<S: Simd, const W: usize, const N: usize>(
    simd: S,
    blocks: &mut [Block],
    first: usize,
    masks: Masks<'_>,
    singles: &mut LaneSet,
) -> S::Vector {
    let (blocks, zero) = (&mut blocks[..N], simd.splat::<W>(0));
    let mut vectors = [zero; N];
    for block in 0..N {
        vectors[block] = simd.load(&blocks[block]);
    }
    for &start in masks.starts {
        let mask = &masks.table[start + first..start + first + N];
        for block in 0..N {
            vectors[block] = simd.and(vectors[block], simd.load(&mask[block]));
        }
    }
    let mut empty = zero;
    for quad in 0..N.div_ceil(4) {
        let (mut found, mut flags) = ([zero; 4], 0);
        for block in quad * 4..N.min(quad * 4 + 4) {
            blocks[block] = simd.store(vectors[block]);
            empty = simd.or(empty, simd.empty::<W>(vectors[block]));
            found[block % 4] = simd.equal::<W>(simd.strip::<W>(vectors[block]), simd.splat::<W>(1 << (W - 1)));
        }
        for pair in 0..(N - quad * 4).min(4).div_ceil(2) {
            flags |= simd.flags::<W>(found[2 * pair], found[2 * pair + 1]) << (pair * 512 / W);
        }
        singles.put((first + quad * 4) * 256 / W, flags);
    }
    empty
}
