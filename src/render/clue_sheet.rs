//! A puzzle's picture, and the entry of a parameter that each of its sites stands for.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::board::Site;
use super::choices::MOST_CHOICES;
use super::drawing::Drawing;
use super::figure::{Figure, figures};
use super::place::Field;
use super::scene::{Role, Scene};
use super::view::View;
use crate::diagnostic::{Result, text};
use crate::model::{Array, Model, Value, ValueSet};

const MOST_SUGGESTIONS: usize = 40;

/// A grid or a list of clues.
pub(crate) struct ClueLayer {
    pub name: String,
    pub array: Arc<Array>,
    /// Its place among the model's parameters, if it is one.
    pub parameter: Option<usize>,
    /// What the genre's own example has in it.
    pub examples: Vec<Value>,
}

pub(crate) struct ClueSheet {
    pub drawing: Drawing,
    /// For the key of each field, the layer and the place in it.
    pub slots: FxHashMap<String, (usize, usize)>,
}

impl ClueSheet {
    /// Each layer goes on the first board that it fits. Of several with one name, only the first that fits does.
    pub fn new(model: &Model, layers: &[ClueLayer]) -> Result<ClueSheet> {
        let mut view = View::unsolved(model);
        view.is_form = true;
        let (mut figures, mut slots) = (figures(&view)?, FxHashMap::default());
        let subjects: FxHashMap<_, _> =
            model.clues.iter().filter_map(|clue| Some((clue.origin?, &clue.subject))).collect();
        let mut placed = BTreeSet::new();
        for (number, layer) in layers.iter().enumerate() {
            let fitting = figures.iter_mut().find_map(|figure| match figure {
                Figure::Scene(scene) => Some((sites(model, scene, layer)?, scene)),
                _ => None,
            });
            let Some((sites, scene)) = fitting else { continue };
            if !placed.insert(&layer.name) {
                continue;
            }
            let suggestions = suggestions(layer);
            for (site, place) in sites {
                let subject = layer.parameter.and_then(|parameter| subjects.get(&(parameter, place)));
                let values = subject.and_then(|subject| values_of(model, subject));
                let field = Field {
                    key: format!("{place} of {}", layer.name),
                    name: layer.name.clone(),
                    text: words(&layer.array.items[place]),
                    is_open: values.is_none(),
                    choices: values.unwrap_or_else(|| suggestions.clone()),
                };
                slots.insert(field.key.clone(), (number, place));
                scene.fields.entry(site).or_default().push(field);
            }
        }
        Ok(ClueSheet { drawing: Drawing { figures }, slots })
    }
}

/// The site of each entry. A list stands in the margin that shows it, and a grid lies in the middle of the board:
/// on its cells, on their corners if it is one larger, on their sides or inner corners if it is one smaller.
fn sites(model: &Model, scene: &Scene, layer: &ClueLayer) -> Option<Vec<(Site, usize)>> {
    let in_margins = scene.subjects.iter().filter_map(|subject| match (&subject.role, &subject.value) {
        (Role::Margin(line), Value::Array(list)) if Arc::ptr_eq(list, &layer.array) => Some((subject.site, *line)),
        _ => None,
    });
    let [height, width] = layer.array.lengths()[..] else {
        return Some(in_margins.collect::<Vec<_>>()).filter(|sites| !sites.is_empty());
    };
    let spare = Site(scene.board.height as i32 - height as i32, scene.board.width as i32 - width as i32);
    let parameter = layer.parameter.map(|parameter| &model.parameters[parameter]);
    let is_clues = parameter.is_none_or(|parameter| parameter.given || parameter.shown);
    let fits = spare == Site(0, 0) || is_clues && matches!(spare, Site(-1, -1) | Site(0..=1, 0..=1) | Site(2, 2));
    fits.then(|| (0..height * width).map(|place| (Site::cell(place / width, place % width) + spare, place)).collect())
}

/// All that can be given to the left side of a `given`, if that is few.
fn values_of(model: &Model, subject: &Value) -> Option<Vec<String>> {
    let Value::Term(term, _) = subject else { return None };
    let bounds = || ValueSet::between(term.bounds().0, term.bounds().1);
    let values = term.as_variable().map_or_else(bounds, |variable| model.declaration_of(variable).domain.clone());
    let word = |value| words(&Value::numbered(value, subject.enumeration()));
    (values.size() <= MOST_CHOICES).then(|| values.values().map(word).collect())
}

/// The clues in use and in the example, with all the digits if any is a number.
fn suggestions(layer: &ClueLayer) -> Vec<String> {
    let clues = || layer.array.items.iter().chain(&layer.examples);
    let mut numbers: BTreeSet<i64> = clues().filter_map(|clue| clue.integer().ok()).collect();
    if !numbers.is_empty() {
        numbers.extend(1..=9);
    }
    let texts: BTreeSet<String> = clues().filter(|clue| matches!(clue, Value::Text(_))).map(words).collect();
    numbers.iter().map(i64::to_string).chain(texts).take(MOST_SUGGESTIONS).collect()
}

fn words(clue: &Value) -> String {
    match clue {
        Value::Blank => String::new(),
        Value::Array(list) => list.items.iter().map(words).collect::<Vec<_>>().join(" "),
        _ => text::printable(&clue.plain()),
    }
}
