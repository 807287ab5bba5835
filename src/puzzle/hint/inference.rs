//! One step of a solution path, and how hard it is.

use super::chain::{Chain, Grounds};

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
pub(super) struct Finding {
    pub variable: usize,
    pub value: i64,
    pub holds: bool,
    pub grounds: Grounds,
    /// The reasons that force it, together with the earlier steps.
    pub used: Vec<usize>,
}

impl Finding {
    pub fn new((variable, value): (usize, i64), holds: bool, chain: &Chain) -> Finding {
        Finding { variable, value, holds, grounds: chain.end.clone(), used: chain.used.clone() }
    }
}

/// All that follows from one reason.
pub(super) struct Inference {
    /// At least one.
    pub findings: Vec<Finding>,
    pub reasoning: Reasoning,
    /// The value that the first finding's variable is supposed to have, if one is.
    pub supposed: Option<i64>,
    /// How the first finding comes about.
    pub chain: Chain,
    /// How many things must be held in mind.
    pub weight: usize,
    /// It needs more reasons than its findings list, so all are to be cited.
    pub rests_on_all: bool,
}

impl Inference {
    pub fn difficulty(&self) -> f64 {
        1.0 + (self.weight.max(1) as f64).log2() + self.reasoning as u8 as f64
    }
}

/// From the difficulty of each step, to one decimal.
pub(super) fn difficulty(mut steps: Vec<f64>) -> f64 {
    steps.sort_by(|one, other| other.total_cmp(one));
    steps.truncate(HARDEST_STEPS);
    (steps.iter().fold(0.0, |sum, step| sum + step) / steps.len().max(1) as f64 * 10.0).round() / 10.0
}
