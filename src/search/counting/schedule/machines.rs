//! What each kind of gate must remember between its inputs, and the instructions that keep that up.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::instruction::{Instruction, Output, Register};
use super::slots::{Slot, bits_for};
use crate::model::{Function, Interval, Residual, Role, ValueSet};
use crate::search::counting::network::{Gate, Network, Operation, Sum};

/// A gate, with the order in which its inputs arrive.
pub(super) struct Machine<'a> {
    gate: &'a Gate,
    order: Vec<usize>,
    bounds: Vec<Interval>,
    memory: Memory<'a>,
}

enum Memory<'a> {
    Total(&'a Sum),
    /// A node of a reduced decision diagram, whose arcs are listed for each input.
    Node(Vec<Vec<u32>>),
    /// The function of the inputs so far.
    Folded(&'a Arc<dyn Function>),
    Residual(Arc<dyn Residual>),
    /// Every input.
    Inputs,
}

impl<'a> Machine<'a> {
    pub fn new(network: &Network, gate: &'a Gate, order: Vec<usize>) -> Machine<'a> {
        let bounds: Vec<Interval> = gate.inputs.iter().map(|input| network.bounds(input)).collect();
        let memory = match &gate.operation {
            Operation::Sum(sum) => Memory::Total(sum),
            Operation::Table(truths) => Memory::Node(decision_diagram(truths, &order, &bounds)),
            Operation::Call(function) if matches!(function.role(), Role::Extremum { .. }) => Memory::Folded(function),
            Operation::Call(_) => Memory::Inputs,
            Operation::Check(constraint) => constraint
                .residual(&order, &bounds)
                .map_or(Memory::Inputs, |residual| Memory::Residual(residual.into())),
        };
        Machine { gate, order, bounds, memory }
    }

    /// The size of each slot that it needs, with the step at which that is first written.
    pub fn needs(&self) -> Vec<(usize, usize)> {
        let bits = |(low, high): Interval| bits_for(high.abs_diff(low));
        match &self.memory {
            Memory::Total(sum) => {
                let most = thresholds(sum).1.min(self.viable(sum).1);
                vec![(bits((sum.range.0, most)), 0)]
            }
            Memory::Node(arcs) => {
                let most = arcs.iter().flatten().max().map_or(0, |&most| most.saturating_sub(1));
                vec![(bits_for(most.into()), 0)]
            }
            Memory::Folded(_) => vec![(bits(self.hull()), 0)],
            Memory::Residual(residual) => vec![(residual.words() * 64, 0), ((!self.gate.is_required).into(), 0)],
            Memory::Inputs => self.order.iter().map(|&place| bits(self.bounds[place])).zip(0..).collect(),
        }
    }

    fn hull(&self) -> Interval {
        self.bounds.iter().fold((i64::MAX, i64::MIN), |hull, bounds| (hull.0.min(bounds.0), hull.1.max(bounds.1)))
    }

    /// Bounds on a sum in any solution.
    fn viable(&self, sum: &Sum) -> Interval {
        let passing = sum.test.as_ref().and_then(|test| within_range(test, sum).bounds());
        passing.filter(|_| self.gate.is_required).unwrap_or(sum.range)
    }

    /// An instruction for each input, in their order, and perhaps one more for the output.
    pub fn instructions(self, number: usize, slots: &[Slot]) -> Vec<Instruction> {
        let inputs = self.order.iter().map(|&place| self.gate.inputs[place].clone()).enumerate();
        let (mut instructions, output): (Vec<_>, _) = match &self.memory {
            Memory::Total(sum) => self.adding(sum, Register { slot: slots[0], low: sum.range.0 }),
            Memory::Node(arcs) => {
                let follow = |(arcs, &place): (&Vec<u32>, &usize)| Instruction::Follow {
                    node: slots[0],
                    arcs: arcs.clone(),
                    fan_out: self.bounds[place].1 as usize + 1,
                };
                (arcs.iter().zip(&self.order).map(follow).collect(), None)
            }
            Memory::Folded(function) => {
                let register = Register { slot: slots[0], low: self.hull().0 };
                let fold = |(step, input)| match step {
                    0 => Instruction::Store { input, register },
                    _ => Instruction::Fold { input, register, function: Arc::clone(function) },
                };
                (inputs.map(fold).collect(), Some(Output::Value(register)))
            }
            Memory::Residual(residual) => {
                let (words, failed) = (slots[0], (!self.gate.is_required).then_some(slots[1]));
                let assign =
                    |(step, input)| Instruction::Assign { input, residual: Arc::clone(residual), step, words, failed };
                let output = failed.map(|slot| Output::Test(Register { slot, low: 0 }, ValueSet::only(0)));
                (inputs.map(assign).collect(), output)
            }
            Memory::Inputs => {
                let mut registers = vec![Register { slot: Slot::default(), low: 0 }; slots.len()];
                for (&place, &slot) in self.order.iter().zip(slots) {
                    registers[place] = Register { slot, low: self.bounds[place].0 };
                }
                let store = |(step, input)| Instruction::Store { input, register: registers[self.order[step]] };
                let stores = inputs.map(store).collect();
                let output = match &self.gate.operation {
                    Operation::Call(function) => Output::Call(Arc::clone(function), registers),
                    Operation::Check(constraint) => Output::Check(Arc::clone(constraint), registers),
                    Operation::Sum(_) | Operation::Table(_) => unreachable!("these remember less"),
                };
                (stores, Some(output))
            }
        };
        let is_required = self.gate.is_required;
        instructions.extend(output.map(|output| Instruction::Yield { gate: number, output, is_required }));
        instructions
    }

    fn adding(&self, sum: &Sum, total: Register) -> (Vec<Instruction>, Option<Output>) {
        let ((floor, ceiling), (least, most)) = (thresholds(sum), self.viable(sum));
        let mut to_come = sum.range.1 - sum.range.0;
        let add = |&place: &usize| {
            let (input, term) = (self.gate.inputs[place].clone(), sum.terms[place]);
            to_come -= term.most - term.least;
            Instruction::Add {
                input,
                term,
                total,
                viable: (least - to_come, most),
                distinct: (floor - to_come, ceiling),
            }
        };
        let output = match &sum.test {
            None => Some(Output::Value(total)),
            Some(test) if self.gate.is_required && test.covers(least, most) => None,
            Some(test) => Some(Output::Test(total, test.clone())),
        };
        (self.order.iter().map(add).collect(), output)
    }
}

fn within_range(test: &ValueSet, sum: &Sum) -> ValueSet {
    test.intersection(&ValueSet::between(sum.range.0, sum.range.1))
}

/// The gate yields the same for all totals up to the first of these, and for all from the second.
fn thresholds(sum: &Sum) -> Interval {
    let Some(test) = &sum.test else { return sum.range };
    let unlike = |end: i64| {
        let others = if test.contains(end) { test.complement() } else { test.clone() };
        within_range(&others, sum).bounds().expect("a test that all totals pass, or none, is no gate")
    };
    (unlike(sum.range.0).0 - 1, unlike(sum.range.1).1 + 1)
}

/// For each input in order, the arcs from each node, merging nodes with equal arcs from the bottom up.
fn decision_diagram(truths: &[bool], order: &[usize], bounds: &[Interval]) -> Vec<Vec<u32>> {
    let size = |place: usize| bounds[place].1 as usize + 1;
    let mut combinations = vec![0];
    for &place in order {
        let stride: usize = (place + 1..bounds.len()).map(size).product();
        let extend = |&start: &usize| (0..size(place)).map(move |value| start + value * stride);
        combinations = combinations.iter().flat_map(extend).collect();
    }
    let mut targets: Vec<u32> = combinations.into_iter().map(|combination| truths[combination].into()).collect();
    let mut levels = Vec::new();
    for &place in order.iter().rev() {
        let (mut arcs, mut nodes) = (Vec::new(), FxHashMap::default());
        let node_of = |node: &[u32]| {
            if node.iter().all(|&target| target == 0) {
                return 0;
            }
            *nodes.entry(node.to_vec()).or_insert_with(|| {
                arcs.extend_from_slice(node);
                (arcs.len() / node.len()) as u32
            })
        };
        targets = targets.chunks(size(place)).map(node_of).collect();
        levels.push(arcs);
    }
    levels.reverse();
    levels
}
