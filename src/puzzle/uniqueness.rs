//! Whether a puzzle has exactly one solution.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::diagnostic::Result;
use crate::engine::{Limits, Stopped};
use crate::model::Model;
use crate::search::{Method, Solution, Solver, Statistics};

/// How many solutions a puzzle has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Exactly one.
    Unique,
    /// Two or more.
    Multiple,
    /// None.
    None,
    /// A limit was reached first.
    Unknown,
    /// The entry of a batch is not a puzzle for these rules.
    Invalid,
}

impl Verdict {
    /// From a search for two solutions.
    pub(super) fn of(found: usize, complete: bool) -> Verdict {
        match (found, complete) {
            (2.., _) => Verdict::Multiple,
            (_, false) => Verdict::Unknown,
            (1, true) => Verdict::Unique,
            (0, true) => Verdict::None,
        }
    }

    /// Its name in reports.
    pub fn word(self) -> &'static str {
        match self {
            Verdict::Unique => "unique",
            Verdict::Multiple => "multiple",
            Verdict::None => "none",
            Verdict::Unknown => "unknown",
            Verdict::Invalid => "invalid",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.word())
    }
}

/// Up to two solutions, whatever the objective.
pub(super) struct TwoSolutions {
    pub found: Vec<Solution>,
    pub stopped: Option<Stopped>,
    pub statistics: Statistics,
}

impl TwoSolutions {
    pub fn of(model: &Arc<Model>, method: Method, limits: &Limits) -> Result<TwoSolutions> {
        let searched = match model.objective() {
            Some(_) => Arc::new(Model::clone(model).without_objective()),
            None => Arc::clone(model),
        };
        let solver = Solver::from(searched).method(method).limits(limits.clone());
        let (mut solutions, mut found, mut stopped) = (solver.solutions(), Vec::new(), None);
        for next in solutions.by_ref().take(2) {
            match next {
                Ok(solution) => found.push(Solution { model: Arc::clone(model), ..solution }),
                Err(error) => stopped = Some(error.into_stopped()?),
            }
        }
        Ok(TwoSolutions { found, stopped, statistics: solutions.statistics() })
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.found.len(), self.stopped.is_none())
    }
}
