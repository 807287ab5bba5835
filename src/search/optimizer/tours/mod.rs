//! A specialist for a model that holds a travelling salesman.
//!
//! It solves the tour alone, which bounds the objective whatever else the model asks. Each better
//! tour is then offered to a learner, which accepts it only if it can complete it to a solution.

mod held_karp;
mod local_search;

use super::worker::{Incumbent, Worker};
use crate::compile::Tour;
use crate::engine::{Atom, Domains, Limits, Stopped};
use crate::search::learner::Learner;
use crate::search::searcher::{Searcher, Statistics, Step};
use held_karp::BranchAndBound;
use local_search::LocalSearch;

/// The kicks for each city that local search makes before the proof begins.
const FIRST_KICKS: u64 = 50;
/// After that, the proof gets this many times its work, if it is small enough to be worth trying.
const PROOF_SHARE: u64 = 4;
const MOST_PROVED: usize = 500;
/// The conflicts allowed in completing a tour.
const COMPLETING_CONFLICTS: u64 = 100;

pub(super) struct Salesman<'a> {
    tour: &'a Tour,
    learner: Learner<'a>,
    limits: Limits,
    local: LocalSearch<'a>,
    proof: Option<BranchAndBound>,
    /// The cost of the last tour that was offered, and whether it led to a solution.
    offered: (i64, bool),
}

impl<'a> Salesman<'a> {
    pub fn new(tour: &'a Tour, learner: Learner<'a>, limits: &Limits, seed: u64) -> Salesman<'a> {
        let local = LocalSearch::new(tour, seed);
        Salesman { tour, learner, limits: limits.clone(), local, proof: None, offered: (i64::MAX, true) }
    }

    fn is_done(&self) -> bool {
        self.proof.as_ref().is_some_and(|proof| proof.bound().is_none())
    }

    fn step(&mut self) {
        let count = self.tour.successors.len();
        if self.local.kicks < FIRST_KICKS * count as u64 || count > MOST_PROVED || self.local.cost().is_none() {
            return self.local.kick();
        }
        let proof = self.proof.get_or_insert_with(|| BranchAndBound::new(self.tour, self.local.is_symmetric));
        if proof.work > PROOF_SHARE * self.local.work {
            self.local.kick();
        } else if let Some(order) = self.local.cost().and_then(|cost| proof.step(cost)) {
            self.local.replace(order);
        }
    }

    /// Whether the best tour, one way round or the other, is part of a better solution.
    fn offer(&mut self) -> Result<bool, Stopped> {
        let mut order = self.local.order().to_vec();
        for _ in 0..=usize::from(self.local.is_symmetric) {
            let domains = &self.learner.engine().domains;
            let arcs = order.iter().zip(order.iter().cycle().skip(1));
            let arcs: Vec<Atom> =
                arcs.map(|(&from, &to)| domains.equal(self.tour.successors[from], to as i64)).collect();
            self.learner.start(&arcs, &self.limits);
            if self.learner.advance_within(u64::MAX, COMPLETING_CONFLICTS)? == Step::Solution {
                return Ok(true);
            }
            order.reverse();
        }
        Ok(false)
    }
}

impl Worker for Salesman<'_> {
    fn take_turn(&mut self, work: u64) -> Result<Step, Stopped> {
        // Offering a long tour takes many turns' work, which the search for it must not be dwarfed by.
        let until = self.effort().0 + work.max(4 * self.tour.costs.len() as u64);
        while self.effort().0 < until && !self.is_done() {
            self.step();
        }
        let Some(cost) = self.local.cost().filter(|&cost| cost < self.offered.0) else { return Ok(Step::Paused) };
        self.offered = (cost, self.offer()?);
        Ok(if self.offered.1 { Step::Solution } else { Step::Paused })
    }

    fn domains(&self) -> &Domains {
        self.learner.domains()
    }

    fn adopt(&mut self, incumbent: &Incumbent) {
        self.learner.adopt(incumbent);
    }

    fn effort(&self) -> (u64, Statistics) {
        let own = self.local.work + self.proof.as_ref().map_or(0, |proof| proof.work);
        (own + self.learner.work(), self.learner.statistics())
    }

    fn lower_bound(&self) -> i64 {
        let (Some(proof), Some(best)) = (&self.proof, self.local.cost()) else { return i64::MIN };
        let least = self.tour.rest + i128::from(proof.bound().map_or(best, |bound| bound.min(best)));
        least.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    fn promise(&self) -> f64 {
        match self.offered {
            _ if self.is_done() => 0.0,
            (i64::MAX, _) if self.local.kicks > FIRST_KICKS * self.tour.successors.len() as u64 => f64::MIN_POSITIVE,
            (_, true) => 1.0,
            (_, false) => f64::MIN_POSITIVE,
        }
    }
}
