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

use super::assemble::Parts;
use crate::constraints::common_window;
use crate::engine::{Atom, Domains, Engine, Stopped, Test, Var, bits, simplify_clause};

const MOST_TABLE_BYTES: usize = 18 << 20;
const MOST_LANES: usize = 4096;

/// 256 bits of lanes: one vector register.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C, align(32))]
pub(crate) struct Block(pub [u64; 4]);

impl Block {
    /// Lane `lane` of some blocks whose lanes are `width` bits wide.
    #[inline(always)]
    pub fn lane(blocks: &[Block], width: usize, lane: usize) -> u64 {
        let start = lane * width;
        blocks[start / 256].0[start / 64 % 4] >> (start % 64) & u64::MAX >> (64 - width)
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
    /// The first lanes' variables, and the value of their bit 0.
    pub variables: Vec<(Var, i64)>,
    /// By engine variable.
    pub lane_of: Vec<Option<u16>>,
    pub side: Option<Side>,
}

/// The constraints that are not conflicts between two literals, which run beside the kernel.
#[derive(Clone)]
pub(crate) struct Side {
    pub engine: Engine,
    /// The lanes of the variables that they mention.
    pub lanes: Vec<usize>,
}

impl Lanes {
    /// `None` if the tables would be too large, or would leave too much to other propagators.
    pub(super) fn new(variables: &[Var], parts: Parts, engine: &Engine) -> Result<Option<Lanes>, Stopped> {
        let domains = &engine.domains;
        let is_small = |&variable: &Var| {
            domains.extent(variable).is_narrow() && domains.max(variable) - domains.min(variable) < 63
        };
        if variables.is_empty() || variables.len() > MOST_LANES || !variables.iter().all(is_small) {
            return Ok(None);
        }
        let mut lane_of = vec![None; domains.variable_count()];
        (0..).zip(variables).for_each(|(lane, variable)| lane_of[variable.slot()] = Some(lane));
        let (inside, outside) = divide(parts, domains, |variable| lane_of[variable.slot()].is_some());
        let scopes = outside.scopes();
        let weight_inside = inside.scopes().len();
        if scopes.len() * 4 > weight_inside {
            return Ok(None);
        }
        let variables = variables.iter().map(|&variable| (variable, domains.min(variable))).collect();
        let empty = Lanes {
            width: 0,
            lane_count: 0,
            start: Vec::new(),
            masks: Vec::new(),
            literals: Vec::new(),
            variables,
            lane_of,
            side: None,
        };
        let Some(mut lanes) = Builder::new(empty, &inside, domains).map(|builder| builder.finish(&inside)) else {
            return Ok(None);
        };
        if !scopes.is_empty() {
            let mut shared: Vec<usize> =
                scopes.iter().filter_map(|variable| lanes.lane_of[variable.slot()]).map(usize::from).collect();
            shared.sort_unstable();
            shared.dedup();
            lanes.side =
                Some(Side { engine: outside.engine(domains.clone(), Vec::new(), &engine.limits)?, lanes: shared });
        }
        Ok(Some(lanes))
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
        let watched = self.others.iter().flat_map(|piece| piece.propagator.watches()).map(|(variable, _)| variable);
        let (in_pairs, in_clauses) = (
            self.pairs.iter().flat_map(|&(one, other)| [one, other]),
            self.clauses.iter().flatten().map(|atom| atom.variable()),
        );
        self.groups
            .iter()
            .flatten()
            .copied()
            .chain(in_pairs)
            .chain(in_clauses)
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
    parts.others.retain(|piece| piece.propagator.watches().iter().any(|&(variable, _)| is_open(variable)));
    (
        Parts { groups, pairs, clauses, others: Vec::new() },
        Parts { groups: other_groups, pairs: other_pairs, clauses: other_clauses, others: parts.others },
    )
}

struct Builder<'a> {
    lanes: Lanes,
    domains: &'a Domains,
    /// The number of each variable's literal at bit 0.
    first_literal: Vec<usize>,
    /// For each literal, its bits in the state.
    places: Vec<Vec<usize>>,
}

impl<'a> Builder<'a> {
    fn new(lanes: Lanes, parts: &Parts, domains: &'a Domains) -> Option<Builder<'a>> {
        let mut builder = Builder { lanes, domains, first_literal: Vec::new(), places: Vec::new() };
        let mut members: Vec<Vec<Option<usize>>> = Vec::new();
        for (variable, base) in builder.lanes.variables.clone() {
            builder.first_literal.push(builder.places.len());
            members.push((base..=domains.max(variable)).map(|value| builder.literal(variable, value)).collect());
            builder.places.resize(builder.places.len() + members[members.len() - 1].len(), Vec::new());
        }
        for group in parts.groups.iter().filter(|group| group.len() < 64) {
            if let Some((base, union)) =
                common_window(group, domains).filter(|(_, union)| union.count_ones() as usize == group.len())
            {
                let homes = |bit: usize| {
                    group
                        .iter()
                        .map(|&member| builder.literal(member, base + bit as i64))
                        .filter(Option::is_some)
                        .collect()
                };
                members.extend(bits::ones(union).map(homes));
            }
        }
        let width = (members.iter().map(Vec::len).max()? + 1).next_power_of_two().max(16);
        let blocks = (members.len() * width).div_ceil(256);
        if members.len() > MOST_LANES
            || builder.places.len() > usize::from(u16::MAX)
            || builder.places.len() * blocks * 32 > MOST_TABLE_BYTES
        {
            return None;
        }
        let lanes = &mut builder.lanes;
        (lanes.width, lanes.lane_count) = (width, members.len());
        lanes.masks = vec![Block([u64::MAX; 4]); builder.places.len() * blocks];
        lanes.start = vec![Block([0; 4]); blocks];
        lanes.literals = vec![0; blocks * 256];
        // Spare lanes look closed.
        (members.len()..blocks * 256 / width).for_each(|spare| Block::set_lane(&mut lanes.start, width, spare, 1));
        for (lane, literals) in members.iter().enumerate() {
            let mut all = 1 << (width - 1);
            for (bit, literal) in literals.iter().enumerate().filter_map(|(bit, literal)| Some((bit, (*literal)?))) {
                all |= 1 << bit;
                lanes.literals[lane * width + bit] = literal as u16;
                builder.places[literal].push(lane * width + bit);
                Block::set_lane(&mut lanes.masks[literal * blocks..], width, lane, 1 << bit);
            }
            Block::set_lane(&mut lanes.start, width, lane, all);
        }
        for literals in &members {
            builder.forbid_together(&literals.iter().flatten().copied().collect::<Vec<_>>());
        }
        Some(builder)
    }

    fn literal(&self, variable: Var, value: i64) -> Option<usize> {
        let lane = usize::from(self.lanes.lane_of[variable.slot()]?);
        self.domains
            .contains(variable, value)
            .then(|| self.first_literal[lane] + (variable.inward(value) - self.lanes.variables[lane].1) as usize)
    }

    fn forbid(&mut self, one: usize, other: usize) {
        let blocks = self.lanes.start.len();
        for (literal, rival) in [(one, other), (other, one)] {
            for &place in &self.places[rival] {
                self.lanes.masks[literal * blocks + place / 256].0[place / 64 % 4] &= !(1 << (place % 64));
            }
        }
    }

    fn forbid_together(&mut self, literals: &[usize]) {
        for (count, &one) in literals.iter().enumerate() {
            literals[..count].iter().for_each(|&other| self.forbid(one, other));
        }
    }

    fn finish(mut self, parts: &Parts) -> Lanes {
        let domains = self.domains;
        let pairs = parts.pairs.iter().map(|&(one, other)| vec![one, other]);
        for group in parts.groups.iter().cloned().chain(pairs) {
            let literals = group.iter().flat_map(|&member| domains.values(member).map(move |value| (value, member)));
            let mut literals: Vec<_> =
                literals.filter_map(|(value, member)| Some((value, self.literal(member, value)?))).collect();
            literals.sort_unstable();
            for rivals in literals.chunk_by(|one, other| one.0 == other.0).filter(|rivals| rivals.len() > 1) {
                self.forbid_together(&rivals.iter().map(|rival| rival.1).collect::<Vec<_>>());
            }
        }
        for clause in &parts.clauses {
            let falsifying = |atom: Atom| {
                let extent = domains.extent(atom.variable());
                bits::ones(extent.bits & !atom.mask())
                    .filter_map(|bit| self.literal(atom.variable(), extent.base + bit as i64))
                    .collect::<Vec<_>>()
            };
            let (ones, others) = (falsifying(clause[0]), falsifying(clause[1]));
            ones.iter().for_each(|&one| others.iter().for_each(|&other| self.forbid(one, other)));
        }
        self.lanes
    }
}
