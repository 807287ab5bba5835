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

/// The shortest of this many arguments is taken.
const MOST_SPELLED: usize = 4;

pub(super) enum Refutation {
    /// A few reasons that make the supposition impossible.
    By(Vec<usize>),
    Counterexample(Vec<i64>),
    TooLong,
}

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

    pub fn work(&self) -> u64 {
        self.learner.work()
    }

    /// Searches for a solution in which the supposition holds.
    pub fn refute(&mut self, supposition: Atom, work: u64) -> Result<Refutation> {
        let all: Vec<usize> = (0..self.tutor.reasons.len()).collect();
        Ok(match self.search(supposition, &all, work)? {
            Step::Exhausted => Refutation::By(self.shrink(supposition, self.core(&all))?),
            Step::Paused => Refutation::TooLong,
            Step::Solution => {
                let mut solution = Vec::new();
                self.learner.read(&mut solution);
                Refutation::Counterexample(solution)
            }
        })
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
            if self.search(supposition, &trial, SHRINKING_WORK)? != Step::Exhausted {
                return Ok(None);
            }
            let used;
            (used, background) = split(self.core(&trial));
            Ok(Some(used))
        })?;
        Ok([needed, background].concat())
    }

    fn search(&mut self, supposition: Atom, reasons: &[usize], work: u64) -> Result<Step> {
        let switches = reasons.iter().map(|&reason| self.tutor.reasons[reason].switch);
        self.learner.start(&switches.chain([supposition]).collect::<Vec<_>>(), &self.tutor.limits);
        Ok(self.learner.advance(self.learner.work().saturating_add(work))?)
    }

    /// Those of the reasons of the last search that made it fail.
    fn core(&self, reasons: &[usize]) -> Vec<usize> {
        let mut core: Vec<usize> =
            self.learner.core().iter().filter_map(|&place| reasons.get(place as usize).copied()).collect();
        core.sort_unstable();
        core.dedup();
        core
    }
}

/// A wrong value that can be refuted in writing, and how. Those that force the most are tried first.
pub(super) fn spelled_refutation(
    prober: &mut Prober<'_>,
    reasons: &[usize],
    is_wrong: impl Fn(usize, i64) -> bool,
    work: u64,
) -> Result<Option<((usize, i64), Chain)>> {
    prober.try_out(reasons)?;
    let mut suppositions = Vec::new();
    let end = prober.work() + work;
    for (variable, value) in prober.candidates().into_iter().filter(|&(variable, value)| is_wrong(variable, value)) {
        if prober.work() < end - work / 2 {
            prober.suppose(prober.atom(variable, value))?;
            let forced = prober.placed_above(2).count();
            prober.engine.undo_to(2);
            suppositions.push(((prober.size_now(variable), Reverse(forced)), (variable, value)));
        }
    }
    suppositions.sort_unstable();
    let mut found = Vec::new();
    for (_, (variable, value)) in suppositions {
        if found.len() < MOST_SPELLED && prober.work() < end {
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
            if has_failed || prober.work() > end || !prober.is_undecided(case) {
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
    Ok(Some(Chain::read(prober, goal, Reading { tried: &tried, ..Reading::WHOLE })))
}
