//! Symmetries of a pattern of clues.

use crate::diagnostic::{Error, Result};

/// A symmetry of a grid's pattern of clues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// The least place that this one can be carried to in an array. Only grids have symmetry.
    pub(super) fn representative(self, lengths: &[usize], place: usize) -> Result<usize> {
        let &[height, width] = lengths else { return Ok(place) };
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
        Ok(orbit.map(|(row, column)| row * width + column).fold(place, usize::min))
    }
}
