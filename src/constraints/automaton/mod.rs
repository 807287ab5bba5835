//! Lists that match a pattern: regular expressions, and the runs of a nonogram.

mod pattern;
mod sweep;

use std::sync::Arc;

use crate::diagnostic::{Error, Result};
use crate::engine::{Domains, Propagator, Var};
use crate::model::{Constraint, Expr, Registry, ValueSet, common_enumeration};

const MOST_STATES: usize = 4096;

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

/// An automaton in which all the arcs into a state read the same values. It starts in state 0.
#[derive(Clone)]
struct Automaton {
    /// The values that lead into each state.
    reads: Vec<ValueSet>,
    /// Each state of a first list is followed by each of its second.
    links: Vec<(Vec<usize>, Vec<usize>)>,
    accepting: Vec<usize>,
}

impl Automaton {
    fn new() -> Automaton {
        Automaton { reads: vec![ValueSet::default()], links: Vec::new(), accepting: Vec::new() }
    }

    fn add_state(&mut self, reads: ValueSet) -> Result<usize> {
        if self.reads.len() == MOST_STATES {
            return Err(Error::new(format!("this pattern is longer than the limit of {MOST_STATES} entries")));
        }
        self.reads.push(reads);
        Ok(self.reads.len() - 1)
    }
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
        let mut active = vec![false; self.reads.len()];
        active[0] = true;
        let mut next = active.clone();
        for &value in values {
            next.fill(false);
            for (_, targets) in self.links.iter().filter(|(sources, _)| sources.iter().any(|&state| active[state])) {
                targets.iter().for_each(|&state| next[state] = self.reads[state].contains(value));
            }
            std::mem::swap(&mut active, &mut next);
        }
        self.accepting.iter().any(|&state| active[state])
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
