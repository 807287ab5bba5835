//! The kernel's inner loop: one pass that ANDs masks into lanes, and finds the empty and single ones.

use super::lane_set::LaneSet;
use super::simd::Simd;
use crate::compile::Block;

/// As many blocks as fit in registers beside the constants.
const GROUP: usize = 8;

/// Some rows of a table of masks.
#[derive(Clone, Copy)]
pub(super) struct Masks<'a> {
    pub table: &'a [Block],
    pub stride: usize,
    pub rows: &'a [u16],
}

/// Applies the masks, and flags the open lanes with one literal left. False if a lane has none.
#[inline(always)]
pub(super) fn apply<S: Simd, const W: usize>(
    simd: S,
    blocks: &mut [Block],
    masks: Masks<'_>,
    singles: &mut LaneSet,
) -> bool {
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
    for &row in masks.rows {
        let start = usize::from(row) * masks.stride + first;
        let mask = &masks.table[start..start + N];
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
