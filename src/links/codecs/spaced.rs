//! Codecs in which a letter stands for a run of blanks: the first such letter for one, and so on up to `z`.

use super::codec::{Extent, below, digit, is_word, no_code};
use crate::diagnostic::Result;
use crate::links::cursor::{Cursor, overfull};
use crate::links::sheet::{number, word};
use crate::model::Value;

/// The sign before a long hexadecimal number, how many digits follow, and what is added to them.
const LONG_FORMS: [(char, usize, usize); 6] =
    [('-', 2, 0), ('+', 3, 0), ('=', 3, 4096), ('@', 3, 8192), ('*', 4, 12240), ('$', 5, 77776)];
/// Each direction as an arrow and as a compass point, in the order of their codes.
const DIRECTIONS: [(&str, &str); 5] = [("", ""), ("↑", "n"), ("↓", "s"), ("←", "w"), ("→", "e")];

/// `item` reads one code, and says how many blanks come with it. Those may run past the end.
pub(super) fn read_spaced(
    cursor: &mut Cursor<'_>,
    count: usize,
    gap: char,
    mut item: impl FnMut(&mut Cursor<'_>) -> Result<(Value, usize)>,
) -> Result<Vec<Value>> {
    let mut codes = Vec::new();
    while codes.len() < count {
        let length = if let Some(blanks) = cursor.peek().and_then(|next| run_length(next, gap)) {
            cursor.take()?;
            codes.len() + blanks
        } else {
            let (code, blanks) = item(cursor)?;
            codes.push(code);
            count.min(codes.len() + blanks)
        };
        codes.resize(length, Value::Blank);
    }
    if codes.len() > count { Err(overfull()) } else { Ok(codes) }
}

fn run_length(letter: char, gap: char) -> Option<usize> {
    let beyond = letter.to_digit(36)?.checked_sub(gap.to_digit(36)?)?;
    (!letter.is_ascii_uppercase()).then_some(beyond as usize + 1)
}

/// `item` is given a code, and how many blanks lie before the next. It says how many of those it covers.
pub(super) fn write_spaced(
    codes: &[Value],
    gap: char,
    item: impl Fn(&Value, usize) -> Option<(String, usize)>,
) -> Result<String> {
    let first = gap.to_digit(36).unwrap_or_default() as usize;
    let next_code = |codes: &[Value]| codes.iter().position(|code| !code.is_blank());
    let (mut text, mut place) = (String::new(), 0);
    while let Some(code) = codes.get(place) {
        if code.is_blank() {
            let run = codes[place..].iter().take(36 - first).take_while(|code| code.is_blank()).count();
            text.push(digit(first + run - 1));
            place += run;
        } else {
            let blanks = next_code(&codes[place + 1..]).unwrap_or(usize::MAX);
            let (written, covered) = item(code, blanks).ok_or_else(|| no_code(code))?;
            text += &written;
            place += 1 + covered;
        }
    }
    Ok(text)
}

/// Hexadecimal numbers, and `.` for an unknown one.
pub(super) fn read_hex(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_spaced(cursor, extent.count, 'g', |cursor| {
        let code = match LONG_FORMS.iter().find(|(sign, ..)| cursor.skip(*sign)) {
            Some(&(_, digits, offset)) => number(cursor.digits(digits, 16)? + offset),
            None if cursor.skip('.') => word("?"),
            None => number(cursor.digits(1, 16)?),
        };
        Ok((code, 0))
    })
}

pub(super) fn write_hex(codes: &[Value], _: Extent) -> Result<String> {
    let long = |number: usize| {
        LONG_FORMS.iter().find_map(|&(sign, digits, offset)| {
            let rest = number.checked_sub(offset).filter(|rest| rest >> (4 * digits) == 0)?;
            Some(format!("{sign}{rest:0digits$x}"))
        })
    };
    write_spaced(codes, 'g', |code, _| match below(code, usize::MAX) {
        Some(short @ ..16) => Some((digit(short).into(), 0)),
        Some(number) => Some((long(number)?, 0)),
        None => is_word(code, "?").then(|| (".".into(), 0)),
    })
}

/// A number from 0 to 4 shares its character with up to two blanks after it.
pub(super) fn read_four(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_spaced(cursor, extent.count, 'g', |cursor| {
        if cursor.skip('.') {
            return Ok((word("?"), 0));
        }
        cursor.digits(1, 15).map(|both| (number(both % 5), both / 5))
    })
}

pub(super) fn write_four(codes: &[Value], _: Extent) -> Result<String> {
    write_spaced(codes, 'g', |code, blanks| match below(code, 5) {
        Some(number) => Some((digit(number + 5 * blanks.min(2)).into(), blanks.min(2))),
        None => is_word(code, "?").then(|| (".".into(), 0)),
    })
}

/// A digit or a letter for each code, and `.` for an unknown one.
pub(super) fn read_symbols(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_spaced(cursor, extent.count, extent.gap, |cursor| match cursor.take()? {
        '.' => Ok((word("?"), 0)),
        symbol if symbol.is_ascii_alphanumeric() => Ok((Value::from_cell(&symbol.to_string())?, 0)),
        _ => Err(cursor.unexpected()),
    })
}

pub(super) fn write_symbols(codes: &[Value], extent: Extent) -> Result<String> {
    write_spaced(codes, extent.gap, |code, _| match code.plain().parse().ok()? {
        '?' => Some((".".into(), 0)),
        symbol => (char::is_ascii_alphanumeric(&symbol) && run_length(symbol, extent.gap).is_none())
            .then(|| (symbol.into(), 0)),
    })
}

/// A direction and a number, such as `2→`. Without a number, the direction means nothing.
pub(super) fn read_arrows(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_spaced(cursor, extent.count, 'a', |cursor| Ok((read_arrow(cursor)?, 0)))
}

pub(super) fn write_arrows(codes: &[Value], _: Extent) -> Result<String> {
    write_spaced(codes, 'a', |code, _| Some((write_arrow(code)?, 0)))
}

fn read_arrow(cursor: &mut Cursor<'_>) -> Result<Value> {
    let (direction, digits) = if cursor.skip('-') {
        (cursor.digits(1, 5)?, 3)
    } else {
        cursor.digits(1, 10).map(|both| (both % 5, 1 + both / 5))?
    };
    if digits == 1 && cursor.skip('.') {
        return Ok(word("?"));
    }
    Value::from_cell(&format!("{}{}", cursor.digits(digits, 16)?, DIRECTIONS[direction].0))
}

fn write_arrow(code: &Value) -> Option<String> {
    let clue = code.plain();
    if clue == "?" {
        return Some("0.".into());
    }
    let way = clue.replace(|symbol: char| symbol.is_ascii_digit(), "");
    let direction = DIRECTIONS.iter().position(|&(arrow, point)| way == arrow || way == point)?;
    match clue.replace(&way, "").parse::<usize>().ok()? {
        number @ ..0x10 => Some(format!("{direction}{number:x}")),
        number @ 0x10..0x100 => Some(format!("{}{number:x}", direction + 5)),
        number => (number < 0x1000).then(|| format!("-{direction}{number:x}")),
    }
}

/// Two codes for each cell: a mark from 0 to 2, and an arrow.
pub(super) fn read_marked_arrows(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let cells = read_spaced(cursor, extent.count / 2, 'a', |cursor| {
        Ok((Value::list([word(&format!("m{}", cursor.digits(1, 3)?)), read_arrow(cursor)?]), 0))
    })?;
    let both = |cell: &Value| cell.array().map_or(vec![Value::Blank; 2], |pair| pair.items.clone());
    Ok(cells.iter().flat_map(both).collect())
}

pub(super) fn write_marked_arrows(codes: &[Value], _: Extent) -> Result<String> {
    let cell =
        |pair: &[Value]| if pair.iter().all(Value::is_blank) { Value::Blank } else { Value::list(pair.to_vec()) };
    write_spaced(&codes.chunks(2).map(cell).collect::<Vec<_>>(), 'a', |cell, _| {
        let [mark, arrow] = &cell.array().ok()?.items[..] else { return None };
        let arrow = if arrow.is_blank() { write_arrow(&word("?")) } else { write_arrow(arrow) };
        Some((format!("{}{}", mark.plain().strip_prefix('m')?, arrow?), 0))
    })
}

/// The code 1 shares its character with up to 17 blanks after it.
pub(super) fn read_gaps(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_spaced(cursor, extent.count, 'i', |cursor| Ok((number(1), cursor.digits(1, 18)?)))
}

pub(super) fn write_gaps(codes: &[Value], _: Extent) -> Result<String> {
    let final_blanks = codes.iter().rev().take_while(|code| code.is_blank()).count();
    write_spaced(codes, 'i', |code, blanks| {
        let covered = if blanks == usize::MAX { final_blanks } else { blanks }.min(17);
        (code.code() == Some(1)).then(|| (digit(covered).into(), covered))
    })
}
