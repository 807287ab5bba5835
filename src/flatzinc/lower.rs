//! Makes the model of a file that has been read.

use super::builtins::Operands;
use super::call::Call;
use super::definitions;
use super::program::{Output, Program, error_at};
use super::term::Scalar;
use crate::constraints::Division;
use crate::diagnostic::{Error, Result};
use crate::engine::Limits;
use crate::model::{Expr, Interval, Model, Phase, Rule, Sort, ValueSet};

/// How far an integer reaches on a side where nothing bounds it. The product of two fits in 64 bits.
pub(super) const ASSUMED_BOUND: i64 = i32::MAX as i64;

/// A Boolean with a larger definition keeps its variable. This caps the depth of expressions, and
/// the cost of evaluating one whose parts are shared.
const LARGEST_SUBSTITUTED: u32 = 200;

/// A file names no rules, so all its constraints count as one.
const ONLY_RULE: usize = 0;

pub(super) struct Lowered {
    pub model: Model,
    /// How many integers were confined by [`ASSUMED_BOUND`].
    pub assumed_bounds: usize,
    pub outputs: Vec<Output<Expr>>,
}

/// Each call is dropped once it has been used, so that the model can grow into its memory.
pub(super) fn lower(program: Program, limits: &Limits) -> Result<Lowered> {
    let count = program.variables.len();
    let mut lowering = Lowering {
        limits,
        model: Model::new(),
        definitions: definitions::find(&program),
        exprs: vec![None; count],
        begun: vec![false; count],
        assumed: vec![false; count],
        absorbed: vec![false; program.calls.len()],
        program,
    };
    lowering.model.rules.push(Rule::default());
    // These come first, so that the search sees them in the order of the file.
    for variable in 0..count {
        if lowering.definitions[variable].is_none() {
            lowering.declare(variable, None)?;
        }
    }
    (0..count).try_for_each(|variable| lowering.make_with_inputs(variable))?;
    lowering.finish()
}

struct Lowering<'a> {
    program: Program,
    limits: &'a Limits,
    model: Model,
    definitions: Vec<Option<usize>>,
    /// What stands for each variable, once it is made.
    exprs: Vec<Option<Expr>>,
    /// The variables whose definitions have been entered.
    begun: Vec<bool>,
    /// The variables whose bounds rest on [`ASSUMED_BOUND`].
    assumed: Vec<bool>,
    /// The calls that hold by substitution.
    absorbed: Vec<bool>,
}

