//! Core-guided search, which raises the lower bound (Gange, Berg, Demirović and Stuckey, "Core-guided
//! and core-boosted search for CP", CPAIOR 2020).
//!
//! It assumes that each term of the objective is at its best. Terms that cannot all be, a *core*, are
//! replaced by a new variable for their sum, which is known to be worse. Heavy terms are assumed
//! first (stratification), and new sums only once the old terms have no core left.

use std::cmp::Reverse;

use super::worker::{Incumbent, Worker};
use crate::compile::{Objective, Plan};
use crate::constraints::{Linear, Term, range_of};
use crate::engine::{Atom, Domains, Limits, Piece, Stopped};
use crate::search::learner::Learner;
use crate::search::searcher::{Searcher, Statistics, Step};
use crate::search::shares::History;
use crate::search::shrink::minimal_conflict;

/// The conflicts allowed for one trial in shrinking a core, and in raising the bound of its sum.
const SHRINKING_CONFLICTS: u64 = 10;
const RAISING_CONFLICTS: u64 = 100;
const LEAST_TRIAL_WORK: u64 = 20_000;
const TRIAL_WORK_PER_VARIABLE: u64 = 20;
/// A longer core is taken as it is.
const LONGEST_SHRUNK: usize = 100;

pub(super) struct CoreGuided<'a> {
    learner: Learner<'a>,
    objective: &'a Objective,
    limits: Limits,
    /// With the objective's constant, these add up to the same as its own terms.
    terms: Vec<Term>,
    /// The terms from this one on are new sums, not yet to be assumed.
    settled: usize,
    /// Lighter terms are not assumed.
    stratum: u64,
    /// The terms that the learner is assuming, each with the atom that it is at its best.
    assumed: Option<Vec<(usize, Atom)>>,
    /// The work allowed for a brief search.
    trial_work: u64,
    cost_to_beat: Option<i64>,
    /// Its work, and its bound by then.
    history: History,
}

