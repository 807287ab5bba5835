//! The verdict on one puzzle of a batch.

use std::sync::Arc;

use serde::Serialize;

use super::checker::{Checker, Scratch, small_values};
use super::clue_files::ClueTarget;
use super::oracle::{SwitchableClues, subject_of};
use super::uniqueness::{TwoSolutions, Verdict};
use crate::diagnostic::{Error, Result};
use crate::engine::{Atom, Limits};
use crate::formats::clues::{Cell, Clues, Entry, UNKNOWN};
use crate::model::{Expr, Model, Value};
use crate::search::{Auto, Method, Search, Searcher, Settings, Solution, Statistics, Step};

/// The verdict on one entry of a clue file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The verdict.
    pub status: Verdict,
    /// The line on which the entry begins, or that of its fault.
    pub line: usize,
    /// A solution, if one was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<Solution>,
    /// Why the entry is invalid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What the judges of a batch share.
pub(super) struct SharedRules<'a> {
    pub target: ClueTarget<'a>,
    compiled: Option<Compiled>,
    method: Method,
    settings: Settings<'static>,
}

/// Where the rules do not depend on the clues, they are compiled once, and clues are assumptions.
struct Compiled {
    model: Arc<Model>,
    clues: SwitchableClues,
    /// One for each of the switchable clues.
    readings: Vec<Reading>,
    checker: Checker,
}

/// How a clue is read from an entry of the file.
struct Reading {
    cell: usize,
    /// As bits, the small values that are known to be allowed.
    allowed: u64,
    subject: Expr,
    /// The subject, if it is just a variable.
    variable: Option<usize>,
}

impl<'a> SharedRules<'a> {
    pub fn new(target: ClueTarget<'a>, method: Method, limits: &Limits) -> Result<SharedRules<'a>> {
        method.validate()?;
        let search = method.search();
        let compiled = match &target.template {
            Some(template) if !target.parameter.checked && !search.is_textbook() => {
                Some(Compiled::new(Arc::new(template.clone()), &target, search, limits)?)
            }
            _ => None,
        };
        Ok(SharedRules { target, compiled, method, settings: Settings { search, ..Settings::default() } })
    }
}

impl Compiled {
    fn new(model: Arc<Model>, target: &ClueTarget<'_>, search: Search, limits: &Limits) -> Result<Compiled> {
        let parameter = model.parameters.iter().position(|own| own.name.identity() == target.parameter.name.identity());
        let cell_of = |clue: usize| match model.clues[clue].origin {
            Some((own, cell)) if Some(own) == parameter => Some(cell),
            _ => None,
        };
        let clues = SwitchableClues::new(&model, |clue| cell_of(clue).is_some(), search == Search::Auto, limits)?;
        let reading = |&clue: &usize| {
            let variable = model.clues[clue].variable();
            let allowed = variable.map_or(0, |variable| small_values(&model.declaration_of(variable).domain));
            Some(Reading { cell: cell_of(clue)?, allowed, subject: subject_of(&model, clue), variable })
        };
        let readings = clues.clues.iter().filter_map(reading).collect();
        Ok(Compiled { checker: Checker::new(&model, model.conditions()), model, clues, readings })
    }

    /// Fills `given` with the position and value of each clue of an entry, and `assumptions` with their atoms.
    fn read(&self, cells: &[Cell], given: &mut Vec<(usize, i64)>, assumptions: &mut Vec<Atom>) -> Result<()> {
        given.clear();
        assumptions.clear();
        for (position, reading) in self.readings.iter().enumerate() {
            let Some(number) = cells[reading.cell] else { continue };
            if reading.allowed.checked_shr(number.into()).is_none_or(|bits| bits & 1 == 0) {
                self.model.admit_clue(&self.model.clues[self.clues.clues[position]], &Value::Integer(number.into()))?;
            }
            given.push((position, number.into()));
            self.clues.assume(position, number.into(), assumptions);
        }
        Ok(())
    }

