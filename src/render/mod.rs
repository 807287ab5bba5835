//! Draws what a model shows. One description of each figure feeds the terminal, SVG and PDF.

mod answer_sheet;
mod board;
mod chart;
mod choices;
mod clue_sheet;
mod colour;
mod drawing;
mod exhibit;
mod figure;
mod gantt;
mod heat_map;
mod option_names;
mod options;
#[cfg(feature = "pdf")]
mod pdf;
mod place;
mod route;
mod scene;
mod shapes;
mod spreadsheet;
mod table;
mod terminal;
mod tree;
mod vector;
mod view;

pub(crate) use answer_sheet::{AnswerSheet, Slot, narrowed};
pub(crate) use clue_sheet::{ClueLayer, ClueSheet};
pub use drawing::Drawing;
pub(crate) use drawing::rehearse;
pub use exhibit::Shown;
pub(crate) use exhibit::shown;
pub(crate) use option_names::OPTIONS;
#[cfg(feature = "pdf")]
pub use pdf::Paper;
#[cfg(feature = "pdf")]
pub(crate) use pdf::{Book, Chapter, Plate};
pub use place::{Field, Panel, Place, PlaceKind};
pub(crate) use spreadsheet::csv;
pub(crate) use tree::SearchTree;
#[cfg(feature = "cli")]
pub(crate) use vector::Sheet;
pub(crate) use view::View;
