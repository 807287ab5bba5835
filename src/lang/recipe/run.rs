//! One run through a recipe: what goes in, and what comes out.

use std::sync::Arc;

use super::cell::Cell;
use super::dice::Dice;
use crate::diagnostic::Error;
use crate::model::{Array, Model, Value};

/// Which part of the work a run does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage<'a> {
    /// Learns how the rules read their parameters. It passes over statements that fail.
    Survey,
    /// The same, without whatever depends on the parts.
    Measure,
    /// Sets what is chosen before there is a solution.
    Layout,
    /// Builds the model from which a solution is drawn: the recipe's constraints, and each rule that reads no
    /// parameter which is still to be derived.
    Draw,
    /// Reads clues off a solution of that model.
    Clues(&'a [i64]),
    /// Builds the model of a puzzle, but for what it shows.
    Rules,
}

/// A parameter that a generator makes.
#[derive(Clone)]
pub(crate) struct Part {
    pub name: String,
    /// The recipe sets it before a solution is drawn, sets it afterwards, or reveals entries of it.
    pub is_laid_out: bool,
    pub is_derived: bool,
    pub is_revealed: bool,
    /// Only `given` lines read it, and they say what its entries are.
    pub holds_clues: bool,
    /// The setter gave its value, which takes the place of the recipe's first.
    pub is_chosen: bool,
    /// Entries that the setter gave, among blanks. A `?` is any clue.
    pub fixed: Option<Arc<Array>>,
}

pub(crate) struct Run<'a> {
    pub stage: Stage<'a>,
    /// In rows and columns.
    pub size: (usize, usize),
    pub parts: &'a [Part],
    /// One for each part.
    pub values: Vec<Value>,
    pub dice: Dice,
    /// The cell that stands for all those that the symmetry carries a cell to.
    pub twin: &'a dyn Fn(Cell) -> Cell,
}

pub(crate) struct Followed {
    pub model: Model,
    pub values: Vec<Value>,
    pub dice: Dice,
    pub reveals: Vec<Reveal>,
    pub flaws: Vec<Flaw>,
    /// What the first flaw is.
    pub complaint: Option<Error>,
}

/// A clue that a puzzle may have or do without.
#[derive(Clone)]
pub(crate) struct Reveal {
    pub part: usize,
    /// The entry that it fills, or `None` if it is one more item of a list.
    pub place: Option<usize>,
    pub value: Value,
}

/// The cells near which something must change. Without any, it may be anywhere.
pub(crate) type Flaw = Vec<Cell>;

impl Part {
    pub fn is_any_clue(entry: &Value) -> bool {
        matches!(entry, Value::Text(text) if &**text == "?")
    }

    /// A value with the fixed entries in it, unless it is blank until it is derived: some of its entries need not
    /// mean what they do among the rest.
    pub fn with_fixed_entries(&self, value: &Value) -> Value {
        match (&self.fixed, value) {
            (Some(fixed), Value::Array(own))
                if fixed.items.len() == own.items.len() && !(self.is_derived && value.is_all_blank()) =>
            {
                let entry = |(fixed, own): (&Value, &Value)| {
                    if fixed.is_blank() || Part::is_any_clue(fixed) { own.clone() } else { fixed.clone() }
                };
                Array::new(own.axes.clone(), fixed.items.iter().zip(&own.items).map(entry).collect()).into()
            }
            _ => value.clone(),
        }
    }
}
