//! Several searches of one plan at once, for a first or a best solution.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Arc, mpsc};

use super::auto::Auto;
use super::searcher::{Search, Searcher, Settings, Statistics, Step};
use crate::compile::Plan;
use crate::engine::Stopped;

/// Work between two looks at what the others have found.
const WORK_BETWEEN_LOOKS: u64 = 100_000;

enum Report {
    Solution(Vec<i64>, i64),
    Ended(Result<(), Stopped>, Statistics),
}

/// Calls `found` with each better solution. Without an objective, the first ends the race.
pub(super) fn race(
    plan: &Plan,
    settings: &Settings<'_>,
    threads: usize,
    mut found: impl FnMut(Vec<i64>),
) -> (Result<(), Stopped>, Statistics) {
    let over = Arc::new(AtomicBool::new(false));
    let best = AtomicI64::new(i64::MAX);
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        for rank in 0..threads as u64 {
            // One thread goes depth first, one learns, and the others learn with random choices.
            let seed = settings.seed.or((rank > 1).then_some(0)).map(|seed| seed.wrapping_add(rank));
            let search = if rank > 0 && settings.search == Search::Auto { Search::Learn } else { settings.search };
            let settings =
                Settings { search, seed, limits: settings.limits.clone().flag(Arc::clone(&over)), ..settings.clone() };
            let (sender, best) = (sender.clone(), &best);
            scope.spawn(move || {
                let mut search = Auto::new(plan, &settings).without_learning();
                search.start(&[], &settings.limits);
                let outcome = run(&mut search, best, &sender, plan.objective.is_some());
                sender.send(Report::Ended(outcome, search.statistics()))
            });
        }
        drop(sender);
        let (mut outcome, mut statistics, mut reported) = (Err(Stopped::Limit), Statistics::default(), i64::MAX);
        for report in receiver {
            match report {
                Report::Solution(values, cost) if cost < reported => {
                    reported = cost;
                    found(values);
                }
                Report::Solution(..) => {}
                Report::Ended(end, own) => {
                    over.fetch_or(end.is_ok(), Ordering::Relaxed);
                    outcome = outcome.or(end);
                    statistics += own;
                }
            }
        }
        (outcome, statistics)
    })
}

fn run(
    search: &mut Auto<'_>,
    best: &AtomicI64,
    sender: &mpsc::Sender<Report>,
    optimizing: bool,
) -> Result<(), Stopped> {
    let mut bound = i64::MAX;
    loop {
        match search.advance(search.work() + WORK_BETWEEN_LOOKS)? {
            Step::Exhausted => return Ok(()),
            Step::Paused => {}
            Step::Solution => {
                // The solution is on its way before any other thread can prove it optimal.
                let sent = sender.send(Report::Solution(search.values().to_vec(), search.cost()));
                if sent.is_err() || !optimizing {
                    return Ok(());
                }
                best.fetch_min(search.cost(), Ordering::Relaxed);
            }
        }
        let shared = best.load(Ordering::Relaxed);
        if shared < std::mem::replace(&mut bound, shared) {
            search.require_better(shared);
        }
    }
}
