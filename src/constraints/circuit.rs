//! One tour through every index of a list of successors.

use std::sync::Arc;

use super::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Constraint, Expr, Registry};

pub(super) fn register(registry: &mut Registry) {
    registry.define("circuit(successor...)", "following the successors visits every index in one cycle", |arguments| {
        let start = arguments.first_index(0)?;
        Ok(circuit(&arguments.list(0)?.into_iter().map(|next| next - start).collect::<Vec<_>>()))
    });
}

/// With nodes counted from 0.
pub(crate) fn circuit(successors: &[Expr]) -> Expr {
    let inside = successors.iter().map(|next| next.is_in(0..successors.len() as i64));
    Expr::all(inside.chain([Expr::all_different(successors), Expr::holds(Circuit, successors)]))
}

struct Circuit;

impl Constraint for Circuit {
    fn check(&self, values: &[i64]) -> bool {
        let step = |&node: &i64| values.get(usize::try_from(node).ok()?).copied();
        let mut tour = std::iter::successors(step(&0), step).take(values.len());
        values.is_empty() || tour.position(|node| node == 0) == Some(values.len() - 1)
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let mut arcs = [vec![Vec::new(); arguments.len()], vec![Vec::new(); arguments.len()]];
        for (from, &next) in arguments.iter().enumerate() {
            for to in (0..arguments.len()).filter(|&to| domains.contains(next, to as i64)) {
                arcs[FORWARD][from].push(to);
                arcs[BACKWARD][to].push(from);
            }
        }
        let tour =
            Tour { successors: arguments.to_vec(), arcs: Arc::new(arcs), marked: Vec::new(), reached: Vec::new() };
        (arguments.len() > 1).then(|| Box::new(tour) as _)
    }
}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// Keeps paths from closing early, and every node reachable to and from the first.
///
/// A note is a direction in which the graph fell apart, or 2 plus the start of a path.
#[derive(Clone)]
struct Tour {
    successors: Vec<Var>,
    arcs: Arc<[Vec<Vec<usize>>; 2]>,
    marked: Vec<bool>,
    reached: Vec<usize>,
}

impl Tour {
    fn restart(&mut self) {
        self.marked.clear();
        self.marked.resize(self.successors.len(), false);
        self.reached.clear();
    }

    /// The variable and value of the arc between a node and its neighbour in a direction.
    fn arc(&self, direction: usize, node: usize, neighbour: usize) -> (Var, i64) {
        let (from, to) = if direction == FORWARD { (node, neighbour) } else { (neighbour, node) };
        (self.successors[from], to as i64)
    }

    fn flood(&mut self, direction: usize, possible: impl Fn(Var, i64) -> bool) {
        self.restart();
        self.marked[0] = true;
        self.reached.push(0);
        let mut done = 0;
        while let Some(&node) = self.reached.get(done) {
            done += 1;
            for &neighbour in &self.arcs[direction][node] {
                let (variable, value) = self.arc(direction, node, neighbour);
                if !self.marked[neighbour] && possible(variable, value) {
                    self.marked[neighbour] = true;
                    self.reached.push(neighbour);
                }
            }
        }
    }

    /// Fills `reached` with the nodes along fixed arcs from `start`, short of any repeat.
    fn follow(&mut self, start: usize, value: impl Fn(Var) -> Option<i64>) {
        self.reached.clear();
        let mut next = Some(start);
        while let Some(node) =
            next.filter(|&node| node < self.successors.len() && self.reached.len() < self.successors.len())
        {
            self.reached.push(node);
            next = value(self.successors[node]).and_then(|to| usize::try_from(to).ok()).filter(|&to| to != start);
        }
    }
}

impl Propagator for Tour {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.successors, Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let count = self.successors.len();
        self.restart();
        for to in
            self.successors.iter().filter_map(|&next| domains.value(next)).filter(|to| (0..count as i64).contains(to))
        {
            self.marked[to as usize] = true;
        }
        for start in 0..count {
            if !self.marked[start] {
                self.follow(start, |next| domains.value(next));
                if self.reached.len() < count {
                    domains.note(2 + start as u32);
                    domains.remove(self.successors[self.reached[self.reached.len() - 1]], start as i64)?;
                }
            }
        }
        for direction in [FORWARD, BACKWARD] {
            self.flood(direction, |variable, value| domains.contains(variable, value));
            if self.reached.len() < count {
                domains.note(direction as u32);
                return domains.fail();
            }
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let note = why.note() as usize;
        if let Some(start) = note.checked_sub(2) {
            self.follow(start, |next| why.value(next));
            self.reached.pop();
            return self.reached.iter().for_each(|&node| why.because_of(self.successors[node]));
        }
        self.flood(note, |variable, value| why.contains(variable, value));
        for &node in &self.reached {
            for &neighbour in self.arcs[note][node].iter().filter(|&&neighbour| !self.marked[neighbour]) {
                let (variable, value) = self.arc(note, node, neighbour);
                why.because_not(variable, value);
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
