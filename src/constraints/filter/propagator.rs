//! Runs a filter in the general engine, and explains it by running it again.

use std::cell::RefCell;

use super::rule::{Filter, Rule, Workspace};
use super::words::MOST_VALUES;
use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake, bits};

/// A note is a cell's place, or after those an outsider's, or this.
const FAILURE: u32 = 1 << 20;

thread_local! {
    /// A diagram's scratch space is as large as the diagram, so all of a thread's filters share theirs.
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

#[derive(Clone)]
pub(crate) struct FilterPropagator {
    filter: Filter,
    /// Variables that differ from all of the filter's distinct cells, and so lose what those require.
    outsiders: Vec<Var>,
    /// The words that a run begins with, and those that it leaves.
    given: Vec<u64>,
    kept: Vec<u64>,
    /// The steps that the engine has not been told of, including those for explanations.
    work: u64,
}

impl FilterPropagator {
    pub fn new(filter: Filter, outsiders: Vec<Var>) -> FilterPropagator {
        FilterPropagator { filter, outsiders, given: Vec::new(), kept: Vec::new(), work: 0 }
    }

    /// Filters `given`. Returns the values that the outsiders lose.
    fn run(&mut self) -> Option<u64> {
        let required = WORKSPACE.with_borrow_mut(|workspace| {
            workspace.words.clone_from(&self.given);
            let outcome = self.filter.narrow(workspace);
            self.kept.clone_from(&workspace.words);
            self.work += std::mem::take(&mut workspace.work);
            outcome
        })?;
        Some(if required.cells == self.filter.distinct_cells() { required.values } else { 0 })
    }

    /// The variable that a note stands for, and its base.
    fn target(&self, note: usize) -> (Var, i64) {
        let cells = &self.filter.cells;
        match note.checked_sub(cells.len()) {
            None => cells[note],
            Some(outsider) => (self.outsiders[outsider], cells[self.filter.distinct_cells().start].1),
        }
    }

    /// Whether `given` leaves none of the `removed` values to the target of this note.
    fn rules_out(&mut self, note: usize, removed: u64) -> bool {
        self.run().is_none_or(|required| removed & self.kept.get(note).unwrap_or(&!required) == 0)
    }
}

impl Propagator for FilterPropagator {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(self.filter.cells.iter().map(|cell| &cell.0), Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        self.given.clear();
        self.given.extend(self.filter.cells.iter().map(|&(variable, base)| domains.bits(variable, base)));
        let outcome = self.run();
        domains.spend(std::mem::take(&mut self.work) as usize);
        let Some(required) = outcome else {
            domains.note(FAILURE);
            return domains.fail();
        };
        for (note, (&given, &kept)) in self.given.iter().zip(&self.kept).enumerate() {
            if given != kept {
                let (variable, base) = self.filter.cells[note];
                domains.note(note as u32);
                domains.remove_bits(variable, base, given & !kept)?;
            }
        }
        if required != 0 {
            for note in self.given.len()..self.given.len() + self.outsiders.len() {
                let (variable, base) = self.target(note);
                domains.note(note as u32);
                domains.remove_bits(variable, base, required)?;
            }
        }
        Ok(())
    }

    /// Gives each cell its whole range back in turn, and keeps the cells that turn out to matter.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        let note = why.note() as usize;
        let removed = if why.note() == FAILURE {
            u64::MAX
        } else {
            let (variable, base) = self.target(note);
            why.removed_bits(variable, base)
        };
        self.given.clear();
        self.given.extend(self.filter.cells.iter().map(|&(variable, base)| why.bits(variable, base)));
        for place in (0..self.given.len()).rev() {
            let (variable, base) = self.filter.cells[place];
            let widest = why.root_bits(variable, base) & !bits::from_position(MOST_VALUES as i64);
            let own = std::mem::replace(&mut self.given[place], widest);
            if own != widest && !self.rules_out(note, removed) {
                self.given[place] = own;
                why.because_of(variable);
            }
        }
    }

    fn cost(&self) -> Cost {
        if matches!(self.filter.rule, Rule::Sum(_)) { Cost::Medium } else { Cost::High }
    }
}
