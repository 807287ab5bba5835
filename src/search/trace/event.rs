//! The steps that a trace is made of.

use std::fmt;

use serde::Serialize;

use crate::model::{Constant, Model, ValueSet};

const DEEPEST_INDENT: usize = 40;
/// A longer run of numbers is given by its ends.
const LONGEST_LISTED: u64 = 32;

/// One step of a search. It is displayed as a line of `--trace`.
///
/// Events can be replayed. Each first undoes all that was done at a greater `depth`, and then leaves its
/// `variable` with the values `left`. A [`Try`](EventKind::Try) does so one level deeper.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// What happens.
    #[serde(rename = "event")]
    pub kind: EventKind,
    /// How many choices are in force.
    pub depth: usize,
    /// The variable that changes, that has run out of values, or that the search steps back to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// The value that it is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Constant>,
    /// The values that it loses, listed as in [`Remaining`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost: Option<Vec<Constant>>,
    /// The values that it has left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<Vec<Constant>>,
    /// The rule or rules behind a removal or a dead end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// In min-conflicts, how many constraints are now broken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflicts: Option<usize>,
    /// At the start, each variable with its values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<Vec<Remaining>>,
    /// The step in words.
    pub text: String,
    /// `variable` and `left` by their numbers.
    #[serde(skip)]
    pub(crate) change: Option<(usize, ValueSet)>,
}

/// What an [`Event`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// A search begins, with every variable as it was declared. A trace in text leaves this out.
    Start,
    /// A choice.
    Try,
    /// A rule takes values from a variable.
    Remove,
    /// The choices in force lead to no solution.
    DeadEnd,
    /// The search returns to an earlier choice. One that propagates then takes the opposite.
    StepBack,
    /// A clause is learned, and the search jumps back to where that tells it something.
    Learn,
    /// The search drops its choices.
    Restart,
    /// Min-conflicts gives a variable its first value.
    Place,
    /// Min-conflicts chooses a variable's value again.
    Move,
    /// Every variable has a value, and every rule holds.
    Solution,
}

/// A variable and its values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Remaining {
    /// Its name, with any indices.
    pub variable: String,
    /// Ascending. A run of more than 32 numbers is one record, with `from` and `to`.
    pub values: Vec<Constant>,
}

impl Event {
    pub(super) fn new(kind: EventKind, depth: usize, text: impl Into<String>) -> Event {
        let (variable, value, lost, left, rule, conflicts, variables, change) = Default::default();
        Event { kind, depth, variable, value, lost, left, rule, conflicts, variables, text: text.into(), change }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", "  ".repeat(self.depth.min(DEEPEST_INDENT)), self.text)
    }
}

impl Remaining {
    pub(crate) fn new(model: &Model, variable: usize, values: &ValueSet) -> Remaining {
        Remaining { variable: model.name_of(variable), values: listed(model, variable, values) }
    }
}

pub(super) fn listed(model: &Model, variable: usize, values: &ValueSet) -> Vec<Constant> {
    let (term, mut list) = (model.term(variable), Vec::new());
    for &(low, high) in values.ranges() {
        if high.abs_diff(low) >= LONGEST_LISTED && term.enumeration().is_none() {
            let ends = [("from", low), ("to", high)].map(|(key, end)| (key.to_owned(), Constant::Integer(end)));
            list.push(Constant::Record(ends.into()));
        } else {
            list.extend((low..=high).map(|value| Constant::of(&term.with_number(value))));
        }
    }
    list
}

/// Such a list in words.
pub(super) fn spelled(values: &[Constant]) -> String {
    let word = |value: &Constant| match value {
        Constant::Record(ends) => format!("{}..{}", ends[0].1, ends[1].1),
        single => single.to_string(),
    };
    if values.is_empty() { "nothing".to_owned() } else { values.iter().map(word).collect::<Vec<_>>().join(" ") }
}
