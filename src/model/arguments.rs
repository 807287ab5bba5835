//! The arguments of a call, as a library function reads them.

use std::sync::Arc;

use super::conversion::common_enumeration;
use super::expr::Expr;
use super::grid::Grid;
use super::value::{Array, Value};
use crate::diagnostic::{Error, Result};

/// The arguments of a call in a `.csp` file, counted from 0.
///
/// An argument of the wrong kind gives an error that points at it.
pub struct Arguments<'a> {
    pub(super) values: &'a [Value],
    /// The one list was written as several values.
    pub(super) spread: bool,
}

impl Arguments<'_> {
    /// Whether an optional argument was given.
    pub fn has(&self, position: usize) -> bool {
        position < self.values.len()
    }

    /// A constant number.
    pub fn integer(&self, position: usize) -> Result<i64> {
        self.read(position, Value::integer)
    }

    /// A constant list of numbers.
    pub fn integers(&self, position: usize) -> Result<Vec<i64>> {
        self.each(position, Value::integer)
    }

    /// A constant text.
    pub fn text(&self, position: usize) -> Result<String> {
        self.read(position, |value| match value {
            Value::Text(text) => Ok(text.to_string()),
            _ => Err(value.mismatch("a text in quotes")),
        })
    }

    /// One number, condition or enum value, which may depend on variables.
    pub fn expr(&self, position: usize) -> Result<Expr> {
        self.read(position, Value::scalar)
    }

    /// The entries of a list or array, row by row: all numbers and conditions, or all of one enum.
    pub fn list(&self, position: usize) -> Result<Vec<Expr>> {
        let entries = self.entries(position)?;
        let exprs = self.converted(&entries, position, Value::scalar)?;
        common_enumeration(&entries.items).map_err(|error| self.blame(error, position))?;
        Ok(exprs)
    }

    /// The entries of a list or array of conditions, row by row.
    pub fn conditions(&self, position: usize) -> Result<Vec<Expr>> {
        self.each(position, Value::condition)
    }

    /// The rows of a 2-D array or a rectangular nested list.
    pub fn rows(&self, position: usize) -> Result<Vec<Vec<Expr>>> {
        let grid = self.grid(position)?;
        let row = |row| (0..grid.width).map(|column| grid.at(row, column).scalar()).collect();
        (0..grid.height).map(row).collect::<Result<_>>().map_err(|error| error.in_argument(position))
    }
}

impl Arguments<'_> {
    pub(crate) fn count(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn are_constant(&self) -> bool {
        self.values.iter().all(Value::is_constant)
    }

    pub(crate) fn value(&self, position: usize) -> Result<&Value> {
        self.values.get(position).ok_or_else(|| Error::new(format!("argument {} is missing", position + 1)))
    }

    pub(crate) fn read<T>(&self, position: usize, convert: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
        convert(self.value(position)?).map_err(|error| error.in_argument(position))
    }

    pub(crate) fn grid(&self, position: usize) -> Result<Grid> {
        self.read(position, Value::grid)
    }

    /// A list or array, with rectangular nested lists opened.
    pub(crate) fn entries(&self, position: usize) -> Result<Arc<Array>> {
        if self.spread {
            Value::list(self.values.iter().cloned()).array()
        } else {
            self.read(position, Value::rectangular)
        }
    }

    /// The index of a list's first entry.
    pub(crate) fn first_index(&self, position: usize) -> Result<i64> {
        Ok(match &self.entries(position)?.axes[..] {
            [only] => only.start,
            _ => 1,
        })
    }

    /// Converts every entry of a list or array.
    pub(crate) fn each<T>(&self, position: usize, convert: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
        self.converted(&*self.entries(position)?, position, convert)
    }

    fn converted<T>(&self, entries: &Array, position: usize, convert: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
        let mut converted = Vec::with_capacity(entries.items.len());
        for (place, item) in entries.items.iter().enumerate() {
            match convert(item) {
                Ok(value) => converted.push(value),
                Err(error) if self.spread => return Err(error.in_argument(place)),
                Err(error) => {
                    return Err(error
                        .followed_by(&format!(" (entry {} of the list)", place + 1))
                        .in_argument(position));
                }
            }
        }
        Ok(converted)
    }

    fn blame(&self, error: Error, position: usize) -> Error {
        if self.spread { error } else { error.in_argument(position) }
    }
}
