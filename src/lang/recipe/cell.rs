//! Places on a board, by which a choice and a fault are told to be near each other.

use crate::model::Value;

/// A row and a column, from 1.
pub(crate) type Cell = (i64, i64);

/// In steps along rows and columns.
pub(crate) fn distance(one: Cell, other: Cell) -> u64 {
    one.0.abs_diff(other.0).saturating_add(one.1.abs_diff(other.1))
}

/// The positions anywhere in a value.
pub(crate) fn cells_in(value: &Value) -> Vec<Cell> {
    let (Value::Tuple(array) | Value::Array(array)) = value else { return Vec::new() };
    match (value, &array.items[..]) {
        (Value::Tuple(_), &[Value::Integer(row), Value::Integer(column)]) => vec![(row, column)],
        _ => array.items.iter().flat_map(cells_in).collect(),
    }
}
