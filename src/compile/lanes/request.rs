//! Decides whether a problem suits the dense kernel, and which part of the kernel gets each constraint.

use super::filters::{Filters, conflicts};
use super::masks::Layout;
use super::packed::{Lanes, MOST_LANES};
use super::sums::Sums;
use super::tables::{Packed, Side, Tables};
use super::wide::WideLanes;
use crate::compile::houses::Houses;
use crate::compile::job::Job;
use crate::compile::parts::Parts;
use crate::compile::sums::sum_filter;
use crate::constraints::Linear;
use crate::constraints::filter::Filter;
use crate::engine::{Domains, Engine, Propagator, Stopped, Test, Var, simplify_clause};

const MOST_TABLE_BYTES: usize = 18 << 20;
/// Where filters do much of the work, larger masks cost more to build than they save.
const MOST_TABLE_BYTES_WITH_FILTERS: usize = 4 << 20;
/// Constraints are minor if the masks hold this many times as many occurrences of variables.
const MINOR: usize = 4;

pub(in crate::compile) struct Request<'a> {
    /// The open variables.
    pub visible: &'a [Var],
    pub hidden: &'a [Var],
    /// How many of the visible ones only say where a value is.
    pub positions: usize,
    /// Searches may make assumptions about these too.
    pub assumed: &'a [Var],
    pub engine: &'a Engine,
}

impl Request<'_> {
    /// `None` if the tables would be too large, or would leave too much to other propagators.
    /// The `parts` were made from the `job`.
    pub fn tables(
        &self,
        parts: Parts,
        job: &Job<'_>,
        view_of: &dyn Fn(usize) -> Var,
    ) -> Result<Option<Tables>, Stopped> {
        let (domains, limits) = (&self.engine.domains, &self.engine.limits);
        let are_helpers =
            !parts.filters.is_empty() || !parts.groups.is_empty() && self.hidden.len() * MINOR <= self.visible.len();
        if self.engine.is_refuted() || self.visible.is_empty() || !self.hidden.is_empty() && !are_helpers {
            return Ok(None);
        }
        if let Some(packed) = self.packed(parts)? {
            return Ok(Some(Tables::Packed(Box::new(packed))));
        }
        if !self.hidden.is_empty() || !self.assumed.is_empty() {
            return Ok(None);
        }
        Ok(WideLanes::new(self.visible, job, view_of, domains, limits)?.map(|lanes| Tables::Wide(Box::new(lanes))))
    }

    fn packed(&self, parts: Parts) -> Result<Option<Packed>, Stopped> {
        let (domains, variables) = (&self.engine.domains, [self.visible, self.hidden].concat());
        let is_small = |&variable: &Var| {
            domains.extent(variable).is_narrow() && domains.max(variable) - domains.min(variable) < 63
        };
        if variables.len() > MOST_LANES || !variables.iter().all(is_small) {
            return Ok(None);
        }
        let mut lane_of = vec![None; domains.variable_count()];
        (0..).zip(&variables).for_each(|(lane, variable)| lane_of[variable.slot()] = Some(lane));
        let is_known = |variable: Var| lane_of[variable.slot()].is_some() || domains.is_fixed(variable);
        let (mut inside, mut outside) = divide(parts, domains, |variable| lane_of[variable.slot()].is_some());
        let weight_inside = inside.scopes().len();
        let is_minor = |parts: &Parts| parts.scopes().len() * MINOR <= weight_inside;
        let is_mostly_inside = is_minor(&outside);
        let may_be_sums = !is_mostly_inside
            && outside.filters.is_empty()
            && self.hidden.is_empty()
            && weight_inside >= variables.len()
            && self.assumed.iter().all(|&variable| is_known(variable));
        let sums = if may_be_sums { Sums::new(&outside, &lane_of, domains) } else { None };
        let (mut filters, mut side) = (None, None);
        if sums.is_none() {
            if !is_mostly_inside && inside.groups.is_empty() {
                return Ok(None);
            }
            let taken = take_filters(&mut outside, &Houses::new(&inside.groups, domains), domains, is_known);
            if !is_minor(&outside) {
                return Ok(None);
            }
            if !taken.is_empty() || !inside.clauses.is_empty() || !self.hidden.is_empty() {
                let related: Vec<Var> = inside.clauses.iter().flatten().map(|atom| atom.variable()).collect();
                inside.clauses.extend(taken.iter().flat_map(|filter| conflicts(filter, domains)));
                filters = Some((taken, related));
            }
        }
        let lanes = Lanes {
            variables: variables.iter().map(|&variable| (variable, domains.min(variable))).collect(),
            visible: self.visible.len(),
            lane_of: lane_of.clone(),
            ..Lanes::default()
        };
        let Some(layout) = Layout::new(lanes, &inside.groups, domains) else { return Ok(None) };
        let fits = if is_mostly_inside || sums.is_some() {
            layout.table_bytes() <= MOST_TABLE_BYTES
        } else {
            layout.table_bytes() <= MOST_TABLE_BYTES_WITH_FILTERS
                && layout.value_lanes() + self.positions >= self.visible.len()
        };
        if !fits {
            return Ok(None);
        }
        if sums.is_none() {
            side = self.side(&outside, &lane_of)?;
        }
        let lanes = layout.build(&inside);
        let filters = filters.map(|(filters, related)| Filters::new(filters, &related, &lanes, domains));
        Ok(Some(Packed { lanes, sums, filters, side }))
    }

    /// An engine for what is left outside the kernel, if anything is.
    fn side(&self, outside: &Parts, lane_of: &[Option<u16>]) -> Result<Option<Side>, Stopped> {
        let scopes = outside.scopes();
        if scopes.is_empty() {
            return Ok(None);
        }
        let mut lanes: Vec<usize> =
            scopes.iter().filter_map(|variable| lane_of[variable.slot()]).map(usize::from).collect();
        lanes.sort_unstable();
        lanes.dedup();
        Ok(Some(Side {
            engine: outside.engine(self.engine.domains.clone(), Vec::new(), Vec::new(), &self.engine.limits)?,
            lanes,
        }))
    }
}

