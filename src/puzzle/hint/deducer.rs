//! Finds one deduction after another, trying the easier kinds first.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cases::{Refutation, Refuter, spelled_refutation};
use super::chain::{Chain, Grounds, Reading};
use super::inference::{Finding, Inference, Reasoning, difficulty};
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
/// A placement with this few reasons ends the hunt for one with fewer.
const SHORT_ENOUGH: usize = 3;
/// The placements of one set of reasons that are explained.
const PLACEMENTS_TRIED: usize = 2;
/// Of the suppositions that fail: how many are looked at for what they gain, and how many are shrunk.
const MOST_WEIGHED: usize = 32;
const MOST_SHRUNK: usize = 3;
/// A supposition counts as this many times as long if its failure places nothing.
const FRUITLESS: usize = 3;

/// A step on more different reasons than this makes only one placement.
const MOST_MERGED: usize = 4;
/// Of all that a global rule places, one step has only so many, which lie together.
const MOST_AT_ONCE: usize = 10;

const WHOLE: Reading<'static> = Reading { floor: 0, has_pencil_marks: true, tried: &[] };
const BRIEF: Reading<'static> = Reading { has_pencil_marks: false, ..WHOLE };

/// The difficulty of a puzzle, given its only solution.
pub(in crate::puzzle) fn rate(model: &Model, solution: &[i64], limits: &Limits) -> Result<f64> {
    let tutor = Tutor::new(model, limits)?;
    let names = Names::new(&tutor);
    let mut deducer = Deducer::new(&names, Vec::new(), vec![solution.to_vec()])?;
    let steps = std::iter::from_fn(|| deducer.next_step().transpose()).map(|step| Ok(step?.difficulty()));
    steps.collect::<Result<_>>().map(difficulty)
}

/// A variable, its value, and the reasons that place it.
type Placement = ((usize, i64), Vec<usize>);

