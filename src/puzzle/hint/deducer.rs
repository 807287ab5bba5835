//! Finds one deduction after another, trying the easier kinds first.

use super::cases::Refuter;
use super::chain::{Chain, Reading};
use super::inference::{Finding, Inference, difficulty};
use super::names::Names;
use super::prober::{Goal, Prober};
use super::tutor::Tutor;
use crate::diagnostic::Result;
use crate::engine::{Atom, Limits};
use crate::model::Model;
use crate::search::Statistics;

/// The work after which each kind of trial makes do with what it has found.
const TRIAL_WORK: u64 = 1_500_000;
/// After this much work a path is hurried: it tries less, keeps its pencil marks, and wants each step to place.
const LONG_PATH: u64 = 120_000_000;
const HURRY: u64 = 5;
/// More pencil marks than this are always kept, and not worked out again for each step.
const MOST_MARKS: usize = 4000;

/// The difficulty of a puzzle, given its only solution.
pub(in crate::puzzle) fn rate(model: &Model, solution: &[i64], limits: &Limits) -> Result<f64> {
    let tutor = Tutor::new(model, limits)?;
    let names = Names::new(&tutor);
    let mut deducer = Deducer::new(&names, Vec::new(), vec![solution.to_vec()])?;
    let steps = std::iter::from_fn(|| deducer.next_step().transpose()).map(|step| Ok(step?.difficulty()));
    steps.collect::<Result<_>>().map(difficulty)
}

/// The state of one walk through a puzzle.
pub(super) struct Deducer<'a> {
    pub tutor: &'a Tutor,
    pub names: &'a Names<'a>,
    pub prober: Prober<'a>,
    pub refuter: Option<Refuter<'a>>,
    /// The facts that the refuter has not been told.
    pub facts: Vec<Atom>,
    /// The visible variables that are still to be placed.
    pub open: Vec<bool>,
    /// The values that go without saying.
    pub evident: Vec<Finding>,
    pub all: Vec<usize>,
    pub reasons_on: Vec<Vec<usize>>,
    /// For a reason that places nothing alone: whether it narrows anything. `None` if not known.
    pub narrows: Vec<Option<bool>>,
    /// Just one only if there is no other.
    pub solutions: Vec<Vec<i64>>,
    /// Some facts are pencil marks that no step has stated.
    has_kept_marks: bool,
}

