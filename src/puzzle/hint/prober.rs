//! Probing: tries out sets of reasons, and suppositions, by propagation alone.
//!
//! The root holds the earlier steps, level 1 the clues that place a value, level 2 the reasons on
//! trial, and level 3 a supposition. Each decision is labelled with the number of its reason.

use super::tutor::Tutor;
use crate::diagnostic::Result;
use crate::engine::{Analysis, Atom, Cause, Engine, Var, Wake};
use crate::search::minimal_conflict;

/// Only variables with this few values are supposed to have each of them.
const MOST_VALUES: u64 = 64;
/// A list of reasons that takes more trials than this to shrink is too long to make a good hint anyway.
const MOST_TRIALS: usize = 200;
const SUPPOSITION: u32 = u32::MAX;

pub(super) struct Prober<'a> {
    tutor: &'a Tutor<'a>,
    engine: Engine,
    analysis: Analysis,
    /// The model variable that each engine variable stands for.
    owners: Vec<Option<usize>>,
    /// The size of each model variable's domain with no reason switched on.
    sizes: Vec<u64>,
}

impl<'a> Prober<'a> {
    pub fn new(tutor: &'a Tutor<'a>) -> Result<Prober<'a>> {
        let mut engine = tutor.plan.engine.clone();
        engine.may_rest = false;
        let mut owners = vec![None; engine.domains.variable_count()];
        tutor
            .plan
            .views
            .iter()
            .enumerate()
            .filter(|(_, view)| view.index != 0)
            .for_each(|(variable, view)| owners[view.slot()] = Some(variable));
        let mut prober = Prober { tutor, engine, analysis: Analysis::default(), owners, sizes: Vec::new() };
        prober.place_clues().map(|()| prober)
    }

    fn view(&self, variable: usize) -> Var {
        self.tutor.plan.views[variable]
    }

    pub fn atom(&self, variable: usize, value: i64) -> Atom {
        self.engine.domains.equal(self.view(variable), value)
    }

    pub fn size(&self, variable: usize) -> u64 {
        self.sizes[variable]
    }

    pub fn is_fixed(&self, variable: usize) -> bool {
        self.size(variable) == 1
    }

    /// The size under the reasons last tried.
    pub fn size_now(&self, variable: usize) -> u64 {
        self.engine.domains.size(self.view(variable))
    }

    /// Adds a step to the facts.
    pub fn establish(&mut self, fact: Atom) -> Result<()> {
        self.engine.undo_to(0);
        self.engine.add_clause(vec![fact]);
        self.place_clues()
    }

    fn place_clues(&mut self) -> Result<()> {
        let outcome = self
            .engine
            .propagate()
            .map_err(Into::into)
            .and_then(|_| self.switch_on(self.tutor.switchable..self.tutor.reasons.len()));
        self.sizes = (0..self.tutor.plan.views.len()).map(|variable| self.size_now(variable)).collect();
        outcome.map(drop)
    }

    fn switch_on(&mut self, reasons: impl Iterator<Item = usize>) -> Result<bool> {
        let tutor = self.tutor;
        self.assume(
            reasons.flat_map(|reason| tutor.reasons[reason].atoms.iter().map(move |&atom| (atom, reason as u32))),
        )
    }

    /// Opens a level. False on a conflict.
    fn assume(&mut self, mut atoms: impl Iterator<Item = (Atom, u32)>) -> Result<bool> {
        self.engine.open_level();
        Ok(atoms.all(|(atom, note)| self.engine.domains.decide(atom, note).is_ok()) && self.engine.propagate()?)
    }

    /// Switches on these reasons and no others. The puzzle has a solution, so they cannot conflict.
    fn try_out(&mut self, reasons: &[usize]) -> Result<()> {
        self.engine.undo_to(1);
        self.switch_on(reasons.iter().copied()).map(drop)
    }

    /// An open variable that the earlier steps have left one value.
    pub fn already_fixed(&mut self, open: &[bool]) -> Option<(usize, i64)> {
        let variable = (0..open.len()).find(|&variable| open[variable] && self.is_fixed(variable))?;
        Some((variable, self.engine.domains.min(self.view(variable))))
    }

    /// The open variables that these reasons fix, in the order in which they do.
    pub fn placements(&mut self, reasons: &[usize], open: &[bool]) -> Result<Vec<(usize, i64)>> {
        self.try_out(reasons)?;
        let domains = &self.engine.domains;
        let fixed = domains
            .events_above(1)
            .iter()
            .filter(|event| event.raises & Wake::Fixed as u8 != 0)
            .filter_map(|event| self.owners[event.atom.slot()]);
        Ok(fixed
            .filter(|&variable| open[variable])
            .map(|variable| (variable, domains.min(self.view(variable))))
            .collect())
    }

    /// Whether the reasons last tried narrowed anything but their own switches.
    pub fn narrowed_any(&self) -> bool {
        self.engine.domains.events_above(1).iter().any(|event| event.cause != Cause::Decision)
    }

    /// Every reason, clues that place a value included, by which these reasons force a conclusion:
    /// directly, or else by supposing the opposite.
    pub fn explain(&mut self, conclusion: Atom, reasons: &[usize]) -> Result<Vec<usize>> {
        self.try_out(reasons)?;
        let notes = if self.engine.domains.is_true(conclusion) {
            self.analysis.blame(&mut self.engine, &[conclusion])
        } else {
            let consistent = self.assume([(!conclusion, SUPPOSITION)].into_iter())?;
            assert!(!consistent, "a deduction follows from its reasons");
            self.analysis.blame_conflict(&mut self.engine)
        };
        Ok(sorted_below(notes, self.tutor.reasons.len()))
    }

    pub fn switchable_used(&mut self, conclusion: Atom, reasons: &[usize]) -> Result<Vec<usize>> {
        Ok(self.explain(conclusion, reasons)?.into_iter().filter(|&reason| reason < self.tutor.switchable).collect())
    }

    /// Drops each reason without which the conclusion still follows.
    pub fn shrink(&mut self, conclusion: Atom, reasons: Vec<usize>, supposing: bool) -> Result<Vec<usize>> {
        let mut trials = 0;
        minimal_conflict(reasons, |fewer| {
            trials += 1;
            if trials > MOST_TRIALS {
                return Ok(None);
            }
            self.try_out(fewer)?;
            let follows = self.engine.domains.is_true(conclusion)
                || supposing && !self.assume([(!conclusion, SUPPOSITION)].into_iter())?;
            Ok(follows.then(|| fewer.to_vec()))
        })
    }

    /// The wrong values whose supposition fails with every reason on, and the reasons that took part.
    pub fn refutations(
        &mut self,
        is_wrong: impl Fn(usize, i64) -> bool,
        most: usize,
    ) -> Result<Vec<(usize, i64, Vec<usize>)>> {
        let all: Vec<usize> = (0..self.tutor.switchable).collect();
        self.try_out(&all)?;
        let domains = &self.engine.domains;
        let few = (0..self.sizes.len()).filter(|&variable| {
            (2..=MOST_VALUES).contains(&self.size_now(variable)) && domains.extent(self.view(variable)).is_narrow()
        });
        let values = few.flat_map(|variable| domains.values(self.view(variable)).map(move |value| (variable, value)));
        let suppositions: Vec<(usize, i64)> =
            values.filter(|&(variable, value)| is_wrong(variable, value)).take(most).collect();
        let mut refuted = Vec::new();
        for (variable, value) in suppositions {
            if !self.assume([(self.atom(variable, value), SUPPOSITION)].into_iter())? {
                refuted.push((
                    variable,
                    value,
                    sorted_below(self.analysis.blame_conflict(&mut self.engine), self.tutor.switchable),
                ));
            }
            self.engine.undo_to(2);
        }
        Ok(refuted)
    }
}

fn sorted_below(notes: Vec<u32>, end: usize) -> Vec<usize> {
    let mut reasons: Vec<usize> = notes.into_iter().map(|note| note as usize).filter(|&reason| reason < end).collect();
    reasons.sort_unstable();
    reasons.dedup();
    reasons
}
