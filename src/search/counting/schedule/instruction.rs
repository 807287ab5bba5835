//! The steps by which a variable's value changes a state.

use std::sync::Arc;

use super::slots::Slot;
use crate::model::{Constraint, Function, Interval, Residual, ValueSet};
use crate::search::counting::network::{Input, Term};

/// A slot that holds a number as its distance from `low`.
#[derive(Clone, Copy)]
pub(super) struct Register {
    pub slot: Slot,
    pub low: i64,
}

impl Register {
    #[inline]
    pub fn read(self, state: &[u64]) -> i64 {
        self.low.wrapping_add_unsigned(self.slot.read(state))
    }

    #[inline]
    fn write(self, state: &mut [u64], value: i64) {
        self.slot.write(state, value.abs_diff(self.low));
    }
}

pub(super) enum Instruction {
    /// Totals outside `viable` are dead ends. Those beyond an end of `distinct` have the same future as it.
    Add {
        input: Input,
        term: Term,
        total: Register,
        viable: Interval,
        distinct: Interval,
    },
    /// Follows an arc of a table's decision diagram. Its targets count from 1, and 0 is a dead end.
    Follow {
        node: Slot,
        arcs: Vec<u32>,
        fan_out: usize,
    },
    Store {
        input: Input,
        register: Register,
    },
    Fold {
        input: Input,
        register: Register,
        function: Arc<dyn Function>,
    },
    /// Without a slot in which to note failure, that is a dead end.
    Assign {
        input: Input,
        residual: Arc<dyn Residual>,
        step: usize,
        words: Slot,
        failed: Option<Slot>,
    },
    /// The gate has read all its inputs.
    Yield {
        gate: usize,
        output: Output,
        is_required: bool,
    },
}

pub(super) enum Output {
    Value(Register),
    Test(Register, ValueSet),
    Call(Arc<dyn Function>, Vec<Register>),
    Check(Arc<dyn Constraint>, Vec<Register>),
}

/// Scratch space for running instructions.
#[derive(Default)]
pub(super) struct Wires {
    /// By gate.
    pub outputs: Vec<i64>,
    arguments: Vec<i64>,
}

impl Wires {
    #[inline]
    fn read(&self, input: &Input, value: usize) -> i64 {
        match input {
            Input::Unary(_, results) => results[value],
            Input::Gate(gate) => self.outputs[*gate],
            Input::Constant(constant) => *constant,
        }
    }

    fn arguments(&mut self, registers: &[Register], state: &[u64]) -> &[i64] {
        self.arguments.clear();
        self.arguments.extend(registers.iter().map(|register| register.read(state)));
        &self.arguments
    }
}

impl Instruction {
    /// False at a dead end.
    #[inline]
    pub fn run(&self, value: usize, state: &mut [u64], wires: &mut Wires) -> bool {
        match self {
            Instruction::Add { input, term, total, viable, distinct } => {
                let sum = total.read(state) + term.excess(wires.read(input, value));
                if sum < viable.0 || sum > viable.1 {
                    return false;
                }
                total.write(state, sum.max(distinct.0).min(distinct.1));
            }
            Instruction::Follow { node, arcs, fan_out } => {
                let Some(next) = arcs[node.read(state) as usize * fan_out + value].checked_sub(1) else { return false };
                node.write(state, next.into());
            }
            Instruction::Store { input, register } => register.write(state, wires.read(input, value)),
            Instruction::Fold { input, register, function } => {
                register.write(state, function.evaluate(&[register.read(state), wires.read(input, value)]));
            }
            Instruction::Assign { input, residual, step, words, failed } => {
                let has_failed = failed.is_some_and(|failed| failed.read(state) == 1);
                if !has_failed && !residual.assign(*step, wires.read(input, value), &mut state[words.words()]) {
                    let Some(failed) = failed else { return false };
                    state[words.words()].fill(0);
                    failed.write(state, 1);
                }
            }
            Instruction::Yield { gate, output, is_required } => {
                wires.outputs[*gate] = match output {
                    Output::Value(register) => register.read(state),
                    Output::Test(register, test) => test.contains(register.read(state)).into(),
                    Output::Call(function, registers) => function.evaluate(wires.arguments(registers, state)),
                    Output::Check(constraint, registers) => constraint.check(wires.arguments(registers, state)).into(),
                };
                return !is_required || wires.outputs[*gate] != 0;
            }
        }
        true
    }

    pub fn work(&self) -> usize {
        match self {
            Instruction::Assign { words, .. } => 4 + 2 * words.words().len(),
            Instruction::Yield { output: Output::Call(_, registers) | Output::Check(_, registers), .. } => {
                4 + 2 * registers.len()
            }
            _ => 1,
        }
    }
}
