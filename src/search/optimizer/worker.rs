//! What the optimiser asks of each of its searches.

use crate::compile::Plan;
use crate::engine::{Domains, Stopped, Var};
use crate::search::depth_first::DepthFirst;
use crate::search::learner::Learner;
use crate::search::searcher::{Searcher, Statistics, Step};

/// A solution, with a value for every variable of the plan's engine.
#[derive(Clone)]
pub(super) struct Incumbent {
    pub cost: i64,
    pub assignment: Vec<i64>,
}

impl Incumbent {
    pub fn read(plan: &Plan, domains: &Domains) -> Incumbent {
        let variables = (0..plan.engine.domains.variable_count() as u32).map(Var::plain);
        Incumbent { cost: plan.cost(domains), assignment: variables.map(|variable| domains.min(variable)).collect() }
    }

    pub fn value(&self, variable: Var) -> i64 {
        variable.outward(self.assignment[variable.slot()])
    }
}

pub(super) trait Worker: Send {
    /// Searches for about this much work. `Exhausted` means that nothing beats the incumbent.
    fn take_turn(&mut self, work: u64) -> Result<Step, Stopped>;

    /// After `Solution`, the domains that hold it.
    fn domains(&self) -> &Domains;

    /// Only solutions that cost less than this one are wanted.
    fn adopt(&mut self, incumbent: &Incumbent);

    /// All its work so far, and what that came to.
    fn effort(&self) -> (u64, Statistics);

    /// No solution that beats the incumbent costs less.
    fn lower_bound(&self) -> i64 {
        i64::MIN
    }

    /// From 0 to 1, how well its own way of searching suits the problem.
    fn promise(&self) -> f64;
}

impl Worker for Learner<'_> {
    fn take_turn(&mut self, work: u64) -> Result<Step, Stopped> {
        self.advance(self.work() + work)
    }

    fn domains(&self) -> &Domains {
        &self.engine().domains
    }

    fn adopt(&mut self, incumbent: &Incumbent) {
        self.guide(&incumbent.assignment);
        self.limit_cost(incumbent.cost - 1);
    }

    fn effort(&self) -> (u64, Statistics) {
        (self.work(), self.statistics())
    }

    fn lower_bound(&self) -> i64 {
        self.bound()
    }

    fn promise(&self) -> f64 {
        self.relaxer().promise().unwrap_or(1.0 - self.share_blamed())
    }
}

impl Worker for DepthFirst<'_> {
    fn take_turn(&mut self, work: u64) -> Result<Step, Stopped> {
        self.advance(self.work() + work)
    }

    fn domains(&self) -> &Domains {
        &self.engine().domains
    }

    fn adopt(&mut self, incumbent: &Incumbent) {
        self.require_better(incumbent.cost, &[]);
    }

    fn effort(&self) -> (u64, Statistics) {
        (self.work(), self.statistics())
    }

    fn promise(&self) -> f64 {
        self.progress()
    }
}
