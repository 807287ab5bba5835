//! Replaces small constraints by the tables of their solutions, which prune perfectly.
//!
//! The field calls this tabulation (Akgün et al., "Automatic discovery and exploitation of promising
//! subproblems for tabulation", 2018). It costs an evaluation for each combination of values.

use std::sync::Arc;

use super::flattener::{Flattener, Tabulator};
use crate::constraints::{Enforced, Table};
use crate::engine::{Atom, Var};
use crate::model::{Expr, Function, Kind};

const LARGEST_EXPRESSION: u32 = 200;
/// Operations evaluated for one table, and for all the tables of a plan.
const MOST_STEPS: u64 = 60_000;
const MOST_STEPS_IN_ALL: u64 = 30_000_000;
/// What storing a tuple counts as, and calling a function for one.
const LEAST_STEPS_PER_TUPLE: u64 = 8;
const STEPS_PER_CALL: u64 = 32;

/// The variables under a small expression.
struct Scope {
    /// Each model variable, with the engine's.
    members: Vec<(usize, Var)>,
    /// The distinct open ones, without offsets.
    open: Vec<Var>,
    has_arithmetic: bool,
    has_call: bool,
    has_sum: bool,
}

impl Tabulator {
    fn holds(&mut self, expr: &Expr, scope: &Scope, open_values: &[i64]) -> bool {
        for &(variable, view) in &scope.members {
            if let Some(place) = scope.open.iter().position(|open| open.index == view.index) {
                self.values[variable] = view.outward(open_values[place]);
            }
        }
        self.evaluator.holds(expr, &self.values)
    }
}

