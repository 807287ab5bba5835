//! The model: variables, and what must be true of them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::clue::{Clue, Parameter};
use super::evaluate::Evaluator;
use super::expr::{Expr, Fault};
use super::parts::{Declaration, Expectation, Objective, Phase, Replay, Requirement, Rule, Show, Wish};
use super::set::ValueSet;
use super::value::{Array, Axis, Enumeration, Value};
use super::wording::Wording;
use crate::diagnostic::{Error, Result, Span, limit};
use crate::engine::Limits;

/// Variables and the constraints on them, read from a file or built in Rust.
///
/// Building cannot fail. Faults, such as arithmetic that could overflow, are reported on solving.
/// A clone shares the variables that the model has so far, and can be given other constraints.
#[derive(Clone, Debug)]
pub struct Model {
    identity: u32,
    pub(crate) declarations: Vec<Declaration>,
    /// The declaration of each variable.
    declared_in: Vec<u32>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) clues: Vec<Clue>,
    pub(crate) parameters: Vec<Parameter>,
    /// The most important first. The cost of the broken wishes is one of them.
    pub(crate) objectives: Vec<Objective>,
    pub(crate) wishes: Vec<Wish>,
    pub(crate) phases: Vec<Phase<Expr>>,
    pub(crate) shows: Vec<Show>,
    /// Present if some `show` is deferred.
    pub(crate) replay: Option<Replay>,
    pub(crate) expectations: Vec<(Expectation, Span)>,
    pub(crate) warnings: Vec<Arc<Error>>,
    /// What to try if there is no solution.
    pub(crate) advice: BTreeSet<String>,
    /// Present if it was read from source.
    pub(crate) for_hints: Option<Remake>,
    pub(crate) wording: Wording,
    fault: Option<Fault>,
}

/// Makes a model's twin, which has the words and the helpers that only hints need.
#[derive(Clone)]
pub(crate) struct Remake(pub Arc<TwinOf>);

type TwinOf = dyn Fn(&Model, &Limits) -> Result<Model> + Send + Sync;

impl fmt::Debug for Remake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Remake")
    }
}

/// What the values of a variable stand for.
#[derive(Clone)]
pub(crate) enum Sort {
    Integer,
    Boolean,
    Enumerated(Enumeration),
}

impl Default for Model {
    fn default() -> Model {
        Model::new()
    }
}

impl Model {
    /// A model with no variables.
    pub fn new() -> Model {
        static NEXT_IDENTITY: AtomicU32 = AtomicU32::new(1);
        Model {
            identity: NEXT_IDENTITY.fetch_add(1, Ordering::Relaxed),
            declarations: Vec::new(),
            declared_in: Vec::new(),
            rules: Vec::new(),
            requirements: Vec::new(),
            clues: Vec::new(),
            parameters: Vec::new(),
            objectives: Vec::new(),
            wishes: Vec::new(),
            phases: Vec::new(),
            shows: Vec::new(),
            replay: None,
            expectations: Vec::new(),
            warnings: Vec::new(),
            advice: BTreeSet::new(),
            for_hints: None,
            wording: Wording::default(),
            fault: None,
        }
    }

    /// Adds an integer variable.
    pub fn variable(&mut self, name: &str, domain: impl Into<ValueSet>) -> Expr {
        self.add(name, Vec::new(), domain.into(), Sort::Integer, false).remove(0)
    }

    /// Adds a Boolean variable.
    pub fn boolean(&mut self, name: &str) -> Expr {
        self.add(name, Vec::new(), (0..=1).into(), Sort::Boolean, false).remove(0)
    }

    /// Adds `length` integer variables.
    pub fn array(&mut self, name: &str, length: usize, domain: impl Into<ValueSet>) -> Vec<Expr> {
        self.add(name, vec![Axis::from_one(length)], domain.into(), Sort::Integer, false)
    }

    /// Adds a helper variable. Solutions that differ only in helpers are one solution.
    pub fn hidden(&mut self, name: &str, domain: impl Into<ValueSet>) -> Expr {
        self.add(name, Vec::new(), domain.into(), Sort::Integer, true).remove(0)
    }

    /// The variables declared under this name, row by row.
    pub fn variables(&self, name: &str) -> Option<Vec<Expr>> {
        let declaration = self.declarations.iter().rfind(|declaration| declaration.name == name)?;
        declaration.terms().iter().map(|term| term.scalar().ok()).collect()
    }

    /// Adds a constraint.
    pub fn require(&mut self, condition: impl Into<Expr>) {
        self.rules.push(Rule::default());
        self.require_as(self.rules.len() - 1, self.vetted(condition.into()));
    }

