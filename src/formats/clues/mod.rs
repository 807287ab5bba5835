//! Reads clue files as people save them, as a stream of puzzles.
//!
//! `lines` decodes the text, `classify` says what each line is, and this module puts rows together
//! into grids. A faulty puzzle becomes one faulty entry, so that those after it keep their places.

mod alphabet;
mod classify;
mod lines;
mod split;

use std::collections::VecDeque;
use std::io::Read;

use crate::diagnostic::{Error, Result, Source, limit, text};
use crate::model::{Array, Value};
use classify::{Classifier, Line};
use lines::Lines;

/// Rows that follow one another without a break are held back until this many grids have gathered.
const MOST_GRIDS_HELD: usize = 1000;

/// A number, or blank.
pub(crate) type Cell = Option<u16>;
/// Some cells, or what is wrong with them.
type Cells = std::result::Result<Vec<Cell>, String>;

/// What a model wants of its clue files.
#[derive(Clone, Default)]
pub(crate) struct Expected {
    /// The rows and columns of the model's own clues.
    pub shape: (usize, usize),
    /// A file may have another shape, and so size the puzzle.
    pub flexible: bool,
    /// The least and greatest clue. Without them, cells are read as in a grid literal.
    pub range: Option<(i64, i64)>,
    /// The model has a parameter `box`, the side of a square box.
    pub has_box: bool,
}

pub(crate) enum Clues {
    Numbers { width: usize, cells: Vec<Cell> },
    Literal(Value),
}

/// One puzzle of a file, or what is wrong with it.
pub(crate) struct Entry {
    /// Where it begins, or where the fault is.
    pub line: usize,
    pub clues: std::result::Result<Clues, String>,
    /// The line of each row, if it was written as a grid.
    pub row_lines: Vec<usize>,
}

impl Clues {
    pub fn value(&self) -> Value {
        match self {
            Clues::Literal(value) => value.clone(),
            Clues::Numbers { width, cells } => {
                let entries =
                    cells.iter().map(|cell| cell.map_or(Value::Blank, |number| Value::Integer(number.into())));
                Array::grid(cells.len() / width.max(&1), *width, entries.collect()).into()
            }
        }
    }
}

/// With the number of its line.
type Row = (usize, Cells);

pub(crate) struct Reader<'a> {
    pub name: String,
    lines: Lines<'a>,
    classifier: Classifier,
    /// The rows since the last break.
    block: Vec<Row>,
    /// Earlier short blocks, which may be the bands of one grid, and the longest one's length.
    bands: Vec<Row>,
    longest_band: usize,
    /// The lines of a grid literal, and the number of the first.
    literal: (String, usize),
    ready: VecDeque<Entry>,
}

