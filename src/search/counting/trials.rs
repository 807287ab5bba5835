//! Finds out by trial whether a sweep can finish, and in which order, for little more than it is allowed.
//!
//! Each round sends a beam down each order that is still in the running. A beam gives a lower bound, and
//! the order that has the highest merges states best. That order then gets an attempt at the exact count,
//! which is given up as soon as its layers foretell too much work. The next round is four times as large.

use std::cmp::Reverse;

use num_bigint::BigUint;

use super::layer::Layer;
use super::meter::{Halt, Meter, Metered};
use super::network::Network;
use super::orders::candidates;
use super::schedule::Schedule;
use super::sweep::{Excess, Sweep};
use super::symmetry::{Interchangeable, Merger, Sorter};
use crate::engine::Limits;
use crate::search::Statistics;

const FIRST_WIDTH: usize = 16;
const GROWTH: u64 = 4;
/// An attempt may take this many times the work of the round's beams.
const ATTEMPT: u64 = 64;
/// It may spend this many times their work on looking for symmetry, and half of its own once that has paid.
const SYMMETRY: u64 = 4;
/// Building may take this much work, which bounds the size of what is built.
pub(super) const MOST_BUILDING: u64 = 1 << 28;
/// Below this width, beams say too little to rule an order out.
const TELLING_WIDTH: usize = 64;
/// Beams get this many bytes whatever the budget, or they could never show a sweep to be worth while.
const LEAST_BEAM_MEMORY: usize = 1 << 18;
/// In bits of a state, of which seldom half are free to vary.
const NARROW: usize = 64;
/// About what a beam spends on each literal, for each state.
const WORK_PER_LITERAL: usize = 16;
const FINALISTS: usize = 2;

/// What all the sweeps of one count share.
#[derive(Clone, Copy)]
pub(super) struct Means<'a> {
    pub limits: &'a Limits,
    /// In bytes.
    pub memory: usize,
    /// Told the share of the count that is done.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

pub(super) struct Trials {
    pub network: Network,
    runs: Vec<Interchangeable>,
    /// The most promising first.
    pub orders: Vec<Vec<usize>>,
    width: usize,
    /// The work of the latest round's beams.
    pub scale: u64,
    pub spent: u64,
    /// There are at least this many solutions.
    pub least: BigUint,
    /// The fewest bits that the widest state of any order has.
    narrowest: usize,
    /// Whether the latest attempt ran out of memory.
    pub is_full: bool,
    /// Whether symmetry made its layers much smaller.
    pub is_symmetric: bool,
    pub statistics: Statistics,
}

impl Trials {
    pub fn new(network: Network, meter: &mut Meter<'_>) -> Metered<Trials> {
        let (runs, orders) = (Interchangeable::find(&network, meter)?, candidates(&network, meter)?);
        let (spent, (least, is_full, is_symmetric, statistics)) = (meter.spent(), Default::default());
        let literals: usize = network.variables.iter().map(|variable| variable.values.len()).sum();
        let first_round = orders.len() as u64 * (spent / 2 + (literals * FIRST_WIDTH * WORK_PER_LITERAL) as u64);
        let (width, scale, narrowest) = (FIRST_WIDTH, first_round / GROWTH, usize::MAX);
        Ok(Trials { network, runs, orders, width, scale, spent, least, narrowest, is_full, is_symmetric, statistics })
    }

    pub fn best_order(&self) -> &[usize] {
        &self.orders[0]
    }

    /// Whether states are so small that there cannot be very many. Before the first beams it is not known.
    pub fn is_narrow(&self) -> Option<bool> {
        (self.width > FIRST_WIDTH).then_some(self.narrowest <= NARROW)
    }

    /// About what the next round's beams will take, and a short attempt.
    pub fn next_cost(&self) -> u64 {
        self.scale.saturating_mul(2 * GROWTH)
    }

    /// What a sweep in some order needs.
    pub fn lay_out(&self, order: &[usize], meter: &mut Meter<'_>) -> Metered<(Schedule<'_>, Sorter)> {
        let schedule = Schedule::new(&self.network, order, meter)?;
        let sorter = Sorter::new(&self.runs, &schedule);
        Ok((schedule, sorter))
    }

