//! What the harness finds.

use std::fmt;

/// What a propagator did in a test that it passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// How often it narrowed an argument or failed while one was open. 0 means that it never prunes.
    pub prunings: u64,
    /// How many explanations were verified.
    pub explanations: u64,
    /// How often it left a value that no solution uses, where no variable occurred twice and no
    /// condition applied. 0 means that it pruned all that it could.
    pub missed: u64,
}

/// The domains and choices on which a propagator went wrong, and how. It prints them.
#[derive(Clone, PartialEq, Eq)]
pub struct Counterexample(pub(super) String);

impl fmt::Display for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The same as `Display`, so that `unwrap` prints something readable.
impl fmt::Debug for Counterexample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Counterexample {}
