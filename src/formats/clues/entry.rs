//! What a model asks of a clue file, and what it gets.

use crate::diagnostic::text;
use crate::model::{Array, Value};

/// A number, or blank.
pub(crate) type Cell = Option<u16>;

/// The number that stands for `?`.
pub(crate) const UNKNOWN: u16 = u16::MAX;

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
    /// The model's own clues hold text.
    pub has_text: bool,
}

pub(crate) enum Clues {
    Numbers { width: usize, cells: Vec<Cell> },
    Literal(Value),
}

/// One puzzle of a file, or what is wrong with it.
pub(crate) struct Entry {
    /// Where it begins, or where the fault is.
    pub line: usize,
    pub clues: Result<Clues, String>,
    /// The line of each row, if it was written as a grid.
    pub row_lines: Vec<usize>,
}

impl Expected {
    pub(super) fn cell_count(&self) -> usize {
        self.shape.0 * self.shape.1
    }

    /// Whether a line can be a whole puzzle: one of a single row cannot be told from a row.
    pub(super) fn fits_on_a_line(&self) -> bool {
        self.shape.0 > 1
    }

    /// Why a grid of this shape will not do, if it will not.
    pub(super) fn misfit(&self, (height, width): (usize, usize)) -> Option<String> {
        if self.flexible {
            let is_line = height == 1 && self.shape.0 != 1;
            is_line.then(|| format!("one line of {width} cells does not show the grid's shape; write a row per line"))
        } else if width != self.shape.1 {
            Some(format!("this row has {}, not {}", text::counted(width, "cell"), self.shape.1))
        } else {
            (height != self.shape.0)
                .then(|| format!("this grid has {}, not {}", text::counted(height, "row"), self.shape.0))
        }
    }
}

impl Clues {
    pub fn value(&self) -> Value {
        match self {
            Clues::Literal(value) => value.clone(),
            Clues::Numbers { width, cells } => {
                let entries = cells.iter().map(|cell| match *cell {
                    None => Value::Blank,
                    Some(UNKNOWN) => Value::Text("?".into()),
                    Some(number) => Value::Integer(number.into()),
                });
                Array::grid(cells.len() / width.max(&1), *width, entries.collect()).into()
            }
        }
    }
}

impl Entry {
    pub(super) fn faulty(line: usize, cause: String) -> Entry {
        Entry { line, clues: Err(cause), row_lines: Vec::new() }
    }
}
