//! A board of cells, and the sites on it where a shape can stand.

use std::ops::{Add, Sub};

use rustc_hash::FxHashSet;

/// A cell, an edge or a point, counted in half cells down and across from the top left corner.
/// A cell has two odd coordinates, an edge one, and a point none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site(pub i32, pub i32);

impl Site {
    /// By row and column, from 0.
    pub fn cell(row: usize, column: usize) -> Site {
        Site(2 * row as i32 + 1, 2 * column as i32 + 1)
    }

    pub fn is_cell(self) -> bool {
        self.0 & self.1 & 1 == 1
    }

    /// From an edge to the cell after it. Between hexagons, a point is an edge too.
    pub fn crossing(self) -> Site {
        Site(!self.0 & 1, !self.1 & 1)
    }
}

impl Add for Site {
    type Output = Site;

    fn add(self, other: Site) -> Site {
        Site(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Site {
    type Output = Site;

    fn sub(self, other: Site) -> Site {
        Site(self.0 - other.0, self.1 - other.1)
    }
}

/// How the cells are told apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ruling {
    Lines,
    Dashes,
    /// Only the corners, and no frame.
    Dots,
    /// Each row lies half a cell to the left of the one above.
    Hexagons,
    None,
}

pub(super) struct Board {
    pub height: usize,
    pub width: usize,
    pub ruling: Ruling,
    pub holes: FxHashSet<Site>,
}

impl Board {
    pub fn new(height: usize, width: usize) -> Board {
        Board { height, width, ruling: Ruling::Lines, holes: FxHashSet::default() }
    }

    /// The cell at a place in row-by-row order.
    pub fn cell(&self, place: usize) -> Site {
        Site::cell(place / self.width, place % self.width)
    }

    /// The place of a cell in row-by-row order. A hole has one too.
    pub fn place(&self, site: Site) -> Option<usize> {
        (site.is_cell() && self.encloses(site)).then(|| site.0 as usize / 2 * self.width + site.1 as usize / 2)
    }

    /// The bottom right corner.
    pub fn end(&self) -> Site {
        Site(2 * self.height as i32, 2 * self.width as i32)
    }

    /// Whether a site is on or within the rectangle round the board.
    pub fn encloses(&self, site: Site) -> bool {
        (0..=self.end().0).contains(&site.0) && (0..=self.end().1).contains(&site.1)
    }

    pub fn has_cell(&self, site: Site) -> bool {
        self.place(site).is_some() && !self.holes.contains(&site)
    }

    pub fn cells(&self) -> impl Iterator<Item = Site> {
        (0..self.height * self.width).map(|place| self.cell(place)).filter(|cell| !self.holes.contains(cell))
    }

    /// From a cell to each of its edges, clockwise from the top.
    pub fn steps(&self) -> &'static [Site] {
        match self.ruling {
            Ruling::Hexagons => &[Site(-1, 0), Site(0, 1), Site(1, 1), Site(1, 0), Site(0, -1), Site(-1, -1)],
            _ => &[Site(-1, 0), Site(0, 1), Site(1, 0), Site(0, -1)],
        }
    }

    /// Each edge once, with a cell beside it, and the cell beyond it unless the edge is on the rim.
    pub fn edges(&self) -> impl Iterator<Item = (Site, Site, Option<Site>)> {
        self.cells().flat_map(move |cell| {
            self.steps().iter().filter_map(move |&step| {
                let beyond = Some(cell + step + step).filter(|&beyond| self.has_cell(beyond));
                beyond.is_none_or(|beyond| beyond > cell).then_some((cell + step, cell, beyond))
            })
        })
    }
}
