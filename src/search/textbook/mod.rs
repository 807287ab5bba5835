//! Backtracking and forward checking as a textbook has them, straight on the model.
//!
//! Variables go in the order declared, hidden ones last, and values ascend. An all-different counts
//! as its pairs. The algorithm itself is in `backtracking.rs`.

mod backtracking;
mod network;
mod problem;

use std::ops::ControlFlow;

use super::searcher::{Search, Searcher, Settings, Statistics, Step};
use crate::engine::{Atom, Limits, Stopped};
use crate::model::{Expr, Model};
use backtracking::{backtrack, revise};
use network::{Halt, Network};
use problem::{MOST_FILTERED, Moment, Problem};

pub(super) struct Textbook<'a> {
    network: Network<'a>,
    is_exhausted: bool,
}

impl<'a> Textbook<'a> {
    pub fn new(model: &'a Model, cost: Option<Expr>, settings: &Settings<'a>) -> Result<Textbook<'a>, Stopped> {
        let (problem, domains) = Problem::new(model, cost, settings.search == Search::Forward, &settings.limits)?;
        let (constant, unary) = (problem.used_at(Moment::Constant), problem.used_at(Moment::Unary));
        let mut network = Network::new(problem, domains, settings);
        let broken = constant.into_iter().find(|&constraint| !network.holds(constraint));
        if let Some(constraint) = broken {
            network.report_broken(constraint);
        }
        let mut is_exhausted = broken.is_some();
        for constraint in unary {
            settings.limits.check()?;
            is_exhausted = is_exhausted || !revise(&mut network, constraint);
        }
        Ok(Textbook { network, is_exhausted })
    }

    /// Keeps only one of `count` shares of the first variable's values.
    pub fn keep_share(&mut self, number: usize, count: usize) {
        if self.network.problem().visible > 0 && self.network.domain(0).size() <= MOST_FILTERED {
            let first = self.network.domain_mut(0);
            *first = first.values().skip(number).step_by(count).collect();
        } else {
            self.is_exhausted |= number != 0;
        }
    }
}

impl Searcher for Textbook<'_> {
    /// A textbook search runs once, on the model as it stands.
    fn start(&mut self, assumptions: &[Atom], _: &Limits) {
        debug_assert!(assumptions.is_empty());
    }

    fn advance(&mut self, _: u64) -> Result<Step, Stopped> {
        if self.is_exhausted {
            return Ok(Step::Exhausted);
        }
        let root = self.network.checkpoint();
        let flow = backtrack(&mut self.network, 0);
        self.network.restore(root);
        self.is_exhausted = flow.is_continue();
        match flow {
            ControlFlow::Continue(()) => Ok(Step::Exhausted),
            ControlFlow::Break(Halt::Solution) => Ok(Step::Solution),
            ControlFlow::Break(Halt::Stopped(stopped)) => Err(stopped),
        }
    }

    fn read(&self, values: &mut Vec<i64>) {
        values.clone_from(&self.network.values);
    }

    fn work(&self) -> u64 {
        self.network.statistics.nodes
    }

    fn statistics(&self) -> Statistics {
        self.network.statistics
    }

    fn cost(&self) -> i64 {
        self.network.cost()
    }

    fn require_better(&mut self, cost: i64, _: &[i64]) {
        self.network.cost_to_beat = Some(cost);
    }

    fn count_rest(&mut self, count: &mut u64) -> Result<(), Stopped> {
        self.network.count = Some(0);
        let outcome = self.advance(u64::MAX);
        *count += self.network.count.take().unwrap_or(0);
        outcome.map(drop)
    }
}
