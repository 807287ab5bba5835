//! Which lane the kernel branches on, where filters or clauses make some variables harder than others.
//!
//! It is dom/wdeg (Boussemart, Hemery, Lecoutre and Sais, "Boosting systematic search by weighting
//! constraints", 2004) with decay: the variable with the fewest values for its weight, unless a
//! value of a heavy variable has only two homes left.

use super::board::Board;
use super::lane_set::LaneSet;
use super::simd::Simd;
use crate::compile::{Filters, LaneFilter, Lanes};

/// What a variable weighs at first: this, and as much again for every three constraints on it.
const FIRST_WEIGHT: f32 = 9.0;
/// What a failure adds to the latest choice's variable, and shares among a failed filter's cells.
const BLAME_FOR_CHOICE: f32 = 0.3;
const BLAME_FOR_FILTER: f32 = 3.0;
/// Each failure counts for this many times the one before.
const GROWTH: f32 = 1.001;
const LARGEST_INCREMENT: f32 = 1e20;

pub(super) struct Weighted<'a> {
    degrees: &'a [f32],
    /// By variable's lane. All are positive.
    weights: Vec<f32>,
    increment: f32,
    pairs: LaneSet,
}

impl<'a> Weighted<'a> {
    pub fn new(filters: &'a Filters, lanes: &Lanes) -> Weighted<'a> {
        let pairs = LaneSet::new(lanes.lane_count);
        Weighted { degrees: &filters.degrees, weights: Vec::new(), increment: 1.0, pairs }
    }

    pub fn reset(&mut self) {
        self.weights.clear();
        self.weights.extend(self.degrees.iter().map(|degree| FIRST_WEIGHT * (1.0 + degree / 3.0)));
        self.increment = 1.0;
    }

    #[inline(always)]
    pub fn blame(&mut self, lanes: &Lanes, latest: u16, culprit: Option<&LaneFilter>) {
        self.weights[lanes.home(latest)] += self.increment * BLAME_FOR_CHOICE;
        if let Some(LaneFilter { sources, .. }) = culprit {
            for source in sources.iter().filter(|source| source.constant == 0) {
                self.weights[usize::from(source.lane)] += self.increment * BLAME_FOR_FILTER / sources.len() as f32;
            }
        }
        self.increment *= GROWTH;
        if self.increment > LARGEST_INCREMENT {
            self.weights.iter_mut().for_each(|weight| *weight = (*weight + 1.0) / self.increment);
            self.increment = 1.0;
        }
    }

    /// An open lane, and a hidden variable's only if no visible one is open.
    #[inline(always)]
    pub fn choose<S: Simd, const W: usize>(&mut self, board: &mut Board<'_, S, W>) -> Option<usize> {
        let lanes = board.lanes;
        board.work += lanes.variables.len() as u64 / 2;
        let (mut best, mut chosen) = (0.0, None);
        for (lane, &weight) in self.weights.iter().enumerate() {
            if lane == lanes.visible && chosen.is_some() {
                break;
            }
            let size = board.lane(lane).count_ones();
            let score = if size > 1 { weight / size as f32 } else { 0.0 };
            if score > best {
                (best, chosen) = (score, Some(lane));
            }
        }
        let first = chosen?;
        if first >= lanes.visible || board.lane(first).count_ones() == 2 {
            return chosen;
        }
        self.pairs.flag_size::<S, W>(board.simd, board.state(), 2);
        for lane in self.pairs.list::<8>(lanes.lane_count).iter().map(|&lane| usize::from(lane)) {
            let [one, other] = board.first_two(lane).map(|literal| lanes.home(literal));
            let score = self.weights[one].max(self.weights[other]) / 2.0;
            if score >= best && one.max(other) < lanes.visible {
                (best, chosen) = (score, Some(lane));
            }
        }
        chosen
    }
}
