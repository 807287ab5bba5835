//! How much each variable has had to do with recent failures.
//!
//! Depth-first search divides domain sizes by these weights, which is dom/wdeg (Boussemart et al.,
//! ECAI 2004). The learner keeps them in a heap, which is VSIDS.

/// Weights are scaled down before they can overflow.
const LARGEST_INCREMENT: f64 = 1e100;

pub(super) struct FailureWeights {
    weights: Vec<f64>,
    /// What a failure adds now.
    increment: f64,
}

impl FailureWeights {
    pub fn new(weights: Vec<f64>) -> FailureWeights {
        FailureWeights { weights, increment: 1.0 }
    }

    pub fn reset(&mut self) {
        self.weights.fill(0.0);
        self.increment = 1.0;
    }

    pub fn push(&mut self) {
        self.weights.push(0.0);
    }

    #[inline]
    pub fn of(&self, slot: usize) -> f64 {
        self.weights[slot]
    }

    /// As if the variable had just failed once more, so that it is never 0.
    #[inline]
    pub fn smoothed(&self, slot: usize) -> f64 {
        self.weights[slot] + self.increment
    }

    #[inline]
    pub fn bump(&mut self, slot: usize) {
        self.bump_by(slot, 1.0);
    }

    /// Adds this share of what a failure does.
    #[inline]
    pub fn bump_by(&mut self, slot: usize, share: f64) {
        self.weights[slot] += self.increment * share;
    }

    /// Makes later failures count for `growth` times as much.
    #[inline]
    pub fn age(&mut self, growth: f64) {
        self.increment *= growth;
        if self.increment > LARGEST_INCREMENT {
            self.weights.iter_mut().for_each(|weight| *weight /= self.increment);
            self.increment = 1.0;
        }
    }
}
