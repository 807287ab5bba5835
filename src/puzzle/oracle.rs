//! Rules compiled once, with clues that can be switched on and off.

use crate::compile::{Job, Plan};
use crate::diagnostic::Result;
use crate::engine::{Atom, Limits};
use crate::model::{Expr, Model};
use crate::search::{Auto, Searcher, Settings, Statistics, Step};

/// A plan in which some entries of the `given` lines, the *slots*, take their values as assumptions.
pub(super) struct ClueSlots {
    pub plan: Plan,
    /// The model's clue in each slot.
    pub clues: Vec<usize>,
    /// Whether each slot's subject follows from the visible variables alone.
    determined: Vec<bool>,
}

/// A slot and its value.
pub(super) type Filled = (usize, i64);

/// A clue's left side as a number. One that cannot be a number is never defined.
pub(super) fn subject_of(model: &Model, clue: usize) -> Expr {
    model.clues[clue].subject.scalar().unwrap_or_else(|_| Expr::undefined())
}

impl ClueSlots {
    /// The clues that are not slots hold as they are.
    pub fn new(model: &Model, is_slot: impl Fn(usize) -> bool, dense: bool, limits: &Limits) -> Result<ClueSlots> {
        let clues: Vec<usize> = (0..model.clues.len()).filter(|&clue| is_slot(clue)).collect();
        let mut conditions = model.rule_conditions();
        conditions.extend(
            model
                .supplied_clues()
                .filter(|&clue| !is_slot(clue))
                .flat_map(|clue| model.clues[clue].condition().conjuncts()),
        );
        let subjects: Vec<Expr> = clues.iter().map(|&clue| subject_of(model, clue)).collect();
        let determined = subjects
            .iter()
            .map(|subject| subject.variables().into_iter().all(|variable| model.is_visible(variable)))
            .collect();
        Ok(ClueSlots {
            plan: Job { subjects, dense, ..Job::new(model, conditions) }.compile(limits)?,
            clues,
            determined,
        })
    }

    #[inline]
    pub fn assume(&self, slot: usize, value: i64, assumptions: &mut Vec<Atom>) {
        self.plan.assume(self.plan.subjects[slot], value, assumptions);
    }
}

/// Answers whether sets of clues leave any solution besides a known one.
pub(super) struct Rivals<'a> {
    slots: &'a ClueSlots,
    search: Auto<'a>,
    assumptions: Vec<Atom>,
    limits: &'a Limits,
}

impl<'a> Rivals<'a> {
    pub fn new(slots: &'a ClueSlots, solution: &[i64], limits: &'a Limits) -> Rivals<'a> {
        let mut search = Auto::new(&slots.plan, &Settings::default()).keeping_what_it_learns();
        search.exclude(solution);
        Rivals { slots, search, assumptions: Vec::new(), limits }
    }

    /// Whether `kept` leaves a rival, given that together with `dropped` it leaves none. A rival
    /// must then break a dropped clue, which narrows the search.
    pub fn exist(&mut self, kept: impl Iterator<Item = Filled>, dropped: &[Filled]) -> Result<bool> {
        let slots = self.slots;
        self.assumptions.clear();
        kept.for_each(|(slot, value)| slots.assume(slot, value, &mut self.assumptions));
        if dropped.is_empty() || dropped.iter().any(|&(slot, _)| !slots.determined[slot]) {
            return self.search_once();
        }
        let mut atoms = Vec::new();
        dropped.iter().for_each(|&(slot, value)| slots.assume(slot, value, &mut atoms));
        for atom in atoms {
            self.assumptions.push(!atom);
            if self.search_once()? {
                return Ok(true);
            }
            self.assumptions.pop();
            self.assumptions.push(atom);
        }
        Ok(false)
    }

    pub fn statistics(&self) -> Statistics {
        self.search.statistics()
    }

    fn search_once(&mut self) -> Result<bool> {
        self.limits.check()?;
        self.search.start(&self.assumptions, self.limits);
        Ok(self.search.advance(u64::MAX)? == Step::Solution)
    }
}
