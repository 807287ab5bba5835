//! Counts the solutions under a small state without a branch that depends on the data.
//!
//! Depth-first search on a few registers spends most of its time on mispredicted branches. A count
//! does not care about order, so this takes a batch of states off a stack, splits each on its
//! smallest lane, and writes both halves back, moving the top of the stack only past live ones.

use super::simd::{Simd, unrolled};
use crate::compile::{Block, Lanes};
use crate::engine::{Limits, Stopped};
use crate::search::Statistics;

/// Larger states gain more from placing all their singles at once.
pub(super) const MOST_BLOCKS: usize = 8;
const BATCH: usize = 64;

/// Adds to `count` the solutions under `root`, which has no empty lane and at least one open.
pub(super) fn count<S: Simd, const W: usize>(
    simd: S,
    lanes: &Lanes,
    root: &[Block],
    limits: &Limits,
    totals: (&mut u64, &mut Statistics),
) -> Result<(), Stopped> {
    macro_rules! sized {
        ($($blocks:literal)*) => {
            match root.len() {
                $($blocks => simd.run(#[inline(always)] || sweep::<S, W, $blocks>(simd, lanes, root, limits, totals)),)*
                _ => unreachable!("the state is small"),
            }
        };
    }
    sized!(1 2 3 4 5 6 7 8)
}

#[inline(always)]
fn sweep<S: Simd, const W: usize, const N: usize>(
    simd: S,
    lanes: &Lanes,
    root: &[Block],
    limits: &Limits,
    (count, statistics): (&mut u64, &mut Statistics),
) -> Result<(), Stopped> {
    // A lane's key is its size above its number. Bits beyond the first 16 of a lane never win.
    let mut numbers = [Block::ZERO; N];
    (0..N * 256 / W)
        .for_each(|lane| Block::set_lane(&mut numbers, W, lane, (lane as u64 | u64::MAX << 16) & u64::MAX >> (64 - W)));
    let masks = lanes.masks.as_chunks::<N>().0;
    let mut stack: Vec<[Block; N]> = vec![std::array::from_fn(|block| root[block])];
    let mut batch = [(stack[0], 0); BATCH];
    let mut top = 1;
    for round in 0u32.. {
        if top == 0 {
            break;
        }
        if round % 1024 == 0 {
            limits.check()?;
        }
        let taken = top.min(BATCH);
        top -= taken;
        for (state, (copy, literal)) in stack[top..top + taken].iter().zip(&mut batch) {
            let mut keys = simd.splat::<64>(u64::MAX);
            unrolled!(for block in 0..N {
                let vector = simd.load(&state[block]);
                copy[block] = simd.store(vector);
                let sizes = simd.byte_up(simd.sum_in_lanes::<W>(simd.count_in_bytes(vector)));
                let closed = simd.without(simd.splat::<16>(0x8000), simd.open::<W>(vector));
                keys = simd.lesser(keys, simd.or(simd.or(sizes, closed), simd.load(&numbers[block])));
            });
            let lane = usize::from(simd.least(keys) as u8);
            *literal = lanes.literals[lane * W + Block::lane(state, W, lane).trailing_zeros() as usize];
        }
        if stack.len() < top + 2 * BATCH {
            stack.resize(top + 4 * BATCH, stack[0]);
        }
        let (room, mut kept, mut solved, mut failed) = (&mut stack[top..top + 2 * BATCH], 0, 0, 0);
        for (state, literal) in &batch[..taken] {
            let (mask, zero) = (&masks[usize::from(*literal)], simd.splat::<W>(0));
            let (mut dead, mut open, rest) = (zero, zero, &mut room[kept % (2 * BATCH)]);
            unrolled!(for block in 0..N {
                let vector = simd.deny::<W>(simd.load(&state[block]), simd.load(&mask[block]));
                (dead, rest[block]) = (simd.or(dead, simd.empty::<W>(vector)), simd.store(vector));
            });
            kept += usize::from(simd.is_zero(dead));
            let (mut dead, child) = (zero, &mut room[kept % (2 * BATCH)]);
            unrolled!(for block in 0..N {
                let vector = simd.and(simd.load(&state[block]), simd.load(&mask[block]));
                (dead, open) = (simd.or(dead, simd.empty::<W>(vector)), simd.or(open, vector));
                child[block] = simd.store(vector);
            });
            let (alive, finished) = (simd.is_zero(dead), simd.is_zero(simd.open::<W>(open)));
            kept += usize::from(alive & !finished);
            solved += u64::from(alive & finished);
            failed += u64::from(!alive);
        }
        top += kept;
        *count += solved;
        statistics.nodes += taken as u64;
        statistics.failures += failed;
    }
    Ok(())
}
