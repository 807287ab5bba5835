//! How depth-first search and learning share the time.
//!
//! Depth-first search earns more when its tree is shrinking fast, and when the learner blames each
//! conflict on nearly all of its decisions. Such clauses seldom apply again, so the learner is then
//! only a slower depth-first search.

/// Each search has its own engine. Beyond this much `Engine::size` in all, the least needed are left out.
pub(super) const ROOM: usize = 600_000;
/// Depth-first search is doing well if the work left seems less than this many times the work so far.
pub(super) const GOOD_OUTLOOK: f64 = 300.0;
/// Neither search ever gets less than this.
const LEAST_SHARE: f64 = 0.06;
/// Depth-first search earns nothing until this share of the decisions is blamed, and all from this one.
const LOW_BLAME: f64 = 0.68;
const HIGH_BLAME: f64 = 0.83;
/// An outlook, and the share that depth-first search earns if its own is better.
const SHARES_BY_OUTLOOK: [(f64, f64); 2] = [(15.0, 0.8), (150.0, 0.4)];

/// A search's work and progress at the end of each of its turns.
#[derive(Default)]
pub(super) struct History(Vec<(u64, f64)>);

impl History {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn record(&mut self, work: u64, progress: f64) {
        self.0.push((work, progress));
    }

    /// The progress in the second half of the work so far.
    pub fn recent_gain(&self) -> f64 {
        let Some(&(work, progress)) = self.0.last() else { return 0.0 };
        progress - self.0[self.0.partition_point(|turn| turn.0 <= work / 2).saturating_sub(1)].1
    }

    /// The work still to do, at the pace of the second half of the work so far.
    pub fn remaining_work(&self) -> f64 {
        let Some(&(work, progress)) = self.0.last() else { return f64::INFINITY };
        let (earlier_work, earlier) = self.0.iter().copied().rfind(|turn| turn.0 <= work / 2).unwrap_or_default();
        let remaining = (1.0 - progress) / (progress - earlier) * (work - earlier_work) as f64;
        if progress > earlier { remaining } else { f64::INFINITY }
    }
}

/// `outlook` is the depth-first work still to do, as a multiple of all the work so far.
pub(super) fn depth_first_share(outlook: f64, blamed: f64) -> f64 {
    let by_outlook = SHARES_BY_OUTLOOK.iter().find(|step| outlook < step.0).map_or(0.0, |step| step.1);
    by_outlook.max((blamed - LOW_BLAME) / (HIGH_BLAME - LOW_BLAME)).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE)
}
