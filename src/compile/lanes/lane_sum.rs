//! A sum over the lanes of a small problem.

/// With no more variables than this, quick nodes gain more than stronger filters do.
pub(super) const MOST_VARIABLES: usize = 32;

/// A weighted sum of the positions of lanes' bits, and two bounds on it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LaneSum {
    /// A bit for each lane that has a factor.
    pub lanes: u64,
    pub low: i64,
    pub high: i64,
    /// The bounds are equal, and each factor is 1 or -1.
    pub is_plain_equation: bool,
    pub factors: Factors,
}

/// By lane.
pub(super) type Factors = [i64; MOST_VARIABLES];

impl LaneSum {
    /// With its first factor positive, so that a sum and its mirror image are one.
    pub(super) fn new(factors: Factors, low: i64, high: i64) -> LaneSum {
        let sign = factors.iter().find(|&&factor| factor != 0).map_or(1, |factor| factor.signum());
        LaneSum {
            lanes: factors.iter().rev().fold(0, |set, &factor| set << 1 | u64::from(factor != 0)),
            low: (sign * low).min(sign * high),
            high: (sign * low).max(sign * high),
            is_plain_equation: low == high && factors.iter().all(|factor| factor.abs() <= 1),
            factors: factors.map(|factor| sign * factor),
        }
    }

    #[inline(always)]
    pub fn factor(&self, lane: usize) -> i64 {
        self.factors[lane % MOST_VARIABLES]
    }
}
