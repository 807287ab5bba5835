//! Symmetries of a pattern of clues.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Error, Result};
use crate::lang::Cell;

/// A symmetry of a grid's pattern of clues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Symmetry {
    /// Any pattern.
    #[default]
    None,
    /// The same after a half turn.
    Rotate180,
    /// The same after a quarter turn.
    Rotate90,
    /// The same with left and right swapped.
    Mirror,
    /// The same with top and bottom swapped.
    Flip,
    /// The same with rows and columns swapped.
    Diagonal,
}

impl Symmetry {
    /// The first cell that this one can be carried to, if it is on the board and the board has the symmetry.
    pub(super) fn twin(self, (height, width): (usize, usize), (row, column): Cell) -> Cell {
        let is_inside = (1..=height as i64).contains(&row) && (1..=width as i64).contains(&column);
        let orbit = is_inside.then(|| self.orbit(&[height, width], (row as usize - 1) * width + column as usize - 1));
        match orbit {
            Some(Ok(places)) => ((places[0] / width + 1) as i64, (places[0] % width + 1) as i64),
            _ => (row, column),
        }
    }

    /// The places that this one can be carried to in an array, ascending. Only grids have symmetry.
    pub(super) fn orbit(self, lengths: &[usize], place: usize) -> Result<Vec<usize>> {
        let &[height @ (1..), width @ (1..)] = lengths else { return Ok(vec![place]) };
        if matches!(self, Symmetry::Rotate90 | Symmetry::Diagonal) && height != width {
            return Err(Error::new(format!("this symmetry needs a square grid, but the clues are {height}×{width}")));
        }
        let image = |&(row, column): &(usize, usize)| {
            Some(match self {
                Symmetry::None => (row, column),
                Symmetry::Rotate180 => (height - 1 - row, width - 1 - column),
                Symmetry::Rotate90 => (column, height - 1 - row),
                Symmetry::Mirror => (row, width - 1 - column),
                Symmetry::Flip => (height - 1 - row, column),
                Symmetry::Diagonal => (column, row),
            })
        };
        let orbit = std::iter::successors(Some((place / width, place % width)), image).take(4);
        let mut places: Vec<usize> = orbit.map(|(row, column)| row * width + column).collect();
        places.sort_unstable();
        places.dedup();
        Ok(places)
    }
}
