//! Lays out the lanes, and writes each conflict between two literals into their masks.

use super::block::Block;
use super::packed::{Lanes, MOST_LANES};
use crate::compile::parts::Parts;
use crate::constraints::common_window;
use crate::engine::{Atom, Domains, Var, bits};

const NARROWEST_LANE: usize = 16;

/// The lanes, before they have any tables.
pub(super) struct Layout<'a> {
    lanes: Lanes,
    domains: &'a Domains,
    /// The number of each variable's literal at bit 0, and the number of literals.
    first_literal: Vec<usize>,
    /// For each lane, the literal at each bit.
    members: Vec<Vec<Option<u16>>>,
    /// The all-differents that have no lanes for their values.
    loose_groups: Vec<&'a [Var]>,
}

impl<'a> Layout<'a> {
    /// A lane for each of the variables, then one for each value of each house. `None` if they are too many.
    pub fn new(lanes: Lanes, groups: &'a [Vec<Var>], domains: &'a Domains) -> Option<Layout<'a>> {
        let mut first_literal = vec![0];
        for (place, &(variable, base)) in lanes.variables.iter().enumerate() {
            first_literal.push(first_literal[place] + (domains.max(variable) - base) as usize + 1);
        }
        u16::try_from(first_literal[lanes.variables.len()]).ok()?;
        let mut layout = Layout { lanes, domains, first_literal, members: Vec::new(), loose_groups: Vec::new() };
        let own = |&(variable, base): &(Var, i64)| {
            (base..=domains.max(variable)).map(|value| layout.literal(variable, value)).collect()
        };
        let mut members: Vec<Vec<Option<u16>>> = layout.lanes.variables.iter().map(own).collect();
        for group in groups {
            match common_window(group, domains) {
                Some((base, union)) if union.count_ones() as usize == group.len() && group.len() < 64 => {
                    let homes = |bit: usize| {
                        let literals = group.iter().map(|&member| layout.literal(member, base + bit as i64));
                        literals.filter(Option::is_some).collect()
                    };
                    members.extend(bits::ones(union).map(homes));
                }
                _ => layout.loose_groups.push(group),
            }
        }
        layout.lanes.width = (members.iter().map(Vec::len).max()? + 1).next_power_of_two().max(NARROWEST_LANE);
        layout.lanes.lane_count = members.len();
        (members.len() <= MOST_LANES).then_some(Layout { members, ..layout })
    }

    fn literal(&self, variable: Var, value: i64) -> Option<u16> {
        let lane = usize::from(self.lanes.lane_of[variable.slot()]?);
        let number = || self.first_literal[lane] + (variable.inward(value) - self.lanes.variables[lane].1) as usize;
        self.domains.contains(variable, value).then(|| number() as u16)
    }

    fn literal_count(&self) -> usize {
        self.first_literal[self.lanes.variables.len()]
    }

    fn blocks(&self) -> usize {
        (self.members.len() * self.lanes.width).div_ceil(256)
    }

    pub fn value_lanes(&self) -> usize {
        self.members.len() - self.lanes.variables.len()
    }

    pub fn table_bytes(&self) -> usize {
        self.literal_count() * self.blocks() * size_of::<Block>()
    }

    /// The tables for the lanes, the groups, and these pairs and clauses of two atoms.
    pub fn build(mut self, parts: &Parts) -> Lanes {
        self.fill_lanes();
        for literals in std::mem::take(&mut self.members) {
            self.forbid_together(&literals.into_iter().flatten().collect::<Vec<_>>());
        }
        for group in std::mem::take(&mut self.loose_groups) {
            self.forbid_equal(group);
        }
        for &(one, other) in &parts.pairs {
            self.forbid_equal(&[one, other]);
        }
        for clause in &parts.clauses {
            let [ones, others] = [clause[0], clause[1]].map(|atom| self.falsifying(atom));
            self.forbid(&ones, &others);
            self.forbid(&others, &ones);
        }
        self.lanes
    }

    /// All but the conflicts between literals that share no lane.
    fn fill_lanes(&mut self) {
        let (count, blocks, lanes) = (self.literal_count(), self.blocks(), &mut self.lanes);
        let (width, scored) = (lanes.width, lanes.scored_blocks());
        lanes.masks = vec![Block::FULL; count * blocks];
        lanes.without_lane = vec![Block::FULL; self.members.len() * scored];
        lanes.start = vec![Block::ZERO; blocks];
        lanes.literals = vec![0; blocks * 256];
        lanes.first_places = vec![0; count + 1];
        self.members.iter().flatten().flatten().for_each(|&literal| lanes.first_places[usize::from(literal) + 1] += 1);
        (0..count).for_each(|literal| lanes.first_places[literal + 1] += lanes.first_places[literal]);
        lanes.places = vec![0; lanes.first_places[count] as usize];
        let mut next_places = lanes.first_places.clone();
        // Spare lanes look closed.
        (self.members.len()..blocks * 256 / width).for_each(|spare| Block::set_lane(&mut lanes.start, width, spare, 1));
        for (lane, literals) in self.members.iter().enumerate() {
            let mut all = 1 << (width - 1);
            for (bit, literal) in literals.iter().enumerate().filter_map(|(bit, literal)| Some((bit, (*literal)?))) {
                all |= 1 << bit;
                lanes.literals[lane * width + bit] = literal;
                lanes.places[next_places[usize::from(literal)] as usize] = (lane * width + bit) as u32;
                next_places[usize::from(literal)] += 1;
                Block::set_lane(&mut lanes.masks[usize::from(literal) * blocks..], width, lane, 1 << bit);
                let home = lanes.places(literal)[0] as usize;
                if home / 256 < scored {
                    Block::clear_bit(&mut lanes.without_lane[lane * scored..], home);
                }
            }
            Block::set_lane(&mut lanes.start, width, lane, all);
        }
    }

    fn falsifying(&self, atom: Atom) -> Vec<u16> {
        let extent = self.domains.extent(atom.variable());
        bits::ones(extent.bits & !atom.mask())
            .filter_map(|bit| self.literal(atom.variable(), extent.base + bit as i64))
            .collect()
    }

    /// Clears the rivals from the mask of each of the literals, but no literal from its own.
    fn forbid(&mut self, literals: &[u16], rivals: &[u16]) {
        let (blocks, mut masks) = (self.lanes.start.len(), std::mem::take(&mut self.lanes.masks));
        for &literal in literals {
            let mask = &mut masks[usize::from(literal) * blocks..][..blocks];
            for &rival in rivals.iter().filter(|&&rival| rival != literal) {
                self.lanes.places(rival).iter().for_each(|&place| Block::clear_bit(mask, place as usize));
            }
        }
        self.lanes.masks = masks;
    }

    fn forbid_together(&mut self, literals: &[u16]) {
        self.forbid(literals, literals);
    }

    fn forbid_equal(&mut self, group: &[Var]) {
        let values = group.iter().flat_map(|&member| self.domains.values(member).map(move |value| (value, member)));
        let mut literals: Vec<_> =
            values.filter_map(|(value, member)| Some((value, self.literal(member, value)?))).collect();
        literals.sort_unstable();
        for rivals in literals.chunk_by(|one, other| one.0 == other.0).filter(|rivals| rivals.len() > 1) {
            self.forbid_together(&rivals.iter().map(|rival| rival.1).collect::<Vec<_>>());
        }
    }
}
