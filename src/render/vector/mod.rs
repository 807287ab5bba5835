//! Figures as lines, shapes and text, and those as one SVG document.

mod chart;
mod layout;
mod pen;
mod scene;
mod svg;

use unicode_width::UnicodeWidthStr;

use super::chart::Anchor;
use super::colour::Colour;
use super::figure::Figure;
use super::place::Place;
pub(super) use pen::Lettering;
use pen::Pen;
#[cfg(feature = "pdf")]
pub(super) use pen::{DASHES, Item, Paint, Point, Step, Text};

/// The room round each figure.
const BORDER: f64 = 12.0;
/// The height of a line of text, and the size of its letters.
const LINE: f64 = 16.0;

/// A document that grows downwards.
pub(crate) struct Sheet {
    pen: Pen,
    width: f64,
    height: f64,
    /// Where something can be filled in.
    pub(super) places: Vec<Place>,
}

impl Sheet {
    pub fn new() -> Sheet {
        Sheet { pen: Pen::default(), width: 2.0 * BORDER, height: BORDER, places: Vec::new() }
    }

    pub fn add(&mut self, figures: &[Figure]) {
        for figure in figures {
            let corner = (BORDER, self.height);
            let size = match figure {
                Figure::Line(line) => {
                    let style = Lettering::plain(LINE, Colour::BLACK);
                    self.pen.text((BORDER, self.height + LINE / 2.0), line, Anchor::Start, style);
                    (line.width() as f64 * chart::CHARACTER, LINE)
                }
                Figure::Scene(scene) => scene::draw(&mut self.pen, scene, corner, &mut self.places),
                Figure::Chart(chart) => chart::draw(&mut self.pen, chart, corner),
            };
            (self.width, self.height) = (self.width.max(size.0 + 2.0 * BORDER), self.height + size.1 + BORDER);
        }
    }

    pub fn document(self) -> String {
        svg::document(&self.pen.items, (self.width, self.height))
    }
}

#[cfg(feature = "pdf")]
impl Sheet {
    pub(super) fn items(&self) -> &[Item] {
        &self.pen.items
    }

    /// The top left corner and the size of what is inside the border.
    pub(super) fn inside(&self) -> (Point, Point) {
        ((BORDER, BORDER), ((self.width - 2.0 * BORDER).max(1.0), (self.height - 2.0 * BORDER).max(1.0)))
    }
}
