//! Checking a puzzle: how many solutions it has, and what to do about its clues.

use std::sync::Arc;

use serde::Serialize;

use super::citation::{Citation, DataRow};
use super::conflict::{Conflict, find_conflict};
use super::definition::Puzzle;
use super::oracle::{SwitchableClues, UniquenessOracle};
use super::shortage::{Shortage, find_shortage};
use super::uniqueness::{TwoSolutions, Verdict};
use crate::diagnostic::{Error, Result, text};
use crate::engine::{Limits, Stopped};
use crate::model::{Evaluator, Model, Value};
use crate::render::{Drawing, View};
use crate::search::{Solution, Statistics};

/// The room for a rule's words beside its source. Longer ones stand below it.
const WORDS_WIDTH: usize = 20;
/// Of more rules of one statement than this, the text names only the first few.
const MOST_NAMED: usize = 12;
const FIRST_FEW: usize = 3;

/// Whether a puzzle has exactly one solution, and if not, why.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The verdict.
    pub status: Verdict,
    /// Up to two solutions.
    pub solutions: Vec<Solution>,
    /// If asked for: the clues of a unique puzzle that could each be dropped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redundant: Option<Vec<Citation>>,
    /// With several solutions: a clue that keeps the first and rules out the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// With no solution: clues, and then rules, that cannot hold together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Vec<Citation>>,
    /// With no solution: the clues whose removal alone makes the puzzle solvable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suspects: Option<Vec<Citation>>,
    /// With no solution: by how much some of those rules fall short, if counting shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortage: Option<Shortage>,
    /// A caution about the lists above.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// What cut the work short. The verdict may be known even so.
    #[serde(skip)]
    pub stopped: Option<Stopped>,
    /// How much searching the verdict took.
    #[serde(skip)]
    pub statistics: Statistics,
    #[serde(skip)]
    model: Arc<Model>,
    /// The redundant or conflicting clues, by their places in the model.
    #[serde(skip)]
    marked: Vec<usize>,
}

impl std::fmt::Debug for Check {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Check").field("status", &self.status).finish_non_exhaustive()
    }
}

impl Puzzle {
    /// Says whether there is exactly one solution, whatever the objective. If not, it gives two, or a conflict.
    pub fn check(&self) -> Result<Check> {
        let model = self.model()?;
        let two = TwoSolutions::of(model, self.search, &self.limits)?;
        let mut check = Check {
            status: two.verdict(),
            solutions: two.found,
            redundant: None,
            suggestion: None,
            conflict: None,
            suspects: None,
            shortage: None,
            note: None,
            stopped: two.stopped,
            statistics: two.statistics,
            model: Arc::clone(model),
            marked: Vec::new(),
        };
        if let [first, second] = &check.solutions[..] {
            check.suggestion = distinguishing_clue(model, &first.values, &second.values);
        }
        if check.status == Verdict::None {
            let outcome = find_conflict(model, &self.limits).map(|conflict| check.blame(conflict));
            check.stopped = outcome.err().map(Error::into_stopped).transpose()?;
        }
        Ok(check)
    }

    /// The verdict of [`check`](Self::check), without the search for a conflict.
    pub fn verdict(&self) -> Result<Verdict> {
        Ok(TwoSolutions::of(self.model()?, self.search, &self.limits)?.verdict())
    }

    /// Like [`check`](Self::check), and also lists the clues that could each be dropped.
    pub fn check_redundancy(&self) -> Result<Check> {
        let mut check = self.check()?;
        if check.status != Verdict::Unique {
            return Ok(Check { redundant: Some(Vec::new()), ..check });
        }
        match redundant_clues(&check.model, &check.solutions[0].values, &self.limits) {
            Ok(clues) => check.redundant = Some(check.mark(clues)),
            Err(error) => check.stopped = Some(error.into_stopped()?),
        }
        Ok(check)
    }
}

