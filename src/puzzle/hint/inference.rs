//! One step of a solution path, and how hard it is.

/// A puzzle is as hard as the mean of this many of its hardest steps.
const HARDEST_STEPS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reasoning {
    /// The reasons rule out values until the conclusion is left.
    Direct,
    /// Supposing otherwise leads straight to a contradiction.
    Supposition,
    /// Supposing otherwise fails in each of several cases.
    Cases,
}

/// That a variable has a value, or if not `holds`, that it does not.
#[derive(Clone)]
pub(super) struct Inference {
    pub variable: usize,
    pub value: i64,
    pub holds: bool,
    pub reasoning: Reasoning,
    pub rules: Vec<usize>,
    pub clues: Vec<usize>,
    /// How many rules, and clues that are more than a placed value, must be held in mind.
    pub weight: usize,
}

impl Inference {
    pub fn difficulty(&self) -> f64 {
        1.0 + (self.weight.max(1) as f64).log2() + self.reasoning as u8 as f64
    }
}

/// To one decimal.
pub(super) fn difficulty(path: &[Inference]) -> f64 {
    let mut steps: Vec<f64> = path.iter().map(Inference::difficulty).collect();
    steps.sort_by(|one, other| other.total_cmp(one));
    steps.truncate(HARDEST_STEPS);
    (steps.iter().fold(0.0, |sum, step| sum + step) / steps.len().max(1) as f64 * 10.0).round() / 10.0
}
