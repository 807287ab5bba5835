//! What a link holds, on its way to being `.csp` source.

use crate::diagnostic::{Result, text};
use crate::model::Value;
use crate::model::literal;

/// A genre, and the values of its parameters.
pub(super) struct Sheet {
    pub genre: &'static str,
    pub settings: Vec<(&'static str, Value)>,
    /// The title, the author and the like, each under its heading.
    pub headings: Vec<(&'static str, String)>,
    /// What may hold a rule, and was not read.
    pub notes: Vec<String>,
}

impl Sheet {
    pub fn new(genre: &'static str, settings: Vec<(&'static str, Value)>) -> Sheet {
        Sheet { genre, settings, headings: Vec::new(), notes: Vec::new() }
    }

    pub fn to_source(&self) -> Result<String> {
        let headings = self.headings.iter().map(|(heading, words)| (*heading, words));
        let mut source = String::new();
        for (heading, words) in headings.chain(self.notes.iter().map(|note| ("Note", note))) {
            let breaks = |symbol| text::is_unprintable(symbol) || text::UNDECODED.contains(&symbol);
            for line in words.split(breaks).map(str::trim).filter(|line| !line.is_empty()) {
                source += &format!("# {heading}: {line}\n");
            }
        }
        source += &format!("use {}\n\n", self.genre);
        for (name, value) in &self.settings {
            source += &format!("set {name} = {}\n", literal(value)?);
        }
        Ok(source)
    }
}

pub(super) fn number(number: usize) -> Value {
    Value::Integer(number as i64)
}

pub(super) fn word(word: &str) -> Value {
    Value::Text(word.into())
}

/// A row and a column, as the language counts them.
pub(super) fn position(row: usize, column: usize) -> Value {
    Value::tuple(vec![number(row), number(column)])
}

/// The position of the cell at a place in row-by-row order.
pub(super) fn position_at(place: usize, width: usize) -> Value {
    position(place / width + 1, place % width + 1)
}
