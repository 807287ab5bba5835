//! Says what one line of a clue file is.

use super::alphabet::{Alphabet, Symbol, Symbols, plain, refusal};
use super::entry::Expected;
use super::split::{DELIMITERS, Split, words};
use crate::diagnostic::text;

/// Sections of a saved game that do not hold the puzzle.
const OTHER_SECTIONS: [&str; 6] = ["state", "pencilmarks", "colours", "colors", "solution", "candidates"];
const COMMENT_MARKS: [&str; 3] = ["#", "//", "%"];
/// A word this long that turns from digits to letters this often is a puzzle in some code.
const SHORTEST_CODE: usize = 16;
const FEWEST_TURNS: usize = 3;

pub(super) enum Line {
    /// A comment or a ruled line, which breaks nothing.
    Skipped,
    Gap,
    Title,
    Row(Symbols),
    Puzzle(Symbols),
    /// A row or not, as the rows around it will show.
    Doubtful(Doubt),
}

pub(super) struct Doubt {
    /// Its number of cells, if it is a row.
    pub width: usize,
    kind: Looks,
}

/// What a doubtful line seems to be.
enum Looks {
    Title(String),
    Comment,
    EmptyFields,
    Dashes,
}

impl Doubt {
    /// What the line is, if it is no row.
    pub fn otherwise(&self) -> Line {
        match self.kind {
            Looks::Title(_) => Line::Title,
            Looks::EmptyFields => Line::Gap,
            Looks::Comment | Looks::Dashes => Line::Skipped,
        }
    }
}

fn doubtful(width: usize, kind: Looks) -> Line {
    Line::Doubtful(Doubt { width, kind })
}

pub(super) struct Classifier {
    pub expected: Expected,
    pub alphabet: Alphabet,
    in_other_section: bool,
    /// The rows still to come under a heading of column numbers, which begin with their own number.
    labelled_rows: usize,
    /// Whether blanks were last written as dashes; `None` before any blank.
    dashes: Option<bool>,
    /// The last line was a title that a spreadsheet has padded with empty fields.
    after_padded_title: bool,
}

impl Classifier {
    pub fn new(expected: Expected) -> Classifier {
        let alphabet = Alphabet::new(&expected);
        Classifier {
            expected,
            alphabet,
            in_other_section: false,
            labelled_rows: 0,
            dashes: None,
            after_padded_title: false,
        }
    }

    pub fn classify(&mut self, line: &str) -> Line {
        if !self.expected.flexible {
            return self.kind_of(line);
        }
        let is_padded = line.ends_with(DELIMITERS);
        if std::mem::take(&mut self.after_padded_title) && is_padded && line.trim_matches(DELIMITERS).is_empty() {
            return Line::Row(Err("this may be a gap below the title or a row of blanks; remove the title".into()));
        }
        let kind = self.kind_of(line);
        self.after_padded_title = is_padded && matches!(kind, Line::Doubtful(Doubt { kind: Looks::Title(_), .. }));
        kind
    }

    fn kind_of(&mut self, line: &str) -> Line {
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
        if self.in_other_section {
            return Line::Skipped;
        }
        if before.trim().is_empty() && !comment.is_empty() && !is_id {
            return self.comment(comment);
        }
        if let Some(symbols) = self.whole_puzzle(&line) {
            return Line::Puzzle(symbols);
        }
        let ((height, width), flexible) = (self.expected.shape, self.expected.flexible);
        let split = Split::new(before, width);
        if split.is_empty(width) {
            return match split.fields.len() {
                _ if !comment.is_empty() => self.words(&line, &Split::new(&line, width)),
                count if flexible && split.is_delimited => doubtful(count, Looks::EmptyFields),
                _ if split.is_barred => Line::Skipped,
                _ => Line::Gap,
            };
        }
        if flexible && split.packed.len() > 1 && split.packed.bytes().all(|byte| byte == b'-') {
            return doubtful(split.packed.len(), Looks::Dashes);
        }
        if self.is_ruled(&split) {
            return Line::Skipped;
        }
        if split.is_heading(width) && (!flexible || self.is_no_row(&split)) {
            self.labelled_rows = if split.fields.len() > width { height } else { 0 };
            return Line::Title;
        }
        // The `//` of a link begins no comment.
        self.take_cells(if before.ends_with(':') { &line } else { before }, split)
    }

    /// Whether some field can be no clue, so that a line which looks like a heading is one.
    fn is_no_row(&self, split: &Split<'_>) -> bool {
        let greatest = self.expected.range.map_or(0, |range| range.1);
        split.fields.iter().any(|field| match self.alphabet.field(field) {
            Some(Symbol::Number(number)) => i64::from(number) > greatest,
            symbol => symbol.is_none(),
        })
    }

    /// A doubtful line as the row that it has proved to be; `None` if it is a rule after all.
    pub fn as_row(&self, doubt: &Doubt) -> Option<Symbols> {
        match &doubt.kind {
            Looks::Dashes if self.dashes == Some(false) => None,
            Looks::Dashes | Looks::EmptyFields => Some(Ok(vec![Symbol::Blank; doubt.width])),
            Looks::Comment => Some(Err("this comment has a row's number of cells; remove it or mend the row".into())),
            Looks::Title(word) => Some(Err(format!(
                "this line has a row's number of cells, but {}; if it is a title, begin it with `#`",
                refusal(word)
            ))),
        }
    }

