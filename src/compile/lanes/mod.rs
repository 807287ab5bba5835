//! The dense kernel's tables.
//!
//! A *literal* is a variable with a value. A *lane* is a set of literals of which exactly one
//! holds: the values of a variable, or the homes of a value in a permutation. It takes 16, 32 or 64
//! bits, and the state of a search is all lanes side by side.
//!
//! ```text
//!   lane    O . . . . . . 1 1 0 1 0 0 1 1 0     O: still open
//!           ^ top bit     ^ one bit per literal that is still possible
//! ```
//!
//! Each literal has a *mask* over the whole state. It clears every literal in conflict with it, and
//! in its own lanes everything but itself, the open bit included. So assigning is one AND.

mod elimination;
mod masks;
mod sums;

use super::parts::Parts;
use crate::engine::{Domains, Engine, Propagator, Stopped, Test, Var, simplify_clause};
use masks::Builder;
pub(crate) use sums::{LaneSum, Sums};

const MOST_LANES: usize = 4096;

/// 256 bits of lanes: one vector register.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C, align(32))]
pub(crate) struct Block(pub [u64; 4]);

impl Block {
    pub const ZERO: Block = Block([0; 4]);

    /// Lane `lane` of some blocks whose lanes are `width` bits wide.
    #[inline(always)]
    pub fn lane(blocks: &[Block], width: usize, lane: usize) -> u64 {
        let start = lane * width;
        blocks[start / 256].0[start / 64 % 4] >> (start % 64) & u64::MAX >> (64 - width)
    }

    fn clear_bit(blocks: &mut [Block], bit: usize) {
        blocks[bit / 256].0[bit / 64 % 4] &= !(1 << (bit % 64));
    }

    pub fn set_lane(blocks: &mut [Block], width: usize, lane: usize, value: u64) {
        let start = lane * width;
        blocks[start / 256].0[start / 64 % 4] ^= (Block::lane(blocks, width, lane) ^ value) << (start % 64);
    }
}

pub(crate) struct Lanes {
    pub width: usize,
    pub lane_count: usize,
    pub start: Vec<Block>,
    /// One state's worth for each literal.
    pub masks: Vec<Block>,
    /// The literal at each bit of the state.
    pub literals: Vec<u16>,
    /// For each lane, a mask over the first `scored_blocks` that clears its literals.
    pub strangers: Vec<Block>,
    /// The first lanes' variables, and the value of their bit 0.
    pub variables: Vec<(Var, i64)>,
    /// By engine variable.
    pub lane_of: Vec<Option<u16>>,
    /// What the masks cannot hold. At most one of the two is present.
    pub sums: Option<Sums>,
    pub side: Option<Side>,
}

/// An engine for constraints that are neither conflicts between two literals nor plain sums.
#[derive(Clone)]
pub(crate) struct Side {
    pub engine: Engine,
    /// The lanes of the variables that they mention.
    pub lanes: Vec<usize>,
}

impl Lanes {
    /// `None` if the tables would be too large, or would leave too much to other propagators.
    /// Searches may make assumptions about `variables` and `assumed`. The kernel would have to do
    /// without `implied` constraints.
    pub(super) fn new(
        variables: &[Var],
        assumed: &[Var],
        parts: Parts,
        implied: usize,
        engine: &Engine,
    ) -> Result<Option<Lanes>, Stopped> {
        let domains = &engine.domains;
        let is_small = |&variable: &Var| {
            domains.extent(variable).is_narrow() && domains.max(variable) - domains.min(variable) < 63
        };
        if engine.is_refuted()
            || variables.is_empty()
            || variables.len() > MOST_LANES
            || !variables.iter().all(is_small)
        {
            return Ok(None);
        }
        let mut lane_of = vec![None; domains.variable_count()];
        (0..).zip(variables).for_each(|(lane, variable)| lane_of[variable.slot()] = Some(lane));
        let (inside, outside) = divide(parts, domains, |variable| lane_of[variable.slot()].is_some());
        let scopes = outside.scopes();
        let weight_inside = inside.scopes().len();
        let is_mostly_inside = (scopes.len() + implied) * 4 <= weight_inside;
        let needs_engine =
            assumed.iter().any(|&variable| lane_of[variable.slot()].is_none() && !domains.is_fixed(variable));
        let may_be_sums = !is_mostly_inside && !needs_engine && weight_inside >= variables.len();
        let sums = may_be_sums.then(|| Sums::new(&outside, &lane_of, domains)).flatten();
        if sums.is_none() && !is_mostly_inside {
            return Ok(None);
        }
        let variables = variables.iter().map(|&variable| (variable, domains.min(variable))).collect();
        let empty = Lanes {
            width: 0,
            lane_count: 0,
            start: Vec::new(),
            masks: Vec::new(),
            literals: Vec::new(),
            strangers: Vec::new(),
            variables,
            lane_of,
            sums,
            side: None,
        };
        let Some(mut lanes) = Builder::new(empty, &inside, domains).map(|builder| builder.finish(&inside)) else {
            return Ok(None);
        };
        if !scopes.is_empty() && lanes.sums.is_none() {
            let mut shared: Vec<usize> =
                scopes.iter().filter_map(|variable| lanes.lane_of[variable.slot()]).map(usize::from).collect();
            shared.sort_unstable();
            shared.dedup();
            lanes.side = Some(Side {
                engine: outside.engine(domains.clone(), Vec::new(), Vec::new(), &engine.limits)?,
                lanes: shared,
            });
        }
        Ok(Some(lanes))
    }

    /// How many blocks the variables' own lanes take.
    #[inline(always)]
    pub fn variable_blocks(&self) -> usize {
        (self.variables.len() * self.width).div_ceil(256)
    }

    /// How many of those count in a choice. Each adds up to 8 to a byte of the score.
    pub fn scored_blocks(&self) -> usize {
        self.variable_blocks().min(31)
    }

    #[inline(always)]
    pub fn mask(&self, literal: u16) -> &[Block] {
        &self.masks[usize::from(literal) * self.start.len()..][..self.start.len()]
    }

    #[inline(always)]
    pub fn literal(&self, lane: usize, bit: usize) -> u16 {
        self.literals[lane * self.width + bit]
    }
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
    parts.linears.retain(|sum| is_unsettled(sum));
    parts.excepts.retain(|sum| is_unsettled(sum));
    (
        Parts { groups, pairs, clauses, ..Parts::default() },
        Parts { groups: other_groups, pairs: other_pairs, clauses: other_clauses, ..parts },
    )
}
