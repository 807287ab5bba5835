//! What there is to show: the values of the `show` lines, or else every visible variable.

use std::borrow::Cow;

use serde::Serialize;

use super::view::View;
use crate::diagnostic::{Error, Result, Span};
use crate::model::{Array, Constant, ShowOption, Value};

#[derive(Clone)]
pub(super) struct Exhibit {
    /// The variable's name, or the expression as it was written.
    pub name: String,
    /// Whether a picture of it needs its name above it.
    pub titled: bool,
    pub value: Value,
    pub options: Vec<ShowOption>,
    span: Option<Span>,
}

impl Exhibit {
    pub fn option(&self, name: &str) -> Option<&ShowOption> {
        self.options.iter().rfind(|option| option.name.text() == name)
    }

    /// Points an error at the `show` line, unless its cause is known already.
    pub fn locate(&self, error: Error) -> Error {
        if let Some(span) = &self.span { error.at(span) } else { error }
    }

    /// An array of more than two axes, as one exhibit for each index of the first.
    pub fn layers(&self) -> Option<Vec<Exhibit>> {
        let Value::Array(array) = &self.value else { return None };
        if array.axes.len() <= 2 || array.items.is_empty() {
            return None;
        }
        let layer = |(position, items): (usize, &[Value])| Exhibit {
            name: format!("{}[{}]", self.name, array.axes[0].index(position)),
            titled: true,
            value: Array::new(array.axes[1..].to_vec(), items.to_vec()).into(),
            ..self.clone()
        };
        Some(array.items.chunks(array.items.len() / array.axes[0].length).enumerate().map(layer).collect())
    }
}

pub(super) fn exhibits(view: &View<'_>) -> Result<Vec<Exhibit>> {
    let model = view.model;
    if model.shows.is_empty() {
        let titled = model.visible_declarations().nth(1).is_some();
        let variables = model.visible_declarations().map(|declaration| Exhibit {
            name: declaration.name.clone(),
            titled,
            value: declaration.value.clone(),
            options: Vec::new(),
            span: None,
        });
        return Ok(variables.collect());
    }
    let shows = if view.partial { Cow::Borrowed(&model.shows[..]) } else { model.shows_for(&view.values)? };
    let ready = shows.iter().filter(|show| !(view.partial && show.deferred)).map(|show| Exhibit {
        name: show.span.summary(),
        titled: false,
        value: show.value.clone(),
        options: show.options.clone(),
        span: Some(show.span.clone()),
    });
    Ok(ready.collect())
}

/// What one `show` line gives for a solution.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Shown {
    /// The expression as it was written, cut short if it is long.
    pub show: String,
    /// Its value. A table is a list of records.
    pub value: Constant,
}

/// What only gives the solution over again is left out: a variable by name, or a grid dressed as a picture.
pub(crate) fn shown(view: &View<'_>) -> Result<Vec<Shown>> {
    let is_news = |name: &str, options: &[ShowOption]| {
        let is_variable = view.model.visible_declarations().any(|declaration| declaration.name == name);
        !is_variable && (options.is_empty() || options.iter().any(|own| own.name.text() == "chart"))
    };
    if !view.model.shows.iter().any(|show| show.deferred || is_news(show.span.text(), &show.options)) {
        return Ok(Vec::new());
    }
    let data = exhibits(view)?.into_iter().filter(|exhibit| is_news(&exhibit.name, &exhibit.options));
    Ok(data.map(|exhibit| Shown { value: view.constant(&exhibit.value), show: exhibit.name }).collect())
}
