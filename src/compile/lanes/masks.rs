//! Lays out the lanes, and writes each conflict between two literals into their masks.

use super::{Block, Lanes, MOST_LANES};
use crate::compile::parts::Parts;
use crate::constraints::common_window;
use crate::engine::{Atom, Domains, Var, bits};

const MOST_TABLE_BYTES: usize = 18 << 20;

pub(super) struct Builder<'a> {
    lanes: Lanes,
    domains: &'a Domains,
    /// The number of each variable's literal at bit 0.
    first_literal: Vec<usize>,
    /// For each literal, its bits in the state.
    places: Vec<Vec<usize>>,
}

impl<'a> Builder<'a> {
    pub fn new(lanes: Lanes, parts: &Parts, domains: &'a Domains) -> Option<Builder<'a>> {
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
        lanes.start = vec![Block::ZERO; blocks];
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
        let scored = lanes.scored_blocks();
        lanes.strangers = vec![Block([u64::MAX; 4]); members.len() * scored];
        for (mask, literals) in lanes.strangers.chunks_mut(scored).zip(&members) {
            let homes = literals.iter().flatten().map(|&literal| builder.places[literal][0]);
            homes.filter(|home| home / 256 < scored).for_each(|home| Block::clear_bit(mask, home));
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
                Block::clear_bit(&mut self.lanes.masks[literal * blocks..], place);
            }
        }
    }

    fn forbid_together(&mut self, literals: &[usize]) {
        for (count, &one) in literals.iter().enumerate() {
            literals[..count].iter().for_each(|&other| self.forbid(one, other));
        }
    }

    pub fn finish(mut self, parts: &Parts) -> Lanes {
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
