//! Which values a model admits as clues, and how it speaks of them.

use super::array::{entry_name, indices_at};
use super::clue::Clue;
use super::conversion::common_enumeration;
use super::definition::Model;
use super::value::Value;
use crate::diagnostic::{Error, Result};

impl Model {
    /// The value as a clue for this entry of a `given`, or why it cannot be one.
    pub(crate) fn admit_clue(&self, clue: &Clue, value: &Value) -> Result<Value> {
        let subject = &clue.subject;
        let value = match (subject.enumeration(), value) {
            (Some(enumeration), Value::Text(_)) => enumeration.member(value).unwrap_or_else(|_| value.clone()),
            _ => value.clone(),
        };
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

    /// Whether the value is `?`, which says only that there is a number. For a variable that may be 0 it would be
    /// ambiguous, since that often means an empty cell.
    pub(crate) fn is_unknown_number(&self, clue: &Clue, value: &Value) -> bool {
        matches!((&clue.subject, value), (Value::Term(_, None) | Value::Integer(_), Value::Text(text)) if &**text == "?")
            && clue.variable().is_none_or(|variable| !self.declaration_of(variable).domain.contains(0))
    }

    /// The parameter entry that a clue comes from: its name and indices.
    pub(crate) fn origin_of(&self, clue: &Clue) -> Option<(&str, Vec<Value>)> {
        let (parameter, place) = clue.origin?;
        let parameter = &self.parameters[parameter];
        let indices = parameter.value.rectangular().map_or(Vec::new(), |array| indices_at(&array.axes, place));
        Some((parameter.name.text(), indices))
    }

    /// Where a clue stands in the grid that it comes from.
    pub(crate) fn position_of_clue(&self, clue: usize) -> Option<(i64, i64)> {
        Value::tuple(self.origin_of(&self.clues[clue])?.1).position().ok()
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
