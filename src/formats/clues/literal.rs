//! Clues that may be any text, read like the inside of `grid { }` or as a spreadsheet's cells.

use std::collections::VecDeque;

use super::entry::{Clues, Entry, Expected};
use crate::data::{is_decoration, read_cells, read_grid};
use crate::diagnostic::{Error, Result, Source, limit, text};
use crate::model::{Array, Value};

pub(super) struct Literals {
    expected: Expected,
    /// The lines since the last empty one, and their numbers.
    text: String,
    lines: Vec<usize>,
    pub ready: VecDeque<Entry>,
}

impl Literals {
    pub fn new(expected: Expected) -> Literals {
        Literals { expected, text: String::new(), lines: Vec::new(), ready: VecDeque::new() }
    }

    pub fn add(&mut self, number: usize, line: &str) {
        if line.trim().is_empty() && !line.contains('\t') {
            self.end_grid();
        } else if let Some(puzzle) = self.whole_puzzle(line) {
            self.end_grid();
            self.ready.push_back(Entry { line: number, clues: Ok(puzzle), row_lines: Vec::new() });
        } else if self.text.len() <= limit::FILE_BYTES && (line.contains('\t') || !is_decoration(line)) {
            self.text.extend([line, "\n"]);
            self.lines.push(number);
        }
    }

    /// A line with as many cells as the model's own grid. Where that is only an example of some
    /// size, with text in it, such a line is a wide grid's row.
    fn whole_puzzle(&self, line: &str) -> Option<Clues> {
        let expected = &self.expected;
        if !expected.fits_on_a_line() || expected.flexible && expected.has_text || line.len() < expected.cell_count() {
            return None;
        }
        let cells = cells(line).ok()?.items;
        (cells.len() == expected.cell_count()).then(|| clues(expected.shape, cells))
    }

    pub fn end_grid(&mut self) {
        let (text, lines) = (std::mem::take(&mut self.text), std::mem::take(&mut self.lines));
        let Some(&first) = lines.first() else { return };
        let grid = match cells(&text) {
            Ok(grid) => grid,
            Err(error) => {
                let line = error.line().and_then(|line| lines.get(line - 1)).unwrap_or(&first);
                return self.ready.push_back(Entry::faulty(*line, error.message().to_owned()));
            }
        };
        let (rows, width, own_height) = (grid.axes[0].length, grid.axes[1].length, self.expected.shape.0);
        let height = if !self.expected.flexible && rows.is_multiple_of(own_height) { own_height } else { rows };
        if let Some(cause) = self.expected.misfit((height, width)) {
            return self.ready.push_back(Entry::faulty(first, cause));
        }
        for (cells, lines) in grid.items.chunks((height * width).max(1)).zip(lines.chunks(height.max(1))) {
            let clues = Ok(clues((height, width), cells.to_vec()));
            self.ready.push_back(Entry { line: lines[0], clues, row_lines: lines.to_vec() });
        }
    }
}

fn clues((height, width): (usize, usize), cells: Vec<Value>) -> Clues {
    Clues::Literal(Array::grid(height, width, cells).into())
}

fn cells(lines: &str) -> Result<Array> {
    if lines.len() > limit::FILE_BYTES {
        return Err(Error::new(format!("this grid is larger than the limit of {} MB", limit::FILE_BYTES >> 20)));
    }
    if text::is_undecoded(lines) {
        return Err(Error::new(format!("this is not UTF-8 text; {}", text::HOW_TO_SAVE)));
    }
    let source = Source::new("", lines);
    match read_cells(&source) {
        Some(grid) => Ok(grid),
        None => read_grid(&source.whole()),
    }
}
