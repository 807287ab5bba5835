//! Cutting a grid into lines and blocks.

use crate::diagnostic::{Error, Result};
use crate::model::{Arguments, Array, Grid, Registry, Value, checked_length};

pub(super) fn register(registry: &mut Registry) {
    registry.define_value("height(g)", "how many rows a grid has", |arguments| {
        Ok(Value::Integer(arguments.grid(0)?.height as i64))
    });
    registry.define_value("width(g)", "how many columns a grid has", |arguments| {
        Ok(Value::Integer(arguments.grid(0)?.width as i64))
    });
    registry.define_value("rows(g)", "the rows of a grid", |arguments| {
        let grid = arguments.grid(0)?;
        Ok(Value::list((0..grid.height).map(|row| block(&grid, (row, 0), (1, grid.width)))))
    });
    registry.define_value("columns(g)", "the columns of a grid", |arguments| {
        let grid = arguments.grid(0)?;
        Ok(Value::list((0..grid.width).map(|column| block(&grid, (0, column), (grid.height, 1)))))
    });
    registry.define_value("boxes(g, h, w)", "the h×w boxes that tile a grid, each as a flat list", |arguments| {
        let (grid, (height, width)) = (arguments.grid(0)?, block_size(arguments)?);
        if grid.height % height != 0 || grid.width % width != 0 {
            return Err(Error::new(format!("{height}×{width} boxes do not tile a {} grid", grid.array.shape())));
        }
        let corners = grid.places().filter(|(row, column)| row % height == 0 && column % width == 0);
        Ok(Value::list(corners.map(|corner| block(&grid, corner, (height, width)))))
    });
    registry.define_value("diagonals(g)", "the two long diagonals of a square grid, each from the top", |arguments| {
        let grid = arguments.grid(0)?;
        if grid.height != grid.width {
            return Err(Error::new(format!("a {} grid has no long diagonals", grid.array.shape())).in_argument(0));
        }
        let diagonal = |mirror| {
            Value::list(
                (0..grid.height).map(|row| grid.at(row, if mirror { grid.width - 1 - row } else { row }).clone()),
            )
        };
        Ok(Value::list([diagonal(false), diagonal(true)]))
    });
    registry.define_value("blanks(h, w?)", "an empty h×w grid, or with one size an empty list", |arguments| {
        let size = |position| {
            usize::try_from(arguments.integer(position)?)
                .map_err(|_| Error::new("a size cannot be negative").in_argument(position))
        };
        Ok(Array::blank(&(0..arguments.count()).map(size).collect::<Result<Vec<_>>>()?)?.into())
    });
}

/// The second and third arguments, as a height and a width.
pub(super) fn block_size(arguments: &Arguments<'_>) -> Result<(usize, usize)> {
    let side = |position| match usize::try_from(arguments.integer(position)?) {
        Ok(side) if side > 0 => checked_length([side]),
        _ => Err(Error::new("a side must be at least 1").in_argument(position)),
    };
    Ok((side(1)?, side(2)?))
}

pub(super) fn block(grid: &Grid, (top, left): (usize, usize), (height, width): (usize, usize)) -> Value {
    let mut entries = Vec::with_capacity(height * width);
    for row in top..top + height {
        entries.extend_from_slice(&grid.array.items[row * grid.width + left..][..width]);
    }
    Value::list(entries)
}
