//! Finds one deduction after another, trying the easier kinds first.

use rustc_hash::FxHashSet;

use super::inference::{Inference, Reasoning, difficulty};
use super::prober::Prober;
use super::tutor::Tutor;
use crate::diagnostic::Result;
use crate::engine::{Atom, Limits};
use crate::model::{Model, Premise};
use crate::search::{Learner, Searcher, Settings, Statistics, Step, minimal_conflict};

/// A placement with at most this many reasons is easier than any supposition.
const PLAIN_ENOUGH: usize = 6;
/// Bounds on the trials of each kind for one hint.
const MOST_PAIRS: usize = 20_000;
const MOST_NEIGHBOURHOODS: usize = 300;
const MOST_SUPPOSITIONS: usize = 4000;
const MOST_SHRUNK: usize = 4;
/// A placement with this few reasons ends the hunt for one with fewer.
const SHORT_ENOUGH: usize = 3;
/// The placements of one neighbourhood that are explained.
const PLACEMENTS_TRIED: usize = 2;
/// Bounds on shrinking an argument by cases: how many searches, and the work of each.
const MOST_SHRINKING_SEARCHES: usize = 64;
const SHRINKING_WORK: u64 = 20_000;

/// The difficulty of a puzzle, given its only solution.
pub(in crate::puzzle) fn rate(model: &Model, solution: &[i64], limits: &Limits) -> Result<f64> {
    let tutor = Tutor::new(model, limits)?;
    let mut deducer = Deducer::new(&tutor, vec![solution.to_vec()])?;
    let path: Vec<Inference> = std::iter::from_fn(|| deducer.next_step().transpose()).collect::<Result<_>>()?;
    Ok(difficulty(&path))
}

/// A conclusion with the reasons that are switched on for it.
struct Deduction {
    variable: usize,
    value: i64,
    holds: bool,
    reasoning: Reasoning,
    reasons: Vec<usize>,
}

impl Deduction {
    fn direct(variable: usize, value: i64, reasons: Vec<usize>) -> Deduction {
        Deduction { variable, value, holds: true, reasoning: Reasoning::Direct, reasons }
    }
}

/// The state of one walk through a puzzle.
pub(super) struct Deducer<'a> {
    tutor: &'a Tutor<'a>,
    prober: Prober<'a>,
    learner: Option<Learner<'a>>,
    facts: Vec<Atom>,
    /// The visible variables that are still to be placed.
    open: Vec<bool>,
    reasons_on: Vec<Vec<usize>>,
    /// For a reason that places nothing alone: whether it narrows anything. `None` if not known.
    narrows: Vec<Option<bool>>,
    solutions: Vec<Vec<i64>>,
}

