//! Optimising by several searches that take turns, and share the incumbent, bounds and short clauses.
//!
//! Turns are measured in work, not in time, so the outcome is the same on every machine.

mod cores;
mod lns;
mod neighbourhoods;
mod shops;
mod strides;
#[cfg(test)]
mod tests;
mod tours;
mod worker;

use super::depth_first::DepthFirst;
use super::learner::Learner;
use super::method::Search;
use super::searcher::{Searcher, Settings, Statistics, Step};
use super::shares::{GOOD_OUTLOOK, History, ROOM, depth_first_share};
use crate::compile::Plan;
use crate::engine::{Atom, Limits, Stopped, Var};
use cores::CoreGuided;
use lns::Lns;
use shops::Scheduler;
use strides::Strides;
use tours::Salesman;
use worker::{Incumbent, Worker};

/// The shortest turn. Later ones are a share of all the work so far, up to a limit.
const SHORTEST_TURN: u64 = 20_000;
const LONGEST_TURN: u64 = 2_000_000;
const TURNS_PER_DOUBLING: u64 = 32;
/// The work that the learner gets before the specialists join.
const HEAD_START: f64 = 200_000.0;
const HEAD_START_PER_VARIABLE: f64 = 100.0;
/// Depth-first search gets no more than this share beside the learner, unless its outlook is good.
const BLIND_SHARE: f64 = 0.4;
/// A search space of this few bits may well be searched to its end, so learning must do better to earn its turns.
const SMALL_SPACE: f64 = 100.0;
const SMALL_BLAME: f64 = 0.15;
/// The least priorities of large neighbourhood search, of the specialist for job shops while its schedules are
/// solutions, and of a search that raises the bound.
const LNS_PRIORITY: f64 = 0.25;
const SCHEDULER_PRIORITY: f64 = 0.5;
const PROVER_PRIORITY: f64 = 0.04;
/// What a recent success adds to the first two, and what full promise adds to the last.
const SUCCESS_PRIORITY: f64 = 3.0;
const PROMISE_PRIORITY: f64 = 2.0;
/// The priority of the specialist for tours, while its tours are solutions.
const SALESMAN_PRIORITY: f64 = 20.0;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Role {
    DepthFirst,
    Learner,
    /// Large neighbourhood search.
    Lns,
    CoreGuided,
    /// A learner with linear programming.
    BranchAndCut,
    Salesman,
    /// Tabu search on a job shop.
    Scheduler,
}

struct Seat<'a> {
    role: Role,
    /// It is made on its first turn.
    worker: Option<Box<dyn Worker + 'a>>,
    /// The cost of the incumbent that it knows of.
    knows: Option<i64>,
    /// Its own work when it last found a better solution.
    last_success: u64,
}

pub(super) struct Optimizer<'a> {
    plan: &'a Plan,
    settings: Settings<'a>,
    assumptions: Vec<Atom>,
    seats: Vec<Seat<'a>>,
    turns: Strides,
    incumbent: Option<Incumbent>,
    bound: i64,
    work: u64,
    depth_first_history: History,
    depth_first_share: f64,
    is_small: bool,
}

