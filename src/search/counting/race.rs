//! Counts one component. Enumeration runs, first on one thread and then in cubes, until it finishes or
//! its rival wins. Turns are measured in work, so every share of a count comes to the same choice.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use num_bigint::BigUint;

use super::components::Component;
use super::cubes::{Part, cubes};
use super::long_sweep::sweep_at_length;
use super::meter::Halt;
use super::rival::{Rival, Victory};
use super::trials::{Means, Trials};
use crate::compile::Plan;
use crate::engine::Stopped;
use crate::search::auto::Auto;
use crate::search::method::Search;
use crate::search::searcher::{Searcher, Settings, Statistics, Step};
use crate::search::threads::on_threads;

/// Enough cubes that threads finish together, and shares come out even.
const CUBES_PER_SHARE: usize = 256;
const MOST_CUBES: usize = 1 << 18;
/// Work between two looks at whether a count should be cut up.
const PROBE: u64 = 200_000;
/// Work after which a count with few solutions is cut up, if depth-first search is doing well.
const PATIENCE: u64 = 20_000_000;
/// The rival is lent one part in this many of enumeration's work. It is lent as much again as all of it
/// while enumeration seems to have `VAST` times as much still to do on each thread, or finds next to nothing
/// in a model that is narrow.
const LOAN: u64 = 100;
const VAST: f64 = 500.0;
/// Work after which a search with few solutions lends enough to find out whether the model is narrow.
const STUCK: u64 = 10_000_000;
const LOAN_WHEN_STUCK: u64 = 8;
/// The threads that a share is taken to have, since its choices may not depend on its machine.
const THREADS_OF_A_SHARE: usize = 4;
/// With fewer solutions than this, enumeration's pace says nothing, and learning may end it at any time.
const PLENTY: u64 = 32;
/// About the least work for a solution, and for a node where the kernel counts no work.
const LEAST_WORK: u64 = 16;

pub(super) struct Race<'a> {
    pub settings: &'a Settings<'a>,
    pub threads: usize,
    pub means: Means<'a>,
    pub part: Part,
}

/// What has been counted so far.
#[derive(Default)]
pub(super) struct Tally {
    pub solutions: BigUint,
    pub statistics: Statistics,
    /// If a sweep made the count.
    pub trials: Option<Trials>,
}

enum Outcome {
    Enumerated,
    /// Enumeration should start again with cubes, having done this much work.
    Cut(u64),
    Swept(Victory),
}

