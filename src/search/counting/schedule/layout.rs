//! Builds a schedule.

use std::collections::BTreeMap;

use super::machines::Machine;
use super::slots::{Request, Slot, allocate};
use super::{Placement, Schedule, Stage};
use crate::search::counting::meter::{Meter, Metered};
use crate::search::counting::network::{Gate, Input, Network, Operation};
use crate::search::counting::tree::Tree;

/// What it costs to look a state up, beyond its words.
const WORK_PER_STATE: usize = 6;
/// A slot of whole words is a residual's, which is taken to use one bit in this many.
const RESIDUAL_PADDING: usize = 4;
const WORK_PER_NODE: usize = 100;
const WORK_PER_INPUT: usize = 80;
const WORK_PER_REMOVAL: usize = 8;

impl<'a> Schedule<'a> {
    pub fn new(network: &'a Network, order: &[usize], meter: &mut Meter<'_>) -> Metered<Schedule<'a>> {
        meter.afford(order.len() * WORK_PER_NODE + network.scopes.iter().map(Vec::len).sum::<usize>() * 8)?;
        // A set of states need not be a product of sets, so hidden variables allow no components.
        let everything = network.has_hidden().then(|| order.to_vec());
        let tree = Tree::new(order, network.scopes.iter().chain(&everything));
        let mut requests = domain_requests(network, &tree);
        let (mut machines, mut lasts) = (Vec::new(), Vec::new());
        for gate in &network.gates {
            meter.afford(cost_of(gate))?;
            let arrivals = arrivals(gate, &tree, &lasts);
            let last = arrivals[arrivals.len() - 1].0;
            let machine = Machine::new(network, gate, arrivals.iter().map(|arrival| arrival.1).collect());
            let start = requests.len();
            requests.extend(machine.needs().into_iter().map(|(bits, step)| Request {
                bits,
                first: arrivals[step].0,
                last,
            }));
            lasts.push(last);
            machines.push((machine, arrivals, start..requests.len()));
        }
        meter
            .afford(requests.iter().map(|request| (request.last - request.first) * request.bits.div_ceil(64)).sum())?;
        let (slots, words) = allocate(&requests);
        meter.afford(words.saturating_mul(order.len()).saturating_mul(4))?;
        let stage = |(removed, request): (&Slot, &Request)| Stage {
            narrowed_from: request.first,
            live: vec![0; words],
            removed: (removed.bits > 0).then_some(*removed),
            work: WORK_PER_STATE + words * 2,
            ..Stage::default()
        };
        let stages = slots[..order.len()].iter().zip(&requests).map(stage).collect();
        let mut first_literals = vec![0];
        for (place, node) in tree.nodes.iter().enumerate() {
            first_literals.push(first_literals[place] + network.size(node.variable));
        }
        let mut schedule = Schedule { network, tree, words, stages, first_literals, placements: Vec::new() };
        for (request, slot) in requests.iter().zip(&slots) {
            let nodes = schedule.tree.path_below(request.first, request.last);
            for node in nodes {
                slot.toggle_in(&mut schedule.stages[node].live);
                schedule.stages[node].bits +=
                    if slot.bits.is_multiple_of(64) { slot.bits / RESIDUAL_PADDING } else { slot.bits };
            }
        }
        schedule.add_removals(meter)?;
        for (number, (machine, arrivals, own)) in machines.into_iter().enumerate() {
            let (slots, last) = (slots[own].to_vec(), lasts[number]);
            let nodes = arrivals.iter().map(|arrival| arrival.0).chain([last]);
            nodes.zip(machine.instructions(number, &slots)).for_each(|(node, step)| schedule.stages[node].add(step));
            schedule.placements.push(Placement { slots, first: arrivals[0].0, last });
        }
        Ok(schedule)
    }

    fn add_removals(&mut self, meter: &mut Meter<'_>) -> Metered<()> {
        let (network, places) = (self.network, &self.tree.places);
        let mut excluding = vec![Vec::new(); places.len()];
        for literals in &network.exclusions {
            meter.afford(literals.len().pow(2) * WORK_PER_REMOVAL)?;
            literals.iter().for_each(|literal| excluding[places[literal.variable]].push((literal.value, literals)));
        }
        for (node, excluding) in excluding.into_iter().enumerate().filter(|(_, excluding)| !excluding.is_empty()) {
            let mut removals = vec![BTreeMap::new(); network.size(self.tree.nodes[node].variable)];
            let mut narrowed = Vec::new();
            for (value, literals) in excluding {
                for later in literals.iter().filter(|literal| places[literal.variable] > node) {
                    let removed = self.stages[places[later.variable]].removed.expect("it has an earlier rival");
                    let (word, bit) = removed.bit(later.value);
                    *removals[value].entry(word).or_insert(0) |= bit;
                    narrowed.extend((removed.words().len() == 1).then_some(removed));
                }
            }
            narrowed.sort_unstable();
            narrowed.dedup();
            let stage = &mut self.stages[node];
            stage.work += narrowed.len() / 2;
            stage.narrowed = narrowed;
            stage.removals = removals.into_iter().map(Vec::from_iter).collect();
        }
        Ok(())
    }
}

/// For each node, room for the values that earlier variables may remove from its own.
fn domain_requests(network: &Network, tree: &Tree) -> Vec<Request> {
    let mut requests: Vec<Request> =
        (0..tree.nodes.len()).map(|node| Request { bits: 0, first: node, last: node }).collect();
    for literals in &network.exclusions {
        let nodes = literals.iter().map(|literal| tree.places[literal.variable]);
        let first = nodes.clone().min().unwrap_or(0);
        for node in nodes.filter(|&node| node > first) {
            let request = &mut requests[node];
            (request.bits, request.first) = (network.size(tree.nodes[node].variable), request.first.min(first));
        }
    }
    requests
}

/// The node at which each input is known, with its place, in order. A constant arrives with the input
/// before it, so that it never spoils an order that follows the list.
fn arrivals(gate: &Gate, tree: &Tree, lasts: &[usize]) -> Vec<(usize, usize)> {
    let node_of = |input: &Input| match input {
        Input::Constant(_) => None,
        Input::Unary(variable, _) => Some(tree.places[*variable]),
        Input::Gate(gate) => Some(lasts[*gate]),
    };
    let mut node = gate.inputs.iter().find_map(node_of).expect("a gate has an open input");
    let arrival = |(place, input)| {
        node = node_of(input).unwrap_or(node);
        (node, place)
    };
    let mut arrivals: Vec<_> = gate.inputs.iter().enumerate().map(arrival).collect();
    arrivals.sort_unstable();
    arrivals
}

fn cost_of(gate: &Gate) -> usize {
    let table = if let Operation::Table(truths) = &gate.operation { truths.len() * 12 } else { 0 };
    table + gate.inputs.len() * WORK_PER_INPUT + gate.unary_inputs().map(|input| input.1.len()).sum::<usize>()
}