    /// Asks for the solution with the least value of `objective`, in place of any earlier one.
    pub fn minimize(&mut self, objective: impl Into<Expr>) {
        self.optimize(self.vetted(objective.into()), false);
    }

    /// Asks for the solution with the greatest value of `objective`, in place of any earlier one.
    pub fn maximize(&mut self, objective: impl Into<Expr>) {
        self.optimize(self.vetted(objective.into()), true);
    }
}

impl Model {
    fn add(&mut self, name: &str, axes: Vec<Axis>, domain: ValueSet, sort: Sort, hidden: bool) -> Vec<Expr> {
        let declaration = self.declare(name, axes, domain, &sort, hidden);
        declaration.terms().iter().filter_map(|term| term.scalar().ok()).collect()
    }

    /// Refuses to go past the limit on variables, before anything is allocated.
    pub(crate) fn make_room(&self, axes: &[Axis]) -> Result<()> {
        let count = axes.iter().fold(1usize, |count, axis| count.saturating_mul(axis.length));
        if count.saturating_add(self.variable_count()) > limit::VARIABLES {
            return Err(Error::new(format!("this makes more variables than the limit of {}", limit::VARIABLES)));
        }
        Ok(())
    }

    pub(crate) fn declare(
        &mut self,
        name: &str,
        axes: Vec<Axis>,
        domain: ValueSet,
        sort: &Sort,
        hidden: bool,
    ) -> &Declaration {
        let first = self.variable_count();
        let count: usize = axes.iter().map(|axis| axis.length).product();
        let bounds = domain.bounds().unwrap_or((0, 0));
        let enumeration = if let Sort::Enumerated(enumeration) = sort { Some(enumeration) } else { None };
        let mut terms = Vec::with_capacity(count);
        for index in first..first + count {
            let variable = Expr::variable(index as u32, bounds, matches!(sort, Sort::Boolean), self.identity);
            self.fault = self.fault.or(variable.fault());
            terms.push(Value::Term(variable, enumeration.cloned()));
        }
        let value = if axes.is_empty() { terms.remove(0) } else { Array::new(axes.clone(), terms).into() };
        self.declared_in.resize(first + count, self.declarations.len() as u32);
        self.declarations.push(Declaration { name: name.to_owned(), axes, domain, hidden, first, value });
        &self.declarations[self.declarations.len() - 1]
    }

    /// For a front end, whose expressions cannot come from a clone.
    pub(crate) fn require_as(&mut self, rule: usize, condition: Expr) {
        let condition = condition.into_condition();
        self.admit(&condition);
        if !condition.may_be_conjunction() && condition.as_constant().is_none() {
            return self.requirements.push(Requirement { condition, rule });
        }
        let conjuncts = condition.conjuncts().into_iter().filter(|part| part.as_constant() != Some(1));
        self.requirements.extend(conjuncts.map(|condition| Requirement { condition, rule }));
    }

    /// Makes this the only objective.
    pub(crate) fn optimize(&mut self, expr: Expr, maximize: bool) {
        self.objectives.clear();
        self.add_objective(expr, maximize);
    }

    /// Adds an objective that matters less than those before it.
    pub(crate) fn add_objective(&mut self, expr: Expr, maximize: bool) {
        self.admit(&expr);
        self.admit(&-&expr);
        self.objectives.push(Objective { expr, maximize });
    }

    /// A clone shares its model's identity, but not the variables that either is given afterwards.
    pub(crate) fn vetted(&self, expr: Expr) -> Expr {
        let mut is_own = true;
        expr.for_each_variable(|variable, found| {
            is_own &= variable < self.variable_count()
                && matches!(self.term(variable), Value::Term(own, _) if own.address() == found.address());
        });
        if is_own { expr } else { Expr::faulty(Fault::ForeignVariable) }
    }

    fn admit(&mut self, expr: &Expr) {
        self.fault =
            self.fault.or(expr.fault()).or((!expr.is_usable_in(self.identity)).then_some(Fault::ForeignVariable));
    }

    pub(crate) fn identity(&self) -> u32 {
        self.identity
    }

