//! The ways in which a site can look, as the one variable that it shows takes each of its values.

use std::collections::BTreeMap;

use super::scene::{Role, Subject};
use crate::diagnostic::text;
use crate::model::{Evaluator, Value, ValueSet};

/// With more values than this, a variable's value is typed and not chosen.
pub(super) const MOST_CHOICES: u64 = 100;
/// What a player writes where nothing is.
pub(super) const CROSS: &str = "×";
/// Symbols that stand for nothing.
const FILLERS: [&str; 3] = ["", "·", "."];

#[derive(Clone)]
pub(crate) struct Choice {
    pub label: String,
    /// The value of what is shown, which can be typed in place of a symbol.
    pub plain: String,
    /// The values of the variable that give it.
    pub values: ValueSet,
    /// It leaves the site empty, so a player need not enter it.
    pub is_empty: bool,
}

/// In the order of the values, with the empty ones last. `scratch` has room for a value of every variable.
pub(super) fn choices(subject: &Subject, variable: usize, domain: &ValueSet, scratch: &mut [i64]) -> Vec<Choice> {
    let (Value::Term(term, _), true) = (&subject.value, domain.size() <= MOST_CHOICES) else { return Vec::new() };
    let (mut evaluator, mut classes) = (Evaluator::default(), BTreeMap::<Option<i64>, Vec<i64>>::new());
    for value in domain.values() {
        scratch[variable] = value;
        classes.entry(evaluator.value(term, scratch)).or_default().push(value);
    }
    let choice = |(shown, values): (Option<i64>, Vec<i64>)| {
        let plain = shown.map_or(String::new(), |shown| text::printable(&subject.value.with_number(shown).plain()));
        let label = shown.map_or(String::new(), |shown| label(subject, shown, &plain));
        // Of `queen[r] == c`, false says nothing of where the queen is, whatever its symbol.
        let is_empty = FILLERS.contains(&label.trim()) || term.is_boolean() && shown == Some(0) && values.len() > 1;
        Choice {
            label: if is_empty { CROSS.to_owned() } else { label },
            plain,
            values: values.into_iter().collect(),
            is_empty,
        }
    };
    let mut choices: Vec<Choice> = classes.into_iter().map(choice).collect();
    choices.sort_by_key(|choice| choice.is_empty);
    let labels: Vec<String> = choices.iter().map(|choice| choice.label.clone()).collect();
    for choice in &mut choices {
        if labels.iter().filter(|&label| *label == choice.label).count() > 1 {
            choice.label.clone_from(&choice.plain);
        }
    }
    choices
}

/// What the site shows for a value, as a text.
fn label(subject: &Subject, shown: i64, plain: &str) -> String {
    let is_condition = subject.value.is_condition();
    let symbol = match &subject.role {
        Role::Symbol(least, symbols) => usize::try_from(shown - least).ok().and_then(|rank| symbols.get(rank)),
        _ => None,
    };
    match (&subject.role, shown, symbol) {
        (.., Some(symbol)) => symbol,
        (Role::Line, ..=0, _) => "",
        (Role::Line, 1, _) => "━",
        (Role::Line, 2, _) => "═",
        _ if !is_condition => plain,
        (_, 0, _) => "",
        (Role::Shading, ..) => "■",
        _ => "●",
    }
    .to_owned()
}
