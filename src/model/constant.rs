//! Values as reports give them: plain data that mentions no variable.

use std::fmt;

use serde::{Serialize, Serializer};

use super::value::{Axis, Value};

/// A value in a report. It is serialised as the nearest thing in JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constant {
    /// No value: an empty cell, or an undefined result.
    Blank,
    /// `true` or `false`.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// Text, or the name of an enum's value.
    Text(String),
    /// A list. An array with several axes is a list of its rows.
    List(Vec<Constant>),
    /// Values by name, in order.
    Record(Vec<(String, Constant)>),
}

impl Constant {
    pub(crate) fn of(value: &Value) -> Constant {
        match value {
            Value::Blank => Constant::Blank,
            Value::Boolean(truth) => Constant::Boolean(*truth),
            Value::Integer(number) => Constant::Integer(*number),
            Value::Text(text) => Constant::Text(text.to_string()),
            Value::Array(array) => Constant::nested(&array.axes, &mut array.items.iter().map(Constant::of)),
            Value::Record(record) => {
                Constant::Record(record.fields().map(|(name, field)| (name.to_owned(), Constant::of(field))).collect())
            }
            other => Constant::Text(other.to_string()),
        }
    }

    /// The entries, row by row, as lists inside lists.
    pub(crate) fn nested(axes: &[Axis], entries: &mut dyn Iterator<Item = Constant>) -> Constant {
        match axes.split_first() {
            None => entries.next().unwrap_or(Constant::Blank),
            Some((axis, inner)) => Constant::List((0..axis.length).map(|_| Constant::nested(inner, entries)).collect()),
        }
    }
}

impl Serialize for Constant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Constant::Blank => serializer.serialize_unit(),
            Constant::Boolean(truth) => serializer.serialize_bool(*truth),
            Constant::Integer(number) => serializer.serialize_i64(*number),
            Constant::Text(text) => serializer.serialize_str(text),
            Constant::List(items) => serializer.collect_seq(items),
            Constant::Record(fields) => serializer.collect_map(fields.iter().map(|(name, field)| (name, field))),
        }
    }
}

/// For people to read: text has no quotes, and a list has no brackets.
impl fmt::Display for Constant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = match self {
            Constant::Blank => return Ok(()),
            Constant::Boolean(truth) => return truth.fmt(out),
            Constant::Integer(number) => return number.fmt(out),
            Constant::Text(text) => return text.fmt(out),
            Constant::List(items) => items.iter().map(Constant::to_string).collect(),
            Constant::Record(fields) => fields.iter().map(|(name, field)| format!("{name}: {field}")).collect(),
        };
        out.pad(&parts.join(", "))
    }
}
