//! A picture of a grid, in terms that know no genre and no medium.

use std::sync::Arc;

/// A row and a column, from 0.
pub(super) type Place = (usize, usize);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Fill {
    #[default]
    Clear,
    Shaded,
    Wall,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Circle {
    Hollow,
    Solid,
}

#[derive(Clone, Default)]
pub(super) struct Cell {
    /// Shared, since a large board repeats a few symbols.
    pub text: Arc<str>,
    /// The text is part of the puzzle, not of its solution.
    pub is_clue: bool,
    pub corner: Arc<str>,
    pub fill: Fill,
    /// How strongly it is tinted in a heat map, from 0 to 1.
    pub heat: f32,
    pub circle: Option<Circle>,
    pub marked: bool,
}

impl Cell {
    /// Red, green and blue, from nearly white through yellow to a red that dark text can still be read on.
    pub fn tint(&self) -> Option<[u8; 3]> {
        let fading = |from: f32, to: f32, heat: f32| (from + (to - from) * heat).round() as u8;
        (self.heat > 0.0).then(|| [255, fading(250.0, 105.0, self.heat), fading(225.0, 75.0, self.heat.sqrt())])
    }
}

/// The side between two cells, or between a cell and the outside.
#[derive(Clone, Default)]
pub(super) struct Side {
    /// It parts two boxes or regions.
    pub heavy: bool,
    /// It parts two cages.
    pub caged: bool,
    /// A line of the solution runs along it.
    pub drawn: bool,
    /// How many lines of the solution cross it, from centre to centre.
    pub links: u8,
    /// A line is known not to be here.
    pub crossed: bool,
    pub sign: String,
    pub marked: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Path {
    Thermometer,
    Arrow,
}

/// The four margins, in the order of `Picture::margins`.
pub(super) const MARGINS: [&str; 4] = ["top", "bottom", "left", "right"];
pub(super) const TOP: usize = 0;
pub(super) const BOTTOM: usize = 1;
pub(super) const LEFT: usize = 2;
pub(super) const RIGHT: usize = 3;

pub(crate) struct Picture {
    pub(super) height: usize,
    pub(super) width: usize,
    pub(super) cells: Vec<Cell>,
    /// On a lattice of twice the size, on which cells lie at odd rows and columns.
    /// Empty while every side is plain.
    sides: Vec<Side>,
    plain_side: Side,
    /// For each margin, the labels beside each row or column.
    pub(super) margins: [Vec<Vec<String>>; 4],
    pub(super) paths: Vec<(Path, Vec<Place>)>,
    pub(super) has_cages: bool,
    /// Lines run between dots at the corners, and there is no grid.
    pub(super) dotted: bool,
    /// Lines run between the centres of cells.
    pub(super) linked: bool,
}

impl Picture {
    pub(super) fn new(height: usize, width: usize) -> Picture {
        Picture {
            height,
            width,
            cells: vec![Cell::default(); height * width],
            sides: Vec::new(),
            plain_side: Side::default(),
            margins: Default::default(),
            paths: Vec::new(),
            has_cages: false,
            dotted: false,
            linked: false,
        }
    }

    pub(super) fn cell(&self, (row, column): Place) -> &Cell {
        &self.cells[row * self.width + column]
    }

    /// The side at a lattice point with one odd and one even coordinate.
    pub(super) fn side(&self, (y, x): Place) -> &Side {
        self.sides.get((y * (2 * self.width + 1) + x) / 2).unwrap_or(&self.plain_side)
    }

    pub(super) fn side_mut(&mut self, (y, x): Place) -> &mut Side {
        self.sides.resize(self.side_count(), Side::default());
        &mut self.sides[(y * (2 * self.width + 1) + x) / 2]
    }

    fn side_count(&self) -> usize {
        (2 * self.height + 1) * (2 * self.width + 1) / 2
    }

    /// The lattice points of all sides.
    pub(super) fn side_points(&self) -> impl Iterator<Item = Place> + use<> {
        let across = 2 * self.width + 1;
        (0..self.side_count()).map(move |side| ((2 * side + 1) / across, (2 * side + 1) % across))
    }

    /// The cells on either hand of a side; `None` is the outside.
    pub(super) fn cells_beside(&self, (y, x): Place) -> [Option<Place>; 2] {
        let before = if y % 2 == 0 {
            (y / 2).checked_sub(1).map(|row| (row, x / 2))
        } else {
            (x / 2).checked_sub(1).map(|column| (y / 2, column))
        };
        [before, Some((y / 2, x / 2)).filter(|&(row, column)| row < self.height && column < self.width)]
    }

    /// How many labels deep a margin is.
    pub(super) fn margin_depth(&self, margin: usize) -> usize {
        self.margins[margin].iter().map(Vec::len).max().unwrap_or(0)
    }
}
