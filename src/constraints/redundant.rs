//! Marks a constraint that the conditions beside it already imply.

use std::sync::Arc;

use crate::engine::{Domains, Propagator, Var};
use crate::model::{Constraint, Expr};

/// Its propagator only adds strength, so the engine rests it while it prunes nothing.
pub(crate) struct Redundant(pub Arc<dyn Constraint>);

pub(super) fn redundant(constraint: impl Constraint, arguments: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
    Expr::holds(Redundant(Arc::new(constraint)), arguments).implied()
}

impl Constraint for Redundant {
    fn check(&self, values: &[i64]) -> bool {
        self.0.check(values)
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        self.0.propagator(arguments, domains)
    }
}
