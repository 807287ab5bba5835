//! Backtracking as a [`Searcher`].

use std::ops::ControlFlow;

use super::arc_consistency::ac3;
use super::backtracking::backtrack;
use super::network::{Halt, Network};
use super::path::Path;
use crate::engine::{Atom, Limits, Stopped};
use crate::model::{Expr, Model};
use crate::search::method::Search;
use crate::search::searcher::{Searcher, Settings, Statistics, Step};

pub(in crate::search) struct Backtracker<'a> {
    network: Network<'a>,
    path: Path,
    has_begun: bool,
    is_exhausted: bool,
}

impl<'a> Backtracker<'a> {
    pub fn new(model: &Model, cost: Option<Expr>, settings: &Settings<'a>) -> Result<Backtracker<'a>, Stopped> {
        let network = Network::new(model, cost, None, settings)?;
        Ok(Backtracker { network, path: Path::new(settings), has_begun: false, is_exhausted: false })
    }

    /// Keeps only one of `count` shares of the first variable's values.
    pub fn keep_share(&mut self, number: usize, count: usize) {
        let network = &mut self.network;
        match network.next_in_order() {
            Some(first) if network.problem.visible > 0 && !network.is_wide[first] => {
                let share = network.domain(first).values().skip(number).step_by(count).collect();
                network.keep_only(first, &share, "left to the other shares");
            }
            _ => self.is_exhausted |= number != 0,
        }
    }

    /// What is done before the first choice. False if that leaves nothing to search.
    fn prepare(&mut self) -> ControlFlow<Halt, bool> {
        let arcs = if self.network.search == Search::Arc { self.network.all_arcs() } else { Vec::new() };
        match self.network.apply_unary_constraints() {
            Ok(true) => ac3(&mut self.network, arcs),
            Ok(false) => ControlFlow::Continue(false),
            Err(stopped) => ControlFlow::Break(Halt::Stopped(stopped)),
        }
    }

    fn search(&mut self) -> ControlFlow<Halt> {
        if !std::mem::replace(&mut self.has_begun, true) && !self.prepare()? {
            return ControlFlow::Continue(());
        }
        while self.network.depth() > 0 {
            self.network.unassign();
        }
        backtrack(&mut self.network, &mut self.path)
    }
}

impl Searcher for Backtracker<'_> {
    /// A textbook search runs once, on the model as it stands.
    fn start(&mut self, assumptions: &[Atom], _: &Limits) {
        debug_assert!(assumptions.is_empty());
    }

    fn advance(&mut self, _: u64) -> Result<Step, Stopped> {
        let flow = if self.is_exhausted { ControlFlow::Continue(()) } else { self.search() };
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
        self.path.cost_to_beat = Some(cost);
    }

    fn count_rest(&mut self, count: &mut u64) -> Result<(), Stopped> {
        self.path.count = Some(0);
        let outcome = self.advance(u64::MAX);
        *count += self.path.count.take().unwrap_or(0);
        outcome.map(drop)
    }
}
