//! Hints as people are given them.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::grader::Level;
use super::mistakes::Entered;
use crate::diagnostic::{Error, Result, text};
use crate::engine::Stopped;
use crate::model::{Constant, Model, ValueSet};
use crate::puzzle::citation::Citation;
use crate::puzzle::entries::Entries;
use crate::puzzle::uniqueness::Verdict;
use crate::render::{AnswerSheet, Drawing, View};
use crate::search::Statistics;

/// That a variable has a value, or has not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conclusion {
    /// The name of the variable or array that it is about.
    pub variable: String,
    /// The indices of the array's entry.
    pub at: Vec<Constant>,
    /// The value that is placed, or ruled out.
    pub value: Constant,
    /// False if the value is ruled out.
    pub holds: bool,
    /// The rules, and then the clues, that force it together with the earlier conclusions.
    pub because: Vec<Citation>,
}

/// One step: all that follows from one reason. It is displayed as its text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hint {
    /// The conclusions and their reason, in the board's words.
    pub text: String,
    /// For a hard step, the way to its first conclusion, a sentence at a time.
    pub chain: Vec<String>,
    /// At least one. The first is serialised as part of the step, and the others as its `also`.
    pub conclusions: Vec<Conclusion>,
}

/// Some steps from a position, and where they lead.
#[derive(Clone)]
#[non_exhaustive]
pub struct Hints {
    /// Where they lead.
    pub status: HintStatus,
    /// The steps. Only their number is serialised, as `hints`; `steps` is there the number of all conclusions.
    pub steps: Vec<Hint>,
    /// On a whole path, the values that go without saying, such as that no lamp stands on a wall.
    pub evident: Vec<Conclusion>,
    /// How hard the hardest few steps are, from 1 up, unless the puzzle has no solution.
    pub difficulty: Option<f64>,
    /// The level of a puzzle that has been solved from its start.
    pub level: Option<Level>,
    /// How many solutions the puzzle has.
    pub verdict: Verdict,
    /// What cut the path short.
    pub stopped: Option<Stopped>,
    /// How much searching it took.
    pub statistics: Statistics,
    pub(super) model: Arc<Model>,
    pub(super) entered: Entered,
    /// The values that go without saying.
    pub(super) settled: Vec<(usize, i64)>,
    /// One for each step.
    pub(super) footprints: Vec<Footprint>,
}

/// What a step does to the board, and what it lights up.
#[derive(Clone, Default)]
pub(super) struct Footprint {
    /// Each variable with a value, and whether it has that.
    pub changes: Vec<(usize, i64, bool)>,
    /// The variables that its chain passes through.
    pub passed: Vec<usize>,
    pub clues: Vec<usize>,
    /// The cells by which its reasons are named.
    pub cells: Vec<(i64, i64)>,
}

/// Where some [`Hints`] lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HintStatus {
    /// Only one step was asked for, and there may be more.
    Unfinished,
    /// To the only solution.
    Solved,
    /// Nothing more is forced, since there are several solutions.
    Stuck,
    /// There is no solution, and so no step.
    None,
    /// A limit was reached first.
    Unknown,
    /// Some of the player's entries are wrong, and the only step names them.
    Mistake,
}

impl Hints {
    /// The puzzle after these steps. A lone step is lit up, and a whole path is summed up.
    pub fn draw(&self) -> Result<Drawing> {
        let summary = self.summary();
        let mut drawing = match self.status {
            HintStatus::Unfinished | HintStatus::Mistake => return self.draw_step(0),
            HintStatus::None => Drawing::default(),
            _ => {
                let mut view = self.view(&self.after(self.steps.len()));
                self.settled.iter().for_each(|&(variable, value)| view.learn(variable, value));
                Drawing::of(&view)?
            }
        };
        drawing.add_line(summary);
        Ok(drawing)
    }

