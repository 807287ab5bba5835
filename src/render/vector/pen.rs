//! The few items that every figure is made of, in any vector format.

use crate::render::chart::Anchor;
use crate::render::colour::Colour;

/// Across and down, in pixels.
pub(in crate::render) type Point = (f64, f64);

/// The lengths of a dash and of the gap after it.
pub(in crate::render) const DASHES: [f32; 2] = [2.5, 3.0];
/// How far below its middle a line of text has its baseline, as a share of its size.
const BASELINE: f64 = 0.36;

/// Lines have round ends and corners, so one of no length is a dot.
pub(in crate::render) enum Item {
    Path(Vec<Step>, Paint),
    Circle {
        centre: Point,
        radius: f64,
        paint: Paint,
    },
    /// A box of a chart, from its top left corner.
    Bar {
        corner: Point,
        size: Point,
        fill: Colour,
    },
    Text(Text),
    /// Items that are moved by so much.
    Group(Point, Vec<Item>),
}

#[derive(Clone, Copy)]
pub(in crate::render) enum Step {
    Move(Point),
    Line(Point),
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) struct Paint {
    pub fill: Option<Colour>,
    /// The colour and the width of lines.
    pub stroke: Option<(Colour, f64)>,
    pub dashed: bool,
}

pub(in crate::render) struct Text {
    /// On the baseline.
    pub at: Point,
    pub words: String,
    pub anchor: Anchor,
    pub style: Lettering,
}

#[derive(Clone, Copy)]
pub(in crate::render) struct Lettering {
    pub size: f64,
    pub colour: Colour,
    pub bold: bool,
}

#[derive(Default)]
pub(super) struct Pen {
    pub items: Vec<Item>,
}

/// To a tenth of a pixel, and never minus zero.
pub(super) fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0 + 0.0
}

pub(super) fn paint(fill: Option<Colour>, stroke: Option<Colour>, width: f64) -> Paint {
    Paint { fill, stroke: stroke.map(|colour| (colour, rounded(width))), dashed: false }
}

impl Lettering {
    pub const fn plain(size: f64, colour: Colour) -> Lettering {
        Lettering { size, colour, bold: false }
    }
}

impl Pen {
    pub fn line(&mut self, points: &[Point], paint: Paint) {
        self.path(points, None, paint);
    }

    pub fn polygon(&mut self, points: &[Point], paint: Paint) {
        self.path(points, Some(Step::Close), paint);
    }

    /// Lines in one paint that follow one another share a path.
    fn path(&mut self, points: &[Point], end: Option<Step>, paint: Paint) {
        let Some((&first, rest)) = points.split_first() else { return };
        let steps = [Step::Move(first)].into_iter().chain(rest.iter().copied().map(Step::Line)).chain(end);
        match self.items.last_mut() {
            Some(Item::Path(earlier, own)) if *own == paint => earlier.extend(steps),
            _ => self.items.push(Item::Path(steps.collect(), paint)),
        }
    }

    pub fn circle(&mut self, centre: Point, radius: f64, paint: Paint) {
        self.items.push(Item::Circle { centre, radius, paint });
    }

    /// The point is halfway up the text.
    pub fn text(&mut self, (x, y): Point, words: &str, anchor: Anchor, style: Lettering) {
        if !words.is_empty() {
            let at = (x, y + style.size * BASELINE);
            self.items.push(Item::Text(Text { at, words: words.to_owned(), anchor, style }));
        }
    }
}
