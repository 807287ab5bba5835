//! Asks what follows from one rule, or from a few, without the others.
//!
//! A plan merges and rewrites its rules, so its engine cannot say which of them removed a value. A *witness*
//! is a plan for some rules alone. Only a traced search makes any.

use rustc_hash::FxHashMap;

use super::tracer::Reason;
use crate::compile::{Job, Plan};
use crate::engine::{Domains, Limits, Outcome, Stopped, Var};
use crate::model::{Expr, Model, Premise, ValueSet};

/// The witnesses that are kept, of some kilobytes each.
const MOST_KEPT: usize = 10_000;
/// The holes in a wider domain are neither read nor passed on.
const WIDEST_LISTED: u64 = 1 << 16;

struct Rule {
    reason: Reason,
    conditions: Vec<Expr>,
    scope: Vec<usize>,
}

/// What some rules make of the values that their variables have.
pub(super) struct Testimony {
    /// Each variable with the values that it keeps, in the order in which they were narrowed.
    pub kept: Vec<(usize, ValueSet)>,
    /// If not, `kept` is what was known when they failed.
    pub can_hold: bool,
}

pub(super) struct Witnesses<'a> {
    model: &'a Model,
    /// The last is for the objective.
    rules: Vec<Rule>,
    rules_on: FxHashMap<usize, Vec<usize>>,
    plans: FxHashMap<Vec<usize>, Plan>,
}

impl<'a> Witnesses<'a> {
    /// For the clues and rules on these variables, which ascend.
    pub fn new(model: &'a Model, variables: &[usize]) -> Witnesses<'a> {
        let clues = model.supplied_clues().map(|clue| (Premise::Clue(clue), vec![model.clues[clue].condition()]));
        let stated = model.conditions_by_rule().into_iter().enumerate().map(|(rule, own)| (Premise::Rule(rule), own));
        let is_among = |condition: &Expr| condition.variables().iter().all(|own| variables.binary_search(own).is_ok());
        let mut rules = Vec::new();
        for (premise, conditions) in clues.chain(stated) {
            let conditions: Vec<Expr> = conditions.iter().flat_map(Expr::conjuncts).filter(is_among).collect();
            let mut scope: Vec<usize> = conditions.iter().flat_map(Expr::variables).collect();
            scope.sort_unstable();
            scope.dedup();
            if !conditions.is_empty() {
                rules.push(Rule { reason: Reason::Stated(premise), conditions, scope });
            }
        }
        let scope = model.objective().map_or(Vec::new(), |objective| objective.expr.variables());
        rules.push(Rule { reason: Reason::Objective, conditions: Vec::new(), scope });
        let mut rules_on = FxHashMap::<usize, Vec<usize>>::default();
        for (number, rule) in rules.iter().enumerate() {
            rule.scope.iter().for_each(|&variable| rules_on.entry(variable).or_default().push(number));
        }
        Witnesses { model, rules, rules_on, plans: FxHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.rules.len()
    }

    pub fn on(&self, variable: usize) -> &[usize] {
        self.rules_on.get(&variable).map_or(&[], Vec::as_slice)
    }

    pub fn scope(&self, rule: usize) -> &[usize] {
        &self.rules[rule].scope
    }

    pub fn reason(&self, rule: usize) -> Reason {
        self.rules[rule].reason
    }

    /// Replaces what is asked of the objective.
    pub fn demand(&mut self, condition: Expr) {
        let last = self.rules.len() - 1;
        self.rules[last].conditions = vec![condition];
        self.plans.retain(|rules, _| !rules.contains(&last));
    }

    /// Propagates these rules alone, from the given domains.
    pub fn ask<'d>(
        &mut self,
        rules: &[usize],
        domain: impl Fn(usize) -> &'d ValueSet,
        limits: &Limits,
    ) -> Result<Testimony, Stopped> {
        limits.check()?;
        let Plan { engine, variables, views, .. } = self.plan(rules, limits)?;
        if engine.is_refuted() {
            return Ok(Testimony { kept: Vec::new(), can_hold: false });
        }
        engine.restart(limits);
        let mut scope: Vec<(usize, Var)> = variables.iter().copied().zip(views.iter().copied()).collect();
        if scope.iter().any(|&(variable, view)| confine(&mut engine.domains, view, domain(variable)).is_err()) {
            return Ok(Testimony { kept: Vec::new(), can_hold: false });
        }
        let can_hold = engine.propagate()?;
        let events = engine.domains.events_above(0).iter().enumerate();
        let latest: FxHashMap<u32, usize> = events.map(|(time, event)| (event.atom.index, time)).collect();
        scope.sort_by_key(|(_, view)| latest.get(&view.index));
        let kept = scope.into_iter().map(|(variable, view)| (variable, values_of(&engine.domains, view))).collect();
        Ok(Testimony { kept, can_hold })
    }

    fn plan(&mut self, rules: &[usize], limits: &Limits) -> Result<&mut Plan, Stopped> {
        if !self.plans.contains_key(rules) {
            if self.plans.len() >= MOST_KEPT {
                self.plans.clear();
            }
            let mut variables: Vec<usize> = rules.iter().flat_map(|&rule| self.scope(rule)).copied().collect();
            variables.sort_unstable();
            variables.dedup();
            let conditions = rules.iter().flat_map(|&rule| &self.rules[rule].conditions).cloned().collect();
            let plan = Job { dense: false, ..Job::over(self.model, variables, conditions) }.compile(limits)?;
            self.plans.insert(rules.to_vec(), plan);
        }
        Ok(self.plans.get_mut(rules).expect("it was just made"))
    }
}

/// The values that an engine leaves a variable.
pub(super) fn values_of(domains: &Domains, view: Var) -> ValueSet {
    let bounds = ValueSet::between(domains.min(view), domains.max(view));
    let has_holes = bounds.size() <= WIDEST_LISTED && domains.size(view) < bounds.size();
    if has_holes { domains.values(view).collect() } else { bounds }
}

fn confine(domains: &mut Domains, view: Var, values: &ValueSet) -> Outcome {
    let Some((low, high)) = values.bounds() else { return domains.fail() };
    domains.decide(domains.at_least(view, low), 0)?;
    domains.decide(domains.at_most(view, high), 0)?;
    let holes = ValueSet::between(domains.min(view), domains.max(view)).without(values);
    holes.values().take(WIDEST_LISTED as usize).try_for_each(|hole| domains.decide(!domains.equal(view, hole), 0))
}