    /// A comment's mark may be a row's first cell, mistyped or from another alphabet.
    fn comment(&self, comment: &str) -> Line {
        let split = Split::new(comment, self.expected.shape.1);
        let cells = split.packed.replace(['#', '%'], "");
        if self.expected.flexible && !cells.is_empty() && self.alphabet.read_characters(&cells).is_ok() {
            doubtful(split.cell_count(), Looks::Comment)
        } else {
            Line::Skipped
        }
    }

    /// A line that is more words than cells: a title, unless it may be a puzzle or a row.
    fn words(&self, line: &str, split: &Split<'_>) -> Line {
        if let Some(code) = line.split([' ', '\t', ',', ';']).find(|word| self.is_code(word)) {
            let cause = if text::is_undecoded(code) {
                refusal(code)
            } else {
                format!("`{}` is no puzzle in a form that can be read", text::printable(&text::abridged(code, 20)))
            };
            return Line::Puzzle(Err(cause));
        }
        let is_word = split.fields.len() == 1 && split.packed.chars().all(char::is_alphabetic);
        match split.fields.iter().find(|field| self.alphabet.field(field).is_none()) {
            Some(field) if !is_word => doubtful(split.cell_count(), Looks::Title((*field).to_owned())),
            _ => Line::Title,
        }
    }

    /// Whether a word may be a puzzle: a link, a game's id, or as long as one and no plain word.
    fn is_code(&self, word: &str) -> bool {
        let turns = word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic());
        let length = word.chars().count();
        length >= SHORTEST_CODE
            && (turns.count() >= FEWEST_TURNS
                || word.contains("://") && word.contains('?')
                || length == self.expected.cell_count() && !word.chars().all(char::is_alphabetic))
    }

    /// A line that is a puzzle and nothing else: the usual case, which must be quick.
    fn bare_puzzle(&self, line: &str) -> Option<Symbols> {
        let (height, width) = self.expected.shape;
        let is_drawn = || line.starts_with("---") && line.bytes().all(|byte| byte == b'-');
        let may_be =
            line.len() == height * width && self.expected.fits_on_a_line() && !self.in_other_section && !is_drawn();
        may_be.then(|| self.alphabet.read_characters(line)).filter(Result::is_ok)
    }

    /// The name in a line such as `[Puzzle]`.
    fn section<'a>(&self, line: &'a str) -> Option<&'a str> {
        let trimmed = line.trim_matches(|symbol: char| symbol.is_whitespace() || symbol == '\u{feff}');
        let name = trimmed.strip_prefix('[')?.strip_suffix(']')?;
        (name.len() > 3 && name.chars().all(char::is_alphabetic) && !self.alphabet.looks_like_cells(name))
            .then_some(name)
    }

    /// A puzzle written as one word, among ids, ratings and perhaps its solution.
    fn whole_puzzle(&self, line: &str) -> Option<Symbols> {
        if !self.expected.fits_on_a_line() {
            return None;
        }
        let (height, width) = self.expected.shape;
        let is_puzzle = |word: &&str| {
            word.chars().count() == height * width
                && (self.alphabet.looks_like_cells(word) || self.alphabet.is_lettered(word))
                && !word.bytes().all(|byte| b"-+".contains(&byte))
        };
        let found: Vec<Symbols> =
            words(line).filter(is_puzzle).map(|word| self.alphabet.read_characters(word)).collect();
        let is_unsolved = |symbols: &&Symbols| {
            let cells = symbols.as_ref().ok().and_then(|symbols| self.alphabet.clues(symbols.clone()).ok());
            cells.is_none_or(|cells| cells.contains(&None))
        };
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
    fn take_cells(&mut self, line: &str, mut split: Split<'_>) -> Line {
        let is_labelled = self.labelled_rows > 0 && split.fields.len() > self.expected.shape.1;
        if is_labelled {
            split.fields.remove(0);
        }
        let line = if self.holds_cells(&split) { self.read_cells(&split) } else { self.words(line, &split) };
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
        let (width, length) = (self.expected.shape.1, split.packed.len());
        let is_whole = [width, self.expected.cell_count()].contains(&length) || split.has_fields(width);
        split.packed.is_empty()
            || is_whole && self.alphabet.is_lettered(&split.packed) && !split.is_lettering()
            || self.alphabet.looks_like_cells(&split.packed.replace(".0", ""))
            || split.has_fields(width) && readable * 2 >= filled().count()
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
        if self.expected.fits_on_a_line() && split.has_fields(height * width) {
            Line::Puzzle(by_fields(height * width))
        } else if self.expected.fits_on_a_line() && split.has_characters(height * width) {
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
        let side = (2..=8usize).find(|side| self.expected.has_box && side.pow(power) == found);
        let hint =
            side.map_or(String::new(), |side| format!("; for a {0}×{0} grid, add --set box={side}", side * side));
        format!("this {noun} has {}, not {wanted}{hint}", text::counted(found, "cell"))
    }
}
