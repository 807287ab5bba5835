//! A generated puzzle, and the forms in which it is written.

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::workshop::Workshop;
use crate::diagnostic::Result;
use crate::formats::line;
use crate::model::{Constant, Model, Value, literal};
use crate::puzzle::definition::Puzzle;
use crate::puzzle::hint::Level;
use crate::search::Statistics;

/// A new puzzle with one solution.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// Each parameter that was made, by name.
    #[serde(rename = "puzzle")]
    pub clues: Constant,
    /// Each visible variable by name.
    pub solution: Constant,
    /// Its level, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// Its difficulty, if a range was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<f64>,
    /// How much searching it took.
    #[serde(skip)]
    pub statistics: Statistics,
    #[serde(skip)]
    pub(super) making: Making,
}

/// What a generated puzzle is made of.
#[derive(Clone)]
pub(super) struct Making {
    pub rules: Puzzle,
    pub workshop: Arc<Workshop>,
    /// One for each of the workshop's parts.
    pub values: Vec<Value>,
    pub seed: u64,
    pub number: u64,
    /// Made when it is first needed.
    pub model: OnceLock<Arc<Model>>,
}

impl Making {
    pub fn model(&self) -> Result<&Arc<Model>> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let model = Arc::new(self.workshop.model(&self.values)?);
        Ok(self.model.get_or_init(|| model))
    }

    /// The parts that are neither the setter's own nor a mere measure, such as the size of a box.
    pub fn clues(&self) -> impl Iterator<Item = (&str, &Value)> {
        let parts = self.workshop.parts.iter().zip(&self.values).zip(&self.workshop.initial);
        let made = parts.filter(|((part, value), initial)| {
            part.holds_clues || value.is_collection() && !(part.is_chosen && value.same_constant(initial))
        });
        made.map(|((part, value), _)| (&*part.name, value))
    }
}

impl Generated {
    /// The rules with these clues, to check, draw or give hints for.
    pub fn puzzle(&self) -> Result<Puzzle> {
        Ok(self.making.rules.clone().holding(Arc::clone(self.making.model()?)))
    }

    /// The clues on one line, as sudoku programs write them.
    pub fn to_line(&self) -> String {
        self.making.clues().map(|(_, value)| line::clues(value)).collect::<Vec<_>>().join(" ")
    }

    /// A `.csp` file that runs anywhere: it uses a bundled genre by name, and holds a copy of any other rules.
    pub fn to_source(&self) -> Result<String> {
        let Making { workshop, values, seed, number, .. } = &self.making;
        let parts = || workshop.parts.iter().zip(values).zip(&workshop.examples);
        let has_new_measures =
            parts().any(|((_, value), example)| !value.is_collection() && !value.same_constant(example));
        let written =
            parts().filter(|((part, value), _)| part.holds_clues || value.is_collection() || has_new_measures);
        let names: Vec<&str> = written.map(|((part, _), _)| &*part.name).collect();
        let level = self.level.map_or(String::new(), |level| format!(", {level}"));
        let rating = self.difficulty.map_or(String::new(), |difficulty| format!(", of difficulty {difficulty:.1}"));
        let source = workshop.rules.standalone(self.making.model()?, &names)?;
        let gap = if source.starts_with("use ") { "" } else { "\n" };
        Ok(format!("# Puzzle {number} of seed {seed}{level}{rating}.\n{gap}{source}"))
    }

    /// The source that it was generated from, with the new values in place of the old. All else stays, the recipe too.
    pub fn to_source_in_place(&self) -> Result<String> {
        let mut specification = self.making.rules.specification()?.clone();
        for (part, value) in self.making.workshop.parts.iter().zip(&self.making.values) {
            specification = specification.with_text(&specification.rewritten(&part.name, &literal(value)?)?)?;
        }
        Ok(specification.source().text.to_string())
    }
}

impl fmt::Debug for Generated {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Generated").field("clues", &self.clues).finish_non_exhaustive()
    }
}
