//! Judges the puzzles of a source such as `csp generate -n 2` writes, each under the rules that it names.

use std::time::Duration;

use super::batch::BatchSummary;
use super::definition::Puzzle;
use super::judge::Judgement;
use super::ordered::in_order;
use super::uniqueness::{TwoSolutions, Verdict};
use crate::diagnostic::{Error, Result};
use crate::search::Statistics;

impl Puzzle {
    /// Gives `each` every puzzle of [the source](Puzzle::series_length) with its judgement, in order. It may give
    /// up on each after `time_each`. An error from `each` ends the series.
    pub fn judge_series(
        &self,
        time_each: Option<Duration>,
        mut each: impl FnMut(Judgement, &Puzzle) -> Result<()> + Send,
    ) -> Result<BatchSummary> {
        let mut summary = BatchSummary { entries: self.series_length(), ..BatchSummary::default() };
        let mut places = (0..summary.entries).filter(|&place| self.part.includes(place) && !self.limits.reached());
        let judge = |(): &mut (), place: usize| {
            let limits = time_each.into_iter().fold(self.limits.clone(), |limits, duration| limits.time(duration));
            let puzzle = self.numbered(place + 1)?;
            Ok((puzzle.clone().limits(limits).judgement()?, puzzle))
        };
        let tell = |((judgement, statistics), puzzle)| {
            summary.statistics += statistics;
            each(judgement, &puzzle)
        };
        in_order(self.threads, || (), |()| places.next(), judge, tell)?;
        Ok(summary)
    }

    fn judgement(&self) -> Result<(Judgement, Statistics)> {
        let line = self.specification()?.source().line_of(0);
        let refusal = |error: Error| match error.stopped() {
            Some(_) => Judgement { status: Verdict::Unknown, line, solution: None, error: None },
            None => Judgement { status: Verdict::Invalid, line, solution: None, error: Some(error.message().into()) },
        };
        let two = match self.model() {
            Ok(model) => TwoSolutions::of(model, self.search, &self.limits)?,
            Err(error) => return Ok((refusal(error), Statistics::default())),
        };
        let (status, statistics) = (two.verdict(), two.statistics);
        Ok((Judgement { status, line, solution: two.found.into_iter().next(), error: None }, statistics))
    }
}
