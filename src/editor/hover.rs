//! What a word means.

use serde::Serialize;

use super::analysis::Analysis;
use super::cursor::Part;
use super::declarations::{Declaration, Kind};
use super::position::{Position, Range};
use super::shape::shape;
use crate::lang::Genre;

/// A word explained, in plain text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hover {
    /// The word.
    pub range: Range,
    /// Its declaration, or an example of its use.
    pub signature: String,
    /// Its value or shape, such as "an array of 9×9 variables from 1 to 9", if its declaration has run.
    pub shape: Option<String>,
    /// The comment at its declaration, or the library's summary. It may be empty.
    pub docs: String,
}

impl Analysis {
    /// Explains the name, keyword, function, option, field or bundled file at a position.
    pub fn hover(&self, position: Position) -> Option<Hover> {
        let cursor = self.cursor(position);
        let word = &self.source().text[cursor.word.clone()];
        let (signature, shape, docs) = match (self.declaration_at(&cursor), cursor.part) {
            _ if word.is_empty() => return None,
            (Some(declaration), _) => (declaration.signature(), self.shape_of(declaration), declaration.docs()),
            (None, Part::File) => (format!("use {word}"), None, Genre::usable(word)?.rules()),
            (None, _) => {
                let offer = self.offers(&cursor).into_iter().find(|offer| match offer.kind {
                    _ if offer.label != word => false,
                    Kind::Function => self.is_called(&cursor.word),
                    kind => matches!(kind, Kind::Keyword | Kind::Option | Kind::Field),
                })?;
                match offer.kind {
                    Kind::Field => (format!(".{word}"), Some(offer.detail), offer.docs),
                    _ => (offer.detail, None, offer.docs),
                }
            }
        };
        Some(Hover { range: self.ruler().range(cursor.word), signature, shape, docs })
    }

    fn shape_of(&self, declaration: &Declaration) -> Option<String> {
        let shape = shape(self.value_of(declaration)?);
        Some(if declaration.is_bound { format!("at first, {shape}") } else { shape })
    }
}
