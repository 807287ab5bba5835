//! Each piece of true nodes holds one seed, and has that seed's size.
//!
//! This has no propagator of its own. It is decomposed: each node gets a variable for the seed that owns it,
//! and the nodes of each owner are `connected`. Clause learning does far better with owners to speak of
//! than with the nodes alone. A seed can own only what lies within its size of it, so the parts are small.

use std::sync::Arc;

use super::connected::Connected;
use super::network::Network;
use super::reach::Compact;
use super::walk::{Distances, Flood, Graph};
use crate::constraints::Encoder;
use crate::diagnostic::Result;
use crate::engine::{Atom, Var};
use crate::model::{Arguments, Constraint, Expr, Registry, Value};

pub(super) fn register(registry: &mut Registry) {
    let summary = "each piece of true entries holds one clue, and every clue is in one; a number is its size";
    registry.define("islands(bools, clues, graph?)", summary, islands);
}

fn islands(arguments: &Arguments<'_>) -> Result<Expr> {
    let network = Network::on_entries(arguments, arguments.has(2).then_some(2))?;
    let (shape, cells, clues) = (arguments.entries(0)?, arguments.conditions(0)?, arguments.entries(1)?);
    if clues.lengths() != shape.lengths() || !arguments.value(1)?.is_constant() {
        return Err(arguments.value(1)?.mismatch(&format!("constants, shaped as {}", shape.shape())).in_argument(1));
    }
    let members = cells.len();
    let seed = |(node, clue): (usize, &Value)| match *clue {
        Value::Blank => None,
        Value::Integer(size) => Some(Seed { node, size: Some(size.clamp(0, members as i64 + 1) as usize) }),
        _ => Some(Seed { node, size: None }),
    };
    let seeds = clues.items.iter().enumerate().filter_map(seed).collect();
    let (graph, passages) = network.with_passages(members);
    Ok(Expr::holds(Islands { graph, members, seeds }, [cells, passages].concat()))
}

#[derive(Clone, Copy)]
struct Seed {
    node: usize,
    size: Option<usize>,
}

/// The arguments are the nodes: members, which count towards a size, then passages, which do not.
pub(crate) struct Islands {
    graph: Arc<Graph>,
    members: usize,
    seeds: Vec<Seed>,
}

impl Constraint for Islands {
    fn check(&self, values: &[i64]) -> bool {
        let (mut island, mut is_taken) = (Flood::default(), vec![false; values.len()]);
        for seed in &self.seeds {
            if values[seed.node] == 0 || is_taken[seed.node] {
                return false;
            }
            island.fill(&self.graph, seed.node, |node| values[node] == 1);
            island.inside.iter().for_each(|&node| is_taken[node] = true);
            if seed.size.is_some_and(|size| size != island.count_below(self.members)) {
                return false;
            }
        }
        (0..self.members).all(|node| values[node] == 0 || is_taken[node])
    }
}

impl Islands {
    /// States the same with owners. Once the nodes are fixed, each owner spreads from its seed.
    pub fn decompose(&self, nodes: &[Var], encoder: &mut dyn Encoder) {
        let territories = self.territories(|node| encoder.domains().max(nodes[node]) == 1);
        // For each member, the seeds that could own it, and whether they do.
        let mut owners: Vec<Vec<(usize, Atom)>> = vec![Vec::new(); self.members];
        for (seed, territory) in territories.iter().enumerate() {
            let members = territory.iter().take_while(|&&node| node < self.members);
            members.for_each(|&node| owners[node].push((seed, Atom::FALSE)));
        }
        for (choices, &node) in owners.iter_mut().zip(nodes) {
            let owner = encoder.variable(choices.len() as i64);
            let (is_true, is_free) = (encoder.domains().equal(node, 1), encoder.domains().equal(owner, 0));
            encoder.clause(vec![is_true, is_free]);
            encoder.clause(vec![!is_true, !is_free]);
            (1..).zip(choices).for_each(|(number, choice)| choice.1 = encoder.domains().equal(owner, number));
        }
        for (seed, territory) in territories.iter().enumerate() {
            let owns = |node: usize| {
                let place = owners[node].binary_search_by_key(&seed, |choice| choice.0);
                place.map_or(Atom::FALSE, |place| owners[node][place].1)
            };
            encoder.clause(vec![owns(self.seeds[seed].node)]);
            for &node in territory.iter().take_while(|&&node| node < self.members) {
                for (through, next) in self.steps(node) {
                    let is_shut = [through, next].map(|node| encoder.domains().equal(nodes[node], 0));
                    encoder.clause(vec![!owns(node), is_shut[0], is_shut[1], owns(next)]);
                }
            }
            let part = |&node: &usize| if node < self.members { encoder.truth(owns(node)) } else { nodes[node] };
            let parts = territory.iter().map(part).collect();
            self.hold_together(territory, parts, self.seeds[seed].size, encoder);
        }
    }

    /// The members one edge away, each after the passage on that edge, or itself if there is none.
    fn steps(&self, member: usize) -> impl Iterator<Item = (usize, usize)> {
        let beyond = move |next: usize| if next < self.members { next } else { self.graph.other_end(next, member) };
        self.graph.neighbours(member).map(move |next| (next, beyond(next)))
    }

    /// For each seed, in order, the nodes that it could reach without touching another.
    fn territories(&self, may_be_true: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let (mut touches, mut distances) = (vec![Vec::new(); self.graph.node_count()], Distances::default());
        for seed in &self.seeds {
            let beside = self.graph.neighbours(seed.node).filter(|&node| node < self.members);
            beside.chain([seed.node]).for_each(|node| touches[node].push(seed.node));
        }
        let territory = |seed: &Seed| {
            let step = |next: usize, cost: u32| {
                let cost = cost + u32::from(next < self.members);
                let is_free = may_be_true(next) && touches[next].iter().all(|&other| other == seed.node);
                (is_free && seed.size.is_none_or(|size| cost as usize <= size)).then_some(cost)
            };
            distances.measure(&self.graph, [(seed.node, 1)], step, |_| true);
            let mut territory = distances.reached.clone();
            territory.sort_unstable();
            territory
        };
        self.seeds.iter().map(territory).collect()
    }

    fn hold_together(&self, territory: &[usize], parts: Vec<Var>, size: Option<usize>, encoder: &mut dyn Encoder) {
        let links = territory.iter().enumerate().flat_map(|(place, &node)| {
            let later = self.graph.neighbours(node).filter(move |&next| next > node);
            later.filter_map(move |next| Some((place, territory.binary_search(&next).ok()?)))
        });
        let graph = Arc::new(Graph::new(territory.len(), links));
        let members = territory.partition_point(|&node| node < self.members);
        encoder.post(Arc::new(Connected::new(&graph, members).at_least(size.unwrap_or(0))), parts.clone());
        if let Some(most) = size {
            encoder.post(Arc::new(Compact { graph, members, most }), parts);
        }
    }
}
