//! From a model's `show` lines, and what is known of its variables, to figures.

use rustc_hash::FxHashSet;

use super::options;
use super::picture::Picture;
use crate::diagnostic::{Result, text};
use crate::model::{Array, Axis, Evaluator, Model, ShowOption, Value};

pub(crate) enum Figure {
    Line(String),
    Picture(Picture),
}

/// What is known of a model's variables, and what to draw attention to.
pub(crate) struct View<'a> {
    pub(super) model: &'a Model,
    values: Vec<i64>,
    known: Vec<bool>,
    /// The variables that a clue names outright.
    given: Vec<bool>,
    marked: FxHashSet<usize>,
    pub(super) marked_clues: Vec<usize>,
    /// Not a full solution: some variables may be unknown.
    pub(super) partial: bool,
}

impl<'a> View<'a> {
    /// Only what the clues give.
    pub fn unsolved(model: &'a Model) -> View<'a> {
        let count = model.variable_count();
        let (values, known, given) = (vec![0; count], vec![false; count], vec![false; count]);
        let mut view =
            View { model, values, known, given, marked: FxHashSet::default(), marked_clues: Vec::new(), partial: true };
        for (variable, value) in model.clues.iter().filter_map(|clue| clue.placement()) {
            view.learn(variable, value);
            view.given[variable] = true;
        }
        view
    }

    pub fn solved(model: &'a Model, values: &[i64]) -> View<'a> {
        View { values: values.to_vec(), known: vec![true; values.len()], partial: false, ..View::unsolved(model) }
    }

    pub fn learn(&mut self, variable: usize, value: i64) {
        (self.values[variable], self.known[variable]) = (value, true);
    }

    pub fn marking(mut self, variables: impl IntoIterator<Item = usize>) -> View<'a> {
        self.marked.extend(variables);
        self
    }

    pub fn marking_clues(mut self, clues: &[usize]) -> View<'a> {
        self.marked_clues.extend(clues);
        let placed = clues.iter().filter_map(|&clue| self.model.clues[clue].placement());
        self.marked.extend(placed.map(|(variable, _)| variable));
        self
    }

    /// The constant that a value has here: `None` if unknown, and `blank` where it is undefined.
    pub(super) fn resolve(&self, value: &Value) -> Option<Value> {
        let Value::Term(term, _) = value else { return Some(value.clone()) };
        let known = !self.partial || term.variables().iter().all(|&variable| self.known[variable]);
        known.then(|| {
            Evaluator::default().value(term, &self.values).map_or(Value::Blank, |number| value.with_number(number))
        })
    }

    pub(super) fn is_given(&self, value: &Value) -> bool {
        value.is_constant()
            || matches!(value, Value::Term(term, _) if term.as_variable().is_some_and(|variable| self.given[variable]))
    }

    /// A condition is marked only where it holds, unless it is the variable itself.
    pub(super) fn is_marked(&self, value: &Value) -> bool {
        let Value::Term(term, _) = value else { return false };
        !self.marked.is_empty()
            && term.variables().iter().any(|variable| self.marked.contains(variable))
            && (term.as_variable().is_some() || !matches!(self.resolve(value), Some(Value::Boolean(false))))
    }

    /// A value on one line.
    pub(super) fn words(&self, value: &Value) -> String {
        let joined = |items: &[Value], separator: &str| {
            let nested =
                |item: &Value| if item.is_collection() { format!("[{}]", self.words(item)) } else { self.words(item) };
            items.iter().map(nested).collect::<Vec<_>>().join(separator)
        };
        match (value, self.resolve(value)) {
            (Value::Tuple(tuple), _) => format!("({})", joined(&tuple.items, ", ")),
            (Value::Array(array), _) => joined(&array.items, " "),
            (_, None | Some(Value::Blank)) => "·".to_owned(),
            (_, Some(Value::Text(words))) => text::printable(&words),
            (_, Some(constant)) => constant.to_string(),
        }
    }
}

/// What the model's `show` lines ask for, or else every visible variable.
pub(crate) fn figures(view: &View<'_>) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for show in &view.model.shows {
        let name = text::printable(&show.span.summary());
        add(&mut figures, view, (&name, false), &show.value, &show.options).map_err(|error| error.at(&show.span))?;
    }
    let several = view.model.visible_declarations().nth(1).is_some();
    for declaration in view.model.visible_declarations().filter(|_| view.model.shows.is_empty()) {
        add(&mut figures, view, (&declaration.name, several), &declaration.value, &[])?;
    }
    Ok(figures)
}

fn add(
    figures: &mut Vec<Figure>,
    view: &View<'_>,
    (name, titled): (&str, bool),
    value: &Value,
    options: &[ShowOption],
) -> Result<()> {
    let reshaped = |axes: Vec<Axis>, items: &[Value]| Value::from(Array::new(axes, items.to_vec())).grid();
    let grid = match (value, value.grid()) {
        (_, Ok(grid)) => grid,
        (Value::Array(array), _) if array.axes.len() > 2 && !array.items.is_empty() => {
            let layers = array.items.chunks(array.items.len() / array.axes[0].length).enumerate();
            return layers.into_iter().try_for_each(|(layer, items)| {
                let name = format!("{name}[{}]", array.axes[0].index(layer));
                add(figures, view, (&name, true), &Array::new(array.axes[1..].to_vec(), items.to_vec()).into(), options)
            });
        }
        (Value::Array(list), _) if list.axes[0].enumeration.is_some() => {
            reshaped(vec![list.axes[0].clone(), Axis::from_one(1)], &list.items)?
        }
        (Value::Array(list), _) if !options.is_empty() => {
            reshaped(vec![Axis::from_one(1), Axis::from_one(list.items.len())], &list.items)?
        }
        (_, Err(error)) if !options.is_empty() => return Err(error),
        (Value::Text(_), _) => {
            figures.push(Figure::Line(view.words(value)));
            return Ok(());
        }
        _ => {
            figures.push(Figure::Line(format!("{name} = {}", view.words(value))));
            return Ok(());
        }
    };
    figures.extend(titled.then(|| Figure::Line(format!("{name}:"))));
    figures.push(Figure::Picture(options::picture(view, &grid, options)?));
    Ok(())
}
