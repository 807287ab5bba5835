//! `show`: as terms where it can be, and otherwise deferred until there is a solution.

use std::borrow::Cow;

use super::observer::Observer;
use super::state::{Lowering, Reader};
use crate::diagnostic::{Error, Result, Span};
use crate::lang::syntax::{Expression, Name, Template};
use crate::model::{Array, Axis, Interval, Show, ShowOption, Value};

type Options = [(Name, Expression)];

impl<'p> Lowering<'p> {
    pub(super) fn show(&mut self, value: &'p Expression, options: &'p Options) -> Result<()> {
        let show = match (self.attempt(|this| this.shown(value, options)), self.solution) {
            (Ok(show), _) => show,
            (Err(_), Some(solution)) => self.observing(Cow::Borrowed(solution), |this| this.shown(value, options))?,
            (Err(error), None) => {
                self.rehearse(value, options, &error)?;
                Show { deferred: true, ..self.blank_show(value) }
            }
        };
        show.options.iter().for_each(|option| self.say_as_shown(option));
        let weight = show.options.iter().map(|option| option.value.weight()).sum::<usize>() + show.value.weight();
        // A variant that shows the same thing again replaces its genre's picture.
        self.model.shows.retain(|earlier| earlier.file == show.file || earlier.span.text() != show.span.text());
        self.model.shows.push(show);
        self.spend(weight + self.model.shows.len())
    }

    fn blank_show(&self, value: &Expression) -> Show {
        Show {
            value: Value::Blank,
            span: value.span.clone(),
            options: Vec::new(),
            file: self.scopes.file(),
            deferred: false,
        }
    }

    fn shown(&mut self, value: &'p Expression, options: &'p Options) -> Result<Show> {
        let mut show = Show { value: self.evaluate(value)?, ..self.blank_show(value) };
        for (name, option) in options {
            let value = self.evaluate(option)?;
            let shapes = self.option_shapes(name, &show.value, &value, &option.span)?;
            show.options.push(ShowOption { name: name.span.clone(), value, span: option.span.clone(), shapes });
        }
        Ok(show)
    }

    /// The shapes for an option that the drawing library defines. What is no grid is an empty board to it.
    fn option_shapes(&mut self, name: &Name, shown: &Value, value: &Value, span: &Span) -> Result<Option<Value>> {
        let (Some(library), true) = (self.program.drawing, ShowOption::IN_LIBRARY.contains(&name.text())) else {
            return Ok(None);
        };
        let empty = |_| Array::new(vec![Axis::from_one(0); 2], Vec::new()).into();
        let arguments = [shown.grid().map_or_else(empty, |grid| Value::Array(grid.array)), value.clone()];
        let function = format!("{}_option", name.text());
        match self.attempt(|this| this.call_in(library, &function, &arguments, span)) {
            // The fault is in the option, not in the library's text.
            Err(error) if error.stopped().is_none() => Err(Error::new(error.message()).at(span)),
            shapes => shapes.map(Some),
        }
    }

    /// Tries a `show` with every variable at its least value, and at its greatest, so that a mistake
    /// comes out before the search. If the error over terms comes back, the variables did not cause it.
    fn rehearse(&mut self, value: &'p Expression, options: &'p Options, over_terms: &Error) -> Result<()> {
        let ends: [fn(Interval) -> i64; 2] = [|(least, _)| least, |(_, greatest)| greatest];
        for end in ends {
            let bounds = |variable| self.model.declaration_of(variable).domain.bounds().map_or(0, end);
            let values: Vec<i64> = (0..self.model.variable_count()).map(bounds).collect();
            self.spend(values.len())?;
            self.observing(Cow::Owned(values), |this| match this.attempt(|this| this.shown(value, options)) {
                // Failing again, outside `attempt`, leaves the loops for the error to name.
                Err(error) if this.met_unknown_name || is_same_fault(&error, over_terms) => {
                    this.shown(value, options).map(drop)
                }
                _ => Ok(()),
            })?;
        }
        Ok(())
    }

    fn observing<T>(&mut self, solution: Cow<'p, [i64]>, work: impl FnOnce(&mut Self) -> T) -> T {
        self.observer = Some(Observer::new(solution));
        let result = work(self);
        self.observer = None;
        result
    }

    /// A `show`'s text with its holes filled. Braces around what names nothing are mere text.
    pub(super) fn shown_text(&mut self, template: &'p Template) -> Result<Value> {
        let mut text = String::new();
        for (piece, hole) in template {
            text += piece;
            let Some(hole) = hole else { continue };
            match self.attempt(|this| this.constant(hole)) {
                Ok(value @ Value::Tuple(_)) if self.reader == Reader::Say => text += &value.spoken(),
                Ok(value) => text += &words(&value),
                Err(error) if self.met_unknown_name => {
                    self.warn(error.followed_by(", so the braces are shown as they stand"));
                    text.extend(["{", hole.span.text(), "}"]);
                }
                Err(error) => return Err(error),
            }
        }
        self.spend(text.len()).and(Ok(Value::Text(text.into())))
    }
}

fn is_same_fault(one: &Error, other: &Error) -> bool {
    let place = |error: &Error| error.span().map(|span| (span.identity(), span.end));
    one.message() == other.message() && place(one) == place(other)
}

/// A list is its items with commas between them, and a blank is nothing.
fn words(value: &Value) -> String {
    match value {
        Value::Blank => String::new(),
        Value::Array(list) => list.items.iter().map(Value::label).collect::<Vec<_>>().join(", "),
        _ => value.label(),
    }
}
