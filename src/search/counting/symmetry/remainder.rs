//! What a state leaves of the network, as a coloured graph.
//!
//! Each literal that is left is a vertex, joined to its variable, its exclusions and its plain sums. So
//! an isomorphism maps the completions of one state onto those of another. Other gates are opaque: the
//! variables that they read have colours of their own, and what they remember must be equal.

use rustc_hash::FxHashMap;

use super::canonical::{Graph, MOST_VERTICES};
use crate::model::ValueSet;
use crate::search::counting::network::{Gate, Literal, Sum};
use crate::search::counting::schedule::{Schedule, Slot};

const WORK_PER_LITERAL: usize = 8;
const WORK_PER_SUM: usize = 60;

#[derive(PartialEq, Eq, Hash)]
enum Colour {
    Variable {
        is_hidden: bool,
    },
    Literal,
    Pinned(Literal),
    Exclusion,
    /// What its remaining terms may add up to.
    Sum(ValueSet),
    /// It stands between a sum and the literals that add this much to it.
    Weight(i64),
}

/// The part of the network under one node of the tree.
pub(super) struct Remainder<'a> {
    schedule: &'a Schedule<'a>,
    node: usize,
    /// The rest of these lists are by node, counted from that one.
    is_pinned: Vec<bool>,
    removed: Vec<Option<Slot>>,
    /// Where each variable's literals begin in `vertices`.
    offsets: Vec<usize>,
    /// As places in `vertices`.
    exclusions: Vec<Vec<usize>>,
    /// Each with the slot of its total, once it has begun.
    sums: Vec<(&'a Gate, Option<Slot>)>,
    /// The bits of a state that the graph does not show.
    opaque: Vec<u64>,
    palette: FxHashMap<Colour, u64>,
    graph: Graph,
    /// For each literal that is left.
    vertices: Vec<Option<u32>>,
}

