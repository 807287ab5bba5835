//! The values of the language: constants, expressions over variables, and collections of both.
//!
//! These types hold one another, so they stand together. Each has a file of its own for its methods.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::expr::Expr;
use crate::diagnostic::{Error, Result, Span, limit};

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Blank,
    Boolean(bool),
    Integer(i64),
    Text(Arc<str>),
    Member(Enumeration, i64),
    /// Anything that mentions a variable, even if it can take only one value.
    Term(Expr, Option<Enumeration>),
    Tuple(Arc<Array>),
    Range(i64, i64),
    Array(Arc<Array>),
    Record(Arc<Record>),
}

/// The indices along one dimension.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Axis {
    pub start: i64,
    pub length: usize,
    pub enumeration: Option<Enumeration>,
}

/// Entries, row by row. A list is an array with one axis.
#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub axes: Vec<Axis>,
    pub items: Vec<Value>,
    /// Where each entry of a literal was written; else empty.
    pub spans: Vec<Span>,
    /// How many lists and tuples lie inside one another here.
    pub(super) depth: usize,
    pub(super) constant: bool,
    /// The number of entries if nested lists were written out.
    pub(super) weight: usize,
}

/// Named values. The records of one table share their names.
#[derive(Debug)]
pub(crate) struct Record {
    pub names: Arc<[String]>,
    /// One for each name, with no axis.
    pub values: Array,
    /// Where it stands, if it comes from a data file.
    pub row: Option<Row>,
}

/// A row of a spreadsheet, or an object in a JSON list.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub span: Span,
    /// Counted from 1, as a spreadsheet does.
    pub number: usize,
}

/// Its members are numbered from 1, and each has a name of its own.
#[derive(Clone, Debug)]
pub(crate) struct Enumeration(pub(super) Arc<Details>);

#[derive(Debug)]
pub(super) struct Details {
    pub basis: Basis,
    pub members: Vec<String>,
    pub positions: OnceLock<FxHashMap<String, usize>>,
    /// By their names in lower case; `None` for one that several have.
    pub caseless: OnceLock<FxHashMap<String, Option<usize>>>,
}

