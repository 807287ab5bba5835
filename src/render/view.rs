//! What is known of a model's variables, and what to draw attention to.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::diagnostic::text;
use crate::model::{Constant, Evaluator, Model, Value, ValueSet};

pub(crate) struct View<'a> {
    pub(super) model: &'a Model,
    pub(super) values: Vec<i64>,
    known: Vec<bool>,
    /// The variables that a clue names outright.
    given: Vec<bool>,
    marked: FxHashSet<usize>,
    pub(super) marked_clues: Vec<usize>,
    /// By row and column, from 1.
    pub(super) marked_cells: Vec<(i64, i64)>,
    /// Not a full solution: some variables may be unknown.
    pub(super) partial: bool,
    /// The picture is to be filled in, so its scenes note what each site shows.
    pub(super) is_form: bool,
}

impl<'a> View<'a> {
    /// Only what the clues give.
    pub fn unsolved(model: &'a Model) -> View<'a> {
        let count = model.variable_count();
        let (values, known, given) = (vec![0; count], vec![false; count], vec![false; count]);
        let (marked, marked_clues, marked_cells) = Default::default();
        let mut view =
            View { model, values, known, given, marked, marked_clues, marked_cells, partial: true, is_form: false };
        for (variable, value) in model.clues.iter().filter_map(|clue| clue.placement()) {
            view.learn(variable, value);
            view.given[variable] = true;
        }
        view
    }

    pub fn solved(model: &'a Model, values: &[i64]) -> View<'a> {
        View { values: values.to_vec(), known: vec![true; values.len()], partial: false, ..View::unsolved(model) }
    }

    pub fn learn(&mut self, variable: usize, value: i64) {
        (self.values[variable], self.known[variable]) = (value, true);
    }

    /// With the values of the variables that have only one left.
    pub fn knowing(mut self, left: &BTreeMap<usize, ValueSet>) -> View<'a> {
        for (&variable, values) in left.iter().filter(|(_, values)| values.size() == 1) {
            values.values().for_each(|value| self.learn(variable, value));
        }
        self
    }

    pub fn marking_cells(mut self, cells: &[(i64, i64)]) -> View<'a> {
        self.marked_cells.extend(cells);
        self
    }

    pub fn marking(mut self, variables: impl IntoIterator<Item = usize>) -> View<'a> {
        self.marked.extend(variables);
        self
    }

    pub fn marking_clues(mut self, clues: &[usize]) -> View<'a> {
        self.marked_clues.extend(clues);
        let placed = clues.iter().filter_map(|&clue| self.model.clues[clue].placement());
        self.marked.extend(placed.map(|(variable, _)| variable));
        self
    }

    /// The constant that a value has here: `None` if unknown, and `blank` where it is undefined.
    pub(super) fn resolve(&self, value: &Value) -> Option<Value> {
        let Value::Term(term, _) = value else { return Some(value.clone()) };
        let known = !self.partial || term.variables().iter().all(|&variable| self.known[variable]);
        known.then(|| {
            Evaluator::default().value(term, &self.values).map_or(Value::Blank, |number| value.with_number(number))
        })
    }

    /// The same for a whole value, with blanks for what is unknown. Tuples and ranges become lists.
    pub(super) fn constant(&self, value: &Value) -> Constant {
        let field = |(name, field): (&str, &Value)| (name.to_owned(), self.constant(field));
        match (value, value.is_collection().then(|| value.array())) {
            (_, Some(Ok(array))) => {
                Constant::nested(&array.axes, &mut array.items.iter().map(|item| self.constant(item)))
            }
            (Value::Tuple(tuple), _) => Constant::List(tuple.items.iter().map(|item| self.constant(item)).collect()),
            (Value::Record(record), _) => Constant::Record(record.fields().map(field).collect()),
            _ => self.resolve(value).map_or(Constant::Blank, |known| Constant::of(&known)),
        }
    }

    pub(super) fn is_given(&self, value: &Value) -> bool {
        value.is_constant()
            || matches!(value, Value::Term(term, _) if term.as_variable().is_some_and(|variable| self.given[variable]))
    }

    /// A condition is marked only where it holds, unless it is the variable itself.
    pub(super) fn is_marked(&self, value: &Value) -> bool {
        let Value::Term(term, _) = value else { return false };
        self.mentions_marked(value)
            && (term.as_variable().is_some() || !matches!(self.resolve(value), Some(Value::Boolean(false))))
    }

    pub(super) fn mentions_marked(&self, value: &Value) -> bool {
        let Value::Term(term, _) = value else { return false };
        !self.marked.is_empty() && term.variables().iter().any(|variable| self.marked.contains(variable))
    }

    /// Whether a value is neither false nor blank, if that is known.
    pub(super) fn holds(&self, value: &Value) -> Option<bool> {
        self.resolve(value).map(|known| !matches!(known, Value::Blank | Value::Boolean(false)))
    }

    /// A value as a picture writes it. What is unknown, false or blank is nothing.
    pub(super) fn label(&self, value: &Value) -> String {
        match self.resolve(value) {
            None | Some(Value::Blank | Value::Boolean(false)) => String::new(),
            Some(Value::Boolean(true)) => "●".to_owned(),
            Some(known) => self.words(&known),
        }
    }

    /// A value on one line.
    pub(super) fn words(&self, value: &Value) -> String {
        let joined = |items: &[Value], separator: &str| {
            let nested =
                |item: &Value| if item.is_collection() { format!("[{}]", self.words(item)) } else { self.words(item) };
            items.iter().map(nested).collect::<Vec<_>>().join(separator)
        };
        match (value, self.resolve(value)) {
            (Value::Tuple(tuple), _) => format!("({})", joined(&tuple.items, ", ")),
            (Value::Array(array), _) => {
                let is_spaced = |name: &String| name.contains(' ');
                let enumeration = array.items.first().and_then(Value::enumeration);
                joined(
                    &array.items,
                    if enumeration.is_some_and(|own| own.members().iter().any(is_spaced)) { ", " } else { " " },
                )
            }
            (Value::Record(_), _) => text::printable(&format!("({})", self.constant(value))),
            (_, None | Some(Value::Blank)) => "·".to_owned(),
            (_, Some(Value::Text(words))) => text::printable(&words),
            (_, Some(constant)) => text::printable(&constant.to_string()),
        }
    }
}
