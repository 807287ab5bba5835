//! A table or a chart as SVG.

use unicode_width::UnicodeWidthStr;

use super::pen::{Pen, Point, paint};
use crate::render::chart::{ASPECT, Anchor, Chart, Shape};
use crate::render::colour::Colour;

/// The width of a character, and of one inside a bar.
pub(super) const CHARACTER: f64 = 10.0;
const BAR_CHARACTER: f64 = 8.0;
/// The height of a line, and of a bar on it.
const LINE: f64 = CHARACTER * ASPECT;
const BAR: f64 = LINE - 3.0;
/// The colours of bars, by tint. They are light enough for black text.
const TINTS: [&str; 10] =
    ["#a9cdf0", "#ffd09b", "#b4e0b0", "#f6b2b0", "#d3c0ec", "#f7ee9f", "#a8e6e2", "#d8d8d8", "#e3c3ab", "#f7c6e6"];

/// Draws a chart from its top left corner, and returns its size.
pub(super) fn draw(pen: &mut Pen, chart: &Chart, (left, top): Point) -> Point {
    let point = |&(x, y): &Point| ((left + x * CHARACTER).round(), (top + y * LINE).round());
    let black = paint(Some(Colour::BLACK), None, 0.0);
    for shape in &chart.shapes {
        match shape {
            Shape::Label { at, text, anchor, strong } => {
                let anchor = match anchor {
                    Anchor::Start => "start",
                    Anchor::Middle => "middle",
                    Anchor::End => "end",
                };
                let weight = if *strong { r#" font-weight="bold""# } else { "" };
                pen.text(point(at), text, 14.0, anchor, &format!("{black}{weight}"));
            }
            Shape::Bar { at, width, tint, text } => {
                let ((left, middle), (right, _)) = (point(at), point(&(at.0 + width, at.1)));
                let (y, width, fill) = (middle - BAR / 2.0, (right - left).max(1.0), TINTS[tint % TINTS.len()]);
                pen.element(&format!(
                    r##"<rect x="{left}" y="{y}" width="{width}" height="{BAR}" rx="2" fill="{fill}" stroke="#555"/>"##
                ));
                if text.width() as f64 * BAR_CHARACTER <= width {
                    pen.text((left + width / 2.0, middle), text, 12.0, "middle", &black);
                }
            }
            Shape::Guide(from, to) => pen.line(&[point(from), point(to)], &paint(None, Some(Colour::GREY), 1.0)),
            Shape::Stroke(from, to) => pen.line(&[point(from), point(to)], &paint(None, Some(Colour::ANSWER), 2.0)),
            Shape::Dot(at) => pen.circle(point(at), 4.0, &black),
        }
    }
    ((chart.width * CHARACTER).ceil(), (chart.height * LINE).ceil())
}
