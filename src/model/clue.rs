//! Clues, and the parameters that they come from.

use std::sync::Arc;

use super::expr::Expr;
use super::value::{Array, Axis, Value};
use crate::diagnostic::{Result, Span};

/// One entry of a `given`, whether or not a clue is supplied for it.
#[derive(Clone, Debug)]
pub(crate) struct Clue {
    /// The left side: a term, or a constant that may be `blank`.
    pub subject: Value,
    /// The right side; `blank` if there is no clue.
    pub value: Value,
    /// The parameter that the value comes from, and the entry's place in it.
    pub origin: Option<(usize, usize)>,
    pub statement: Arc<Given>,
    /// The entry's place in the statement's left side, if that is an array.
    pub place: Option<usize>,
    /// Where the value was written.
    pub span: Span,
}

/// One run of a `given` statement.
#[derive(Debug)]
pub(crate) struct Given {
    pub subject: Span,
    pub axes: Vec<Axis>,
    pub loop_values: String,
}

impl Clue {
    pub fn is_supplied(&self) -> bool {
        !self.value.is_blank()
    }

    /// The left side, if it is just a variable.
    pub fn variable(&self) -> Option<usize> {
        if let Value::Term(term, _) = &self.subject { term.as_variable() } else { None }
    }

    /// The variable and its value, if the clue gives one outright.
    pub fn placement(&self) -> Option<(usize, i64)> {
        self.variable().zip(self.value.code())
    }

    pub fn condition(&self) -> Expr {
        match (self.subject.scalar(), self.value.code(), &self.subject, &self.value) {
            (Ok(subject), Some(code), ..) => subject.equals(code),
            (_, _, Value::Text(one), Value::Text(other)) => (one == other).into(),
            _ => false.into(),
        }
    }
}

/// A `param` and what became of it.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: Span,
    pub value: Value,
    /// A `given` reads it, whole or by constant index.
    pub given: bool,
    /// Its values shape the rules.
    pub read_by_rules: bool,
    /// The rules read more than single entries of it.
    pub read_whole: bool,
    /// Its shape sizes the puzzle.
    pub sizes_rules: bool,
    /// A `require` looks at its values.
    pub checked: bool,
    /// A `show` looks at its values.
    pub shown: bool,
    /// The lengths of an array that it is given whole to.
    pub given_shape: Option<Vec<usize>>,
    /// `--set` replaced it.
    pub replaced: bool,
    /// Whether its name, in a `set` of a file that uses the main one, refers to it.
    pub outermost: bool,
}

impl Parameter {
    pub fn new(name: Span) -> Parameter {
        Parameter {
            name,
            value: Value::Blank,
            given: false,
            read_by_rules: false,
            read_whole: false,
            sizes_rules: false,
            checked: false,
            shown: false,
            given_shape: None,
            replaced: false,
            outermost: false,
        }
    }

    /// Whether the rules would notice a value of another shape, and so might adapt to it.
    pub fn may_change_shape(&self) -> bool {
        let is_read_in_part = self.holds_clues() || self.read_by_rules && !self.read_whole;
        self.sizes_rules || self.given_shape.is_none() && !is_read_in_part
    }

    /// Its value with nothing in it, in the shape of the array that it is given to.
    pub fn blanked(&self) -> Result<Value> {
        match (&self.given_shape, self.value.rectangular()) {
            (Some(shape), own) if !own.as_ref().is_ok_and(|own| own.lengths() == *shape) => {
                Array::blank(shape).map(Value::from)
            }
            _ => Ok(self.value.refilled(&mut std::iter::empty())),
        }
    }

    /// Whether its values can be swapped without compiling again.
    pub fn holds_clues(&self) -> bool {
        self.given && !self.read_by_rules
    }
}
