//! The values of the language: constants, expressions over variables, and collections of both.

use std::cmp::Ordering;
use std::sync::Arc;

use super::array::{Array, Axis, Grid, checked_length};
use super::enumeration::Enumeration;
use super::expr::Expr;
use super::record::Record;
use super::set::ValueSet;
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

    /// This value, unless it is too deep or too large to be walked safely.
    pub fn within_limits(self) -> Result<Value> {
        checked_length([self.weight()])?;
        if self.depth() > limit::NESTING {
            return Err(Error::new(format!("lists are nested deeper than the limit of {}", limit::NESTING)));
        }
        Ok(self)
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

    /// Whether both are constants, and equal. Constants of different kinds are not.
    pub fn same_constant(&self, other: &Value) -> bool {
        let same_items = |one: &Array, other: &Array| {
            one.items.len() == other.items.len()
                && one.items.iter().zip(&other.items).all(|(one, other)| one.same_constant(other))
        };
        match (self, other) {
            (Value::Blank, Value::Blank) => true,
            (Value::Text(one), Value::Text(other)) => one == other,
            (Value::Tuple(one), Value::Tuple(other)) => same_items(one, other),
            (Value::Record(one), Value::Record(other)) => {
                one.names == other.names && same_items(&one.values, &other.values)
            }
            _ if self.is_collection() => match (self.rectangular(), other.rectangular()) {
                (Ok(one), Ok(other)) => one.lengths() == other.lengths() && same_items(&one, &other),
                _ => matches!((self, other), (Value::Range(a, b), Value::Range(c, d)) if (a, b) == (c, d)),
            },
            _ => self.code().is_some() && self.code() == other.code() && self.enumeration() == other.enumeration(),
        }
    }

    /// The order of two constants of one kind. Blank comes last, and tuples are ordered as in a dictionary.
    pub fn order(&self, other: &Value) -> Result<Ordering> {
        let in_turn = |one: &Array, other: &Array| {
            let mut orders = one.items.iter().zip(&other.items).map(|(one, other)| one.order(other));
            orders
                .find(|order| !matches!(order, Ok(Ordering::Equal)))
                .unwrap_or(Ok(one.items.len().cmp(&other.items.len())))
        };
        match (self, other) {
            (Value::Blank, _) | (_, Value::Blank) => Ok(self.is_blank().cmp(&other.is_blank())),
            (Value::Text(one), Value::Text(other)) => Ok(one.cmp(other)),
            (Value::Tuple(one), Value::Tuple(other)) | (Value::Array(one), Value::Array(other)) => in_turn(one, other),
            (Value::Record(one), Value::Record(other)) => in_turn(&one.values, &other.values),
            _ => match (self.code(), other.code()) {
                (Some(one), Some(another)) if self.enumeration() == other.enumeration() => Ok(one.cmp(&another)),
                _ => Err(Error::new(format!("cannot order {} and {}", self.description(), other.description()))),
            },
        }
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

    /// What sort of thing this is, for a message.
    pub fn description(&self) -> String {
        match self {
            Value::Blank => "`blank`".into(),
            _ if self.is_condition() => "a condition".into(),
            Value::Member(enumeration, _) | Value::Term(_, Some(enumeration)) => {
                format!("a value of {}", enumeration.name())
            }
            Value::Text(_) => format!("the text {}", self.brief()),
            Value::Tuple(_) => "a tuple".into(),
            Value::Record(_) => "a record".into(),
            Value::Range(..) => "a range".into(),
            Value::Array(array) if array.axes.len() > 1 => format!("a {} array", array.shape()),
            Value::Array(_) => "a list".into(),
            _ => "a number".into(),
        }
    }

    pub fn mismatch(&self, expected: &str) -> Error {
        Error::new(format!("expected {expected}, but this is {}", self.description()))
    }

    pub fn integer(&self) -> Result<i64> {
        match self {
            Value::Integer(number) => Ok(*number),
            Value::Boolean(truth) => Ok((*truth).into()),
            Value::Term(..) => Err(Error::new("expected a constant, but this depends on a variable")),
            _ => Err(self.mismatch("a number")),
        }
    }

    /// A number, Boolean or enum value, constant or not.
    pub fn scalar(&self) -> Result<Expr> {
        match self {
            Value::Boolean(truth) => Ok((*truth).into()),
            Value::Integer(number) | Value::Member(_, number) => Ok((*number).into()),
            Value::Term(expr, _) => Ok(expr.clone()),
            _ => Err(self.mismatch("a number")),
        }
    }

    /// A number or Boolean, constant or not.
    pub fn number(&self) -> Result<Expr> {
        if self.enumeration().is_some() { Err(self.mismatch("a number")) } else { self.scalar() }
    }

    pub fn condition(&self) -> Result<Expr> {
        if self.is_condition() {
            return self.scalar();
        }
        let help = if self.is_collection() {
            "use `all(…)` or `any(…)`"
        } else {
            "compare it with something, as in `… == 3`"
        };
        Err(Error::new(format!("{} is not a condition", self.description())).with_help(help))
    }

    /// A constant `(row, column)`.
    pub fn position(&self) -> Result<(i64, i64)> {
        match self {
            Value::Tuple(pair) if pair.items.len() == 2 => {
                Ok((pair.items[0].constant_code()?, pair.items[1].constant_code()?))
            }
            _ => Err(self.mismatch("a position such as `(1, 2)`")),
        }
    }

    /// A list or array; a range is written out.
    pub fn array(&self) -> Result<Arc<Array>> {
        match *self {
            Value::Array(ref array) => Ok(Arc::clone(array)),
            Value::Range(low, high) => {
                let length = checked_length([range_length(low, high)])?;
                Ok(Arc::new(Array::new(vec![Axis::from_one(length)], (low..=high).map(Value::Integer).collect())))
            }
            _ => Err(self.mismatch("a list")),
        }
    }

    /// An array with rectangular nested lists as further axes.
    pub fn rectangular(&self) -> Result<Arc<Array>> {
        let mut array = self.array()?;
        while let Some(deeper) = array.unnested() {
            array = Arc::new(deeper);
        }
        Ok(array)
    }

    /// A 2-D array or rectangular nested list.
    pub fn grid(&self) -> Result<Grid> {
        let array = match self {
            Value::Array(list) if list.axes.len() == 1 => list.unnested().map(Arc::new),
            Value::Array(array) => Some(Arc::clone(array)),
            _ => None,
        };
        match array {
            Some(array) if array.axes.len() == 2 => {
                Ok(Grid { height: array.axes[0].length, width: array.axes[1].length, array })
            }
            _ => Err(self.mismatch("a grid with rows of one length")),
        }
    }

    /// The values of a constant range or list, and the enum that they belong to.
    pub fn set(&self) -> Result<(ValueSet, Option<Enumeration>)> {
        if let Value::Range(low, high) = *self {
            return Ok((ValueSet::between(low, high), None));
        }
        let array = self.array().map_err(|_| self.mismatch("a range, a list or an enum"))?;
        let enumeration = common_enumeration(&array.items)?;
        let codes = array.items.iter().map(Value::constant_code);
        Ok((codes.collect::<Result<_>>()?, enumeration))
    }
}

pub(crate) fn range_length(low: i64, high: i64) -> usize {
    if low > high { 0 } else { usize::try_from(high.abs_diff(low)).unwrap_or(usize::MAX).saturating_add(1) }
}

/// The enum of values that are to be compared, or an error if they are not of one kind.
pub(crate) fn common_enumeration<'a>(values: impl IntoIterator<Item = &'a Value>) -> Result<Option<Enumeration>> {
    let mut values = values.into_iter();
    let Some(first) = values.next() else { return Ok(None) };
    match values.find(|other| other.enumeration() != first.enumeration()) {
        None => Ok(first.enumeration().cloned()),
        Some(other) => Err(Error::new(format!("cannot mix {} with {}", first.description(), other.description()))
            .with_help("the values of an enum go only with values of the same enum")),
    }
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
