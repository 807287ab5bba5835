//! Verifying a file's `expect` lines.

use serde::Serialize;

use super::definition::Puzzle;
use crate::diagnostic::{Error, Result, text};
use crate::model::Expectation;
use crate::search::Statistics;

/// Whether a file's `expect` lines hold.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// The verdict.
    pub status: TestStatus,
    /// What was found, in words.
    pub detail: String,
    /// How much searching it took.
    #[serde(skip)]
    pub statistics: Statistics,
}

/// The verdict of a [`Test`], from least to most serious.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TestStatus {
    /// There is no `expect` line.
    Skipped,
    /// Every one holds.
    Passed,
    /// A limit was reached first.
    Unknown,
    /// One does not hold.
    Failed,
    /// The file has an error.
    Invalid,
}

#[cfg(feature = "cli")]
impl Test {
    /// The report on a file that could not be tested.
    pub(crate) fn of_error(error: &Error) -> Test {
        let status = if error.stopped().is_some() { TestStatus::Unknown } else { TestStatus::Invalid };
        Test { status, detail: error.message().to_owned(), statistics: Statistics::default() }
    }
}

impl Puzzle {
    /// Verifies the `expect` lines, those of every puzzle in the source.
    pub fn test(&self) -> Result<Test> {
        let (mut statistics, length) = (Statistics::default(), self.series_length());
        let mut verify_all = || {
            let mut found = self.verify_expectations(&mut statistics)?;
            for number in 2..=length {
                if found.0 == TestStatus::Passed {
                    found = self.numbered(number)?.verify_expectations(&mut statistics)?;
                }
            }
            if length > 1 && found.0 == TestStatus::Passed {
                found.1 = format!("{length} puzzles, each as expected");
            }
            Ok::<_, Error>(found)
        };
        let (status, detail) = match verify_all() {
            Ok(found) => found,
            Err(error) => (TestStatus::Unknown, error.into_stopped()?.to_string()),
        };
        Ok(Test { status, detail, statistics })
    }

    fn verify_expectations(&self, statistics: &mut Statistics) -> Result<(TestStatus, String)> {
        let mut details = Vec::new();
        for (expectation, span) in &self.model()?.expectations {
            let (expected, found) = self.measure(expectation, statistics).map_err(|error| error.at(span))?;
            if expected != found {
                return Ok((TestStatus::Failed, format!("line {} expects {expected}, but found {found}", span.line())));
            }
            details.push(found);
        }
        if details.is_empty() {
            return Ok((TestStatus::Skipped, "no `expect` line".to_owned()));
        }
        Ok((TestStatus::Passed, details.join(", ")))
    }

    /// What was expected and what was found, in the same words.
    fn measure(&self, expectation: &Expectation, statistics: &mut Statistics) -> Result<(String, String)> {
        let (stopped, expected, found) = match expectation {
            Expectation::Solutions(expected) => {
                let count = self.traced_solver()?.count()?;
                *statistics += count.statistics();
                (count.stopped(), text::counted(expected, "solution"), text::counted(&count, "solution"))
            }
            Expectation::Optimum(_) if self.model()?.objective().is_none() => {
                return Err(Error::new("there is no `minimize` or `maximize` to have an optimum"));
            }
            Expectation::Optimum(expected) => {
                let best = self.traced_solver()?.best()?;
                *statistics += best.statistics;
                let words = |values: &[i64]| match values {
                    [only] => format!("optimum {only}"),
                    _ => format!("optimum {values:?}"),
                };
                let found = best.solution.map_or("no solution".to_owned(), |solution| words(&solution.objectives()));
                (best.stopped, words(expected), found)
            }
        };
        stopped.map_or(Ok((expected, found)), |stopped| Err(stopped.into()))
    }
}
