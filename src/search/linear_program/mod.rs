//! Linear programming in the service of a learner: it refutes what fails by counting alone, bounds
//! an objective, and fixes variables by their reduced costs.

mod accumulator;
mod certificate;
mod cuts;
mod dives;
mod inverse;
mod program;
mod pseudo_costs;
mod simplex;

use crate::compile::{Objective, Plan};
use crate::engine::{Atom, Domains, Engine, Inequality, Quantity, Stopped, Test, Var};
use cuts::Cutter;
use dives::Dives;
use program::Program;
use pseudo_costs::PseudoCosts;
use simplex::{Simplex, Status};

/// The work between two looks at the limits.
const SLICE: u64 = 200_000;
/// Its promise at first, and what is left of that after each slice in which it has not solved the root.
const FIRST_STRENGTH: f64 = 0.5;
const PATIENCE: f64 = 0.97;
/// Solving one node is given up after this many pivots for each row and column.
const PIVOTS_PER_VARIABLE: u64 = 5;
/// A value closer than this to a whole number counts as one.
const INTEGRAL: f64 = 1e-4;
/// The cost must pass its limit by this much, for the exact sum to follow.
const MARGIN: f64 = 0.01;
/// Branching on a column with more values than this seldom decides anything.
const WIDEST_FAVOURED: i64 = 64;

pub(super) enum Tightened {
    Failed,
    /// Propagate, and ask again.
    Narrowed,
    Settled,
}

enum Purpose {
    Idle,
    /// It runs now and then.
    Refuting(Dives),
    /// It runs at every node.
    Bounding,
}

struct Relaxation<'a> {
    cutter: Cutter<'a>,
    program: Program,
    simplex: Simplex,
    pseudo_costs: PseudoCosts,
}

/// A branch whose effect on the bound is not yet known.
struct Branch {
    column: usize,
    step: f64,
    cost_before: f64,
}

pub(super) struct Relaxer<'a> {
    plan: &'a Plan,
    objective: Option<&'a Objective>,
    purpose: Purpose,
    /// Made when it is first needed.
    relaxation: Option<Box<Relaxation<'a>>>,
    /// The pivots made before this node.
    pivots_before: u64,
    is_optimal: bool,
    branch: Option<Branch>,
    /// The share of the gap that it closes before any decision.
    strength: f64,
}

