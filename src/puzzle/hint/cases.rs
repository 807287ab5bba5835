//! Arguments by cases, for when no single supposition fails at once.

use std::cmp::Reverse;

use super::chain::{Chain, Reading};
use super::prober::{Goal, Prober};
use super::tutor::Tutor;
use crate::diagnostic::Result;
use crate::engine::Atom;
use crate::search::{Learner, Searcher, Settings, Statistics, Step, minimal_conflict};

/// Bounds on shrinking an argument: how many searches, and the work of each.
const MOST_SHRINKING_SEARCHES: usize = 32;
const SHRINKING_WORK: u64 = 20_000;
/// The work of looking for cases that can be written down.
const SPELLING_WORK: u64 = 6_000_000;
/// The shortest of this many arguments is taken.
const MOST_SPELLED: usize = 4;

/// A search with clause learning, which keeps what it learns from step to step.
pub(super) struct Refuter<'a> {
    tutor: &'a Tutor,
    learner: Learner<'a>,
}

impl<'a> Refuter<'a> {
    pub fn new(tutor: &'a Tutor) -> Refuter<'a> {
        Refuter { tutor, learner: Learner::new(&tutor.plan, &Settings::default()) }
    }

    pub fn statistics(&self) -> Statistics {
        self.learner.statistics()
    }

    pub fn establish(&mut self, fact: Atom) {
        self.learner.add_clause(vec![fact]);
    }

    /// A few reasons that make a supposition impossible, or else a solution in which it holds.
    pub fn refute(&mut self, supposition: Atom) -> Result<std::result::Result<Vec<usize>, Vec<i64>>> {
        let all: Vec<usize> = (0..self.tutor.reasons.len()).collect();
        if let Some(reasons) = self.core(supposition, &all, u64::MAX)? {
            return self.shrink(supposition, reasons).map(Ok);
        }
        let mut solution = Vec::new();
        self.learner.read(&mut solution);
        Ok(Err(solution))
    }

    /// The reasons that are always on cost a reader nothing, so they go only if a refutation happens to
    /// do without them.
    fn shrink(&mut self, supposition: Atom, reasons: Vec<usize>) -> Result<Vec<usize>> {
        let switchable = self.tutor.switchable;
        let split = |reasons: Vec<usize>| reasons.into_iter().partition::<Vec<_>, _>(|&reason| reason < switchable);
        let ((reasons, mut background), mut searches) = (split(reasons), 0);
        let needed = minimal_conflict(reasons, |fewer| -> Result<_> {
            searches += 1;
            if searches > MOST_SHRINKING_SEARCHES {
                return Ok(None);
            }
            let trial = [fewer, &background].concat();
            let Some(core) = self.core(supposition, &trial, SHRINKING_WORK)? else { return Ok(None) };
            let used;
            (used, background) = split(core);
            Ok(Some(used))
        })?;
        Ok([needed, background].concat())
    }

    /// Those of the reasons that make a supposition impossible, if that is shown within the work allowed.
    fn core(&mut self, supposition: Atom, reasons: &[usize], work: u64) -> Result<Option<Vec<usize>>> {
        let switches = reasons.iter().map(|&reason| self.tutor.reasons[reason].switch);
        self.learner.start(&switches.chain([supposition]).collect::<Vec<_>>(), &self.tutor.limits);
        if self.learner.advance(self.learner.work().saturating_add(work))? != Step::Exhausted {
            return Ok(None);
        }
        let mut core: Vec<usize> =
            self.learner.core().iter().filter_map(|&place| reasons.get(place as usize).copied()).collect();
        core.sort_unstable();
        core.dedup();
        Ok(Some(core))
    }
}

/// A wrong value that can be refuted in writing, and how. Those that force the most are tried first.
pub(super) fn spelled_refutation(
    prober: &mut Prober<'_>,
    reasons: &[usize],
    is_wrong: impl Fn(usize, i64) -> bool,
) -> Result<Option<((usize, i64), Chain)>> {
    prober.try_out(reasons)?;
    let mut suppositions = Vec::new();
    let end = prober.engine.work() + SPELLING_WORK;
    for (variable, value) in prober.candidates().into_iter().filter(|&(variable, value)| is_wrong(variable, value)) {
        if prober.engine.work() < end - SPELLING_WORK / 2 {
            prober.suppose(prober.atom(variable, value))?;
            let forced = prober.placed_above(2).count();
            prober.engine.undo_to(2);
            suppositions.push(((prober.size_now(variable), Reverse(forced)), (variable, value)));
        }
    }
    suppositions.sort_unstable();
    let mut found = Vec::new();
    for (_, (variable, value)) in suppositions {
        if found.len() < MOST_SPELLED && prober.engine.work() < end {
            let chain = spell_out(prober, prober.atom(variable, value), reasons, end)?;
            found.extend(chain.map(|chain| ((variable, value), chain)));
        }
    }
    Ok(found.into_iter().min_by_key(|(_, chain)| chain.length(prober.tutor.switchable)))
}

/// A chain from the supposition to a conflict, in which some links come from supposing their opposites.
fn spell_out(prober: &mut Prober<'_>, supposition: Atom, reasons: &[usize], end: u64) -> Result<Option<Chain>> {
    let (goal, mut tried) = (Goal::Fails(supposition), Vec::new());
    let mut has_failed = prober.shows(goal, reasons)?;
    while !has_failed {
        let tried_before = tried.len();
        for (variable, value) in prober.candidates() {
            let case = prober.atom(variable, value);
            if has_failed || prober.engine.work() > end || !prober.is_undecided(case) {
                continue;
            }
            let graph = (!prober.suppose(case)?).then(|| prober.graph(Goal::Fails(case), 2));
            prober.engine.undo_to(2);
            let Some(graph) = graph else { continue };
            let end_of_trail = prober.domains().end_of_level(2);
            let outside = graph.nodes.iter().filter(|node| node.place < end_of_trail);
            let facts: Vec<Atom> = outside.map(|node| node.atom).collect();
            tried.push(end_of_trail);
            has_failed =
                prober.engine.domains.assert_because([!case], &facts).is_err() || !prober.engine.propagate()?;
        }
        if tried.len() == tried_before {
            return Ok(None);
        }
    }
    Ok(Some(Chain::read(prober, goal, Reading { floor: 0, has_pencil_marks: true, tried: &tried })))
}