    /// The first fault in what was added.
    pub(crate) fn validate(&self) -> Result<()> {
        self.fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    pub(crate) fn variable_count(&self) -> usize {
        self.declared_in.len()
    }

    pub(crate) fn declaration_of(&self, variable: usize) -> &Declaration {
        &self.declarations[self.declared_in[variable] as usize]
    }

    pub(crate) fn is_visible(&self, variable: usize) -> bool {
        !self.declaration_of(variable).hidden
    }

    pub(crate) fn visible_declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|declaration| !declaration.hidden)
    }

    /// The model that hints reason with. Its visible variables and its clues have the same numbers as here.
    pub(crate) fn twin_for_hints(&self, limits: &Limits) -> Result<Model> {
        let Some(Remake(remake)) = &self.for_hints else { return Ok(self.clone()) };
        let twin = remake(self, limits)?;
        let layout = |model: &Model| -> Vec<_> {
            model.visible_declarations().map(|declaration| (declaration.first, declaration.terms().len())).collect()
        };
        if layout(&twin) != layout(self) || twin.clues.len() != self.clues.len() {
            return Err(Error::new("the visible variables and the clues must not depend on `hinting`")
                .with_help("declare the visible variables before any `if hinting` that adds hidden ones"));
        }
        Ok(twin)
    }

    /// Where a variable is on the board, in half cells: the middle of the first cell is (2, 2).
    pub(crate) fn site_of(&self, variable: usize) -> Option<(i64, i64)> {
        let declaration = self.declaration_of(variable);
        match self.wording.variables.get(&variable) {
            Some(naming) => naming.site,
            None if declaration.is_grid() => {
                let (place, width) = ((variable - declaration.first) as i64, declaration.axes[1].length as i64);
                Some((place / width * 2 + 2, place % width * 2 + 2))
            }
            None => None,
        }
    }

    /// Whether some visible variables stand in rows and columns, or have been given names to be spoken by.
    pub(crate) fn has_board(&self) -> bool {
        self.visible_declarations().any(Declaration::is_grid) || !self.wording.variables.is_empty()
    }

    pub(crate) fn term(&self, variable: usize) -> &Value {
        let declaration = self.declaration_of(variable);
        &declaration.terms()[variable - declaration.first]
    }

    pub(crate) fn name_of(&self, variable: usize) -> String {
        self.declaration_of(variable).name_of(variable)
    }

    /// The clues that have a value, by their place in `clues`.
    pub(crate) fn supplied_clues(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.clues.len()).filter(|&clue| self.clues[clue].is_supplied())
    }

    /// The rules' conditions, and the clues'.
    pub(crate) fn conditions(&self) -> Vec<Expr> {
        let clues = self.supplied_clues().flat_map(|clue| self.clues[clue].condition().conjuncts());
        self.rule_conditions().into_iter().chain(clues).collect()
    }

    pub(crate) fn rule_conditions(&self) -> Vec<Expr> {
        self.requirements.iter().map(|requirement| requirement.condition.clone()).collect()
    }

    pub(crate) fn conditions_by_rule(&self) -> Vec<Vec<Expr>> {
        let mut conditions = vec![Vec::new(); self.rules.len()];
        self.requirements
            .iter()
            .for_each(|requirement| conditions[requirement.rule].push(requirement.condition.clone()));
        conditions
    }

    /// Whether anything is minimised, maximised or preferred.
    pub fn has_objective(&self) -> bool {
        !self.objectives.is_empty()
    }

    /// The most important objective.
    pub(crate) fn objective(&self) -> Option<&Objective> {
        self.objectives.first()
    }

    /// The rules with a wish that these values break, in order, each with what that costs.
    pub(crate) fn broken_wishes(&self, values: &[i64]) -> Vec<(usize, i64)> {
        let mut evaluator = Evaluator::default();
        let mut costs = BTreeMap::new();
        for wish in self.wishes.iter().filter(|wish| !evaluator.holds(&wish.condition, values)) {
            *costs.entry(wish.rule).or_insert(0) += wish.cost;
        }
        costs.into_iter().collect()
    }

    /// What to show of a solution, with nothing left deferred.
    pub(crate) fn shows_for(&self, values: &[i64]) -> Result<Cow<'_, [Show]>> {
        match &self.replay {
            Some(Replay(replay)) => replay(values).map(Cow::Owned),
            None => Ok(Cow::Borrowed(&self.shows)),
        }
    }

    pub(crate) fn without_objective(self) -> Model {
        Model { objectives: Vec::new(), ..self }
    }

    /// Checks that these values, one per variable, lie in the domains and meet the conditions.
    pub(crate) fn verify(&self, values: &[i64], conditions: &[Expr]) -> Result<()> {
        let mut evaluator = Evaluator::default();
        let in_domains =
            values.iter().enumerate().all(|(variable, &value)| self.declaration_of(variable).domain.contains(value));
        if in_domains && conditions.iter().all(|condition| evaluator.holds(condition, values)) {
            return Ok(());
        }
        Err(Error::unsound())
    }
}
