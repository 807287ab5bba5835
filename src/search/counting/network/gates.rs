//! Turns expressions into gates, folding whatever depends on one variable or none.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Gate, Input, Literal, Network, Operation, Sum, Term, View};
use crate::model::{Expr, Interval, Kind, Role, ValueSet, with_stack};
use crate::search::counting::meter::{Halt, Meter, Metered};

/// Sums stay below this, so that their differences fit in 64 bits.
const LARGEST_SUM: i128 = 1 << 61;
const WORK_PER_OPERAND: usize = 30;

pub(super) struct Wiring<'a, 'm> {
    pub network: Network,
    pub meter: &'a mut Meter<'m>,
    /// The model's variable for each of the network's views, ascending.
    originals: &'a [usize],
    /// By address. The expressions are kept so that no other gets the same one.
    known: FxHashMap<usize, (Input, Expr)>,
    assumed: Option<Literal>,
}

impl<'a, 'm> Wiring<'a, 'm> {
    pub fn new(network: Network, originals: &'a [usize], meter: &'a mut Meter<'m>) -> Wiring<'a, 'm> {
        Wiring { network, meter, originals, known: FxHashMap::default(), assumed: None }
    }

    /// A variable that alone decides which item an element near the top of the condition picks.
    pub fn selector_in(&mut self, condition: &Expr) -> Metered<Option<usize>> {
        let compared = condition.as_membership().0;
        let terms =
            if let Kind::Linear { operands, .. } = compared.kind() { operands } else { std::slice::from_ref(compared) };
        let index = terms.iter().find_map(|term| match term.kind() {
            Kind::Apply(function, operands) if function.role() == Role::Element => Some(&operands[0]),
            _ => None,
        });
        Ok(match index.map(|index| self.input(index)).transpose()? {
            Some(Input::Unary(variable, _)) => Some(variable),
            _ => None,
        })
    }

    /// What is left of an expression where a literal is true.
    pub fn assuming(&mut self, literal: Literal, expr: &Expr) -> Metered<Input> {
        let known = std::mem::take(&mut self.known);
        self.assumed = Some(literal);
        let input = self.input(expr);
        (self.known, self.assumed) = (known, None);
        input
    }

    pub fn view_of(&self, original: usize) -> View {
        match (self.network.views[self.originals.partition_point(|&other| other < original)], self.assumed) {
            (View::Shifted { variable, offset }, Some(assumed)) if assumed.variable == variable => {
                View::Fixed(self.network.variables[variable].values[assumed.value] + offset)
            }
            (view, _) => view,
        }
    }

    pub fn input(&mut self, expr: &Expr) -> Metered<Input> {
        if let Some((input, _)) = self.known.get(&expr.address()) {
            return Ok(input.clone());
        }
        self.meter.spend(WORK_PER_OPERAND * (1 + expr.kind().operands().len()))?;
        let input = with_stack(|| self.define(expr))?;
        self.known.insert(expr.address(), (input.clone(), expr.clone()));
        Ok(input)
    }

    pub fn inputs(&mut self, exprs: &[Expr]) -> Metered<Vec<Input>> {
        exprs.iter().map(|expr| self.input(expr)).collect()
    }

    /// Makes a gate of its own for the top of the expression, if it needs one.
    pub fn define(&mut self, expr: &Expr) -> Metered<Input> {
        match expr.kind() {
            Kind::Constant(value) => Ok(Input::Constant(*value)),
            Kind::Variable(original) => match self.view_of(*original as usize) {
                View::Fixed(value) => Ok(Input::Constant(value)),
                View::Shifted { variable, offset } => {
                    self.tabulate(variable, |network, value| network.variables[variable].values[value] + offset)
                }
            },
            Kind::Linear { factors, operands, constant } => self.sum(factors, operands, *constant, None),
            Kind::Apply(function, operands) => {
                if function.role() == Role::Element
                    && let Input::Constant(index) = self.input(&operands[0])?
                {
                    return self.input(&operands[1 + index.clamp(0, operands.len() as i64 - 2) as usize]);
                }
                let inputs = self.inputs(operands)?;
                let arguments: Vec<Interval> = inputs.iter().map(|input| self.network.bounds(input)).collect();
                let ((low, high), (least, most)) = (function.bounds(&arguments), expr.bounds());
                let bounds = (low.max(least.into()) as i64, high.min(most.into()) as i64);
                self.gate(Operation::Call(Arc::clone(function)), inputs, bounds, |values| function.evaluate(values))
            }
            Kind::Holds(constraint, operands) => {
                let (check, inputs) = (Operation::Check(Arc::clone(constraint)), self.inputs(operands)?);
                self.gate(check, inputs, (0, 1), |values| constraint.check(values).into())
            }
            Kind::Member(..) | Kind::Not(_) | Kind::All(_) | Kind::Any(_) => self.truth(expr),
        }
    }

    /// Each of these conditions is a test of a sum.
    fn truth(&mut self, mut expr: &Expr) -> Metered<Input> {
        let mut is_negated = false;
        while let Kind::Not(inner) = expr.kind() {
            (expr, is_negated) = (inner, !is_negated);
        }
        let signed = |test: ValueSet| Some(if is_negated { test.complement() } else { test });
        let at_least = |count: usize| signed(ValueSet::between(count as i64, i64::MAX));
        match expr.kind() {
            Kind::All(parts) => self.sum(&vec![1; parts.len()], parts, 0, at_least(parts.len())),
            Kind::Any(parts) => self.sum(&vec![1; parts.len()], parts, 0, at_least(1)),
            Kind::Member(operand, test) => match operand.kind() {
                Kind::Linear { factors, operands, constant } => {
                    self.sum(factors, operands, *constant, signed(test.clone()))
                }
                _ => self.sum(&[1], std::slice::from_ref(operand), 0, signed(test.clone())),
            },
            _ => self.sum(&[1], std::slice::from_ref(expr), 0, at_least(1)),
        }
    }

