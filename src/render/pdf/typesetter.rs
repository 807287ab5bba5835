//! Fills pages from the top down, with paragraphs and with rows of pictures.

use super::font::Fonts;
use super::grid::{CAPTION, GAP, Grid, Plate, Sizing};
use super::page::{Block, Page};
use crate::diagnostic::text;
use crate::render::chart::Anchor;
use crate::render::colour::Colour;
use crate::render::vector::{Lettering, Point, Text};

/// In points, as all lengths here. Page numbers stand in the bottom margin.
const MARGIN: f64 = 46.0;
const FOOT: f64 = 58.0;
const FOOT_BASELINE: f64 = 32.0;
/// From one line of text to the next, and the further room after a paragraph, as shares of its size.
const LEADING: f64 = 1.4;
const PARAGRAPH_GAP: f64 = 0.5;
/// Pictures begin a new page unless this share of one is left.
const LEAST_ROOM: f64 = 0.6;
/// Rows of pictures are spread over a page, but no further apart than this.
const WIDEST_GAP: f64 = 80.0;
const LONGEST_IN_FOOT: usize = 50;

const LABEL: Lettering = Lettering { size: 11.0, colour: Colour::BLACK, bold: true };
const REMARK: Lettering = Lettering::plain(9.0, Colour::SHADING);

/// The size of a booklet's pages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paper {
    /// 210 × 297 mm.
    #[default]
    A4,
    /// 8½ × 11 inches.
    Letter,
}

impl Paper {
    pub(super) fn size(self) -> Point {
        match self {
            Paper::A4 => (595.28, 841.89),
            Paper::Letter => (612.0, 792.0),
        }
    }
}

pub(super) struct Typesetter<'a, 'f> {
    fonts: &'f Fonts,
    size: Point,
    pages: Vec<Page<'a>>,
    /// How far down the last page is filled.
    depth: f64,
}

impl<'a, 'f> Typesetter<'a, 'f> {
    pub fn new(paper: Paper, fonts: &'f Fonts) -> Typesetter<'a, 'f> {
        Typesetter { fonts, size: paper.size(), pages: vec![Page::default()], depth: MARGIN }
    }

    pub fn turn_page(&mut self) {
        self.pages.push(Page::default());
        self.depth = MARGIN;
    }

    pub fn bookmark(&mut self, name: &'a str) {
        self.page().bookmark = Some(name);
    }

    pub fn paragraph(&mut self, words: &str, style: Lettering) {
        for line in self.lines(words, style) {
            if self.room().1 < style.size * LEADING {
                self.turn_page();
            }
            self.write((MARGIN, self.depth + style.size), &line, Anchor::Start, style);
            self.depth += style.size * LEADING;
        }
        self.depth += style.size * PARAGRAPH_GAP;
    }

    /// They are as large on later pages as on this one.
    pub fn plates(&mut self, plates: &'a [Plate], sizing: &Sizing, per_page: Option<usize>) {
        self.depth += GAP / 2.0;
        if self.room().1 < self.size.1 * LEAST_ROOM {
            self.turn_page();
        }
        let grid = Grid::new(plates, self.room(), sizing, per_page);
        let height = |plate: &Plate| plate.size().1 * grid.scale_of(plate.size()) + CAPTION;
        for (number, page) in plates.chunks(grid.per_page).enumerate() {
            if number > 0 {
                self.turn_page();
            }
            let (tallest, rows) = (page.iter().map(height).fold(0.0, f64::max), grid.rows() as f64);
            let gap = ((self.room().1 - tallest * rows) / rows).clamp(GAP, WIDEST_GAP);
            for row in page.chunks(grid.columns) {
                for (column, plate) in row.iter().enumerate() {
                    self.plate(plate, MARGIN + column as f64 * (grid.width + GAP), &grid);
                }
                self.depth += tallest + gap;
            }
        }
    }

    /// With the title and a number at the foot of each page, if there are several.
    pub fn finish(mut self, title: &str) -> Vec<Page<'a>> {
        let (pages, baseline) = (std::mem::take(&mut self.pages), self.size.1 - FOOT_BASELINE);
        let has_feet = pages.len() > 1;
        for page in pages {
            self.pages.push(page);
            if has_feet {
                self.write((MARGIN, baseline), &text::abridged(title, LONGEST_IN_FOOT), Anchor::Start, REMARK);
                self.write((self.size.0 - MARGIN, baseline), &self.pages.len().to_string(), Anchor::End, REMARK);
            }
        }
        self.pages
    }

    /// In the middle of a column that begins at `start`.
    fn plate(&mut self, plate: &'a Plate, start: f64, grid: &Grid) {
        let (((x, y), size), baseline) = (plate.picture.inside(), self.depth + LABEL.size);
        let scale = grid.scale_of(size);
        let caption = self.fonts.width(&plate.label, LABEL) + self.fonts.width(&plate.remark, REMARK) + LABEL.size;
        let width = caption.max(size.0 * scale);
        let left = start + (grid.width - width) / 2.0;
        self.write((left, baseline), &plate.label, Anchor::Start, LABEL);
        self.write((left + width, baseline), &plate.remark, Anchor::End, REMARK);
        let origin = (left - x * scale, self.depth + CAPTION - y * scale);
        self.page().blocks.push(Block::Picture { origin, scale, items: plate.picture.items() });
    }

    /// Only a word that is longer than a line is broken.
    fn lines(&self, words: &str, style: Lettering) -> Vec<String> {
        let (mut lines, mut line) = (Vec::new(), String::new());
        let fits = |line: &str| self.fonts.width(line, style) <= self.room().0;
        for word in words.split(' ').filter(|word| !word.is_empty()) {
            let pieces = if fits(word) { vec![word] } else { word.split_inclusive(|_| true).collect() };
            for (place, piece) in pieces.into_iter().enumerate() {
                let longer = [line.as_str(), if place == 0 && !line.is_empty() { " " } else { "" }, piece].concat();
                if fits(&longer) {
                    line = longer;
                } else {
                    lines.push(std::mem::replace(&mut line, piece.to_owned()));
                }
            }
        }
        lines.extend((!line.is_empty()).then_some(line));
        lines
    }

    fn write(&mut self, at: Point, words: &str, anchor: Anchor, style: Lettering) {
        if !words.is_empty() {
            self.page().blocks.push(Block::Text(Text { at, words: words.to_owned(), anchor, style }));
        }
    }

    /// What is left of the last page.
    fn room(&self) -> Point {
        (self.size.0 - 2.0 * MARGIN, self.size.1 - FOOT - self.depth)
    }

    fn page(&mut self) -> &mut Page<'a> {
        self.pages.last_mut().expect("there is always a page")
    }
}
