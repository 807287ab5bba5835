//! Draws solutions, each as likely as any other: a rank at random in each component, and the solution
//! that has it.

use num_bigint::BigUint;
use rand::RngCore;

use super::diagram::Diagram;
use super::meter::{Halt, Meter, Metered};
use super::network::View;
use super::race::Tally;
use super::{Count, Counter, Part};
use crate::compile::Plan;
use crate::engine::Stopped;
use crate::model::{Model, ValueSet};
use crate::search::auto::Auto;
use crate::search::branching::seeded;
use crate::search::searcher::{Searcher, Settings, Step};

/// The most solutions that are listed for want of memory.
const MOST_LISTED: u32 = 1 << 30;

impl Counter<'_> {
    /// The count, and values for every variable in each draw.
    pub fn sample(&self, model: &Model, draws: usize, seed: u64) -> Result<(Count, Vec<Vec<i64>>), Stopped> {
        let (mut random, mut samples) = (seeded(seed), vec![vec![0; model.variable_count()]; draws]);
        let count = self.count_components(model, Part::WHOLE, |component, plan, tally| {
            let ranks: Vec<BigUint> = (0..draws).map(|_| below(&tally.solutions, &mut random)).collect();
            let mut keep = |draw: usize, values: &[i64]| {
                component.variables.iter().zip(values).for_each(|(&variable, &value)| samples[draw][variable] = value);
            };
            let Some(plan) = plan else {
                let domain = &model.declaration_of(component.variables[0]).domain;
                ranks.iter().enumerate().for_each(|(draw, rank)| keep(draw, &[nth(domain, rank)]));
                return Ok(());
            };
            match self.diagram(tally)? {
                Some(diagram) => self.read_ranks(&diagram, plan, ranks, keep).map_err(Halt::stopped),
                None => self.list_ranks(plan, &ranks, keep),
            }
        });
        if count.value == BigUint::ZERO {
            samples.clear();
        }
        count.stopped.map_or(Ok((count, samples)), Err)
    }

    /// None if the solutions are to be listed instead.
    pub(super) fn diagram<'t>(&self, tally: &'t Tally) -> Result<Option<Diagram<'t>>, Stopped> {
        let Some(trials) = tally.trials.as_ref().filter(|trials| !trials.network.variables.is_empty()) else {
            return Ok(None);
        };
        match Diagram::new(trials, self.means()) {
            Err(Halt::Full) if tally.solutions <= MOST_LISTED.into() => Ok(None),
            diagram => diagram.map(Some).map_err(Halt::stopped),
        }
    }

    /// A search that lists each solution once.
    pub(super) fn lister<'p>(&self, plan: &'p Plan) -> Auto<'p> {
        let mut search = Auto::new(plan, &Settings { search: self.settings.search, ..Settings::default() });
        search.start(&[], &self.settings.limits);
        search
    }

    fn list_ranks(&self, plan: &Plan, ranks: &[BigUint], mut keep: impl FnMut(usize, &[i64])) -> Result<(), Stopped> {
        let mut wanted: Vec<(u64, usize)> = ranks.iter().map(low_digit).zip(0..).collect();
        wanted.sort_unstable();
        let (mut search, mut listed) = (self.lister(plan), 0);
        for (rank, draw) in wanted {
            while listed <= rank {
                assert_eq!(search.advance(u64::MAX)?, Step::Solution, "it lists as many as were counted");
                listed += 1;
            }
            keep(draw, search.values());
        }
        Ok(())
    }

    fn read_ranks(
        &self,
        diagram: &Diagram<'_>,
        plan: &Plan,
        ranks: Vec<BigUint>,
        mut keep: impl FnMut(usize, &[i64]),
    ) -> Metered<()> {
        let (network, mut meter) = (diagram.schedule.network, Meter::new(&self.settings.limits, u64::MAX));
        let mut search = self.lister(plan);
        for (draw, rank) in ranks.into_iter().enumerate() {
            let mut chosen = vec![None; network.variables.len()];
            for literal in
                diagram.solution(rank, &mut meter)?.into_iter().map(|number| diagram.schedule.literal(number))
            {
                chosen[literal.variable] = Some(network.variables[literal.variable].values[literal.value]);
            }
            let known = network.views.iter().map(|&view| match view {
                View::Fixed(value) => Some(value),
                View::Shifted { variable, offset } => Some(chosen[variable]? + offset),
            });
            if let Some(values) = known.clone().collect::<Option<Vec<i64>>>() {
                keep(draw, &values);
                continue;
            }
            // Any values of the hidden variables will do.
            let facts =
                known.zip(&plan.views).filter_map(|(value, &view)| Some(plan.engine.domains.equal(view, value?)));
            search.start(&facts.collect::<Vec<_>>(), &self.settings.limits);
            assert_eq!(search.advance(u64::MAX).map_err(Halt::Stopped)?, Step::Solution, "it was counted");
            keep(draw, search.values());
        }
        Ok(())
    }
}

/// By rejection, which takes under two tries on average.
fn below(limit: &BigUint, random: &mut impl RngCore) -> BigUint {
    let digits = limit.bits().div_ceil(32);
    loop {
        let number = BigUint::new((0..digits).map(|_| random.next_u32()).collect()) >> (digits * 32 - limit.bits());
        if number < *limit {
            return number;
        }
    }
}

fn low_digit(number: &BigUint) -> u64 {
    number.iter_u64_digits().next().unwrap_or(0)
}

fn nth(domain: &ValueSet, rank: &BigUint) -> i64 {
    let mut rank = low_digit(rank);
    for &(low, high) in domain.ranges() {
        if rank <= high.abs_diff(low) {
            return low.wrapping_add_unsigned(rank);
        }
        rank -= high.abs_diff(low) + 1;
    }
    unreachable!("a rank is below the size")
}
