//! One tour through every index of a list of successors.

mod reachability;
mod subtours;

use super::redundant::redundant;
use super::residuals::OpenPaths;
use crate::engine::{Domains, Propagator, Var};
use crate::model::{Constraint, Expr, Interval, Registry, Residual};

pub(super) fn register(registry: &mut Registry) {
    registry.define("circuit(successor...)", "following the successors visits every index in one cycle", |arguments| {
        let start = arguments.first_index(0)?;
        Ok(circuit(&arguments.list(0)?.into_iter().map(|next| next - start).collect::<Vec<_>>()))
    });
}

/// With nodes counted from 0.
pub(crate) fn circuit(successors: &[Expr]) -> Expr {
    let inside = successors.iter().map(|next| next.is_in(0..successors.len() as i64));
    let whole = [Expr::all_different(successors), Expr::holds(Circuit, successors), redundant(Reachable, successors)];
    Expr::all(inside.chain(whole))
}

pub(crate) struct Circuit;

impl Constraint for Circuit {
    fn check(&self, values: &[i64]) -> bool {
        let step = |&node: &i64| values.get(usize::try_from(node).ok()?).copied();
        let mut tour = std::iter::successors(step(&0), step).take(values.len());
        values.is_empty() || tour.position(|node| node == 0) == Some(values.len() - 1)
    }

    fn residual(&self, order: &[usize], bounds: &[Interval]) -> Option<Box<dyn Residual>> {
        Some(Box::new(OpenPaths::along(order, bounds)?))
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(subtours::Subtours { successors: arguments.into() }))
    }
}

/// The same constraint, with its dearer propagator.
struct Reachable;

impl Constraint for Reachable {
    fn check(&self, values: &[i64]) -> bool {
        Circuit.check(values)
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(reachability::Reachability::new(arguments, domains)?))
    }
}
