//! A solution as people are given it: as a report, a picture, a line or a spreadsheet.

use serde::Serialize;

use super::citation::Citation;
use crate::diagnostic::Result;
use crate::formats::line;
use crate::model::Constant;
use crate::render::{self, Drawing, Shown, View};
use crate::search::Solution;

/// A solution with what follows from it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The values of the variables.
    pub solution: Solution,
    /// The objective's value; for several objectives, a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Constant>,
    /// The wishes that it breaks, if the model has wishes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken: Option<Vec<BrokenWish>>,
    /// What the `show` lines give, except a variable by name and a grid dressed as a puzzle's picture.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<Shown>,
}

/// A rule with a `prefer` that a solution does not meet.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BrokenWish {
    /// The rule.
    #[serde(flatten)]
    pub rule: Citation,
    /// What its broken wishes cost together.
    pub cost: i64,
}

/// One value for one objective, and a list for several.
pub(super) fn objective_constant(values: Vec<i64>) -> Option<Constant> {
    match values[..] {
        [] => None,
        [only] => Some(Constant::Integer(only)),
        _ => Some(Constant::List(values.into_iter().map(Constant::Integer).collect())),
    }
}

impl Solution {
    /// The rules with a wish that this solution breaks, in the order of the source.
    pub fn broken_wishes(&self) -> Vec<BrokenWish> {
        let broken = self.model.broken_wishes(&self.values).into_iter();
        broken.map(|(rule, cost)| BrokenWish { rule: Citation::rule(&self.model, rule), cost }).collect()
    }

    /// The report that `--format json` prints.
    pub fn answer(&self) -> Result<Answer> {
        Ok(Answer {
            solution: self.clone(),
            objective: objective_constant(self.objectives()),
            broken: (!self.model.wishes.is_empty()).then(|| self.broken_wishes()),
            shown: render::shown(&self.view())?,
        })
    }

    /// What the model shows, followed by its objectives and the wishes that it breaks.
    pub fn draw(&self) -> Result<Drawing> {
        let mut drawing = Drawing::of(&self.view())?;
        drawing.append(self.score());
        Ok(drawing)
    }

    /// The broken wishes and the objective, in words. It is empty if the model has no objective.
    pub(crate) fn score(&self) -> Drawing {
        let (mut drawing, broken) = (Drawing::default(), self.broken_wishes());
        if !self.model.wishes.is_empty() {
            drawing.add_line(if broken.is_empty() { "Every wish is met." } else { "These wishes are broken:" });
        }
        for wish in broken {
            drawing.add_line(format!("  {}, at a cost of {}", wish.rule.words(), wish.cost));
        }
        if let Some(objective) = objective_constant(self.objectives()) {
            drawing.add_line(format!("objective = {objective}"));
        }
        drawing
    }

    /// What the model shows, as CSV with labels. No text in it is a formula to a spreadsheet.
    pub fn to_csv(&self) -> Result<String> {
        render::csv(&self.view())
    }

    /// Appends the visible variables on one line, as sudoku programs write a grid.
    pub fn write_line(&self, line: &mut String) {
        line::solution(&self.model, &self.values, line);
    }

    pub(super) fn view(&self) -> View<'_> {
        View::solved(&self.model, &self.values)
    }
}
