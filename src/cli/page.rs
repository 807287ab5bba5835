//! Drawings on their way to standard output.

use super::options::Format;
use super::{output, watchdog};
use crate::diagnostic::Result;
use crate::render::{Drawing, Sheet};

/// Text is printed as it comes. One SVG document holds every drawing, so that waits for the end.
pub(super) enum Page {
    Text { colour: bool },
    Svg(Sheet),
}

impl Page {
    pub fn new(format: Format) -> Page {
        match format {
            Format::Svg => Page::Svg(Sheet::new()),
            _ => Page::Text { colour: output::uses_colour(&std::io::stdout()) },
        }
    }

    /// Makes a drawing, and returns what can be printed of it now.
    pub fn add(&mut self, draw: impl FnOnce() -> Result<Drawing>) -> Result<String> {
        watchdog::expect_answer();
        watchdog::while_drawing(|| {
            let drawing = draw()?;
            Ok(match self {
                Page::Text { colour: true } => drawing.to_ansi(),
                Page::Text { colour: false } => drawing.to_string(),
                Page::Svg(sheet) => {
                    sheet.add(&drawing.figures);
                    String::new()
                }
            })
        })
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Page::Text { .. } => Ok(()),
            Page::Svg(sheet) => output::print(&sheet.document()),
        }
    }

    pub fn finish_with(mut self, draw: impl FnOnce() -> Result<Drawing>) -> Result<()> {
        output::print(&self.add(draw)?)?;
        self.finish()
    }
}
