//! Lists, arrays and the sets that index them.

use std::fmt;
use std::sync::Arc;

use super::value::{Array, Axis, Enumeration, Value};
use crate::diagnostic::{Error, Result, limit};

impl Axis {
    pub fn from_one(length: usize) -> Axis {
        Axis { start: 1, length, enumeration: None }
    }

    /// Indexed by these constants, or the position of one that is repeated.
    pub fn keyed(keys: Vec<Value>) -> std::result::Result<Axis, usize> {
        let (length, enumeration) = (keys.len(), Enumeration::of_keys(keys));
        match enumeration.first_repeat() {
            Some(position) => Err(position),
            None => Ok(Axis { start: 1, length, enumeration: Some(enumeration) }),
        }
    }

    /// The constants that index it, unless those are a range or an enum.
    pub fn keys(&self) -> Option<&[Value]> {
        self.enumeration.as_ref()?.keys()
    }

    /// The index at a position, as a file writes it.
    pub fn key(&self, position: usize) -> Value {
        self.keys().map_or_else(|| self.index(position), |keys| keys[position].clone())
    }

    /// The position of a constant index. Text and the values of an enum stand for one another by name,
    /// and where the keys are text, a number is a place among them.
    pub fn find(&self, index: &Value) -> Option<usize> {
        let Some(enumeration) = &self.enumeration else {
            return if index.enumeration().is_none() { self.position(index.code()?) } else { None };
        };
        match (enumeration.keys(), index) {
            (None, Value::Member(own, number)) if own == enumeration => self.position(*number),
            (None, Value::Text(name)) => self.position(enumeration.position(name)? as i64 + 1),
            (None, _) => None,
            (Some(_), _) if index.is_collection() || !index.is_constant() => None,
            (Some(_), Value::Text(name)) => enumeration.position(name),
            (Some(_), Value::Integer(number)) if self.has_text_keys() => self.position(*number),
            (Some(keys), Value::Record(_)) => {
                enumeration.position(&index.label()).filter(|&position| keys[position].same_constant(index))
            }
            (Some(_), _) => enumeration.position(&index.label()),
        }
    }

    pub fn has_text_keys(&self) -> bool {
        self.enumeration.as_ref().is_some_and(Enumeration::has_text_keys)
    }

    pub fn last(&self) -> i64 {
        self.start.wrapping_add(self.length as i64 - 1)
    }

    pub fn position(&self, index: i64) -> Option<usize> {
        usize::try_from(index.checked_sub(self.start)?).ok().filter(|&position| position < self.length)
    }

    /// The index at a position, as a label.
    pub fn index(&self, position: usize) -> Value {
        Value::numbered(self.start + position as i64, self.enumeration.as_ref())
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.enumeration {
            Some(enumeration) if enumeration.keys().is_some() => {
                out.write_str(&Value::list(enumeration.keys().unwrap_or_default().iter().cloned()).brief())
            }
            Some(enumeration) if self.length == enumeration.members().len() => out.write_str(enumeration.name()),
            Some(_) => write!(out, "{}..{}", self.index(0), self.index(self.length - 1)),
            None => write!(out, "{}..{}", self.start, self.last()),
        }
    }
}

/// The indices of the entry at `place`, counted row by row.
pub(crate) fn indices_at(axes: &[Axis], place: usize) -> Vec<Value> {
    along_axes(axes, place, Axis::index)
}

/// The same as a file writes them.
pub(crate) fn keys_at(axes: &[Axis], place: usize) -> Vec<Value> {
    along_axes(axes, place, Axis::key)
}

fn along_axes(axes: &[Axis], mut place: usize, index_at: fn(&Axis, usize) -> Value) -> Vec<Value> {
    let mut indices = vec![Value::Blank; axes.len()];
    for (axis, index) in axes.iter().zip(&mut indices).rev() {
        *index = index_at(axis, place % axis.length);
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

impl Array {
    pub fn new(axes: Vec<Axis>, items: Vec<Value>) -> Array {
        let (mut depth, mut constant, mut weight) = (0, true, 0usize);
        for item in &items {
            depth = depth.max(item.depth());
            constant &= item.is_constant();
            weight = weight.saturating_add(item.weight());
        }
        Array { axes, items, spans: Vec::new(), depth: depth + 1, constant, weight }
    }

    pub fn list(items: Vec<Value>) -> Array {
        Array::new(vec![Axis::from_one(items.len())], items)
    }

    /// The same axes with other items.
    pub fn mapped(&self, change: impl FnMut(&Value) -> Value) -> Array {
        Array::new(self.axes.clone(), self.items.iter().map(change).collect())
    }

    pub fn grid(height: usize, width: usize, items: Vec<Value>) -> Array {
        Array::new(vec![Axis::from_one(height), Axis::from_one(width)], items)
    }

    /// An array of blanks, indexed from 1.
    pub fn blank(lengths: &[usize]) -> Result<Array> {
        let items = vec![Value::Blank; checked_length(lengths.iter().copied())?];
        Ok(Array::new(lengths.iter().copied().map(Axis::from_one).collect(), items))
    }

    /// The place of the entry with these constant indices, if there is one for each axis and all lie inside.
    pub fn place<'a>(&self, indices: impl ExactSizeIterator<Item = &'a Value>) -> Option<usize> {
        if indices.len() != self.axes.len() {
            return None;
        }
        let within = |place: usize, (axis, index): (&Axis, _)| Some(place * axis.length + axis.find(index)?);
        self.axes.iter().zip(indices).try_fold(0, within)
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
        if !self.items.iter().all(Value::is_collection) {
            return None;
        }
        let rows: Vec<Arc<Array>> = self.items.iter().map(|item| item.array().ok()).collect::<Option<_>>()?;
        let first = rows.first()?;
        checked_length([rows.len(), first.items.len()]).ok()?;
        if rows.iter().any(|row| row.lengths() != first.lengths()) {
            return None;
        }
        let has_spans = rows.iter().all(|row| row.spans.len() == row.items.len());
        Some(Array {
            axes: self.axes.iter().chain(&first.axes).cloned().collect(),
            items: rows.iter().flat_map(|row| row.items.iter().cloned()).collect(),
            spans: if has_spans { rows.iter().flat_map(|row| row.spans.iter().cloned()).collect() } else { Vec::new() },
            depth: self.depth.max(2) - 1,
            ..*self
        })
    }
}
