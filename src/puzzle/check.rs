//! Whether a puzzle has exactly one solution, and what to do about its clues.

use super::oracle::{ClueSlots, Rivals};
use crate::diagnostic::Result;
use crate::engine::Limits;
use crate::model::{Evaluator, Model, Value};
use crate::search::{Settings, Solver, Statistics};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Unique,
    Multiple,
    None,
    Unknown,
}

impl Verdict {
    /// From a search for two solutions.
    pub fn of(found: usize, complete: bool) -> Verdict {
        match (found, complete) {
            (2.., _) => Verdict::Multiple,
            (_, false) => Verdict::Unknown,
            (1, true) => Verdict::Unique,
            (0, true) => Verdict::None,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Verdict::Unique => "unique",
            Verdict::Multiple => "multiple",
            Verdict::None => "none",
            Verdict::Unknown => "unknown",
        }
    }
}

/// Up to two solutions, whatever the objective, and whether the search for them was finished.
pub(crate) fn two_solutions(
    model: &Model,
    settings: &Settings<'_>,
    statistics: &mut Statistics,
) -> (Vec<Vec<i64>>, Result<()>) {
    let without_objective = model.objective().is_some().then(|| model.clone().without_objective());
    let solver = Solver::with_settings(without_objective.as_ref().unwrap_or(model), settings.clone());
    let (mut solutions, mut found) = (solver.solutions(), Vec::new());
    let outcome =
        solutions.by_ref().take(2).try_for_each(|solution| solution.map(|solution| found.push(solution.values)));
    *statistics += solutions.statistics();
    (found, outcome)
}

/// The clues of a unique puzzle that could each be dropped.
pub(crate) fn redundant_clues(model: &Model, solution: &[i64], limits: &Limits) -> Result<Vec<usize>> {
    let slots = ClueSlots::new(model, |clue| model.clues[clue].value.code().is_some(), true, limits)?;
    let filled: Vec<_> = slots
        .clues
        .iter()
        .enumerate()
        .filter_map(|(slot, &clue)| Some((slot, model.clues[clue].value.code()?)))
        .collect();
    let mut rivals = Rivals::new(&slots, solution, limits);
    // A clue that is not a number compares two constants, and says nothing about the solution.
    let mut redundant: Vec<usize> =
        model.supplied_clues().filter(|&clue| model.clues[clue].value.code().is_none()).collect();
    for &dropped in &filled {
        if !rivals.exist(filled.iter().copied().filter(|&kept| kept != dropped), &[dropped])? {
            redundant.push(slots.clues[dropped.0]);
        }
    }
    redundant.sort_unstable();
    Ok(redundant)
}

/// A clue, in words, that the first solution meets and the second does not.
pub(crate) fn distinguishing_clue(model: &Model, first: &[i64], second: &[i64]) -> Option<String> {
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