impl<'a> Optimizer<'a> {
    pub fn new(plan: &'a Plan, settings: &Settings<'a>) -> Optimizer<'a> {
        let settings = Settings { exchange: Some(settings.exchange.clone().unwrap_or_default()), ..settings.clone() };
        let (assumptions, seats, turns, incumbent, work, depth_first_history) = Default::default();
        let (bound, depth_first_share, is_small) = (i64::MIN, BLIND_SHARE, search_space(plan) <= SMALL_SPACE);
        Optimizer {
            plan,
            settings,
            assumptions,
            seats,
            turns,
            incumbent,
            bound,
            work,
            depth_first_history,
            depth_first_share,
            is_small,
        }
    }

    fn add_seat(&mut self, role: Role, delay: f64) {
        if self.has_room_for(role) {
            self.seats.push(Seat { role, worker: None, knows: None, last_success: 0 });
            self.turns.add(delay);
        }
    }

    fn has_room_for(&self, role: Role) -> bool {
        let others = [Role::Lns, Role::DepthFirst, Role::CoreGuided, Role::BranchAndCut];
        others.iter().position(|&other| other == role).is_none_or(|rank| (rank + 2) * self.plan.engine.size() <= ROOM)
    }

    fn head_start(&self) -> f64 {
        HEAD_START + HEAD_START_PER_VARIABLE * self.plan.engine.domains.variable_count() as f64
    }

    fn hire(&self, role: Role) -> Result<Box<dyn Worker + 'a>, Stopped> {
        let (plan, settings) = (self.plan, &self.settings);
        let learner = |settings: &Settings<'a>| {
            let mut learner = Learner::new(plan, settings);
            self.assumptions.iter().for_each(|&atom| learner.add_clause(vec![atom]));
            learner
        };
        Ok(match role {
            Role::DepthFirst => {
                let mut search = DepthFirst::new(plan, settings);
                search.start(&self.assumptions, &settings.limits);
                Box::new(search)
            }
            Role::Learner => Box::new(learner(settings)),
            Role::Lns => Box::new(Lns::new(plan, learner(&Settings { exchange: None, ..settings.clone() }), settings)?),
            Role::CoreGuided => {
                Box::new(CoreGuided::new(plan, learner(settings).without_linear_programming(), &settings.limits))
            }
            Role::BranchAndCut => Box::new(learner(settings).with_linear_programming()),
            Role::Scheduler => {
                let shop = plan.shop.as_ref().expect("only a shop has a scheduler");
                let learner = learner(&Settings { exchange: None, ..settings.clone() }).without_linear_programming();
                Box::new(Scheduler::new(shop, learner, &settings.limits, settings.seed.unwrap_or(0)))
            }
            Role::Salesman => {
                let tour = plan.tour.as_ref().expect("only a tour has a salesman");
                Box::new(Salesman::new(
                    tour,
                    learner(settings).without_linear_programming(),
                    &settings.limits,
                    settings.seed.unwrap_or(0),
                ))
            }
        })
    }

    /// Depth-first search gets most of the work only if its tree seems about to end.
    fn share_out(&mut self, role: Role, worker: &dyn Worker) {
        match role {
            Role::DepthFirst => self.depth_first_history.record(worker.effort().0, worker.promise()),
            Role::Learner if self.seats[0].role != Role::DepthFirst => self.depth_first_share = 0.0,
            Role::Learner => {
                let outlook = self.depth_first_history.remaining_work() / self.work as f64;
                let most = if outlook < GOOD_OUTLOOK || self.is_small { 1.0 } else { BLIND_SHARE };
                let blamed = 1.0 - worker.promise() + if self.is_small { SMALL_BLAME } else { 0.0 };
                self.depth_first_share = depth_first_share(outlook, blamed).min(most);
            }
            _ => {}
        }
    }

    /// That of the learner and that of depth-first search add up to 1.
    fn priority(&self, seat: &Seat<'_>, worker: &dyn Worker) -> f64 {
        let recency = (seat.last_success as f64 + self.head_start()) / (worker.effort().0 as f64 + self.head_start());
        let found = if seat.last_success > 0 { recency * recency } else { 0.0 };
        match seat.role {
            Role::Learner => 1.0 - self.depth_first_share,
            Role::DepthFirst => self.depth_first_share,
            Role::Lns if self.is_small => PROVER_PRIORITY + found,
            Role::Lns => LNS_PRIORITY + SUCCESS_PRIORITY * recency * recency,
            Role::Scheduler => worker.promise() * (SCHEDULER_PRIORITY + SUCCESS_PRIORITY * recency * recency),
            Role::Salesman if worker.promise() == 1.0 => SALESMAN_PRIORITY,
            Role::CoreGuided | Role::BranchAndCut | Role::Salesman => match worker.promise() {
                0.0 => 0.0,
                promise => PROVER_PRIORITY + PROMISE_PRIORITY * promise + found,
            },
        }
    }

    fn take_turn(&mut self) -> Result<Step, Stopped> {
        let number = self.turns.next();
        let mut worker = self.seats[number].worker.take().map_or_else(|| self.hire(self.seats[number].role), Ok)?;
        let seat = &mut self.seats[number];
        if let Some(incumbent) = &self.incumbent
            && seat.knows.replace(incumbent.cost) != Some(incumbent.cost)
        {
            worker.adopt(incumbent);
        }
        let before = worker.effort().0;
        let step = worker.take_turn((self.work / TURNS_PER_DOUBLING).clamp(SHORTEST_TURN, LONGEST_TURN));
        let after = worker.effort().0;
        if step == Ok(Step::Solution) {
            seat.last_success = after;
            self.set_incumbent(Incumbent::read(self.plan, worker.domains()));
        }
        self.bound = self.bound.max(worker.lower_bound());
        self.work += after - before;
        self.share_out(self.seats[number].role, &*worker);
        self.turns.charge(number, after - before, self.priority(&self.seats[number], &*worker));
        self.seats[number].worker = Some(worker);
        step
    }

    fn set_incumbent(&mut self, incumbent: Incumbent) {
        if self.incumbent.replace(incumbent).is_none() {
            self.add_seat(Role::Lns, self.head_start() / 2.0);
            if self.plan.shop.is_some() {
                self.add_seat(Role::Scheduler, 0.0);
            }
        }
    }
}

