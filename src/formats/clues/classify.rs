//! Says what one line of a clue file is.

use super::{Cell, Expected};
use crate::diagnostic::text;

type Cells = Result<Vec<Cell>, String>;

pub(super) enum Line {
    /// A comment or a rule, which breaks nothing.
    Skipped,
    Gap,
    Title,
    Row(Cells),
    Puzzle(Cells),
}

/// What a character or a field means, if anything.
type Meaning = Option<Cell>;

const DELIMITERS: [char; 3] = ['\t', ';', ','];

pub(super) struct Classifier {
    pub expected: Expected,
    meanings: [Meaning; 128],
    /// Inside a section such as `[State]`, which is not the puzzle.
    skipping: bool,
    /// The rows still to come under a heading of column numbers, which begin with their own number.
    labelled_rows: usize,
    /// Whether blanks were last written as dashes; `None` before any blank.
    dashes: Option<bool>,
}

/// Plain ASCII for what word processors and drawing characters make of it.
fn plain(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        '│' | '┃' | '║' | '┆' | '┊' | '╎' | '╏' | '¦' | '!' => '|',
        '─' | '━' | '═' | '┄' | '┈' | '╌' | '╍' | '–' | '—' | '−' => '-',
        '\u{2500}'..='\u{257f}' => '+',
        '·' | '•' | '・' | '。' | '□' => '.',
        '、' => ',',
        '"' | '\'' | '“' | '”' | '‘' | '’' | '`' | '(' | ')' | '[' | ']' | '{' | '}' | '\u{feff}' | '\u{200b}'
        | '\u{1a}' => ' ',
        _ if character.is_whitespace() && character != '\t' => ' ',
        _ => character,
    }
}

impl Classifier {
    pub fn new(expected: Expected) -> Classifier {
        let (least, greatest) = expected.range.unwrap_or((0, 0));
        let meaning = |byte: usize| match (byte as u8 as char, (byte as u8 as char).to_digit(36).map(i64::from)) {
            ('.' | '_' | '*' | '-', _) => Some(None),
            ('0', _) if least > 0 => Some(None),
            ('x' | 'X', _) if greatest < 33 => Some(None),
            (_, Some(number)) if number < 10 || number <= greatest => Some(Some(number as u16)),
            _ => None,
        };
        Classifier { meanings: std::array::from_fn(meaning), expected, skipping: false, labelled_rows: 0, dashes: None }
    }

    #[inline]
    fn character(&self, character: char) -> Meaning {
        self.meanings.get(character as usize).copied().flatten()
    }

    /// A number may come from a spreadsheet as `7.0`.
    fn field(&self, field: &str) -> Meaning {
        let digits = field.strip_suffix(".0").filter(|digits| !digits.is_empty()).unwrap_or(field);
        match (digits.parse::<u16>(), field.chars().next()) {
            (_, None) => Some(None),
            (Ok(number @ 0..10), _) => self.character(char::from(b'0' + number as u8)),
            (Ok(number), _) => Some(Some(number)),
            _ if field.bytes().all(|byte| byte == b'.') || field.bytes().all(|byte| byte == b'_') => Some(None),
            (_, Some(only)) => self.character(only).filter(|_| field.len() == 1),
        }
    }

    fn read_characters(&self, text: &str) -> Cells {
        let mut cells = Vec::with_capacity(text.len());
        for symbol in text.chars() {
            cells.push(
                self.character(symbol).ok_or_else(|| {
                    format!("`{}` is neither a clue nor a blank", text::printable(&symbol.to_string()))
                })?,
            );
        }
        Ok(cells)
    }

    fn read_fields(&self, fields: &[&str]) -> Cells {
        let refusal =
            |field: &str| format!("`{}` is neither a clue nor a blank", text::printable(&text::abridged(field, 20)));
        fields.iter().map(|field| self.field(field).ok_or_else(|| refusal(field))).collect()
    }

    /// Whether most of a text could be cells, and some of it is digits or blanks.
    fn looks_like_cells(&self, text: &str) -> bool {
        let count = |test: &dyn Fn(char) -> bool| text.chars().filter(|&symbol| test(symbol)).count();
        let length = text.chars().count();
        count(&|symbol| self.character(symbol).is_some()) * 4 >= length * 3
            && count(&|symbol| !symbol.is_alphabetic() || matches!(symbol, 'x' | 'X')) * 4 >= length
    }