impl Check {
    fn blame(&mut self, Conflict { clues, rules, suspects, is_minimal }: Conflict) {
        if clues.is_empty() {
            self.shortage = find_shortage(&self.model, &rules);
        }
        let mut conflict = self.mark(clues);
        if !is_minimal {
            let caution = "It took too long to tell whether each of these rules is needed for the conflict.";
            self.note = Some(self.note.take().map_or(caution.to_owned(), |earlier| format!("{earlier} {caution}")));
        }
        conflict.extend(rules.into_iter().map(|rule| Citation::rule(&self.model, rule)));
        self.conflict = Some(conflict);
        self.suspects = Some(suspects.into_iter().map(|clue| Citation::clue(&self.model, clue)).collect());
    }

    /// Singles out some clues, and cites them.
    fn mark(&mut self, clues: Vec<usize>) -> Vec<Citation> {
        let model = &self.model;
        let mut parameters = clues.iter().filter_map(|&clue| Some(&model.parameters[model.clues[clue].origin?.0]));
        if let Some(shaping) = parameters.find(|parameter| !parameter.holds_clues()) {
            let name = shaping.name.text();
            self.note = Some(format!("`{name}` also shapes the rules: dropping a clue here drops its `given` alone."));
        }
        self.marked = clues;
        self.marked.iter().map(|&clue| Citation::clue(model, clue)).collect()
    }

    /// The report in words and pictures.
    pub fn draw(&self) -> Result<Drawing> {
        let mut drawing = Drawing::default();
        match self.status {
            Verdict::Unique => self.draw_unique(&mut drawing)?,
            Verdict::Multiple => self.draw_multiple(&mut drawing)?,
            Verdict::None => self.draw_conflict(&mut drawing)?,
            Verdict::Unknown | Verdict::Invalid => {
                let found = text::counted(self.solutions.len(), "solution");
                drawing.add_line(format!("Unknown: the search was stopped after {found}."));
            }
        }
        if let Some(note) = &self.note {
            drawing.add_line(note);
        }
        Ok(drawing)
    }

    fn draw_unique(&self, drawing: &mut Drawing) -> Result<()> {
        drawing.add_line("Unique: the puzzle has exactly one solution.");
        match self.redundant.as_deref() {
            None => {}
            Some([]) => drawing.add_line("Every clue is needed."),
            Some(clues) => {
                drawing.add_line(format!("{} could each be dropped:", text::counted(clues.len(), "clue")));
                cite(drawing, clues);
                drawing.append(Drawing::of(&View::unsolved(&self.model).marking_clues(&self.marked))?);
            }
        }
        Ok(())
    }

    fn draw_multiple(&self, drawing: &mut Drawing) -> Result<()> {
        drawing.add_line("Not unique: the puzzle has several solutions. Here are two, with their differences marked.");
        let [first, second] = [0, 1].map(|which| &self.solutions[which].values);
        let differs = |&variable: &usize| self.model.is_visible(variable) && first[variable] != second[variable];
        for solution in &self.solutions {
            drawing.append(Drawing::of(&solution.view().marking((0..first.len()).filter(differs)))?);
            drawing.add_line("");
        }
        if let Some(clue) = &self.suggestion {
            drawing.add_line(format!("The clue {clue} would keep the first and rule out the second."));
        }
        Ok(())
    }

