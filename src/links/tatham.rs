//! The game ids of Simon Tatham's Portable Puzzle Collection: `WIDTHxHEIGHT`, flags, a colon and the data.

use super::codecs::{Extent, read_decimals, read_solo_walls, room_cells};
use super::cursor::{Cursor, Size, unread_rule};
use super::format::Format;
use super::sheet::{Sheet, number, position_at};
use crate::diagnostic::{Error, Result};
use crate::model::{Array, Value};

pub(super) const SITE: &str = "Tatham";
const SOLO: &str = "solo";

pub(super) fn is_game(name: &str) -> bool {
    name == SOLO || Format::known_names(SITE).any(|known| known == name)
}

pub(super) fn read(game: &str, id: &str) -> Result<Sheet> {
    if id.contains('#') {
        return Err(Error::new("this is a random seed, from which only the game itself can make the puzzle")
            .with_help("copy the game id instead, from `Specific…` or `Link to this puzzle by game ID`"));
    }
    let mut cursor = Cursor::new(id);
    let width = cursor.decimal()?;
    let has_height = cursor.rest().strip_prefix('x').is_some_and(|rest| Cursor::new(rest).is_at_digit());
    let height = if has_height && cursor.skip('x') { Some(cursor.decimal()?) } else { None };
    let flags = read_flags(&mut cursor)?;
    let size = Size::new(height.unwrap_or(width), width)?;
    match game {
        SOLO if height.is_none() && flags.contains(&"j") => read_solo(size.width, 1, &flags, &mut cursor),
        SOLO => read_solo(size.width, size.height, &flags, &mut cursor),
        _ => Format::read_link(SITE, game, &flags, size, cursor.rest()),
    }
}

/// The flags up to the colon, but not the difficulty, which is `d` and one character.
fn read_flags<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<&'a str>> {
    let mut flags = Vec::new();
    loop {
        let rest = cursor.rest();
        match cursor.take()? {
            ':' => return Ok(flags),
            'd' => _ = cursor.take()?,
            letter if letter.is_ascii_alphabetic() => {
                flags.push(&rest[..1 + cursor.take_while(|next| next.is_ascii_digit() || next == '.').len()]);
            }
            _ => return Err(cursor.unexpected()),
        }
    }
}

/// Solo is sudoku with any mixture of jigsaw regions (`j`), diagonals (`x`) and killer cages (`k`).
fn read_solo(box_rows: usize, box_columns: usize, flags: &[&str], cursor: &mut Cursor<'_>) -> Result<Sheet> {
    // The others are the symmetries of the clues.
    if let Some(flag) = flags.iter().find(|flag| !flag.starts_with(['j', 'x', 'k', 'r', 'm', 'a'])) {
        return Err(unread_rule(&format!("the option `{flag}`")));
    }
    let side = box_rows * box_columns;
    let size = Size::new(side, side)?;
    let grid = |cells| Value::from(Array::grid(side, side, cells));
    let clues = grid(read_decimals(cursor, Extent::cells(size))?);
    let mut settings = vec![("box", number(box_rows)), ("box_width", number(box_columns))];
    if flags.contains(&"j") {
        cursor.expect(',')?;
        settings = vec![("regions", grid(read_solo_walls(cursor, size)?))];
    }
    settings.push(("clues", clues));
    if flags.contains(&"k") {
        cursor.expect(',')?;
        let cages = room_cells(&read_solo_walls(cursor, size)?);
        cursor.expect(',')?;
        let totals = read_decimals(cursor, Extent::cells(size))?;
        let cage = |cells: &Vec<usize>| {
            let total = cells.iter().map(|&cell| &totals[cell]).find(|total| !total.is_blank());
            let positions = cells.iter().map(|&cell| position_at(cell, side));
            Value::tuple(vec![total.cloned().unwrap_or(Value::Blank), Value::list(positions)])
        };
        settings.push(("cages", Value::list(cages.iter().map(cage))));
    }
    if flags.contains(&"x") {
        settings.push(("diagonals", Value::Boolean(true)));
    }
    cursor.finish()?;
    let is_plain = !flags.iter().any(|flag| ["j", "x", "k"].contains(flag));
    Ok(Sheet::new(if is_plain { "sudoku" } else { "variants" }, settings))
}
