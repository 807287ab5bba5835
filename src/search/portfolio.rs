//! One or several searches of the same problem, for a first or a best solution.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::exchange::Exchange;
use super::method::Search;
use super::searcher::{Searcher, Settings, Statistics, Step};
use super::threads::on_threads;
use crate::diagnostic::Result;
use crate::engine::Atom;

/// Work between two looks at what the others have found.
const WORK_BETWEEN_LOOKS: u64 = 200_000;

/// What a race tells of itself as it goes.
pub(super) enum News<'a> {
    /// The first solution, or one that costs less than all before it.
    Solution(&'a [i64]),
    /// No solution costs less than this.
    Bound(i64),
}

pub(super) struct Portfolio<'a> {
    pub settings: Settings<'a>,
    pub threads: usize,
    pub assumptions: &'a [Atom],
    /// Without this, the first solution ends the race.
    pub is_optimizing: bool,
}

/// The best that any thread has reached.
struct Standing<Listener> {
    incumbent: Option<(i64, Vec<i64>)>,
    bound: i64,
    listener: Listener,
}

impl<'a> Portfolio<'a> {
    /// Runs until one search has finished. `make` builds each thread's search.
    pub fn run(
        &self,
        make: impl Fn(&Settings<'a>) -> Result<Box<dyn Searcher + Send + 'a>> + Sync,
        listener: impl FnMut(News<'_>) -> Result<()> + Send,
    ) -> (Result<()>, Statistics) {
        let is_over = Arc::new(AtomicBool::new(false));
        let standing = Mutex::new(Standing { incumbent: None, bound: i64::MIN, listener });
        let exchange = (self.threads > 1).then(Exchange::default);
        let results = on_threads(self.threads, |rank| {
            let settings = Settings { exchange: exchange.clone(), ..self.settings_of(rank, &is_over) };
            let mut statistics = Statistics::default();
            let outcome = make(&settings).and_then(|mut search| {
                search.start(self.assumptions, &settings.limits);
                let outcome = self.follow(&mut *search, &standing);
                statistics = search.statistics();
                outcome
            });
            if !outcome.as_ref().is_err_and(|error| error.stopped().is_some()) {
                is_over.store(true, Ordering::Relaxed);
            }
            (outcome, statistics)
        });
        let statistics = Statistics::total(results.iter().map(|result| result.1));
        // A fault counts before a finish, and a finish before the stops that it caused.
        let outcome = results.into_iter().map(|result| result.0).min_by_key(|outcome| match outcome {
            Err(error) if error.stopped().is_none() => 0,
            Ok(()) => 1,
            Err(_) => 2,
        });
        (outcome.expect("rank 0 always runs"), statistics)
    }

    /// The first thread searches as it would alone. The others learn, each with its own random choices.
    fn settings_of(&self, rank: usize, is_over: &Arc<AtomicBool>) -> Settings<'a> {
        let mut settings = self.settings.clone();
        settings.limits = settings.limits.flag(Arc::clone(is_over));
        settings.seed = settings.seed.or((rank > 0).then_some(0)).map(|seed| seed.wrapping_add(rank as u64));
        if rank > 0 && settings.search == Search::Auto {
            settings.search = Search::Learn;
        }
        settings
    }

    fn follow(
        &self,
        search: &mut dyn Searcher,
        standing: &Mutex<Standing<impl FnMut(News<'_>) -> Result<()>>>,
    ) -> Result<()> {
        let mut cost_to_beat = None;
        loop {
            let step = search.advance(search.work() + WORK_BETWEEN_LOOKS)?;
            let mut standing = standing.lock().unwrap_or_else(PoisonError::into_inner);
            let Standing { incumbent, bound, listener } = &mut *standing;
            if step == Step::Solution && incumbent.as_ref().is_none_or(|(best, _)| search.cost() < *best) {
                let (_, values) = incumbent.insert((search.cost(), Vec::new()));
                search.read(values);
                listener(News::Solution(values))?;
            }
            if step == Step::Exhausted || step == Step::Solution && !self.is_optimizing {
                return Ok(());
            }
            let best = incumbent.as_ref().map(|(cost, _)| *cost);
            // What a search proves holds for the solutions that beat the incumbent.
            let proved = search.bound().min(best.unwrap_or(i64::MAX));
            if proved > *bound {
                *bound = proved;
                listener(News::Bound(proved))?;
            }
            if let Some((cost, values)) = incumbent
                && self.is_optimizing
                && best != cost_to_beat
            {
                cost_to_beat = best;
                search.require_better(*cost, values);
            }
        }
    }
}
