//! Clues, and the parameters that they come from.

use std::sync::Arc;

use super::array::{Axis, entry_name, indices_at};
use super::definition::Model;
use super::expr::Expr;
use super::value::{Enumeration, Value, common_enumeration};
use crate::diagnostic::{Error, Result, Span};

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
            sizes_rules: false,
            checked: false,
            shown: false,
            given_shape: None,
            replaced: false,
            outermost: false,
        }
    }

    /// Whether its values can be swapped without compiling again.
    pub fn holds_clues(&self) -> bool {
        self.given && !self.read_by_rules
    }
}

impl Model {
    /// The value as a clue for this entry of a `given`, or why it cannot be one.
    pub(crate) fn admit_clue(&self, clue: &Clue, value: &Value) -> Result<Value> {
        let subject = &clue.subject;
        let named = |enumeration: &Enumeration| match value {
            Value::Text(text) => Some(enumeration.members().iter().position(|member| **member == **text)? as i64 + 1),
            _ => None,
        };
        let value =
            subject.enumeration().and_then(named).map_or_else(|| value.clone(), |number| subject.with_number(number));
        match (subject, value.code()) {
            (Value::Tuple(_) | Value::Array(_), _) => {
                Err(Error::new("clues are given to single values, or to an array of them"))
            }
            (Value::Term(..), None) if !value.is_blank() => {
                Err(Error::new(format!("{} cannot be a clue for {}", value.description(), subject.description())))
            }
            (Value::Term(term, _), Some(code)) => {
                common_enumeration([subject, &value])?;
                match term.as_variable().filter(|&variable| !self.declaration_of(variable).domain.contains(code)) {
                    Some(variable) => {
                        let (name, domain) = (self.name_of(variable), &self.declaration_of(variable).domain);
                        Err(Error::new(format!("the clue {value} is not in {domain}, the domain of {name}")))
                    }
                    None => Ok(value),
                }
            }
            _ => Ok(value),
        }
    }

    /// The parameter entry that a clue comes from: its name and indices.
    pub(crate) fn origin_of(&self, clue: &Clue) -> Option<(&str, Vec<Value>)> {
        let (parameter, place) = clue.origin?;
        let parameter = &self.parameters[parameter];
        let indices = parameter.value.rectangular().map_or(Vec::new(), |array| indices_at(&array.axes, place));
        Some((parameter.name.text(), indices))
    }

    /// A clue in words: `cell[1,2] = 5`.
    pub(crate) fn describe_clue(&self, clue: usize) -> String {
        self.describe_as(&self.clues[clue], &self.clues[clue].value)
    }

    /// The same for another value.
    pub(crate) fn describe_as(&self, clue: &Clue, value: &Value) -> String {
        let (variable, statement) = (clue.variable(), &clue.statement);
        match (variable.filter(|&variable| self.is_visible(variable)), self.origin_of(clue)) {
            (Some(variable), _) => format!("{} = {value}", self.name_of(variable)),
            (_, Some((name, indices))) => format!("{} = {value}", entry_name(name, &indices)),
            _ => {
                let indices = clue.place.map_or(Vec::new(), |place| indices_at(&statement.axes, place));
                let context = if statement.loop_values.is_empty() { "" } else { " for " };
                format!(
                    "{} = {value}{context}{}",
                    entry_name(&statement.subject.summary(), &indices),
                    statement.loop_values
                )
            }
        }
    }
}
