//! A value as the kind of thing that is wanted of it, or an error that says what it is.

use std::sync::Arc;

use super::array::checked_length;
use super::expr::Expr;
use super::grid::Grid;
use super::set::ValueSet;
use super::value::{Array, Axis, Enumeration, Value, range_length};
use crate::diagnostic::{Error, Result, limit};

impl Value {
    /// This value, unless it is too deep or too large to be walked safely.
    pub fn within_limits(self) -> Result<Value> {
        checked_length([self.weight()])?;
        if self.depth() > limit::NESTING {
            return Err(Error::new(format!("lists are nested deeper than the limit of {}", limit::NESTING)));
        }
        Ok(self)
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

    /// The items of a list or array. Any other value is its own only item.
    pub fn one_or_several(&self) -> &[Value] {
        if let Value::Array(array) = self { &array.items } else { std::slice::from_ref(self) }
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
