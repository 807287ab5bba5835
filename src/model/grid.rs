//! An array with two axes.

use std::sync::Arc;

use super::value::{Array, Axis, Value};
use crate::diagnostic::Result;

/// A two-dimensional array, addressed by row and column from 0.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub array: Arc<Array>,
    pub height: usize,
    pub width: usize,
}

impl Grid {
    pub fn at(&self, row: usize, column: usize) -> &Value {
        &self.array.items[row * self.width + column]
    }

    /// The entry, if the row and column lie inside.
    pub fn get(&self, row: i64, column: i64) -> Option<&Value> {
        let inside = (0..self.height as i64).contains(&row) && (0..self.width as i64).contains(&column);
        inside.then(|| self.at(row as usize, column as usize))
    }

    /// The row and column of a position given in the grid's own indices. One that is too far away to
    /// tell stays too far away for a step to bring it inside.
    pub fn locate(&self, (row, column): (i64, i64)) -> (i64, i64) {
        (row.saturating_sub(self.array.axes[0].start), column.saturating_sub(self.array.axes[1].start))
    }

    /// The row and column of a constant position, by numbers or by keys.
    pub fn place_of(&self, position: &Value) -> Result<(i64, i64)> {
        let along = |axis: &Axis, index: &Value| match axis.keys() {
            Some(_) => Ok(axis.find(index).map_or(i64::MIN, |position| position as i64)),
            None => index.constant_code().map(|code| code.saturating_sub(axis.start)),
        };
        match position {
            Value::Tuple(pair) if pair.items.len() == 2 && pair.constant => {
                Ok((along(&self.array.axes[0], &pair.items[0])?, along(&self.array.axes[1], &pair.items[1])?))
            }
            _ => Ok(self.locate(position.position()?)),
        }
    }

    /// Every row and column, row by row.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let width = self.width;
        (0..self.height * width).map(move |place| (place / width, place % width))
    }
}
