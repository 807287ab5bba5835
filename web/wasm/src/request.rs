//! What the page asks.

use csp::editor::Position;
use csp::{Level, Pick, Search, Symmetry, Try};
use serde::Deserialize;

use crate::project::Files;

#[derive(Deserialize)]
pub struct Request {
    pub source: String,
    /// Only if they differ from those of the last request.
    pub files: Option<Files>,
    pub command: Command,
}

/// A player's entries are JSON within the JSON, which the page keeps without reading.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Command {
    Genres,
    Preview { genre: String },
    Import { name: String, contents: String },

    Diagnostics,
    Completions { position: Position },
    Hover { position: Position },
    Format,
    Parameters,
    SetParameter { name: String, value: String },
    Rules,
    Link,

    Solve { index: usize },
    Count,
    Marginals,
    Check,
    Verdict,
    Batch { file: String },

    AnswerSheet { entries: String },
    Enter { entries: String, key: String, text: String },
    Hint { entries: String },
    ClueSheet,
    SetClue { key: String, text: String },
    UsualSize,
    Generate(Order),

    Moment { algorithm: Algorithm, step: usize },
    Effort { algorithm: Algorithm },
}

/// The puzzle to generate.
#[derive(Deserialize)]
pub struct Order {
    pub size: Option<(usize, usize)>,
    pub level: Option<Level>,
    pub symmetry: Symmetry,
    pub seed: u64,
}

#[derive(PartialEq, Deserialize)]
pub struct Algorithm {
    pub search: Search,
    pub pick: Option<Pick>,
    pub order: Option<Try>,
    /// Whether it goes on after the first solution.
    pub all: bool,
}
