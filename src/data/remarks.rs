//! What a reader noticed in data that it could read.

use crate::diagnostic::{Error, Span};
use crate::model::Value;

#[derive(Default)]
pub(crate) struct Remarks {
    pub warnings: Vec<Error>,
    /// Text among numbers, and where it stands. It may be meant, so it is named only if it is misused.
    strays: Vec<(Value, Span, String)>,
}

/// A column full of text would otherwise be remembered whole.
const MOST_STRAYS: usize = 100;

impl Remarks {
    pub(super) fn note_stray(&mut self, value: &Value, place: impl FnOnce() -> (Span, String)) {
        if self.strays.len() < MOST_STRAYS {
            let (span, words) = place();
            self.strays.push((value.clone(), span, words));
        }
    }

    /// Adds the place of the stray text that an error speaks of, if it does.
    pub fn trace(&self, error: Error) -> Error {
        match self.strays.iter().find(|(value, ..)| error.message().contains(&value.description())) {
            Some((_, span, words)) => error.followed_by(&format!(", from {words}")).labelled(span, "this is no number"),
            None => error,
        }
    }
}
