//! The true edges of a graph form no cycle, or none but one that has them all.
//!
//! This is subtour elimination, as in Caseau and Laburthe ("Solving small TSPs with constraints", 1997):
//! an edge between two nodes of one tree is false. The trees are a union-find in trailed memory, merged
//! by size, so a whole branch of the search costs O(edges × log² nodes). For `acyclic` it is domain consistent.

use std::sync::Arc;

use super::frontier::neighbourhoods;
use super::network::{Network, Nodes};
use super::pieces::{Pieces, Shape};
use super::walk::{Flood, Graph};
use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Partition, Propagator, Var, Wake};
use crate::model::{Constraint, Expr, Interval, Registry, Residual};

pub(super) fn register(registry: &mut Registry) {
    registry.define("acyclic(graph)", "the true edges form no loop", |arguments| {
        Ok(acyclic(&Network::read(arguments, 0, &mut Nodes::named())?))
    });
}

pub(super) fn acyclic(network: &Network) -> Expr {
    Expr::holds(Acyclic { graph: network.incidence() }, &network.conditions)
}

/// The arguments are the edges of an incidence graph.
struct Acyclic {
    graph: Arc<Graph>,
}

impl Constraint for Acyclic {
    fn check(&self, values: &[i64]) -> bool {
        let mut trees = Partition::default();
        trees.reset(self.graph.node_count());
        (0..values.len()).filter(|&edge| values[edge] == 1).all(|edge| {
            let [one, other] = self.graph.ends(edge);
            trees.merge(one, other)
        })
    }

    fn residual(&self, order: &[usize], bounds: &[Interval]) -> Option<Box<dyn Residual>> {
        Some(Box::new(Pieces::along(&self.graph, Shape::Forest, order, bounds)?))
    }

    fn neighbourhoods(&self, arguments: usize) -> Vec<Vec<usize>> {
        neighbourhoods(&self.graph, arguments)
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(NoCycle::new(&self.graph, arguments, false)))
    }
}

// The words of trailed memory: two, then one for each edge and three for each point.
/// How many trees have an edge.
const TREES: usize = 0;
/// A point of the tree that changed last.
const LATEST: usize = 1;
const FIRST_EDGE: usize = 2;
/// The point's parent, or 0 for a leader.
const PARENT: usize = 0;
/// How many edges a leader's tree has.
const SIZE: usize = 1;
/// The next point in a ring through the tree, or 0 for the point itself.
const NEXT: usize = 2;

/// A note is an edge times 2, plus one of these.
const WOULD_CLOSE: u32 = 0;
const ALREADY_CLOSED: u32 = 1;

#[derive(Clone)]
pub(super) struct NoCycle {
    graph: Arc<Graph>,
    edges: Vec<Var>,
    /// Whether a cycle is allowed if no other edge is true.
    allows_one: bool,
    flood: Flood,
}

impl NoCycle {
    pub fn new(incidence: &Arc<Graph>, edges: &[Var], allows_one: bool) -> NoCycle {
        NoCycle { graph: Arc::clone(incidence), edges: edges.to_vec(), allows_one, flood: Flood::default() }
    }

    fn word(&self, point: usize, field: usize) -> usize {
        FIRST_EDGE + self.edges.len() + 3 * (point - self.edges.len()) + field
    }

    /// The point that a field names.
    fn follow(&self, point: usize, field: usize, domains: &Domains) -> usize {
        match domains.recall(self.word(point, field)) {
            0 => point,
            other => other as usize,
        }
    }

    fn leader(&self, mut point: usize, domains: &Domains) -> usize {
        while let parent @ 1.. = domains.recall(self.word(point, PARENT)) {
            point = parent as usize;
        }
        point
    }

    fn forbid(&self, edge: usize, reason: u32, domains: &mut Domains) -> Outcome {
        domains.note(edge as u32 * 2 + reason);
        domains.set_max(self.edges[edge], 0)
    }

    fn is_added(edge: usize, domains: &Domains) -> bool {
        domains.recall(FIRST_EDGE + edge) == 1
    }

