//! Search that learns a clause from every conflict.
//!
//! What it learns follows from the plan alone, so it stays true under any later assumptions. Only
//! the solutions already found, or excluded, and the bound on the objective are assumed for good.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::activity::Activity;
use super::branching::{advised, choose_value, default_order, seeded};
use super::searcher::{Searcher, Settings, Statistics, Step};
use super::trace::Narrator;
use crate::compile::Plan;
use crate::engine::{Analysis, Atom, Cause, Engine, Limits, Stopped, Test, Var, Wake};

const DECAY: f64 = 0.93;
const RESTART_UNIT: u64 = 50;
/// This many of the most active variables are compared by their activity per value.
const CONTENDERS: usize = 31;
const FIRST_REDUCTION: u64 = 2000;
const REDUCTION_STEP: u64 = 300;
const LONGEST_BETWEEN_REDUCTIONS: u64 = 30_000;
/// A store with more atoms than this is reduced at the next restart.
const MOST_ATOMS: usize = 20_000_000;
/// The compiler's own variables follow from the model's, so they need no decisions. A wider one gets
/// none, because few of its values may be reachable and each of the rest would cost a conflict.
const WIDEST_AUXILIARY: u64 = 1 << 12;

pub(crate) struct Learner<'a> {
    plan: &'a Plan,
    engine: Engine,
    analysis: Analysis,
    activity: Activity,
    decidable: Vec<bool>,
    /// The value that each variable last had, or has in the best solution.
    phases: Vec<Option<i64>>,
    has_incumbent: bool,
    /// Each with its place among the assumptions given.
    assumptions: Vec<(Atom, u32)>,
    core: Vec<u32>,
    at_solution: bool,
    /// A guess at how much better the next solution can be, tried first.
    ambition: i64,
    restarts: u64,
    next_restart: u64,
    next_reduction: u64,
    reduction_interval: u64,
    is_random: bool,
    random: ChaCha8Rng,
    narrator: Option<Narrator<'a>>,
    statistics: Statistics,
    own_work: u64,
    /// Over all conflicts: the levels that the clauses span, and those that were open.
    levels: (u64, u64),
}