impl<'a> Relaxer<'a> {
    /// It pays no heed to an objective.
    pub fn for_refuting(plan: &'a Plan) -> Relaxer<'a> {
        let may_branch = (plan.is_free || plan.phases.is_empty()) && !plan.has_start() && plan.objective.is_none();
        let purpose = if plan.relaxation.len() > 1 { Purpose::Refuting(Dives::new(may_branch)) } else { Purpose::Idle };
        Relaxer { purpose, ..Relaxer::idle(plan) }
    }

    pub fn for_bounding(plan: &'a Plan) -> Relaxer<'a> {
        Relaxer { purpose: Purpose::Bounding, objective: plan.objective.as_ref(), ..Relaxer::idle(plan) }
    }

    pub fn idle(plan: &'a Plan) -> Relaxer<'a> {
        let (objective, relaxation, pivots_before, is_optimal, branch) = Default::default();
        Relaxer {
            plan,
            objective,
            purpose: Purpose::Idle,
            relaxation,
            pivots_before,
            is_optimal,
            branch,
            strength: FIRST_STRENGTH,
        }
    }

    /// There is a solution, so there is nothing left to refute.
    pub fn stop_refuting(&mut self) {
        if matches!(self.purpose, Purpose::Refuting(_)) {
            self.purpose = Purpose::Idle;
        }
    }

    /// The assumptions have changed.
    pub fn start(&mut self, failures: u64) {
        if let Purpose::Refuting(dives) = &mut self.purpose {
            dives.postpone(failures);
        }
    }

    pub fn work(&self) -> u64 {
        self.relaxation.as_ref().map_or(0, |relaxation| relaxation.simplex.work)
    }

    /// From 0 to 1, how well it bounds the objective, if that is what it is for.
    pub fn promise(&self) -> Option<f64> {
        match self.purpose {
            Purpose::Bounding => Some(self.strength.max(f64::MIN_POSITIVE)),
            _ if self.objective.is_some() => Some(0.0),
            _ => None,
        }
    }

    /// Call this at each fixpoint. `at_top` is before the first decision, and `work` is the learner's.
    #[inline]
    pub fn tighten(
        &mut self,
        engine: &mut Engine,
        at_top: bool,
        failures: u64,
        work: u64,
    ) -> Result<Tightened, Stopped> {
        let own_work = self.work();
        let is_due = match &mut self.purpose {
            Purpose::Idle => false,
            Purpose::Refuting(dives) => dives.is_due(at_top, failures, own_work, work),
            Purpose::Bounding => true,
        };
        self.is_optimal = false;
        if is_due { self.run(engine, at_top) } else { Ok(Tightened::Settled) }
    }

    fn run(&mut self, engine: &mut Engine, at_top: bool) -> Result<Tightened, Stopped> {
        let (plan, domains, objective) = (self.plan, &mut engine.domains, self.objective);
        let Relaxation { program, simplex, pseudo_costs, cutter } =
            &mut **self.relaxation.get_or_insert_with(|| Relaxation::new(plan, objective));
        // The objective's own bounds would only hide how far the cost is from them.
        let own = objective.map(|objective| objective.variable.index);
        let source =
            |column: Quantity| if Some(column.variable().index) == own { &plan.engine.domains } else { &*domains };
        simplex.set_bounds(program.columns.iter().map(|&column| float_bounds(column, source(column))));
        let offset = program.constant as f64;
        let limit =
            objective.map_or(f64::INFINITY, |objective| domains.max(objective.variable) as f64 - offset + MARGIN);
        let status = simplex.solve(limit, simplex.work + SLICE);
        let pivots = simplex.pivots - self.pivots_before;
        self.is_optimal = matches!(status, Status::Optimal);
        if matches!(status, Status::Unfinished)
            && pivots < PIVOTS_PER_VARIABLE * (program.rows.len() + program.columns.len()) as u64
        {
            self.strength *= if at_top { PATIENCE } else { 1.0 };
            return engine.limits.check().and(Ok(Tightened::Narrowed));
        }
        self.pivots_before = simplex.pivots;
        let cost = if matches!(status, Status::Infeasible(_)) { limit } else { simplex.cost() };
        if let Some(Branch { column, step, cost_before }) = self.branch.take() {
            pseudo_costs.record(column, step, cost.min(limit) - cost_before);
        }
        if at_top && let Some(objective) = objective {
            let start = plan.engine.domains.min(objective.variable) as f64 - offset;
            let gap = (limit - cost) / (limit - start).min((limit + offset).abs().max((cost + offset).abs()));
            self.strength = (1.0 - gap).powi(3).clamp(0.0, 1.0);
        }
        if let Purpose::Refuting(dives) = &mut self.purpose {
            dives.record(matches!(status, Status::Infeasible(_)));
        }
        let proof = match status {
            Status::Infeasible(multiples) => certificate::combine(program, &multiples, None),
            Status::Unfinished | Status::TooLarge => {
                self.purpose = Purpose::Idle;
                return Ok(Tightened::Settled);
            }
            _ if objective.is_some() && (at_top || cost + simplex.dearest_flip() > limit) => {
                certificate::combine(program, &simplex.duals(), objective)
            }
            _ => Inequality::default(),
        };
        simplex.work += 4 * proof.terms.len() as u64 + program.columns.len() as u64 / 2;
        let may_cut = objective.is_some() && self.is_optimal && domains.level() == 0;
        Ok(match proof.enforce(domains) {
            Err(_) => Tightened::Failed,
            Ok(true) => Tightened::Narrowed,
            Ok(false) if may_cut && cutter.round(program, simplex, engine, limit)? => Tightened::Narrowed,
            Ok(false) => Tightened::Settled,
        })
    }

    /// A decision that cuts off the relaxation's solution. If that is whole, it is passed to `prefer`.
    #[inline]
    pub fn branch(&mut self, domains: &Domains, mut prefer: impl FnMut(Var, i64)) -> Option<Atom> {
        if !self.is_optimal || matches!(&self.purpose, Purpose::Refuting(dives) if !dives.may_branch) {
            return None;
        }
        let Relaxation { program, simplex, pseudo_costs, .. } = self.relaxation.as_deref()?;
        let score = |&column: &usize| {
            let (value, (min, max)) = (simplex.value(column), program.columns[column].bounds(domains));
            let is_open =
                (value - value.round()).abs() > INTEGRAL && min < value.ceil() as i64 && value.ceil() as i64 <= max;
            is_open.then(|| ((max - min <= WIDEST_FAVOURED, pseudo_costs.score(column, value - value.floor())), column))
        };
        let scores = simplex.basic_columns().iter().filter_map(score);
        let Some((_, column)) =
            scores.max_by(|(one, _), (other, _)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)))
        else {
            for (column, quantity) in program.columns.iter().enumerate() {
                match (*quantity, simplex.value(column).round() as i64) {
                    (Quantity::Value(variable), value) => prefer(variable, value),
                    (Quantity::Truth(atom), 1) if atom.test == Test::Equal => prefer(atom.variable(), atom.operand),
                    (Quantity::Truth(atom), 1) if atom.test == Test::Within => {
                        prefer(
                            atom.variable(),
                            domains.extent(atom.variable()).base + i64::from(atom.mask().trailing_zeros()),
                        );
                    }
                    _ => {}
                }
            }
            return None;
        };
        let value = simplex.value(column);
        self.branch = Some(Branch { column, step: value.round() - value, cost_before: simplex.cost() });
        let atom = program.columns[column].at_least(value.ceil() as i64, domains).signed(value.round() > value);
        atom.steps().find(|&step| !domains.is_true(step))
    }
}

impl<'a> Relaxation<'a> {
    fn new(plan: &'a Plan, objective: Option<&Objective>) -> Box<Relaxation<'a>> {
        let program = Program::new(plan, objective);
        let bounds = program.columns.iter().map(|&column| float_bounds(column, &plan.engine.domains)).collect();
        let (simplex, pseudo_costs) = (Simplex::new(&program, bounds), PseudoCosts::new(program.columns.len()));
        Box::new(Relaxation { cutter: Cutter::new(plan, &program), program, simplex, pseudo_costs })
    }
}

#[inline]
fn float_bounds(column: Quantity, domains: &Domains) -> (f64, f64) {
    let (min, max) = column.bounds(domains);
    (min as f64, max as f64)
}
