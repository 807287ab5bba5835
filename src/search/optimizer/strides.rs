//! Stride scheduling (Waldspurger and Weihl, 1995): takers get work in proportion to their priorities.

/// Each taker's work so far, with each part divided by the priority that it then had.
#[derive(Default)]
pub(super) struct Strides(Vec<f64>);

impl Strides {
    /// Adds a taker, whose first turn comes once the others' clocks have gone on by `delay`.
    pub fn add(&mut self, delay: f64) {
        self.0.push(self.0.iter().copied().reduce(f64::min).unwrap_or(0.0) + delay);
    }

    pub fn next(&self) -> usize {
        (0..self.0.len()).min_by(|&one, &other| self.0[one].total_cmp(&self.0[other])).expect("there is a taker")
    }

    /// A taker with a priority of 0 gets no more turns.
    pub fn charge(&mut self, taker: usize, work: u64, priority: f64) {
        self.0[taker] += work.max(1) as f64 / priority;
    }
}
