//! Where the puzzles of a clue file go in a model.

use std::sync::Arc;

use crate::diagnostic::{Error, Result, Source};
use crate::engine::Limits;
use crate::formats::clues::{Entry, Expected};
use crate::lang::Specification;
use crate::model::{Array, Model, Parameter, Value};

/// A model's parameter `clues`, or else its only grid, ready to be replaced.
pub(crate) struct ClueTarget<'a> {
    pub puzzle: &'a Specification,
    pub parameter: Parameter,
    pub expected: Expected,
    /// The model with no clues, if its rules do not depend on them.
    pub template: Option<Model>,
    /// The parameter is a list, which a file gives as one row.
    is_list: bool,
}

impl<'a> ClueTarget<'a> {
    pub fn new(puzzle: &'a Specification) -> Result<ClueTarget<'a>> {
        let survey = puzzle.survey()?;
        let named = |name: &str| {
            survey.parameters.iter().find(|parameter| parameter.outermost && parameter.name.text() == name)
        };
        let parameter = named("clues").or_else(|| only_grid(&survey)).cloned().ok_or_else(|| {
            Error::new("this model has no parameter `clues` for a clue file to fill")
                .with_help("fill another parameter with `--set NAME=@FILE`")
        })?;
        let own_shape = parameter.value.rectangular().map(|array| array.lengths()).unwrap_or_default();
        let flexible = parameter.may_change_shape();
        let lengths = parameter.given_shape.clone().unwrap_or(own_shape);
        let shape = match lengths[..] {
            [length] => (1, length),
            [height, width] => (height, width),
            _ => return Err(Error::new("a clue file can fill only a list or a grid").at(&parameter.name)),
        };
        let blank = Value::from(Array::blank(&lengths)?);
        let template = if parameter.holds_clues() { puzzle.with(&[(&parameter, blank)]).ok() } else { None };
        let entries = parameter.value.rectangular().map(|array| array.items.clone()).unwrap_or_default();
        let range = match &template {
            Some(template) => clue_range(template, &parameter),
            // Without a `given`, nothing says that 0 cannot be a clue.
            None if !parameter.given && are_counts(&entries) => Some((0, 9)),
            None => None,
        };
        let has_text = entries.iter().any(|entry| matches!(entry, Value::Text(_)));
        let expected = Expected { shape, flexible, range, has_box: named("box").is_some(), has_text };
        Ok(ClueTarget { puzzle, parameter, expected, template, is_list: lengths.len() == 1 })
    }

    /// The model with one entry of a file as its clues. Each clue remembers its line.
    pub fn model(&self, file: &str, entry: &Entry, limits: &Limits) -> Result<Model> {
        let mut array = Arc::unwrap_or_clone(entry.clues.as_ref().map_err(Error::new)?.value().array()?);
        let width = array.axes[1].length.max(1);
        let row_line = |row: usize| entry.row_lines.get(row).copied().unwrap_or(entry.line);
        let (mut text, mut places) = (String::new(), Vec::new());
        for (place, cell) in array.items.iter().enumerate() {
            let row = place / width;
            if place % width == 0 {
                text += &"\n".repeat(row_line(row) - if row == 0 { entry.line } else { row_line(row - 1) });
            }
            let word = if cell.is_blank() { ".".to_owned() } else { cell.plain() };
            places.push((text.len(), text.len() + word.len()));
            text.extend([&word, " "]);
        }
        let source = Source::starting_at(file, &text, entry.line);
        array.spans = places.into_iter().map(|(start, end)| source.span(start, end)).collect();
        if self.is_list && array.axes[0].length == 1 {
            array.axes.remove(0);
        }
        self.puzzle.within(&[(&self.parameter, array.into())], limits)
    }
}

/// The parameter that is a grid, if no other is a grid or a list with anything in it.
fn only_grid(survey: &Model) -> Option<&Parameter> {
    let is_filled = |parameter: &&Parameter| parameter.value.array().is_ok_and(|array| !array.items.is_empty());
    let filled: Vec<&Parameter> =
        survey.parameters.iter().filter(|parameter| parameter.outermost).filter(is_filled).collect();
    match filled[..] {
        [only] if only.value.grid().is_ok() => Some(only),
        _ => None,
    }
}

/// Whether there are numbers from 0 up, and nothing else but blanks.
fn are_counts(entries: &[Value]) -> bool {
    let mut clues = entries.iter().filter(|entry| !entry.is_blank()).peekable();
    clues.peek().is_some() && clues.all(|clue| clue.integer().is_ok_and(|number| number >= 0))
}

/// The least and greatest clue, if all are numbers from 0 up.
fn clue_range(template: &Model, parameter: &Parameter) -> Option<(i64, i64)> {
    let number = template.parameters.iter().position(|other| other.name.identity() == parameter.name.identity())?;
    let subjects = template
        .clues
        .iter()
        .filter(|clue| clue.origin.is_some_and(|origin| origin.0 == number) && !clue.subject.is_blank());
    let bounds: Vec<(i64, i64)> =
        subjects.map(|clue| Some(clue.subject.number().ok()?.bounds())).collect::<Option<_>>()?;
    bounds.into_iter().reduce(|one, other| (one.0.min(other.0), one.1.max(other.1))).filter(|range| range.0 >= 0)
}
