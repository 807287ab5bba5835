//! Each piece of true nodes holds one seed, and has that seed's size.
//!
//! A seed claims the true nodes joined to it and the nodes next to those. A node that two seeds claim is
//! false, and so is one that no seed can reach with the size that it has left. A claimed node is true if
//! its seed would lack room without it. A run costs O(nodes + edges), and a flood of an island's size for
//! each way out of an island that has few.

use std::sync::Arc;

use super::connected::Connected;
use super::network::Network;
use super::walk::{Distances, Flood, Graph};
use crate::constraints::watch_all;
use crate::diagnostic::Result;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Arguments, Constraint, Expr, Registry, Value};

/// An island with more ways out than this is taken to need none of them.
const MOST_EXITS_TRIED: usize = 6;

pub(super) fn register(registry: &mut Registry) {
    let summary = "each piece of true entries holds one clue, and every clue is in one; a number is its size";
    registry.define("islands(bools, clues, graph?)", summary, islands);
}

fn islands(arguments: &Arguments<'_>) -> Result<Expr> {
    let mut network = Network::on_entries(arguments, arguments.has(2).then_some(2))?;
    let (shape, cells, clues) = (arguments.entries(0)?, arguments.conditions(0)?, arguments.entries(1)?);
    if clues.lengths() != shape.lengths() || !arguments.value(1)?.is_constant() {
        return Err(arguments.value(1)?.mismatch(&format!("constants, shaped as {}", shape.shape())).in_argument(1));
    }
    let members = cells.len();
    let seed = |(node, clue): (usize, &Value)| match *clue {
        Value::Blank => None,
        Value::Integer(size) => {
            let size = size.clamp(0, members as i64 + 1) as u32;
            Some(Seed { node, least: size, most: size })
        }
        _ => Some(Seed { node, least: 1, most: members as u32 }),
    };
    let seeds: Arc<[Seed]> = clues.items.iter().enumerate().filter_map(seed).collect();
    let (graph, passages) = network.with_passages(members);
    let total = |size: fn(&Seed) -> u32| seeds.iter().map(|seed| i64::from(size(seed))).sum::<i64>();
    let counted = Expr::sum(&cells).is_in(total(|seed| seed.least)..=total(|seed| seed.most));
    let nodes = [cells, passages].concat();

    // With one more node joined to all the seeds, the islands are one piece. That finds the ways that a
    // true node must take to a seed.
    network.ends.extend(seeds.iter().map(|seed| [seed.node, members]));
    network.conditions.resize(network.ends.len(), true.into());
    network.node_count += 1;
    let rooted = Expr::holds(Connected::new(&network.with_passages(members).0, members), &nodes);
    Ok(counted & rooted & Expr::holds(Islands { graph, members, seeds }, nodes))
}

#[derive(Clone, Copy)]
struct Seed {
    node: usize,
    least: u32,
    most: u32,
}

/// The arguments are the nodes: members, which count towards a size, then passages, which do not.
#[derive(Clone)]
struct Islands {
    graph: Arc<Graph>,
    members: usize,
    seeds: Arc<[Seed]>,
}

impl Islands {
    fn weight(&self, node: usize) -> u32 {
        u32::from(node < self.members)
    }

    fn total(&self, nodes: &[usize]) -> u32 {
        nodes.iter().map(|&node| self.weight(node)).sum()
    }
}

impl Constraint for Islands {
    fn check(&self, values: &[i64]) -> bool {
        let (mut island, mut is_taken) = (Flood::default(), vec![false; values.len()]);
        for seed in self.seeds.iter() {
            if values[seed.node] == 0 || is_taken[seed.node] {
                return false;
            }
            island.fill(&self.graph, seed.node, |node| values[node] == 1);
            island.inside.iter().for_each(|&node| is_taken[node] = true);
            if !(seed.least..=seed.most).contains(&self.total(&island.inside)) {
                return false;
            }
        }
        (0..self.members).all(|node| values[node] == 0 || is_taken[node])
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        let (survey, flood, distances) = Default::default();
        Some(Box::new(Growth { shape: self.clone(), nodes: arguments.to_vec(), survey, flood, distances }))
    }
}

