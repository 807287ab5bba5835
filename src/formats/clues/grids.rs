//! Puts the rows of a clue file together into grids.

use std::collections::VecDeque;

use super::alphabet::{Symbol, Symbols};
use super::classify::{Classifier, Doubt, Line};
use super::entry::{Clues, Entry, Expected};
use crate::diagnostic::text;

/// Rows that follow one another without a break are held back until this many grids have gathered.
const MOST_GRIDS_HELD: usize = 1000;

/// With the number of its line.
type Row = (usize, Symbols);

pub(super) struct Grids {
    classifier: Classifier,
    /// The rows since the last break.
    block: Vec<Row>,
    /// The lines just before a block, which prove to be rows if it is as wide as they are.
    doubts: Vec<(usize, Doubt)>,
    /// Earlier short blocks, which may be the bands of one grid, and the longest one's length.
    bands: Vec<Row>,
    longest_band: usize,
    pub ready: VecDeque<Entry>,
}

impl Grids {
    pub fn new(expected: Expected) -> Grids {
        Grids {
            classifier: Classifier::new(expected),
            block: Vec::new(),
            doubts: Vec::new(),
            bands: Vec::new(),
            longest_band: 0,
            ready: VecDeque::new(),
        }
    }

    fn expected(&self) -> &Expected {
        &self.classifier.expected
    }

    fn height(&self) -> usize {
        self.expected().shape.0.max(1)
    }

    pub fn add(&mut self, number: usize, line: &str) {
        let line = self.classifier.classify(line);
        self.take(number, line);
    }

    fn take(&mut self, number: usize, line: Line) {
        match line {
            Line::Skipped => {}
            Line::Gap => self.end_block(),
            Line::Title => self.end_grid(),
            Line::Puzzle(symbols) => {
                self.end_grid();
                let entry = match symbols {
                    Ok(symbols) => self.entry(number, symbols, self.expected().shape.1, Vec::new()),
                    Err(cause) => Entry::faulty(number, cause),
                };
                self.ready.push_back(entry);
            }
            Line::Row(symbols) => self.add_row(number, symbols),
            Line::Doubtful(doubt) => self.weigh(number, doubt),
        }
    }

    fn add_row(&mut self, number: usize, symbols: Symbols) {
        for (line, doubt) in std::mem::take(&mut self.doubts) {
            if symbols.as_ref().is_ok_and(|symbols| symbols.len() == doubt.width) {
                self.block.extend(self.classifier.as_row(&doubt).map(|row| (line, row)));
            }
        }
        self.block.push((number, symbols));
        if !self.expected().flexible && self.block.len() == MOST_GRIDS_HELD * self.height() {
            self.end_block();
        }
    }

    /// A doubtful line is a row if it is as wide as the rows that it touches. Where grids have one
    /// height, a missing first row shows itself, so only a grid that is under way can claim the line.
    fn weigh(&mut self, number: usize, doubt: Doubt) {
        let width = self.block.iter().find_map(|(_, row)| row.as_ref().ok()).map(Vec::len);
        let has_room = self.expected().flexible
            || !self.block.len().is_multiple_of(self.height())
                && self.block.last().is_some_and(is_filled)
                && !self.block.iter().filter(|row| is_filled(row)).count().is_multiple_of(self.height());
        if has_room && width == Some(doubt.width) {
            self.block.extend(self.classifier.as_row(&doubt).map(|row| (number, row)));
            return;
        }
        if !self.block.is_empty() || !self.expected().flexible {
            self.take(number, doubt.otherwise());
        }
        if self.block.is_empty() && self.expected().flexible {
            self.doubts.push((number, doubt));
        }
    }

    fn end_block(&mut self) {
        self.doubts.clear();
        let (mut block, height) = (std::mem::take(&mut self.block), self.height());
        if block.is_empty() {
            return;
        }
        if self.expected().flexible {
            return self.emit(block);
        }
        // A spreadsheet writes an empty line as a row of empty fields.
        let filled = block.iter().filter(|row| is_filled(row)).count();
        if !block.len().is_multiple_of(height) && filled > 0 && filled.is_multiple_of(height) {
            block.retain(is_filled);
        }
        if self.bands.len() + block.len() > height {
            self.end_bands();
        }
        if block.len() < height {
            return self.add_band(block);
        }
        let size = if block.len().is_multiple_of(height) { height } else { block.len() };
        let mut rows = block.into_iter().peekable();
        while rows.peek().is_some() {
            self.emit(rows.by_ref().take(size).collect());
        }
    }

    fn add_band(&mut self, mut band: Vec<Row>) {
        self.longest_band = self.longest_band.max(band.len());
        self.bands.append(&mut band);
        // Regular bands that fall a row short must not take in the next grid's first band.
        let slack = if self.longest_band * 2 <= self.height() { self.longest_band / 2 } else { 0 };
        if self.bands.len() + slack >= self.height() {
            self.end_bands();
        }
    }

    fn end_bands(&mut self) {
        self.longest_band = 0;
        if !self.bands.is_empty() {
            let rows = std::mem::take(&mut self.bands);
            self.emit(rows);
        }
    }

    pub fn end_grid(&mut self) {
        self.end_block();
        self.end_bands();
    }

    fn emit(&mut self, rows: Vec<Row>) {
        let entry = self.grid(rows).unwrap_or_else(|(line, cause)| Entry::faulty(line, cause));
        self.ready.push_back(entry);
    }

    fn grid(&self, rows: Vec<Row>) -> Result<Entry, (usize, String)> {
        let (first, width) = (rows[0].0, rows[0].1.as_ref().map_or(0, Vec::len));
        let (mut symbols, mut row_lines) = (Vec::new(), Vec::new());
        for (line, row) in rows {
            let row = row.map_err(|cause| (line, cause))?;
            if row.len() != width {
                let cells = text::counted(row.len(), "cell");
                return Err((line, format!("this row has {cells}, but the first has {width}")));
            }
            symbols.extend(row);
            row_lines.push(line);
        }
        match self.expected().misfit((row_lines.len(), width)) {
            Some(cause) => Err((first, cause)),
            None => Ok(self.entry(first, symbols, width, row_lines)),
        }
    }

    fn entry(&self, line: usize, symbols: Vec<Symbol>, width: usize, row_lines: Vec<usize>) -> Entry {
        match self.classifier.alphabet.clues(symbols) {
            Ok(cells) => Entry { line, clues: Ok(Clues::Numbers { width, cells }), row_lines },
            Err((place, cause)) => Entry::faulty(row_lines.get(place / width).copied().unwrap_or(line), cause),
        }
    }
}

fn is_filled((_, row): &Row) -> bool {
    !row.as_ref().is_ok_and(|row| row.iter().all(|&symbol| symbol == Symbol::Blank))
}
