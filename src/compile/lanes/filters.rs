//! Wires filters to the lanes of their cells.

use super::packed::Lanes;
use crate::constraints::filter::{Filter, Rule, Workspace};
use crate::engine::{Atom, Domains, Var, bits};

/// Filters and clauses steer if at least one variable in this many is in one.
const STEERING_SHARE: usize = 6;
/// A filter on more cells has few conflicts between two literals, and they cost more to find.
const MOST_CELLS_PROBED: usize = 3;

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
    /// The lanes to blame for its failures, with shares that add up to 1.
    pub suspects: Vec<(u16, f32)>,
}

pub(crate) struct Filters {
    /// The cheapest first.
    pub filters: Vec<LaneFilter>,
    /// For each variable's lane, `stride` words with a bit for each filter that reads it.
    pub readers: Vec<u64>,
    pub stride: usize,
    /// By variable's lane: whether it is in a clause, and so is kept arc consistent.
    pub is_related: Vec<bool>,
    /// By lane: about how many constraints suspect it, to branch by until there are failures.
    pub degrees: Vec<f32>,
    /// Whether these constraints are enough of the problem to steer the search.
    pub steer: bool,
}

impl Filters {
    /// Every open cell has a lane. `related` has the variables of each clause.
    pub(super) fn new(mut filters: Vec<Filter>, related: &[Var], lanes: &Lanes, domains: &Domains) -> Filters {
        filters.sort_by_key(|filter| (!matches!(filter.rule, Rule::Sum(_)), filter.cells.len()));
        let filters = Vec::from_iter(filters.into_iter().map(|filter| LaneFilter::new(filter, lanes, domains)));
        let (variables, stride) = (lanes.variables.len(), filters.len().div_ceil(64));
        let (mut readers, mut is_related) = (vec![0; variables * stride], vec![false; variables]);
        let mut degrees = vec![0.0; lanes.lane_count];
        for lane in related.iter().filter_map(|variable| lanes.lane_of[variable.slot()]).map(usize::from) {
            (is_related[lane], degrees[lane]) = (true, 1.0);
        }
        let mut is_constrained = is_related.clone();
        for (number, LaneFilter { sources, suspects, .. }) in filters.iter().enumerate() {
            for lane in open_lanes(sources).map(usize::from) {
                readers[lane * stride + number / 64] |= 1 << (number % 64);
                is_constrained[lane] = true;
            }
            suspects.iter().for_each(|&(lane, share)| degrees[usize::from(lane)] += share * suspects.len() as f32);
        }
        let steer = is_constrained.iter().filter(|&&is| is).count() * STEERING_SHARE >= variables;
        Filters { filters, readers, stride, is_related, degrees, steer }
    }
}

impl LaneFilter {
    fn new(filter: Filter, lanes: &Lanes, domains: &Domains) -> LaneFilter {
        let source = |&(variable, base): &(Var, i64)| {
            let shift = (domains.min(variable) - base) as u8;
            match lanes.lane_of[variable.slot()] {
                Some(lane) => Source { lane, shift, constant: 0 },
                None => Source { lane: 0, shift: 0, constant: 1 << shift },
            }
        };
        let sources: Vec<Source> = filter.cells.iter().map(source).collect();
        let mut named = lanes_of_ties(&filter, lanes, domains);
        if named.is_empty() {
            named.extend(open_lanes(&sources));
        }
        named.sort_unstable();
        // Squares favour the houses that a tally runs along over those that it only crosses.
        let weights = named.chunk_by(u16::eq).map(|run| (run[0], run.len().pow(2) as f32));
        let total: f32 = weights.clone().map(|entry| entry.1).sum();
        LaneFilter { suspects: weights.map(|(lane, weight)| (lane, weight / total)).collect(), filter, sources }
    }
}

fn open_lanes(sources: &[Source]) -> impl Iterator<Item = u16> {
    sources.iter().filter(|source| source.constant == 0).map(|source| source.lane)
}

/// A tally whose pivot begins with a known value turns on where that value goes. These are the
/// value's lanes, once for each list that may begin with it there.
fn lanes_of_ties(filter: &Filter, lanes: &Lanes, domains: &Domains) -> Vec<u16> {
    let Rule::Tally(tally) = &filter.rule else { return Vec::new() };
    let Some(value) = domains.value(filter.cells[tally.pivot[0]].0) else { return Vec::new() };
    let mut named = Vec::new();
    for (cell, _) in tally.cliques.iter().flat_map(|clique| &clique.lists).map(|list| filter.cells[list[0]]) {
        if let Some(lane) = lanes.lane_of[cell.slot()]
            && domains.contains(cell, value)
        {
            let literal = lanes.literal(lane.into(), (value - domains.min(cell)) as usize);
            named.extend(lanes.places(literal)[1..].iter().map(|&place| (place as usize / lanes.width) as u16));
        }
    }
    named
}

/// The conflicts between two literals that a short filter finds at the root, as clauses for the masks.
pub(super) fn conflicts(filter: &Filter, domains: &Domains) -> Vec<Vec<Atom>> {
    let (mut clauses, mut workspace) = (Vec::new(), Workspace::default());
    if filter.cells.len() > MOST_CELLS_PROBED || matches!(filter.rule, Rule::Tally(_)) {
        return clauses;
    }
    let words: Vec<u64> = filter.cells.iter().map(|&(cell, base)| domains.bits(cell, base)).collect();
    for (place, &(cell, base)) in filter.cells.iter().enumerate().filter(|entry| !domains.is_fixed(entry.1.0)) {
        for bit in bits::ones(words[place]) {
            workspace.words.clone_from(&words);
            workspace.words[place] = 1 << bit;
            if filter.narrow(&mut workspace).is_none() {
                continue;
            }
            for (other, &(rival, rival_base)) in filter.cells.iter().enumerate() {
                if other != place && workspace.words[other] != words[other] {
                    let kept = bits::shift(workspace.words[other], rival_base - domains.extent(rival).base);
                    clauses.push(vec![!domains.equal(cell, base + bit as i64), Atom::within(rival.index, kept)]);
                }
            }
        }
    }
    clauses
}
