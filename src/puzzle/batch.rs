//! Judges many puzzles under one set of rules.

use super::check::{Verdict, two_solutions};
use super::clue_files::ClueTarget;
use super::oracle::ClueSlots;
use crate::diagnostic::{Error, Result};
use crate::engine::{Atom, Limits};
use crate::formats::clues::{Cell, Clues, Entry};
use crate::model::{Model, Value};
use crate::search::{Auto, Search, Searcher, Settings, Statistics, Step};

/// A verdict, with a solution if one was found.
pub(crate) struct Judgement<'a> {
    pub verdict: Verdict,
    pub solution: Option<(&'a Model, &'a [i64])>,
}

/// Where the rules do not depend on the clues, they are compiled once, and clues are assumptions.
pub(crate) struct Batch<'a> {
    target: &'a ClueTarget<'a>,
    compiled: Option<Compiled<'a>>,
    settings: Settings<'a>,
}

struct Compiled<'a> {
    model: &'a Model,
    slots: ClueSlots,
    /// For each slot: its cell in the file, and as bits, small clues that are known to be allowed.
    cells: Vec<(usize, u64)>,
}

/// One thread's state.
pub(crate) struct Judge<'a> {
    batch: &'a Batch<'a>,
    search: Option<Auto<'a>>,
    assumptions: Vec<Atom>,
    values: Vec<i64>,
    model: Option<Model>,
    statistics: Statistics,
}

impl<'a> Batch<'a> {
    pub fn new(target: &'a ClueTarget<'a>, settings: Settings<'a>) -> Result<Batch<'a>> {
        let reusable = |_: &&Model| !target.parameter.checked && !settings.search.is_textbook();
        let compile = |model: &'a Model| {
            let parameter =
                model.parameters.iter().position(|other| other.name.identity() == target.parameter.name.identity());
            let place_of = |clue: usize| {
                model.clues[clue].origin.filter(|origin| Some(origin.0) == parameter).map(|origin| origin.1)
            };
            let slots = ClueSlots::new(
                model,
                |clue| place_of(clue).is_some(),
                settings.search == Search::Auto,
                &settings.limits,
            )?;
            let allowed = |clue: usize| {
                let small = model.clues[clue].variable().into_iter().flat_map(|variable| {
                    (0..64).filter(move |&number| model.declaration_of(variable).domain.contains(number))
                });
                small.fold(0, |all, number| all | 1 << number)
            };
            Ok::<_, Error>(Compiled {
                cells: slots.clues.iter().map(|&clue| (place_of(clue).unwrap_or(0), allowed(clue))).collect(),
                model,
                slots,
            })
        };
        Ok(Batch { target, compiled: target.template.as_ref().filter(reusable).map(compile).transpose()?, settings })
    }

    pub fn judge(&'a self) -> Judge<'a> {
        let search = self.compiled.as_ref().map(|compiled| Auto::new(&compiled.slots.plan, &self.settings));
        Judge {
            batch: self,
            search,
            assumptions: Vec::new(),
            values: Vec::new(),
            model: None,
            statistics: Statistics::default(),
        }
    }
}

impl Compiled<'_> {
    fn assume(&self, cells: &[Cell], assumptions: &mut Vec<Atom>) -> Result<()> {
        assumptions.clear();
        for (slot, &(place, allowed)) in self.cells.iter().enumerate() {
            let Some(number) = cells[place] else { continue };
            if allowed.checked_shr(number.into()).is_none_or(|bits| bits & 1 == 0) {
                self.model.admit_clue(&self.model.clues[self.slots.clues[slot]], &Value::Integer(number.into()))?;
            }
            self.slots.assume(slot, number.into(), assumptions);
        }
        Ok(())
    }
}

impl Judge<'_> {
    /// An error is a fault in this puzzle alone.
    pub fn judge(&mut self, entry: &Entry, limits: &Limits) -> Result<Judgement<'_>> {
        let (batch, shape) = (self.batch, self.batch.target.expected.shape);
        let (model, found, complete) = match (&batch.compiled, &mut self.search, &entry.clues) {
            (Some(compiled), Some(search), Ok(Clues::Numbers { width, cells }))
                if (cells.len() / width.max(&1), *width) == shape =>
            {
                compiled.assume(cells, &mut self.assumptions)?;
                search.start(&self.assumptions, limits);
                let first = search.advance(u64::MAX);
                search.read(&mut self.values);
                let second = if first == Ok(Step::Solution) { search.advance(u64::MAX) } else { first };
                (
                    compiled.model,
                    [first, second].iter().filter(|&&step| step == Ok(Step::Solution)).count(),
                    second.is_ok(),
                )
            }
            _ => match batch.target.model("", entry, limits) {
                Err(error) if error.stopped().is_some() => {
                    return Ok(Judgement { verdict: Verdict::Unknown, solution: None });
                }
                model => {
                    let model = self.model.insert(model?);
                    let settings = Settings { limits: limits.clone(), ..batch.settings.clone() };
                    let (solutions, outcome) = two_solutions(model, &settings, &mut self.statistics);
                    self.values = solutions.first().cloned().unwrap_or_default();
                    (&*model, solutions.len(), outcome.is_ok())
                }
            },
        };
        Ok(Judgement { verdict: Verdict::of(found, complete), solution: (found > 0).then_some((model, &self.values)) })
    }

    pub fn statistics(&self) -> Statistics {
        Statistics::total(self.search.iter().map(Auto::statistics).chain([self.statistics]))
    }
}
