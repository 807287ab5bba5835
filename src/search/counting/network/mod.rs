//! A model as the counter sees it: open variables, literals that exclude each other, and a circuit
//! of gates for everything else. Many spellings of a rule come to the same network.

mod conditions;
mod gates;

use std::sync::Arc;

use crate::model::{Constraint, Function, Interval, ValueSet};

#[derive(Default)]
pub(super) struct Network {
    pub variables: Vec<Variable>,
    /// For each of the plan's variables, how it follows from one of these.
    pub views: Vec<View>,
    /// At most one literal of each list is true. The lists are sorted and distinct.
    pub exclusions: Vec<Vec<Literal>>,
    /// Each after its inputs.
    pub gates: Vec<Gate>,
    /// The variables of each condition.
    pub scopes: Vec<Vec<usize>>,
    /// Variables that are best decided at about the same time.
    pub neighbourhoods: Vec<Vec<usize>>,
    pub is_refuted: bool,
}

pub(super) struct Variable {
    /// Ascending. Elsewhere a value is known by its place here.
    pub values: Vec<i64>,
    pub is_hidden: bool,
    /// Its indices in the array that declares it.
    pub coordinates: Vec<i64>,
}

#[derive(Clone, Copy)]
pub(super) enum View {
    Fixed(i64),
    Shifted { variable: usize, offset: i64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Literal {
    pub variable: usize,
    pub value: usize,
}

/// What a gate reads.
#[derive(Clone)]
pub(super) enum Input {
    Constant(i64),
    /// Any function of one variable, with its result for each value.
    Unary(usize, Arc<[i64]>),
    Gate(usize),
}

pub(super) struct Gate {
    pub operation: Operation,
    pub inputs: Vec<Input>,
    pub bounds: Interval,
    /// Whether it must yield 1. No other gate reads such a gate.
    pub is_required: bool,
}

pub(super) enum Operation {
    /// Also `and`, `or`, `not` and every comparison.
    Sum(Sum),
    /// A small condition's truth for each combination of its variables' values, the last varying fastest.
    Table(Vec<bool>),
    Call(Arc<dyn Function>),
    Check(Arc<dyn Constraint>),
}

/// Starts at its least value, to which each input adds `factor * input - least`, which is never negative.
/// No two of its unary inputs have the same variable, and they come before those from gates.
pub(super) struct Sum {
    pub terms: Vec<Term>,
    pub range: Interval,
    /// With a test, the gate yields whether the sum passes it.
    pub test: Option<ValueSet>,
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub factor: i64,
    pub least: i64,
    pub most: i64,
}

impl Term {
    #[inline]
    pub fn excess(self, input: i64) -> i64 {
        self.factor * input - self.least
    }
}

impl Gate {
    /// The sum and its test, if this requires something of a sum in which each term has one variable.
    pub fn as_plain_sum(&self) -> Option<(&Sum, &ValueSet)> {
        let is_plain = self.is_required && self.inputs.iter().all(|input| matches!(input, Input::Unary(..)));
        match &self.operation {
            Operation::Sum(sum) if is_plain => Some((sum, sum.test.as_ref()?)),
            _ => None,
        }
    }

    /// The inputs that are functions of one variable.
    pub fn unary_inputs(&self) -> impl Iterator<Item = (usize, &[i64])> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Unary(variable, results) => Some((*variable, &results[..])),
            _ => None,
        })
    }
}

impl Network {
    pub fn bounds(&self, input: &Input) -> Interval {
        match input {
            Input::Constant(value) => (*value, *value),
            Input::Unary(_, results) => {
                results.iter().fold((i64::MAX, i64::MIN), |(low, high), &result| (low.min(result), high.max(result)))
            }
            Input::Gate(gate) => self.gates[*gate].bounds,
        }
    }

    pub fn size(&self, variable: usize) -> usize {
        self.variables[variable].values.len()
    }

    pub fn has_hidden(&self) -> bool {
        self.variables.iter().any(|variable| variable.is_hidden)
    }
}