/// Takes out the constraints that the kernel can run as filters.
fn take_filters(
    parts: &mut Parts,
    houses: &Houses<'_>,
    domains: &Domains,
    is_known: impl Fn(Var) -> bool,
) -> Vec<Filter> {
    let mut filters = std::mem::take(&mut parts.filters);
    let mut take = |sum: &Linear| {
        let filter =
            if sum.terms.iter().all(|term| is_known(term.1)) { sum_filter(sum, houses, domains) } else { None };
        filter.map(|filter| filters.push(filter)).is_some()
    };
    parts.linears.retain(|sum| !take(sum));
    parts.implied_sums.drain(..).for_each(|sum| _ = take(&sum));
    filters
}

impl Parts {
    /// The variables of each constraint, one after another.
    fn scopes(&self) -> Vec<Var> {
        let watched = self.others.iter().flat_map(|other| other.watches()).map(|(variable, _)| variable);
        let (in_pairs, in_clauses) = (
            self.pairs.iter().flat_map(|&(one, other)| [one, other]),
            self.clauses.iter().flatten().map(|atom| atom.variable()),
        );
        let terms = self.linears.iter().map(|sum| (&sum.terms, sum.guard));
        let terms = terms.chain(self.excepts.iter().map(|sum| (&sum.terms, sum.guard)));
        let in_sums = terms.flat_map(|(terms, guard)| terms.iter().map(|term| term.1).chain([guard.variable()]));
        self.groups
            .iter()
            .flatten()
            .copied()
            .chain(in_pairs)
            .chain(in_clauses)
            .chain(in_sums)
            .chain(watched)
            .chain(self.filters.iter().flat_map(|filter| &filter.cells).map(|cell| cell.0))
            .filter(|variable| variable.index != 0)
            .collect()
    }
}

/// The constraints that the masks can hold, and the rest, without what the root has settled.
fn divide(mut parts: Parts, domains: &Domains, has_lane: impl Fn(Var) -> bool) -> (Parts, Parts) {
    let is_open = |variable: Var| !domains.is_fixed(variable);
    parts.groups.iter_mut().for_each(|group| group.retain(|&member| is_open(member)));
    let (groups, other_groups) = parts
        .groups
        .into_iter()
        .filter(|group| group.len() > 1)
        .partition(|group| group.iter().all(|&member| has_lane(member)));
    let open_pairs = parts.pairs.into_iter().filter(|&(one, other)| is_open(one) && is_open(other));
    let (pairs, other_pairs) = open_pairs.partition(|&(one, other)| has_lane(one) && has_lane(other));
    let open_clauses = parts.clauses.into_iter().filter_map(|clause| simplify_clause(clause, domains));
    let (clauses, other_clauses) = open_clauses.partition(|clause| {
        clause.len() == 2 && clause.iter().all(|atom| atom.test == Test::Within && has_lane(atom.variable()))
    });
    let is_unsettled = |constraint: &dyn Propagator| constraint.watches().iter().any(|watch| is_open(watch.0));
    parts.others.retain(|other| is_unsettled(&**other));
    parts.filters.retain(|filter| filter.cells.iter().any(|cell| is_open(cell.0)));
    parts.linears.retain(|sum| is_unsettled(sum));
    parts.excepts.retain(|sum| is_unsettled(sum));
    (
        Parts { groups, pairs, clauses, ..Parts::default() },
        Parts { groups: other_groups, pairs: other_pairs, clauses: other_clauses, ..parts },
    )
}
