//! Cuts a search into pieces, for threads or machines to share.

use std::collections::VecDeque;

use num_bigint::BigUint;

use crate::compile::Plan;
use crate::engine::{Atom, Limits, Stopped, Var};

/// One of several disjoint shares of some work, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub number: usize,
    pub count: usize,
}

impl Part {
    pub const WHOLE: Part = Part { number: 0, count: 1 };

    pub fn includes(self, item: usize) -> bool {
        item % self.count == self.number
    }

    /// How many of so many items it includes.
    pub fn of(self, items: BigUint) -> BigUint {
        (items + (self.count - 1 - self.number)) / self.count
    }
}

/// Disjoint sets of assumptions that cover every solution, found breadth first. They depend on
/// nothing but the plan and `wanted`.
pub(super) fn cubes(plan: &Plan, wanted: usize, limits: &Limits) -> Result<Vec<Vec<Atom>>, Stopped> {
    let mut engine = plan.engine.clone();
    engine.limits.clone_from(limits);
    let (mut open, mut complete) = (VecDeque::from([Vec::new()]), Vec::new());
    for _ in 0..wanted * 16 {
        let wants_more = open.len() + complete.len() < wanted;
        let Some(cube) = wants_more.then(|| open.pop_front()).flatten() else { break };
        engine.undo_to(0);
        engine.open_level();
        if cube.iter().any(|&atom| engine.domains.decide(atom, 0).is_err()) || !engine.propagate()? {
            continue;
        }
        let domains = &engine.domains;
        let candidates = plan.visible.iter().copied().filter(|&variable| !domains.is_fixed(variable));
        let branches = |variable: Var| match (domains.min(variable), domains.max(variable)) {
            _ if domains.extent(variable).is_narrow() => {
                domains.values(variable).map(|value| domains.equal(variable, value)).collect()
            }
            (min, max) => [true, false]
                .map(|low| domains.at_most(variable, min + (max.abs_diff(min) / 2) as i64).signed(low))
                .to_vec(),
        };
        match candidates.min_by_key(|&variable| domains.size(variable)).map(branches) {
            Some(atoms) => open.extend(atoms.into_iter().map(|atom| [&cube[..], &[atom]].concat())),
            None => complete.push(cube),
        }
    }
    Ok(open.into_iter().chain(complete).collect())
}
