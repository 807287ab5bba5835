//! When a weighted search goes back to the top: its first choices were made before it knew any weights.
//!
//! The runs grow geometrically (Walsh, "Search in a small world", 1999), so all those given up cost a
//! third of the last. The values already refuted at the top stay out.

const FIRST_RUN: u64 = 100;
const GROWTH: u64 = 4;

/// The default never restarts, which also keeps a search from finding a solution twice.
#[derive(Default)]
pub(super) struct GeometricRestarts {
    /// In failures: the length of this run, and what it has left.
    length: u64,
    left: u64,
}

impl GeometricRestarts {
    pub const FIRST: GeometricRestarts = GeometricRestarts { length: FIRST_RUN, left: FIRST_RUN };

    /// Counts a failure, and says whether that ends the run.
    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        let is_due = self.left == 1;
        self.length *= if is_due { GROWTH } else { 1 };
        self.left = if is_due { self.length } else { self.left.saturating_sub(1) };
        is_due
    }
}
