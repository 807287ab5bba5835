//! Between a parameter's value, and its clues in the order of a link.

use super::codecs::{Place, room_cells};
use super::cursor::Size;
use super::parameters::unwritable;
use crate::diagnostic::Result;
use crate::model::{Array, Value};

/// The size of a board, and the places of each room's cells.
pub(super) struct Board {
    pub size: Size,
    rooms: Vec<Vec<usize>>,
}

impl Board {
    /// It has no rooms unless `map` is a grid of its size.
    pub fn new(size: Size, map: Option<&Value>) -> Board {
        let map =
            map.and_then(|map| map.grid().ok()).filter(|grid| (grid.height, grid.width) == (size.height, size.width));
        Board { size, rooms: map.map_or(Vec::new(), |grid| room_cells(&grid.array.items)) }
    }

    pub fn count(&self, place: Place) -> usize {
        match place {
            Place::Cells => self.size.area(),
            Place::Points => self.size.points().area(),
            Place::Rooms => self.rooms.len(),
            Place::Columns => self.size.width,
            Place::Rows => self.size.height,
            Place::Single => 1,
        }
    }

    pub fn value(&self, place: Place, mut clues: Vec<Value>) -> Value {
        let grid = |size: Size, clues| Array::grid(size.height, size.width, clues).into();
        match place {
            Place::Cells => grid(self.size, clues),
            Place::Points => grid(self.size.points(), clues),
            Place::Rooms => {
                let mut cells = vec![Value::Blank; self.size.area()];
                self.rooms.iter().zip(clues).for_each(|(room, clue)| cells[room[0]] = clue);
                grid(self.size, cells)
            }
            Place::Columns | Place::Rows => Value::list(clues),
            Place::Single => clues.remove(0),
        }
    }

    pub fn clues(&self, place: Place, value: &Value) -> Result<Vec<Value>> {
        let clues = match place {
            Place::Single => vec![value.clone()],
            Place::Columns | Place::Rows => lines(value)?,
            Place::Cells | Place::Points | Place::Rooms => value.grid()?.array.items.clone(),
        };
        if clues.len() != self.count(if place == Place::Rooms { Place::Cells } else { place }) {
            return Err(unwritable("clues that do not fit the board"));
        }
        if place != Place::Rooms {
            return Ok(clues);
        }
        let only_clue = |room: &Vec<usize>| {
            let mut found = room.iter().map(|&cell| &clues[cell]).filter(|clue| !clue.is_blank());
            let first = found.next().unwrap_or(&Value::Blank);
            let agree = found.all(|other| other.same_constant(first));
            if agree { Ok(first.clone()) } else { Err(unwritable("two clues in one room")) }
        };
        self.rooms.iter().map(only_clue).collect()
    }
}

/// The items of a list, or the rows of a grid.
pub(super) fn lines(value: &Value) -> Result<Vec<Value>> {
    let array = value.array()?;
    Ok(match array.lengths()[..] {
        [_, width @ 1..=usize::MAX] => array.items.chunks(width).map(|row| Value::list(row.to_vec())).collect(),
        _ => array.items.clone(),
    })
}
