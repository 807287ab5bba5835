//! Watching a search, and measuring its effort.

use std::time::Duration;

use csp::report::Trace;
use csp::{Limits, Puzzle};
use serde_json::json;

use crate::reply::{Answer, picture};
use crate::request::Algorithm;

/// A recording ends after this many steps.
const MOST_EVENTS: usize = 20_000;
/// A comparison gives each algorithm this long, since plain backtracking may never end.
const EFFORT_TIME: Duration = Duration::from_secs(10);

/// Keeps the latest recording.
#[derive(Default)]
pub struct Recorder(Option<(Algorithm, Trace)>);

impl Algorithm {
    fn applied_to(&self, puzzle: &Puzzle) -> Puzzle {
        let puzzle = self.pick.into_iter().fold(puzzle.clone().search(self.search), Puzzle::pick);
        self.order.into_iter().fold(puzzle, Puzzle::try_values)
    }

    fn most_solutions(&self) -> u64 {
        if self.all { u64::MAX } else { 1 }
    }
}

impl Recorder {
    /// The search just after a step, or after its last.
    pub fn moment(&mut self, puzzle: &Puzzle, algorithm: Algorithm, step: usize) -> Answer {
        let trace = match self.0.take() {
            Some((recorded, trace)) if recorded == algorithm => trace,
            _ => algorithm.applied_to(puzzle).record(MOST_EVENTS, algorithm.most_solutions())?,
        };
        let (_, trace) = self.0.insert((algorithm, trace));
        let step = step.min(trace.events.len().saturating_sub(1));
        Ok(json!({
            "step": step,
            "steps": trace.events.len(),
            "isCut": trace.cut,
            "event": trace.events.get(step),
            "board": picture(&trace.draw(step)?),
            "tree": trace.tree(step).to_svg(),
            "domains": trace.remaining(0),
            "remaining": trace.remaining(step),
        }))
    }
}

pub fn effort(puzzle: &Puzzle, algorithm: &Algorithm) -> Answer {
    let limited = algorithm.applied_to(puzzle).limits(Limits::default().time(EFFORT_TIME));
    let solved = limited.list(algorithm.most_solutions(), |_| Ok(()))?;
    Ok(json!({"solutions": solved.solutions, "statistics": solved.statistics, "isCut": solved.stopped.is_some()}))
}