/// A seed's hold on a node.
#[derive(Clone, Copy)]
struct Claim {
    seed: u32,
    /// The true node before this one on the way from the seed; for the seed, itself.
    after: u32,
}

/// What a seed has so far.
#[derive(Clone, Default)]
struct Fragment {
    land: Vec<usize>,
    /// The open nodes next to it.
    exits: Vec<usize>,
    size: u32,
}

#[derive(Clone, Default)]
struct Survey {
    values: Vec<Option<bool>>,
    claims: Vec<Option<Claim>>,
    fragments: Vec<Fragment>,
    /// The nodes that a second seed claims, each with the true node that it would come after.
    contested: Vec<(usize, usize)>,
}

impl Survey {
    fn take(&mut self, shape: &Islands, values: impl Iterator<Item = Option<i64>>) {
        self.values.clear();
        self.values.extend(values.map(|value| value.map(|value| value == 1)));
        self.claims.clear();
        self.claims.resize(self.values.len(), None);
        self.contested.clear();
        self.fragments.resize_with(shape.seeds.len(), Fragment::default);
        for (seed, &Seed { node, .. }) in (0..).zip(shape.seeds.iter()) {
            self.claims[node] = Some(Claim { seed, after: node as u32 });
        }
        for (seed, Fragment { land, exits, size }) in (0..).zip(&mut self.fragments) {
            exits.clear();
            land.clear();
            land.push(shape.seeds[seed as usize].node);
            let mut done = 0;
            while let Some(&node) = land.get(done) {
                done += 1;
                for next in shape.graph.neighbours(node) {
                    match (self.values[next], self.claims[next]) {
                        (Some(false), _) => {}
                        (_, Some(claim)) if claim.seed != seed => self.contested.push((next, node)),
                        (_, Some(_)) => {}
                        (value, None) => {
                            self.claims[next] = Some(Claim { seed, after: node as u32 });
                            if value.is_some() { land.push(next) } else { exits.push(next) }
                        }
                    }
                }
            }
            *size = shape.total(land);
        }
    }

    fn is_false(&self, node: usize) -> bool {
        self.values[node] == Some(false)
    }

    fn is_open_to(&self, seed: usize, node: usize) -> bool {
        !self.is_false(node) && self.claims[node].is_none_or(|claim| claim.seed as usize == seed)
    }

    /// The true nodes between a claimed node and its seed.
    fn way_to_seed(&self, node: usize) -> impl Iterator<Item = usize> {
        let before = |&node: &usize| self.claims[node].map(|claim| claim.after as usize).filter(|&after| after != node);
        std::iter::successors(before(&node), before)
    }
}

/// A note is a node times 8, plus one of these.
const SEED: u32 = 0;
const CONTESTED: u32 = 1;
const TOO_LARGE: u32 = 2;
const OUT_OF_REACH: u32 = 3;
const GIVES_ROOM: u32 = 4;

#[derive(Clone)]
struct Growth {
    shape: Islands,
    nodes: Vec<Var>,
    survey: Survey,
    flood: Flood,
    distances: [Distances; 3],
}

impl Growth {
    fn set(&mut self, node: usize, value: bool, reason: u32, domains: &mut Domains) -> Outcome {
        domains.note(node as u32 * 8 + reason);
        self.survey.values[node] = Some(value);
        domains.fix(self.nodes[node], value.into())
    }

    /// Whether the island would be too large with this node. Floods what it would have.
    fn overflows(&mut self, seed: usize, with: usize) -> bool {
        let (Seed { node, most, .. }, values) = (self.shape.seeds[seed], &self.survey.values);
        self.flood.fill(&self.shape.graph, node, |next| next == with || values[next] == Some(true));
        self.shape.total(&self.flood.inside) > most
    }

