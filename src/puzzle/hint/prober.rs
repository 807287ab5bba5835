//! Probing: tries out sets of reasons, and suppositions, by propagation alone.
//!
//! The root holds the earlier steps, level 1 the reasons that are always on, level 2 the reasons on
//! trial, and level 3 a further supposition. Each decision is labelled with the number of its reason.

use super::tutor::Tutor;
use crate::diagnostic::Result;
use crate::engine::{Analysis, Atom, Cause, Domains, Engine, Event, ImplicationGraph, Var, Wake};
use crate::search::minimal_conflict;

/// Only variables whose values lie this close together are supposed to have each of them.
const WIDEST_SPAN: u64 = 1024;
/// A list of reasons that takes more work than this to shrink is too long to make a good hint anyway.
const SHRINKING_WORK: u64 = 1_000_000;
/// What tracing an event costs, and what each earlier event of the same wide variable adds to that.
const TRACING_WORK: (u64, u64) = (20, 12);
pub(super) const SUPPOSITION: u32 = u32::MAX;

/// What some reasons are to show.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// This follows.
    Follows(Atom),
    /// Supposing this leads to a conflict.
    Fails(Atom),
}

pub(super) struct Prober<'a> {
    pub tutor: &'a Tutor,
    pub engine: Engine,
    analysis: Analysis,
    background: Vec<usize>,
    /// The size of each model variable's domain with no reason on trial.
    pub sizes: Vec<u64>,
    /// The work that the engine does not count.
    spent: u64,
}

