//! Lists, arrays and the sets that index them.

use std::fmt;
use std::sync::Arc;

use super::value::{Enumeration, Value};
use crate::diagnostic::{Error, Result, Span, limit};

/// The indices along one dimension.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Axis {
    pub start: i64,
    pub length: usize,
    pub enumeration: Option<Enumeration>,
}

impl Axis {
    pub fn from_one(length: usize) -> Axis {
        Axis { start: 1, length, enumeration: None }
    }

    pub fn last(&self) -> i64 {
        self.start.wrapping_add(self.length as i64 - 1)
    }

    pub fn position(&self, index: i64) -> Option<usize> {
        usize::try_from(index.checked_sub(self.start)?).ok().filter(|&position| position < self.length)
    }

    pub fn index(&self, position: usize) -> Value {
        Value::numbered(self.start + position as i64, self.enumeration.as_ref())
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.enumeration {
            Some(enumeration) if self.length == enumeration.members().len() => out.write_str(enumeration.name()),
            Some(_) => write!(out, "{}..{}", self.index(0), self.index(self.length - 1)),
            None => write!(out, "{}..{}", self.start, self.last()),
        }
    }
}

/// The indices of the entry at `place`, counted row by row.
pub(crate) fn indices_at(axes: &[Axis], mut place: usize) -> Vec<Value> {
    let mut indices = vec![Value::Blank; axes.len()];
    for (axis, index) in axes.iter().zip(&mut indices).rev() {
        *index = axis.index(place % axis.length);
        place /= axis.length;
    }
    indices
}

/// "cell[1,3]", or the name alone without indices.
pub(crate) fn entry_name(name: &str, indices: &[Value]) -> String {
    let indices: Vec<String> = indices.iter().map(Value::to_string).collect();
    if indices.is_empty() { name.to_owned() } else { format!("{name}[{}]", indices.join(",")) }
}

/// The number of entries in an array of these lengths, if it is within the limit.
pub(crate) fn checked_length(lengths: impl IntoIterator<Item = usize>) -> Result<usize> {
    let mut total = 1usize;
    for length in lengths {
        total = total.saturating_mul(length);
        if total.max(length) > limit::LIST_LENGTH {
            return Err(Error::new(format!("this list is longer than the limit of {} entries", limit::LIST_LENGTH)));
        }
    }
    Ok(total)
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

impl Array {
    pub fn new(axes: Vec<Axis>, items: Vec<Value>) -> Array {
        let depth = 1 + items.iter().map(Value::depth).max().unwrap_or(0);
        let constant = items.iter().all(Value::is_constant);
        let weight = items.iter().map(Value::weight).fold(0, usize::saturating_add);
        Array { axes, items, spans: Vec::new(), depth, constant, weight }
    }

    pub fn grid(height: usize, width: usize, items: Vec<Value>) -> Array {
        Array::new(vec![Axis::from_one(height), Axis::from_one(width)], items)
    }

    /// An array of blanks, indexed from 1.
    pub fn blank(lengths: &[usize]) -> Result<Array> {
        let items = vec![Value::Blank; checked_length(lengths.iter().copied())?];
        Ok(Array::new(lengths.iter().copied().map(Axis::from_one).collect(), items))
    }

    pub fn lengths(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.length).collect()
    }

    /// "3×4", or "a list of 3".
    pub fn shape(&self) -> String {
        match &self.axes[..] {
            [only] => format!("a list of {}", only.length),
            axes => axes.iter().map(|axis| axis.length.to_string()).collect::<Vec<_>>().join("×"),
        }
    }

    /// A rectangular list of arrays as one array with more axes.
    pub fn unnested(&self) -> Option<Array> {
        let rows: Vec<Arc<Array>> = self.items.iter().map(|item| item.array().ok()).collect::<Option<_>>()?;
        let first = rows.first()?;
        checked_length([rows.len(), first.items.len()]).ok()?;
        rows.iter().all(|row| row.lengths() == first.lengths()).then(|| Array {
            axes: self.axes.iter().chain(&first.axes).cloned().collect(),
            items: rows.iter().flat_map(|row| row.items.iter().cloned()).collect(),
            spans: Some(rows.iter().flat_map(|row| row.spans.iter().cloned()).collect::<Vec<_>>())
                .filter(|spans| spans.len() == rows.len() * first.items.len())
                .unwrap_or_default(),
            depth: self.depth.max(2) - 1,
            ..*self
        })
    }
}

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

    /// The row and column of a position given in the grid's own indices.
    pub fn locate(&self, (row, column): (i64, i64)) -> (i64, i64) {
        let far = |offset: i64| offset.clamp(i32::MIN.into(), i32::MAX.into());
        (far(row.saturating_sub(self.array.axes[0].start)), far(column.saturating_sub(self.array.axes[1].start)))
    }

    /// Every row and column, row by row.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let width = self.width;
        (0..self.height * width).map(move |place| (place / width, place % width))
    }
}
