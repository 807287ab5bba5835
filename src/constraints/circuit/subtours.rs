//! Keeps each path of fixed successors from closing early (Caseau and Laburthe, "Solving small TSPs
//! with constraints", ICLP 1997). It costs O(1) for each variable that becomes fixed.

use std::sync::Arc;

use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// Memory has two words for each node: its path's other end, XOR itself, and its flags. The word
/// after those counts the arcs.
const HAS_SUCCESSOR: u64 = 1;
const HAS_PREDECESSOR: u64 = 2;

/// A note is the first node of a path.
#[derive(Clone)]
pub(super) struct Subtours {
    pub successors: Arc<[Var]>,
}

impl Subtours {
    /// Joins the path that ends at `from` to the one that starts at `to`, and gives the new ends.
    fn join(&self, from: usize, to: usize, domains: &mut Domains) -> Option<(usize, usize)> {
        // Two arcs into one node are for the all-different to refuse.
        if domains.recall(2 * from + 1) & HAS_SUCCESSOR != 0 || domains.recall(2 * to + 1) & HAS_PREDECESSOR != 0 {
            return None;
        }
        let (head, tail) = (from ^ domains.recall(2 * from) as usize, to ^ domains.recall(2 * to) as usize);
        domains.remember(2 * from + 1, domains.recall(2 * from + 1) | HAS_SUCCESSOR);
        domains.remember(2 * to + 1, domains.recall(2 * to + 1) | HAS_PREDECESSOR);
        domains.remember(2 * head, (head ^ tail) as u64);
        domains.remember(2 * tail, (head ^ tail) as u64);
        let arcs = domains.recall(2 * self.successors.len()) + 1;
        domains.remember(2 * self.successors.len(), arcs);
        Some((head, tail))
    }
}

impl Propagator for Subtours {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&*self.successors, Wake::Fixed)
    }

    fn tracks(&self) -> usize {
        self.successors.len()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let count = self.successors.len();
        while let Some(node) = domains.changed() {
            let ends = match domains.value(self.successors[node]) {
                Some(to) if to != node as i64 => {
                    usize::try_from(to).ok().filter(|&to| to < count).and_then(|to| self.join(node, to, domains))
                }
                _ => Some((node, node)),
            };
            // The last but one arc makes a path of all the nodes.
            if let Some((head, tail)) = ends
                && domains.recall(2 * count) + 1 < count as u64
            {
                domains.note(head as u32);
                domains.remove(self.successors[tail], head as i64)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (head, mut node) = (why.note() as usize, why.note() as usize);
        for _ in 0..self.successors.len() {
            let next = why.value(self.successors[node]).and_then(|to| usize::try_from(to).ok());
            let Some(next) = next.filter(|&next| next != head && next < self.successors.len()) else { break };
            why.because_of(self.successors[node]);
            node = next;
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
