//! The easiest next deduction, and the few rules and clues that force it.
//!
//! Every rule is compiled behind a switch, so a deduction made with some switches on follows from
//! those rules alone. Earlier steps are facts that need no reason.

mod bench;
mod lesson;
mod tutor;

pub(crate) use lesson::Lesson;
pub(crate) use tutor::Tutor;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reasoning {
    /// The reasons rule out values until the conclusion is left.
    Direct,
    /// Supposing otherwise leads straight to a contradiction.
    Supposition,
    /// Supposing otherwise fails in each of several cases.
    Cases,
}

/// That a variable has a value, or if not `holds`, that it does not.
pub(crate) struct Hint {
    pub variable: usize,
    pub value: i64,
    pub holds: bool,
    pub reasoning: Reasoning,
    pub rules: Vec<usize>,
    pub clues: Vec<usize>,
    /// How many rules, and clues that are more than a placed value, must be held in mind.
    pub weight: usize,
}

impl Hint {
    pub fn difficulty(&self) -> f64 {
        1.0 + (self.weight.max(1) as f64).log2() + self.reasoning as u8 as f64
    }
}

/// The mean of the five hardest steps, to one decimal.
pub(crate) fn difficulty(path: &[Hint]) -> f64 {
    let mut steps: Vec<f64> = path.iter().map(Hint::difficulty).collect();
    steps.sort_by(|one, other| other.total_cmp(one));
    steps.truncate(5);
    (steps.iter().fold(0.0, |sum, step| sum + step) / steps.len().max(1) as f64 * 10.0).round() / 10.0
}
