//! The result of counting.

use std::fmt;

use num_bigint::BigUint;

use crate::engine::Stopped;
use crate::search::Statistics;

/// A number of solutions, of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    pub(crate) value: BigUint,
    pub(crate) stopped: Option<Stopped>,
    pub(crate) statistics: Statistics,
}

impl Count {
    /// The number, if it is exact and fits.
    pub fn exact(&self) -> Option<u128> {
        u128::try_from(&self.value).ok().filter(|_| self.stopped.is_none())
    }

    /// What cut the count short, so that it is only a lower bound.
    pub fn stopped(&self) -> Option<Stopped> {
        self.stopped
    }

    /// How much searching it took.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}

/// The number, with "at least" before it if it is not exact.
impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.stopped.is_some() { "at least " } else { "" }, self.value)
    }
}
