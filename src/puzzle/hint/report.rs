//! Hints as people are given them.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::deducer::Deducer;
use super::inference::{Inference, Reasoning, difficulty};
use super::tutor::Tutor;
use crate::diagnostic::{Error, Result, text};
use crate::engine::Stopped;
use crate::model::{Constant, Model};
use crate::puzzle::citation::Citation;
use crate::puzzle::definition::Puzzle;
use crate::puzzle::uniqueness::{TwoSolutions, Verdict};
use crate::render::{Drawing, View};
use crate::search::Statistics;

/// A sentence names at most this many rules, and as many clues.
const MOST_NAMED: usize = 12;

/// One deduction. It is displayed as a sentence.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// The name of the variable or array that it is about.
    pub variable: String,
    /// The indices of the array's entry.
    pub at: Vec<Constant>,
    /// The value that is placed, or ruled out.
    pub value: Constant,
    /// False if the value is ruled out.
    pub holds: bool,
    /// The rules, and then the clues, that force it together with the earlier steps.
    pub because: Vec<Citation>,
    #[serde(skip)]
    sentence: String,
}

/// Some steps from the start of a puzzle, and where they lead.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Hints {
    /// Where they lead.
    pub status: HintStatus,
    /// The steps. Only their number is serialised.
    #[serde(serialize_with = "length")]
    pub steps: Vec<Hint>,
    /// How hard the hardest few steps are, from 1 up, unless the puzzle has no solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difficulty: Option<f64>,
    /// How many solutions the puzzle has.
    #[serde(skip)]
    pub verdict: Verdict,
    /// What cut the path short.
    #[serde(skip)]
    pub stopped: Option<Stopped>,
    /// How much searching it took.
    #[serde(skip)]
    pub statistics: Statistics,
    #[serde(skip)]
    model: Arc<Model>,
    #[serde(skip)]
    path: Vec<Inference>,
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
}

fn length<S: Serializer>(steps: &[Hint], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    steps.len().serialize(serializer)
}

impl Puzzle {
    /// The easiest deduction from the clues, as the only step.
    pub fn hint(&self) -> Result<Hints> {
        self.deduce(false, |_| Ok(()))
    }

    /// Every step to the solution, each the easiest at its time. `each` gets them as they are found.
    ///
    /// An error from `each` ends the path, and is returned unless it is a [`Stopped`].
    pub fn all_hints(&self, each: impl FnMut(&Hint) -> Result<()>) -> Result<Hints> {
        self.deduce(true, each)
    }

    fn deduce(&self, to_the_end: bool, mut each: impl FnMut(&Hint) -> Result<()>) -> Result<Hints> {
        let model = self.model()?;
        model.for_hints.iter().try_for_each(|remake| remake.0(model, &self.limits).map(drop))?;
        let two = TwoSolutions::of(model, self.search, &self.limits)?;
        if let Some(stopped) = two.stopped {
            return Err(stopped.into());
        }
        let mut hints = Hints {
            status: HintStatus::None,
            steps: Vec::new(),
            difficulty: None,
            verdict: two.verdict(),
            stopped: None,
            statistics: two.statistics,
            model: Arc::clone(model),
            path: Vec::new(),
        };
        if hints.verdict == Verdict::None {
            return Ok(hints);
        }
        let tutor = Tutor::new(model, &self.limits)?;
        let mut deducer = Deducer::new(&tutor, two.found.into_iter().map(|solution| solution.values).collect())?;
        let mut walk = || {
            while let Some(inference) = deducer.next_step()? {
                hints.steps.push(Hint::new(model, &inference));
                hints.path.push(inference);
                each(&hints.steps[hints.path.len() - 1])?;
                if !to_the_end {
                    return Ok(HintStatus::Unfinished);
                }
            }
            Ok::<_, Error>(if hints.verdict == Verdict::Unique { HintStatus::Solved } else { HintStatus::Stuck })
        };
        (hints.status, hints.stopped) = match walk() {
            Ok(status) => (status, None),
            Err(error) => (HintStatus::Unknown, Some(error.into_stopped()?)),
        };
        hints.difficulty = Some(difficulty(&hints.path));
        hints.statistics += deducer.statistics();
        Ok(hints)
    }
}

