//! A book of puzzles as PDF: `book` says what goes where, `typesetter` fills the pages, and `file` writes them.

mod book;
mod file;
mod font;
mod grid;
mod objects;
mod page;
mod typesetter;

pub(crate) use book::{Book, Chapter};
pub(crate) use grid::Plate;
pub use typesetter::Paper;
