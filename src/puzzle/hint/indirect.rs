//! Steps that suppose a wrong value, and show that it fails: at once, in cases, or by search.

use rustc_hash::FxHashMap;

use super::cases::{Refutation, Refuter, spelled_refutation};
use super::chain::{Chain, Grounds, Reading};
use super::deducer::Deducer;
use super::inference::{Finding, Inference, Reasoning};
use super::prober::{Goal, Prober};
use crate::diagnostic::Result;

/// Of the suppositions that fail: how many are looked at for what they gain, and how many are shrunk.
const MOST_WEIGHED: usize = 32;
const MOST_SHRUNK: usize = 3;
/// A supposition counts as this many times as long if its failure places nothing.
const FRUITLESS: usize = 3;
/// One step rules out at most this many values.
const MOST_PARALLELS: usize = 20;

impl Deducer<'_> {
    /// Supposes the values that no known solution has, and keeps the shortest contradiction.
    pub(super) fn by_supposition(&mut self) -> Result<Option<Inference>> {
        let mut best: Option<(usize, Inference)> = None;
        for (cost, (variable, value), used) in self.refutations()?.into_iter().take(MOST_SHRUNK) {
            if self.is_hurried() && (cost == FRUITLESS || best.is_some()) {
                continue;
            }
            let Some(chain) = refutation(&mut self.prober, variable, value, used)? else { continue };
            let weight = chain.length(self.tutor.switchable);
            if best.as_ref().is_none_or(|best| cost * weight < best.0) {
                let findings = vec![self.denial(variable, value, &chain)];
                let (reasoning, supposed) = (Reasoning::Supposition, Some(value));
                best = Some((
                    cost * weight,
                    Inference { findings, reasoning, supposed, chain, weight, rests_on_all: false },
                ));
            }
        }
        best.map(|(_, step)| self.with_parallels(step)).transpose()
    }

    /// Adds the other values that the same reasons refute in the same way.
    fn with_parallels(&mut self, mut step: Inference) -> Result<Inference> {
        let (switchable, first) = (self.tutor.switchable, step.findings[0].variable);
        let reasons = step.chain.used[..step.chain.weight(switchable)].to_vec();
        let broken = |chain: &Chain| chain.end.reasons.first().map(|&reason| self.names.kind(reason));
        self.prober.try_out(&reasons)?;
        let end = self.prober.work() + self.effort() / 4;
        for (variable, value) in self.prober.candidates() {
            let is_possible = self.solutions.iter().any(|solution| solution[variable] == value);
            let is_enough = self.prober.work() > end || step.findings.len() == MOST_PARALLELS;
            if is_possible || is_enough || (variable, Some(value)) == (first, step.supposed) {
                continue;
            }
            let atom = self.prober.atom(variable, value);
            if !self.prober.suppose(atom)? {
                let chain = Chain::read(&mut self.prober, Goal::Fails(atom), Reading::WHOLE);
                if broken(&chain) == broken(&step.chain) && chain.length(switchable) <= step.weight {
                    step.findings.push(self.denial(variable, value, &chain));
                }
            }
            self.prober.engine.undo_to(2);
        }
        Ok(step)
    }

    /// That a variable has not this value, and so has the other if there is only one.
    fn denial(&self, variable: usize, value: i64, chain: &Chain) -> Finding {
        let holds = self.prober.sizes[variable] == 2;
        Finding::new((variable, if holds { self.solutions[0][variable] } else { value }), holds, chain)
    }

    /// The most promising suppositions that fail, each with the cost of a link and the reasons that took part.
    #[expect(clippy::type_complexity)]
    fn refutations(&mut self) -> Result<Vec<(usize, (usize, i64), Vec<usize>)>> {
        let (effort, prober) = (self.effort(), &mut self.prober);
        prober.try_out(&self.all)?;
        let (end, mut sizes) = (prober.work() + effort, FxHashMap::default());
        let mut failed = Vec::new();
        for (variable, value) in prober.candidates() {
            if !failed.is_empty() && prober.work() > end {
                break;
            }
            if self.solutions.iter().all(|solution| solution[variable] != value) {
                let atom = prober.atom(variable, value);
                if !prober.suppose(atom)? {
                    sizes.insert((variable, value), prober.graph(Goal::Fails(atom), 1).nodes.len());
                    failed.push((variable, value));
                }
                prober.engine.undo_to(2);
            }
        }
        failed.sort_by_key(|supposition| sizes[supposition]);
        let mut weighed = Vec::new();
        for (variable, value) in failed.into_iter().take(MOST_WEIGHED) {
            let atom = prober.atom(variable, value);
            prober.suppose(!atom)?;
            let cost = if prober.placed_above(2).any(|(placed, _)| self.open[placed]) { 1 } else { FRUITLESS };
            prober.engine.undo_to(2);
            if !prober.suppose(atom)? {
                weighed.push((cost, (variable, value), prober.blame(Goal::Fails(atom))));
            }
            prober.engine.undo_to(2);
            if weighed.iter().filter(|(cost, ..)| *cost == 1).count() == MOST_SHRUNK || prober.work() > end + effort {
                break;
            }
        }
        weighed.sort_by_key(|(cost, supposition, _)| cost * sizes[supposition]);
        Ok(weighed)
    }

    /// Supposes one value, and others within that. Only a value that leaves one other is worth so long a chain.
    pub(super) fn by_cases(&mut self) -> Result<Option<Inference>> {
        self.prober.try_out(&self.all)?;
        let sizes: Vec<u64> = (0..self.open.len()).map(|variable| self.prober.size_now(variable)).collect();
        let is_wrong = |variable: usize, value: i64| {
            sizes[variable] == 2 && self.solutions.iter().all(|solution| solution[variable] != value)
        };
        let work = 4 * self.effort();
        Ok(spelled_refutation(&mut self.prober, &self.all, is_wrong, work)?.map(|((variable, value), chain)| {
            let (findings, weight) = (vec![self.denial(variable, value, &chain)], chain.length(self.tutor.switchable));
            Inference {
                findings,
                reasoning: Reasoning::Cases,
                supposed: Some(value),
                chain,
                weight,
                rests_on_all: false,
            }
        }))
    }

    /// Searches for a solution in which a variable is not as in all those known. If there is none,
    /// the value is forced; if there is one, fewer variables are left to ask about.
    pub(super) fn by_search(&mut self) -> Result<Option<Inference>> {
        // With one solution the answer is known, and the search only looks for the reasons.
        let work = if self.solutions.len() == 1 { 2 * self.effort() } else { u64::MAX };
        let refuter = self.refuter.get_or_insert_with(|| Refuter::new(self.tutor));
        self.facts.drain(..).for_each(|fact| refuter.establish(fact));
        self.prober.try_out(&self.all)?;
        let mut candidates: Vec<usize> = self.tutor.visible().filter(|&variable| self.open[variable]).collect();
        candidates.sort_by_key(|&variable| self.prober.size_now(variable));
        for variable in candidates {
            let value = self.solutions[0][variable];
            if self.solutions.iter().any(|solution| solution[variable] != value) {
                continue;
            }
            let otherwise = !self.prober.atom(variable, value);
            let (used, rests_on_all) = match refuter.refute(otherwise, work)? {
                Refutation::By(used) => (used, false),
                Refutation::TooLong => (self.reasons_on[variable].clone(), true),
                Refutation::Counterexample(solution) => {
                    self.solutions.push(solution);
                    continue;
                }
            };
            let reasons: Vec<usize> = used.iter().copied().filter(|&reason| reason < self.tutor.switchable).collect();
            let chain =
                Chain { end: Grounds { reasons, was_tried: true, ..Grounds::default() }, used, links: Vec::new() };
            let (findings, weight) =
                (vec![Finding::new((variable, value), true, &chain)], chain.length(self.tutor.switchable));
            let weight = if rests_on_all { self.tutor.switchable } else { weight };
            return Ok(Some(Inference {
                findings,
                reasoning: Reasoning::Cases,
                supposed: None,
                chain,
                weight,
                rests_on_all,
            }));
        }
        Ok(None)
    }
}

/// A short chain by which some of these reasons refute a value, if propagation finds one.
pub(super) fn refutation(
    prober: &mut Prober<'_>,
    variable: usize,
    value: i64,
    reasons: Vec<usize>,
) -> Result<Option<Chain>> {
    let (tutor, goal) = (prober.tutor, Goal::Fails(prober.atom(variable, value)));
    let Some(mut reasons) = prober.shrink(goal, reasons)? else { return Ok(None) };
    // A lemma says more plainly what a rule on the whole board would.
    if reasons.iter().any(|&reason| tutor.reasons[reason].is_global) {
        let is_plain = |reason: &usize| {
            tutor.reasons[*reason].is_lemma || reasons.contains(reason) && !tutor.reasons[*reason].is_global
        };
        let plain: Vec<usize> = (0..tutor.switchable).filter(is_plain).collect();
        reasons = if prober.shows(goal, &plain)? { plain } else { [plain, reasons].concat() };
    }
    Ok(prober.shows(goal, &reasons)?.then(|| Chain::read(prober, goal, Reading::WHOLE)))
}
