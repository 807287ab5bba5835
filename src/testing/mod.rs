//! Tests a constraint's propagator and its explanations against [`Constraint::check`] alone.
//!
//! The [`Harness`] draws small random domains, finds their solutions by brute force, and then makes
//! and undoes random choices. No solution may be lost, and each explanation must hold and must
//! force what it explains. The domains have holes, negative values, spans of 63, 64 and 65, and
//! wide bounds; arguments may be constants, offsets of a variable, or one variable twice; and the
//! constraint may stand under a condition.
//!
//! ```
//! use csp::propagation::{Domains, Outcome, Propagator, Var, Wake};
//! use csp::{Constraint, testing::Harness};
//!
//! struct AtMost;
//!
//! impl Constraint for AtMost {
//!     fn check(&self, values: &[i64]) -> bool {
//!         values[0] <= values[1]
//!     }
//!
//!     fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
//!         Some(Box::new(OffByOne(arguments[0], arguments[1])))
//!     }
//! }
//!
//! #[derive(Clone)]
//! struct OffByOne(Var, Var);
//!
//! impl Propagator for OffByOne {
//!     fn watches(&self) -> Vec<(Var, Wake)> {
//!         vec![(self.0, Wake::Min), (self.1, Wake::Max)]
//!     }
//!
//!     fn propagate(&mut self, domains: &mut Domains) -> Outcome {
//!         domains.set_max(self.0, domains.max(self.1) - 1)
//!     }
//! }
//!
//! let counterexample = Harness::new(2..=2).verify(AtMost).unwrap_err();
//! assert!(counterexample.to_string().contains("loses the solution"));
//! ```

mod instance;
mod report;
mod residual;
#[cfg(test)]
mod tests;
mod trial;

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::constraints::Enforced;
use crate::engine::{Atom, Propagator};
use crate::model::Constraint;
use instance::Instance;
pub use report::{Counterexample, Report};
use trial::Trial;

/// The values that arguments take unless the harness is told otherwise.
const USUAL_VALUES: RangeInclusive<i64> = -300..=300;

/// A repeatable random test of one constraint. The [module's page](self) has an example.
#[derive(Clone, Debug)]
#[must_use]
pub struct Harness {
    lengths: RangeInclusive<usize>,
    /// For one position or for all. The last that applies counts.
    ranges: Vec<(Option<usize>, RangeInclusive<i64>)>,
    rounds: u32,
    seed: u64,
}

impl Harness {
    /// A test with this many arguments, each between -300 and 300.
    ///
    /// # Panics
    ///
    /// If the range is empty.
    pub fn new(arguments: RangeInclusive<usize>) -> Harness {
        assert!(!arguments.is_empty(), "the range of argument counts is empty");
        Harness { lengths: arguments, ranges: Vec::new(), rounds: 500, seed: 0 }
    }

    /// Keeps every argument within these values, such as `0..=1` for conditions.
    ///
    /// # Panics
    ///
    /// If the range is empty or leaves 32 bits.
    pub fn values(self, values: RangeInclusive<i64>) -> Harness {
        self.with_range(None, values)
    }

    /// Like [`values`](Self::values), for the argument at one position, counted from 0.
    pub fn values_at(self, position: usize, values: RangeInclusive<i64>) -> Harness {
        self.with_range(Some(position), values)
    }

    /// How many sets of domains to draw; 500 by default.
    pub fn rounds(self, rounds: u32) -> Harness {
        Harness { rounds, ..self }
    }

    /// Draws other domains and choices.
    pub fn seed(self, seed: u64) -> Harness {
        Harness { seed, ..self }
    }

    /// Runs the test, and stops at the first fault.
    pub fn verify(&self, constraint: impl Constraint) -> Result<Report, Counterexample> {
        self.verify_shared(&(Arc::new(constraint) as _))
    }
}

impl Harness {
    pub(crate) fn verify_shared(&self, constraint: &Arc<dyn Constraint>) -> Result<Report, Counterexample> {
        self.run(&**constraint, true, |Instance { arguments, guard, domains, .. }| {
            let enforced = Enforced::new(Arc::clone(constraint), arguments.clone(), true, *guard, domains);
            Some((enforced.prunes(), Box::new(enforced)))
        })
    }

    /// For a propagator that runs without `check` behind it, and so must reject non-solutions itself.
    #[cfg(test)]
    pub(crate) fn verify_alone(&self, constraint: &dyn Constraint) -> Result<Report, Counterexample> {
        self.run(constraint, false, |instance| {
            Some((true, constraint.propagator(&instance.arguments, &instance.domains)?))
        })
    }

    /// `build` also says whether the pruning is the constraint's own, which alone is reported.
    fn run(
        &self,
        constraint: &dyn Constraint,
        may_guard: bool,
        build: impl Fn(&Instance) -> Option<(bool, Box<dyn Propagator>)>,
    ) -> Result<Report, Counterexample> {
        let (mut random, mut report) = (ChaCha8Rng::seed_from_u64(self.seed), Report::default());
        for _ in 0..self.rounds {
            let length = random.random_range(self.lengths.clone());
            let ranges: Vec<_> = (0..length).map(|position| self.range_at(position)).collect();
            let instance = Instance::draw(&ranges, may_guard && random.random_bool(0.3), &mut random);
            residual::verify(constraint, &instance, &mut random.clone())?;
            let Some((is_own, propagator)) = build(&instance) else { continue };
            let found = Trial::new(&instance, constraint, propagator).run(&mut random)?;
            report.explanations += found.explanations;
            if is_own && instance.guard == Atom::TRUE {
                report.prunings += found.prunings;
            }
            if instance.is_plain() {
                report.missed += found.missed;
            }
        }
        Ok(report)
    }

    fn with_range(mut self, position: Option<usize>, values: RangeInclusive<i64>) -> Harness {
        let fits = [values.start(), values.end()].iter().all(|&&end| i32::try_from(end).is_ok());
        assert!(fits && !values.is_empty(), "the values {values:?} are none, or leave 32 bits");
        self.ranges.push((position, values));
        self
    }

    fn range_at(&self, position: usize) -> RangeInclusive<i64> {
        let given = self.ranges.iter().rfind(|(place, _)| place.is_none_or(|place| place == position));
        given.map_or(USUAL_VALUES, |(_, range)| range.clone())
    }
}

/// The rounds of one of this crate's own property tests, which `CSP_ROUNDS` multiplies.
#[cfg(test)]
pub(crate) fn scaled(rounds: u32) -> u32 {
    rounds * std::env::var("CSP_ROUNDS").map_or(1, |factor| factor.parse().expect("a number"))
}