impl<'a> Deducer<'a> {
    /// Starts on a puzzle of which one or more solutions are known.
    pub fn new(tutor: &'a Tutor<'a>, solutions: Vec<Vec<i64>>) -> Result<Deducer<'a>> {
        let model = tutor.model;
        let mut open: Vec<bool> = (0..model.variable_count()).map(|variable| model.is_visible(variable)).collect();
        model.clues.iter().filter_map(|clue| clue.placement()).for_each(|(variable, _)| open[variable] = false);
        let mut reasons_on = vec![Vec::new(); open.len()];
        for (number, reason) in tutor.reasons[..tutor.switchable].iter().enumerate() {
            reason.variables.iter().for_each(|&variable| reasons_on[variable].push(number));
        }
        let (prober, narrows) = (Prober::new(tutor)?, vec![None; tutor.switchable]);
        Ok(Deducer { tutor, prober, learner: None, facts: Vec::new(), open, reasons_on, narrows, solutions })
    }

    /// The searching that reasoning by cases has taken.
    pub fn statistics(&self) -> Statistics {
        self.learner.as_ref().map(Learner::statistics).unwrap_or_default()
    }

    fn is_solved(&self) -> bool {
        !self.open.contains(&true)
    }

    /// `None` once nothing more is forced.
    pub fn next_step(&mut self) -> Result<Option<Inference>> {
        self.tutor.limits.check()?;
        let Some(deduction) = self.easiest()? else { return Ok(None) };
        let Deduction { variable, value, holds, reasoning, .. } = deduction;
        let conclusion = self.prober.atom(variable, value).signed(holds);
        let used = if reasoning == Reasoning::Cases {
            deduction.reasons
        } else {
            self.prober.explain(conclusion, &deduction.reasons)?
        };
        let weight = used.iter().filter(|&&reason| reason < self.tutor.switchable).count();
        let mut hint = Inference { variable, value, holds, reasoning, rules: Vec::new(), clues: Vec::new(), weight };
        for reason in used {
            match self.tutor.reasons[reason].premise {
                Premise::Rule(rule) => hint.rules.push(rule),
                Premise::Clue(clue) => hint.clues.push(clue),
            }
        }
        self.open[variable] &= !holds;
        self.reasons_on[variable].iter().for_each(|&reason| self.narrows[reason] = None);
        self.facts.push(conclusion);
        self.prober.establish(conclusion)?;
        Ok(Some(hint))
    }

    fn easiest(&mut self) -> Result<Option<Deduction>> {
        if let Some(easy) = self.by_one_reason()?.map_or_else(|| self.by_two_reasons(), |found| Ok(Some(found)))? {
            return Ok(Some(easy));
        }
        let direct = self.by_several_reasons()?;
        if self.is_solved() || direct.as_ref().is_some_and(|direct| direct.reasons.len() <= PLAIN_ENOUGH) {
            return Ok(direct);
        }
        let supposed = self.by_supposition()?;
        let best = direct
            .into_iter()
            .chain(supposed)
            .min_by_key(|deduction| deduction.reasons.len() << deduction.reasoning as u8);
        best.map_or_else(|| self.by_cases(), |best| Ok(Some(best)))
    }

    /// The first placement that these reasons make directly.
    fn placement(&mut self, reasons: &[usize]) -> Result<Option<Deduction>> {
        let found = self.prober.placements(reasons, &self.open)?.first().copied();
        Ok(found.map(|(variable, value)| Deduction::direct(variable, value, reasons.to_vec())))
    }

    fn by_one_reason(&mut self) -> Result<Option<Deduction>> {
        if let Some((variable, value)) = self.prober.already_fixed(&self.open) {
            return Ok(Some(Deduction::direct(variable, value, Vec::new())));
        }
        for reason in 0..self.narrows.len() {
            if self.narrows[reason].is_none() {
                if let Some(found) = self.placement(&[reason])? {
                    return Ok(Some(found));
                }
                self.narrows[reason] = Some(self.prober.narrowed_any());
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

    /// Two reasons do more than each alone only if one of them narrows a variable of the other.
    fn by_two_reasons(&mut self) -> Result<Option<Deduction>> {
        let narrows = |reason: usize| self.narrows[reason] == Some(true);
        let partners = |first: usize| {
            self.neighbours(first)
                .into_iter()
                .filter(move |&second| second > first || !narrows(second))
                .map(move |second| [first, second])
        };
        let pairs: Vec<[usize; 2]> =
            (0..self.narrows.len()).filter(|&first| narrows(first)).flat_map(partners).take(MOST_PAIRS).collect();
        pairs.iter().find_map(|pair| self.placement(pair).transpose()).transpose()
    }

    /// Tries the neighbourhood of each reason, and then all reasons at once.
    fn by_several_reasons(&mut self) -> Result<Option<Deduction>> {
        let neighbourhoods = (0..self.narrows.len())
            .map(|reason| self.neighbours(reason))
            .filter(|near| near.iter().any(|&other| self.narrows[other] == Some(true)));
        let trials: Vec<Vec<usize>> =
            neighbourhoods.take(MOST_NEIGHBOURHOODS).chain([(0..self.narrows.len()).collect()]).collect();
        let (mut best, mut seen): (Option<Deduction>, _) = (None, FxHashSet::default());
        for reasons in trials {
            for (variable, value) in self.prober.placements(&reasons, &self.open)?.into_iter().take(PLACEMENTS_TRIED) {
                let conclusion = self.prober.atom(variable, value);
                let used = self.prober.switchable_used(conclusion, &reasons)?;
                if !seen.insert((variable, used.clone())) {
                    continue;
                }
                let reasons = self.prober.shrink(conclusion, used, false)?;
                if best.as_ref().is_none_or(|best| reasons.len() < best.reasons.len()) {
                    best = Some(Deduction::direct(variable, value, reasons));
                }
            }
            if best.as_ref().is_some_and(|best| best.reasons.len() <= SHORT_ENOUGH) {
                break;
            }
        }
        Ok(best)
    }

    /// Supposes each value that no known solution has, and keeps the shortest contradiction.
    fn by_supposition(&mut self) -> Result<Option<Deduction>> {
        let is_wrong = |variable: usize, value: i64| {
            self.open[variable] && self.solutions.iter().all(|solution| solution[variable] != value)
        };
        let mut refuted = self.prober.refutations(is_wrong, MOST_SUPPOSITIONS)?;
        refuted.sort_by_key(|(_, _, reasons)| reasons.len());
        let mut best: Option<Deduction> = None;
        for (variable, value, reasons) in refuted.into_iter().take(MOST_SHRUNK) {
            let reasons = self.prober.shrink(!self.prober.atom(variable, value), reasons, true)?;
            if best.as_ref().is_none_or(|best| reasons.len() < best.reasons.len()) {
                let holds = self.prober.size(variable) == 2;
                best = Some(Deduction {
                    variable,
                    value: if holds { self.solutions[0][variable] } else { value },
                    holds,
                    reasoning: Reasoning::Supposition,
                    reasons,
                });
            }
        }
        Ok(best)
    }

    /// Searches for a solution in which a variable is not as in all those known. If there is none,
    /// the value is forced; if there is one, fewer variables are left to ask about.
    fn by_cases(&mut self) -> Result<Option<Deduction>> {
        let tutor = self.tutor;
        let learner = self.learner.get_or_insert_with(|| Learner::new(&tutor.plan, &Settings::default()));
        self.facts.drain(..).for_each(|fact| learner.add_clause(vec![fact]));
        self.prober.placements(&(0..tutor.switchable).collect::<Vec<_>>(), &self.open)?;
        let mut candidates: Vec<usize> = (0..self.open.len()).filter(|&variable| self.open[variable]).collect();
        candidates.sort_by_key(|&variable| self.prober.size_now(variable));
        for variable in candidates {
            let value = self.solutions[0][variable];
            if self.solutions.iter().any(|solution| solution[variable] != value) {
                continue;
            }
            let otherwise = !self.prober.atom(variable, value);
            let Some(reasons) =
                refute(tutor, learner, otherwise, &(0..tutor.reasons.len()).collect::<Vec<_>>(), u64::MAX)?
            else {
                let mut solution = Vec::new();
                learner.read(&mut solution);
                self.solutions.push(solution);
                continue;
            };
            let reasons = shrink_cases(tutor, learner, otherwise, reasons)?;
            return Ok(Some(Deduction { variable, value, holds: true, reasoning: Reasoning::Cases, reasons }));
        }
        Ok(None)
    }
}

/// Fewer reasons that make a supposition impossible. Clues that place a value cost a reader nothing,
/// so they go only if a refutation happens to do without them.
fn shrink_cases(
    tutor: &Tutor<'_>,
    learner: &mut Learner<'_>,
    supposition: Atom,
    reasons: Vec<usize>,
) -> Result<Vec<usize>> {
    let split = |reasons: Vec<usize>| reasons.into_iter().partition::<Vec<_>, _>(|&reason| reason < tutor.switchable);
    let ((mut switchable, mut placed), mut searches) = (split(reasons), 0);
    // The last are tried first, and the order of the source should decide.
    switchable.reverse();
    let mut needed = minimal_conflict(switchable, |fewer| -> Result<_> {
        searches += 1;
        if searches > MOST_SHRINKING_SEARCHES {
            return Ok(None);
        }
        let trial: Vec<usize> = fewer.iter().rev().chain(&placed).copied().collect();
        let Some(core) = refute(tutor, learner, supposition, &trial, SHRINKING_WORK)? else { return Ok(None) };
        let used;
        (used, placed) = split(core);
        Ok(Some(used))
    })?;
    needed.reverse();
    Ok([needed, placed].concat())
}

/// Those of the reasons that make a supposition impossible, if that is shown within the work allowed.
fn refute(
    tutor: &Tutor<'_>,
    learner: &mut Learner<'_>,
    supposition: Atom,
    reasons: &[usize],
    work: u64,
) -> Result<Option<Vec<usize>>> {
    let owned = reasons.iter().flat_map(|&reason| tutor.reasons[reason].atoms.iter().map(move |&atom| (reason, atom)));
    let (owners, mut atoms): (Vec<usize>, Vec<Atom>) = owned.unzip();
    atoms.push(supposition);
    learner.start(&atoms, tutor.limits);
    if learner.advance(learner.work().saturating_add(work))? != Step::Exhausted {
        return Ok(None);
    }
    let mut core: Vec<usize> = learner.core().iter().filter_map(|&place| owners.get(place as usize).copied()).collect();
    core.sort_unstable();
    core.dedup();
    Ok(Some(core))
}