impl Race<'_> {
    pub fn run(&self, component: &Component<'_>, plan: &Plan, tally: &mut Tally) -> Result<(), Stopped> {
        let may_sweep = self.settings.search == Search::Auto && self.settings.tracer.is_none();
        let mut rival = Rival::new(component, plan, self.means, may_sweep);
        let mut outcome = Ok(Outcome::Cut(0));
        if self.part == Part::WHOLE || may_sweep {
            outcome = self.probe(plan, &mut rival, tally);
        }
        if let Ok(Outcome::Cut(work)) = outcome {
            outcome = self.enumerate_cubes(plan, (self.part == Part::WHOLE).then_some(&mut rival), work, tally);
        }
        let Some(trials) = rival.trials else { return outcome.map(drop) };
        tally.statistics += trials.statistics;
        if self.part == Part::WHOLE && tally.solutions < trials.least {
            tally.solutions.clone_from(&trials.least);
        }
        tally.solutions = match outcome? {
            Outcome::Enumerated | Outcome::Cut(_) => return Ok(()),
            Outcome::Swept(Victory::Counted(count)) => self.part.of(count),
            Outcome::Swept(Victory::Ahead) => {
                sweep_at_length(&trials, self.part, self.threads, self.means, &mut tally.statistics)
                    .map_err(Halt::stopped)?
            }
        };
        tally.trials = Some(trials);
        Ok(())
    }

    /// Enumerates on one thread, with learning at hand. For a share this only chooses the method.
    fn probe(&self, plan: &Plan, rival: &mut Rival<'_>, tally: &mut Tally) -> Result<Outcome, Stopped> {
        let (mut search, mut solutions) = (Auto::new(plan, self.settings), 0);
        let outcome = self.take_turns(&mut search, rival, &mut solutions);
        tally.statistics = search.statistics();
        if self.part == Part::WHOLE {
            tally.solutions = solutions.into();
        }
        outcome
    }

    fn take_turns(
        &self,
        search: &mut Auto<'_>,
        rival: &mut Rival<'_>,
        solutions: &mut u64,
    ) -> Result<Outcome, Stopped> {
        let is_share = self.part != Part::WHOLE;
        let may_cut = self.settings.tracer.is_none() && self.settings.search != Search::Learn;
        let workers = if is_share { self.part.count.saturating_mul(THREADS_OF_A_SHARE) } else { self.threads };
        search.start(&[], self.means.limits);
        let (start, mut pace) = (search.work(), Pace::default());
        while find_some(search, solutions)? == Step::Paused {
            let (done, is_plenty) = (search.work() - start + *solutions * reading_work(search), *solutions >= PLENTY);
            let is_vast = pace.outlook(done, search.progress()) > VAST * workers as f64;
            let lent = match rival.is_narrow() {
                _ if is_vast && (is_plenty || is_share) => done,
                Some(true) if !is_plenty && done > STUCK => done,
                None if !is_plenty && done > STUCK => done / LOAN_WHEN_STUCK,
                _ => done / LOAN,
            };
            let each = if is_plenty { done / *solutions / workers as u64 } else { 0 };
            if let Some(victory) = rival.take_turn(lent, each.max(LEAST_WORK))? {
                return Ok(Outcome::Swept(victory));
            }
            let waits_for_rival = is_vast && (is_plenty && rival.is_running() || rival.is_narrow() == Some(true));
            let is_ripe = if is_share {
                !is_vast || done > PATIENCE
            } else {
                may_cut && search.progress() < 0.2 && search.has_settled(done > PATIENCE)
            };
            if is_ripe && !waits_for_rival {
                return Ok(Outcome::Cut(done));
            }
            (self.means.progress)(search.progress());
        }
        Ok(if is_share { Outcome::Cut(0) } else { Outcome::Enumerated })
    }

    /// The first thread gives the rival a turn after each of its cubes.
    fn enumerate_cubes(
        &self,
        plan: &Plan,
        rival: Option<&mut Rival<'_>>,
        earlier_work: u64,
        tally: &mut Tally,
    ) -> Result<Outcome, Stopped> {
        let cubes = cubes(plan, CUBES_PER_SHARE.saturating_mul(self.part.count).min(MOST_CUBES), self.means.limits)?;
        let cubes: Vec<_> =
            cubes.iter().enumerate().filter(|cube| self.part.includes(cube.0)).map(|cube| cube.1).collect();
        let (next, finished, is_won) = (AtomicUsize::new(0), AtomicUsize::new(0), Arc::new(AtomicBool::new(false)));
        let (limits, rival) = (self.means.limits.clone().flag(Arc::clone(&is_won)), Mutex::new(rival));
        let work = |rank: usize| {
            let mut rival = if rank == 0 { rival.lock().expect("only one thread locks it").take() } else { None };
            let (mut search, mut solutions) = (Auto::new(plan, self.settings).without_learning(), 0);
            let mut count_cubes = || {
                while let Some(cube) = cubes.get(next.fetch_add(1, Ordering::Relaxed)) {
                    search.start(cube, &limits);
                    search.count_rest(&mut solutions)?;
                    (self.means.progress)((finished.fetch_add(1, Ordering::Relaxed) + 1) as f64 / cubes.len() as f64);
                    let Some(rival) = &mut rival else { continue };
                    let done = search.work().max(search.statistics().nodes * LEAST_WORK);
                    let each = done / solutions.max(1) / self.threads as u64;
                    let each = if solutions >= PLENTY { each.max(1) } else { LEAST_WORK };
                    if let Some(victory) = rival.take_turn(earlier_work + done / LOAN, each)? {
                        is_won.store(true, Ordering::Relaxed);
                        return Ok(Some(victory));
                    }
                }
                Ok(None)
            };
            let outcome = count_cubes();
            (solutions, search.statistics(), outcome)
        };
        let results = on_threads(self.threads.min(cubes.len()), work);
        results.iter().for_each(|result| tally.statistics += result.1);
        tally.solutions =
            results.iter().map(|result| BigUint::from(result.0)).sum::<BigUint>().max(tally.solutions.clone());
        let ending = results.into_iter().find_map(|result| result.2.transpose());
        ending.map_or(Ok(Outcome::Enumerated), |victory| victory.map(Outcome::Swept))
    }
}

/// Counts solutions until the next look is due, or the search is exhausted.
fn find_some(search: &mut Auto<'_>, solutions: &mut u64) -> Result<Step, Stopped> {
    let mut look = search.work() + PROBE;
    loop {
        match search.advance(look)? {
            Step::Solution => (*solutions, look) = (*solutions + 1, look.saturating_sub(reading_work(search))),
            other => return Ok(other),
        }
    }
}

/// A search does not count the work of handing over a solution.
fn reading_work(search: &Auto<'_>) -> u64 {
    search.values().len() as u64 / 2
}

/// The work and progress of a search at two earlier times, the later at least twice the first.
#[derive(Default)]
struct Pace([(u64, f64); 2]);

impl Pace {
    /// The work still to do at the recent pace, as a multiple of the work so far.
    fn outlook(&mut self, work: u64, progress: f64) -> f64 {
        if work >= self.0[1].0 * 2 {
            self.0 = [self.0[1], (work, progress)];
        }
        let (earlier_work, earlier) = self.0[0];
        (1.0 - progress) / (progress - earlier) * (work - earlier_work) as f64 / work as f64
    }
}