    /// Whether the island would be too small without this node, or if it is the seed, in any case.
    /// Floods its room.
    fn lacks_room(&mut self, seed: usize, without: usize) -> bool {
        let (Seed { node, least, .. }, shape, survey, mut size) =
            (self.shape.seeds[seed], &self.shape, &self.survey, 0);
        let is_enough = |inside| {
            size += shape.weight(inside);
            size >= least
        };
        !self.flood.fill_until(&shape.graph, node, |next| next != without && survey.is_open_to(seed, next), is_enough)
    }

    fn limit(&mut self, seed: usize, domains: &mut Domains) -> Outcome {
        let Seed { node, most, .. } = self.shape.seeds[seed];
        if self.survey.fragments[seed].size > most {
            return self.set(node, false, TOO_LARGE, domains);
        }
        for place in 0..self.survey.fragments[seed].exits.len() {
            let (Fragment { exits, size, .. }, survey) = (&self.survey.fragments[seed], &self.survey);
            let exit = exits[place];
            let is_stray = |next: usize| survey.values[next] == Some(true) && survey.claims[next].is_none();
            let may_overflow = *size == most || self.shape.graph.neighbours(exit).any(is_stray);
            if !survey.is_false(exit) && may_overflow && self.overflows(seed, exit) {
                self.set(exit, false, TOO_LARGE, domains)?;
            }
        }
        Ok(())
    }

    /// One search from all the seeds, each starting dearer the less size it has left.
    fn cut_off(&mut self, domains: &mut Domains) -> Outcome {
        let (shape, survey) = (&self.shape, &self.survey);
        let budget = shape.seeds.iter().map(|seed| seed.most).max().unwrap_or(0);
        let sources = shape.seeds.iter().zip(&survey.fragments).flat_map(|(seed, fragment)| {
            let exits = fragment.exits.iter().filter(|&&exit| !survey.is_false(exit));
            exits.map(move |&exit| (exit, budget - seed.most + fragment.size + shape.weight(exit)))
        });
        let step = |next: usize, cost: u32| {
            let cost = cost + shape.weight(next);
            (cost <= budget && !survey.is_false(next) && survey.claims[next].is_none()).then_some(cost)
        };
        self.distances[0].measure(&shape.graph, sources, step, |_| true);
        for node in 0..self.shape.members {
            if !self.survey.is_false(node)
                && self.survey.claims[node].is_none()
                && self.distances[0].cost(node).is_none()
            {
                self.set(node, false, OUT_OF_REACH, domains)?;
            }
        }
        Ok(())
    }

    fn grow(&mut self, seed: usize, domains: &mut Domains) -> Outcome {
        let (Seed { node, least, .. }, fragment) = (self.shape.seeds[seed], &self.survey.fragments[seed]);
        if fragment.size >= least {
            return Ok(());
        }
        let exits = fragment.exits.iter().filter(|&&exit| !self.survey.is_false(exit)).count();
        if self.lacks_room(seed, node) {
            return self.set(node, false, GIVES_ROOM, domains);
        }
        if exits > MOST_EXITS_TRIED {
            return Ok(());
        }
        for place in 0..self.survey.fragments[seed].exits.len() {
            let exit = self.survey.fragments[seed].exits[place];
            if !self.survey.is_false(exit) && self.lacks_room(seed, exit) {
                self.set(exit, true, GIVES_ROOM, domains)?;
            }
        }
        Ok(())
    }

    /// Why a node is closed to a seed: it is false, or another seed's.
    fn blame_wall(&self, wall: usize, facts: &mut Vec<usize>) {
        if self.survey.is_false(wall) { facts.push(wall) } else { facts.extend(self.survey.way_to_seed(wall)) }
    }

