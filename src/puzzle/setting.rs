//! Setting: writing clues on a puzzle's own picture, and so into its source.

use std::sync::Arc;

use super::definition::Puzzle;
use crate::diagnostic::{Error, Result};
use crate::lang::Specification;
use crate::model::literal;
use crate::model::{Array, Constant, Model, Value};
use crate::render::{ClueLayer, ClueSheet, Drawing};

impl Puzzle {
    /// The puzzle as it is set, even if a `require` line fails. Its [panels](Drawing::panels) have a field for each
    /// entry of a grid that fits the board, and of a list that is shown in a margin.
    pub fn clue_sheet(&self) -> Result<Drawing> {
        Ok(sheet(self.specification()?)?.0.drawing)
    }

    /// The source, with a text written in the field of the clue sheet that has this key. An empty text clears it.
    ///
    /// It is an error if the puzzle could not then be drawn.
    pub fn source_with_clue(&self, key: &str, text: &str) -> Result<String> {
        let specification = self.specification()?;
        let (sheet, layers) = self::sheet(specification)?;
        let &(layer, place) = sheet.slots.get(key).ok_or_else(|| Error::new("the board has no such field"))?;
        let ClueLayer { name, array, .. } = &layers[layer];
        let mut items = array.items.clone();
        items[place] = if array.items.iter().any(Value::is_collection) {
            let words = text.split([' ', ',']).filter(|word| !word.is_empty());
            Value::list(words.map(Value::from_cell).collect::<Result<Vec<_>>>()?)
        } else {
            Value::from_cell(text.trim())?
        };
        let token = if text.is_empty() { "." } else { text };
        let is_plain = |token: &str| matches!(token.as_bytes(), [b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z']);
        let source = match specification.literal(name).and_then(|grid| grid.span_of_entry(place)) {
            // One character for another keeps the grid as it was laid out.
            Some(span) if is_plain(span.text()) && is_plain(token) => {
                specification.spliced(span.start, span.end, token)?
            }
            _ => specification.rewritten(name, &literal(&Array::new(array.axes.clone(), items).into())?)?,
        };
        self::sheet(&specification.with_text(&source)?)?;
        Ok(source)
    }

    /// The source, with an expression such as `12` or `read("staff.csv")` as the value of a parameter.
    pub fn source_with_parameter(&self, name: &str, expression: &str) -> Result<String> {
        self.specification()?.rewritten(name, expression)
    }

    /// The name of each parameter, with its value if the source gives it as a plain number or truth value.
    pub fn parameters(&self) -> Result<Vec<(String, Option<Constant>)>> {
        let specification = self.specification()?;
        let value = |name| specification.literal(name).filter(|value| value.code().is_some()).map(Constant::of);
        Ok(specification.parameter_names().into_iter().map(|name| (name.to_owned(), value(name))).collect())
    }
}

fn sheet(specification: &Specification) -> Result<(ClueSheet, Vec<ClueLayer>)> {
    let model = specification.draft()?;
    let layers = layers(specification, &model);
    Ok((ClueSheet::new(&model, &layers)?, layers))
}

/// Those that are given to something come first, since they are the likeliest to be typed.
fn layers(specification: &Specification, model: &Model) -> Vec<ClueLayer> {
    let example = specification.bare_rules().and_then(|rules| rules.survey()).ok();
    let examples = |name: &str| {
        let parameter = example.as_ref()?.parameters.iter().rfind(|parameter| parameter.name.text() == name)?;
        Some(parameter.value.grid().ok()?.array.items.clone())
    };
    let mut layers = Vec::new();
    for (name, grid) in specification.given_grids() {
        let layer = |array| ClueLayer { name: name.to_owned(), array, parameter: None, examples: Vec::new() };
        layers.extend(grid.array().map(layer));
    }
    let mut parameters: Vec<_> = model.parameters.iter().enumerate().filter(|(_, own)| own.outermost).collect();
    parameters.sort_by_key(|(_, parameter)| !parameter.given);
    for (place, parameter) in parameters {
        let arrays = match (&parameter.value, &parameter.given_shape) {
            (Value::Blank, Some(shape)) => Array::blank(shape).map(Arc::new).into_iter().collect(),
            // Rows of one length may be a grid, or the runs in the margin of a nonogram.
            (Value::Array(array), _) => [Arc::clone(array)].into_iter().chain(array.unnested().map(Arc::new)).collect(),
            _ => Vec::new(),
        };
        let name = parameter.name.text();
        for array in arrays.into_iter().filter(|array| array.axes.iter().all(|axis| axis.enumeration.is_none())) {
            let examples = examples(name).unwrap_or_default();
            layers.push(ClueLayer { name: name.to_owned(), array, parameter: Some(place), examples });
        }
    }
    layers
}