    pub fn classify(&mut self, line: &str) -> Line {
        let (height, width) = self.expected.shape;
        let is_drawn = || line.starts_with("---") && line.bytes().all(|byte| byte == b'-');
        if line.len() == height * width
            && !self.skipping
            && !is_drawn()
            && self.fits_on_a_line()
            && let Ok(cells) = self.read_characters(line)
        {
            return Line::Puzzle(Ok(cells));
        }
        let trimmed = line.trim_matches(|symbol: char| symbol.is_whitespace() || symbol == '\u{feff}');
        if let Some(section) = trimmed
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .filter(|name| name.len() > 3 && name.chars().all(char::is_alphabetic) && !self.looks_like_cells(name))
        {
            self.skipping = ["state", "pencilmarks", "colours", "colors", "solution", "candidates"]
                .contains(&section.to_lowercase().as_str());
            return Line::Title;
        }
        let line: String = line.chars().map(plain).map(plain).collect();
        if self.skipping {
            return Line::Skipped;
        }
        // A comment may follow cells, and a puzzle may follow an id such as `#12`.
        let (before, comment) =
            line.split_at(["#", "//", "%"].iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len()));
        let is_id =
            comment.strip_prefix('#').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()));
        if before.trim().is_empty() && !comment.is_empty() && !is_id {
            return Line::Skipped;
        }
        match self.whole_puzzle(&line) {
            Some(cells) => Line::Puzzle(cells),
            None => self.classify_cells(before, &line),
        }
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
                && self.looks_like_cells(word)
                && !word.bytes().all(|byte| b"-+".contains(&byte))
        };
        let found: Vec<Cells> = words(line)
            .filter(|_| self.fits_on_a_line())
            .filter(is_puzzle)
            .map(|word| self.read_characters(word))
            .collect();
        let is_unsolved = |cells: &&Cells| !cells.as_ref().is_ok_and(|cells| cells.iter().all(Option::is_some));
        let is_broken = |word: &str| {
            word.len() * 2 > height * width
                && word.len() > 2 * width
                && self.looks_like_cells(word)
                && word.contains(['.', '0'])
        };
        match (found.iter().filter(is_unsolved).count(), words(line).find(|word| is_broken(word))) {
            (2.., _) => Some(Err("this line holds more than one puzzle".to_owned())),
            (1, _) => found.iter().find(is_unsolved).cloned(),
            (0, Some(word)) if !self.expected.flexible && word.chars().count() != height * width => {
                Some(Err(self.wrong_size(word.chars().count(), height * width, 2)))
            }
            _ => found.into_iter().next(),
        }
    }

    fn classify_cells(&mut self, line: &str, with_comment: &str) -> Line {
        let (height, width) = self.expected.shape;
        let packed: String = line.chars().filter(|&symbol| !is_separator(symbol)).collect();
        let fields = fields(line, width);
        if packed.is_empty() && fields.len() < width.max(2)
            || packed.is_empty() && !line.contains(DELIMITERS) && fields.len() != width
        {
            return if line.contains('|') {
                Line::Skipped
            } else if with_comment.len() > line.len() {
                Line::Title
            } else {
                Line::Gap
            };
        }
        let is_row_sized = packed.len() == width && !packed.contains(['+', '=']);
        let is_rule = packed.len() > 1
            && packed.contains(['-', '='])
            && packed.chars().all(|symbol| "-+=*.".contains(symbol))
            && !packed.contains("..");
        if is_rule
            && !(is_row_sized && self.dashes.unwrap_or(!line.contains('|')))
            && !(fields.len() == width && is_row_sized && !line.contains('|'))
        {
            return Line::Skipped;
        }
        if self.is_heading(&fields) {
            self.labelled_rows = if fields.len() > width { height } else { 0 };
            return Line::Title;
        }
        let is_data = packed.is_empty() || self.looks_like_cells(&packed.replace(".0", ""));
        let labelled = self.labelled_rows > 0 && fields.len() > width;
        let fields = &fields[usize::from(labelled)..];
        // Spreadsheets pad rows with empty fields.
        let fits = |size: usize| fields.len() >= size && fields[size..].iter().all(|field| field.is_empty());
        let (length, has_gaps) = (
            packed.chars().count(),
            fields.iter().rev().skip_while(|field| field.is_empty()).any(|field| field.is_empty()),
        );
        let is_mostly_row = fits(width)
            && fields
                .iter()
                .filter(|field| !field.is_empty())
                .map(|field| if self.field(field).is_some() { 1 } else { -1 })
                .sum::<i32>()
                >= 0;
        let row = match () {
            () if !is_data && !is_mostly_row => {
                return Line::Title;
            }

            () if self.expected.flexible
                && fields.len() > 1
                && (line.contains(DELIMITERS)
                    || !line.contains('|')
                    || fields.iter().all(|field| field.len() <= 2)) =>
            {
                self.read_fields(fields)
            }
            () if self.expected.flexible => self.read_characters(&packed),
            () if height > 1 && fields.len() >= height * width && fits(height * width) => {
                return Line::Puzzle(self.read_fields(&fields[..height * width]));
            }
            () if height > 1 && length == height * width && !has_gaps => {
                return Line::Puzzle(self.read_characters(&packed));
            }
            () if fits(width) && !(length == width && fields[0].len() == width) => self.read_fields(&fields[..width]),
            () if length == width
                && !has_gaps
                && (self.expected.range.is_some_and(|range| range.1 < 10) || fields.len() * 2 <= width) =>
            {
                self.read_characters(&packed)
            }
            () if length.max(fields.len()) * 2 <= width && packed.bytes().all(|byte| byte.is_ascii_digit()) => {
                return Line::Title;
            }
            () => {
                let count = if fields.iter().all(|field| field.len() <= 2) { fields.len() } else { length };
                if count > 3 * width {
                    return Line::Puzzle(Err(self.wrong_size(count, height * width, 2)));
                }
                Err(self.wrong_size(count, width, 1))
            }
        };
        self.labelled_rows -= usize::from(labelled);
        self.dashes = if packed.contains('-') {
            Some(true)
        } else {
            self.dashes.or(packed.contains(['.', '0', '_']).then_some(false))
        };
        Line::Row(row)
    }

    /// Column labels over a grid: `,1,2,3…`, or letters.
    fn is_heading(&self, fields: &[&str]) -> bool {
        let width = self.expected.shape.1;
        let fields = &fields[..fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)];
        let counts_from = |first: usize| {
            fields[1..].iter().zip(first..).all(|(field, number)| field.trim_end_matches(".0").parse() == Ok(number))
        };
        let is_lettered =
            || fields[1..].iter().zip('a'..).all(|(field, letter)| field.eq_ignore_ascii_case(&letter.to_string()));
        fields.len() == width + 1
            && width > 1
            && fields[0].parse::<u16>().is_err()
            && (counts_from(0) || counts_from(1) || is_lettered())
    }

    /// For a row (one dimension) or a whole puzzle (two).
    fn wrong_size(&self, found: usize, wanted: usize, dimensions: u32) -> String {
        let side = (2..=8usize).find(|side| side.pow(2 * dimensions) == found).filter(|_| self.expected.has_box);
        let hint =
            side.map_or(String::new(), |side| format!("; for a {0}×{0} grid, add --set box={side}", side * side));
        format!(
            "this {} has {}, not {wanted}{hint}",
            if dimensions == 1 { "row" } else { "puzzle" },
            text::counted(found, "cell")
        )
    }
}