    /// Ranks the orders by their beams. Returns the count if one of them was wide enough for every state.
    pub fn send_beams(&mut self, means: Means<'_>) -> Metered<Option<BigUint>> {
        if self.network.is_refuted || self.network.variables.is_empty() {
            return Ok(Some((!self.network.is_refuted).into()));
        }
        let (start, mut ranked) = (self.spent, Vec::new());
        for number in 0..self.orders.len() {
            let (width, mut is_exact, mut bits) = (self.width, false, usize::MAX);
            let beam = |sweep: &mut Sweep<'_>, schedule: &Schedule<'_>| {
                let found = sweep.finish(0, Layer::only(&schedule.start()));
                (is_exact, bits) = (sweep.is_exact, schedule.widest());
                found
            };
            let allowed = self.next_cost().saturating_mul(2);
            let means = Means { memory: means.memory.max(LEAST_BEAM_MEMORY), ..means };
            match self.run(number, Excess::Drop(width), allowed, means, beam)? {
                Ok(count) if is_exact => {
                    self.orders.swap(0, number);
                    return Ok(Some(count));
                }
                found => ranked.push((found.ok(), bits, number)),
            }
            self.narrowest = self.narrowest.min(bits);
        }
        // A narrow beam can be lucky, so small states count for more. Where beams differ by less than a
        // factor of about two, the earlier order keeps its place.
        let is_wide = |bits: usize| self.narrowest <= NARROW && bits - self.narrowest > self.narrowest / 2;
        ranked.sort_by_key(|(found, bits, _)| {
            (found.is_none(), is_wide(*bits), Reverse(found.as_ref().map(BigUint::bits)))
        });
        let most = ranked.iter().filter_map(|entry| entry.0.clone()).max().unwrap_or_default();
        if self.width >= TELLING_WIDTH {
            let is_barren = most == BigUint::ZERO;
            let kept =
                if is_barren { ranked.iter().filter(|entry| !is_wide(entry.1)).count() } else { ranked.len() / 2 };
            ranked.truncate(kept.max(FINALISTS));
        }
        self.least = self.least.clone().max(most);
        self.orders = ranked.iter().map(|&(_, _, number)| std::mem::take(&mut self.orders[number])).collect();
        self.scale = (self.spent - start).max(self.scale.saturating_mul(2));
        self.width = self.width.saturating_mul(GROWTH as usize);
        Ok(None)
    }

    /// Tries for the exact count, with about this much work at most.
    pub fn attempt(&mut self, most: u64, means: Means<'_>) -> Metered<Option<BigUint>> {
        let allowed = self.scale.saturating_mul(ATTEMPT).min(most.max(self.scale));
        let credit = if self.is_symmetric { allowed } else { self.scale.saturating_mul(SYMMETRY) }.min(allowed / 2);
        let mut is_symmetric = false;
        let outcome = self.run(0, Excess::Refuse, allowed, means, |sweep, schedule| {
            sweep.merger = Merger::with_credit(credit);
            let outcome = sweep_while_hopeful(sweep, schedule, means);
            is_symmetric = sweep.merger.has_paid();
            outcome
        })?;
        self.is_symmetric = is_symmetric;
        self.is_full = outcome == Err(Halt::Full);
        Ok(outcome.ok())
    }

    /// The outer error ends the trials, and the inner one only this sweep.
    fn run(
        &mut self,
        order: usize,
        excess: Excess,
        allowed: u64,
        means: Means<'_>,
        work: impl FnOnce(&mut Sweep<'_>, &Schedule<'_>) -> Metered<BigUint>,
    ) -> Metered<Metered<BigUint>> {
        let mut building = Meter::new(means.limits, allowed.min(MOST_BUILDING));
        let (mut spent, mut statistics) = Default::default();
        let outcome = self.lay_out(&self.orders[order], &mut building).and_then(|(schedule, sorter)| {
            let mut sweep = Sweep::new(&schedule, &sorter, excess, means.memory, Meter::new(means.limits, allowed));
            let outcome = work(&mut sweep, &schedule);
            (spent, statistics) = (sweep.meter.spent(), sweep.statistics);
            outcome
        });
        self.spent += building.spent() + spent;
        self.statistics += statistics;
        match outcome {
            Err(stopped @ Halt::Stopped(_)) => Err(stopped),
            _ => Ok(outcome),
        }
    }
}

/// Gives up once the rest of the path would take too long even if its layers took half as long as this one will.
fn sweep_while_hopeful(sweep: &mut Sweep<'_>, schedule: &Schedule<'_>, means: Means<'_>) -> Metered<BigUint> {
    let (path, mut total) = (schedule.tree.heavy_path(0).collect::<Vec<_>>(), BigUint::ZERO);
    sweep.put(0, Layer::only(&schedule.start()));
    let mut work_per_state = 0;
    for (done, &node) in path.iter().enumerate() {
        let layer = sweep.take(node)?;
        let foretold = (layer.len() as u64 * work_per_state / 2).saturating_mul((path.len() - done) as u64);
        if foretold > sweep.meter.left() {
            return Err(Halt::Spent);
        }
        let before = sweep.meter.spent();
        sweep.advance(node, &layer, &mut total)?;
        // One state may have had to count a component, which others will find in the cache.
        let has_components = schedule.tree.nodes[node].children.len() > 1;
        work_per_state = if has_components { 1 } else { (sweep.meter.spent() - before) / layer.len().max(1) as u64 };
        (means.progress)(done as f64 / path.len() as f64);
    }
    Ok(total)
}
