//! The values that each of a model's variables has left, at each depth of a search.

use crate::model::{Model, ValueSet};

pub(crate) struct Candidates {
    domains: Vec<ValueSet>,
    /// The depth of each change, its variable, and the domain before it.
    trail: Vec<(usize, usize, ValueSet)>,
}

impl Candidates {
    pub fn declared(model: &Model) -> Candidates {
        let domains = (0..model.variable_count()).map(|variable| model.declaration_of(variable).domain.clone());
        Candidates { domains: domains.collect(), trail: Vec::new() }
    }

    pub fn of(&self, variable: usize) -> &ValueSet {
        &self.domains[variable]
    }

    pub fn set(&mut self, depth: usize, variable: usize, values: ValueSet) {
        self.trail.push((depth, variable, std::mem::replace(&mut self.domains[variable], values)));
    }

    /// Takes back the changes that were made deeper than this.
    pub fn undo_to(&mut self, depth: usize) {
        while let Some((_, variable, values)) = self.trail.pop_if(|change| change.0 > depth) {
            self.domains[variable] = values;
        }
    }

    /// The variable of each change in force, the latest first.
    pub fn changed(&self) -> impl Iterator<Item = usize> + '_ {
        self.trail.iter().rev().map(|change| change.1)
    }
}
