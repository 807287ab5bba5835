//! Figures as text. Colour only adds emphasis: everything can be read without it.

mod canvas;
mod lattice;
mod raster;

pub(super) use canvas::draw as draw_scene;
pub(super) use raster::draw as draw_chart;
