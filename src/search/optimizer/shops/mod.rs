//! A specialist for a model that holds a job shop.
//!
//! It shortens the incumbent's schedule by tabu search. Each shorter one is offered to a learner, which
//! accepts it only if it can complete it to a solution.

mod schedule;
mod tabu;

use rand_chacha::ChaCha8Rng;

use super::worker::{Incumbent, Worker};
use crate::compile::Shop;
use crate::engine::{Atom, Domains, Limits, Stopped};
use crate::search::branching::seeded;
use crate::search::learner::Learner;
use crate::search::searcher::{Searcher, Statistics, Step};
use schedule::Schedule;
use tabu::Tabu;

/// The conflicts allowed in completing a schedule.
const COMPLETING_CONFLICTS: u64 = 100;

pub(super) struct Scheduler<'a> {
    shop: &'a Shop,
    learner: Learner<'a>,
    limits: Limits,
    tabu: Option<Tabu<'a>>,
    /// The makespan to beat, and whether the last offer led to a solution.
    offered: (i64, bool),
    random: ChaCha8Rng,
}

impl<'a> Scheduler<'a> {
    pub fn new(shop: &'a Shop, learner: Learner<'a>, limits: &Limits, seed: u64) -> Scheduler<'a> {
        Scheduler { shop, learner, limits: limits.clone(), tabu: None, offered: (i64::MAX, true), random: seeded(seed) }
    }
}

impl Worker for Scheduler<'_> {
    fn take_turn(&mut self, work: u64) -> Result<Step, Stopped> {
        let Some(tabu) = &mut self.tabu else { return Ok(Step::Paused) };
        let until = tabu.work + work;
        while tabu.work < until {
            tabu.step(&mut self.random);
        }
        if tabu.best.makespan >= self.offered.0 {
            return Ok(Step::Paused);
        }
        let domains = &self.learner.engine().domains;
        let starts = self.shop.tasks.iter().zip(&tabu.best.heads).map(|(task, &head)| domains.equal(task.start, head));
        self.learner.start(&starts.collect::<Vec<Atom>>(), &self.limits);
        let step = self.learner.advance_within(u64::MAX, COMPLETING_CONFLICTS)?;
        self.offered = (tabu.best.makespan, step == Step::Solution);
        Ok(if self.offered.1 { Step::Solution } else { Step::Paused })
    }

    fn domains(&self) -> &Domains {
        self.learner.domains()
    }

    fn adopt(&mut self, incumbent: &Incumbent) {
        self.learner.adopt(incumbent);
        self.offered.0 = incumbent.cost;
        let starts: Vec<i64> = self.shop.tasks.iter().map(|task| incumbent.value(task.start)).collect();
        match (Schedule::new(self.shop, &starts), &mut self.tabu) {
            (Some(schedule), Some(tabu)) if schedule.makespan < tabu.best.makespan => tabu.go_to(schedule),
            (schedule, tabu @ None) => *tabu = schedule.map(Tabu::new),
            _ => {}
        }
    }

    fn effort(&self) -> (u64, Statistics) {
        (self.tabu.as_ref().map_or(0, |tabu| tabu.work) + self.learner.work(), self.learner.statistics())
    }

    fn promise(&self) -> f64 {
        f64::from(self.offered.1 && self.tabu.is_some())
    }
}
