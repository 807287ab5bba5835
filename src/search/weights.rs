//! How much each variable has had to do with recent failures.
//!
//! Depth-first search divides domain sizes by these weights, which is dom/wdeg (Boussemart et al.,
//! ECAI 2004), and so does the dense kernel. The learner keeps them in a heap, which is VSIDS.

use num_traits::Float;

/// The dense kernel's are `f32`, of which a vector register holds more.
pub(super) struct FailureWeights<F = f64> {
    weights: Vec<F>,
    /// What a failure adds now.
    increment: F,
}

impl<F: Float> FailureWeights<F> {
    pub fn new(weights: Vec<F>) -> FailureWeights<F> {
        FailureWeights { weights, increment: F::one() }
    }

    /// The weights start again from these.
    pub fn reset(&mut self, first: impl IntoIterator<Item = F>) {
        self.weights.iter_mut().zip(first).for_each(|(weight, first)| *weight = first);
        self.increment = F::one();
    }

    pub fn push(&mut self) {
        self.weights.push(F::zero());
    }

    #[inline]
    pub fn all(&self) -> &[F] {
        &self.weights
    }

    /// As if the variable had just failed once more, so that it is never 0.
    #[inline]
    pub fn smoothed(&self, slot: usize) -> F {
        self.weights[slot] + self.increment
    }

    /// Adds this share of what a failure does.
    #[inline]
    pub fn bump(&mut self, slot: usize, share: F) {
        self.weights[slot] = self.weights[slot] + self.increment * share;
    }

    /// Makes later failures count for `growth` times as much. Weights are scaled down before they can
    /// overflow, and a positive one stays positive.
    #[inline]
    pub fn age(&mut self, growth: F) {
        self.increment = self.increment * growth;
        if self.increment > F::max_value().sqrt() {
            let least = F::min_positive_value() / F::epsilon();
            for weight in self.weights.iter_mut().filter(|weight| **weight > F::zero()) {
                *weight = (*weight / self.increment).max(least);
            }
            self.increment = F::one();
        }
    }
}
