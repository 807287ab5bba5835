//! A grid's picture as shapes on a board. It knows no genre and no medium.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::board::{Board, Site};
use super::colour::Colour;
use super::place::Field;
use crate::model::Value;

/// Down and across, in hundredths of a cell. Sizes and widths have the same unit.
pub(super) type Offset = (i16, i16);

pub(crate) struct Scene {
    pub(super) board: Board,
    /// One for each cell, row by row.
    pub(super) entries: Vec<Entry>,
    pub(super) marks: Vec<Mark>,
    /// What its sites show. They are noted only for a picture that is to be filled in.
    pub(super) subjects: Vec<Subject>,
    pub(super) fields: BTreeMap<Site, Vec<Field>>,
}

/// A value that decides what a site looks like.
pub(super) struct Subject {
    pub site: Site,
    pub value: Value,
    pub role: Role,
}

#[derive(Clone)]
pub(super) enum Role {
    Entry,
    /// An entry with a text for each value, from the least.
    Symbol(i64, Arc<[Arc<str>]>),
    /// A label in place of the entry.
    Label,
    /// Nothing can be entered here.
    Wall,
    Shading,
    Line,
    /// The condition of any other shape.
    Shape,
    /// The value is the whole list of a margin, and this is its item at the site.
    Margin(usize),
}

/// What is written in a cell.
#[derive(Clone, Default)]
pub(super) struct Entry {
    /// Shared, since a large board repeats a few symbols.
    pub text: Arc<str>,
    /// It is part of the puzzle, not of its solution.
    pub is_given: bool,
    /// Marks draw it, and the text serves only where they cannot be drawn.
    pub is_glyph: bool,
    pub highlighted: bool,
    /// Its cell's colour in a heat map.
    pub heat: Option<Colour>,
}

#[derive(Clone)]
pub(super) enum Shape {
    /// The whole of a cell.
    Cell,
    /// A line along an edge.
    Side,
    Circle,
    Polygon(Vec<Offset>),
    Line(Vec<Offset>),
    /// A line through sites.
    Path(Vec<Site>),
    /// An outline just inside some cells.
    Cage(Vec<Site>),
    /// Text that must be printable.
    Label(Arc<str>),
}

/// In the order of drawing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Ground,
    /// Still beneath the board's own lines.
    Under,
    Lines,
    Figures,
    Text,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Drawn,
    /// A line that is known not to be there.
    Crossed,
    /// A line that could be there, and needs room.
    Unseen,
}

/// A shape, at the cell, edge or point that it belongs to.
#[derive(Clone)]
pub(super) struct Mark {
    pub site: Site,
    pub shape: Shape,
    pub offset: Offset,
    pub layer: Layer,
    pub state: State,
    /// Of its lines or its text.
    pub colour: Option<Colour>,
    pub fill: Option<Colour>,
    /// A circle's diameter or a label's height.
    pub size: i16,
    pub width: i16,
    pub dashed: bool,
    pub has_head: bool,
    /// A label begins at its place, and is not centred there.
    pub flush_left: bool,
    pub highlighted: bool,
    /// What stands for it in a terminal. If this is empty, nothing does.
    pub glyph: Option<Arc<str>>,
}

/// The width of a border that is part of the puzzle, and of a line that a solver draws.
pub(super) const BORDER_WIDTH: i16 = 6;
pub(super) const PATH_WIDTH: i16 = 9;
/// The height of a cell's entry, and of other labels.
pub(super) const ENTRY_SIZE: i16 = 52;
const NOTE_SIZE: i16 = 40;

/// The colour of what is given, or of what a solver adds.
pub(super) fn ink(is_given: bool) -> Colour {
    if is_given { Colour::BLACK } else { Colour::ANSWER }
}

impl Mark {
    /// A shape in its usual style.
    pub fn new(site: Site, shape: Shape, is_given: bool) -> Mark {
        let ink = Some(ink(is_given));
        let (layer, colour, fill, size, width) = match shape {
            Shape::Cell => (Layer::Ground, None, Some(Colour::PALE), 0, 0),
            Shape::Side => (Layer::Lines, ink, None, 0, if is_given { BORDER_WIDTH } else { PATH_WIDTH }),
            Shape::Path(_) => (Layer::Lines, ink, None, 0, PATH_WIDTH),
            Shape::Cage(_) => (Layer::Lines, ink, None, 0, 2),
            Shape::Circle => (Layer::Figures, ink, Some(Colour::WHITE), 72, 4),
            Shape::Polygon(_) => (Layer::Figures, None, ink, 0, 4),
            Shape::Line(_) => (Layer::Figures, ink, None, 0, 4),
            Shape::Label(_) => (Layer::Text, ink, None, NOTE_SIZE, 0),
        };
        Mark {
            site,
            dashed: matches!(shape, Shape::Cage(_)),
            shape,
            offset: (0, 0),
            layer,
            state: State::Drawn,
            colour,
            fill,
            size,
            width,
            has_head: false,
            flush_left: false,
            highlighted: false,
            glyph: None,
        }
    }

    /// What stands for it as text, if anything does.
    pub fn text(&self) -> Option<&str> {
        match (&self.glyph, &self.shape) {
            (Some(glyph), _) => Some(&**glyph).filter(|glyph| !glyph.is_empty()),
            (None, Shape::Label(text)) => Some(text),
            _ => None,
        }
    }
}

impl Scene {
    pub(super) fn new(board: Board, entries: Vec<Entry>, marks: Vec<Mark>) -> Scene {
        Scene { board, entries, marks, subjects: Vec::new(), fields: BTreeMap::new() }
    }

    /// The texts at each site outside the board, in reading order.
    pub(super) fn margins(&self) -> BTreeMap<Site, Vec<&str>> {
        let mut margins = BTreeMap::<Site, Vec<&str>>::new();
        for mark in self.marks.iter().filter(|mark| !self.board.encloses(mark.site)) {
            if let Some(text) = mark.text() {
                margins.entry(mark.site).or_default().push(text);
            }
        }
        margins
    }
}
