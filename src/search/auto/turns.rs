//! Whose turn it is, and for how long.

use crate::search::learner::Learner;
use crate::search::searcher::{Searcher, Statistics};
use crate::search::shares::{History, depth_first_share};

/// The least work for a turn of each search together.
const SHORTEST_ROUND: u64 = 100_000;
/// Later rounds add one part in this many to the work so far.
const ROUNDS_PER_DOUBLING: u64 = 4;
/// A search with fewer failures than this, plus one for every few nodes, is only long, not hard.
const FEW_FAILURES: u64 = 16;
const NODES_PER_FAILURE: u64 = 4;
/// The work after which such a search is looked at again.
const EXTENSION: u64 = 12_500;

#[derive(Default)]
pub(super) struct Turns {
    pub is_learning: bool,
    /// When the turn ends, in the work of the search whose turn it is.
    pub end: u64,
    /// What had been done at the start: by both searches, and by depth-first search.
    earlier_work: u64,
    earlier_depth_first: (u64, Statistics),
    history: History,
}

impl Turns {
    /// One endless turn for the learner.
    pub fn learner_alone(work: u64) -> Turns {
        Turns { is_learning: true, end: u64::MAX, earlier_work: work, ..Turns::default() }
    }

    pub fn with_head_start(depth_first: &dyn Searcher, head_start: u64, work: u64) -> Turns {
        Turns {
            end: depth_first.work().saturating_add(head_start),
            earlier_work: work,
            earlier_depth_first: (depth_first.work(), depth_first.statistics()),
            ..Turns::default()
        }
    }

    pub fn is_first(&self) -> bool {
        self.history.is_empty()
    }

    /// Lengthens the head start of a search that seldom fails. False if it fails often.
    pub fn extend_if_easy(&mut self, depth_first: &dyn Searcher) -> bool {
        let (now, before) = (depth_first.statistics(), self.earlier_depth_first.1);
        let is_easy = now.failures - before.failures < FEW_FAILURES + (now.nodes - before.nodes) / NODES_PER_FAILURE;
        if is_easy {
            self.end = depth_first.work() + EXTENSION;
        }
        is_easy
    }

    /// The depth-first work still to do at its recent pace, as a multiple of all the `work` so far.
    pub fn outlook(&self, work: u64) -> f64 {
        self.history.remaining_work() / (work - self.earlier_work).max(1) as f64
    }

    /// Gives the other search its turn.
    pub fn change(&mut self, depth_first: &dyn Searcher, learner: &Learner<'_>, work: u64) {
        if !self.is_learning {
            self.history.record(depth_first.work() - self.earlier_depth_first.0, depth_first.progress());
        }
        let round = ((work - self.earlier_work) / ROUNDS_PER_DOUBLING).max(SHORTEST_ROUND) as f64;
        let share = depth_first_share(self.outlook(work), learner.share_blamed());
        self.is_learning = !self.is_learning;
        self.end = if self.is_learning {
            learner.work() + (round * (1.0 - share)) as u64
        } else {
            depth_first.work() + (round * share) as u64
        };
    }
}
