//! A piece of limited size cannot reach far.
//!
//! The true cells use up some of the size. A cell is out of reach if every path to it from a true
//! cell passes more undecided cells than there is size left.
//!
//! The distances come from a 0-1 breadth-first search, in O(nodes + edges).

use std::collections::VecDeque;
use std::sync::Arc;

use super::connected::Connected;
use super::walk::Graph;
use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::Constraint;

const FAR: u32 = u32::MAX / 2;

/// The true nodes form at most one piece, of at most `most` nodes.
#[derive(Clone)]
pub(super) struct Compact {
    pub graph: Arc<Graph>,
    pub most: usize,
}

impl Constraint for Compact {
    fn check(&self, values: &[i64]) -> bool {
        values.iter().filter(|&&value| value == 1).count() <= self.most
            && Connected { graph: Arc::clone(&self.graph), least: 0 }.check(values)
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let candidates = (0..arguments.len()).filter(|&node| domains.max(arguments[node]) == 1).collect();
        let (shape, nodes, states) = (self.clone(), arguments.to_vec(), vec![State::Never; arguments.len()]);
        Some(Box::new(Reach { shape, nodes, candidates, states, costs: Default::default(), queue: VecDeque::new() }))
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
    costs: [Vec<u32>; 2],
    queue: VecDeque<usize>,
}

impl Reach {
    /// Reads the cells. Returns the first true one, and the size that is left.
    fn survey(&mut self, value: impl Fn(Var) -> Option<i64>) -> Option<(usize, i64)> {
        for &node in &self.candidates {
            self.states[node] = value(self.nodes[node])
                .map_or(State::Open, |value| if value == 1 { State::True } else { State::False });
        }
        let mut trues = self.candidates.iter().filter(|&&node| self.states[node] == State::True);
        Some((*trues.next()?, self.shape.most.min(FAR as usize / 2) as i64 - 1 - trues.count() as i64))
    }

    /// The fewest cells that are not true on a path to each cell, its ends included, up to `budget`.
    /// False cells get a cost, but paths go on from them only if `through_false`.
    fn measure(&mut self, which: usize, start: usize, budget: u32, through_false: bool) {
        let costs = &mut self.costs[which];
        costs.clear();
        costs.resize(self.nodes.len(), FAR);
        costs[start] = u32::from(self.states[start] != State::True);
        self.queue.push_back(start);
        while let Some(node) = self.queue.pop_front() {
            for next in self.shape.graph.around(node).iter().map(|&next| next as usize) {
                let cost = costs[node] + u32::from(self.states[next] != State::True);
                if cost < costs[next] && cost <= budget && self.states[next] != State::Never {
                    costs[next] = cost;
                    match self.states[next] {
                        State::True => self.queue.push_front(next),
                        State::False if !through_false => {}
                        _ => self.queue.push_back(next),
                    }
                }
            }
        }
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
        for &node in self.candidates.iter().filter(|&&node| self.costs[0][node] == FAR) {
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
            let blocks = || left >= 0 && i64::from(self.costs[0][node] + self.costs[1][node]) <= left + 1;
            if self.states[node] == State::True || self.states[node] == State::False && blocks() {
                why.because_of(self.nodes[node]);
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
