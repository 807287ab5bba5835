//! Draws what a model shows. One description of a picture feeds both renderers.

mod figure;
mod options;
mod picture;
mod svg;
mod terminal;
mod view;

pub(crate) use figure::{Figure, figures};
pub(crate) use svg::svg;
pub(crate) use terminal::text;
pub(crate) use view::View;
