//! A table or a chart as shapes for a pen.

use unicode_width::UnicodeWidthStr;

use super::pen::{Item, Lettering, Pen, Point, paint};
use crate::render::chart::{ASPECT, Anchor, Chart, Shape};
use crate::render::colour::Colour;

/// The width of a character, and of one inside a bar.
pub(super) const CHARACTER: f64 = 10.0;
const BAR_CHARACTER: f64 = 8.0;
/// The height of a line, and of a bar on it.
const LINE: f64 = CHARACTER * ASPECT;
const BAR: f64 = LINE - 3.0;

/// Draws a chart from its top left corner, and returns its size.
pub(super) fn draw(pen: &mut Pen, chart: &Chart, (left, top): Point) -> Point {
    let point = |&(x, y): &Point| ((left + x * CHARACTER).round(), (top + y * LINE).round());
    for shape in &chart.shapes {
        match shape {
            Shape::Label { at, text, anchor, strong } => {
                pen.text(point(at), text, *anchor, Lettering { size: 14.0, colour: Colour::BLACK, bold: *strong });
            }
            Shape::Bar { at, width, tint, text } => {
                let ((left, middle), (right, _)) = (point(at), point(&(at.0 + width, at.1)));
                let (corner, width) = ((left, middle - BAR / 2.0), (right - left).max(1.0));
                pen.items.push(Item::Bar { corner, size: (width, BAR), fill: Colour::of_tint(*tint) });
                if text.width() as f64 * BAR_CHARACTER <= width {
                    pen.text((left + width / 2.0, middle), text, Anchor::Middle, Lettering::plain(12.0, Colour::BLACK));
                }
            }
            Shape::Guide(from, to) => pen.line(&[point(from), point(to)], paint(None, Some(Colour::GREY), 1.0)),
            Shape::Stroke(from, to) => pen.line(&[point(from), point(to)], paint(None, Some(Colour::ANSWER), 2.0)),
            Shape::Dot(at) => pen.circle(point(at), 4.0, paint(Some(Colour::BLACK), None, 0.0)),
        }
    }
    ((chart.width * CHARACTER).ceil(), (chart.height * LINE).ceil())
}