impl<'a> Learner<'a> {
    pub fn new(plan: &'a Plan, settings: &Settings<'a>) -> Learner<'a> {
        let (count, domains) = (plan.engine.domains.variable_count(), &plan.engine.domains);
        let mut random = seeded(settings.seed.unwrap_or(0));
        // Until conflicts say otherwise: the model's own variables, small domains first.
        let mut scores = vec![0.0; count];
        let mut decidable: Vec<bool> =
            (0..count as u32).map(|index| domains.size(Var::plain(index)) <= WIDEST_AUXILIARY).collect();
        for (rank, &variable) in plan.visible.iter().chain(&plan.hidden).enumerate() {
            let tie_break = if settings.seed.is_some() { random.random() } else { rank as f64 / count as f64 };
            scores[variable.slot()] = 1e-3 / (domains.size(variable) as f64 + tie_break);
            decidable[variable.slot()] = true;
        }
        Learner {
            plan,
            engine: plan.engine.clone(),
            analysis: Analysis::default(),
            activity: Activity::new(scores),
            decidable,
            phases: (0..count).map(|slot| plan.preferred(Var::plain(slot as u32))).collect(),
            has_incumbent: false,
            assumptions: Vec::new(),
            core: Vec::new(),
            at_solution: false,
            ambition: 0,
            restarts: 0,
            next_restart: RESTART_UNIT,
            next_reduction: FIRST_REDUCTION,
            reduction_interval: FIRST_REDUCTION,
            is_random: settings.seed.is_some(),
            random,
            narrator: settings.tracer.map(|tracer| Narrator::new(tracer, plan)),
            statistics: Statistics::default(),
            own_work: 0,
            levels: (0, 0),
        }
    }

    /// After `Exhausted`: the places of assumptions that cannot hold together.
    pub fn core(&self) -> &[u32] {
        &self.core
    }

    /// The share of its decisions that its conflicts have been blamed on.
    pub fn share_blamed(&self) -> f64 {
        self.levels.0 as f64 / self.levels.1.max(1) as f64
    }

    /// Assumes a clause for good.
    pub fn add_clause(&mut self, atoms: Vec<Atom>) {
        self.backjump(0);
        self.engine.add_clause(atoms);
    }

    /// Rules out the solution with these values of the plan's variables.
    pub fn exclude(&mut self, values: &[i64]) {
        self.add_clause(self.plan.differs_from(values));
    }

    /// Tries these values of the plan's variables first.
    pub fn prefer(&mut self, values: &[i64]) {
        self.plan
            .views
            .iter()
            .zip(values)
            .for_each(|(view, &value)| self.phases[view.slot()] = Some(view.inward(value)));
    }

    fn backjump(&mut self, level: usize) {
        let domains = &self.engine.domains;
        for event in domains.events_above(level).iter().filter(|event| event.raises & Wake::Fixed as u8 != 0) {
            let phase = &mut self.phases[event.atom.slot()];
            if !self.has_incumbent || phase.is_none() {
                *phase = Some(domains.min(event.atom.variable()));
            }
            self.activity.insert(event.atom.index);
        }
        self.engine.undo_to(level);
    }

    /// Without hidden variables, the decisions alone pin a solution down.
    fn block_solution(&mut self) {
        let domains = &self.engine.domains;
        let clause = if self.plan.hidden.is_empty() && self.plan.switches.is_empty() {
            domains
                .events_above(0)
                .iter()
                .filter(|event| event.cause == Cause::Decision)
                .map(|event| !event.atom)
                .collect()
        } else {
            self.plan.visible.iter().map(|&variable| !domains.equal(variable, domains.min(variable))).collect()
        };
        self.add_clause(clause);
    }

    /// False if the conflict needs no decision at all.
    fn learn(&mut self) -> bool {
        self.statistics.failures += 1;
        if self.engine.domains.level() == 0 || !self.analysis.analyse(&mut self.engine) {
            self.add_clause(Vec::new());
            return false;
        }
        for &place in &self.analysis.lesson.involved {
            self.activity.bump(self.engine.domains.event(place).atom.index);
        }
        self.activity.decay(DECAY);
        self.levels.0 += u64::from(self.analysis.lesson.glue);
        self.levels.1 += self.engine.domains.level() as u64;
        self.own_work += 8 * self.analysis.lesson.involved.len() as u64 + 50;
        self.backjump(self.analysis.lesson.level);
        let lesson = &self.analysis.lesson;
        self.narrator.iter_mut().for_each(|narrator| {
            narrator.choice("learn a clause and jump back, so", lesson.clause[0], lesson.level, &self.engine)
        });
        self.engine.learn(&lesson.clause, lesson.glue);
        self.statistics.learned += 1;
        true
    }

    /// Restarts after Luby's sequence of intervals, and keeps the clause store bounded.
    fn restart(&mut self) -> Result<(), Stopped> {
        self.restarts += 1;
        self.next_restart = self.statistics.failures + RESTART_UNIT * luby(self.restarts + 1);
        self.ambition /= 4;
        let reduce = self.statistics.failures >= self.next_reduction || self.engine.clause_volume() > MOST_ATOMS;
        self.backjump(if reduce { 0 } else { self.assumptions.len() });
        if reduce && self.engine.propagate()? {
            self.reduction_interval = (self.reduction_interval + REDUCTION_STEP).min(LONGEST_BETWEEN_REDUCTIONS);
            self.next_reduction = self.statistics.failures + self.reduction_interval;
            self.engine.reduce_clauses();
        }
        Ok(())
    }

    fn choose(&mut self) -> Option<Atom> {
        let (plan, domains) = (self.plan, &self.engine.domains);
        if let Some(objective) =
            plan.objective.filter(|_| self.ambition > 1 && domains.level() == self.assumptions.len())
        {
            let room = (domains.max(objective).abs_diff(domains.min(objective)) / 2) as i64;
            if room > 0 {
                return Some(domains.at_most(objective, domains.max(objective) - self.ambition.min(room)));
            }
        }
        let bound_to_advice = plan.objective.is_none();
        let advice = (bound_to_advice || self.restarts.is_multiple_of(4))
            .then(|| advised(&plan.phases, domains, |variable| self.activity.score(variable.index) + 1e-9, |_| true));
        let (variable, order) = match advice.flatten() {
            Some(advice) => advice,
            None => {
                let branches = |index: u32| match Var::plain(index) {
                    variable if !self.decidable[index as usize] || domains.is_fixed(variable) => None,
                    variable => Some(if domains.extent(variable).is_narrow() { domains.size(variable) } else { 2 }),
                };
                let variable = Var::plain(self.activity.best(CONTENDERS, branches)?);
                if let Some(atom) =
                    self.phases[variable.slot()].and_then(|phase| towards(variable, phase, &self.engine))
                {
                    return Some(atom);
                }
                (variable, default_order(plan, variable, self.is_random))
            }
        };
        // One decision is one event, so a wide variable gets its value from each side in turn.
        choose_value(variable, order, domains, &mut self.random).steps().find(|&step| !domains.is_true(step))
    }

    fn decide(&mut self, atom: Atom, note: u32) {
        self.engine.open_level();
        self.engine.domains.decide(atom, note).expect("a decision is not false");
    }
}

