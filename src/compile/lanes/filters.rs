//! Wires filters to the lanes of their cells.

use crate::constraints::filter::{Filter, Rule};
use crate::engine::{Domains, Var};

/// Where a cell's word comes from: a lane, shifted, or for a fixed cell a constant.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub lane: u16,
    pub shift: u8,
    /// 0 for a cell that has a lane.
    pub constant: u32,
}

pub(crate) struct LaneFilter {
    pub filter: Filter,
    pub sources: Vec<Source>,
}

pub(crate) struct Filters {
    /// The cheapest first.
    pub filters: Vec<LaneFilter>,
    /// For each variable's lane, `stride` words with a bit for each filter that reads it.
    pub readers: Vec<u64>,
    pub stride: usize,
    /// By variable's lane: whether it is in a clause, and so is kept arc consistent.
    pub is_related: Vec<bool>,
    /// By variable's lane: how constrained it is, to branch by until there are failures.
    pub degrees: Vec<f32>,
    /// Whether these constraints are enough of the problem to steer the search.
    pub steer: bool,
}

/// Filters and clauses steer if at least one variable in this many is in one.
const STEERING_SHARE: usize = 6;

impl Filters {
    /// Every open cell has a lane. `related` has the variables of each clause.
    pub(super) fn new(
        mut filters: Vec<Filter>,
        related: impl Iterator<Item = Var>,
        lane_of: &[Option<u16>],
        domains: &Domains,
    ) -> Filters {
        filters.sort_by_key(|filter| (!matches!(filter.rule, Rule::Sum(_)), filter.cells.len()));
        let (lanes, stride) = (lane_of.iter().flatten().count(), filters.len().div_ceil(64));
        let (mut readers, mut is_related, mut degrees) =
            (vec![0; lanes * stride], vec![false; lanes], vec![0.0; lanes]);
        for lane in related.filter_map(|variable| lane_of[variable.slot()]).map(usize::from) {
            (is_related[lane], degrees[lane]) = (true, 1.0);
        }
        let mut wire = |(number, filter): (usize, Filter)| {
            let source = |&(variable, base): &(Var, i64)| {
                let shift = (domains.min(variable) - base) as u8;
                let Some(lane) = lane_of[variable.slot()] else {
                    return Source { lane: 0, shift: 0, constant: 1 << shift };
                };
                readers[usize::from(lane) * stride + number / 64] |= 1 << (number % 64);
                degrees[usize::from(lane)] += 1.0;
                Source { lane, shift, constant: 0 }
            };
            LaneFilter { sources: filter.cells.iter().map(source).collect(), filter }
        };
        let filters = filters.into_iter().enumerate().map(&mut wire).collect();
        let steer = degrees.iter().filter(|&&degree| degree > 0.0).count() * STEERING_SHARE >= lanes;
        Filters { filters, readers, stride, is_related, degrees, steer }
    }
}