impl Lowering<'_> {
    /// Makes a variable after those that its definition reads. A chain of definitions may be as
    /// long as the file, so the walk keeps its own stack.
    fn make_with_inputs(&mut self, root: usize) -> Result<()> {
        let mut pending = vec![(root, false)];
        while let Some((variable, inputs_made)) = pending.pop() {
            let (Some(place), None) = (self.definitions[variable], &self.exprs[variable]) else { continue };
            if inputs_made {
                self.define(variable, place)?;
            } else if std::mem::replace(&mut self.begun[variable], true) {
                // A cycle: this one becomes a variable, and its definition a constraint.
                self.declare(variable, None)?;
            } else {
                pending.push((variable, true));
                let mut own_use = Some(variable);
                let inputs = self.program.calls[place].variables();
                let inputs = inputs.filter(|&input| own_use.take_if(|own| *own == input).is_none());
                pending.extend(inputs.map(|input| (input, false)));
            }
        }
        Ok(())
    }

    fn define(&mut self, variable: usize, place: usize) -> Result<()> {
        self.limits.check()?;
        let (call, declared) = (&self.program.calls[place], &self.program.variables[variable]);
        let value = if call.result().is_some() { call.value(&self.exprs) } else { self.solved_for(variable, call) };
        let value = value.checked().map_err(|error| self.located(error, call.line))?;
        let is_truth = value.is_boolean() || matches!(value.as_constant(), Some(0 | 1));
        if call.result().is_some() && is_truth && !declared.visible && value.size() <= LARGEST_SUBSTITUTED {
            self.model.require_as(ONLY_RULE, value.is_in(declared.domain.clone()));
            self.program.calls[place].arguments = Box::default();
            (self.exprs[variable], self.absorbed[place]) = (Some(value), true);
            return Ok(());
        }
        // Bounds that grow out of assumed ones would overflow after a few products.
        let rests_on_assumption = call.variables().any(|input| self.assumed[input]);
        let (low, high) = value.bounds();
        let end =
            |end: i64, open| if rests_on_assumption && end.abs_diff(0) >= ASSUMED_BOUND as u64 { open } else { end };
        self.declare(variable, Some((end(low, i64::MIN), end(high, i64::MAX))))
    }

    /// The value that a linear equation gives to one of its variables.
    fn solved_for(&self, variable: usize, call: &Call) -> Expr {
        let (own, others): (Vec<_>, Vec<_>) =
            call.as_equation().into_iter().flatten().partition(|&(_, term)| term == Scalar::Variable(variable));
        let rest = Expr::weighted_sum(others.into_iter().map(|(factor, term)| (factor, self.expr(term))));
        (-rest).quotient(own[0].0.into(), Division::TowardsZero)
    }

    fn declare(&mut self, variable: usize, inferred: Option<Interval>) -> Result<()> {
        if variable.is_multiple_of(1024) {
            self.limits.check()?;
        }
        let declared = &self.program.variables[variable];
        self.model.make_room(&[]).map_err(|error| self.located(error, declared.line))?;
        let (low, high) = inferred.unwrap_or((i64::MIN, i64::MAX));
        let mut domain = declared.domain.intersection(&ValueSet::between(low, high));
        if let Some((low, high)) = domain.bounds().filter(|&(low, high)| low == i64::MIN || high == i64::MAX) {
            // A known bound beyond the assumed one moves the range along.
            let reach =
                |other: i64| if other < ASSUMED_BOUND { ASSUMED_BOUND } else { other.saturating_add(ASSUMED_BOUND) };
            let least = if low == i64::MIN { -reach(high.saturating_neg()) } else { low };
            let most = if high == i64::MAX { reach(low) } else { high };
            domain = domain.intersection(&ValueSet::between(least, most));
            self.assumed[variable] = true;
        }
        if domain.is_empty() {
            self.model.require_as(ONLY_RULE, false.into());
            domain = ValueSet::only(0);
        }
        let sort = if declared.boolean && domain.size() == 2 { Sort::Boolean } else { Sort::Integer };
        let fixed = domain.bounds().filter(|(low, high)| low == high).map(|(value, _)| Expr::from(value));
        let made = self.model.declare(&declared.name, Vec::new(), domain, &sort, !declared.visible).value.scalar();
        let made = made.and_then(Expr::checked).map_err(|error| self.located(error, declared.line))?;
        self.exprs[variable] = Some(fixed.unwrap_or(made));
        Ok(())
    }

    fn expr(&self, scalar: Scalar) -> Expr {
        Operands { terms: &[], exprs: &self.exprs }.expr(scalar)
    }

    fn located(&self, error: Error, line: usize) -> Error {
        error_at(&self.program.name, line, error.message()).with_any_help(error.suggestion())
    }

    fn finish(mut self) -> Result<Lowered> {
        self.program.variables = Vec::new();
        self.model.require_as(ONLY_RULE, (!self.program.contradictory).into());
        for (place, call) in std::mem::take(&mut self.program.calls).into_iter().enumerate() {
            if !self.absorbed[place] {
                self.limits.check()?;
                let condition = call.condition(&self.exprs).checked();
                self.model.require_as(ONLY_RULE, condition.map_err(|error| self.located(error, call.line))?);
            }
        }
        let program = &self.program;
        if let Some((objective, maximize)) = program.objective {
            self.model.optimize(self.expr(objective), maximize);
        }
        for Phase { variables, order, values } in &program.phases {
            let variables = variables.iter().map(|&variable| self.expr(Scalar::Variable(variable))).collect();
            self.model.phases.push(Phase { variables, order: *order, values: *values });
        }
        let outputs = program.outputs.iter().map(|output| Output {
            name: output.name.clone(),
            axes: output.axes.clone(),
            entries: output.entries.iter().map(|&entry| self.expr(entry)).collect(),
            boolean: output.boolean,
        });
        let assumed_bounds = self.assumed.iter().filter(|&&assumed| assumed).count();
        Ok(Lowered { outputs: outputs.collect(), assumed_bounds, model: self.model })
    }
}
