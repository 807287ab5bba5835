//! Rules compiled once, with clues that can be switched on and off.

use crate::compile::{Job, Plan};
use crate::diagnostic::Result;
use crate::engine::{Atom, Limits};
use crate::model::{Expr, Model};
use crate::search::{Auto, Searcher, Settings, Statistics, Step};

/// A plan in which some entries of the `given` lines, known by their positions
/// among these, take their values as assumptions.
pub(super) struct SwitchableClues {
    pub plan: Plan,
    /// The model's clue at each position.
    pub clues: Vec<usize>,
    /// Whether each one's subject follows from the visible variables alone.
    determined: Vec<bool>,
}

/// A clue's position and its value.
pub(super) type Filled = (usize, i64);

/// A clue's left side as a number. One that cannot be a number is never defined.
pub(super) fn subject_of(model: &Model, clue: usize) -> Expr {
    model.clues[clue].subject.scalar().unwrap_or_else(|_| Expr::undefined())
}

impl SwitchableClues {
    /// The clues that are not switchable hold as they are.
    pub fn new(
        model: &Model,
        is_switchable: impl Fn(usize) -> bool,
        dense: bool,
        limits: &Limits,
    ) -> Result<SwitchableClues> {
        let clues: Vec<usize> = (0..model.clues.len()).filter(|&clue| is_switchable(clue)).collect();
        let mut conditions = model.rule_conditions();
        conditions.extend(
            model
                .supplied_clues()
                .filter(|&clue| !is_switchable(clue))
                .flat_map(|clue| model.clues[clue].condition().conjuncts()),
        );
        let subjects: Vec<Expr> = clues.iter().map(|&clue| subject_of(model, clue)).collect();
        let determined = subjects
            .iter()
            .map(|subject| subject.variables().into_iter().all(|variable| model.is_visible(variable)))
            .collect();
        Ok(SwitchableClues {
            plan: Job { subjects, dense, ..Job::new(model, conditions) }.compile(limits)?,
            clues,
            determined,
        })
    }

    #[inline]
    pub fn assume(&self, position: usize, value: i64, assumptions: &mut Vec<Atom>) {
        self.plan.assume(self.plan.subjects[position], value, assumptions);
    }
}

/// Answers whether sets of clues leave any solution besides a known one.
pub(super) struct UniquenessOracle<'a> {
    switchable: &'a SwitchableClues,
    search: Auto<'a>,
    assumptions: Vec<Atom>,
    limits: &'a Limits,
    most_work: u64,
}

impl<'a> UniquenessOracle<'a> {
    pub fn new(switchable: &'a SwitchableClues, solution: &[i64], limits: &'a Limits) -> UniquenessOracle<'a> {
        let mut search = Auto::new(&switchable.plan, &Settings::default()).keeping_what_it_learns();
        search.exclude(solution);
        UniquenessOracle { switchable, search, assumptions: Vec::new(), limits, most_work: u64::MAX }
    }

    /// Takes a search that needs more work than this to have found another solution.
    pub fn giving_up_after(self, most_work: u64) -> UniquenessOracle<'a> {
        UniquenessOracle { most_work, ..self }
    }

    /// Whether `kept` leaves another solution, given that together with `dropped` it leaves none. That
    /// solution must then break a dropped clue, which narrows the search.
    pub fn has_another_solution(&mut self, kept: impl Iterator<Item = Filled>, dropped: &[Filled]) -> Result<bool> {
        let switchable = self.switchable;
        self.assumptions.clear();
        kept.for_each(|(position, value)| switchable.assume(position, value, &mut self.assumptions));
        if dropped.is_empty() || dropped.iter().any(|&(position, _)| !switchable.determined[position]) {
            return self.search_once();
        }
        let mut atoms = Vec::new();
        dropped.iter().for_each(|&(position, value)| switchable.assume(position, value, &mut atoms));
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
        Ok(self.search.advance(self.search.work().saturating_add(self.most_work))? != Step::Exhausted)
    }
}
