//! When a learner restarts, and when it forgets clauses.
//!
//! Restarts follow the sequence of Luby, Sinclair and Zuckerman (Information Processing Letters 47, 1993).

/// Conflicts for each step of Luby's sequence.
const RESTART_UNIT: u64 = 50;
/// Conflicts between reductions: at first, how many more each time, and at most.
const FIRST_REDUCTION: u64 = 2000;
const REDUCTION_STEP: u64 = 300;
const LONGEST_BETWEEN_REDUCTIONS: u64 = 30_000;

/// All times are counts of conflicts.
pub(super) struct Restarts {
    pub count: u64,
    next: u64,
    next_reduction: u64,
    reduction_interval: u64,
}

impl Restarts {
    pub fn new(now: u64) -> Restarts {
        Restarts {
            count: 0,
            next: now + RESTART_UNIT,
            next_reduction: now + FIRST_REDUCTION,
            reduction_interval: FIRST_REDUCTION,
        }
    }

    #[inline]
    pub fn is_due(&self, now: u64) -> bool {
        now >= self.next
    }

    pub fn restart(&mut self, now: u64) {
        self.count += 1;
        self.next = now + RESTART_UNIT * luby(self.count + 1);
    }

    pub fn is_reduction_due(&self, now: u64) -> bool {
        now >= self.next_reduction
    }

    pub fn reduce(&mut self, now: u64) {
        self.reduction_interval = (self.reduction_interval + REDUCTION_STEP).min(LONGEST_BETWEEN_REDUCTIONS);
        self.next_reduction = now + self.reduction_interval;
    }

    pub fn never_reduce(&mut self) {
        self.next_reduction = u64::MAX;
    }
}

/// 1, 1, 2, 1, 1, 2, 4, …, counted from 1.
fn luby(number: u64) -> u64 {
    let half = 1 << number.ilog2();
    if number == 2 * half - 1 { half } else { luby(number - half + 1) }
}