/// A decision that moves a variable towards the value that it had before.
fn towards(variable: Var, phase: i64, engine: &Engine) -> Option<Atom> {
    let domains = &engine.domains;
    let wish = domains.equal(variable, phase);
    if wish.test == Test::Within {
        return (!domains.is_false(wish)).then_some(wish);
    }
    domains
        .equal(variable, phase.clamp(domains.min(variable), domains.max(variable)))
        .steps()
        .find(|&step| !domains.is_true(step))
}

/// 1, 1, 2, 1, 1, 2, 4, …, counted from 1.
fn luby(number: u64) -> u64 {
    let half = 1 << number.ilog2();
    if number == 2 * half - 1 { half } else { luby(number - half + 1) }
}

impl Searcher for Learner<'_> {
    fn start(&mut self, assumptions: &[Atom], limits: &Limits) {
        let steps: Vec<(Atom, u32)> =
            (0..).zip(assumptions).flat_map(|(place, atom)| atom.steps().map(move |step| (step, place))).collect();
        let unchanged = steps.iter().zip(&self.assumptions).take_while(|(new, old)| new == old).count();
        // A level is kept only if its propagation is known to be complete.
        self.backjump(unchanged.min(self.engine.domains.level().saturating_sub(1)));
        self.engine.limits.clone_from(limits);
        (self.assumptions, self.at_solution) = (steps, false);
    }

    fn advance(&mut self, until: u64) -> Result<Step, Stopped> {
        if std::mem::take(&mut self.at_solution) && self.plan.objective.is_none() {
            self.block_solution();
        }
        self.core.clear();
        while self.work() < until {
            let consistent = self.engine.propagate()?;
            let level = self.engine.domains.level();
            self.narrator.iter_mut().for_each(|narrator| narrator.consequences(consistent, level, &self.engine));
            if !consistent {
                if !self.learn() {
                    return Ok(Step::Exhausted);
                }
            } else if self.statistics.failures >= self.next_restart {
                self.restart()?;
            } else if let Some(&(atom, place)) = self.assumptions.get(level) {
                if self.engine.domains.is_false(atom) {
                    self.core = self.analysis.blame(&mut self.engine, &[!atom]);
                    self.core.push(place);
                    return Ok(Step::Exhausted);
                }
                self.decide(atom, place);
            } else if let Some(atom) = self.choose() {
                self.statistics.nodes += 1;
                self.own_work += 20;
                self.narrator.iter_mut().for_each(|narrator| narrator.choice("try", atom, level, &self.engine));
                self.decide(atom, u32::MAX);
            } else {
                self.narrator.iter().for_each(|narrator| narrator.say(level, "solution"));
                self.at_solution = true;
                return Ok(Step::Solution);
            }
        }
        Ok(Step::Paused)
    }

    fn read(&self, values: &mut Vec<i64>) {
        self.plan.read(&self.engine.domains, values);
    }

    fn work(&self) -> u64 {
        self.engine.work() + self.own_work
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn cost(&self) -> i64 {
        self.plan.cost(&self.engine.domains)
    }

    fn require_better(&mut self, cost: i64, solution: &[i64]) {
        let Some(objective) = self.plan.objective else { return };
        if self.at_solution {
            self.ambition = self.ambition.saturating_mul(2).max(1);
            self.has_incumbent = false;
        }
        self.add_clause(vec![!self.engine.domains.at_least(objective, cost)]);
        self.has_incumbent |= self.at_solution;
        self.prefer(solution);
    }
}
