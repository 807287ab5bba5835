//! How depth-first search and learning share the time.
//!
//! Depth-first search earns more when its tree is shrinking fast, and when the learner blames each
//! conflict on nearly all of its decisions. Such clauses seldom apply again, so the learner is then
//! only a slower depth-first search.

/// Depth-first search is doing well if the work left seems less than this many times the work so far.
pub(super) const GOOD_OUTLOOK: f64 = 300.0;
/// Neither search ever gets less than this.
const LEAST_SHARE: f64 = 0.06;
/// Depth-first search earns nothing at the first share of decisions blamed, and all at the second.
const BLAMED: [f64; 2] = [0.68, 0.83];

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
    let by_outlook: f64 = match outlook {
        ..15.0 => 0.8,
        ..150.0 => 0.4,
        _ => 0.0,
    };
    by_outlook.max((blamed - BLAMED[0]) / (BLAMED[1] - BLAMED[0])).clamp(LEAST_SHARE, 1.0 - LEAST_SHARE)
}
