//! Conflict-driven clause learning (CDCL; Marques-Silva and Sakallah, "GRASP", 1999), under
//! assumptions (Eén and Sörensson, SAT 2003).
//!
//! What it learns follows from the plan alone, so it stays true under any later assumptions. Only
//! the solutions already found, or excluded, and the bound on the objective are assumed for good.

mod decisions;
mod restarts;
mod vsids;

use super::exchange::{Exchange, Member};
use super::linear_program::{Relaxer, Tightened};
use super::searcher::{Searcher, Settings, Statistics, Step};
use super::trace::{EventKind, Narrator};
use crate::compile::Plan;
use crate::engine::{Analysis, Atom, Cause, Engine, Limits, Snapshot, Stopped, Var};
use decisions::Decider;
use restarts::Restarts;

/// A store with more atoms than this is reduced at the next restart.
const MOST_ATOMS: usize = 20_000_000;
/// One restart in this many takes the model's advice, before there is a solution and after.
const ADVICE_PERIOD: u64 = 2;
const GUIDED_ADVICE_PERIOD: u64 = 4;
/// Work between two trades at the exchange, each of which looks at every variable.
const WORK_BETWEEN_TRADES: u64 = 300_000;
const WORK_PER_TRADED_VARIABLE: u64 = 16;
const DECISION_WORK: u64 = 20;
/// The work of a conflict, and of each event that it involves.
const CONFLICT_WORK: u64 = 50;
const INVOLVED_WORK: u64 = 8;
/// The note on a decision that is no assumption.
const CHOSEN: u32 = u32::MAX;

pub(crate) struct Learner<'a> {
    plan: &'a Plan,
    engine: Engine,
    analysis: Analysis,
    decider: Decider<'a>,
    restarts: Restarts,
    relaxer: Relaxer<'a>,
    /// Its place at the exchange, and the work at which it next goes there.
    member: Option<(Member, u64)>,
    /// Each with its place among the assumptions given.
    assumptions: Vec<(Atom, u32)>,
    core: Vec<u32>,
    at_solution: bool,
    /// By how much the next solution is first asked to be better. It doubles while that succeeds.
    stride: i64,
    narrator: Option<Narrator<'a>>,
    statistics: Statistics,
    own_work: u64,
    /// Over all conflicts: the sum of their LBDs, and of their levels.
    blamed_levels: u64,
    all_levels: u64,
}

