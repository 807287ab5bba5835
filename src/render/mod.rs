//! Draws what a model shows. One description of each figure feeds both the terminal and SVG.

mod board;
mod chart;
mod colour;
mod drawing;
mod exhibit;
mod figure;
mod gantt;
mod heat_map;
mod options;
mod route;
mod scene;
mod shapes;
mod spreadsheet;
mod svg;
mod table;
mod terminal;
mod view;

pub use drawing::Drawing;
pub(crate) use drawing::rehearse;
pub use exhibit::Shown;
pub(crate) use exhibit::shown;
pub(crate) use spreadsheet::csv;
#[cfg(feature = "cli")]
pub(crate) use svg::Sheet;
pub(crate) use view::View;
