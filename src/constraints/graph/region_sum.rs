//! The total weight of the region of equal entries around one cell.
//!
//! For a value of that cell, the region holds all that is joined to it through cells fixed to the
//! value, and nothing that is not joined through cells that may have it. Those two floods bound
//! the total, and a cell on the edge of the first is decided if either answer would break a bound.
//!
//! A run costs two flood fills for each value of the cell, and two for each cell on that edge.

use std::sync::Arc;

use super::network::{Network, Nodes};
use super::walk::{Flood, Graph};
use crate::constraints::watch_all;
use crate::diagnostic::Error;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Expr, Function, Interval, Registry, Value};

/// The start's values are tried one by one only if they span less than this.
const WIDEST_TRIED: u64 = 64;

pub(super) fn register(registry: &mut Registry) {
    let summary = "the sum of the weights over the cells that p reaches through entries equal to its own";
    registry.define("region_sum(g, weights, p, graph?)", summary, |arguments| {
        let network = Network::on_entries(arguments, arguments.has(3).then_some(3))?;
        let (entries, cells) = (arguments.entries(0)?, arguments.list(0)?);
        let (graph, passages) = network.with_passages(cells.len());
        if !passages.is_empty() {
            return Err(Error::new("the edges of this graph cannot depend on variables").in_argument(3));
        }
        let start = arguments.read(2, |start| Nodes::Indices(Arc::clone(&entries)).number(start))?;
        let weights = match arguments.value(1)? {
            weight if !weight.is_collection() => vec![arguments.read(1, Value::number)?; cells.len()],
            _ if arguments.entries(1)?.lengths() == entries.lengths() => arguments.each(1, Value::number)?,
            other => return Err(other.mismatch(&format!("a number or a {} array", entries.shape())).in_argument(1)),
        };
        Ok(Expr::apply(RegionSum { graph, start }, [cells, weights].concat()))
    });
}

/// The arguments are the cells, then their weights.
#[derive(Clone)]
struct RegionSum {
    graph: Arc<Graph>,
    start: usize,
}

impl Function for RegionSum {
    fn evaluate(&self, arguments: &[i64]) -> i64 {
        let (cells, weights) = arguments.split_at(arguments.len() / 2);
        let mut flood = Flood::default();
        flood.fill(&self.graph, self.start, |cell| cells[cell] == cells[self.start]);
        flood.inside.iter().fold(0, |sum, &cell| sum.wrapping_add(weights[cell]))
    }

    fn bounds(&self, arguments: &[Interval]) -> (i128, i128) {
        let weights = arguments[arguments.len() / 2..].iter().enumerate();
        let shares = weights
            .map(|(cell, &(low, high))| if cell == self.start { (low, high) } else { (low.min(0), high.max(0)) });
        shares.fold((0, 0), |sum, (low, high)| (sum.0 + i128::from(low), sum.1 + i128::from(high)))
    }

    fn propagator(self: Arc<Self>, arguments: &[Var], total: Var) -> Box<dyn Propagator> {
        let (cells, weights) = arguments.split_at(arguments.len() / 2);
        let (shape, cells, weights) = (RegionSum::clone(&self), cells.into(), weights.into());
        Box::new(Region {
            shape,
            cells,
            weights,
            total,
            plain: None,
            sure: Flood::default(),
            possible: Flood::default(),
        })
    }
}

#[derive(Clone)]
struct Region {
    shape: RegionSum,
    cells: Arc<[Var]>,
    weights: Arc<[Var]>,
    total: Var,
    /// Whether every weight is a constant and none is negative; found on the first run, at the root.
    plain: Option<bool>,
    sure: Flood,
    possible: Flood,
}

/// A supposition: the start's value, and a cell taken to have it or to lack it.
#[derive(Clone, Copy)]
struct Case {
    value: i64,
    cell: usize,
    too_large: bool,
}

impl Region {
    /// The least total of a case, with `cell` inside.
    fn least(
        &mut self,
        Case { value, cell, .. }: Case,
        fixed: impl Fn(Var) -> Option<i64>,
        weight: impl Fn(Var) -> i64,
    ) -> i64 {
        let cells = &self.cells;
        self.sure
            .fill(&self.shape.graph, self.shape.start, |other| other == cell || fixed(cells[other]) == Some(value));
        self.sure.inside.iter().map(|&inside| weight(self.weights[inside])).sum()
    }

    /// The greatest total of a case, with `cell` outside, or any total from `enough` up.
    fn greatest(
        &mut self,
        Case { value, cell, .. }: Case,
        enough: i64,
        allows: impl Fn(Var, i64) -> bool,
        weight: impl Fn(Var) -> i64,
    ) -> i64 {
        let (cells, weights, mut sum) = (&self.cells, &self.weights, 0);
        let add = |inside: usize| {
            sum += weight(weights[inside]);
            sum >= enough
        };
        self.possible.fill_until(
            &self.shape.graph,
            self.shape.start,
            |other| other != cell && allows(cells[other], value),
            add,
        );
        sum
    }

    fn least_now(&mut self, case: Case, domains: &Domains) -> i64 {
        self.least(case, |cell| domains.value(cell), |weight| domains.min(weight))
    }

