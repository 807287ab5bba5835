//! Says how large a shortage is, where adding up the rules of a conflict shows one.
//!
//! This is double counting: some rules ask for so many true conditions in all, and the others allow fewer.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::diagnostic::{Span, text};
use crate::model::{Evaluator, Expr, Interval, Kind, Model, ValueSet};

/// Each way to split this many statements into demand and supply is tried.
const MOST_STATEMENTS: usize = 6;
/// Conditions are counted only on variables with at most this many values.
const MOST_VALUES: u64 = 256;

/// Rules that together ask for more than can be had. It is displayed as a sentence.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Shortage {
    /// The least total that some of the rules ask for.
    pub needed: i64,
    /// The greatest that the others allow.
    pub available: i64,
    /// The rules that ask, in words.
    #[serde(skip)]
    demand: String,
}

impl fmt::Display for Shortage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shortage { needed, available, demand } = self;
        write!(out, "Added up, {demand} ask for at least {needed}, but at most {available} can be had.")
    }
}

/// Limits on a sum of conditions, each on one variable and with a positive weight.
struct Quota<'a> {
    statement: usize,
    /// The variable, weight and condition of each term.
    terms: Vec<(usize, i64, &'a Expr)>,
    /// What the rule allows, and what the sum could be without it.
    allowed: Interval,
    possible: Interval,
}

struct Ledger<'a> {
    model: &'a Model,
    statements: &'a [&'a Span],
    quotas: Vec<Quota<'a>>,
    /// The conditions on each variable alone, such as a day off.
    restrictions: BTreeMap<usize, Vec<&'a Expr>>,
}

/// A minimal conflict falls only just short, so the totals are those of its whole statements where that works.
pub(super) fn find_shortage(model: &Model, conflict: &[usize]) -> Option<Shortage> {
    let mut statements: Vec<&Span> = conflict.iter().filter_map(|&rule| model.rules[rule].span.as_ref()).collect();
    statements.sort_by_key(|span| (&span.source.name, span.start));
    statements.dedup_by_key(|span| span.identity());
    if statements.len() > MOST_STATEMENTS {
        return None;
    }
    let among = |which: &str, is_counted: &dyn Fn(usize) -> bool| {
        let ledger = Ledger::new(model, &statements, is_counted);
        (1..1 << statements.len()).find_map(|demanding| ledger.balance(demanding, which))
    };
    among("all the rules", &|_| true).or_else(|| among("these rules", &|rule| conflict.contains(&rule)))
}

impl<'a> Ledger<'a> {
    fn new(model: &'a Model, statements: &'a [&'a Span], is_counted: &dyn Fn(usize) -> bool) -> Ledger<'a> {
        let mut ledger = Ledger { model, statements, quotas: Vec::new(), restrictions: BTreeMap::new() };
        for requirement in model.requirements.iter().filter(|requirement| is_counted(requirement.rule)) {
            let own = model.rules[requirement.rule].span.as_ref().map(Span::identity);
            let Some(statement) = statements.iter().position(|span| Some(span.identity()) == own) else { continue };
            match requirement.condition.variables()[..] {
                [only] => ledger.restrictions.entry(only).or_default().push(&requirement.condition),
                _ => ledger.quotas.extend(Quota::of(model, statement, &requirement.condition)),
            }
        }
        ledger
    }

    /// `demanding` has a bit for each statement whose lower limits are added up. The others give upper limits.
    fn balance(&self, demanding: usize, which: &str) -> Option<Shortage> {
        let is_demanding = |statement: usize| demanding >> statement & 1 == 1;
        let (mut needed, mut available, mut demands) = (0i64, 0i64, vec![0; self.statements.len()]);
        let mut net: BTreeMap<usize, Vec<(i64, &Expr)>> = BTreeMap::new();
        for Quota { statement, terms, allowed, possible } in &self.quotas {
            let sign = if is_demanding(*statement) && allowed.0 > possible.0 {
                (needed, demands[*statement]) = (needed.checked_add(allowed.0)?, demands[*statement] + 1);
                1
            } else if !is_demanding(*statement) && allowed.1 < possible.1 {
                available = available.checked_add(allowed.1)?;
                -1
            } else {
                continue;
            };
            for &(variable, weight, condition) in terms {
                net.entry(variable).or_default().push((sign * weight, condition));
            }
        }
        // What a variable can give to the demand without using up any supply comes on top.
        let mut values = vec![0; self.model.variable_count()];
        for (&variable, terms) in &net {
            available = available.checked_add(self.greatest(variable, terms, &mut values)?)?;
        }
        let asking = self.statements.iter().zip(&demands).filter(|(_, count)| **count > 0);
        let mut places: Vec<String> = asking.map(|(span, _)| format!("{}:{}", span.source.name, span.line())).collect();
        places.dedup();
        let demand = format!("{which} of {}", text::listed(&places));
        (demands.iter().sum::<usize>() > 1 && needed > available).then_some(Shortage { needed, available, demand })
    }

    /// The greatest total of some terms on one variable. `values` is scratch space.
    fn greatest(&self, variable: usize, terms: &[(i64, &Expr)], values: &mut [i64]) -> Option<i64> {
        let (mut evaluator, mut greatest) = (Evaluator::default(), None);
        for value in self.model.declaration_of(variable).domain.values() {
            values[variable] = value;
            if self.restrictions.get(&variable).into_iter().flatten().all(|own| evaluator.holds(own, values)) {
                let mut held = terms.iter().filter(|(_, condition)| evaluator.holds(condition, values));
                greatest = greatest.max(Some(held.try_fold(0i64, |total, (weight, _)| total.checked_add(*weight))?));
            }
        }
        greatest
    }
}

impl<'a> Quota<'a> {
    fn of(model: &Model, statement: usize, condition: &'a Expr) -> Option<Quota<'a>> {
        let (sum, set) = condition.as_membership();
        let Kind::Linear { factors, operands, constant: 0 } = sum.kind() else { return None };
        let term = |(&weight, operand): (&i64, &'a Expr)| {
            let [variable] = operand.variables()[..] else { return None };
            let is_small = model.declaration_of(variable).domain.size() <= MOST_VALUES;
            (weight > 0 && operand.bounds() == (0, 1) && is_small).then_some((variable, weight, operand))
        };
        let (terms, possible) = (factors.iter().zip(operands).map(term).collect::<Option<_>>()?, sum.bounds());
        let allowed = set.intersection(&ValueSet::between(possible.0, possible.1)).bounds()?;
        Some(Quota { statement, terms, allowed, possible })
    }
}
