//! Counting, and what follows from it: uniform samples and marginals.

use super::definition::Puzzle;
use super::solve::{SolveStatus, Solved};
use crate::diagnostic::{Error, Result};
use crate::search::{Count, Marginals, Part, Solution};

impl Puzzle {
    /// The number of solutions, whatever the objective. At a limit it is a lower bound.
    pub fn count(&self) -> Result<Count> {
        self.count_with_progress(|_| {})
    }

    /// Like [`count`](Self::count), and tells `progress` how much is done, from 0 to 1.
    pub fn count_with_progress(&self, progress: impl Fn(f64) + Sync) -> Result<Count> {
        self.traced_solver()?.count_part(self.part, &progress)
    }

    /// For each visible variable, the share of the solutions that has each value. At a limit it fails.
    pub fn marginals(&self) -> Result<Marginals> {
        self.marginals_with_progress(|_| {})
    }

    /// Like [`marginals`](Self::marginals), and tells `progress` how much of the count is done, from 0 to 1.
    pub fn marginals_with_progress(&self, progress: impl Fn(f64) + Sync) -> Result<Marginals> {
        if self.part != Part::WHOLE {
            return Err(Error::new("marginals need the whole count, not a share of it"));
        }
        self.traced_solver()?.marginals_with_progress(&progress)
    }

    /// Gives `each` so many solutions, drawn independently with equal chances, whatever the objective.
    ///
    /// If a limit stops the count that this needs, there are none, and the report says why. An error from
    /// `each` ends the draws, and is returned unless it is a [`Stopped`](crate::Stopped).
    pub fn sample(&self, draws: usize, seed: u64, mut each: impl FnMut(&Solution) -> Result<()>) -> Result<Solved> {
        let (solutions, complete, bound, solution, stopped, statistics) = Default::default();
        let mut solved =
            Solved { status: SolveStatus::Unknown, solutions, complete, bound, solution, stopped, statistics };
        let outcome = self.traced_solver()?.counted_sample(draws, seed).and_then(|(count, sample)| {
            (solved.statistics, solved.complete) = (count.statistics(), count.exact() == Some(0));
            solved.status = if solved.complete { SolveStatus::None } else { SolveStatus::Solved };
            sample.into_iter().try_for_each(|solution| {
                solved.solutions += 1;
                each(solved.solution.insert(solution))
            })
        });
        solved.stopped = outcome.err().map(Error::into_stopped).transpose()?;
        Ok(solved)
    }
}
