//! The codecs of the game ids in Simon Tatham's collection. They are only read.

use super::codec::Extent;
use super::spaced::{read_spaced, read_symbols};
use crate::diagnostic::Result;
use crate::links::cursor::{Cursor, Size, damaged, overfull, unread_rule};
use crate::links::sheet::{number, position, word};
use crate::model::{Array, Value};

/// The longest distance that one letter spans.
const STRIDE: usize = 25;

/// Decimal numbers, with `_` between two that touch and a letter for a run of blanks.
pub(in crate::links) fn read_decimals(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_spaced(cursor, extent.count, 'a', |cursor| {
        let code = number(cursor.decimal()?);
        cursor.skip('_');
        Ok((code, 0))
    })
}

/// One character of base 62 for each code, or a decimal number in square brackets, or `.` for a blank.
pub(super) fn read_characters(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let mut code = || match cursor.peek() {
        Some('.') => cursor.take().and(Ok(Value::Blank)),
        Some('[') => {
            let code = cursor.take().and_then(|_| cursor.decimal())?;
            cursor.expect(']').and(Ok(number(code)))
        }
        Some('A'..='Z') => Ok(number(cursor.digits(1, 36)? + 26)),
        _ => cursor.digits(1, 36).map(number),
    };
    (0..extent.count).map(|_| code()).collect()
}

/// Numbers or nothing, with a slash or a comma between them.
pub(super) fn read_list(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_separated(cursor, extent.count, |cursor| match cursor.peek() {
        Some('0'..='9') => cursor.decimal().map(number),
        _ => Ok(Value::Blank),
    })
}

/// The same for lists of lengths, with dots between those.
pub(super) fn read_lists(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_separated(cursor, extent.count, |cursor| {
        let mut lengths = Vec::new();
        while cursor.is_at_digit() || cursor.skip('.') {
            lengths.push(cursor.decimal()?);
        }
        Ok(Value::list(lengths.into_iter().filter(|&length| length > 0).map(number)))
    })
}

fn read_separated(
    cursor: &mut Cursor<'_>,
    count: usize,
    mut item: impl FnMut(&mut Cursor<'_>) -> Result<Value>,
) -> Result<Vec<Value>> {
    let next = |place: usize| {
        if place > 0 && !cursor.skip(',') {
            cursor.expect('/')?;
        }
        item(cursor)
    };
    (0..count).map(next).collect()
}

/// Each letter counts the blanks before a 1, and `_` none. One more 1 lies just past the end.
pub(super) fn read_distances(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_marks(cursor, extent.count, |letter| Some(("_abcdefghijklmnopqrstuvwxy".find(letter)?, 1)))
}

/// The same with `a` for none, where a small letter leads to a 0 and a capital to a 1.
pub(super) fn read_coloured_distances(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_marks(cursor, extent.count, |letter| {
        Some((letter.to_digit(36)?.checked_sub(10)? as usize, usize::from(letter.is_ascii_uppercase())))
    })
}

fn read_marks(cursor: &mut Cursor<'_>, count: usize, mark: fn(char) -> Option<(usize, usize)>) -> Result<Vec<Value>> {
    let mut codes = Vec::new();
    while codes.len() <= count {
        let (blanks, code) = match cursor.take()? {
            'z' | 'Z' => (STRIDE, None),
            letter => mark(letter).map(|(blanks, code)| (blanks, Some(code))).ok_or_else(|| cursor.unexpected())?,
        };
        codes.resize(codes.len() + blanks, Value::Blank);
        codes.extend(code.map(number));
    }
    codes.pop();
    if codes.len() == count { Ok(codes) } else { Err(overfull()) }
}

/// A letter for an operation, and then its result.
pub(super) fn read_operations(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let mut clue = || {
        let operation = "asmd".find(cursor.take()?).ok_or_else(|| cursor.unexpected())?;
        Ok(word(&format!("{}{}", cursor.decimal()?, ["+", "-", "*", "/"][operation])))
    };
    (0..extent.count).map(|_| clue()).collect()
}

/// Each cell's number or 0, and the directions of its smaller neighbours. The last code lists the pairs of
/// cells, the smaller first.
pub(super) fn read_inequalities(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let (mut less, mut place) = (Vec::new(), 0);
    let mut codes = read_separated(cursor, extent.size.area(), |cursor| {
        let (given, row, column) = (cursor.decimal()?, place / extent.size.width + 1, place % extent.size.width + 1);
        let neighbours =
            [('U', row - 1, column), ('R', row, column + 1), ('D', row + 1, column), ('L', row, column - 1)];
        let directions = cursor.take_while(|letter| "URDL".contains(letter));
        for (_, other_row, other_column) in neighbours.into_iter().filter(|(letter, ..)| directions.contains(*letter)) {
            less.push(Value::tuple(vec![position(other_row, other_column), position(row, column)]));
        }
        place += 1;
        Ok(if given == 0 { Value::Blank } else { number(given) })
    })?;
    codes.push(Value::list(less));
    Ok(codes)
}

/// A grid of triangles, which point up and down by turns. Each row lists its odd triangles and then its even
/// ones. The last code lists the two that an odd last row lacks, at its ends.
pub(super) fn read_triangles(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let Size { height, width } = Size::new(extent.size.height, 2 * extent.size.width + 1)?;
    if !cursor.rest().contains('_') {
        return Err(unread_rule("the triangular grid of early versions"));
    }
    if !(cursor.skip('0') && cursor.skip('_')) {
        return Err(damaged("its kind of triangular grid is unknown"));
    }
    let holes = if height % 2 == 1 { vec![(height - 1, 0), (height - 1, width - 1)] } else { Vec::new() };
    let columns = (0..width).step_by(2).chain((1..width).step_by(2));
    let faces = (0..height).flat_map(|row| columns.clone().map(move |column| (row, column)));
    let faces: Vec<(usize, usize)> = faces.filter(|face| !holes.contains(face)).collect();
    let mut clues = vec![Value::Blank; height * width];
    for (&(row, column), clue) in faces.iter().zip(read_symbols(cursor, Extent { count: faces.len(), ..extent })?) {
        clues[row * width + column] = clue;
    }
    let holes = Value::list(holes.into_iter().map(|(row, column)| position(row + 1, column + 1)));
    Ok(vec![Array::grid(height, width, clues).into(), holes])
}