impl<'a> Reader<'a> {
    pub fn new(name: &str, input: impl Read + Send + 'a, expected: Expected) -> Reader<'a> {
        let (block, bands, literal, ready) = Default::default();
        Reader {
            name: name.to_owned(),
            lines: Lines::new(input),
            classifier: Classifier::new(expected),
            block,
            bands,
            longest_band: 0,
            literal,
            ready,
        }
    }

    /// Whether the next entry may have to wait for input.
    pub fn may_wait(&self) -> bool {
        self.ready.is_empty() && self.lines.is_drained()
    }

    /// The file's only puzzle.
    pub fn only(mut self) -> Result<Entry> {
        let entry = self.next().unwrap_or_else(|| Err(Error::new(format!("{} holds no puzzle", self.name))))?;
        let second = if entry.clues.is_ok() { self.next().transpose()? } else { None };
        match (&entry, second) {
            (&Entry { line, clues: Err(ref cause), .. }, _) | (_, Some(Entry { line, clues: Err(ref cause), .. })) => {
                Err(Error::new(format!("{}, line {line}: {cause}", self.name)))
            }
            (_, Some(second)) => Err(Error::new(format!(
                "{} holds more than one puzzle: another begins on line {}",
                self.name, second.line
            ))
            .with_help("`csp batch` solves them all")),
            _ => Ok(entry),
        }
    }

    /// Takes in one line. False at the end of the file.
    fn advance(&mut self) -> std::io::Result<bool> {
        let Some((number, line)) = self.lines.next()? else {
            self.end_literal();
            self.end_grid();
            return Ok(false);
        };
        if self.classifier.expected.range.is_none() {
            if line.trim().is_empty() || self.literal.0.len() > limit::FILE_BYTES {
                self.end_literal();
            } else {
                self.literal.1 = if self.literal.0.is_empty() { number } else { self.literal.1 };
                self.literal.0.extend([line, "\n"]);
            }
            return Ok(true);
        }
        match self.classifier.classify(line) {
            Line::Skipped => {}
            Line::Gap => self.end_block(),
            Line::Title => self.end_grid(),
            Line::Puzzle(cells) => {
                self.end_grid();
                let width = self.classifier.expected.shape.1;
                self.ready.push_back(Entry {
                    line: number,
                    clues: cells.map(|cells| Clues::Numbers { width, cells }),
                    row_lines: Vec::new(),
                });
            }
            Line::Row(cells) => {
                self.block.push((number, cells));
                if self.block.len() == MOST_GRIDS_HELD * self.classifier.expected.shape.0.max(1) {
                    self.end_block();
                }
            }
        }
        Ok(true)
    }

    fn end_literal(&mut self) {
        let (text, first) = std::mem::take(&mut self.literal);
        if !text.is_empty() {
            let source = Source::new(&self.name, &text);
            let grid = crate::lang::read_grid(&source.span(0, source.text.len()));
            let line = first + grid.as_ref().err().and_then(Error::line).unwrap_or(1) - 1;
            let clues = grid
                .and_then(|grid| grid.array())
                .map(|grid| Clues::Literal(Array::new(grid.axes.clone(), grid.items.clone()).into()));
            self.ready.push_back(Entry {
                line,
                clues: clues.map_err(|error| error.message().to_owned()),
                row_lines: (first..first + text.lines().count()).collect(),
            });
        }
    }

    fn end_block(&mut self) {
        let (mut block, height) = (std::mem::take(&mut self.block), self.classifier.expected.shape.0.max(1));
        if block.is_empty() {
            return;
        }
        if self.classifier.expected.flexible {
            return self.emit(block);
        }
        // A spreadsheet writes an empty line as a row of empty fields.
        let is_filled = |row: &Row| !row.1.as_ref().is_ok_and(|cells| cells.iter().all(Option::is_none));
        let filled = block.iter().filter(|row| is_filled(row)).count();
        if !block.len().is_multiple_of(height) && filled > 0 && filled.is_multiple_of(height) {
            block.retain(is_filled);
        }
        if self.bands.len() + block.len() > height {
            self.end_bands();
        }
        if block.len() < height {
            self.longest_band = self.longest_band.max(block.len());
            self.bands.append(&mut block);
            // Regular bands that fall a row short must not take in the next grid's first band.
            let slack = if self.longest_band * 2 <= height { self.longest_band / 2 } else { 0 };
            if self.bands.len() + slack >= height {
                self.end_bands();
            }
            return;
        }
        let size = if block.len().is_multiple_of(height) { height } else { block.len() };
        let mut rows = block.into_iter().peekable();
        while rows.peek().is_some() {
            self.emit(rows.by_ref().take(size).collect());
        }
    }

    fn end_bands(&mut self) {
        self.longest_band = 0;
        if !self.bands.is_empty() {
            let rows = std::mem::take(&mut self.bands);
            self.emit(rows);
        }
    }

    fn end_grid(&mut self) {
        self.end_block();
        self.end_bands();
    }

    fn emit(&mut self, rows: Vec<Row>) {
        let (expected, first) = (&self.classifier.expected, rows[0].0);
        let width = rows[0].1.as_ref().map_or(0, Vec::len);
        let fault = rows.iter().find_map(|(line, row)| match row {
            Err(cause) => Some((*line, cause.clone())),
            Ok(cells) if cells.len() != width => {
                Some((*line, format!("this row has {}, but the first has {width}", text::counted(cells.len(), "cell"))))
            }
            Ok(_) => None,
        });
        let fault = fault.or_else(|| match (rows.len(), expected.flexible) {
            (1, true) if expected.shape.0 != 1 => {
                Some((first, format!("one line of {width} cells does not show the grid's shape; write a row per line")))
            }
            (count, false) if count != expected.shape.0 => {
                Some((first, format!("this grid has {}, not {}", text::counted(count, "row"), expected.shape.0)))
            }
            _ => None,
        });
        let row_lines = rows.iter().map(|row| row.0).collect();
        self.ready.push_back(match fault {
            Some((line, cause)) => Entry { line, clues: Err(cause), row_lines },
            None => Entry {
                line: first,
                clues: Ok(Clues::Numbers { width, cells: rows.into_iter().flat_map(|row| row.1).flatten().collect() }),
                row_lines,
            },
        });
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Result<Entry>> {
        while self.ready.is_empty() {
            match self.advance() {
                Ok(true) => {}
                Ok(false) => break,
                Err(cause) => return Some(Err(Error::unreadable(&self.name, &cause))),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
