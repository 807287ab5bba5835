//! Where a scene's sites lie, in pixels from its board's top left corner.

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::pen::{Point, rounded};
use crate::render::board::{Board, Ruling, Site};
use crate::render::place::{Field, Place, PlaceKind, name_of};
use crate::render::scene::{Offset, Scene};

/// The side of a cell, and a hundredth of it.
const CELL: f64 = 40.0;
pub(super) const UNIT: f64 = CELL / 100.0;
/// Cells are widened for entries of more characters than this, by so much for each.
const MOST_IN_A_SQUARE: usize = 3;
const CHARACTER: f64 = 10.0;
const PADDING: f64 = 16.0;
const CAGE_INSET: f64 = 3.5;

const ROOT_3: f64 = 1.732_050_807_568_877_2;
/// The corners of a cell of width 1, clockwise. Each begins the side that has its rank in `Board::steps`.
const SQUARE: [Point; 4] = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
const HEXAGON: [Point; 6] = [
    (0.0, -1.0 / ROOT_3),
    (0.5, -0.5 / ROOT_3),
    (0.5, 0.5 / ROOT_3),
    (0.0, 1.0 / ROOT_3),
    (-0.5, 0.5 / ROOT_3),
    (-0.5, -0.5 / ROOT_3),
];

pub(super) struct Layout<'a> {
    board: &'a Board,
    cell_width: f64,
}

impl Layout<'_> {
    pub fn of(scene: &Scene) -> Layout<'_> {
        let (board, margins) = (&scene.board, scene.margins());
        let entries = scene.entries.iter().filter(|entry| !entry.is_glyph).map(|entry| &*entry.text);
        let heads_column = |site: &Site| (0..board.end().1).contains(&site.1);
        let headings =
            margins.iter().filter(|(site, _)| heads_column(site)).flat_map(|(_, texts)| texts.iter().copied());
        let longest = entries.chain(headings).map(|text| text.width()).max().unwrap_or(0);
        Layout {
            board,
            cell_width: if longest > MOST_IN_A_SQUARE { longest as f64 * CHARACTER + PADDING } else { CELL },
        }
    }

    pub fn is_widened(&self) -> bool {
        self.cell_width > CELL
    }

    pub fn point(&self, site: Site, (down, across): Offset) -> Point {
        let (y, x) = (f64::from(site.0) / 2.0, f64::from(site.1) / 2.0);
        let (y, x) = if self.board.ruling == Ruling::Hexagons { (y * ROOT_3 / 2.0, x - y / 2.0) } else { (y, x) };
        ((x + f64::from(across) / 100.0) * self.cell_width, (y + f64::from(down) / 100.0) * CELL)
    }

    pub fn corners(&self, cell: Site) -> Vec<Point> {
        let (x, y) = self.point(cell, (0, 0));
        let corners: &[Point] = if self.board.ruling == Ruling::Hexagons { &HEXAGON } else { &SQUARE };
        corners.iter().map(|(across, down)| (x + across * self.cell_width, y + down * CELL)).collect()
    }

    /// The sites with fields, each as large as a cell. One in a margin reaches to the bounds of the picture.
    pub fn places(&self, scene: &Scene, [least, most]: [Point; 2], origin: Point) -> Vec<Place> {
        let place = |(&site, fields): (&Site, &Vec<Field>)| {
            let ((x, y), end) = (self.point(site, (0, 0)), self.board.end());
            let left = if site.1 < 0 { least.0 } else { x - self.cell_width / 2.0 };
            let right = if site.1 > end.1 { most.0 } else { x + self.cell_width / 2.0 };
            let top = if site.0 < 0 { least.1 } else { y - CELL / 2.0 };
            let bottom = if site.0 > end.0 { most.1 } else { y + CELL / 2.0 };
            Place {
                name: name_of(self.board, site),
                kind: PlaceKind::of(self.board, site),
                x: rounded(origin.0 + (left + right) / 2.0),
                y: rounded(origin.1 + (top + bottom) / 2.0),
                width: rounded(right - left),
                height: rounded(bottom - top),
                fields: fields.clone(),
            }
        };
        scene.fields.iter().map(place).collect()
    }

    /// The ends of an edge.
    pub fn side(&self, edge: Site) -> [Point; 2] {
        let (step, steps) = (edge.crossing(), self.board.steps());
        let (corners, rank) = (self.corners(edge - step), steps.iter().position(|&own| own == step).unwrap_or(0));
        [corners[rank], corners[(rank + 1) % steps.len()]]
    }

    /// The lines just inside the outer sides of some cells. They stop short at a convex corner, and run on at a
    /// concave one.
    pub fn outline(&self, cells: &[Site]) -> Vec<[Point; 2]> {
        let (members, steps): (FxHashSet<Site>, _) = (cells.iter().copied().collect(), self.board.steps());
        let count = steps.len();
        let mitre = CAGE_INSET * (std::f64::consts::PI / count as f64).tan();
        let mut lines = Vec::new();
        for &cell in cells {
            let (corners, has) = (self.corners(cell), |step: Site| members.contains(&(cell + step + step)));
            for (rank, &step) in steps.iter().enumerate().filter(|&(_, &step)| !has(step)) {
                let shortening = |turn: Site| match has(turn) {
                    false => mitre,
                    true if count == SQUARE.len() && !has(step + turn) => 0.0,
                    true => -mitre,
                };
                let (from, to) = (corners[rank], corners[(rank + 1) % count]);
                let length = (to.0 - from.0).hypot(to.1 - from.1);
                let (x, y) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
                let moved = |end: Point, by: f64| (end.0 + by * x - CAGE_INSET * y, end.1 + by * y + CAGE_INSET * x);
                lines.push([
                    moved(from, shortening(steps[(rank + count - 1) % count])),
                    moved(to, -shortening(steps[(rank + 1) % count])),
                ]);
            }
        }
        lines
    }
}