impl Hints {
    /// The puzzle after these steps. A lone step is marked with its clues, and a whole path is summed up.
    pub fn draw(&self) -> Result<Drawing> {
        let mut view = View::unsolved(&self.model);
        for step in self.path.iter().filter(|step| step.holds) {
            view.learn(step.variable, step.value);
        }
        let steps = text::counted(self.steps.len(), "step");
        let summary = match self.status {
            HintStatus::Unfinished => {
                return Drawing::of(&view.marking([self.path[0].variable]).marking_clues(&self.path[0].clues));
            }
            HintStatus::None => "No solution, so there is nothing to deduce. `csp check` shows why.".to_owned(),
            HintStatus::Unknown => format!("Stopped after {steps}."),
            HintStatus::Solved => format!("Solved in {steps}. Difficulty {:.1}.", difficulty(&self.path)),
            HintStatus::Stuck => {
                format!(
                    "Nothing more is forced after {steps}: the puzzle has several solutions. `csp check` shows two."
                )
            }
        };
        let mut drawing = if self.status == HintStatus::None { Drawing::default() } else { Drawing::of(&view)? };
        drawing.add_line(summary);
        Ok(drawing)
    }
}

impl fmt::Debug for Hints {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Hints").field("status", &self.status).field("steps", &self.steps).finish_non_exhaustive()
    }
}

impl Hint {
    fn new(model: &Model, step: &Inference) -> Hint {
        let declaration = model.declaration_of(step.variable);
        let rules = step.rules.iter().map(|&rule| Citation::rule(model, rule));
        Hint {
            variable: declaration.name.clone(),
            at: declaration.indices(step.variable).iter().map(Constant::of).collect(),
            value: Constant::of(&model.term(step.variable).with_number(step.value)),
            holds: step.holds,
            because: rules.chain(step.clues.iter().map(|&clue| Citation::clue(model, clue))).collect(),
            sentence: sentence(model, step),
        }
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}

fn sentence(model: &Model, hint: &Inference) -> String {
    let few = |mut names: Vec<String>| {
        if names.len() > MOST_NAMED {
            let more = format!("{} more", names.len() - MOST_NAMED + 1);
            names.splice(MOST_NAMED - 1.., [more]);
        }
        text::listed(&names)
    };
    let quoted = |rule: usize| {
        if model.rules[rule].name.is_some() {
            model.rules[rule].text()
        } else {
            format!("`{}`", model.rules[rule].text())
        }
    };
    let rules = few(hint.rules.iter().map(|&rule| quoted(rule)).collect());
    let clues = few(hint.clues.iter().map(|&clue| model.describe_clue(clue)).collect());
    let clues = format!("the clue{} {clues}", if hint.clues.len() == 1 { "" } else { "s" });
    let reasons = match (hint.rules.is_empty(), hint.clues.is_empty()) {
        (true, true) => None,
        (true, false) => Some(clues),
        (false, true) => Some(rules),
        (false, false) => Some(format!("{rules}, given {clues}")),
    };
    let (name, value) = (model.name_of(hint.variable), model.term(hint.variable).with_number(hint.value));
    text::printable(&match (reasons, hint.holds, hint.reasoning) {
        (None, ..) => format!("{name} must be {value}: no other value is left."),
        (Some(reasons), false, _) => {
            format!("{name} cannot be {value}: supposing so leads to a contradiction in {reasons}.")
        }
        (Some(reasons), _, Reasoning::Direct) => format!("{name} must be {value}, because of {reasons}."),
        (Some(reasons), _, Reasoning::Supposition) => {
            format!("{name} must be {value}: supposing otherwise leads to a contradiction in {reasons}.")
        }
        (Some(reasons), _, Reasoning::Cases) => {
            format!("{name} must be {value}: otherwise every case ends in a contradiction in {reasons}.")
        }
    })
}