impl Flattener<'_> {
    fn scope_of(&mut self, expr: &Expr) -> Option<Scope> {
        fn has(expr: &Expr, test: &impl Fn(&Kind) -> bool) -> bool {
            test(expr.kind()) || expr.kind().operands().iter().any(|operand| has(operand, test))
        }
        let is_sum = |kind: &Kind| matches!(kind, Kind::Linear { .. });
        let is_call = |kind: &Kind| matches!(kind, Kind::Apply(..) | Kind::Holds(..));
        if expr.size() > LARGEST_EXPRESSION {
            return None;
        }
        let (has_call, has_sum) = (has(expr, &is_call), !matches!(expr.kind(), Kind::Member(..)) && has(expr, &is_sum));
        if !has_call && !has_sum {
            return None;
        }
        let members: Vec<_> = expr.variables().into_iter().map(|variable| (variable, self.view_of(variable))).collect();
        if self.tabulator.values.is_empty() {
            self.tabulator.values = vec![0; self.job.model.variable_count()];
        }
        members.iter().for_each(|&(variable, view)| self.tabulator.values[variable] = self.flat.domains.min(view));
        let has_arithmetic = has(expr, &|kind| matches!(kind, Kind::Apply(function, _) if function.prefers_table()));
        Some(Scope {
            open: self.distinct_open(members.iter().map(|member| member.1)),
            members,
            has_arithmetic,
            has_call,
            has_sum,
        })
    }

    fn distinct_open(&self, views: impl Iterator<Item = Var>) -> Vec<Var> {
        let mut open: Vec<Var> =
            views.filter(|&view| !self.flat.domains.is_fixed(view)).map(|view| Var::plain(view.index)).collect();
        open.sort_unstable();
        open.dedup();
        open
    }

    /// Takes the cost of trying every combination of values from the budget, if it allows.
    fn affords(&mut self, variables: &[Var], steps_each: u64) -> bool {
        let span = |&variable: &Var| self.flat.domains.max(variable).abs_diff(self.flat.domains.min(variable)) + 1;
        let steps = variables.iter().map(span).fold(steps_each.max(LEAST_STEPS_PER_TUPLE), u64::saturating_mul);
        let is_pair = variables.len() <= 2 && variables.iter().all(|&variable| self.flat.is_narrow(variable));
        let affords = (is_pair || steps <= MOST_STEPS) && self.tabulator.steps + steps <= MOST_STEPS_IN_ALL;
        self.tabulator.steps += if affords { steps } else { 0 };
        affords
    }

    /// `guard -> expr == wanted` as a table, if that is small and prunes better.
    pub fn tabulate(&mut self, expr: &Expr, wanted: bool, guard: Atom) -> bool {
        let Some(scope) = self.scope_of(expr) else { return false };
        let is_pair = scope.open.len() <= 2 && scope.open.iter().all(|&variable| self.flat.is_narrow(variable));
        let gains = is_pair && (scope.has_call || scope.has_sum)
            || scope.has_arithmetic && matches!(expr.kind(), Kind::Member(..));
        gains && self.affords(&scope.open, expr.size().into()) && {
            let mut tabulator = std::mem::take(&mut self.tabulator);
            self.add_relation(&scope.open, guard, |values| tabulator.holds(expr, &scope, values) == wanted);
            self.tabulator = tabulator;
            true
        }
    }

    /// The atom for a condition on one narrow variable.
    pub fn tabulate_atom(&mut self, expr: &Expr) -> Option<Atom> {
        let scope = self.scope_of(expr).filter(|scope| scope.open.len() <= 1)?;
        let variable =
            Some(scope.open.first().copied().unwrap_or(Var::ZERO)).filter(|&variable| self.flat.is_narrow(variable))?;
        let values =
            self.flat.domains.values(variable).filter(|&value| self.tabulator.holds(expr, &scope, &[value])).collect();
        self.flat.atom_in(variable, &values)
    }

    /// `guard -> check(arguments)` as a table, if that is small.
    pub fn tabulate_check(&mut self, arguments: &[Var], guard: Atom, check: impl Fn(&[i64]) -> bool) -> bool {
        let open = self.distinct_open(arguments.iter().copied());
        let mut values: Vec<i64> = arguments.iter().map(|&argument| self.flat.domains.min(argument)).collect();
        self.affords(&open, arguments.len() as u64) && {
            self.add_relation(&open, guard, |open_values| {
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = open
                        .binary_search(&Var::plain(argument.index))
                        .map_or(*value, |place| argument.outward(open_values[place]));
                }
                check(&values)
            });
            true
        }
    }

    /// `result == function(arguments)` as a table, if that is small and prunes better.
    pub fn tabulate_function(&mut self, function: &dyn Function, arguments: &[Var], result: Var) -> bool {
        let columns = [arguments, &[result]].concat();
        if !function.prefers_table() || self.distinct_open(columns.iter().copied()).len() <= 2 {
            let (last, pair) = (arguments.len(), columns.iter().all(|&column| self.flat.is_narrow(column)));
            return function.prefers_table()
                && pair
                && self
                    .tabulate_check(&columns, Atom::TRUE, |values| function.evaluate(&values[..last]) == values[last]);
        }
        self.affords(arguments, STEPS_PER_CALL) && {
            let mut tuples = Vec::new();
            self.for_each_tuple(arguments, &mut Vec::new(), &mut |values| {
                tuples.push([values, &[function.evaluate(values)]].concat())
            });
            self.add_table(columns, tuples, Atom::TRUE);
            true
        }
    }

    fn add_relation(&mut self, open: &[Var], guard: Atom, mut allowed: impl FnMut(&[i64]) -> bool) {
        match *open {
            [] => self.flat.add_clause([!guard, Atom::TRUE.signed(allowed(&[]))]),
            [only] => self.flat.confine(
                only,
                &self.flat.domains.values(only).filter(|&value| allowed(&[value])).collect(),
                guard,
            ),
            [one, other] if self.flat.is_narrow(one) && self.flat.is_narrow(other) => {
                self.flat.relate([one, other], guard, |x, y| allowed(&[x, y]))
            }
            _ => {
                let mut tuples = Vec::new();
                self.for_each_tuple(open, &mut Vec::new(), &mut |values| {
                    tuples.extend(allowed(values).then(|| values.to_vec()))
                });
                self.add_table(open.to_vec(), tuples, guard);
            }
        }
    }

    fn add_table(&mut self, columns: Vec<Var>, tuples: Vec<Vec<i64>>, guard: Atom) {
        self.flat.add_propagator(Box::new(Enforced::new(
            Arc::new(Table::new(tuples)),
            columns,
            true,
            guard,
            &self.flat.domains,
        )));
    }

    fn for_each_tuple(&self, variables: &[Var], values: &mut Vec<i64>, visit: &mut impl FnMut(&[i64])) {
        let Some(&next) = variables.get(values.len()) else { return visit(values) };
        for value in self.flat.domains.values(next) {
            values.push(value);
            self.for_each_tuple(variables, values, visit);
            values.pop();
        }
    }
}