    fn draw_conflict(&self, drawing: &mut Drawing) -> Result<()> {
        drawing.add_line("No solution.");
        let (Some(conflict), Some(suspects)) = (&self.conflict, &self.suspects) else { return Ok(()) };
        let (clues, rules) = conflict.split_at(self.marked.len());
        if clues.is_empty() {
            let has_clues = self.model.supplied_clues().next().is_some();
            drawing.add_line(format!(
                "These rules cannot all hold{}:",
                if has_clues { ", whatever the clues" } else { "" }
            ));
            cite_by_statement(drawing, rules);
            if let Some(shortage) = &self.shortage {
                drawing.add_line(shortage.to_string());
            }
            return Ok(());
        }
        drawing.add_line("These clues cannot all hold, and the conflict needs every one:");
        cite(drawing, clues);
        if !rules.is_empty() {
            drawing.add_line("They break these rules:");
            cite(drawing, rules);
        }
        drawing.append(Drawing::of(&View::unsolved(&self.model).marking_clues(&self.marked))?);
        if suspects.is_empty() {
            drawing.add_line("No single clue is to blame.");
        } else {
            drawing.add_line("Suspects: dropping any one of these makes the puzzle solvable.");
            cite(drawing, suspects);
        }
        Ok(())
    }
}

fn cite(drawing: &mut Drawing, citations: &[Citation]) {
    for citation in citations {
        drawing.add_line(format!("  {:WORDS_WIDTH$}  {}", citation.words(), citation.quotation()));
    }
}

/// A shortage blames a rule for every person and every day, but only a few lines of the source.
fn cite_by_statement(drawing: &mut Drawing, rules: &[Citation]) {
    let mut rules = rules.to_vec();
    rules.sort_by_key(|rule| (rule.file.clone(), rule.line));
    for group in rules.chunk_by(|one, other| (&one.file, one.line) == (&other.file, other.line)) {
        if let [only] = group
            && only.words().chars().count() <= WORDS_WIDTH
        {
            cite(drawing, group);
            continue;
        }
        drawing.add_line(format!("  {}", group[0].quotation()));
        let (named, others) = group.split_at(if group.len() > MOST_NAMED { FIRST_FEW } else { group.len() });
        named.iter().for_each(|rule| drawing.add_line(format!("    {}", rule.words())));
        if !others.is_empty() {
            let rows = others.iter().flat_map(|rule| &rule.rows);
            drawing.add_line(format!("    and {} more{}", others.len(), DataRow::in_brackets(rows)));
        }
    }
}

/// The clues of a unique puzzle that could each be dropped.
fn redundant_clues(model: &Model, solution: &[i64], limits: &Limits) -> Result<Vec<usize>> {
    let switchable = SwitchableClues::new(model, |clue| model.clues[clue].value.code().is_some(), true, limits)?;
    let filled: Vec<_> = switchable
        .clues
        .iter()
        .enumerate()
        .filter_map(|(position, &clue)| Some((position, model.clues[clue].value.code()?)))
        .collect();
    let mut oracle = UniquenessOracle::new(&switchable, solution, limits);
    // A clue that is not a number compares two constants, and says nothing about the solution.
    let mut redundant: Vec<usize> =
        model.supplied_clues().filter(|&clue| model.clues[clue].value.code().is_none()).collect();
    for &dropped in &filled {
        if !oracle.has_another_solution(filled.iter().copied().filter(|&kept| kept != dropped), &[dropped])? {
            redundant.push(switchable.clues[dropped.0]);
        }
    }
    redundant.sort_unstable();
    Ok(redundant)
}

/// A clue, in words, that the first solution meets and the second does not.
fn distinguishing_clue(model: &Model, first: &[i64], second: &[i64]) -> Option<String> {
    let mut evaluator = Evaluator::default();
    let from_given = model.clues.iter().filter(|clue| !clue.is_supplied()).find_map(|clue| {
        let Value::Term(subject, _) = &clue.subject else { return None };
        let value = evaluator.value(subject, first).filter(|&value| evaluator.value(subject, second) != Some(value))?;
        subject
            .variables()
            .into_iter()
            .all(|variable| model.is_visible(variable))
            .then(|| model.describe_as(clue, &clue.subject.with_number(value)))
    });
    from_given.or_else(|| {
        let variable =
            (0..first.len()).find(|&variable| model.is_visible(variable) && first[variable] != second[variable])?;
        Some(format!("{} = {}", model.name_of(variable), model.term(variable).with_number(first[variable])))
    })
}
