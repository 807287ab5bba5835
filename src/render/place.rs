//! The places on a picture where something can be filled in.

use serde::Serialize;

use super::board::{Board, Site};

/// A part of a [`Drawing`](crate::Drawing).
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Panel {
    /// A line of text.
    #[non_exhaustive]
    Text {
        /// Plain text, without markup.
        text: String,
    },
    /// A grid, a table or a chart.
    #[non_exhaustive]
    Picture {
        /// An SVG document.
        svg: String,
        /// Where something can be filled in, from top to bottom and left to right.
        places: Vec<Place>,
    },
}

/// A part of a board that can be filled in. Its box is in the pixels of the picture, and may overlap others.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Such as `r3c4` or `left of r3c4`.
    pub name: String,
    /// What kind of place it is.
    pub kind: PlaceKind,
    /// The middle of its box, from the left.
    pub x: f64,
    /// The middle of its box, from the top.
    pub y: f64,
    /// The width of its box.
    pub width: f64,
    /// The height of its box.
    pub height: f64,
    /// One for each variable or clue that it stands for.
    pub fields: Vec<Field>,
}

/// What a [`Place`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PlaceKind {
    /// A cell.
    Cell,
    /// The side of a cell.
    Edge,
    /// The corner of a cell.
    Point,
    /// The end of a row or a column, outside the board.
    Margin,
}

/// A variable or a clue, as something to fill in with a short text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// What tells it from the other fields of its drawing.
    pub key: String,
    /// The name of its array of variables, or of its parameter.
    pub name: String,
    /// What it holds; empty if nothing.
    pub text: String,
    /// Texts to offer.
    pub choices: Vec<String>,
    /// Whether other texts make sense too.
    pub is_open: bool,
}

impl PlaceKind {
    pub(super) fn of(board: &Board, site: Site) -> PlaceKind {
        match site.crossing() {
            _ if !board.encloses(site) => PlaceKind::Margin,
            Site(0, 0) => PlaceKind::Cell,
            step if board.steps().contains(&step) => PlaceKind::Edge,
            _ => PlaceKind::Point,
        }
    }
}

/// A site in words, by the nearest cell.
pub(super) fn name_of(board: &Board, site: Site) -> String {
    let end = board.end();
    let cell = Site((site.0 | 1).min(end.0 - 1).max(1), (site.1 | 1).min(end.1 - 1).max(1));
    let relation = match ((site.0 - cell.0).signum(), (site.1 - cell.1).signum()) {
        (0, 0) => "",
        (-1, 0) => "above ",
        (_, 0) => "below ",
        (0, -1) => "left of ",
        (0, _) => "right of ",
        (-1, -1) => "top left of ",
        (-1, _) => "top right of ",
        (_, -1) => "bottom left of ",
        _ => "bottom right of ",
    };
    format!("{relation}r{}c{}", cell.0 / 2 + 1, cell.1 / 2 + 1)
}
