//! Keeps two searches of one plan from reporting the same solution.

use rustc_hash::FxHashSet;

use crate::compile::Plan;

/// Once depth-first search has found this many solutions, learning cannot keep up.
const PLENTY: usize = 32;

#[derive(Default)]
pub(super) struct Ledger {
    /// Solutions that are never wanted, in this search or a later one.
    pub unwanted: Vec<Vec<i64>>,
    /// The visible values of the solutions reported while both searches were running.
    reported: FxHashSet<Vec<i64>>,
    found_depth_first: usize,
}

impl Ledger {
    pub fn start(&mut self) {
        self.reported.clear();
        self.found_depth_first = 0;
    }

    pub fn is_unwanted(&self, plan: &Plan, values: &[i64]) -> bool {
        self.unwanted.iter().any(|unwanted| plan.same_solution(unwanted, values))
    }

    pub fn has_plenty(&self) -> bool {
        self.found_depth_first >= PLENTY
    }

    /// Whether a solution is new. After plenty, only depth-first search runs, which never repeats itself.
    pub fn enter(&mut self, plan: &Plan, values: &[i64], by_learner: bool) -> bool {
        let visible = plan.visible_part(values);
        if self.has_plenty() {
            return !self.reported.contains(&visible);
        }
        self.found_depth_first += usize::from(!by_learner);
        self.reported.insert(visible)
    }

    /// In an order that is the same on every machine.
    pub fn reported(&self) -> Vec<&Vec<i64>> {
        let mut reported: Vec<_> = self.reported.iter().collect();
        reported.sort_unstable();
        reported
    }
}
