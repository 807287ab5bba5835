//! Equality and order among constants.

use std::cmp::Ordering;

use super::value::{Array, Value};
use crate::diagnostic::{Error, Result};

impl Value {
    /// Whether both are constants, and equal. Constants of different kinds are not.
    pub fn same_constant(&self, other: &Value) -> bool {
        let same_items = |one: &Array, other: &Array| {
            one.items.len() == other.items.len()
                && one.items.iter().zip(&other.items).all(|(one, other)| one.same_constant(other))
        };
        match (self, other) {
            (Value::Integer(one), Value::Integer(other)) => one == other,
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
}