    /// The board after the step of this index, with its conclusions, its chain and its clues lit up.
    pub fn draw_step(&self, index: usize) -> Result<Drawing> {
        let (footprint, entered) = (self.footprint(index)?, self.shown_with(index));
        let lit = footprint.changes.iter().map(|change| change.0).chain(footprint.passed.iter().copied());
        let view = self.view(&entered).marking(lit).marking_clues(&footprint.clues).marking_cells(&footprint.cells);
        if self.model.has_board() { Ok(AnswerSheet::of(view, &entered)?.drawing) } else { Drawing::of(&view) }
    }

    /// The keys of the fields of the [answer sheet](crate::Puzzle::answer_sheet) that a step is about.
    pub fn places(&self, index: usize) -> Result<Vec<String>> {
        let (changes, slots) = (&self.footprint(index)?.changes, AnswerSheet::new(&self.model, &self.entered)?.slots);
        let changed = slots.into_iter().filter(|slot| changes.iter().any(|change| change.0 == slot.variable));
        Ok(changed.map(|slot| slot.key).collect())
    }

    /// The player's entries after these steps. A mistake is rubbed out.
    pub fn entries(&self) -> Entries {
        Entries::new(&self.model, &self.after(self.steps.len()))
    }

    fn summary(&self) -> String {
        let steps = text::counted(self.steps.len(), "step");
        let difficulty = self.difficulty.unwrap_or_default();
        match (self.status, self.level) {
            (HintStatus::None, _) => "No solution, so there is nothing to deduce. `csp check` shows why.".to_owned(),
            (HintStatus::Solved, _) if self.steps.is_empty() => "Solved: nothing is left to deduce.".to_owned(),
            (HintStatus::Solved, Some(level)) => format!("Solved in {steps}. Difficulty {difficulty:.1}: {level}."),
            (HintStatus::Solved, None) => format!("Solved in {steps}. Difficulty {difficulty:.1}."),
            (HintStatus::Stuck, _) => {
                format!(
                    "Nothing more is forced after {steps}: the puzzle has several solutions. `csp check` shows two."
                )
            }
            _ => format!("Stopped after {steps}."),
        }
    }

    fn footprint(&self, index: usize) -> Result<&Footprint> {
        let steps = text::counted(self.steps.len(), "step");
        self.footprints.get(index).ok_or_else(|| Error::new(format!("there is no index {index} among {steps}")))
    }

    /// A mistake is shown while it still stands.
    fn shown_with(&self, index: usize) -> Entered {
        self.after(index + usize::from(self.status != HintStatus::Mistake))
    }

    fn after(&self, steps: usize) -> Entered {
        let mut entered = self.entered.clone();
        for &(variable, value, holds) in self.footprints[..steps].iter().flat_map(|footprint| &footprint.changes) {
            let before =
                entered.remove(&variable).unwrap_or_else(|| self.model.declaration_of(variable).domain.clone());
            if self.status != HintStatus::Mistake {
                let only = ValueSet::only(value);
                entered.insert(variable, if holds { only } else { before.intersection(&only.complement()) });
            }
        }
        entered
    }

    fn view(&self, entered: &Entered) -> View<'_> {
        View::unsolved(&self.model).knowing(entered)
    }
}

impl Serialize for Hint {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Step<'a> {
            #[serde(flatten)]
            first: Option<&'a Conclusion>,
            text: &'a str,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            chain: &'a [String],
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            also: &'a [Conclusion],
        }
        let also = self.conclusions.get(1..).unwrap_or_default();
        Step { first: self.conclusions.first(), text: &self.text, chain: &self.chain, also }.serialize(serializer)
    }
}

impl Serialize for Hints {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Summary {
            status: HintStatus,
            steps: usize,
            hints: usize,
            #[serde(skip_serializing_if = "Option::is_none")]
            difficulty: Option<f64>,
            #[serde(skip_serializing_if = "Option::is_none")]
            level: Option<Level>,
        }
        let Hints { status, difficulty, level, .. } = *self;
        let steps = self.steps.iter().map(|step| step.conclusions.len()).sum::<usize>() + self.evident.len();
        Summary { status, steps, hints: self.steps.len(), difficulty, level }.serialize(serializer)
    }
}

impl fmt::Debug for Hints {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Hints").field("status", &self.status).field("steps", &self.steps).finish_non_exhaustive()
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
