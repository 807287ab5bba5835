//! A constraint that is stated only for its pruning.

use crate::engine::{Domains, Propagator, Var};
use crate::model::Constraint;

/// Follows from the constraints that it is conjoined with, so search may skip it while it does not pay.
pub(crate) struct Implied(pub(super) Box<dyn Constraint>);

impl Constraint for Implied {
    fn check(&self, values: &[i64]) -> bool {
        self.0.check(values)
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        self.0.propagator(arguments, domains)
    }
}
