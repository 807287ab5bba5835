//! Cutting planes: rows that every solution meets and the relaxation's own solution does not.
//!
//! They are sought at the root, in a series of rounds that ends when the bound stops rising.

mod cliques;
mod probing;
mod rounding;

use super::inverse::retain_marked;
use super::program::{Constraint, Program, Sum};
use super::simplex::Simplex;
use crate::compile::Plan;
use crate::engine::{Engine, Stopped};
use probing::Prober;

/// A round adds at most this many cuts, the deepest first.
const MOST_PER_ROUND: usize = 1000;
/// The work that it may spend on cliques is a share of all the work so far, within limits.
const ROUNDS_PER_DOUBLING: u64 = 2;
const LEAST_BUDGET: u64 = 100_000;
const MOST_BUDGET: u64 = 5_000_000;
/// A cut must be this far from the solution, and at no smaller an angle to another than this cosine gives.
const LEAST_DEPTH: f64 = 0.005;
const MOST_PARALLEL: f64 = 0.95;
/// A round has stalled if it gains less than this share of the gap, or of what the series has gained.
const LEAST_GAIN: f64 = 0.01;
/// A series ends after this many such rounds in a row.
const MOST_STALLS: u32 = 5;
/// The next begins when the work has grown by this factor.
const PAUSE: u64 = 3;

/// A series of rounds that is under way.
struct Series {
    prober: Prober,
    first_cost: f64,
    last_cost: f64,
    stalls: u32,
}

pub(super) struct Cutter<'a> {
    plan: &'a Plan,
    /// The rows from this one on are cuts.
    first_cut: usize,
    series: Option<Series>,
    /// The simplex method's work at which the next series begins.
    due: u64,
}

impl<'a> Cutter<'a> {
    pub fn new(plan: &'a Plan, program: &Program) -> Cutter<'a> {
        Cutter { plan, first_cut: program.rows.len(), series: None, due: 0 }
    }

    /// Call this at the root, with the program solved and its cost below `limit`. True if there is more to solve.
    pub fn round(
        &mut self,
        program: &mut Program,
        simplex: &mut Simplex,
        engine: &mut Engine,
        limit: f64,
    ) -> Result<bool, Stopped> {
        if simplex.work < self.due {
            return Ok(false);
        }
        let cost = simplex.cost();
        let series = self.series.get_or_insert_with(|| Series {
            prober: Prober::new(program, &engine.domains),
            first_cost: cost,
            last_cost: f64::NEG_INFINITY,
            stalls: 0,
        });
        let gain = cost - std::mem::replace(&mut series.last_cost, cost);
        let has_stalled = gain <= LEAST_GAIN * (limit - cost).min(cost - series.first_cost).max(0.1);
        series.stalls = if has_stalled { series.stalls + 1 } else { 0 };
        let budget = ((simplex.work + engine.work()) / ROUNDS_PER_DOUBLING).clamp(LEAST_BUDGET, MOST_BUDGET);
        let mut cuts = Vec::new();
        if series.stalls < MOST_STALLS {
            cuts = cliques::separate(&mut series.prober, program, simplex, engine, budget)?;
            cuts.extend(rounding::separate(program, simplex));
        }
        let has_narrowed = series.prober.assert_findings(engine);
        let cuts = choose(cuts, program, simplex, self.plan);
        let is_kept = |row: usize| row < self.first_cut || simplex.is_tight(row);
        let kept: Vec<bool> = (0..program.rows.len()).map(is_kept).collect();
        if cuts.is_empty() && !has_narrowed {
            simplex.retain_rows(&kept);
            retain_marked(&mut program.rows, &kept);
            (self.series, self.due) = (None, simplex.work * PAUSE);
            return Ok(false);
        }
        cuts.iter().for_each(|cut| simplex.add_row(cut));
        program.rows.extend(cuts);
        Ok(true)
    }
}

/// Of some sums that are at most 0, the deepest cuts that are not too alike.
fn choose(cuts: Vec<Sum>, program: &Program, simplex: &mut Simplex, plan: &Plan) -> Vec<Constraint> {
    let rate = |cut: Sum| {
        let row = program.constraint(cut, None, Some(0), &plan.engine.domains)?;
        let activity: f64 = row.terms.iter().map(|&(column, factor)| factor as f64 * simplex.value(column)).sum();
        let depth = (activity - row.high? as f64) / row.length();
        (depth > LEAST_DEPTH).then_some((depth, row))
    };
    let mut rated: Vec<(f64, Constraint)> = cuts.into_iter().filter_map(rate).collect();
    rated.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut chosen, mut direction) = (Vec::<(f64, Constraint)>::new(), vec![0.0; program.columns.len()]);
    for (_, row) in rated {
        if chosen.len() == MOST_PER_ROUND {
            break;
        }
        let length = row.length();
        row.terms.iter().for_each(|&(column, factor)| direction[column] = factor as f64 / length);
        let is_alike = chosen.iter().any(|(length, other)| {
            simplex.work += other.terms.len() as u64 / 4;
            let product: f64 = other.terms.iter().map(|&(column, factor)| direction[column] * factor as f64).sum();
            product > MOST_PARALLEL * length
        });
        row.terms.iter().for_each(|&(column, _)| direction[column] = 0.0);
        chosen.extend((!is_alike).then_some((length, row)));
    }
    chosen.into_iter().map(|(_, row)| row).collect()
}
