//! What a codec is.

use crate::diagnostic::{Error, Result};
use crate::links::cursor::{Cursor, Size};
use crate::links::parameters::unwritable;
use crate::model::Value;

type Read = fn(&mut Cursor<'_>, Extent) -> Result<Vec<Value>>;
type Write = fn(&[Value], Extent) -> Result<String>;

pub(in crate::links) struct Codec {
    pub name: &'static str,
    /// Where its codes stand, unless a format says otherwise.
    pub place: Place,
    /// Gives exactly as many codes as the extent counts.
    pub read: Read,
    pub write: Option<Write>,
}

/// What there is one code for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::links) enum Place {
    Cells,
    Points,
    Rooms,
    Columns,
    Rows,
    /// The whole parameter.
    Single,
}

#[derive(Clone, Copy)]
pub(in crate::links) struct Extent {
    pub size: Size,
    pub count: usize,
    /// For `symbols`: the character that stands for one blank.
    pub gap: char,
}

impl Codec {
    pub(super) const fn both(name: &'static str, place: Place, read: Read, write: Write) -> Codec {
        Codec { name, place, read, write: Some(write) }
    }

    pub(super) const fn reading(name: &'static str, place: Place, read: Read) -> Codec {
        Codec { name, place, read, write: None }
    }
}

impl Extent {
    pub fn cells(size: Size) -> Extent {
        Extent { size, count: size.area(), gap: 'a' }
    }
}

/// The code, if it is a number from 0 up to but not including `end`.
pub(super) fn below(code: &Value, end: usize) -> Option<usize> {
    usize::try_from(code.code()?).ok().filter(|&number| number < end)
}

pub(super) fn is_word(code: &Value, word: &str) -> bool {
    matches!(code, Value::Text(text) if &**text == word)
}

/// A digit of base 36 or less.
pub(super) fn digit(number: usize) -> char {
    char::from_digit(number as u32, 36).expect("the caller keeps it below 36")
}

pub(super) fn no_code(clue: &Value) -> Error {
    unwritable(&format!("the clue {}", clue.brief()))
}
