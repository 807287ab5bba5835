//! The few SVG elements that every figure is made of.

use crate::render::colour::Colour;

/// Across and down, in pixels.
pub(super) type Point = (f64, f64);

/// How far below its middle a line of text has its baseline, as a share of its size.
const BASELINE: f64 = 0.36;

#[derive(Default)]
pub(super) struct Pen {
    body: String,
    /// The attributes and the data of a path that more lines may join.
    open: (String, String),
}

/// To a tenth of a pixel, and never minus zero.
pub(super) fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0 + 0.0
}

/// The attributes for a fill, and for lines of a colour and width.
pub(super) fn paint(fill: Option<Colour>, stroke: Option<Colour>, width: f64) -> String {
    let fill = fill.map_or("none".to_owned(), |colour| colour.to_string());
    let stroke = stroke.map(|colour| format!(r#" stroke="{colour}" stroke-width="{}""#, rounded(width)));
    format!(r#"fill="{fill}"{}"#, stroke.unwrap_or_default())
}

impl Pen {
    pub fn element(&mut self, element: &str) {
        self.close_path();
        self.body.extend([element, "\n"]);
    }

    pub fn finish(mut self) -> String {
        self.close_path();
        self.body
    }

    fn close_path(&mut self) {
        let (style, data) = std::mem::take(&mut self.open);
        if !data.is_empty() {
            self.body += &format!("<path d=\"{data}\" {style}/>\n");
        }
    }

    /// Lines in one style that follow one another share an element.
    pub fn line(&mut self, points: &[Point], style: &str) {
        if self.open.0 != style {
            self.close_path();
            self.open.0 = style.to_owned();
        }
        for (rank, &(x, y)) in points.iter().enumerate() {
            self.open.1 += &format!("{}{} {}", if rank == 0 { 'M' } else { 'L' }, rounded(x), rounded(y));
        }
    }

    pub fn polygon(&mut self, points: &[Point], style: &str) {
        self.line(points, style);
        if !points.is_empty() {
            self.open.1.push('Z');
        }
    }

    pub fn circle(&mut self, (x, y): Point, radius: f64, style: &str) {
        self.element(&format!(r#"<circle cx="{}" cy="{}" r="{}" {style}/>"#, rounded(x), rounded(y), rounded(radius)));
    }

    /// `anchor` is `start`, `middle` or `end`.
    pub fn text(&mut self, (x, y): Point, text: &str, size: f64, anchor: &str, style: &str) {
        if !text.is_empty() {
            let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            let [x, y, size] = [x, y + size * BASELINE, size].map(rounded);
            self.element(&format!(
                r#"<text x="{x}" y="{y}" font-size="{size}" text-anchor="{anchor}" {style}>{escaped}</text>"#
            ));
        }
    }
}
