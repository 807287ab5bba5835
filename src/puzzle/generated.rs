//! A generated puzzle, and the forms in which it is written.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::definition::Puzzle;
use crate::diagnostic::{Error, Result};
use crate::formats::{line, literal::literal};
use crate::model::{Constant, Model, Value};
use crate::search::Statistics;

/// A new puzzle with one solution.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// Each clue parameter by name.
    #[serde(rename = "puzzle")]
    pub clues: Constant,
    /// Each visible variable by name.
    pub solution: Constant,
    /// Its difficulty, if a range was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<f64>,
    /// How much searching it took.
    #[serde(skip)]
    pub statistics: Statistics,
    #[serde(skip)]
    pub(super) recipe: Recipe,
}

/// What a generated puzzle is made of.
#[derive(Clone)]
pub(super) struct Recipe {
    pub rules: Puzzle,
    /// The model of the rules with no clues.
    pub blank: Arc<Model>,
    /// The place of each clue parameter in that model, and its new value.
    pub clues: Vec<(usize, Value)>,
    pub seed: u64,
    pub number: u64,
}

impl Recipe {
    pub fn model(&self) -> Result<Model> {
        let clues = self.clues.iter().map(|(parameter, value)| (&self.blank.parameters[*parameter], value.clone()));
        self.rules.specification()?.generated(&clues.collect::<Vec<_>>())
    }
}

impl Generated {
    /// The rules with these clues, to check, draw or give hints for.
    pub fn puzzle(&self) -> Result<Puzzle> {
        Ok(self.recipe.rules.clone().holding(self.recipe.model()?))
    }

    /// The clues on one line, as sudoku programs write them.
    pub fn to_line(&self) -> String {
        self.recipe.clues.iter().map(|(_, value)| line::clues(value)).collect::<Vec<_>>().join(" ")
    }

    /// A `.csp` file that uses the rules and sets the clues. The rules must be a genre or a file.
    pub fn to_source(&self) -> Result<String> {
        let Recipe { rules, blank, clues, seed, number } = &self.recipe;
        let reference = rules.specification()?.reference().ok_or_else(|| {
            Error::new("a generated file must `use` the rules, but they have no path that can be written")
                .with_help("save them in a file whose path has no quote or control character, or add --format line")
        })?;
        let rating = self.difficulty.map_or(String::new(), |difficulty| format!(", of difficulty {difficulty:.1}"));
        let mut text = format!("# Puzzle {number} of seed {seed}{rating}.\nuse {reference}\n\n");
        let settings = blank.parameters.iter().filter(|parameter| parameter.replaced && !parameter.holds_clues());
        let settings = settings.map(|parameter| (parameter, &parameter.value));
        for (parameter, value) in settings.chain(clues.iter().map(|(place, value)| (&blank.parameters[*place], value)))
        {
            if !parameter.outermost {
                let message = "this parameter cannot be written back, because another of the same name hides it";
                return Err(Error::new(message).at(&parameter.name));
            }
            text += &format!("set {} = {}\n", parameter.name.text(), literal(value)?);
        }
        Ok(text + "\nexpect 1 solution\n")
    }
}

impl fmt::Debug for Generated {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Generated").field("clues", &self.clues).finish_non_exhaustive()
    }
}
