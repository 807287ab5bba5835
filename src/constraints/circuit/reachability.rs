//! Fails unless every node can be reached from the first, and can reach it: the graph of a circuit is
//! strongly connected (Francis and Stuckey, "Explaining circuit propagation", 2014). O(arcs) a run.

use std::sync::Arc;

use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// A graph that could have more arcs than this is not worth listing.
const MOST_ARCS: u64 = 1 << 20;
const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// A note is the direction in which the graph fell apart.
#[derive(Clone)]
pub(super) struct Reachability {
    successors: Vec<Var>,
    arcs: Arc<[Vec<Vec<usize>>; 2]>,
    marked: Vec<bool>,
    reached: Vec<usize>,
}

impl Reachability {
    pub fn new(successors: &[Var], domains: &Domains) -> Option<Reachability> {
        let count = successors.len();
        if count < 2 || successors.iter().map(|&next| domains.size(next).min(count as u64)).sum::<u64>() > MOST_ARCS {
            return None;
        }
        let mut arcs = [vec![Vec::new(); count], vec![Vec::new(); count]];
        for (from, &next) in successors.iter().enumerate() {
            let within = domains.min(next).max(0)..=domains.max(next).min(count as i64 - 1);
            for to in within.filter(|&to| domains.contains(next, to)) {
                arcs[FORWARD][from].push(to as usize);
                arcs[BACKWARD][to as usize].push(from);
            }
        }
        Some(Reachability {
            successors: successors.to_vec(),
            arcs: Arc::new(arcs),
            marked: vec![false; count],
            reached: Vec::new(),
        })
    }

    /// The variable and value of the arc between a node and its neighbour in a direction.
    fn arc(&self, direction: usize, node: usize, neighbour: usize) -> (Var, i64) {
        let (from, to) = if direction == FORWARD { (node, neighbour) } else { (neighbour, node) };
        (self.successors[from], to as i64)
    }

    /// Gives the number of arcs that it looked at.
    fn flood(&mut self, direction: usize, possible: impl Fn(Var, i64) -> bool) -> usize {
        self.marked.fill(false);
        self.reached.clear();
        self.marked[0] = true;
        self.reached.push(0);
        let (mut done, mut steps) = (0, 0);
        while done < self.reached.len() && self.reached.len() < self.successors.len() {
            let node = self.reached[done];
            for &neighbour in &self.arcs[direction][node] {
                let (variable, value) = self.arc(direction, node, neighbour);
                if !self.marked[neighbour] && possible(variable, value) {
                    self.marked[neighbour] = true;
                    self.reached.push(neighbour);
                }
            }
            (done, steps) = (done + 1, steps + self.arcs[direction][node].len());
        }
        steps
    }
}

impl Propagator for Reachability {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.successors, Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        for direction in [FORWARD, BACKWARD] {
            let steps = self.flood(direction, |variable, value| domains.contains(variable, value));
            domains.spend(steps / 2);
            if self.reached.len() < self.successors.len() {
                domains.note(direction as u32);
                return domains.fail();
            }
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let direction = why.note() as usize;
        self.flood(direction, |variable, value| why.contains(variable, value));
        for &node in &self.reached {
            for &neighbour in self.arcs[direction][node].iter().filter(|&&neighbour| !self.marked[neighbour]) {
                let (variable, value) = self.arc(direction, node, neighbour);
                why.because_not(variable, value);
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
