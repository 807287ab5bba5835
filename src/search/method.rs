//! What a caller can choose about a search: its kind, and its orders of variables and values.
//!
//! Serde reads and writes each choice as the word of its flag.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Error, Result};

/// How to search. All kinds but [`MinConflicts`](Search::MinConflicts) find the same solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Search {
    /// Whatever suits the problem: the vector kernel, propagation, learning.
    #[default]
    Auto,
    /// Plain backtracking.
    Backtrack,
    /// Backtracking with forward checking.
    Forward,
    /// Depth-first with full propagation.
    Propagate,
    /// Clause learning.
    Learn,
    /// Backtracking with AC-3, before the search and after each placement.
    Arc,
    /// Local search. It cannot count or refute: it ends with [`Stopped::GaveUp`](crate::Stopped::GaveUp).
    MinConflicts,
}

/// Which variable a backtracking search gives a value next. A tie goes to the one declared first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Pick {
    /// The next in the order declared.
    #[default]
    First,
    /// The one with the fewest values left (MRV).
    Smallest,
    /// The one that shares the most constraints with other unassigned variables.
    Degree,
    /// The one with the fewest values for the dead ends that its constraints have caused (dom/wdeg).
    Weighted,
}

/// In which order a backtracking search tries a variable's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Try {
    /// From the least up.
    #[default]
    Ascending,
    /// First the one that rules out the fewest values of other variables (LCV).
    LeastConstraining,
}

impl Search {
    /// Whether it runs straight on the model, with no plan.
    pub(crate) fn is_textbook(self) -> bool {
        matches!(self, Search::Backtrack | Search::Forward | Search::Arc | Search::MinConflicts)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Method {
    pub kind: Search,
    pub pick: Option<Pick>,
    pub order: Option<Try>,
}

impl Method {
    /// The kind that runs. Asking for an order is asking for backtracking.
    pub fn search(self) -> Search {
        if self.kind == Search::Auto && self.has_orders() { Search::Forward } else { self.kind }
    }

    pub fn validate(self) -> Result<()> {
        if self.has_orders() && !matches!(self.search(), Search::Backtrack | Search::Forward | Search::Arc) {
            return Err(Error::new("this kind of search chooses its own order of variables and values")
                .with_help("--pick and --try go with --search backtrack, forward or arc"));
        }
        Ok(())
    }

    fn has_orders(self) -> bool {
        self.pick.is_some() || self.order.is_some()
    }
}