impl<'a> Prober<'a> {
    pub fn new(tutor: &'a Tutor, background: Vec<usize>, facts: impl IntoIterator<Item = Atom>) -> Result<Prober<'a>> {
        let mut engine = tutor.plan.engine.clone();
        engine.may_rest = false;
        let mut prober =
            Prober { tutor, engine, analysis: Analysis::default(), background, sizes: Vec::new(), spent: 0 };
        prober.establish(facts).map(|()| prober)
    }

    pub fn work(&self) -> u64 {
        self.engine.work() + self.spent
    }

    pub fn domains(&self) -> &Domains {
        &self.engine.domains
    }

    pub fn view(&self, variable: usize) -> Var {
        self.tutor.plan.views[variable]
    }

    pub fn atom(&self, variable: usize, value: i64) -> Atom {
        self.domains().equal(self.view(variable), value)
    }

    pub fn is_fixed(&self, variable: usize) -> bool {
        self.sizes[variable] == 1
    }

    /// The size under the reasons last tried.
    pub fn size_now(&self, variable: usize) -> u64 {
        self.domains().size(self.view(variable))
    }

    /// The least value under the reasons last tried.
    pub fn least(&self, variable: usize) -> i64 {
        self.domains().min(self.view(variable))
    }

    /// Adds to the facts.
    pub fn establish(&mut self, facts: impl IntoIterator<Item = Atom>) -> Result<()> {
        self.engine.undo_to(0);
        facts.into_iter().for_each(|fact| self.engine.add_clause(vec![fact]));
        self.engine.propagate()?;
        let background = switches(self.tutor, &self.background).collect::<Vec<_>>();
        self.assume(background)?;
        self.sizes = (0..self.tutor.plan.views.len()).map(|variable| self.size_now(variable)).collect();
        Ok(())
    }

    /// Opens a level. False on a conflict.
    pub fn assume(&mut self, atoms: impl IntoIterator<Item = (Atom, u32)>) -> Result<bool> {
        self.engine.open_level();
        let is_allowed = atoms.into_iter().all(|(atom, note)| self.engine.domains.decide(atom, note).is_ok());
        let is_consistent = is_allowed && self.engine.propagate()?;
        let events = self.domains().events_above(self.domains().level() - 1);
        self.spent += events.iter().map(|event| u64::from(event.depth)).sum::<u64>();
        Ok(is_consistent)
    }

    pub fn suppose(&mut self, atom: Atom) -> Result<bool> {
        self.assume([(atom, SUPPOSITION)])
    }

    /// Switches on these reasons and no others. The puzzle has a solution, so they cannot conflict.
    pub fn try_out(&mut self, reasons: &[usize]) -> Result<()> {
        self.engine.undo_to(1);
        self.assume(switches(self.tutor, reasons)).map(drop)
    }

    /// Whether these reasons reach the goal. The engine is left as it then is.
    pub fn shows(&mut self, goal: Goal, reasons: &[usize]) -> Result<bool> {
        match goal {
            Goal::Follows(atom) => self.try_out(reasons).map(|()| self.domains().is_true(atom)),
            Goal::Fails(atom) => {
                self.engine.undo_to(1);
                Ok(!self.assume([(atom, SUPPOSITION)].into_iter().chain(switches(self.tutor, reasons)))?)
            }
        }
    }

    /// The changes to model variables above a level, in order.
    pub fn changes_above(&self, level: usize) -> impl Iterator<Item = (usize, &Event)> {
        let events = self.domains().events_above(level).iter();
        events.filter_map(|event| Some((self.tutor.owners[event.atom.slot()]?, event)))
    }

    /// The model variables that have got their values above a level, in order.
    pub fn placed_above(&self, level: usize) -> impl Iterator<Item = (usize, i64)> {
        let fixed = self.changes_above(level).filter(|(_, event)| event.raises & Wake::Fixed as u8 != 0);
        fixed.map(|(variable, _)| (variable, self.least(variable)))
    }

    /// The open variables that these reasons fix, in the order in which they do.
    pub fn placements(&mut self, reasons: &[usize], open: &[bool]) -> Result<Vec<(usize, i64)>> {
        self.try_out(reasons)?;
        Ok(self.placed_above(1).filter(|&(variable, _)| open[variable]).collect())
    }

    /// How the goal was just reached, from what held at the level `floor`.
    pub fn graph(&mut self, goal: Goal, floor: u32) -> ImplicationGraph {
        let mut facts = Vec::new();
        match goal {
            Goal::Follows(atom) => facts.push(atom),
            Goal::Fails(_) => self.engine.explain_conflict(&mut facts),
        }
        let graph = self.analysis.implication_graph(&mut self.engine, &facts, floor);
        let events = graph.nodes.iter().map(|node| self.engine.domains.event(node.place));
        self.spent += events.map(|event| TRACING_WORK.0 + TRACING_WORK.1 * u64::from(event.depth)).sum::<u64>();
        graph
    }

    /// The switchable reasons that took part in just reaching the goal.
    pub fn blame(&mut self, goal: Goal) -> Vec<usize> {
        let graph = self.graph(goal, 1);
        let events = graph.nodes.iter().map(|node| self.domains().event(node.place));
        let notes = events.filter(|event| event.cause == Cause::Decision).map(|event| event.note as usize);
        let mut reasons: Vec<usize> = notes.filter(|&reason| reason < self.tutor.switchable).collect();
        reasons.sort_unstable();
        reasons
    }

    /// Drops each reason without which the goal is still reached. `None` if it never was: a propagator
    /// may see less than its explanation says, when it is given less.
    pub fn shrink(&mut self, goal: Goal, reasons: Vec<usize>) -> Result<Option<Vec<usize>>> {
        if !self.shows(goal, &reasons)? {
            return Ok(None);
        }
        let end = self.work() + SHRINKING_WORK;
        let shrunk = minimal_conflict(reasons, |fewer| -> Result<_> {
            Ok((self.work() < end && self.shows(goal, fewer)?).then(|| fewer.to_vec()))
        });
        shrunk.map(Some)
    }

    /// The values that the visible variables have left, for those that have several: the fewest first.
    pub fn candidates(&self) -> Vec<(usize, i64)> {
        let domains = self.domains();
        let span = |view: Var| domains.max(view).abs_diff(domains.min(view));
        let mut open: Vec<usize> =
            self.tutor.visible().filter(|&variable| (1..WIDEST_SPAN).contains(&span(self.view(variable)))).collect();
        open.sort_by_key(|&variable| self.size_now(variable));
        let values = |variable: usize| domains.values(self.view(variable)).map(move |value| (variable, value));
        open.into_iter().flat_map(values).collect()
    }

    /// Whether the variable may have this value, and may have another.
    pub fn is_undecided(&self, atom: Atom) -> bool {
        !self.domains().is_true(atom) && !self.domains().is_false(atom)
    }
}

pub(super) fn switches<'a>(tutor: &'a Tutor, reasons: &'a [usize]) -> impl Iterator<Item = (Atom, u32)> + 'a {
    reasons.iter().map(|&reason| (tutor.reasons[reason].switch, reason as u32))
}
