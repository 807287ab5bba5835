//! What is left of a circuit: the two ends of each path so far.

use crate::constraints::bytes::Bytes;
use crate::model::{Interval, Residual};

/// A node's byte is one of these, or `END` plus the node at the other end of its path.
const ALONE: usize = 0;
const INSIDE: usize = 1;
const END: usize = 2;

pub(in crate::constraints) struct OpenPaths {
    order: Vec<usize>,
    /// By node, the step at which it gets its successor.
    steps: Vec<usize>,
    /// By step, the nodes that no later one can lead to.
    last_chances: Vec<Vec<usize>>,
}

impl OpenPaths {
    pub fn along(order: &[usize], bounds: &[Interval]) -> Option<OpenPaths> {
        if order.len() + END > 256 {
            return None;
        }
        let (mut steps, mut last_chances) = (vec![0; order.len()], vec![Vec::new(); order.len()]);
        for (step, &node) in order.iter().enumerate() {
            let may_enter = |&from: &usize| (bounds[from].0..=bounds[from].1).contains(&(node as i64));
            last_chances[order.iter().rposition(may_enter).unwrap_or(0)].push(node);
            steps[node] = step;
        }
        Some(OpenPaths { order: order.to_vec(), steps, last_chances })
    }

    /// Whether a node lacks a predecessor, once `steps_done` have been taken.
    fn is_start(&self, state: &Bytes<'_>, node: usize, steps_done: usize) -> bool {
        state.get(node) == ALONE || state.get(node) >= END && self.steps[node] < steps_done
    }
}

impl Residual for OpenPaths {
    fn words(&self) -> usize {
        self.order.len().div_ceil(8)
    }

    fn assign(&self, step: usize, successor: i64, state: &mut [u64]) -> bool {
        let (mut state, from, to) = (Bytes(state), self.order[step], successor as usize);
        if !(0..self.order.len() as i64).contains(&successor) || !self.is_start(&state, to, step) {
            return false;
        }
        let [first, last] = [from, to].map(|node| state.get(node).checked_sub(END).unwrap_or(node));
        if first == to {
            return step + 1 == self.order.len();
        }
        state.set(from, INSIDE);
        state.set(to, INSIDE);
        state.set(first, END + last);
        state.set(last, END + first);
        !self.last_chances[step].iter().any(|&node| self.is_start(&state, node, step + 1))
    }
}
