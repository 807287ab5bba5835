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

use super::frontier::neighbourhoods;
use super::network::{Network, Nodes};
use super::pieces::{Pieces, Shape};
use super::reach::Compact;
use super::walk::{Flood, Graph};
use crate::constraints::watch_all;
use crate::diagnostic::Result;
use crate::engine::{Conflict, Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Arguments, Constraint, Expr, Interval, Registry, Residual};

pub(super) fn register(registry: &mut Registry) {
    let summary =
        "the true entries form at most one piece, side to side or in the graph; with a size, one of that many";
    registry.define("connected(bools, graph?, size?)", summary, connected);
    let summary = "the true edges of a graph, or of a lattice as `across, down`, form at most one piece";
    registry.define("connected_edges(graph, down?)", summary, |arguments| {
        let (network, _) = Network::of_call(arguments)?;
        Ok(Expr::holds(Connected::new(&network.incidence(), network.ends.len()), network.conditions))
    });
    registry.define("reachable(graph, nodes)", "the nodes reach one another along true edges", |arguments| {
        let mut nodes = Nodes::named();
        let wanted = arguments.read(1, |wanted| nodes.numbers(wanted))?;
        Ok(reachable(&Network::read(arguments, 0, &mut nodes)?, &wanted))
    });
}

fn connected(arguments: &Arguments<'_>) -> Result<Expr> {
    let has_graph = arguments.has(2) || arguments.has(1) && arguments.value(1)?.is_collection();
    let network = Network::on_entries(arguments, has_graph.then_some(1))?;
    let cells = arguments.conditions(0)?;
    let members = cells.len();
    let (graph, passages) = network.with_passages(members);
    let (piece, nodes) = (Connected::new(&graph, members), [cells, passages].concat());
    let size_at = 1 + usize::from(has_graph);
    if !arguments.has(size_at) {
        return Ok(Expr::holds(piece, nodes));
    }
    let size = arguments.integer(size_at)?;
    let most = usize::try_from(size).unwrap_or(0);
    let near = Expr::holds(Compact { graph, members, most }, &nodes).implied();
    Ok(Expr::sum(&nodes[..members]).equals(size) & near & Expr::holds(piece.at_least(most), nodes))
}

/// The `wanted` nodes lie in one piece of the true edges.
pub(super) fn reachable(network: &Network, wanted: &[usize]) -> Expr {
    // Each gets a twin, joined to it alone, and the twins come first as the members.
    let count = wanted.len();
    let twins = wanted.iter().enumerate().map(|(twin, node)| [twin, count + node]);
    let members = vec![Expr::from(true); count];
    let twinned = Network {
        node_count: count + network.node_count,
        ends: twins.chain(network.ends.iter().map(|ends| ends.map(|end| count + end))).collect(),
        conditions: [&members[..], &network.conditions].concat(),
    };
    let (graph, passages) = twinned.with_passages(count);
    Expr::holds(Connected::new(&graph, count), [members, passages].concat())
}

/// The arguments are the first nodes: members, of which the true ones must form one piece, then
/// passages, which join members if they are true. Any further nodes are always passable.
#[derive(Clone)]
pub(super) struct Connected {
    graph: Arc<Graph>,
    members: usize,
    /// The fewest members that the piece may have, unless it is empty.
    least: usize,
}

impl Connected {
    pub fn new(graph: &Arc<Graph>, members: usize) -> Connected {
        Connected { graph: Arc::clone(graph), members, least: 0 }
    }

    pub fn at_least(self, least: usize) -> Connected {
        Connected { least, ..self }
    }
}

impl Constraint for Connected {
    fn check(&self, values: &[i64]) -> bool {
        let Some(start) = values[..self.members].iter().position(|&value| value == 1) else { return true };
        let mut flood = Flood::default();
        flood.fill(&self.graph, start, |node| values.get(node) != Some(&0));
        flood.count_below(self.members) >= self.least
            && (0..self.members).all(|node| values[node] == 0 || flood.contains(node))
    }

    fn residual(&self, order: &[usize], bounds: &[Interval]) -> Option<Box<dyn Residual>> {
        let shape = Shape::OnePiece { members: self.members, least: self.least };
        Some(Box::new(Pieces::along(&self.graph, shape, order, bounds)?))
    }

    fn neighbourhoods(&self, arguments: usize) -> Vec<Vec<usize>> {
        neighbourhoods(&self.graph, arguments)
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let candidates = (0..self.members).filter(|&node| domains.max(arguments[node]) == 1).collect();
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
    /// How many members the walk had met before.
    earlier: u32,
    /// How many members only this one leads to.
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
    /// The members that are not false from the outset.
    candidates: Vec<usize>,
    visits: Vec<Visit>,
    /// The nodes that the walk is inside, each with the number of neighbours tried.
    path: Vec<(u32, u32)>,
    floods: [Flood; 2],
}

impl OnePiece {
    /// Walks from `start`, making the nodes true that shelter a true one. Returns the members reached.
    fn walk(&mut self, start: usize, domains: &mut Domains) -> std::result::Result<u32, Conflict> {
        let graph = &*self.shape.graph;
        self.visits.clear();
        self.visits.resize(graph.node_count(), Visit::default());
        self.visits[start] = Visit { arrival: 1, low_link: 1, earlier: 0, sheltered: 0, leads_to_true: true };
        self.path.clear();
        self.path.push((start as u32, 0));
        let (mut clock, mut met) = (1, 1);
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
                    let is_member = (next as usize) < self.shape.members;
                    let leads_to_true = is_member && value.is_some();
                    self.visits[next as usize] =
                        Visit { arrival: clock, low_link: clock, earlier: met, sheltered: 0, leads_to_true };
                    met += u32::from(is_member);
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
                above.sheltered += met - child.earlier;
                if child.leads_to_true
                    && let Some(&variable) = self.nodes.get(parent as usize)
                {
                    domains.note(parent * 4 + BRIDGES);
                    domains.set_min(variable, 1)?;
                }
            }
        }
        Ok(met)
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
            _ if near.count_below(self.shape.members) < self.shape.least => (&near.border, [first, first]),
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