impl<'a> Learner<'a> {
    pub fn new(plan: &'a Plan, settings: &Settings<'a>) -> Learner<'a> {
        let join = |exchange: &Exchange| (Member::new(exchange, &plan.engine.domains), 0);
        let mut engine = plan.engine.clone();
        engine.limits.clone_from(&settings.limits);
        Learner {
            plan,
            engine,
            analysis: Analysis::default(),
            decider: Decider::new(plan, settings.seed),
            restarts: Restarts::new(0),
            relaxer: Relaxer::for_refuting(plan),
            member: settings.exchange.as_ref().map(join),
            assumptions: Vec::new(),
            core: Vec::new(),
            at_solution: false,
            stride: 0,
            narrator: settings.tracer.map(|tracer| Narrator::new(tracer, plan)),
            statistics: Statistics::default(),
            own_work: 0,
            blamed_levels: 0,
            all_levels: 0,
        }
    }

    /// Solves the linear relaxation at every node, and branches on its fractions.
    pub fn with_linear_programming(self) -> Learner<'a> {
        Learner { relaxer: Relaxer::for_bounding(self.plan), ..self }
    }

    pub(super) fn without_linear_programming(self) -> Learner<'a> {
        Learner { relaxer: Relaxer::idle(self.plan), ..self }
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(super) fn relaxer(&self) -> &Relaxer<'a> {
        &self.relaxer
    }

    /// The engine with every decision undone, for adding to it.
    pub(super) fn root(&mut self) -> &mut Engine {
        self.backjump(0);
        &mut self.engine
    }

    pub(super) fn add_variable(&mut self, min: i64, max: i64) -> Var {
        self.decider.add_variable();
        self.root().add_variable(min, max)
    }

    /// Goes back to an earlier root. It keeps its activities, and from now on reduces no clauses.
    pub(super) fn restore(&mut self, snapshot: &Snapshot) {
        self.root().restore(snapshot);
        self.decider.reopen(&self.engine.domains);
        self.restarts = Restarts::new(self.statistics.failures);
        self.restarts.never_reduce();
    }

    /// After `Exhausted`: the places of assumptions that cannot hold together.
    pub fn core(&self) -> &[u32] {
        &self.core
    }

    /// The share of its decisions that its conflicts have been blamed on.
    pub fn share_blamed(&self) -> f64 {
        self.blamed_levels as f64 / self.all_levels.max(1) as f64
    }

    /// Assumes a clause for good.
    pub fn add_clause(&mut self, atoms: Vec<Atom>) {
        self.root().add_clause(atoms);
    }

    /// Rules out the solution with these values of the plan's variables.
    pub fn exclude(&mut self, values: &[i64]) {
        self.add_clause(self.plan.differs_from(values));
    }

    /// Tries these values of the plan's variables first.
    pub fn prefer(&mut self, values: &[i64]) {
        self.plan.views.iter().zip(values).for_each(|(&view, &value)| self.decider.prefer(view, value));
    }

    /// Keeps close to this assignment of the engine's variables.
    pub(super) fn guide(&mut self, assignment: &[i64]) {
        self.backjump(0);
        self.decider.guide(assignment);
        self.relaxer.stop_refuting();
    }

    /// From now on, only solutions that cost at most this.
    pub(super) fn limit_cost(&mut self, most: i64) {
        let objective = self.plan.objective.as_ref().expect("only an objective has a cost");
        self.add_clause(vec![self.engine.domains.at_most(objective.variable, most)]);
    }

    /// Like `advance`, and also pauses after this many more conflicts.
    pub(super) fn advance_within(&mut self, until: u64, conflicts: u64) -> Result<Step, Stopped> {
        if std::mem::take(&mut self.at_solution) && self.plan.objective.is_none() {
            self.block_solution();
        }
        self.core.clear();
        let last_failure = self.statistics.failures.saturating_add(conflicts);
        while self.work() < until && self.statistics.failures < last_failure {
            let is_consistent = self.engine.propagate()?;
            let level = self.engine.domains.level();
            self.narrator.iter_mut().for_each(|narrator| narrator.consequences(is_consistent, level, &self.engine));
            let step = if !is_consistent {
                self.learn()
            } else if self.restarts.is_due(self.statistics.failures) {
                self.restart()?;
                None
            } else if let Some(&(atom, place)) = self.assumptions.get(level) {
                self.assume(atom, place)
            } else {
                let (at_top, work) = (level == self.assumptions.len(), self.work());
                match self.relaxer.tighten(&mut self.engine, at_top, self.statistics.failures, work)? {
                    Tightened::Failed => self.learn(),
                    Tightened::Narrowed => None,
                    Tightened::Settled => self.branch(),
                }
            };
            if let Some(step) = step {
                return Ok(step);
            }
        }
        Ok(Step::Paused)
    }

    fn backjump(&mut self, level: usize) {
        self.decider.undo_to(level, &self.engine.domains);
        self.engine.undo_to(level);
    }

    /// Without hidden variables, the decisions alone pin a solution down.
    fn block_solution(&mut self) {
        let domains = &self.engine.domains;
        let clause = if self.plan.hidden.is_empty() && self.plan.switches.is_empty() {
            let decisions = domains.events_above(0).iter().filter(|event| event.cause == Cause::Decision);
            decisions.map(|event| !event.atom).collect()
        } else {
            self.plan.visible.iter().map(|&variable| !domains.equal(variable, domains.min(variable))).collect()
        };
        self.add_clause(clause);
    }

    /// Learns from the conflict and jumps back. The search is over if no decision is to blame.
    fn learn(&mut self) -> Option<Step> {
        self.statistics.failures += 1;
        if self.engine.domains.level() == 0 || !self.analysis.analyse(&mut self.engine) {
            self.add_clause(Vec::new());
            return Some(Step::Exhausted);
        }
        let learned = &self.analysis.learned;
        self.decider.reward(learned, &self.engine.domains);
        self.blamed_levels += u64::from(learned.lbd);
        self.all_levels += self.engine.domains.level() as u64;
        self.own_work += CONFLICT_WORK + INVOLVED_WORK * learned.involved.len() as u64;
        self.backjump(learned.level);
        let learned = &self.analysis.learned;
        if let Some(narrator) = &mut self.narrator {
            narrator.choice(EventKind::Learn, learned.clause[0], learned.level, &self.engine);
        }
        if let Some((member, _)) = &mut self.member {
            member.offer(&learned.clause, learned.lbd);
        }
        self.engine.learn(&learned.clause, learned.lbd);
        self.statistics.learned += 1;
        None
    }

    fn restart(&mut self) -> Result<(), Stopped> {
        let now = self.statistics.failures;
        self.restarts.restart(now);
        self.stride /= 4;
        self.backjump(self.assumptions.len());
        if (self.restarts.is_reduction_due(now) || self.engine.clause_volume() > MOST_ATOMS)
            && self.root().propagate()?
        {
            self.restarts.reduce(now);
            self.engine.reduce_clauses();
        }
        if self.member.as_ref().is_some_and(|&(_, next)| self.work() >= next) {
            self.trade();
        }
        Ok(())
    }

    /// Goes back to the root, and to the exchange.
    pub(super) fn trade(&mut self) {
        self.backjump(0);
        let next =
            self.work() + WORK_BETWEEN_TRADES + WORK_PER_TRADED_VARIABLE * self.engine.domains.variable_count() as u64;
        if let Some((member, next_trade)) = &mut self.member {
            member.trade(&mut self.engine);
            *next_trade = next;
        }
    }

    fn assume(&mut self, atom: Atom, place: u32) -> Option<Step> {
        if self.engine.domains.is_false(atom) {
            self.core = self.analysis.blame(&mut self.engine, &[!atom]);
            self.core.push(place);
            return Some(Step::Exhausted);
        }
        self.decide(atom, place);
        None
    }

    fn branch(&mut self) -> Option<Step> {
        let level = self.engine.domains.level();
        let Some(atom) = self.probe_objective().or_else(|| self.choose()) else {
            self.narrator.iter_mut().for_each(|narrator| narrator.solution(&self.engine));
            self.stride = self.stride.saturating_mul(2).max(1);
            self.at_solution = true;
            return Some(Step::Solution);
        };
        self.statistics.nodes += 1;
        self.narrator.iter_mut().for_each(|narrator| narrator.choice(EventKind::Try, atom, level, &self.engine));
        self.decide(atom, CHOSEN);
        None
    }

    /// A first decision that asks for a stride's improvement, or half of all that is possible.
    fn probe_objective(&self) -> Option<Atom> {
        let (objective, domains) = (self.plan.objective.as_ref()?.variable, &self.engine.domains);
        let step = self.stride.min((domains.max(objective).abs_diff(domains.min(objective)) / 2) as i64);
        let is_first = domains.level() == self.assumptions.len();
        (is_first && self.stride > 1 && step > 0).then(|| domains.at_most(objective, domains.max(objective) - step))
    }

    fn choose(&mut self) -> Option<Atom> {
        let (plan, domains) = (self.plan, &self.engine.domains);
        if let Some(atom) = self.relaxer.branch(domains, |variable, value| self.decider.prefer(variable, value)) {
            return Some(atom);
        }
        let is_guided = self.decider.is_guided();
        let period = if is_guided { GUIDED_ADVICE_PERIOD } else { ADVICE_PERIOD };
        let is_bound = !plan.is_free && plan.objective.is_none();
        let turn = self.restarts.count + u64::from(is_guided);
        let takes_advice =
            is_bound || turn.is_multiple_of(period) && (is_guided || self.restarts.count > 0 || !plan.has_start());
        self.decider.choose(domains, takes_advice, &mut self.own_work)
    }

    fn decide(&mut self, atom: Atom, note: u32) {
        self.own_work += DECISION_WORK;
        self.engine.open_level();
        self.engine.domains.decide(atom, note).expect("a decision is not false");
    }
}

