//! A table or a chart as text.

use unicode_width::UnicodeWidthStr;

use crate::render::chart::{Anchor, Chart, Point, Shape};

/// The ANSI styles of bars, by tint: black on a light colour.
const TINTS: [&str; 8] = [
    "30;48;5;153",
    "30;48;5;223",
    "30;48;5;151",
    "30;48;5;217",
    "30;48;5;183",
    "30;48;5;229",
    "30;48;5;159",
    "30;48;5;252",
];
const STRONG: &str = "1";
const FAINT: &str = "2";
const PEN: &str = "36";

/// Strokes are drawn in Braille patterns, which have two dots across and four down. These are the dots' bits.
const BRAILLE_BITS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const BRAILLE: std::ops::RangeInclusive<char> = '\u{2800}'..='\u{28ff}';

#[derive(Clone, Copy)]
enum Glyph<'a> {
    Symbol(char),
    /// The start of a text, which covers the cells after it.
    Text(&'a str),
    Covered,
}

#[derive(Clone, Copy)]
struct Cell<'a> {
    glyph: Glyph<'a>,
    style: &'static str,
}

/// Each line is only as long as what has been drawn on it.
struct Raster<'a> {
    lines: Vec<Vec<Cell<'a>>>,
    colour: bool,
}

pub(in crate::render) fn draw(chart: &Chart, colour: bool) -> String {
    let mut raster = Raster { lines: vec![Vec::new(); chart.height.ceil() as usize], colour };
    for shape in &chart.shapes {
        match shape {
            Shape::Label { at, text, anchor, strong } => {
                raster.label(*at, text, *anchor, if *strong { STRONG } else { "" })
            }
            Shape::Bar { at, width, tint, text } => raster.bar(*at, *width, TINTS[tint % TINTS.len()], text),
            Shape::Guide(from, to) => raster.guide(*from, *to),
            Shape::Stroke(from, to) => raster.stroke(*from, *to),
            Shape::Dot((x, y)) => raster.put(*x as usize, *y as usize, Glyph::Symbol('●'), ""),
        }
    }
    raster.lines.iter().map(|line| raster.text(line)).collect()
}

impl<'a> Raster<'a> {
    fn glyph(&self, column: usize, line: usize) -> Glyph<'a> {
        self.lines.get(line).and_then(|line| line.get(column)).map_or(Glyph::Symbol(' '), |cell| cell.glyph)
    }

    /// Text is never drawn over.
    fn put(&mut self, column: usize, line: usize, glyph: Glyph<'a>, style: &'static str) {
        if let (Glyph::Symbol(_), Some(line)) = (self.glyph(column, line), self.lines.get_mut(line)) {
            line.resize(line.len().max(column + 1), Cell { glyph: Glyph::Symbol(' '), style: "" });
            line[column] = Cell { glyph, style };
        }
    }

    fn label(&mut self, (x, y): Point, text: &'a str, anchor: Anchor, style: &'static str) {
        let (width, line) = (text.width(), y as usize);
        let start = match anchor {
            Anchor::Start => x.round() as usize,
            Anchor::Middle => (x.round() as usize).saturating_sub(width / 2),
            Anchor::End => (x.round() as usize).saturating_sub(width),
        };
        let is_free = |column| matches!(self.glyph(column, line), Glyph::Symbol(symbol) if symbol != '●');
        if (start..start + width).all(is_free) {
            for column in start..start + width {
                self.put(column, line, if column == start { Glyph::Text(text) } else { Glyph::Covered }, style);
            }
        }
    }

    /// Its first character leaves a gap, to set it apart from the bar before.
    fn bar(&mut self, (x, y): Point, width: f64, style: &'static str, text: &'a str) {
        let (start, end) = (x.round() as usize, (x + width).round() as usize);
        let (edge, fill) = if self.colour { ('▏', ' ') } else { ('▐', '█') };
        self.put(start, y as usize, Glyph::Symbol(edge), style);
        (start + 1..end).for_each(|column| self.put(column, y as usize, Glyph::Symbol(fill), style));
        if start + text.width() < end {
            let first = start + 1 + (end - start - 1 - text.width()) / 2;
            self.label((first as f64, y), text, Anchor::Start, style);
        }
    }

    fn guide(&mut self, from: Point, to: Point) {
        let (left, top) = (from.0.round() as usize, from.1 as usize);
        let (right, bottom, symbol) = if from.1 == to.1 {
            (to.0.round() as usize, top + 1, '─')
        } else {
            (left + 1, to.1.ceil() as usize, '┊')
        };
        for (column, line) in (top..bottom).flat_map(|line| (left..right).map(move |column| (column, line))) {
            if matches!(self.glyph(column, line), Glyph::Symbol(' ')) {
                self.put(column, line, Glyph::Symbol(symbol), FAINT);
            }
        }
    }

    fn stroke(&mut self, from: Point, to: Point) {
        let [from, to] = [from, to].map(|(x, y)| (x * 2.0, y * 4.0));
        let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).ceil().max(1.0);
        for step in 0..=steps as usize {
            let along = |from: f64, to: f64| (from + (to - from) * step as f64 / steps) as usize;
            let (x, y) = (along(from.0, to.0), along(from.1, to.1));
            let before = match self.glyph(x / 2, y / 4) {
                Glyph::Symbol(pattern) if BRAILLE.contains(&pattern) => pattern,
                _ => *BRAILLE.start(),
            };
            let pattern = char::from_u32(u32::from(before) | BRAILLE_BITS[y % 4][x % 2]).unwrap_or(before);
            self.put(x / 2, y / 4, Glyph::Symbol(pattern), PEN);
        }
    }

    fn text(&self, line: &[Cell<'_>]) -> String {
        let mut text = String::new();
        for run in line.chunk_by(|one, other| one.style == other.style) {
            let is_styled = self.colour && !run[0].style.is_empty();
            if is_styled {
                text.extend(["\x1b[", run[0].style, "m"]);
            }
            for cell in run {
                match cell.glyph {
                    Glyph::Symbol(symbol) => text.push(symbol),
                    Glyph::Text(words) => text += words,
                    Glyph::Covered => {}
                }
            }
            if is_styled {
                text += "\x1b[0m";
            }
        }
        text + "\n"
    }
}