impl<'a> Deducer<'a> {
    /// Starts from some facts, given the only solution that agrees with them, or two of several.
    pub fn new(names: &'a Names<'a>, facts: Vec<Atom>, solutions: Vec<Vec<i64>>) -> Result<Deducer<'a>> {
        let (tutor, model) = (names.tutor, &names.tutor.model);
        let mut open: Vec<bool> = (0..model.variable_count()).map(|variable| model.is_visible(variable)).collect();
        model.clues.iter().filter_map(|clue| clue.placement()).for_each(|(variable, _)| open[variable] = false);
        let obvious = tutor.background().filter(|&reason| tutor.phrasing(reason).is_some_and(|own| own.is_obvious));
        let mut bare = Prober::new(tutor, obvious.collect(), [])?;
        let settled: Vec<usize> = tutor.visible().filter(|&own| open[own] && bare.is_fixed(own)).collect();
        let evident = settled.iter().map(|&variable| settled_finding(&mut bare, variable)).collect();
        settled.iter().for_each(|&variable| open[variable] = false);
        let mut reasons_on = vec![Vec::new(); open.len()];
        for (number, reason) in tutor.reasons[..tutor.switchable].iter().enumerate() {
            reason.variables.iter().for_each(|&variable| reasons_on[variable].push(number));
        }
        let mut prober = Prober::new(tutor, tutor.background().collect(), facts.iter().copied())?;
        prober.engine.undo_to(0);
        let entered = facts.iter().filter_map(|fact| tutor.owners[fact.slot()]);
        let entered: Vec<usize> = entered.filter(|&variable| prober.size_now(variable) == 1).collect();
        prober.establish([])?;
        entered.iter().for_each(|&variable| open[variable] = false);
        let (all, narrows) = ((0..tutor.switchable).collect(), vec![None; tutor.switchable]);
        let mut deducer = Deducer {
            tutor,
            names,
            prober,
            refuter: None,
            facts,
            open,
            evident,
            all,
            reasons_on,
            narrows,
            solutions,
            has_kept_marks: false,
        };
        let namesakes = deducer.namesakes(&entered);
        deducer.evident.extend(namesakes);
        Ok(deducer)
    }

    /// The searching that reasoning by cases has taken.
    pub fn statistics(&self) -> Statistics {
        self.refuter.as_ref().map(Refuter::statistics).unwrap_or_default()
    }

    pub fn is_solved(&self) -> bool {
        !self.open.contains(&true)
    }

    pub(super) fn is_hurried(&self) -> bool {
        self.prober.work() + self.refuter.as_ref().map_or(0, Refuter::work) > LONG_PATH
    }

    pub(super) fn effort(&self) -> u64 {
        if self.is_hurried() { TRIAL_WORK / HURRY } else { TRIAL_WORK }
    }

    /// `None` once nothing more is forced.
    pub fn next_step(&mut self) -> Result<Option<Inference>> {
        self.tutor.limits.check()?;
        let Some(mut step) = self.easiest()? else { return Ok(None) };
        let fact = |found: &Finding| self.prober.atom(found.variable, found.value).signed(found.holds);

        self.establish(step.findings.iter().map(fact).collect())?;
        step.rests_on_all |= self.has_kept_marks;
        let placed: Vec<usize> = step.findings.iter().filter(|found| found.holds).map(|found| found.variable).collect();
        placed.iter().for_each(|&variable| self.open[variable] = false);
        step.findings.extend(self.namesakes(&placed));
        Ok(Some(step))
    }

    fn establish(&mut self, facts: Vec<Atom>) -> Result<()> {
        let sizes = self.prober.sizes.clone();
        self.facts.extend(&facts);
        self.prober.establish(facts)?;
        for variable in (0..sizes.len()).filter(|&variable| sizes[variable] != self.prober.sizes[variable]) {
            self.reasons_on[variable].iter().for_each(|&reason| self.narrows[reason] = None);
        }
        Ok(())
    }

    /// Makes facts of all that the reasons rule out together, if working that out again would take too long.
    fn keep_marks(&mut self) -> Result<()> {
        let places_nothing = self.prober.placements(&self.all, &self.open)?.is_empty();
        let marks: Vec<Atom> = self.prober.changes_above(0).map(|(_, event)| event.atom).collect();
        if places_nothing && (self.has_kept_marks || self.is_hurried() || marks.len() > MOST_MARKS) {
            self.has_kept_marks = true;
            self.establish(marks)?;
        }
        Ok(())
    }

    /// Places the variables that are spoken of as one with these, as the pieces of a long bridge are.
    fn namesakes(&mut self, placed: &[usize]) -> Vec<Finding> {
        let settled = self.tutor.visible().filter(|&variable| self.open[variable] && self.prober.is_fixed(variable));
        let name = |variable: usize| self.names.variable(variable, "");
        let namesakes: Vec<usize> =
            settled.filter(|&own| placed.iter().any(|&other| name(other) == name(own))).collect();
        namesakes.iter().for_each(|&variable| self.open[variable] = false);
        namesakes.into_iter().map(|variable| settled_finding(&mut self.prober, variable)).collect()
    }

    fn easiest(&mut self) -> Result<Option<Inference>> {
        if self.is_solved() {
            return Ok(None);
        }
        if let Some(step) = self.directly()? {
            return Ok(Some(step));
        }
        self.keep_marks()?;
        if let Some(step) = self.by_supposition()? {
            return Ok(Some(step));
        }
        self.by_cases()?.map_or_else(|| self.by_search(), |step| Ok(Some(step)))
    }
}

/// The value of a variable that needs no reason on trial.
fn settled_finding(prober: &mut Prober<'_>, variable: usize) -> Finding {
    let value = prober.least(variable);
    let goal = Goal::Follows(prober.atom(variable, value));
    Finding::new((variable, value), true, &Chain::read(prober, goal, Reading::BRIEF))
}
