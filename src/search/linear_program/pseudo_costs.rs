//! Chooses a fractional column by how much branching on it has raised the bound before (Bénichou et
//! al., 1971), with the product rule of Achterberg ("Constraint integer programming", 2007).

/// Keeps a direction that gains nothing from wiping out the product.
const LEAST_GAIN: f64 = 1e-6;

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

/// By column, downwards and upwards.
pub(super) struct PseudoCosts {
    gains: Vec<[Mean; 2]>,
    overall: [Mean; 2],
}

impl PseudoCosts {
    pub fn new(column_count: usize) -> PseudoCosts {
        PseudoCosts { gains: vec![Default::default(); column_count], overall: [Mean { sum: 1.0, count: 1.0 }; 2] }
    }

    /// Moving the column by `step` raised the bound by `gain`.
    pub fn record(&mut self, column: usize, step: f64, gain: f64) {
        let side = usize::from(step > 0.0);
        for mean in [&mut self.gains[column][side], &mut self.overall[side]] {
            mean.sum += gain.max(0.0) / step.abs();
            mean.count += 1.0;
        }
    }

    /// For a column that is this far above a whole number.
    pub fn score(&self, column: usize, fraction: f64) -> f64 {
        let rate = |side: usize| {
            let mean = if self.gains[column][side].count > 0.0 { self.gains[column][side] } else { self.overall[side] };
            mean.sum / mean.count
        };
        (rate(0) * fraction).max(LEAST_GAIN) * (rate(1) * (1.0 - fraction)).max(LEAST_GAIN)
    }
}
