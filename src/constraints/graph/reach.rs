//! A piece of limited size cannot reach far.
//!
//! The true cells use up some of the size. A cell is out of reach if every path to it from a true
//! cell passes more undecided cells than there is size left.
//!
//! The distances come from a 0-1 breadth-first search, in O(nodes + edges).

use std::sync::Arc;

use super::walk::{Distances, Flood, Graph};
use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::Constraint;

/// The true members form at most one piece, of at most `most`. The other nodes are passages, which are free.
#[derive(Clone)]
pub(super) struct Compact {
    pub graph: Arc<Graph>,
    pub members: usize,
    pub most: usize,
}

impl Constraint for Compact {
    fn check(&self, values: &[i64]) -> bool {
        let Some(start) = values[..self.members].iter().position(|&value| value == 1) else { return true };
        let mut piece = Flood::default();
        piece.fill(&self.graph, start, |node| values[node] == 1);
        let size = piece.count_below(self.members);
        size <= self.most && size as i64 == values[..self.members].iter().sum::<i64>()
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let candidates = (0..arguments.len()).filter(|&node| domains.max(arguments[node]) == 1).collect();
        let (shape, nodes, states) = (self.clone(), arguments.to_vec(), vec![State::Never; arguments.len()]);
        Some(Box::new(Reach { shape, nodes, candidates, states, distances: Default::default() }))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Never,
    False,
    Open,
    True,
}

#[derive(Clone)]
struct Reach {
    shape: Compact,
    nodes: Vec<Var>,
    candidates: Vec<usize>,
    states: Vec<State>,
    /// From a true cell, and for explaining, from the cell out of reach.
    distances: [Distances; 2],
}

impl Reach {
    /// Reads the cells. Returns the first true one, and the size that is left.
    fn survey(&mut self, value: impl Fn(Var) -> Option<i64>) -> Option<(usize, i64)> {
        for &node in &self.candidates {
            self.states[node] = value(self.nodes[node])
                .map_or(State::Open, |value| if value == 1 { State::True } else { State::False });
        }
        let mut trues =
            self.candidates.iter().filter(|&&node| node < self.shape.members && self.states[node] == State::True);
        Some((*trues.next()?, self.shape.most.min(self.nodes.len()) as i64 - 1 - trues.count() as i64))
    }

    /// The fewest cells that are not true on a path to each cell, its ends included, up to `budget`.
    /// False cells get a cost, but paths go on from them only if `through_false`.
    fn measure(&mut self, which: usize, start: usize, budget: u32, through_false: bool) {
        let states = &self.states;
        let price = |node: usize| u32::from(node < self.shape.members && states[node] != State::True);
        self.distances[which].measure(
            &self.shape.graph,
            [(start, price(start))],
            |next, cost| (states[next] != State::Never && cost + price(next) <= budget).then(|| cost + price(next)),
            |node| through_false || states[node] != State::False,
        );
    }
}

impl Propagator for Reach {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.nodes, Wake::Fixed)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let Some((start, left)) = self.survey(|node| domains.value(node)) else { return Ok(()) };
        let Ok(left) = u32::try_from(left) else { return domains.fail() };
        self.measure(0, start, left, false);
        for &node in
            self.candidates.iter().filter(|&&node| node < self.shape.members && self.distances[0].cost(node).is_none())
        {
            domains.note(node as u32);
            domains.set_max(self.nodes[node], 0)?;
        }
        Ok(())
    }

    /// The true cells, and the false ones that block a path which would be short enough.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        let target = why.note() as usize;
        let Some((start, left)) = self.survey(|node| why.value(node)) else { return why.because_of_everything() };
        if let Ok(left) = u32::try_from(left) {
            self.measure(0, start, left, false);
            self.measure(1, target, left, true);
        }
        for &node in &self.candidates {
            let is_member = node < self.shape.members;
            let blocks = || {
                let costs = self.distances[0].cost(node).zip(self.distances[1].cost(node));
                costs.is_some_and(|(there, onward)| i64::from(there + onward) <= left + i64::from(is_member))
            };
            if self.states[node] == State::True && is_member
                || self.states[node] == State::False && left >= 0 && blocks()
            {
                why.because_of(self.nodes[node]);
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
