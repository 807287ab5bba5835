//! Codecs for a map of rooms. The rooms are numbered from 1, in the order of their first cells.

use rustc_hash::FxHashMap;

use super::codec::Extent;
use super::packed::BITS;
use crate::diagnostic::Result;
use crate::links::cursor::{Cursor, Size, damaged, overfull, unread_rule};
use crate::links::parameters::unwritable;
use crate::links::sheet::number;
use crate::model::Value;

/// Two cells that share a side, by their places.
type Pair = (usize, usize);

fn pairs_across(size: Size) -> Vec<Pair> {
    (1..size.area()).filter(|right| right % size.width > 0).map(|right| (right - 1, right)).collect()
}

fn pairs_down(size: Size) -> Vec<Pair> {
    (size.width..size.area()).map(|below| (below - size.width, below)).collect()
}

/// The rooms that these pairs join the cells into. A hole is in none.
fn rooms(joined: impl IntoIterator<Item = Pair>, holes: &[bool]) -> Vec<Value> {
    let mut neighbours = vec![Vec::new(); holes.len()];
    for (one, other) in joined {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    let (mut labels, mut count) = (vec![Value::Blank; holes.len()], 0);
    for first in 0..holes.len() {
        count += usize::from(!holes[first] && labels[first].is_blank());
        let mut pending = vec![first];
        while let Some(cell) = pending.pop() {
            if !holes[cell] && labels[cell].is_blank() {
                labels[cell] = number(count);
                pending.extend(&neighbours[cell]);
            }
        }
    }
    labels
}

/// The places of each room's cells, in the order of their first.
pub(in crate::links) fn room_cells(labels: &[Value]) -> Vec<Vec<usize>> {
    let (mut known, mut rooms) = (FxHashMap::default(), Vec::<Vec<usize>>::new());
    for (place, label) in labels.iter().enumerate().filter(|(_, label)| !label.is_blank()) {
        let room = *known.entry(label.plain()).or_insert(rooms.len());
        rooms.resize(rooms.len().max(room + 1), Vec::new());
        rooms[room].push(place);
    }
    rooms
}

/// A bit for each side between two cells: first the upright sides, then the level ones.
pub(super) fn read_borders(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    enclosed(&read_sides(cursor, extent.size)?, &vec![false; extent.size.area()])
}

/// The same, and then perhaps a bit for each cell that is in no room.
pub(super) fn read_borders_and_holes(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let (sides, area) = (read_sides(cursor, extent.size)?, extent.size.area());
    let holes = if cursor.peek().is_some() { BITS.read(cursor, area)? } else { vec![0; area] };
    enclosed(&sides, &holes.into_iter().map(|bit| bit == 1).collect::<Vec<_>>())
}

fn read_sides(cursor: &mut Cursor<'_>, size: Size) -> Result<Vec<(Pair, bool)>> {
    let mut sides = Vec::new();
    for pairs in [pairs_across(size), pairs_down(size)] {
        let bits = BITS.read(cursor, pairs.len())?;
        sides.extend(pairs.into_iter().zip(bits.into_iter().map(|bit| bit == 1)));
    }
    Ok(sides)
}

fn enclosed(sides: &[(Pair, bool)], holes: &[bool]) -> Result<Vec<Value>> {
    let labels = rooms(sides.iter().filter(|(_, is_border)| !is_border).map(|(pair, _)| *pair), holes);
    let is_inside = |(one, other): Pair| !holes[one] && labels[one].same_constant(&labels[other]);
    if sides.iter().any(|&(pair, is_border)| is_border && is_inside(pair)) {
        return Err(unread_rule("a border inside a room"));
    }
    Ok(labels)
}

pub(super) fn write_borders(labels: &[Value], extent: Extent) -> Result<String> {
    if labels.iter().any(Value::is_blank) {
        return Err(unwritable("a cell that is in no room"));
    }
    write_borders_and_holes(labels, extent)
}

pub(super) fn write_borders_and_holes(labels: &[Value], extent: Extent) -> Result<String> {
    let is_joined = |&(one, other): &Pair| labels[one].same_constant(&labels[other]);
    let holes: Vec<bool> = labels.iter().map(Value::is_blank).collect();
    let pairs = [pairs_across(extent.size), pairs_down(extent.size)];
    if room_cells(&rooms(pairs.concat().into_iter().filter(is_joined), &holes)) != room_cells(labels) {
        return Err(unwritable("a room that is in several pieces"));
    }
    let borders = |pairs: Vec<Pair>| pairs.iter().map(|pair| usize::from(!is_joined(pair))).collect::<Vec<_>>();
    let mut text = pairs.map(|pairs| BITS.write(&borders(pairs))).concat();
    if holes.contains(&true) {
        text += &BITS.write(&holes.into_iter().map(usize::from).collect::<Vec<_>>());
    }
    Ok(text)
}

pub(super) fn read_keen_walls(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_walls(cursor, extent.size, 'y')
}

pub(in crate::links) fn read_solo_walls(cursor: &mut Cursor<'_>, size: Size) -> Result<Vec<Value>> {
    read_walls(cursor, size, 'z')
}

/// Each letter counts the open sides before a wall, `_` none, and a number repeats it. No wall follows the
/// letter `unwalled`. The level sides come column by column, and one more wall ends the list.
fn read_walls(cursor: &mut Cursor<'_>, size: Size, unwalled: char) -> Result<Vec<Value>> {
    let mut down = pairs_down(size);
    down.sort_by_key(|(above, _)| above % size.width);
    let (pairs, mut is_open) = ([pairs_across(size), down].concat(), Vec::new());
    while is_open.len() <= pairs.len() {
        let letter = cursor.take()?;
        let run = "_abcdefghijklmnopqrstuvwxyz".find(letter).ok_or_else(|| cursor.unexpected())?;
        for _ in 0..if cursor.is_at_digit() { cursor.decimal()? } else { 1 } {
            is_open.resize(is_open.len() + run, true);
            is_open.extend((letter != unwalled).then_some(false));
            if is_open.len() > pairs.len() + 1 {
                return Err(overfull());
            }
        }
    }
    let joined = pairs.into_iter().zip(is_open).filter(|(_, is_open)| *is_open).map(|(pair, _)| pair);
    Ok(rooms(joined, &vec![false; size.area()]))
}

/// Each cell is the left, right, top or bottom half of a domino, or `*`.
pub(super) fn read_plates(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let halves = (0..extent.size.area()).map(|_| cursor.take()).collect::<Result<Vec<_>>>()?;
    let mut plates = Vec::new();
    for (pairs, whole) in [(pairs_across(extent.size), ('L', 'R')), (pairs_down(extent.size), ('T', 'B'))] {
        plates.extend(pairs.into_iter().filter(|&(one, other)| (halves[one], halves[other]) == whole));
    }
    if 2 * plates.len() != halves.iter().filter(|&&half| half != '*').count() {
        return Err(damaged("the halves of its dominoes do not match"));
    }
    Ok(rooms(plates, &halves.iter().map(|&half| half == '*').collect::<Vec<_>>()))
}
