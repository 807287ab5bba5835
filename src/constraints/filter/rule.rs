//! A filter: its cells, and the rule on them.

use std::ops::Range;
use std::sync::Arc;

use super::diagram::{Diagram, Paths};
use super::sum::DistinctSum;
use super::tally::Tally;
use super::words::Required;
use crate::engine::Var;

/// A variable, and the value that bit 0 of its word stands for.
pub(crate) type Cell = (Var, i64);

#[derive(Clone)]
pub(crate) struct Filter {
    pub cells: Vec<Cell>,
    pub rule: Rule,
}

#[derive(Clone)]
pub(crate) enum Rule {
    Sum(DistinctSum),
    /// The cells from `distinct_from` on all differ.
    Diagram {
        diagram: Arc<Diagram>,
        distinct_from: usize,
    },
    Tally(Arc<Tally>),
}

/// The words that a filter narrows, and its scratch space.
#[derive(Default)]
pub(crate) struct Workspace {
    pub words: Vec<u64>,
    /// The steps taken so far, each a few nanoseconds.
    pub work: u64,
    paths: Paths,
}

impl Filter {
    /// Narrows the words, none of which is empty before or after; `None` if the rule cannot hold.
    /// On words of one value each it decides the rule. One run need not reach a fixpoint.
    #[inline(always)]
    pub fn narrow(&self, Workspace { words, work, paths }: &mut Workspace) -> Option<Required> {
        match &self.rule {
            Rule::Sum(sum) => sum.narrow(words, work),
            Rule::Diagram { diagram, distinct_from } => diagram.narrow(words, *distinct_from, paths, work),
            Rule::Tally(tally) => tally.narrow(words, work),
        }
    }

    /// The most cells that are known to differ from each other.
    pub fn distinct_cells(&self) -> Range<usize> {
        match &self.rule {
            Rule::Sum(sum) => sum.largest_group(),
            Rule::Diagram { distinct_from, .. } => *distinct_from..self.cells.len(),
            Rule::Tally(_) => 0..0,
        }
    }
}
