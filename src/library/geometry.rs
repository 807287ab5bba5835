//! Positions, neighbours, regions, rays and symmetries of a grid.

use rustc_hash::FxHashMap;

use super::grids::{block, block_size};
use crate::constraints::lex_order;
use crate::diagnostic::{Error, Result};
use crate::model::{Arguments, Array, Expr, Grid, Registry, Value, checked_length};

const SIDES: [(i64, i64); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const SIDES_AND_CORNERS: [(i64, i64); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

pub(super) fn register(registry: &mut Registry) {
    registry.define_value("cells(g)", "the positions of a grid, as a grid of (row, column) tuples", |arguments| {
        let grid = arguments.grid(0)?;
        let axes = &grid.array.axes;
        let positions =
            grid.places().map(|(row, column)| Value::tuple(vec![axes[0].index(row), axes[1].index(column)]));
        Ok(Array::new(axes.clone(), positions.collect()).into())
    });
    registry.define_value("neighbours(g, p)", "the up to 4 entries beside p", |arguments| around(arguments, &SIDES));
    registry.define_value("touching(g, p)", "the up to 8 entries around p", |arguments| {
        around(arguments, &SIDES_AND_CORNERS)
    });
    registry.define_value("get(g, p, default)", "the entry at p, or the default outside the grid or list", get);
    registry.define_value("windows(g, h, w)", "every h×w block of a grid, each as a flat list", |arguments| {
        let (grid, size) = (arguments.grid(0)?, block_size(arguments)?);
        let corners: Vec<_> = grid
            .places()
            .filter(|(row, column)| row + size.0 <= grid.height && column + size.1 <= grid.width)
            .collect();
        checked_length([corners.len(), size.0, size.1])?;
        Ok(Value::list(corners.into_iter().map(|corner| block(&grid, corner, size))))
    });
    registry.define_value(
        "regions(g, map)",
        "the entries grouped by their label in the map; a blank is in no region",
        regions,
    );
    registry.define_value(
        "ray(g, p, step, walls?)",
        "the entries after p in steps such as (0, 1), up to the edge or a wall",
        ray,
    );
    registry.define_value("reverse(xs...)", "the items, last first", |arguments| {
        let list = if arguments.has(1) { arguments.entries(0)? } else { arguments.read(0, Value::array)? };
        Ok(Value::list(list.items.iter().rev().cloned()))
    });
    let turns = [
        ("rotate(g)", "the grid turned a quarter clockwise", 0b110),
        ("mirror(g)", "the grid with left and right swapped", 0b001),
        ("transpose(g)", "the grid with rows and columns swapped", 0b100),
    ];
    for (signature, summary, symmetry) in turns {
        registry.define_value(signature, summary, move |arguments| Ok(image(&arguments.grid(0)?, symmetry).into()));
    }
    registry.define(
        "canonical(g)",
        "the grid is no later, row by row, than any rotation or mirror image of its shape",
        |arguments| {
            let (grid, entries) = (arguments.grid(0)?, arguments.list(0)?);
            let no_later = |symmetry| {
                let other: Vec<Expr> = image(&grid, symmetry).items.iter().map(Value::scalar).collect::<Result<_>>()?;
                Ok(lex_order(&entries, &other, false))
            };
            Ok(Expr::all((1..if grid.height == grid.width { 8 } else { 4 }).map(no_later).collect::<Result<Vec<_>>>()?))
        },
    );
}

fn around(arguments: &Arguments<'_>, steps: &[(i64, i64)]) -> Result<Value> {
    let grid = arguments.grid(0)?;
    let (row, column) = grid.locate(arguments.read(1, Value::position)?);
    Ok(Value::list(steps.iter().filter_map(|(down, right)| grid.get(row + down, column + right).cloned())))
}

fn get(arguments: &Arguments<'_>) -> Result<Value> {
    let found = if matches!(arguments.value(1)?, Value::Tuple(_)) {
        let grid = arguments.grid(0)?;
        let (row, column) = grid.locate(arguments.read(1, Value::position)?);
        grid.get(row, column).cloned()
    } else {
        let list = arguments.read(0, Value::array)?;
        let [axis] = &list.axes[..] else {
            return Err(arguments.value(1)?.mismatch("a position such as `(1, 2)`").in_argument(1));
        };
        axis.position(arguments.read(1, Value::constant_code)?).map(|place| list.items[place].clone())
    };
    found.map_or_else(|| arguments.value(2).cloned(), Ok)
}

/// A constant grid of the same shape as `grid`.
fn overlay(arguments: &Arguments<'_>, position: usize, grid: &Grid) -> Result<Grid> {
    let overlay = arguments.grid(position)?;
    if overlay.array.lengths() != grid.array.lengths() {
        return Err(Error::new(format!("this is {}, but the grid is {}", overlay.array.shape(), grid.array.shape()))
            .in_argument(position));
    }
    if !arguments.value(position)?.is_constant() {
        return Err(Error::new("expected constants, but this depends on a variable").in_argument(position));
    }
    Ok(overlay)
}

fn regions(arguments: &Arguments<'_>) -> Result<Value> {
    let grid = arguments.grid(0)?;
    let map = overlay(arguments, 1, &grid)?;
    let mut numbers = FxHashMap::default();
    let mut regions: Vec<Vec<Value>> = Vec::new();
    for (entry, label) in grid.array.items.iter().zip(&map.array.items).filter(|(_, label)| !label.is_blank()) {
        let number = *numbers.entry(label.to_string()).or_insert(regions.len());
        regions.resize_with(regions.len().max(number + 1), Vec::new);
        regions[number].push(entry.clone());
    }
    Ok(Value::list(regions.into_iter().map(Value::list)))
}

fn ray(arguments: &Arguments<'_>) -> Result<Value> {
    let grid = arguments.grid(0)?;
    let (start, step) = (grid.locate(arguments.read(1, Value::position)?), arguments.read(2, Value::position)?);
    if step == (0, 0) {
        return Err(Error::new("a ray needs a step that moves").in_argument(2));
    }
    let walls = arguments.has(3).then(|| overlay(arguments, 3, &grid)).transpose()?;
    let is_open = |&(row, column): &(i64, i64)| {
        walls
            .as_ref()
            .and_then(|walls| walls.get(row, column))
            .is_none_or(|wall| matches!(wall, Value::Blank | Value::Boolean(false)))
    };
    let path = std::iter::successors(Some(start), |(row, column)| {
        Some((row.checked_add(step.0)?, column.checked_add(step.1)?))
    });
    Ok(Value::list(path.skip(1).take_while(is_open).map_while(|(row, column)| grid.get(row, column).cloned())))
}

/// One of the eight symmetries, by its bits: reverse the columns, reverse the rows, then transpose.
fn image(grid: &Grid, symmetry: u8) -> Array {
    let transposed = symmetry & 0b100 != 0;
    let (height, width) = if transposed { (grid.width, grid.height) } else { (grid.height, grid.width) };
    let entry = |place: usize| {
        let (row, column) = if transposed { (place % width, place / width) } else { (place / width, place % width) };
        let flip = |index: usize, length: usize, bit: u8| if symmetry & bit != 0 { length - 1 - index } else { index };
        grid.at(flip(row, grid.height, 0b010), flip(column, grid.width, 0b001)).clone()
    };
    Array::grid(height, width, (0..height * width).map(entry).collect())
}
