//! The true nodes of a graph form one piece.
//!
//! A depth-first walk from a true node, through the nodes that are not false, finds both kinds of
//! deduction. A node that it never reaches is false. A node without which the start could not reach
//! another true node, or enough nodes, is true. Either way the reason is a wall of false nodes.
//!
//! The nodes of the second kind are articulation points, found by Tarjan's low links ("Depth-first
//! search and linear graph algorithms", 1972). Without a size it is domain consistent once a node is
//! true. A run costs O(nodes + edges).

use std::sync::Arc;

use super::lattice::Lattice;
use super::reach::Compact;
use super::walk::{Flood, Graph};
use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Constraint, Expr, Registry};

pub(in crate::constraints) fn register(registry: &mut Registry) {
    let summary = "the true cells form at most one piece, joined side to side; with a size, one of that many cells";
    registry.define("connected(bools, size?)", summary, |arguments| {
        let (grid, cells) = (arguments.grid(0)?, arguments.conditions(0)?);
        let graph = Arc::new(Graph::grid(grid.height, grid.width));
        if !arguments.has(1) {
            return Ok(Expr::holds(Connected { graph, least: 0 }, cells));
        }
        let size = arguments.integer(1)?;
        let least = usize::try_from(size).unwrap_or(0);
        let near = Expr::holds(Compact { graph: Arc::clone(&graph), most: least }, &cells);
        Ok(Expr::sum(&cells).equals(size) & near & Expr::holds(Connected { graph, least }, cells))
    });
    registry.define(
        "connected_edges(across, down)",
        "the true edges of a lattice form at most one piece",
        |arguments| {
            let (lattice, edges) = Lattice::read(arguments)?;
            Ok(Expr::holds(Connected { graph: Arc::new(lattice.graph()), least: 0 }, edges))
        },
    );
}

/// The arguments are the first nodes. Any further nodes are junctions, which are always passable.
#[derive(Clone)]
pub(super) struct Connected {
    pub graph: Arc<Graph>,
    /// The fewest nodes that the piece may have, unless it is empty.
    pub least: usize,
}

impl Constraint for Connected {
    fn check(&self, values: &[i64]) -> bool {
        let Some(start) = values.iter().position(|&value| value == 1) else { return true };
        let mut flood = Flood::default();
        flood.fill(&self.graph, start, |node| values.get(node) != Some(&0));
        flood.inside.len() >= self.least && (0..values.len()).all(|node| values[node] == 0 || flood.contains(node))
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let candidates = (0..arguments.len()).filter(|&node| domains.max(arguments[node]) == 1).collect();
        let (shape, nodes) = (self.clone(), arguments.to_vec());
        Some(Box::new(OnePiece {
            shape,
            nodes,
            candidates,
            visits: Vec::new(),
            path: Vec::new(),
            floods: Default::default(),
        }))
    }
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// When the walk arrived, from 1; 0 if it has not.
    arrival: u32,
    /// The earliest arrival next to this node's subtree: Tarjan's low link.
    low_link: u32,
    /// How many nodes only this one leads to.
    sheltered: u32,
    leads_to_true: bool,
}

/// A note is a node times 4, plus one of these.
const UNREACHABLE: u32 = 0;
const BRIDGES: u32 = 1;
const GIVES_ROOM: u32 = 2;

#[derive(Clone)]
struct OnePiece {
    shape: Connected,
    nodes: Vec<Var>,
    /// The nodes that are not false from the outset.
    candidates: Vec<usize>,
    visits: Vec<Visit>,
    /// The nodes that the walk is inside, each with the number of neighbours tried.
    path: Vec<(u32, u32)>,
    floods: [Flood; 2],
}

impl OnePiece {
    /// Walks from `start`, making the nodes true that shelter a true one. Returns the nodes reached.
    fn walk(&mut self, start: usize, domains: &mut Domains) -> Result<u32, crate::engine::Conflict> {
        let graph = &*self.shape.graph;
        self.visits.clear();
        self.visits.resize(graph.node_count(), Visit::default());
        self.visits[start] = Visit { arrival: 1, low_link: 1, sheltered: 0, leads_to_true: true };
        self.path.clear();
        self.path.push((start as u32, 0));
        let mut clock = 1;
        while let Some((node, tried)) = self.path.last_mut() {
            let node = *node as usize;
            if let Some(&next) = graph.around(node).get(*tried as usize) {
                *tried += 1;
                let arrival = self.visits[next as usize].arrival;
                if arrival != 0 {
                    self.visits[node].low_link = self.visits[node].low_link.min(arrival);
                    continue;
                }
                let value = self.nodes.get(next as usize).and_then(|&variable| domains.value(variable));
                if value != Some(0) {
                    clock += 1;
                    self.visits[next as usize] =
                        Visit { arrival: clock, low_link: clock, sheltered: 0, leads_to_true: value.is_some() };
                    self.path.push((next, 0));
                }
                continue;
            }
            self.path.pop();
            let (child, Some(&(parent, _))) = (self.visits[node], self.path.last()) else { break };
            let above = &mut self.visits[parent as usize];
            above.low_link = above.low_link.min(child.low_link);
            above.leads_to_true |= child.leads_to_true;
            if child.low_link >= above.arrival {
                above.sheltered += clock + 1 - child.arrival;
                if child.leads_to_true
                    && let Some(&variable) = self.nodes.get(parent as usize)
                {
                    domains.note(parent * 4 + BRIDGES);
                    domains.set_min(variable, 1)?;
                }
            }
        }
        Ok(clock)
    }
}

impl Propagator for OnePiece {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.nodes, Wake::Fixed)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let Some(&start) = self.candidates.iter().find(|&&node| domains.min(self.nodes[node]) == 1) else {
            return Ok(());
        };
        let reached = self.walk(start, domains)? as usize;
        if reached < self.shape.least {
            domains.note(self.nodes.len() as u32 * 4 + GIVES_ROOM);
            return domains.fail();
        }
        for &node in &self.candidates {
            let visit = self.visits[node];
            if visit.arrival == 0 {
                domains.note(node as u32 * 4 + UNREACHABLE);
                domains.set_max(self.nodes[node], 0)?;
            } else if reached - (visit.sheltered as usize) <= self.shape.least {
                domains.note(node as u32 * 4 + GIVES_ROOM);
                domains.set_min(self.nodes[node], 1)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (target, reason) = (why.note() as usize / 4, why.note() % 4);
        let value = |node: usize| self.nodes.get(node).and_then(|&variable| why.value(variable));
        let passable = |node: usize| value(node) != Some(0) && (node != target || reason == UNREACHABLE);
        let mut trues = self.candidates.iter().copied().filter(|&node| node != target && value(node) == Some(1));
        let (graph, [near, far]) = (&*self.shape.graph, &mut self.floods);
        let first = if reason == UNREACHABLE { Some(target) } else { trues.next() };
        let Some(first) = first else { return why.because_of_everything() };
        near.fill(graph, first, passable);
        let (wall, witnesses) = match trues.find(|&node| !near.contains(node)) {
            _ if near.inside.len() < self.shape.least => (&near.border, [first, first]),
            Some(second) => {
                far.fill(graph, second, passable);
                (if far.border.len() < near.border.len() { &far.border } else { &near.border }, [first, second])
            }
            None => return why.because_of_everything(),
        };
        wall.iter()
            .chain(&witnesses)
            .filter(|&&node| node != target)
            .for_each(|&node| why.because_of(self.nodes[node]));
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
