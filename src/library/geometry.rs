//! Positions, neighbours, regions, rays and symmetries of a grid.

use rustc_hash::FxHashMap;

use super::grids::{block, block_size};
use super::identity::Identity;
use crate::constraints::lex_order;
use crate::diagnostic::{Error, Result};
use crate::engine::Partition;
use crate::model::{Arguments, Array, Expr, Grid, Registry, Value, checked_length};

const SIDES: [(i64, i64); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const SIDES_AND_CORNERS: [(i64, i64); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

// The eight symmetries of a square are the combinations of these.
const COLUMNS_REVERSED: u8 = 1;
const ROWS_REVERSED: u8 = 2;
const TRANSPOSED: u8 = 4;

pub(super) fn register(registry: &mut Registry) {
    registry.define_value("cells(g)", "the positions of a grid, as a grid of (row, column) tuples", |arguments| {
        let grid = arguments.grid(0)?;
        let axes = &grid.array.axes;
        let positions = grid.places().map(|(row, column)| Value::tuple(vec![axes[0].key(row), axes[1].key(column)]));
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
        "patches(g)",
        "the positions of each piece of equal constants, joined side to side; blank and false are in none",
        patches,
    );
    registry.define_value(
        "ray(g, p, step, walls?)",
        "the entries after p in steps such as (0, 1), up to the edge or a wall",
        ray,
    );
    registry.define_value(
        "sight(g, p, walls?)",
        "the entry at p, and those in its row and column up to the edge or a wall",
        sight,
    );
    registry.define_value(
        "segments(g, step, walls)",
        "the stretches between walls, in steps of (0, 1) across or (1, 0) down",
        segments,
    );
    registry.define_value("reverse(xs...)", "the items, last first", |arguments| {
        let list = if arguments.has(1) { arguments.entries(0)? } else { arguments.read(0, Value::array)? };
        Ok(Value::list(list.items.iter().rev().cloned()))
    });
    let turns = [
        ("rotate(g)", "the grid turned a quarter clockwise", TRANSPOSED | ROWS_REVERSED),
        ("mirror(g)", "the grid with left and right swapped", COLUMNS_REVERSED),
        ("transpose(g)", "the grid with rows and columns swapped", TRANSPOSED),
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
    let (row, column) = arguments.read(1, |position| grid.place_of(position))?;
    let beside = |&(down, right): &(i64, i64)| grid.get(row.checked_add(down)?, column.checked_add(right)?).cloned();
    Ok(Value::list(steps.iter().filter_map(beside)))
}

fn get(arguments: &Arguments<'_>) -> Result<Value> {
    let found = if matches!(arguments.value(1)?, Value::Tuple(_)) {
        let grid = arguments.grid(0)?;
        let (row, column) = arguments.read(1, |position| grid.place_of(position))?;
        grid.get(row, column).cloned()
    } else {
        let list = arguments.read(0, Value::array)?;
        let [axis] = &list.axes[..] else {
            return Err(arguments.value(1)?.mismatch("a position such as `(1, 2)`").in_argument(1));
        };
        let place = match arguments.value(1)? {
            key if key.is_constant() && (axis.keys().is_some() || axis.find(key).is_some()) => axis.find(key),
            _ => axis.position(arguments.read(1, Value::constant_code)?),
        };
        place.map(|place| list.items[place].clone())
    };
    found.map_or_else(|| arguments.value(2).cloned(), Ok)
}

/// A constant grid of the same shape as `grid`.
fn overlay(arguments: &Arguments<'_>, position: usize, grid: &Grid) -> Result<Grid> {
    let overlay = arguments.grid(position)?;
    if (overlay.height, overlay.width) != (grid.height, grid.width) {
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
        let number = *numbers.entry(Identity::of(label)).or_insert(regions.len());
        if number == regions.len() {
            regions.push(Vec::new());
        }
        regions[number].push(entry.clone());
    }
    Ok(Value::list(regions.into_iter().map(Value::list)))
}

fn patches(arguments: &Arguments<'_>) -> Result<Value> {
    let grid = overlay(arguments, 0, &arguments.grid(0)?)?;
    let (entries, axes) = (&grid.array.items, &grid.array.axes);
    let mut pieces = Partition::default();
    pieces.reset(entries.len());
    for (place, (row, column)) in grid.places().enumerate() {
        for (is_inside, step) in [(row > 0, grid.width), (column > 0, 1)] {
            if is_inside && entries[place].same_constant(&entries[place - step]) {
                pieces.merge(place, place - step);
            }
        }
    }
    let mut patches = vec![Vec::new(); entries.len()];
    for (place, (row, column)) in grid.places().enumerate() {
        if !matches!(entries[place], Value::Blank | Value::Boolean(false)) {
            patches[pieces.leader(place)].push(Value::tuple(vec![axes[0].key(row), axes[1].key(column)]));
        }
    }
    Ok(Value::list(patches.into_iter().filter(|patch| !patch.is_empty()).map(Value::list)))
}

/// A grid, and perhaps another of its shape whose entries are walls unless they are blank or false.
struct Maze {
    grid: Grid,
    walls: Option<Grid>,
}

impl Maze {
    fn new(arguments: &Arguments<'_>, walls: usize) -> Result<Maze> {
        let grid = arguments.grid(0)?;
        let walls = if arguments.has(walls) { Some(overlay(arguments, walls, &grid)?) } else { None };
        Ok(Maze { grid, walls })
    }

    /// The entry, unless it is a wall or lies outside.
    fn open(&self, row: i64, column: i64) -> Option<&Value> {
        match self.walls.as_ref().and_then(|walls| walls.get(row, column)) {
            None | Some(Value::Blank | Value::Boolean(false)) => self.grid.get(row, column),
            _ => None,
        }
    }

    /// Adds the open entries that follow `place`.
    fn walk(&self, mut place: (i64, i64), step: (i64, i64), entries: &mut Vec<Value>) {
        while let Some(next) = place.0.checked_add(step.0).zip(place.1.checked_add(step.1))
            && let Some(entry) = self.open(next.0, next.1)
        {
            entries.push(entry.clone());
            place = next;
        }
    }
}

fn step(arguments: &Arguments<'_>, position: usize) -> Result<(i64, i64)> {
    match arguments.read(position, Value::position)? {
        (0, 0) => Err(Error::new("this needs a step that moves").in_argument(position)),
        step => Ok(step),
    }
}

fn ray(arguments: &Arguments<'_>) -> Result<Value> {
    let (maze, mut entries) = (Maze::new(arguments, 3)?, Vec::new());
    maze.walk(arguments.read(1, |position| maze.grid.place_of(position))?, step(arguments, 2)?, &mut entries);
    Ok(Value::list(entries))
}

fn sight(arguments: &Arguments<'_>) -> Result<Value> {
    let maze = Maze::new(arguments, 2)?;
    let (row, column) = arguments.read(1, |position| maze.grid.place_of(position))?;
    let mut entries = Vec::with_capacity(maze.grid.height + maze.grid.width);
    entries.extend(maze.grid.get(row, column).cloned());
    for step in [(0, 1), (0, -1), (1, 0), (-1, 0)] {
        maze.walk((row, column), step, &mut entries);
    }
    Ok(Value::list(entries))
}

fn segments(arguments: &Arguments<'_>) -> Result<Value> {
    let (maze, step, mut segments) = (Maze::new(arguments, 2)?, step(arguments, 1)?, Vec::new());
    for (row, column) in maze.grid.places().map(|(row, column)| (row as i64, column as i64)) {
        let before = maze.open(row.saturating_sub(step.0), column.saturating_sub(step.1));
        if let (None, Some(first)) = (before, maze.open(row, column)) {
            let mut entries = vec![first.clone()];
            maze.walk((row, column), step, &mut entries);
            segments.push(Value::list(entries));
        }
    }
    Ok(Value::list(segments))
}

/// The grid under a symmetry, which transposes last.
fn image(grid: &Grid, symmetry: u8) -> Array {
    let transposed = symmetry & TRANSPOSED != 0;
    let (height, width) = if transposed { (grid.width, grid.height) } else { (grid.height, grid.width) };
    let entry = |place: usize| {
        let (row, column) = if transposed { (place % width, place / width) } else { (place / width, place % width) };
        let flip = |index: usize, length: usize, bit: u8| if symmetry & bit != 0 { length - 1 - index } else { index };
        grid.at(flip(row, grid.height, ROWS_REVERSED), flip(column, grid.width, COLUMNS_REVERSED)).clone()
    };
    Array::grid(height, width, (0..height * width).map(entry).collect())
}