/// The state of one walk through a puzzle.
pub(super) struct Deducer<'a> {
    tutor: &'a Tutor,
    names: &'a Names<'a>,
    pub prober: Prober<'a>,
    refuter: Option<Refuter<'a>>,
    /// The facts that the refuter has not been told.
    facts: Vec<Atom>,
    /// The visible variables that are still to be placed.
    open: Vec<bool>,
    /// The values that go without saying.
    pub evident: Vec<Finding>,
    all: Vec<usize>,
    reasons_on: Vec<Vec<usize>>,
    /// For a reason that places nothing alone: whether it narrows anything. `None` if not known.
    narrows: Vec<Option<bool>>,
    /// Just one only if there is no other.
    solutions: Vec<Vec<i64>>,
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

    fn is_hurried(&self) -> bool {
        self.prober.work() + self.refuter.as_ref().map_or(0, Refuter::work) > LONG_PATH
    }

    fn effort(&self) -> u64 {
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
        if let Some(placement) = self.by_one_reason()?.map_or_else(|| self.by_more_reasons(), |one| Ok(Some(one)))?
            && let Some(step) = self.direct(placement)?
        {
            return Ok(Some(step));
        }
        self.keep_marks()?;
        if let Some(step) = self.by_supposition()? {
            return Ok(Some(step));
        }
        self.by_cases()?.map_or_else(|| self.by_search(), |step| Ok(Some(step)))
    }

    /// The first placement that these reasons make.
    fn placement(&mut self, reasons: &[usize]) -> Result<Option<Placement>> {
        Ok(self.prober.placements(reasons, &self.open)?.first().map(|&found| (found, reasons.to_vec())))
    }

    fn by_one_reason(&mut self) -> Result<Option<Placement>> {
        self.prober.engine.undo_to(1);
        if let Some(variable) = self.tutor.visible().find(|&own| self.open[own] && self.prober.is_fixed(own)) {
            return Ok(Some(((variable, self.prober.least(variable)), Vec::new())));
        }
        for reason in 0..self.narrows.len() {
            if self.narrows[reason].is_none() {
                if let Some(found) = self.placement(&[reason])? {
                    return Ok(Some(found));
                }
                self.narrows[reason] = Some(self.prober.domains().events_above(1).len() > 1);
            }
        }
        Ok(None)
    }

    /// The reasons that share an undecided variable with this one, and itself.
    fn neighbours(&self, reason: usize) -> Vec<usize> {
        let shared = self.tutor.reasons[reason].variables.iter().filter(|&&variable| !self.prober.is_fixed(variable));
        let mut neighbours: Vec<usize> = shared.flat_map(|&variable| &self.reasons_on[variable]).copied().collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        neighbours
    }

    /// Tries pairs, then the neighbourhood of each reason, and then all reasons at once.
    fn by_more_reasons(&mut self) -> Result<Option<Placement>> {
        let all = self.all.clone();
        let Some(with_all) = self.placement(&all)? else { return Ok(None) };
        if let Some(found) = self.by_two_reasons()? {
            return Ok(Some(found));
        }
        let end = self.prober.work() + self.effort();
        let (mut best, mut seen) = (with_all, FxHashSet::default());
        for centre in (0..all.len()).map(Some).chain([None]) {
            if best.1.len() <= SHORT_ENOUGH && best.1.len() < all.len() {
                break;
            }
            let reasons = centre.map_or_else(|| all.clone(), |centre| self.neighbours(centre));
            let is_idle = reasons.iter().all(|&reason| self.narrows[reason] == Some(false));
            if centre.is_some() && (is_idle || self.prober.work() > end) {
                continue;
            }
            let placements = self.prober.placements(&reasons, &self.open)?.into_iter().take(PLACEMENTS_TRIED);
            let goal = |prober: &Prober<'_>, (variable, value)| Goal::Follows(prober.atom(variable, value));
            let blamed: Vec<Placement> =
                placements.map(|found| (found, self.prober.blame(goal(&self.prober, found)))).collect();
            for (found, used) in blamed.into_iter().filter(|placement| seen.insert(placement.clone())) {
                let shrunk = self.prober.shrink(goal(&self.prober, found), used)?;
                if let Some(shrunk) = shrunk.filter(|shrunk| shrunk.len() < best.1.len()) {
                    best = (found, shrunk);
                }
            }
        }
        Ok(Some(best))
    }

    /// Two reasons do more than each alone only if one of them narrows a variable of the other.
    fn by_two_reasons(&mut self) -> Result<Option<Placement>> {
        let end = self.prober.work() + self.effort();
        for first in 0..self.narrows.len() {
            if self.narrows[first] != Some(true) {
                continue;
            }
            for second in self.neighbours(first) {
                if self.prober.work() > end {
                    return Ok(None);
                }
                if (second > first || self.narrows[second] != Some(true))
                    && let Some(found) = self.placement(&[first, second])?
                {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// The step that makes a placement, and all others that have the same reason.
    fn direct(&mut self, (found, reasons): Placement) -> Result<Option<Inference>> {
        let goal = Goal::Follows(self.prober.atom(found.0, found.1));
        if !self.prober.shows(goal, &reasons)? {
            return Ok(None);
        }
        let kinds: FxHashSet<usize> = reasons.iter().map(|&reason| self.names.kind(reason)).collect();
        let chain = Chain::read(&mut self.prober, goal, if kinds.len() < SHORT_ENOUGH { BRIEF } else { WHOLE });
        let mut findings = vec![Finding::new(found, true, &chain)];
        if let Some(&first) =
            chain.end.reasons.first().filter(|_| chain.links.is_empty() && (1..=MOST_MERGED).contains(&kinds.len()))
        {
            let kind = self.names.kind(first);
            let is_kin = |&reason: &usize| self.names.kind(reason) == kind || reasons.contains(&reason);
            let kin: Vec<usize> = self.all.iter().copied().filter(is_kin).collect();
            let (mut others, is_global) =
                (self.prober.placements(&kin, &self.open)?, self.tutor.reasons[first].is_global);
            others.retain(|&other| other != found);
            if is_global {
                others.sort_by_key(|other| self.distance(found.0, other.0));
            }
            for other in others {
                if is_global && findings.len() == MOST_AT_ONCE {
                    break;
                }
                let goal = Goal::Follows(self.prober.atom(other.0, other.1));
                let own = Chain::read(&mut self.prober, goal, BRIEF);
                if self.belongs(other, &own.end, kind, &findings) {
                    findings.push(Finding::new(other, true, &own));
                }
            }
        }
        let weight = chain.weight(self.tutor.switchable);
        Ok(Some(Inference {
            findings,
            reasoning: Reasoning::Direct,
            supposed: None,
            chain,
            weight,
            rests_on_all: false,
        }))
    }

    fn distance(&self, one: usize, other: usize) -> Option<u64> {
        let (one, other) = self.tutor.model.site_of(one).zip(self.tutor.model.site_of(other))?;
        Some(one.0.abs_diff(other.0) + one.1.abs_diff(other.1))
    }

    /// Whether a placement belongs to a step whose reason is of this kind. A global rule is not followed from
    /// one placement to the next, nor from one number to another.
    fn belongs(&self, (variable, value): (usize, i64), grounds: &Grounds, kind: usize, step: &[Finding]) -> bool {
        let Some(&first) = grounds.reasons.first().filter(|&&first| self.names.kind(first) == kind) else {
            return false;
        };
        if self.tutor.reasons[first].is_global {
            let is_binary = self.tutor.model.declaration_of(variable).domain.size() == 2;
            return grounds.placed.is_empty() && (is_binary || value == step[0].value);
        }
        grounds.placed.iter().all(|&placed| step.iter().any(|found| found.variable == placed))
    }

    /// Supposes the values that no known solution has, and keeps the shortest contradiction.
    fn by_supposition(&mut self) -> Result<Option<Inference>> {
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
            let is_enough = self.prober.work() > end || step.findings.len() == 2 * MOST_AT_ONCE;
            if is_possible || is_enough || (variable, Some(value)) == (first, step.supposed) {
                continue;
            }
            let atom = self.prober.atom(variable, value);
            if !self.prober.suppose(atom)? {
                let chain = Chain::read(&mut self.prober, Goal::Fails(atom), WHOLE);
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
    fn by_cases(&mut self) -> Result<Option<Inference>> {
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
    fn by_search(&mut self) -> Result<Option<Inference>> {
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
    Ok(prober.shows(goal, &reasons)?.then(|| Chain::read(prober, goal, WHOLE)))
}

/// The value of a variable that needs no reason on trial.
fn settled_finding(prober: &mut Prober<'_>, variable: usize) -> Finding {
    let value = prober.least(variable);
    let goal = Goal::Follows(prober.atom(variable, value));
    Finding::new((variable, value), true, &Chain::read(prober, goal, BRIEF))
}
