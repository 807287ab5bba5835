//! Says what one line of a clue file is.

use super::alphabet::{Alphabet, plain};
use super::split::{Split, words};
use super::{Cells, Expected};
use crate::diagnostic::text;

/// Sections of a saved game that do not hold the puzzle.
const OTHER_SECTIONS: [&str; 6] = ["state", "pencilmarks", "colours", "colors", "solution", "candidates"];
const COMMENT_MARKS: [&str; 3] = ["#", "//", "%"];

pub(super) enum Line {
    /// A comment or a ruled line, which breaks nothing.
    Skipped,
    Gap,
    Title,
    Row(Cells),
    Puzzle(Cells),
}

pub(super) struct Classifier {
    pub expected: Expected,
    alphabet: Alphabet,
    in_other_section: bool,
    /// The rows still to come under a heading of column numbers, which begin with their own number.
    labelled_rows: usize,
    /// Whether blanks were last written as dashes; `None` before any blank.
    dashes: Option<bool>,
}

impl Classifier {
    pub fn new(expected: Expected) -> Classifier {
        let alphabet = Alphabet::new(expected.range.unwrap_or((0, 0)));
        Classifier { expected, alphabet, in_other_section: false, labelled_rows: 0, dashes: None }
    }

    pub fn classify(&mut self, line: &str) -> Line {
        if let Some(cells) = self.bare_puzzle(line) {
            return Line::Puzzle(cells);
        }
        if let Some(section) = self.section(line) {
            self.in_other_section = OTHER_SECTIONS.contains(&section.to_lowercase().as_str());
            return Line::Title;
        }
        // A full-width form becomes an ASCII character that may itself stand for another.
        let line: String = line.chars().map(plain).map(plain).collect();
        // A comment may follow cells, and a puzzle may follow an id such as `#12`.
        let (before, comment) =
            line.split_at(COMMENT_MARKS.iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len()));
        let is_id =
            comment.strip_prefix('#').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()));
        if self.in_other_section || before.trim().is_empty() && !comment.is_empty() && !is_id {
            return Line::Skipped;
        }
        if let Some(cells) = self.whole_puzzle(&line) {
            return Line::Puzzle(cells);
        }
        let (height, width) = self.expected.shape;
        match Split::new(before, width) {
            split if split.is_empty(width) && split.is_barred => Line::Skipped,
            split if split.is_empty(width) && comment.is_empty() => Line::Gap,
            split if split.is_empty(width) => Line::Title,
            split if self.is_ruled(&split) => Line::Skipped,
            split if split.is_heading(width) => {
                self.labelled_rows = if split.fields.len() > width { height } else { 0 };
                Line::Title
            }
            split => self.take_cells(split),
        }
    }

    /// A line that is a puzzle and nothing else: the usual case, which must be quick.
    fn bare_puzzle(&self, line: &str) -> Option<Cells> {
        let (height, width) = self.expected.shape;
        let is_drawn = || line.starts_with("---") && line.bytes().all(|byte| byte == b'-');
        let may_be = line.len() == height * width && self.fits_on_a_line() && !self.in_other_section && !is_drawn();
        may_be.then(|| self.alphabet.read_characters(line)).filter(Result::is_ok)
    }

    /// The name in a line such as `[Puzzle]`.
    fn section<'a>(&self, line: &'a str) -> Option<&'a str> {
        let trimmed = line.trim_matches(|symbol: char| symbol.is_whitespace() || symbol == '\u{feff}');
        let name = trimmed.strip_prefix('[')?.strip_suffix(']')?;
        (name.len() > 3 && name.chars().all(char::is_alphabetic) && !self.alphabet.looks_like_cells(name))
            .then_some(name)
    }

    /// A puzzle of one row cannot be told from a row.
    fn fits_on_a_line(&self) -> bool {
        self.expected.shape.0 > 1
    }

    /// A puzzle written as one word, among ids, ratings and perhaps its solution.
    fn whole_puzzle(&self, line: &str) -> Option<Cells> {
        let (height, width) = self.expected.shape;
        let is_puzzle = |word: &&str| {
            word.chars().count() == height * width
                && self.alphabet.looks_like_cells(word)
                && !word.bytes().all(|byte| b"-+".contains(&byte))
        };
        let found: Vec<Cells> = words(line)
            .filter(|_| self.fits_on_a_line())
            .filter(is_puzzle)
            .map(|word| self.alphabet.read_characters(word))
            .collect();
        let is_unsolved = |cells: &&Cells| !cells.as_ref().is_ok_and(|cells| cells.iter().all(Option::is_some));
        let is_broken = |word: &str| {
            word.len() * 2 > height * width
                && word.len() > 2 * width
                && self.alphabet.looks_like_cells(word)
                && word.contains(['.', '0'])
        };
        match (found.iter().filter(is_unsolved).count(), words(line).find(|word| is_broken(word))) {
            (2.., _) => Some(Err("this line holds more than one puzzle".to_owned())),
            (1, _) => found.iter().find(is_unsolved).cloned(),
            (0, Some(word)) if !self.expected.flexible && word.chars().count() != height * width => {
                Some(Err(self.wrong_puzzle(word.chars().count())))
            }
            _ => found.into_iter().next(),
        }
    }

    /// A line such as `---+---`, unless it is a row whose blanks are dashes.
    fn is_ruled(&self, Split { fields, packed, is_barred, .. }: &Split<'_>) -> bool {
        let width = self.expected.shape.1;
        let looks_ruled = packed.len() > 1
            && packed.contains(['-', '='])
            && packed.chars().all(|symbol| "-+=*.".contains(symbol))
            && !packed.contains("..");
        let is_row = packed.len() == width
            && !packed.contains(['+', '='])
            && (self.dashes.unwrap_or(!is_barred) || fields.len() == width && !is_barred);
        looks_ruled && !is_row
    }

    /// Reads a line that may hold cells, and remembers what a row says about the rows to come.
    fn take_cells(&mut self, mut split: Split<'_>) -> Line {
        let is_labelled = self.labelled_rows > 0 && split.fields.len() > self.expected.shape.1;
        if is_labelled {
            split.fields.remove(0);
        }
        let line = if self.holds_cells(&split) { self.read_cells(&split) } else { Line::Title };
        if matches!(line, Line::Row(_)) {
            self.labelled_rows -= usize::from(is_labelled);
            let has_other_blanks = split.packed.contains(['.', '0', '_']);
            self.dashes =
                split.packed.contains('-').then_some(true).or(self.dashes).or(has_other_blanks.then_some(false));
        }
        line
    }

    /// Whether a line is more cells than words.
    fn holds_cells(&self, split: &Split<'_>) -> bool {
        let filled = || split.fields.iter().filter(|field| !field.is_empty());
        let readable = filled().filter(|field| self.alphabet.field(field).is_some()).count();
        split.packed.is_empty()
            || self.alphabet.looks_like_cells(&split.packed.replace(".0", ""))
            || split.has_fields(self.expected.shape.1) && readable * 2 >= filled().count()
    }

    /// The first reading that gives a whole puzzle or a row.
    fn read_cells(&self, split: &Split<'_>) -> Line {
        let (Split { fields, packed, .. }, (height, width)) = (split, self.expected.shape);
        let by_fields = |count: usize| self.alphabet.read_fields(&fields[..count]);
        let by_characters = || self.alphabet.read_characters(packed);
        if self.expected.flexible {
            let is_separated = fields.len() > 1 && (split.is_delimited || !split.is_barred || split.has_short_fields());
            return Line::Row(if is_separated { by_fields(fields.len()) } else { by_characters() });
        }
        let length = packed.chars().count();
        let is_one_digit_each = self.expected.range.is_some_and(|range| range.1 < 10) || fields.len() * 2 <= width;
        if self.fits_on_a_line() && split.has_fields(height * width) {
            Line::Puzzle(by_fields(height * width))
        } else if self.fits_on_a_line() && split.has_characters(height * width) {
            Line::Puzzle(by_characters())
        } else if split.has_fields(width) && !(length == width && fields[0].len() == width) {
            Line::Row(by_fields(width))
        } else if split.has_characters(width) && is_one_digit_each {
            Line::Row(by_characters())
        } else if length.max(fields.len()) * 2 <= width && packed.bytes().all(|byte| byte.is_ascii_digit()) {
            // A puzzle's number, on a line of its own.
            Line::Title
        } else {
            match if split.has_short_fields() { fields.len() } else { length } {
                count if count > 3 * width => Line::Puzzle(Err(self.wrong_puzzle(count))),
                count => Line::Row(Err(self.wrong_size("row", count, width, 2))),
            }
        }
    }

    fn wrong_puzzle(&self, found: usize) -> String {
        self.wrong_size("puzzle", found, self.expected.shape.0 * self.expected.shape.1, 4)
    }

    /// In a sudoku, the size would be the side of a box to this power.
    fn wrong_size(&self, noun: &str, found: usize, wanted: usize, power: u32) -> String {
        let side = (2..=8usize).find(|side| side.pow(power) == found).filter(|_| self.expected.has_box);
        let hint =
            side.map_or(String::new(), |side| format!("; for a {0}×{0} grid, add --set box={side}", side * side));
        format!("this {noun} has {}, not {wanted}{hint}", text::counted(found, "cell"))
    }
}
