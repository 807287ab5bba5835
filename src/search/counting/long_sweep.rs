//! The sweep of last resort, when layers do not fit in memory. Its pieces share little in any case, so
//! threads and machines can take some each.

use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigUint;

use super::cubes::Part;
use super::layer::Layer;
use super::meter::{Halt, Meter, Metered};
use super::sweep::{Excess, Sweep};
use super::symmetry::Merger;
use super::trials::{MOST_BUILDING, Means, Trials};
use crate::search::Statistics;
use crate::search::threads::on_threads;

/// Neighbouring states have much in common, so they stay together in a few pieces for each worker.
const PIECES_PER_WORKER: usize = 16;
/// Progress is told this often in a piece.
const REPORTS_PER_PIECE: usize = 256;
/// What may be spent on samples for symmetry at first, as a multiple of the latest beams.
const SYMMETRY: u64 = 16;

/// The number of solutions in a part.
pub(super) fn sweep_at_length(
    trials: &Trials,
    part: Part,
    threads: usize,
    means: Means<'_>,
    statistics: &mut Statistics,
) -> Metered<BigUint> {
    let (schedule, sorter) = trials.lay_out(trials.best_order(), &mut Meter::new(means.limits, MOST_BUILDING))?;
    let new_sweep = |excess, memory| Sweep::new(&schedule, &sorter, excess, memory, Meter::new(means.limits, u64::MAX));
    let mut opening = new_sweep(Excess::Refuse, means.memory);
    // Early layers are small, and what is merged there is saved all the way.
    opening.merger = Merger::lavish(trials.scale.saturating_mul(SYMMETRY));
    let (mut node, mut layer) = (0, Layer::only(&schedule.start()));
    for next in schedule.tree.heavy_path(0).skip(1) {
        match opening.advance(node, &layer, &mut BigUint::default()) {
            Err(Halt::Full) => break,
            outcome => (node, layer) = (next, outcome.and_then(|()| opening.take(next))?),
        }
    }
    *statistics += opening.statistics;
    drop(opening);

    let states: Vec<_> = layer.iter().collect();
    let cut = |count: usize, workers: usize| count.div_ceil(workers.saturating_mul(PIECES_PER_WORKER)).max(1);
    let pieces = states.chunks(cut(states.len(), part.count)).enumerate();
    let own: Vec<_> = pieces.filter(|piece| part.includes(piece.0)).flat_map(|piece| piece.1).copied().collect();
    let pieces: Vec<_> = own.chunks(cut(own.len(), threads)).collect();
    let (threads, next, finished) = (threads.min(pieces.len()).max(1), AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |_| {
        let mut sweep = new_sweep(Excess::Divide, means.memory.saturating_sub(layer.bytes()) / threads);
        sweep.merger = Merger::matched();
        let mut total = BigUint::ZERO;
        let taken = std::iter::from_fn(|| pieces.get(next.fetch_add(1, Ordering::Relaxed)));
        let outcome =
            taken.flat_map(|piece| piece.chunks(piece.len().div_ceil(REPORTS_PER_PIECE))).try_for_each(|block| {
                sweep.advance(node, &block.iter().copied().collect(), &mut total)?;
                (means.progress)(finished.fetch_add(block.len(), Ordering::Relaxed) as f64 / own.len() as f64);
                Ok(())
            });
        (outcome.and_then(|()| sweep.flush(node, &mut total)).map(|()| total), sweep.statistics)
    };
    let results = on_threads(threads, work);
    results.iter().for_each(|result| *statistics += result.1);
    results.into_iter().map(|result| result.0).sum()
}
