//! Objectives in order of importance, as costs to minimise one after another.
//!
//! Neighbours become the digits of one number where that fits, so that a search which is cut short
//! has improved all of them. Only objectives with huge ranges need a stage each.

use crate::model::{Expr, Model, Objective};

/// A merged cost stays below this, which leaves room for the sums that are made from it.
const LARGEST_MERGED: u64 = 1 << 53;

#[derive(Clone)]
pub(super) struct Stage {
    pub cost: Expr,
    /// What one unit of its most important objective adds to the cost.
    unit: i64,
}

impl Stage {
    /// The cost of the most important objective, in a solution whose whole cost is `cost`.
    pub fn leading_part(&self, cost: i64) -> i64 {
        cost.div_euclid(self.unit)
    }

    fn followed_by(&self, next: &Expr) -> Option<Stage> {
        let (low, high) = next.bounds();
        let radix = high.checked_sub(low)?.checked_add(1)?;
        let cost = (&self.cost * radix + (next - low)).checked().ok()?;
        let fits = cost.bounds().0.unsigned_abs().max(cost.bounds().1.unsigned_abs()) < LARGEST_MERGED;
        fits.then_some(Stage { cost, unit: self.unit.checked_mul(radix)? })
    }
}

pub(super) fn stages(model: &Model) -> Vec<Stage> {
    let mut stages: Vec<Stage> = Vec::new();
    for cost in model.objectives.iter().map(Objective::cost) {
        match stages.last().and_then(|last| last.followed_by(&cost)) {
            Some(merged) => *stages.last_mut().expect("it was merged with the last") = merged,
            None => stages.push(Stage { cost, unit: 1 }),
        }
    }
    stages
}