impl<'a> CoreGuided<'a> {
    pub fn new(plan: &'a Plan, learner: Learner<'a>, limits: &Limits) -> CoreGuided<'a> {
        let objective = plan.objective.as_ref().expect("only an objective has cores");
        CoreGuided {
            learner,
            objective,
            limits: limits.clone(),
            terms: objective.terms.clone(),
            settled: objective.terms.len(),
            stratum: objective.terms.iter().map(|term| term.0.unsigned_abs()).max().unwrap_or(0).div_ceil(2),
            assumed: None,
            trial_work: TRIAL_WORK_PER_VARIABLE * plan.engine.domains.variable_count() as u64 + LEAST_TRIAL_WORK,
            cost_to_beat: None,
            history: History::default(),
        }
    }

    /// That a term is at most `steps` worse than its best at the root.
    fn within(&self, (factor, variable): Term, steps: i64) -> Atom {
        let domains = &self.learner.engine().domains;
        let (min, max) = domains.root_bounds(variable);
        if factor > 0 {
            domains.at_most(variable, min.saturating_add(steps))
        } else {
            domains.at_least(variable, max.saturating_sub(steps))
        }
    }

    fn assume(&mut self) -> Vec<(usize, Atom)> {
        let heavy = self.open_terms().filter(|&term| term < self.settled && self.weight(term) >= self.stratum);
        let assumed: Vec<(usize, Atom)> = heavy.map(|term| (term, self.within(self.terms[term], 0))).collect();
        self.learner.start(&assumed.iter().map(|&(_, best)| best).collect::<Vec<_>>(), &self.limits);
        assumed
    }

    /// Passes the bound of the terms to the objective, and what room it leaves back to them (hardening).
    fn harden(&mut self) -> Result<bool, Stopped> {
        self.learner.trade();
        let engine = self.learner.root();
        if !engine.propagate()? {
            return Ok(false);
        }
        let least = self.objective.constant + range_of(self.terms.iter().copied(), &engine.domains).0;
        let room = i128::from(engine.domains.max(self.objective.variable)) - least;
        let mut facts = vec![engine.domains.at_least(self.objective.variable, least as i64)];
        for &term in self.terms.iter().filter(|term| term.0 != 0) {
            facts.push(self.within(term, (room / i128::from(term.0.abs())).min(i64::MAX.into()) as i64));
        }
        facts.into_iter().for_each(|fact| self.learner.add_clause(vec![fact]));
        self.learner.root().propagate()
    }

    fn open_terms(&self) -> impl Iterator<Item = usize> + '_ {
        let domains = &self.learner.engine().domains;
        let is_open =
            |(factor, variable): Term| factor != 0 && domains.root_bounds(variable).0 < domains.root_bounds(variable).1;
        (0..self.terms.len()).filter(move |&term| is_open(self.terms[term]))
    }

    fn weight(&self, term: usize) -> u64 {
        self.terms[term].0.unsigned_abs()
    }

    /// The assumptions hold together, so more are made.
    fn widen(&mut self) {
        if std::mem::replace(&mut self.settled, self.terms.len()) == self.terms.len() {
            let lighter = self.open_terms().map(|term| self.weight(term)).filter(|&weight| weight < self.stratum);
            self.stratum = lighter.max().unwrap_or(0).div_ceil(2);
        }
    }

    /// Those of the terms that a brief search shows to be a core.
    fn shrink(&mut self, core: Vec<(usize, Atom)>) -> Result<Vec<(usize, Atom)>, Stopped> {
        minimal_conflict(core, |trial| {
            self.learner.start(&trial.iter().map(|&(_, best)| best).collect::<Vec<_>>(), &self.limits);
            let step = self.learner.advance_within(self.learner.work() + self.trial_work, SHRINKING_CONFLICTS)?;
            Ok((step == Step::Exhausted)
                .then(|| self.learner.core().iter().map(|&place| trial[place as usize]).collect()))
        })
    }

    /// Moves as much weight as they all have from a core's terms to their sum.
    fn relax(&mut self, mut core: Vec<(usize, Atom)>) -> Result<(), Stopped> {
        core.sort_by_key(|&(term, _)| (Reverse(self.weight(term)), term));
        core.dedup();
        if (2..=LONGEST_SHRUNK).contains(&core.len()) {
            core = self.shrink(core)?;
        }
        self.learner.add_clause(core.iter().map(|&(_, best)| !best).collect());
        // The search may have shown meanwhile that some term cannot be at its old best at all.
        let domains = &self.learner.engine().domains;
        if let [(term, _)] = core[..] {
            return self.raise(self.terms[term]);
        } else if core.is_empty() || core.iter().any(|&(_, best)| domains.is_false(best)) {
            return Ok(());
        }
        let weight = core.iter().map(|&(term, _)| self.terms[term].0.abs()).min().unwrap_or(0);
        let mut parts: Vec<Term> =
            core.iter().map(|&(term, _)| (self.terms[term].0.signum(), self.terms[term].1)).collect();
        let (least, most) = range_of(parts.iter().copied(), domains);
        let sum = self.learner.add_variable(least as i64, most as i64 + 1);
        for (&(term, _), &(sign, _)) in core.iter().zip(&parts) {
            self.terms[term].0 -= sign * weight;
        }
        self.terms.push((weight, sum));
        parts.push((-1, sum));
        self.learner.root().add_propagator(Piece::required(Box::new(Linear::equation(parts, 0))));
        self.learner.add_clause(vec![!self.within((weight, sum), 0)]);
        self.raise((weight, sum))
    }

    /// Worsens a term's best value, in doubling steps, while that is quickly proved (core exhaustion).
    fn raise(&mut self, term: Term) -> Result<(), Stopped> {
        let mut steps = 0;
        while self.learner.root().propagate()? {
            let trial = self.within(term, steps);
            self.learner.start(&[trial], &self.limits);
            if self.learner.advance_within(self.learner.work() + self.trial_work, RAISING_CONFLICTS)? != Step::Exhausted
            {
                break;
            }
            self.learner.add_clause(vec![!trial]);
            steps = steps.saturating_mul(2).saturating_add(1);
        }
        Ok(())
    }

    fn record_progress(&mut self) {
        self.history.record(self.learner.work(), self.lower_bound() as f64);
    }
}

impl Worker for CoreGuided<'_> {
    fn take_turn(&mut self, work: u64) -> Result<Step, Stopped> {
        let until = self.learner.work() + work;
        while self.learner.work() < until {
            let assumed = match self.assumed.take() {
                Some(assumed) => assumed,
                None if !self.harden()? => return Ok(Step::Exhausted),
                None => self.assume(),
            };
            match self.learner.advance(until)? {
                Step::Paused => self.assumed = Some(assumed),
                Step::Exhausted => {
                    self.relax(self.learner.core().iter().map(|&place| assumed[place as usize]).collect())?
                }
                Step::Solution => {
                    self.widen();
                    return Ok(Step::Solution);
                }
            }
        }
        self.record_progress();
        Ok(Step::Paused)
    }

    fn domains(&self) -> &Domains {
        &self.learner.engine().domains
    }

    fn adopt(&mut self, incumbent: &Incumbent) {
        self.learner.adopt(incumbent);
        (self.cost_to_beat, self.assumed) = (Some(incumbent.cost), None);
    }

    fn effort(&self) -> (u64, Statistics) {
        self.learner.effort()
    }

    fn lower_bound(&self) -> i64 {
        self.learner.bound()
    }

    /// The share of the gap that it would close by doubling its work, at its recent pace.
    fn promise(&self) -> f64 {
        let gap = self.cost_to_beat.map_or(f64::INFINITY, |cost| cost as f64 - self.lower_bound() as f64);
        (self.history.recent_gain() / gap.max(1.0)).clamp(f64::MIN_POSITIVE, 1.0)
    }
}
