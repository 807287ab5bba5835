//! Which lane the kernel branches on, where filters or clauses make some parts harder than others.
//!
//! It is dom/wdeg (Boussemart, Hemery, Lecoutre and Sais, "Boosting systematic search by weighting
//! constraints", 2004) with decay, over all lanes: the one with the fewest literals for its weight.
//! A value's lane weighs next to nothing until it fails, so search asks where a value goes only once
//! that has proved hard.

use super::board::Board;
use super::lane_set::LaneSet;
use super::simd::Simd;
use crate::compile::{Block, Filters, LaneFilter, Lanes, MOST_LANES};
use crate::search::weights::FailureWeights;

/// What a variable's lane weighs at first, and a value's. Each constraint on it adds 1.
const FIRST_WEIGHTS: [f32; 2] = [3.0, 0.03];
/// What a failure adds to each lane of the latest choice.
const BLAME_FOR_CHOICE: f32 = 0.3;
/// What it shares among a failed filter's suspects, or else among the empty lanes of variables and of values.
const BLAME_FOR_FILTER: f32 = 6.0;
const BLAME_FOR_EMPTY: [f32; 2] = [0.5, 2.0];
/// Each failure counts for this many times the one before.
const GROWTH: f32 = 1.002;
/// The last bits of a score give way to its lane's number, so that one maximum finds both.
const LANE_BITS: u32 = MOST_LANES as u32 - 1;

pub(super) struct Weighted {
    first_weights: Vec<f32>,
    /// By lane. Those with a literal of a hidden variable stay at 0, and the others are positive.
    weights: FailureWeights<f32>,
    empty: LaneSet,
}

impl Weighted {
    pub fn new(filters: &Filters, lanes: &Lanes) -> Weighted {
        let mut first_weights = vec![0.0; lanes.start.len() * 256 / lanes.width];
        for (lane, degree) in filters.degrees.iter().enumerate().filter(|entry| lanes.is_visible(entry.0)) {
            first_weights[lane] = FIRST_WEIGHTS[usize::from(lane >= lanes.variables.len())] + degree;
        }
        let weights = FailureWeights::new(first_weights.clone());
        Weighted { first_weights, weights, empty: LaneSet::new(lanes.lane_count) }
    }

    pub fn reset(&mut self) {
        self.weights.reset(self.first_weights.iter().copied());
    }

    /// Learns from a board that has failed after the `latest` choice.
    #[inline(always)]
    pub fn blame<S: Simd, const W: usize>(
        &mut self,
        board: &Board<'_, S, W>,
        latest: u16,
        culprit: Option<&LaneFilter>,
    ) {
        let lanes = board.lanes;
        let mut add = |lane: usize, blame: f32| {
            if self.weights.all()[lane] > 0.0 {
                self.weights.bump(lane, blame);
            }
        };
        lanes.places(latest).iter().for_each(|&place| add(place as usize / W, BLAME_FOR_CHOICE));
        if let Some(filter) = culprit {
            filter.suspects.iter().for_each(|&(lane, share)| add(lane.into(), BLAME_FOR_FILTER * share));
        } else {
            self.empty.flag_empty::<S, W>(board.simd, board.state());
            let empty = self.empty.list::<4>(lanes.lane_count);
            for lane in empty.iter().map(|&lane| usize::from(lane)) {
                add(lane, BLAME_FOR_EMPTY[usize::from(lane >= lanes.variables.len())] / empty.len() as f32);
            }
        }
        self.weights.age(GROWTH);
    }

    /// An open lane, and a hidden variable's only if no visible one is open.
    #[inline(always)]
    pub fn choose<S: Simd, const W: usize>(&self, board: &mut Board<'_, S, W>) -> Option<usize> {
        let (simd, lanes, mut best) = (board.simd, board.lanes, 0);
        board.work += 2 * board.state().len() as u64;
        for (number, (block, weights)) in board.state().iter().zip(self.weights.all().chunks_exact(256 / W)).enumerate()
        {
            let counts = [simd.store(simd.sum_in_lanes::<W>(simd.count_in_bytes(simd.load(block))))];
            for (place, weight) in weights.iter().enumerate() {
                // The open bit is among those counted, and a closed lane has one literal.
                let size = Block::lane(&counts, W, place) as i32 - 1;
                let score = if size > 0 { weight / size as f32 } else { 0.0 };
                best = best.max((score.to_bits() | LANE_BITS) ^ (number * 256 / W + place) as u32);
            }
        }
        if best > LANE_BITS {
            return Some((!best & LANE_BITS) as usize);
        }
        (lanes.visible..lanes.variables.len()).find(|&lane| board.lane(lane).count_ones() > 1)
    }
}