    /// Blames the wall nearest to `target` on each way that is short enough, from the first `known` nodes
    /// of a seed's fragment. False if one has no wall.
    fn blame_ways(
        &mut self,
        seed: usize,
        known: usize,
        target: usize,
        why: &Explanation<'_>,
        facts: &mut Vec<usize>,
    ) -> bool {
        let (shape, survey, [_, outward, inward]) = (&self.shape, &self.survey, &mut self.distances);
        let (land, most) = (&survey.fragments[seed].land[..known], shape.seeds[seed].most);
        let step = |next: usize, cost: u32| {
            let cost = cost + shape.weight(next);
            (cost <= most && why.root_bounds(self.nodes[next]).1 == 1).then_some(cost)
        };
        let size = shape.total(land);
        outward.measure(&shape.graph, land.iter().map(|&node| (node, size)), step, |_| true);
        let step = |next: usize, cost: u32| (outward.cost(next)? + cost <= most).then(|| cost + shape.weight(next));
        let start = step(target, 0).map(|cost| (target, cost));
        inward.measure(&shape.graph, start, step, |node| survey.is_open_to(seed, node));
        if land.iter().any(|&node| inward.cost(node).is_some()) {
            return false;
        }
        facts.extend(land);
        let walls = self.distances[2].reached.iter().filter(|&&node| !self.survey.is_open_to(seed, node));
        walls.for_each(|&wall| self.blame_wall(wall, facts));
        true
    }

    fn blame_distance(&mut self, target: usize, why: &Explanation<'_>, facts: &mut Vec<usize>) -> bool {
        let (shape, near) = (&self.shape, &mut self.distances[0]);
        let budget = shape.seeds.iter().map(|seed| seed.most).max().unwrap_or(0);
        let step = |next: usize, cost: u32| {
            let cost = cost + shape.weight(next);
            (cost <= budget && why.root_bounds(self.nodes[next]).1 == 1).then_some(cost)
        };
        near.measure(&shape.graph, [(target, 1)], step, |_| true);
        (0..self.shape.seeds.len()).all(|seed| {
            let (Seed { node, most, .. }, all) = (self.shape.seeds[seed], self.survey.fragments[seed].land.len());
            self.distances[0].cost(node).is_none_or(|cost| cost > most)
                || [1, all].into_iter().any(|known| self.blame_ways(seed, known, target, why, facts))
        })
    }

    /// The nodes whose values force a deduction, if they can be found again.
    fn blame(&mut self, target: usize, reason: u32, why: &Explanation<'_>) -> Option<Vec<usize>> {
        let mut facts = Vec::new();
        if reason == OUT_OF_REACH {
            return self.blame_distance(target, why, &mut facts).then_some(facts);
        }
        let seed = self.survey.claims[target]?.seed as usize;
        match reason {
            CONTESTED => {
                let &(_, after) = self.survey.contested.iter().find(|(node, _)| *node == target)?;
                facts.extend(self.survey.way_to_seed(target).chain([after]).chain(self.survey.way_to_seed(after)));
            }
            TOO_LARGE if self.overflows(seed, target) => {
                facts.extend(self.flood.inside.iter().filter(|&&node| node != target));
            }
            GIVES_ROOM if self.lacks_room(seed, target) => {
                let walls = self.flood.border.iter().filter(|&&wall| wall != target);
                walls.for_each(|&wall| self.blame_wall(wall, &mut facts));
            }
            _ => return None,
        }
        Some(facts)
    }
}

impl Propagator for Growth {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.nodes, Wake::Fixed)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        domains.note(SEED);
        self.shape.seeds.iter().try_for_each(|seed| domains.set_min(self.nodes[seed.node], 1))?;
        self.survey.take(&self.shape, self.nodes.iter().map(|&node| domains.value(node)));
        for place in 0..self.survey.contested.len() {
            self.set(self.survey.contested[place].0, false, CONTESTED, domains)?;
        }
        (0..self.shape.seeds.len()).try_for_each(|seed| self.limit(seed, domains))?;
        self.cut_off(domains)?;
        (0..self.shape.seeds.len()).try_for_each(|seed| self.grow(seed, domains))
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (target, reason) = (why.note() as usize / 8, why.note() % 8);
        if reason == SEED {
            return;
        }
        self.survey.take(&self.shape, self.nodes.iter().map(|&node| why.value(node)));
        match self.blame(target, reason, why) {
            Some(facts) => facts.into_iter().for_each(|node| why.because_of(self.nodes[node])),
            None => why.because_of_everything(),
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