fn is_separator(symbol: char) -> bool {
    matches!(symbol, ' ' | '\t' | ',' | ';' | ':' | '|')
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|symbol| is_separator(symbol) || matches!(symbol, '#' | '=')).filter(|word| !word.is_empty())
}

/// The fields between delimiters, or between bars if those frame each cell; else the words.
fn fields(line: &str, width: usize) -> Vec<&str> {
    let trim = |field| str::trim_matches(field, [' ', '\t', '|']);
    let single = |fields: &Vec<&str>| fields.iter().all(|field| !field.contains([' ', '\t']));
    let delimiter = DELIMITERS
        .into_iter()
        .rev()
        .max_by_key(|&delimiter| line.matches(delimiter).count())
        .filter(|&delimiter| line.contains(delimiter));
    let delimited = delimiter.map(|delimiter| {
        let is_plain_list = line.split(delimiter).count() > width
            && line.split(delimiter).filter(|field| field.trim() == "|").count() > 0;
        line.split(delimiter).filter(|field| !is_plain_list || field.trim() != "|").map(trim).collect()
    });
    let framed = line.trim().strip_prefix('|').and_then(|inner| inner.strip_suffix('|')).unwrap_or(line);
    let barred =
        Some(framed.split('|').map(trim).collect::<Vec<_>>()).filter(|fields| fields.len() == width && width > 1);
    delimited.filter(single).or(barred.filter(single)).unwrap_or_else(|| words(line).collect())
}
