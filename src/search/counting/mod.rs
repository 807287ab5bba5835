//! Counting, and what follows from it: uniform samples, and the share of solutions with each value.
//!
//! Components that nothing links multiply. Each is a `race` between enumeration and a `sweep`, which
//! merges the partial solutions that have the same completions:
//!
//! ```text
//! conditions ─▶ network ─▶ orders ─▶ tree ─▶ schedule ─┬─▶ sweep: layers of states, fewer by symmetry
//!                                                      └─▶ diagram: all the layers, for samples and shares
//! ```

mod components;
mod count;
mod cubes;
mod diagram;
mod layer;
mod long_sweep;
mod marginals;
mod meter;
mod network;
mod orders;
mod race;
mod rival;
mod samples;
mod schedule;
mod sweep;
mod symmetry;
mod tree;
mod trials;

use num_bigint::BigUint;

use super::searcher::{Searcher, Settings, Statistics};
use super::textbook::Backtracker;
use crate::compile::Plan;
use crate::engine::Stopped;
use crate::model::Model;
use components::{Component, components, undivided};
pub use count::Count;
pub(crate) use cubes::Part;
pub use marginals::Marginals;
use race::{Race, Tally};
use trials::Means;

/// The default budget for the cache, in bytes.
pub(crate) const MEMORY: usize = 1 << 30;

pub(super) struct Counter<'a> {
    pub settings: Settings<'a>,
    pub threads: usize,
    pub memory: usize,
    /// Told the share of the count that is done.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Counter<'_> {
    pub fn count(&self, model: &Model, part: Part) -> Count {
        if self.settings.search.is_textbook() {
            return self.count_by_textbook(model, part);
        }
        self.count_components(model, part, |_, _, _| Ok(()))
    }

    /// Shows each component that has solutions to `visit`, with its plan unless it is one free variable.
    fn count_components(
        &self,
        model: &Model,
        part: Part,
        mut visit: impl FnMut(&Component<'_>, Option<&Plan>, &Tally) -> Result<(), Stopped>,
    ) -> Count {
        let components = if self.settings.tracer.is_some() { undivided(model) } else { components(model) };
        let (mut factors, mut statistics, mut stopped) = (Vec::new(), Statistics::default(), None);
        for (place, component) in components.iter().enumerate() {
            // The largest is the one to share out, and any other may end the count at 0.
            let is_last = place + 1 == components.len();
            let mut tally = Tally::default();
            let counted = self.count_component(component, if is_last { part } else { Part::WHOLE }, &mut tally);
            let has_solutions = tally.solutions > BigUint::ZERO;
            stopped = counted
                .and_then(|plan| if has_solutions { visit(component, plan.as_ref(), &tally) } else { Ok(()) })
                .err();
            statistics += tally.statistics;
            // Until every component is known to have a solution, nothing is known of the whole.
            if !has_solutions || stopped.is_some() && !is_last {
                return Count { value: BigUint::ZERO, stopped, statistics };
            }
            factors.push(tally.solutions);
        }
        Count { value: product(&factors), stopped, statistics }
    }

    fn count_component(
        &self,
        component: &Component<'_>,
        part: Part,
        tally: &mut Tally,
    ) -> Result<Option<Plan>, Stopped> {
        if let Some(variable) = component.free_variable() {
            let size = component.model.declaration_of(variable).domain.size();
            tally.solutions = if component.model.is_visible(variable) { size } else { size.min(1) }.into();
            return Ok(None);
        }
        let plan = component.compile(&self.settings.limits)?;
        Race { settings: &self.settings, threads: self.threads, means: self.means(), part }
            .run(component, &plan, tally)?;
        Ok(Some(plan))
    }

    fn count_by_textbook(&self, model: &Model, part: Part) -> Count {
        let (mut solutions, mut statistics) = (0, Statistics::default());
        let outcome = Backtracker::new(model, None, &self.settings).and_then(|mut search| {
            search.keep_share(part.number, part.count);
            let outcome = search.count_rest(&mut solutions);
            statistics = search.statistics();
            outcome
        });
        Count { value: solutions.into(), stopped: outcome.err(), statistics }
    }

    fn means(&self) -> Means<'_> {
        Means { limits: &self.settings.limits, memory: self.memory, progress: self.progress }
    }
}

/// A balanced product keeps the big multiplications few.
fn product(factors: &[BigUint]) -> BigUint {
    match factors {
        [] => 1u8.into(),
        [only] => only.clone(),
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}

#[cfg(test)]
mod tests;