/// In bits. Where the model names the variables to search, the others are taken to follow from them.
fn search_space(plan: &Plan) -> f64 {
    let bits = |variable: &Var| (plan.engine.domains.size(*variable) as f64).log2();
    match &plan.phases[..] {
        [] => plan.visible.iter().chain(&plan.hidden).map(bits).sum(),
        phases => phases.iter().flat_map(|phase| &phase.variables).map(bits).sum(),
    }
}

impl Searcher for Optimizer<'_> {
    /// An optimiser runs once.
    fn start(&mut self, assumptions: &[Atom], limits: &Limits) {
        debug_assert!(self.seats.is_empty());
        self.assumptions = assumptions.to_vec();
        self.settings.limits.clone_from(limits);
        if self.settings.search == Search::Auto {
            self.add_seat(Role::DepthFirst, 0.0);
        }
        self.add_seat(Role::Learner, 0.0);
        if self.plan.tour.is_some() {
            self.add_seat(Role::Salesman, 0.0);
        }
        self.add_seat(Role::CoreGuided, self.head_start());
        self.add_seat(Role::BranchAndCut, self.head_start());
    }

    fn advance(&mut self, until: u64) -> Result<Step, Stopped> {
        while self.work < until {
            if self.incumbent.as_ref().is_some_and(|incumbent| incumbent.cost <= self.bound) {
                return Ok(Step::Exhausted);
            }
            self.settings.limits.check()?;
            match self.take_turn()? {
                Step::Paused => {}
                step => return Ok(step),
            }
        }
        Ok(Step::Paused)
    }

    fn read(&self, values: &mut Vec<i64>) {
        let incumbent = self.incumbent.as_ref().expect("a solution was just found");
        *values = self.plan.views.iter().map(|&view| incumbent.value(view)).collect();
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn statistics(&self) -> Statistics {
        Statistics::total(self.seats.iter().filter_map(|seat| Some(seat.worker.as_ref()?.effort().1)))
    }

    fn cost(&self) -> i64 {
        self.incumbent.as_ref().map_or(i64::MAX, |incumbent| incumbent.cost)
    }

    /// Propagation gives the compiler's own variables their values in another thread's solution.
    fn require_better(&mut self, cost: i64, solution: &[i64]) {
        if cost >= self.cost() {
            return;
        }
        let mut engine = self.plan.engine.clone();
        engine.limits.clone_from(&self.settings.limits);
        let values =
            self.plan.views.iter().zip(solution).map(|(&view, &value)| self.plan.engine.domains.equal(view, value));
        values.chain(self.assumptions.iter().copied()).for_each(|atom| engine.add_clause(vec![atom]));
        if engine.propagate() == Ok(true) {
            self.set_incumbent(Incumbent { cost, ..Incumbent::read(self.plan, &engine.domains) });
        }
    }

    fn bound(&self) -> i64 {
        self.bound
    }
}
