//! Lines of text and pictures, ready for any medium.

use std::fmt;

use super::figure::{Figure, figures};
use super::place::Panel;
use super::vector::Sheet;
use super::view::View;
use super::{heat_map, terminal};
use crate::diagnostic::{Result, text};
use crate::model::{Clue, Model};
use crate::search::Marginals;

/// Larger values are not drawn just to look for faults in their `show` lines.
const LARGEST_REHEARSED: usize = 10_000;

/// Lines of text, grids, tables and charts, one below another. It is displayed as plain text.
#[derive(Default)]
pub struct Drawing {
    pub(crate) figures: Vec<Figure>,
}

impl Drawing {
    /// Adds a line of text at the bottom.
    pub fn add_line(&mut self, line: impl AsRef<str>) {
        self.figures.push(Figure::line(line.as_ref()));
    }

    /// Adds another drawing at the bottom.
    pub fn append(&mut self, other: Drawing) {
        self.figures.extend(other.figures);
    }

    /// As text with colours for a terminal.
    pub fn to_ansi(&self) -> String {
        self.text(true)
    }

    /// As an SVG document.
    pub fn to_svg(&self) -> String {
        let mut sheet = Sheet::new();
        sheet.add(&self.figures);
        sheet.document()
    }

    /// As parts for a page to lay out: lines of text, and an SVG document for each picture.
    pub fn panels(&self) -> Vec<Panel> {
        let panel = |figure: &Figure| match figure {
            Figure::Line(line) => Panel::Text { text: line.clone() },
            _ => {
                let mut sheet = Sheet::new();
                sheet.add(std::slice::from_ref(figure));
                Panel::Picture { places: std::mem::take(&mut sheet.places), svg: sheet.document() }
            }
        };
        self.figures.iter().map(panel).collect()
    }

    fn text(&self, colour: bool) -> String {
        let draw = |figure: &Figure| match figure {
            Figure::Line(line) => format!("{line}\n"),
            Figure::Scene(scene) => terminal::draw_scene(scene, colour),
            Figure::Chart(chart) => terminal::draw_chart(chart, colour),
        };
        self.figures.iter().map(draw).collect()
    }

    pub(crate) fn of(view: &View<'_>) -> Result<Drawing> {
        Ok(Drawing { figures: figures(view)? })
    }

    pub(crate) fn heat_maps(marginals: &Marginals) -> Result<Drawing> {
        Ok(Drawing { figures: heat_map::figures(marginals)? })
    }

    /// Gives in words the clues that fill no variable, and that no `show` line can have read.
    pub(crate) fn list_undrawn_clues(&mut self, model: &Model) {
        let is_dressed = model.shows.iter().any(|show| !show.options.is_empty());
        let may_be_drawn = |clue: &Clue| match clue.origin.map(|(parameter, _)| &model.parameters[parameter]) {
            _ if clue.placement().is_some_and(|(variable, _)| model.is_visible(variable)) => true,
            Some(parameter) => parameter.shown || parameter.read_by_rules && is_dressed,
            None => is_dressed,
        };
        let undrawn: Vec<usize> = model.supplied_clues().filter(|&clue| !may_be_drawn(&model.clues[clue])).collect();
        if !undrawn.is_empty() {
            self.add_line(format!("No `show` line draws {}:", text::counted(undrawn.len(), "clue")));
        }
        for clue in undrawn {
            let given = model.clues[clue].statement.subject.summary();
            self.add_line(format!("  {}, given to `{given}`", model.describe_clue(clue)));
        }
    }
}

/// Looks for faults in the `show` lines, which should not wait for the end of a search.
pub(crate) fn rehearse(model: &Model) -> Result<()> {
    if !model.shows.is_empty() && model.shows.iter().all(|show| show.value.weight() <= LARGEST_REHEARSED) {
        figures(&View::unsolved(model))?;
    }
    Ok(())
}

impl fmt::Display for Drawing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text(false))
    }
}

impl fmt::Debug for Drawing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Drawing").field(&self.text(false)).finish()
    }
}
