//! A table or a chart as shapes, laid out in lines of text.

/// Across and down from the top left corner, in the size of a terminal's characters. The middle of the first
/// line of text is at a depth of 0.5.
pub(super) type Point = (f64, f64);

/// How many times as tall as wide a character is.
pub(super) const ASPECT: f64 = 2.2;

/// Which part of a label lies at its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

pub(super) enum Shape {
    /// Text that must be printable. Where labels would overlap, the earlier one wins.
    Label {
        at: Point,
        text: String,
        anchor: Anchor,
        strong: bool,
    },
    /// A box one line tall, from the middle of its left side. Equal tints give equal colours, and the text
    /// is left out where it does not fit.
    Bar {
        at: Point,
        width: f64,
        tint: usize,
        text: String,
    },
    /// A faint line, level or upright, behind everything else.
    Guide(Point, Point),
    /// A line of the solution.
    Stroke(Point, Point),
    Dot(Point),
}

#[derive(Default)]
pub(crate) struct Chart {
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) shapes: Vec<Shape>,
}

impl Chart {
    pub(super) fn label(&mut self, at: Point, text: &str, anchor: Anchor) {
        self.shapes.push(Shape::Label { at, text: text.to_owned(), anchor, strong: false });
    }
}
