//! How many pictures go on a page, in how many columns, and how large.

use crate::render::drawing::Drawing;
use crate::render::vector::{Point, Sheet};

/// In points: between two plates, and for the line above a picture.
pub(super) const GAP: f64 = 28.0;
pub(super) const CAPTION: f64 = 18.0;

/// A picture, with a line above it.
pub(crate) struct Plate {
    /// On the left and on the right of that line.
    pub label: String,
    pub remark: String,
    pub(super) picture: Sheet,
}

/// What suits a kind of picture. A scale is in points for each pixel, and a board's cell is 40 pixels.
pub(super) struct Sizing {
    /// The numbers that fill a page evenly, descending.
    per_page: &'static [usize],
    least_scale: f64,
    greatest_scale: f64,
}

/// Cells of 8 to 16 mm, to write in.
pub(super) const PUZZLES: Sizing = Sizing { per_page: &[6, 4, 2], least_scale: 0.56, greatest_scale: 1.15 };
/// Cells of 5 to 8 mm, to read.
pub(super) const ANSWERS: Sizing = Sizing { per_page: &[20, 12, 9, 6, 4, 2], least_scale: 0.34, greatest_scale: 0.56 };

#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub per_page: usize,
    pub columns: usize,
    /// The width of a column.
    pub width: f64,
    /// The most that a picture may be: so high, and so much enlarged.
    height: f64,
    scale: f64,
}

impl Plate {
    pub fn new(drawing: &Drawing, remark: String) -> Plate {
        let mut picture = Sheet::new();
        picture.add(&drawing.figures);
        Plate { label: String::new(), remark, picture }
    }

    pub(super) fn size(&self) -> Point {
        self.picture.inside().1
    }
}

impl Grid {
    /// As many as were asked for, or else the most that are still large enough.
    pub fn new(plates: &[Plate], room: Point, sizing: &Sizing, per_page: Option<usize>) -> Grid {
        let sizes = plates.iter().map(Plate::size);
        let largest = sizes.fold((1.0, 1.0), |most: Point, size| (most.0.max(size.0), most.1.max(size.1)));
        let best = |per_page: usize| {
            let per_page = per_page.min(plates.len()).max(1);
            let grids = (1..=per_page).map(|columns| Grid::with(per_page, columns, room, sizing));
            // Of those that give the same size, the one with the most columns.
            grids.max_by(|one, other| one.scale_of(largest).total_cmp(&other.scale_of(largest))).expect("one column")
        };
        let mut usual = sizing.per_page.iter().map(|&per_page| best(per_page));
        let fitting = || usual.find(|grid| grid.scale_of(largest) >= sizing.least_scale);
        per_page.map(best).or_else(fitting).unwrap_or_else(|| best(1))
    }

    fn with(per_page: usize, columns: usize, room: Point, sizing: &Sizing) -> Grid {
        let share = |length: f64, parts: usize| (length + GAP) / parts as f64 - GAP;
        let (width, height) = (share(room.0, columns), share(room.1, per_page.div_ceil(columns)) - CAPTION);
        Grid { per_page, columns, width, height, scale: sizing.greatest_scale }
    }

    pub fn rows(&self) -> usize {
        self.per_page.div_ceil(self.columns)
    }

    pub fn scale_of(&self, (width, height): Point) -> f64 {
        self.scale.min(self.width / width).min(self.height / height)
    }
}
