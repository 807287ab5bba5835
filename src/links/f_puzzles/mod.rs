//! The links of f-puzzles, which SudokuPad also opens: a variant sudoku as compressed JSON.

mod kinds;
mod lz_string;
mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

pub(super) const SITE: &str = "f-puzzles";
