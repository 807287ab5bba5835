//! Lists that match a pattern: regular expressions, and the runs of a nonogram.

mod nfa;
mod pattern;
mod subsets;
mod sweep;

use std::sync::Arc;

use crate::diagnostic::{Error, Result};
use crate::engine::{Domains, Propagator, Var};
use crate::model::{Constraint, Expr, Interval, Registry, Residual, ValueSet, common_enumeration};
use nfa::{Automaton, MOST_STATES};

pub(super) fn register(registry: &mut Registry) {
    registry.define(
        "regular(xs, pattern)",
        "the entries match a regular expression such as \"0* 1{3} (0|2)+\"",
        |arguments| {
            let (entries, text) = (arguments.list(0)?, arguments.text(1)?);
            let enumeration = common_enumeration(&arguments.entries(0)?.items)?;
            let names = enumeration.as_ref().map_or(&[][..], |enumeration| enumeration.members());
            Ok(Expr::holds(pattern::compile(&text, names).map_err(|error| error.in_argument(1))?, entries))
        },
    );
    registry.define("runs(bools, lengths)", "the true entries form runs of these lengths, in order", |arguments| {
        let automaton = runs(&arguments.integers(1)?).map_err(|error| error.in_argument(1))?;
        Ok(Expr::holds(automaton, arguments.conditions(0)?))
    });
}

/// A chain of states, in which each gap may repeat. A length of 0 stands for no run.
fn runs(lengths: &[i64]) -> Result<Automaton> {
    let mut automaton = Automaton::new();
    automaton.reads[0] = ValueSet::only(0);
    automaton.links.push((vec![0], vec![0]));
    automaton.accepting = vec![0];
    for &length in lengths.iter().filter(|&&length| length != 0) {
        if length < 0 {
            return Err(Error::new(format!("a run cannot have the length {length}")));
        }
        for step in 0..=length {
            let state = automaton.add_state(ValueSet::only((step < length).into()))?;
            automaton.links.push((vec![state - 1], vec![state]));
        }
        let gap = automaton.reads.len() - 1;
        automaton.links.push((vec![gap], vec![gap]));
        automaton.accepting = vec![gap - 1, gap];
    }
    Ok(automaton)
}

impl Constraint for Automaton {
    fn check(&self, values: &[i64]) -> bool {
        self.accepts(values)
    }

    fn residual(&self, order: &[usize], _: &[Interval]) -> Option<Box<dyn Residual>> {
        Some(Box::new(subsets::Subsets::along(self, order)?))
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        fn boxed<const WORDS: usize>(layout: Option<sweep::Layout<WORDS>>) -> Option<Box<dyn Propagator>> {
            Some(Box::new(sweep::Sweep::new(Arc::new(layout?))))
        }
        match self.reads.len().div_ceil(64) {
            1 => boxed::<1>(sweep::Layout::new(self, arguments, domains)),
            2 => boxed::<2>(sweep::Layout::new(self, arguments, domains)),
            3..=8 => boxed::<8>(sweep::Layout::new(self, arguments, domains)),
            _ => boxed::<{ MOST_STATES / 64 }>(sweep::Layout::new(self, arguments, domains)),
        }
    }
}