impl<'a> Remainder<'a> {
    /// None if there can be no symmetry, or the graph might be too large.
    pub fn new(schedule: &'a Schedule<'a>, node: usize) -> Option<Remainder<'a>> {
        let (network, tree) = (schedule.network, &schedule.tree);
        let nodes = node..tree.nodes[node].end;
        let local = |variable: usize| nodes.contains(&tree.places[variable]).then(|| tree.places[variable] - node);
        let (mut is_pinned, mut sums) = (vec![false; nodes.len()], Vec::new());
        for (gate, placement) in network.gates.iter().zip(&schedule.placements) {
            if gate.as_plain_sum().is_none() {
                gate.unary_inputs().filter_map(|input| local(input.0)).for_each(|place| is_pinned[place] = true);
            } else if nodes.contains(&placement.last) {
                sums.push((gate, (placement.first < node).then_some(placement.slots[0])));
            }
        }
        if !is_pinned.contains(&false) {
            return None;
        }
        let stages = &schedule.stages[nodes.clone()];
        let removed: Vec<_> = stages.iter().map(|stage| stage.removed.filter(|_| stage.narrowed_from < node)).collect();
        let mut opaque = stages[0].live.clone();
        removed.iter().chain(sums.iter().map(|sum| &sum.1)).flatten().for_each(|slot| slot.toggle_in(&mut opaque));
        let firsts = &schedule.first_literals[node..=nodes.end];
        let offsets: Vec<usize> = firsts.iter().map(|first| first - firsts[0]).collect();
        let places = |literals: &Vec<Literal>| -> Vec<usize> {
            literals.iter().filter_map(|literal| Some(offsets[local(literal.variable)?] + literal.value)).collect()
        };
        let exclusions = network.exclusions.iter().map(places).filter(|places| places.len() > 1).collect();
        let (palette, graph, vertices) = Default::default();
        let remainder = Remainder {
            schedule,
            node,
            is_pinned,
            removed,
            offsets,
            exclusions,
            sums,
            opaque,
            palette,
            graph,
            vertices,
        };
        (remainder.size() < MOST_VERTICES / 2).then_some(remainder)
    }

    /// About the number of edges.
    pub fn size(&self) -> usize {
        let terms = self.sums.iter().flat_map(|sum| sum.0.unary_inputs()).map(|input| input.1.len());
        terms.chain(self.exclusions.iter().map(Vec::len)).sum::<usize>() + self.offsets[self.offsets.len() - 1]
    }

    /// States with equal forms have equally many completions. `literals` gets those that are left, counted
    /// from the first under the node, in an order that matches them up. Returns the work that it took.
    pub fn write_form(&mut self, state: &[u64], form: &mut Vec<u64>, literals: &mut Vec<u32>) -> usize {
        self.graph = Graph::default();
        self.add_literals(state);
        self.add_exclusions();
        for number in 0..self.sums.len() {
            let (gate, total) = self.sums[number];
            if let Some((sum, test)) = gate.as_plain_sum() {
                self.add_sum(gate, sum, test, total.map_or(0, |total| total.read(state) as i64));
            }
        }
        form.clear();
        form.extend(state.iter().zip(&self.opaque).map(|(word, opaque)| word & opaque));
        let (order, work) = self.graph.write_form(form);
        let mut by_vertex = vec![None; order.len()];
        for (literal, vertex) in (0..).zip(&self.vertices) {
            vertex.iter().for_each(|&vertex| by_vertex[vertex as usize] = Some(literal));
        }
        literals.clear();
        literals.extend(order.into_iter().filter_map(|vertex| by_vertex[vertex as usize]));
        work + self.vertices.len() * WORK_PER_LITERAL + self.sums.len() * WORK_PER_SUM
    }

    fn add_vertex(&mut self, colour: Colour) -> u32 {
        let unused = self.palette.len() as u64;
        self.graph.add_vertex(*self.palette.entry(colour).or_insert(unused))
    }

    fn add_literals(&mut self, state: &[u64]) {
        let network = self.schedule.network;
        self.vertices.clear();
        for place in 0..self.removed.len() {
            let variable = self.schedule.tree.nodes[self.node + place].variable;
            let owner = self.add_vertex(Colour::Variable { is_hidden: network.variables[variable].is_hidden });
            for value in 0..network.size(variable) {
                let is_left = self.removed[place].is_none_or(|removed| !removed.has(state, value));
                let colour =
                    if self.is_pinned[place] { Colour::Pinned(Literal { variable, value }) } else { Colour::Literal };
                let vertex = is_left.then(|| self.add_vertex(colour));
                self.graph.edges.extend(vertex.map(|vertex| (owner, vertex)));
                self.vertices.push(vertex);
            }
        }
    }

    fn add_exclusions(&mut self) {
        let mut members = Vec::new();
        for number in 0..self.exclusions.len() {
            members.clear();
            members.extend(self.exclusions[number].iter().filter_map(|&place| self.vertices[place]));
            match members[..] {
                [] | [_] => {}
                [one, other] => self.graph.edges.push((one, other)),
                _ => {
                    let exclusion = self.add_vertex(Colour::Exclusion);
                    self.graph.edges.extend(members.iter().map(|&member| (exclusion, member)));
                }
            }
        }
    }

    /// `added` is what the terms that have values add to the least total.
    fn add_sum(&mut self, gate: &Gate, sum: &Sum, test: &ValueSet, added: i64) {
        let (mut least, mut span, mut weighted) = (sum.range.0 + added, 0, Vec::new());
        for ((variable, results), term) in gate.unary_inputs().zip(&sum.terms) {
            let Some(place) = self.schedule.tree.places[variable].checked_sub(self.node) else { continue };
            let literals = results.iter().zip(&self.vertices[self.offsets[place]..]);
            let left = literals.filter_map(|(&result, &vertex)| Some((term.excess(result), vertex?)));
            let (low, high) = (left.clone().min().unwrap_or_default().0, left.clone().max().unwrap_or_default().0);
            (least, span) = (least + low, span + high - low);
            weighted.extend(left.filter(|literal| literal.0 > low).map(|(weight, vertex)| (weight - low, vertex)));
        }
        if test.covers(least, least + span) {
            return;
        }
        let allowed = test.intersection(&ValueSet::between(least, least + span)).preimage(1, least.into());
        let total = self.add_vertex(Colour::Sum(allowed));
        weighted.sort_unstable();
        for alike in weighted.chunk_by(|one, other| one.0 == other.0) {
            let hub = if alike[0].0 == 1 { total } else { self.add_vertex(Colour::Weight(alike[0].0)) };
            self.graph.edges.extend((hub != total).then_some((total, hub)));
            self.graph.edges.extend(alike.iter().map(|literal| (hub, literal.1)));
        }
    }
}
