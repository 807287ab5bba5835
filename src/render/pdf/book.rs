//! The order of a book: its title, a chapter for each set of rules, and the answers.

use std::collections::BTreeSet;

use super::file;
use super::font::Fonts;
use super::grid::{ANSWERS, PUZZLES, Plate};
use super::page::Page;
use super::typesetter::{Paper, Typesetter};
use crate::render::colour::Colour;
use crate::render::vector::Lettering;

const TITLE: Lettering = Lettering { size: 24.0, colour: Colour::BLACK, bold: true };
const HEADING: Lettering = Lettering { size: 16.0, ..TITLE };
const PROSE: Lettering = Lettering::plain(10.0, Colour::BLACK);

/// All its text must be printable.
#[derive(Default)]
pub(crate) struct Book {
    pub title: Option<String>,
    /// Paragraphs that stand for those of every chapter.
    pub rules: Option<Vec<String>>,
    pub paper: Paper,
    pub per_page: Option<usize>,
    pub chapters: Vec<Chapter>,
    pub answers: Vec<Plate>,
}

pub(crate) struct Chapter {
    pub name: String,
    /// In paragraphs.
    pub rules: Vec<String>,
    pub puzzles: Vec<Plate>,
}

impl Book {
    pub fn to_pdf(&self) -> Vec<u8> {
        let fonts = Fonts::new();
        file::write(self.title(), &self.pages(&fonts), self.paper.size(), fonts)
    }

    /// The characters that will not look right.
    pub fn misprinted(&self) -> BTreeSet<char> {
        let (fonts, mut found) = (Fonts::new(), BTreeSet::new());
        for page in self.pages(&fonts) {
            page.for_each_text(&mut |text| found.extend(fonts.of(text.style).misprinted(&text.words)));
        }
        found
    }

    fn title(&self) -> &str {
        match (&self.title, &self.chapters[..]) {
            (Some(title), _) => title,
            (None, [only]) => &only.name,
            (None, _) => "Puzzles",
        }
    }

    fn pages(&self, fonts: &Fonts) -> Vec<Page<'_>> {
        let mut typesetter = Typesetter::new(self.paper, fonts);
        typesetter.paragraph(self.title(), TITLE);
        for (number, chapter) in self.chapters.iter().enumerate() {
            if number > 0 {
                typesetter.turn_page();
            }
            typesetter.bookmark(&chapter.name);
            if chapter.name != self.title() {
                typesetter.paragraph(&chapter.name, HEADING);
            }
            self.rules.as_ref().unwrap_or(&chapter.rules).iter().for_each(|words| typesetter.paragraph(words, PROSE));
            typesetter.plates(&chapter.puzzles, &PUZZLES, self.per_page);
        }
        if !self.answers.is_empty() {
            typesetter.turn_page();
            typesetter.bookmark("Answers");
            typesetter.paragraph("Answers", HEADING);
            typesetter.plates(&self.answers, &ANSWERS, None);
        }
        typesetter.finish(self.title())
    }
}
