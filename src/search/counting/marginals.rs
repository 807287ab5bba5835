//! For each variable, the share of the solutions that has each value.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::diagram::Diagram;
use super::meter::{Halt, Meter, Metered};
use super::network::View;
use super::{Count, Counter, Part};
use crate::compile::Plan;
use crate::engine::Stopped;
use crate::model::{Expr, Model};
use crate::search::searcher::{Searcher, Step};

/// What listing one value takes.
const BYTES_PER_VALUE: u64 = 256;

/// Values, ascending, each with the number of its component's solutions that have it, which is not 0.
type Distribution = Vec<(i64, BigUint)>;

/// How the solutions divide among the values of each visible variable. [`Solver::marginals`] makes it.
///
/// [`Solver::marginals`]: crate::Solver::marginals
#[derive(Clone, Debug)]
pub struct Marginals {
    pub(crate) model: Arc<Model>,
    count: Count,
    /// By variable; empty for a hidden one.
    distributions: Vec<Distribution>,
}

impl Marginals {
    /// The number of solutions, which is exact.
    pub fn count(&self) -> &Count {
        &self.count
    }

    /// Each value that a variable has in some solution, ascending, with the share of the solutions that
    /// have it. It is empty for a hidden variable, and for whatever is not a variable of the model.
    pub fn shares(&self, variable: &Expr) -> Vec<(i64, f64)> {
        self.own(variable).map_or(Vec::new(), |variable| self.shares_of(variable))
    }

    /// Like [`shares`](Self::shares), with the exact number of solutions that have each value.
    pub fn counts(&self, variable: &Expr) -> Vec<(i64, Count)> {
        self.own(variable).map_or(Vec::new(), |variable| self.counts_of(variable))
    }

    fn own(&self, variable: &Expr) -> Option<usize> {
        let number = variable.as_variable()?;
        (variable.is_usable_in(self.model.identity()) && number < self.distributions.len()).then_some(number)
    }

    pub(crate) fn shares_of(&self, variable: usize) -> Vec<(i64, f64)> {
        let total: BigUint = self.distributions[variable].iter().map(|entry| &entry.1).sum();
        self.distributions[variable].iter().map(|(value, count)| (*value, ratio(count, &total))).collect()
    }

    pub(crate) fn counts_of(&self, variable: usize) -> Vec<(i64, Count)> {
        let total: BigUint = self.distributions[variable].iter().map(|entry| &entry.1).sum();
        let whole = |own: &BigUint| Count { value: &self.count.value / &total * own, ..self.count.clone() };
        self.distributions[variable].iter().map(|(value, count)| (*value, whole(count))).collect()
    }
}

/// Either number may be too large for a float.
fn ratio(part: &BigUint, whole: &BigUint) -> f64 {
    let leading = |number: &BigUint| {
        let dropped = number.bits().saturating_sub(64);
        (u64::try_from(number >> dropped).unwrap_or(u64::MAX) as f64, dropped as f64)
    };
    let ((part, part_dropped), (whole, whole_dropped)) = (leading(part), leading(whole));
    part / whole * (part_dropped - whole_dropped).exp2()
}

impl Counter<'_> {
    pub fn marginals(&self, model: &Arc<Model>) -> Result<Marginals, Stopped> {
        let mut distributions = vec![Vec::new(); model.variable_count()];
        let mut values_left = self.memory.max(super::MEMORY) as u64 / BYTES_PER_VALUE;
        let count = self.count_components(model, Part::WHOLE, |component, plan, tally| {
            let found = match (plan, self.diagram(tally)?) {
                (Some(_), Some(diagram)) => self.read_distributions(&diagram).map_err(Halt::stopped)?,
                (Some(plan), None) => self.list_distributions(plan, values_left)?,
                (None, _) if !model.is_visible(component.variables[0]) => Vec::new(),
                (None, _) if tally.solutions > values_left.into() => return Err(Stopped::Cache),
                (None, _) => {
                    let values = model.declaration_of(component.variables[0]).domain.values();
                    vec![values.map(|value| (value, 1u8.into())).collect()]
                }
            };
            for (&variable, distribution) in
                component.variables.iter().zip(found).filter(|found| model.is_visible(*found.0))
            {
                values_left = values_left.saturating_sub(distribution.len() as u64);
                distributions[variable] = distribution;
            }
            Ok(())
        });
        if count.value == BigUint::ZERO {
            distributions.fill(Vec::new());
        }
        count.stopped.map_or(Ok(Marginals { model: Arc::clone(model), count, distributions }), Err)
    }

    fn list_distributions(&self, plan: &Plan, most_values: u64) -> Result<Vec<Distribution>, Stopped> {
        let (mut search, mut tallies) = (self.lister(plan), FxHashMap::<(usize, i64), u64>::default());
        while search.advance(u64::MAX)? == Step::Solution {
            search.values().iter().copied().enumerate().for_each(|literal| *tallies.entry(literal).or_default() += 1);
            if tallies.len() as u64 > most_values {
                return Err(Stopped::Cache);
            }
        }
        let mut distributions = vec![Vec::new(); plan.variables.len()];
        tallies.into_iter().for_each(|((place, value), count)| distributions[place].push((value, count.into())));
        distributions.iter_mut().for_each(|distribution: &mut Distribution| distribution.sort_unstable());
        Ok(distributions)
    }

    fn read_distributions(&self, diagram: &Diagram<'_>) -> Metered<Vec<Distribution>> {
        let (schedule, counts) =
            (&diagram.schedule, diagram.marginals(&mut Meter::new(&self.settings.limits, u64::MAX))?);
        let distribution = |view: &View| match *view {
            View::Fixed(value) => vec![(value, diagram.count().clone())],
            View::Shifted { variable, offset } => {
                let own = &counts[schedule.first_literals[schedule.tree.places[variable]]..];
                let all = schedule.network.variables[variable].values.iter().zip(own);
                all.filter(|entry| *entry.1 > BigUint::ZERO)
                    .map(|(value, count)| (value + offset, count.clone()))
                    .collect()
            }
        };
        Ok(schedule.network.views.iter().map(distribution).collect())
    }
}