    /// Forbids the further edges between the tree of `start` and the tree that `leader` leads.
    fn forbid_between(&self, start: usize, leader: usize, domains: &mut Domains) -> Outcome {
        let mut point = start;
        loop {
            for edge in self.graph.neighbours(point) {
                if domains.max(self.edges[edge]) == 1
                    && !NoCycle::is_added(edge, domains)
                    && self.leader(self.graph.other_end(edge, point), domains) == leader
                {
                    self.forbid(edge, WOULD_CLOSE, domains)?;
                }
            }
            point = self.follow(point, NEXT, domains);
            if point == start {
                return Ok(());
            }
        }
    }

    fn close(&self, edge: usize, domains: &mut Domains) -> Outcome {
        if !self.allows_one {
            return self.forbid(edge, WOULD_CLOSE, domains);
        }
        let in_loop = self.leader(self.graph.ends(edge)[0], domains);
        for other in 0..self.edges.len() {
            if !NoCycle::is_added(other, domains) || self.leader(self.graph.ends(other)[0], domains) != in_loop {
                self.forbid(other, ALREADY_CLOSED, domains)?;
            }
        }
        Ok(())
    }

    fn add(&self, edge: usize, domains: &mut Domains) -> Outcome {
        domains.remember(FIRST_EDGE + edge, 1);
        let mut trees = self.graph.ends(edge).map(|end| {
            let leader = self.leader(end, domains);
            (domains.recall(self.word(leader, SIZE)), leader)
        });
        trees.sort_unstable();
        let [(few, small), (many, large)] = trees;
        if small == large {
            return self.close(edge, domains);
        }
        let before = domains.recall(TREES);
        let after = before + 1 - u64::from(few > 0) - u64::from(many > 0);
        if !self.allows_one || after > 1 {
            self.forbid_between(small, large, domains)?;
        }
        if self.allows_one && (before, after) == (1, 2) {
            // Until now, the only tree was free to close.
            let earlier = domains.recall(LATEST) as usize;
            self.forbid_between(earlier, earlier, domains)?;
        }
        let (after_small, after_large) = (self.follow(small, NEXT, domains), self.follow(large, NEXT, domains));
        domains.remember(self.word(small, NEXT), after_large as u64);
        domains.remember(self.word(large, NEXT), after_small as u64);
        domains.remember(self.word(small, PARENT), large as u64);
        domains.remember(self.word(large, SIZE), few + many + 1);
        domains.remember(TREES, after);
        domains.remember(LATEST, large as u64);
        Ok(())
    }
}

impl Propagator for NoCycle {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.edges, Wake::Min)
    }

    fn tracks(&self) -> usize {
        self.edges.len()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        while let Some(edge) = domains.changed() {
            if domains.min(self.edges[edge]) == 1 && !NoCycle::is_added(edge, domains) {
                self.add(edge, domains)?;
            }
        }
        Ok(())
    }

    /// The path that the edge would close, and if one cycle is allowed, a true edge off that path.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (target, edges) = (why.note() as usize / 2, &self.edges);
        let is_true = |edge: usize| edge != target && why.min(edges[edge]) == 1;
        let mut facts: Vec<usize> = Vec::new();
        if why.note() % 2 == ALREADY_CLOSED {
            facts.extend((0..edges.len()).filter(|&edge| is_true(edge)));
        } else {
            let [from, to] = self.graph.ends(target);
            self.flood.fill_until(&self.graph, from, |node| node >= edges.len() || is_true(node), |node| node == to);
            facts.extend(self.flood.way_back(&self.graph, to).filter(|&node| node < edges.len()));
            if self.allows_one {
                facts.sort_unstable();
                let mut elsewhere =
                    (0..edges.len()).filter(|edge| *edge != target && facts.binary_search(edge).is_err());
                let from_the_outset = elsewhere.clone().find(|&edge| why.root_bounds(edges[edge]).0 == 1);
                let witness = from_the_outset.or_else(|| elsewhere.find(|&edge| is_true(edge)));
                facts.extend(witness);
            }
        }
        facts.into_iter().for_each(|edge| why.because_of(edges[edge]));
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
