//! Data files as values: spreadsheets, JSON and grids of characters.
//!
//! A file says too little about its own shape, so it stays [`Data`] until it meets the [`Shape`] of
//! the parameter that it fills.

mod field;
mod file;
mod grid;
mod json;
mod list;
mod matrix;
mod remarks;
mod shape;
mod sheet;
mod table;

pub(crate) use file::Data;
pub(crate) use grid::{is_decoration, read_grid};
pub(crate) use matrix::read_cells;
pub(crate) use remarks::Remarks;
pub(crate) use shape::Shape;
