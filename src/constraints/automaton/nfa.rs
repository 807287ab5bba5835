//! Nondeterministic finite automata over numbers.

use crate::diagnostic::{Error, Result};
use crate::model::ValueSet;

pub(super) const MOST_STATES: usize = 4096;

/// An automaton in which all the arcs into a state read the same values. It starts in state 0.
#[derive(Clone)]
pub(super) struct Automaton {
    /// The values that lead into each state.
    pub reads: Vec<ValueSet>,
    /// Each state of a first list is followed by each of its second.
    pub links: Vec<(Vec<usize>, Vec<usize>)>,
    pub accepting: Vec<usize>,
}

impl Automaton {
    pub fn new() -> Automaton {
        Automaton { reads: vec![ValueSet::default()], links: Vec::new(), accepting: Vec::new() }
    }

    pub fn add_state(&mut self, reads: ValueSet) -> Result<usize> {
        if self.reads.len() == MOST_STATES {
            return Err(Error::new(format!("this pattern is longer than the limit of {MOST_STATES} entries")));
        }
        self.reads.push(reads);
        Ok(self.reads.len() - 1)
    }

    pub fn accepts(&self, values: &[i64]) -> bool {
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
}
