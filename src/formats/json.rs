//! The objects of `--format json`.

use serde_json::{Map, Value as Json, json};

use crate::diagnostic::Span;
use crate::model::{Axis, Model, Value};

pub(crate) fn constant(value: &Value) -> Json {
    match value {
        Value::Blank => Json::Null,
        Value::Boolean(truth) => (*truth).into(),
        Value::Integer(number) => (*number).into(),
        Value::Text(text) => (**text).into(),
        Value::Array(array) => nested(&array.axes, &mut array.items.iter().map(constant)),
        other => other.to_string().into(),
    }
}

fn nested(axes: &[Axis], entries: &mut dyn Iterator<Item = Json>) -> Json {
    match axes.split_first() {
        None => entries.next().unwrap_or_default(),
        Some((axis, inner)) => (0..axis.length).map(|_| nested(inner, entries)).collect(),
    }
}

/// Each visible variable by name. One whose name a later file took over gets a `'` after it.
pub(crate) fn solution(model: &Model, values: &[i64]) -> Json {
    let mut object = Map::new();
    for declaration in model.visible_declarations() {
        let mut entries = declaration
            .terms()
            .iter()
            .zip(&values[declaration.first..])
            .map(|(term, &value)| constant(&term.with_number(value)));
        let mut displaced = (declaration.name.clone(), nested(&declaration.axes, &mut entries));
        while let Some(earlier) = object.insert(displaced.0.clone(), displaced.1) {
            displaced = (displaced.0 + "'", earlier);
        }
    }
    object.into()
}

fn item(kind: &str, text: String, span: Option<&Span>) -> Json {
    json!({"kind": kind, "text": text, "file": span.map(|span| &span.source.name), "line": span.map(Span::line)})
}

pub(crate) fn rule(model: &Model, rule: usize) -> Json {
    item("rule", model.rules[rule].text(), model.rules[rule].span.as_ref())
}

pub(crate) fn clue(model: &Model, clue: usize) -> Json {
    let mut object = item("clue", model.describe_clue(clue), Some(&model.clues[clue].span));
    if let Some((parameter, indices)) = model.origin_of(&model.clues[clue]) {
        object["param"] = parameter.into();
        object["at"] = indices.iter().map(constant).collect();
    }
    object
}
