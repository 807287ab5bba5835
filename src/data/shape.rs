//! The shapes that a parameter can ask of its data.

use std::sync::Arc;

use crate::diagnostic::{Error, Result, text};
use crate::model::{Record, Value};

#[derive(Clone, PartialEq)]
pub(crate) enum Shape {
    /// Whatever the file looks like.
    Any,
    Single,
    List,
    /// Names along the top and the left become its indices.
    Grid,
    /// A list of records with these fields.
    Table(Arc<[String]>),
    /// A grid that is indexed from 1. Unless it holds text, names along its sides are left out.
    Board {
        has_text: bool,
    },
    /// A list of lists, which may differ in length if `ragged`.
    Rows {
        ragged: bool,
    },
    Tuples,
}

impl Shape {
    /// The shape of a parameter that has only this default.
    pub fn of(default: &Value) -> Shape {
        let array = match default {
            Value::Array(array) => array,
            Value::Range(..) | Value::Tuple(_) => return Shape::List,
            Value::Blank | Value::Record(_) => return Shape::Any,
            _ => return Shape::Single,
        };
        match array.items.first() {
            _ if array.axes.len() > 1 => {
                Shape::Board { has_text: array.items.iter().any(|item| matches!(item, Value::Text(_))) }
            }
            None => Shape::Any,
            Some(Value::Record(record)) => Shape::Table(Arc::clone(&record.names)),
            Some(Value::Tuple(_)) => Shape::Tuples,
            Some(first) if first.is_collection() => Shape::Rows { ragged: array.unnested().is_none() },
            Some(_) => Shape::List,
        }
    }

    /// A value in this shape, where it differs only in how it is written.
    pub fn conform(&self, value: Value) -> Result<Value> {
        match self {
            Shape::List if value.array()?.axes.len() > 1 => Err(value.mismatch("a list")),
            Shape::Grid => Ok(Value::Array(value.grid()?.array)),
            Shape::Table(columns) => {
                let array = value.array().map_err(|_| value.mismatch("a table"))?;
                let records: Result<Vec<Value>> = match array.lengths()[..] {
                    [_, width @ (1..)] => array.items.chunks(width).map(|row| record(columns, row)).collect(),
                    _ => array.items.iter().map(|row| as_record(columns, row)).collect(),
                };
                records.map(Value::list)
            }
            _ => Ok(value),
        }
    }

    /// How to give a parameter of this shape its value.
    pub fn advice(&self, name: &str) -> String {
        let setting = match self {
            Shape::Any | Shape::Single => format!("`--set {name}=VALUE`"),
            Shape::Table(columns) => {
                format!("`--set {name}=@FILE.csv`, a spreadsheet with the columns {}", text::listed(columns))
            }
            _ => format!("`--set {name}=@FILE.csv`"),
        };
        format!("give it with {setting}, or with `--data FILE.json`")
    }
}

fn as_record(columns: &Arc<[String]>, row: &Value) -> Result<Value> {
    match row {
        Value::Record(record) => match columns.iter().find(|column| record.get(column).is_none()) {
            Some(missing) => Err(Error::new(format!("the record {} has no field `{missing}`", row.brief()))),
            None => Ok(row.clone()),
        },
        Value::Tuple(entries) | Value::Array(entries) => record(columns, &entries.items),
        _ => Err(row.mismatch("a record or a tuple as a table's row")),
    }
}

fn record(columns: &Arc<[String]>, entries: &[Value]) -> Result<Value> {
    if entries.len() != columns.len() {
        let (found, wanted) = (text::counted(entries.len(), "value"), text::listed(columns));
        return Err(Error::new(format!("a row has {found}, but the columns are {wanted}")));
    }
    Ok(Record::new(Arc::clone(columns), entries.to_vec(), None).into())
}

/// Whether two headings are the same, apart from case, spacing and punctuation.
pub(super) fn same_heading(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

fn letters(heading: &str) -> impl Iterator<Item = char> {
    heading.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
}