    fn verify(&self, values: &[i64], given: &[(usize, i64)], scratch: &mut Scratch) -> Result<()> {
        let is_met = |&(position, clue): &(usize, i64)| match &self.readings[position] {
            Reading { variable: Some(variable), .. } => values[*variable] == clue,
            Reading { subject, .. } => scratch.evaluator.value(subject, values) == Some(clue),
        };
        if given.iter().all(is_met) && self.checker.accepts(values, scratch) { Ok(()) } else { Err(Error::unsound()) }
    }
}

/// One thread's search, and the space that it uses again for each puzzle.
pub(super) struct Judge<'a> {
    rules: &'a SharedRules<'a>,
    search: Option<Auto<'a>>,
    given: Vec<(usize, i64)>,
    assumptions: Vec<Atom>,
    scratch: Scratch,
    judgement: Judgement,
    statistics: Statistics,
}

impl<'a> Judge<'a> {
    pub fn new(rules: &'a SharedRules<'a>) -> Judge<'a> {
        let search = rules.compiled.as_ref().map(|compiled| Auto::new(&compiled.clues.plan, &rules.settings));
        let judgement = Judgement { status: Verdict::Unknown, line: 0, solution: None, error: None };
        let (given, assumptions, scratch, statistics) = Default::default();
        Judge { rules, search, given, assumptions, scratch, judgement, statistics }
    }

    /// A fault in the entry is a verdict. An error is a fault in the search.
    pub fn judge(&mut self, entry: &Entry, limits: &Limits) -> Result<&Judgement> {
        let rules = self.rules;
        (self.judgement.line, self.judgement.error) = (entry.line, None);
        match (&rules.compiled, &entry.clues) {
            (Some(compiled), Ok(Clues::Numbers { width, cells }))
                if (cells.len() / width.max(&1), *width) == rules.target.expected.shape
                    && !cells.iter().fold(false, |found, &cell| found | (cell == Some(UNKNOWN))) =>
            {
                match compiled.read(cells, &mut self.given, &mut self.assumptions) {
                    Ok(()) => self.search_under_assumptions(compiled, limits)?,
                    Err(error) => self.refuse(&error),
                }
            }
            _ => match rules.target.model("", entry, limits) {
                Ok(model) => {
                    let two = TwoSolutions::of(&Arc::new(model), rules.method, limits)?;
                    self.statistics += two.statistics;
                    (self.judgement.status, self.judgement.solution) = (two.verdict(), two.found.into_iter().next());
                }
                Err(error) => self.refuse(&error),
            },
        }
        Ok(&self.judgement)
    }

    fn refuse(&mut self, error: &Error) {
        self.judgement.solution = None;
        (self.judgement.status, self.judgement.error) = match error.stopped() {
            Some(_) => (Verdict::Unknown, None),
            None => (Verdict::Invalid, Some(error.message().to_owned())),
        };
    }

    fn search_under_assumptions(&mut self, compiled: &Compiled, limits: &Limits) -> Result<()> {
        let search = self.search.as_mut().expect("compiled rules have a search");
        let earlier = self.judgement.solution.take();
        search.start(&self.assumptions, limits);
        let (mut found, mut step) = (0, search.advance(u64::MAX));
        if step == Ok(Step::Solution) {
            let mut solution = match earlier {
                Some(earlier) if Arc::ptr_eq(&earlier.model, &compiled.model) => earlier,
                _ => Solution { model: Arc::clone(&compiled.model), values: Vec::new() },
            };
            search.read(&mut solution.values);
            compiled.verify(&solution.values, &self.given, &mut self.scratch)?;
            (self.judgement.solution, found, step) = (Some(solution), 1, search.advance(u64::MAX));
        }
        if step == Ok(Step::Solution) {
            compiled.verify(search.values(), &self.given, &mut self.scratch)?;
            found = 2;
        }
        self.judgement.status = Verdict::of(found, step.is_ok());
        Ok(())
    }

    pub fn statistics(&self) -> Statistics {
        Statistics::total(self.search.iter().map(Auto::statistics).chain([self.statistics]))
    }
}
