//! The kernel's inner loop: one pass that ANDs masks into lanes, and finds the empty and single ones.

use super::lane_set::LaneSet;
use super::simd::{Simd, unrolled};
use crate::compile::Block;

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
    let (mut empty, mut first) = (simd.splat::<W>(0), 0);
    macro_rules! apply_groups {
        ($($length:literal)*) => {
            match blocks.len() - first {
                $(left if const { $length <= S::GROUP } && left >= $length => {
                    let group = &mut blocks[first..];
                    empty = simd.or(empty, apply_group::<S, W, $length>(simd, group, first, masks, singles));
                    first += $length;
                })*
                _ => return simd.is_zero(empty),
            }
        };
    }
    loop {
        apply_groups!(8 7 6 5 4 3 2 1);
    }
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
    unrolled!(for block in 0..N {
        vectors[block] = simd.load(&blocks[block]);
    });
    for &row in masks.rows {
        let start = usize::from(row) * masks.stride + first;
        let mask = &masks.table[start..start + N];
        unrolled!(for block in 0..N {
            vectors[block] = simd.and(vectors[block], simd.load(&mask[block]));
        });
    }
    let (mut empty, mut found) = (zero, [zero; 8]);
    unrolled!(for block in 0..N {
        blocks[block] = simd.store(vectors[block]);
        empty = simd.or(empty, simd.empty::<W>(vectors[block]));
        found[block] = simd.equal::<W>(simd.strip::<W>(vectors[block]), simd.splat::<W>(1 << (W - 1)));
    });
    unrolled!(for quad in 0..2 {
        if quad * 4 < N {
            let [one, two, three, four] = found.as_chunks::<4>().0[quad];
            let flags = simd.flags::<W>(one, two) | simd.flags::<W>(three, four) << (512 / W);
            singles.put((first + quad * 4) * 256 / W, flags);
        }
    });
    empty
}