impl Searcher for Learner<'_> {
    fn start(&mut self, assumptions: &[Atom], limits: &Limits) {
        self.narrator.iter_mut().for_each(Narrator::start);
        let steps: Vec<(Atom, u32)> =
            (0..).zip(assumptions).flat_map(|(place, atom)| atom.steps().map(move |step| (step, place))).collect();
        let unchanged = steps.iter().zip(&self.assumptions).take_while(|(new, old)| new == old).count();
        // A level is kept only if its propagation is known to be complete.
        self.backjump(unchanged.min(self.engine.domains.level().saturating_sub(1)));
        self.engine.limits.clone_from(limits);
        self.relaxer.start(self.statistics.failures);
        (self.assumptions, self.at_solution) = (steps, false);
    }

    fn advance(&mut self, until: u64) -> Result<Step, Stopped> {
        self.advance_within(until, u64::MAX)
    }

    fn read(&self, values: &mut Vec<i64>) {
        self.plan.read(&self.engine.domains, values);
    }

    fn work(&self) -> u64 {
        self.engine.work() + self.own_work + self.relaxer.work()
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn cost(&self) -> i64 {
        self.plan.cost(&self.engine.domains)
    }

    fn require_better(&mut self, cost: i64, solution: &[i64]) {
        self.limit_cost(cost - 1);
        self.prefer(solution);
    }

    fn bound(&self) -> i64 {
        self.plan.objective.as_ref().map_or(i64::MIN, |objective| self.engine.domains.root_bounds(objective.variable).0)
    }
}