#[derive(Debug)]
pub(super) enum Basis {
    /// The name of an `enum`.
    Declared(Span),
    /// The constants that the members are labels of.
    Keys { keys: Vec<Value>, are_text: bool },
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Array::list(items.into_iter().collect()).into()
    }

    pub fn tuple(items: Vec<Value>) -> Value {
        Value::Tuple(Arc::new(Array::new(Vec::new(), items)))
    }

    /// What a cell of a grid literal stands for.
    pub fn from_cell(token: &str) -> Result<Value> {
        let digits = token.strip_prefix('-').unwrap_or(token);
        match token {
            "" | "." | "_" => Ok(Value::Blank),
            _ if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Ok(Value::Text(token.into()))
            }
            _ => token.parse().map(Value::Integer).map_err(|_| {
                Error::new("this number is too large").with_help(format!("the largest integer is {}", i64::MAX))
            }),
        }
    }

    pub fn numbered(number: i64, enumeration: Option<&Enumeration>) -> Value {
        enumeration.map_or(Value::Integer(number), |enumeration| Value::Member(enumeration.clone(), number))
    }

    /// The constant that a number stands for as a value of this term.
    pub fn with_number(&self, number: i64) -> Value {
        if self.is_condition() { Value::Boolean(number != 0) } else { Value::numbered(number, self.enumeration()) }
    }

    /// A term, or if it was made from constants alone, its constant value.
    pub fn computed(expr: Expr, enumeration: Option<Enumeration>, from_constants: bool) -> Result<Value> {
        let constant = expr.as_constant();
        let term = Value::Term(expr.checked()?, enumeration);
        Ok(match constant {
            Some(number) if from_constants => term.with_number(number),
            _ => term,
        })
    }

    pub(super) fn depth(&self) -> usize {
        match self {
            Value::Tuple(array) | Value::Array(array) => array.depth,
            Value::Record(record) => record.values.depth,
            _ => 0,
        }
    }

    /// The number of entries if nested lists were written out.
    pub fn weight(&self) -> usize {
        match self {
            Value::Tuple(array) | Value::Array(array) => array.weight.max(1),
            Value::Record(record) => record.values.weight.max(1),
            _ => 1,
        }
    }

    /// Like `weight`, with a range written out too.
    pub fn written_weight(&self) -> usize {
        if let Value::Range(low, high) = *self {
            range_length(low, high).min(limit::LIST_LENGTH)
        } else {
            self.weight()
        }
    }

    /// The same shape with other entries, in order; blank where they run out.
    pub fn refilled(&self, entries: &mut dyn Iterator<Item = Value>) -> Value {
        match self {
            Value::Tuple(tuple) => Value::tuple(tuple.items.iter().map(|item| item.refilled(entries)).collect()),
            _ if !self.is_collection() => entries.next().unwrap_or(Value::Blank),
            _ => self.array().map_or(Value::Blank, |array| array.mapped(|item| item.refilled(entries)).into()),
        }
    }

    /// Where the entry at `place` of a rectangular literal was written.
    pub fn span_of_entry(&self, place: usize) -> Option<&Span> {
        let Value::Array(array) = self else { return None };
        let stride = array.items.first()?.weight();
        if array.depth == 1 {
            array.spans.get(place)
        } else {
            array.items.get(place / stride)?.span_of_entry(place % stride)
        }
    }

    /// Whether no variable is mentioned.
    pub fn is_constant(&self) -> bool {
        match self {
            Value::Term(..) => false,
            Value::Tuple(array) | Value::Array(array) => array.constant,
            Value::Record(record) => record.values.constant,
            _ => true,
        }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Value::Blank)
    }

    /// Whether it is blank, or holds nothing but blanks.
    pub fn is_all_blank(&self) -> bool {
        match self {
            Value::Array(array) | Value::Tuple(array) => array.items.iter().all(Value::is_all_blank),
            _ => self.is_blank(),
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Value::Range(..) | Value::Array(_))
    }

    pub fn is_condition(&self) -> bool {
        matches!(self, Value::Boolean(_)) || matches!(self, Value::Term(expr, _) if expr.is_boolean())
    }

    pub fn enumeration(&self) -> Option<&Enumeration> {
        match self {
            Value::Member(enumeration, _) | Value::Term(_, Some(enumeration)) => Some(enumeration),
            _ => None,
        }
    }

    /// The number that stands for a constant number, Boolean or enum value.
    pub fn code(&self) -> Option<i64> {
        match self {
            Value::Boolean(truth) => Some((*truth).into()),
            Value::Integer(number) | Value::Member(_, number) => Some(*number),
            _ => None,
        }
    }

    /// Like `code`, with an error for anything else.
    pub fn constant_code(&self) -> Result<i64> {
        self.code().map_or_else(|| self.integer(), Ok)
    }

    /// The same shape with each entry changed, through nested lists, tuples and records.
    pub fn map_entries(&self, change: &mut dyn FnMut(&Value) -> Result<Value>) -> Result<Value> {
        let mut all = |array: &Array| array.items.iter().map(|item| item.map_entries(change)).collect::<Result<_>>();
        Ok(match self {
            Value::Tuple(tuple) => Value::tuple(all(tuple)?),
            Value::Array(array) => Array::new(array.axes.clone(), all(array)?).into(),
            Value::Record(record) => {
                Record::new(Arc::clone(&record.names), all(&record.values)?, record.row.clone()).into()
            }
            _ => change(self)?,
        })
    }
}

pub(crate) fn range_length(low: i64, high: i64) -> usize {
    if low > high { 0 } else { usize::try_from(high.abs_diff(low)).unwrap_or(usize::MAX).saturating_add(1) }
}

impl From<Array> for Value {
    fn from(array: Array) -> Value {
        Value::Array(Arc::new(array))
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Value {
        Value::Record(Arc::new(record))
    }
}
