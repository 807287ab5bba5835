//! When linear programming runs in a search without an objective.
//!
//! A dive begins before the first decision, and goes on at each node while the work stays within a
//! share of the learner's. That share grows with the part of the dives' conflicts that the program found.

/// The conflicts before the first dive.
const FIRST_DUE: u64 = 100;
/// The least and the greatest share of the learner's work.
const SHARE: [f64; 2] = [0.02, 0.9];
/// What is assumed before any dive: of so many conflicts, the program found so many.
const PRIOR: [f64; 2] = [20.0, 10.0];
/// A dive that has begun may overdraw by this part of its share.
const OVERDRAFT: f64 = 1.05;

pub(super) struct Dives {
    /// Without this, the order of the decisions is not the program's to choose, and a dive ends at the top.
    pub may_branch: bool,
    due: u64,
    is_under_way: bool,
    /// The learner's conflicts at the last look.
    failures: u64,
    conflicts: f64,
    refutations: f64,
}

impl Dives {
    pub fn new(may_branch: bool) -> Dives {
        let [conflicts, refutations] = PRIOR;
        Dives { may_branch, due: FIRST_DUE, is_under_way: false, failures: 0, conflicts, refutations }
    }

    pub fn postpone(&mut self, failures: u64) {
        (self.due, self.is_under_way) = (failures + FIRST_DUE, false);
    }

    /// Whether to solve this node. `work` is the learner's, and includes `own_work`.
    #[inline]
    pub fn is_due(&mut self, at_top: bool, failures: u64, own_work: u64, work: u64) -> bool {
        if !self.is_under_way && (!at_top || failures < self.due) {
            return false;
        }
        let new_conflicts = failures - std::mem::replace(&mut self.failures, failures);
        self.conflicts += if self.is_under_way { new_conflicts as f64 } else { 0.0 };
        let share = (self.refutations / self.conflicts).powi(2).clamp(SHARE[0], SHARE[1]);
        let allowed = work as f64 * share * if self.is_under_way { OVERDRAFT } else { 1.0 };
        self.is_under_way = own_work as f64 <= allowed && (at_top || self.may_branch);
        self.is_under_way
    }

    /// A node has been solved.
    pub fn record(&mut self, is_refuted: bool) {
        self.refutations += f64::from(is_refuted);
        if !self.may_branch {
            (self.due, self.is_under_way) = (self.failures * 2, false);
        }
    }
}
