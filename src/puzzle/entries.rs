//! What a player has written on a board.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::model::{Model, ValueSet};
use crate::search::Solution;

/// A player's answers so far: for some variables, the values that are still allowed.
///
/// It goes by the variables' names, so it can be saved, and outlives a change to the rules or the clues. What no longer
/// fits is passed over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Entries(BTreeMap<String, Vec<(i64, i64)>>);

impl Entries {
    pub(super) fn new(model: &Model, allowed: &BTreeMap<usize, ValueSet>) -> Entries {
        let entry = |(variable, name)| Some((name, allowed.get(&variable)?.ranges().to_vec()));
        Entries(names(model).filter_map(entry).collect())
    }

    /// For each variable with an entry, the values left. There is at least one, and no clue gives the variable.
    pub(super) fn allowed(&self, model: &Model) -> BTreeMap<usize, ValueSet> {
        let given: FxHashSet<usize> = model.clues.iter().filter_map(|clue| Some(clue.placement()?.0)).collect();
        let entry = |(variable, name): (usize, String)| {
            let values = ValueSet::from_ranges(self.0.get(&name)?.iter().copied());
            let values = values.intersection(&model.declaration_of(variable).domain);
            (!values.is_empty() && !given.contains(&variable)).then_some((variable, values))
        };
        names(model).filter_map(entry).collect()
    }
}

/// Each visible variable, with a name that no other has.
fn names(model: &Model) -> impl Iterator<Item = (usize, String)> {
    Solution::keys(model).into_iter().flat_map(|(key, declaration)| {
        let variables = (declaration.first..).take(declaration.terms().len());
        variables.map(move |variable| (variable, declaration.name_of(variable).replacen(&declaration.name, &key, 1)))
    })
}
