//! Runs the general engine beside the kernel, for the constraints that neither masks nor sums hold.

use super::board::{Board, Filtered};
use super::simd::Simd;
use crate::compile::Side;
use crate::engine::{Atom, Stopped, bits};

/// Tells the engine the shared lanes, propagates, and takes back what it removed.
#[inline(always)]
pub(super) fn exchange<S: Simd, const W: usize>(
    Side { engine, lanes }: &mut Side,
    board: &mut Board<'_, S, W>,
) -> Result<Filtered, Stopped> {
    let told = lanes.iter().try_for_each(|&lane| {
        let (variable, base) = board.lanes.variables[lane];
        let left = bits::shift(board.lane(lane), base - engine.domains.extent(variable).base);
        // As a decision: a change credited to the last propagator would not wake that one.
        engine.domains.decide(Atom::within(variable.index, left), 0)
    });
    if told.is_err() || !engine.propagate()? {
        return Ok(Filtered::Failed);
    }
    let mut filtered = Filtered::Settled;
    for &lane in lanes.iter() {
        let (variable, base) = board.lanes.variables[lane];
        let keep = engine.domains.bits(variable, base);
        if board.lane(lane) & !keep != 0 {
            board.narrow(lane, keep);
            filtered = Filtered::Narrowed;
        }
    }
    Ok(filtered)
}