    fn greatest_now(&mut self, case: Case, enough: i64, domains: &Domains) -> i64 {
        self.greatest(case, enough, |cell, value| domains.contains(cell, value), |weight| domains.min(weight))
    }

    /// The total's bounds if the start has `value`. Often the two are one variable.
    fn wanted(&self, value: i64, bounds: Interval) -> Interval {
        if self.total == self.cells[self.shape.start] { (value, value) } else { bounds }
    }

    fn note(&self, case: Case, target: Target) -> u32 {
        (case.cell as u32) << 3 | (target as u32) << 1 | u32::from(case.too_large)
    }

    /// With variable or negative weights, only bounds the total once the region is known.
    fn propagate_weighted(&mut self, domains: &mut Domains) -> Outcome {
        let Some(value) = domains.value(self.cells[self.shape.start]) else { return Ok(()) };
        self.sure.fill(&self.shape.graph, self.shape.start, |cell| domains.value(self.cells[cell]) == Some(value));
        if self.sure.border.iter().any(|&cell| domains.contains(self.cells[cell], value)) {
            return Ok(());
        }
        let sum = |bound: &dyn Fn(Var) -> i64| {
            self.sure.inside.iter().fold(0i64, |sum, &cell| sum.wrapping_add(bound(self.weights[cell])))
        };
        let (low, high) = (sum(&|weight| domains.min(weight)), sum(&|weight| domains.max(weight)));
        domains.set_min(self.total, low)?;
        domains.set_max(self.total, high)
    }

    fn propagate_edge(&mut self, value: i64, domains: &mut Domains) -> Outcome {
        let mut case = Case { value, cell: self.shape.start, too_large: true };
        let least = self.least_now(case, domains);
        domains.note(self.note(case, Target::Total));
        domains.set_min(self.total, least)?;
        case.too_large = false;
        let greatest = self.greatest_now(case, domains.max(self.total), domains);
        domains.note(self.note(case, Target::Total));
        domains.set_max(self.total, greatest)?;
        let (low, high) = (domains.min(self.total), domains.max(self.total));
        let edge: Vec<usize> =
            self.sure.border.iter().copied().filter(|&cell| domains.contains(self.cells[cell], value)).collect();
        for cell in edge {
            let case = Case { value, cell, too_large: true };
            if self.least_now(case, domains) > high {
                domains.note(self.note(case, Target::Edge));
                domains.remove(self.cells[cell], value)?;
            } else if self.greatest_now(case, low, domains) < low {
                domains.note(self.note(Case { too_large: false, ..case }, Target::Edge));
                domains.fix(self.cells[cell], value)?;
            }
        }
        Ok(())
    }
}

/// What a deduction narrows.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Total,
    Edge,
    Start,
}

impl Propagator for Region {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(self.cells.iter().chain(self.weights.iter()).chain([&self.total]), Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let is_plain = |weight: &Var| domains.value(*weight).is_some_and(|weight| weight >= 0);
        if !*self.plain.get_or_insert_with(|| self.weights.iter().all(is_plain)) {
            return self.propagate_weighted(domains);
        }
        let start = self.cells[self.shape.start];
        let (min, max) = (domains.min(start), domains.max(start));
        if min < max && max.abs_diff(min) < WIDEST_TRIED {
            for value in min..=max {
                if !domains.contains(start, value) {
                    continue;
                }
                let (low, high) = self.wanted(value, (domains.min(self.total), domains.max(self.total)));
                let mut case = Case { value, cell: self.shape.start, too_large: true };
                case.too_large = self.least_now(case, domains) > high;
                if case.too_large || self.greatest_now(case, low, domains) < low {
                    domains.note(self.note(case, Target::Start));
                    domains.remove(start, value)?;
                }
            }
        }
        domains.value(start).map_or(Ok(()), |value| self.propagate_edge(value, domains))
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        if self.plain != Some(true) {
            return why.because_of_everything();
        }
        let (note, start) = (why.note(), self.cells[self.shape.start]);
        let target = [Target::Total, Target::Edge, Target::Start][note as usize >> 1 & 3];
        let value = if target == Target::Start { why.removed_range(start).0 } else { why.min(start) };
        let case = Case { value, cell: note as usize >> 3, too_large: note & 1 == 1 };
        if target != Target::Start {
            why.because_of(start);
        }
        let bounded = target != Target::Total && self.total != start;
        if case.too_large {
            self.least(case, |cell| why.value(cell), |_| 0);
            self.sure.inside[1..]
                .iter()
                .filter(|&&cell| cell != case.cell)
                .for_each(|&cell| why.because_of(self.cells[cell]));
            if bounded {
                why.because_at_most(self.total, why.max(self.total));
            }
        } else {
            self.greatest(case, 1, |cell, value| why.contains(cell, value), |_| 0);
            self.possible
                .border
                .iter()
                .filter(|&&cell| cell != case.cell)
                .for_each(|&cell| why.because_not(self.cells[cell], value));
            if bounded {
                why.because_at_least(self.total, why.min(self.total));
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
