//! Counting: independent parts multiply, and a long count is cut into cubes for threads or machines.

mod components;
mod count;
mod cubes;

use std::sync::atomic::{AtomicUsize, Ordering};

use num_bigint::BigUint;

use super::auto::Auto;
use super::searcher::{Search, Searcher, Settings, Statistics, Step};
use super::textbook::Textbook;
use super::threads::on_threads;
use crate::compile::{Job, Plan};
use crate::engine::Stopped;
use crate::model::Model;
use components::components;
pub use count::Count;
pub(crate) use cubes::Part;
use cubes::cubes;

/// Enough cubes that threads finish together, and shares come out even.
const CUBES_PER_SHARE: usize = 256;
const MOST_CUBES: usize = 1 << 18;
/// Work between two looks at whether a count should be cut up.
const PROBE: u64 = 200_000;
/// Work after which a count with few solutions is cut up, if depth-first search is doing well.
const PATIENCE: u64 = 20_000_000;

pub(super) struct Counter<'a> {
    pub settings: Settings<'a>,
    pub threads: usize,
    /// Told the share of the count that is done.
    pub progress: Option<&'a (dyn Fn(f64) + Sync)>,
}

/// What has been counted so far.
#[derive(Default)]
struct Tally {
    solutions: u64,
    statistics: Statistics,
}

impl Counter<'_> {
    pub fn count(&self, model: &Model, part: Part) -> Count {
        let mut count = Count { value: 1u8.into(), stopped: None, statistics: Statistics::default() };
        if self.settings.search.is_textbook() {
            let mut tally = Tally::default();
            let stopped = self.count_by_textbook(model, part, &mut tally).err();
            return Count { value: tally.solutions.into(), stopped, statistics: tally.statistics };
        }
        let mut components = components(model);
        // The largest comes last: it is the one to share out, and any other may end the count at 0.
        components.sort_by_key(|(variables, conditions)| (!conditions.is_empty(), variables.len()));
        let last = components.len() - 1;
        let mut factors = Vec::new();
        for (place, (variables, conditions)) in components.into_iter().enumerate() {
            let mut tally = Tally::default();
            if place < last && conditions.is_empty() {
                let size = |&variable: &usize| model.declaration_of(variable).domain.size();
                tally.solutions = variables
                    .iter()
                    .map(|variable| if model.is_visible(*variable) { size(variable) } else { size(variable).min(1) })
                    .product();
            } else {
                let plan = Job::over(model, variables, conditions).compile(&self.settings.limits);
                count.stopped = plan
                    .and_then(|plan| self.count_plan(&plan, if place == last { part } else { Part::WHOLE }, &mut tally))
                    .err();
            }
            count.statistics += tally.statistics;
            // Until every part is known to have a solution, nothing is known of the whole.
            if tally.solutions == 0 || count.stopped.is_some() && place < last {
                return Count { value: 0u8.into(), ..count };
            }
            factors.push(tally.solutions);
        }
        Count { value: product(&factors), ..count }
    }

    fn count_by_textbook(&self, model: &Model, part: Part, tally: &mut Tally) -> Result<(), Stopped> {
        let mut search = Textbook::new(model, None, &self.settings)?;
        search.keep_share(part.number, part.count);
        let outcome = search.count_rest(&mut tally.solutions);
        tally.statistics = search.statistics();
        outcome
    }

    fn count_plan(&self, plan: &Plan, part: Part, tally: &mut Tally) -> Result<(), Stopped> {
        if part == Part::WHOLE {
            let mut search = Auto::new(plan, &self.settings);
            let finished = self.probe(&mut search, &mut tally.solutions);
            tally.statistics = search.statistics();
            if finished? {
                return Ok(());
            }
        }
        let cubes = cubes(plan, (CUBES_PER_SHARE * part.count).min(MOST_CUBES), &self.settings.limits)?;
        let cubes: Vec<_> =
            cubes.into_iter().enumerate().filter(|&(number, _)| part.includes(number)).map(|(_, cube)| cube).collect();
        let (next, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |_| {
            let (mut search, mut solutions) = (Auto::new(plan, &self.settings).without_learning(), 0);
            let outcome = std::iter::from_fn(|| cubes.get(next.fetch_add(1, Ordering::Relaxed))).try_for_each(|cube| {
                search.start(cube, &self.settings.limits);
                search.count_rest(&mut solutions)?;
                self.report((finished.fetch_add(1, Ordering::Relaxed) + 1) as f64 / cubes.len() as f64);
                Ok(())
            });
            (solutions, search.statistics(), outcome)
        };
        let results = on_threads(self.threads.min(cubes.len()), work);
        results.iter().for_each(|result| tally.statistics += result.1);
        tally.solutions = tally.solutions.max(results.iter().map(|result| result.0).sum());
        results.into_iter().try_for_each(|result| result.2)
    }

    /// Counts on one thread, with learning at hand. False if it is better to start again with cubes.
    fn probe(&self, search: &mut Auto<'_>, solutions: &mut u64) -> Result<bool, Stopped> {
        let may_cut = self.settings.tracer.is_none() && self.settings.search != Search::Learn;
        search.start(&[], &self.settings.limits);
        let (start, mut look) = (search.work(), search.work() + PROBE);
        loop {
            match search.advance(look)? {
                Step::Solution => *solutions += 1,
                Step::Exhausted => return Ok(true),
                Step::Paused if may_cut && search.progress() < 0.2 && search.has_settled(look - start > PATIENCE) => {
                    return Ok(false);
                }
                Step::Paused => {
                    look = search.work() + PROBE;
                    self.report(search.progress());
                }
            }
        }
    }

    fn report(&self, done: f64) {
        self.progress.iter().for_each(|progress| progress(done));
    }
}

/// A balanced product keeps the big multiplications few.
fn product(factors: &[u64]) -> BigUint {
    match factors {
        [] => 1u8.into(),
        &[only] => only.into(),
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}

#[cfg(test)]
mod tests;