    fn sum(&mut self, factors: &[i64], operands: &[Expr], constant: i64, test: Option<ValueSet>) -> Metered<Input> {
        let mut by_variable: BTreeMap<usize, Vec<i128>> = BTreeMap::new();
        let (mut constant, mut weighted) = (i128::from(constant), Vec::new());
        for (&factor, input) in factors.iter().zip(self.inputs(operands)?) {
            match input {
                Input::Constant(value) => constant += i128::from(factor * value),
                Input::Unary(variable, results) => {
                    self.meter.afford(results.len() * 4)?;
                    let totals = by_variable.entry(variable).or_insert_with(|| vec![0; results.len()]);
                    totals.iter_mut().zip(&*results).for_each(|(total, result)| *total += i128::from(factor * result));
                }
                gate => weighted.push((factor, gate)),
            }
        }
        let gates = std::mem::take(&mut weighted);
        for (variable, totals) in by_variable {
            let totals = totals.into_iter().map(modest).collect::<Metered<Vec<i64>>>()?;
            match self.tabulate(variable, |_, value| totals[value])? {
                Input::Constant(value) => constant += i128::from(value),
                input => weighted.push((1, input)),
            }
        }
        weighted.extend(gates);
        let (mut low, mut high, mut terms) = (constant, constant, Vec::new());
        for &(factor, ref input) in &weighted {
            let (min, max) = self.network.bounds(input);
            let (one, other) = (i128::from(factor) * i128::from(min), i128::from(factor) * i128::from(max));
            (low, high) = (low + one.min(other), high + one.max(other));
            terms.push(Term { factor, least: modest(one.min(other))?, most: modest(one.max(other))? });
        }
        let (low, high) = (modest(low)?, modest(high)?);
        let bounds = match &test {
            Some(test) => (test.covers(low, high).into(), test.meets(low, high).into()),
            None => (low, high),
        };
        let sum = Sum { terms: terms.clone(), range: (low, high), test: test.clone() };
        self.gate(Operation::Sum(sum), weighted.into_iter().map(|term| term.1).collect(), bounds, |values| {
            let total = terms.iter().zip(values).fold(low, |total, (term, &value)| total + term.excess(value));
            test.as_ref().map_or(total, |test| test.contains(total).into())
        })
    }

    fn gate(
        &mut self,
        operation: Operation,
        inputs: Vec<Input>,
        bounds: Interval,
        evaluate: impl Fn(&[i64]) -> i64,
    ) -> Metered<Input> {
        if bounds.0 == bounds.1 {
            return Ok(Input::Constant(bounds.0));
        }
        let gate = Gate { operation, inputs, bounds, is_required: false };
        let first = gate.unary_inputs().next().map(|input| input.0);
        if gate.inputs.iter().any(|input| matches!(input, Input::Gate(_)))
            || gate.unary_inputs().any(|input| Some(input.0) != first)
        {
            self.network.gates.push(gate);
            return Ok(Input::Gate(self.network.gates.len() - 1));
        }
        let at = |network: &Network, value: usize| {
            let read = |input: &Input| match input {
                Input::Unary(_, results) => results[value],
                _ => network.bounds(input).0,
            };
            evaluate(&gate.inputs.iter().map(read).collect::<Vec<_>>())
        };
        let Some(variable) = first else { return Ok(Input::Constant(at(&self.network, 0))) };
        self.meter.afford(self.network.size(variable) * (gate.inputs.len() + 8))?;
        self.tabulate(variable, at)
    }

    fn tabulate(&mut self, variable: usize, result: impl Fn(&Network, usize) -> i64) -> Metered<Input> {
        self.meter.afford(self.network.size(variable) * 4)?;
        let results: Arc<[i64]> = (0..self.network.size(variable)).map(|value| result(&self.network, value)).collect();
        let is_constant = results.iter().all(|&result| result == results[0]);
        Ok(if is_constant { Input::Constant(results[0]) } else { Input::Unary(variable, results) })
    }

    /// Drops the gates that no required gate reads.
    pub fn finish(self) -> Network {
        let mut network = self.network;
        let mut is_needed: Vec<bool> = network.gates.iter().map(|gate| gate.is_required).collect();
        for (number, gate) in network.gates.iter().enumerate().rev() {
            for input in &gate.inputs {
                if let Input::Gate(source) = *input {
                    is_needed[source] |= is_needed[number];
                }
            }
        }
        let mut numbers = Vec::new();
        for (mut gate, is_needed) in std::mem::take(&mut network.gates).into_iter().zip(is_needed) {
            numbers.push(network.gates.len());
            for input in &mut gate.inputs {
                if let Input::Gate(source) = input {
                    *source = numbers[*source];
                }
            }
            network.gates.extend(is_needed.then_some(gate));
        }
        network.exclusions.iter_mut().for_each(|literals| literals.sort_unstable());
        network.exclusions.sort_unstable();
        network.exclusions.dedup();
        network
    }
}

fn modest(value: i128) -> Metered<i64> {
    if value.abs() < LARGEST_SUM { Ok(value as i64) } else { Err(Halt::Full) }
}
