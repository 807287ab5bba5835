//! A model as variables and primitive constraints, before propagators are chosen.

use rustc_hash::FxHashMap;

use super::parts::Parts;
use crate::constraints::{Congruence, Linear};
use crate::engine::{Atom, Domains, Piece, Propagator, Row, Var, bits, simplify_clause};
use crate::model::{Interval, ValueSet};

/// Wider gaps in a domain become clauses instead of holes.
const WIDEST_HOLLOWED: u64 = 256;
/// A linear program with more rows than this would take much memory, and is seldom solved in time.
const MOST_RELAXED: usize = 100_000;

pub(super) struct Flat {
    pub domains: Domains,
    pub parts: Parts,
    /// Sums of two variables, which clauses enforce. Other sums may be derived from them.
    pub short_sums: Vec<Linear>,
    /// Constraints that follow from the parts. The dense kernel does without them.
    pub implied: Vec<Box<dyn Propagator>>,
    /// Propagators that only add strength to the parts.
    pub redundant: Vec<Piece>,
    /// Linear constraints that the parts enforce in some other form.
    pub rows: Vec<Row>,
    /// The Booleans that stand for an atom in a sum.
    pub indicators: FxHashMap<u32, Atom>,
    pub congruences: Vec<Congruence>,
    /// The successors of each circuit.
    pub circuits: Vec<Vec<Var>>,
    /// With an objective, each element's result, and its index followed by its items.
    pub lookups: Vec<(Var, Vec<Var>)>,
}

impl Flat {
    pub fn new() -> Flat {
        let (parts, short_sums, implied, redundant, rows, indicators, congruences, circuits, lookups) =
            Default::default();
        let domains = Domains::new();
        Flat { domains, parts, short_sums, implied, redundant, rows, indicators, congruences, circuits, lookups }
    }

    pub fn is_too_large_to_relax(&self) -> bool {
        self.parts.linears.len() + self.rows.len() > MOST_RELAXED
    }

    pub fn bounds(&self, variable: Var) -> Interval {
        (self.domains.min(variable), self.domains.max(variable))
    }

    pub fn is_narrow(&self, variable: Var) -> bool {
        self.domains.extent(variable).is_narrow()
    }

    pub fn constant(&mut self, value: i64) -> Var {
        self.new_variable((value, value))
    }

    pub fn new_variable(&mut self, (low, high): Interval) -> Var {
        match Var::ZERO.shifted(low) {
            Some(constant) if low == high => constant,
            _ => self.domains.add_variable(low, high),
        }
    }

    pub fn new_boolean(&mut self) -> Atom {
        let variable = self.new_variable((0, 1));
        self.domains.equal(variable, 1)
    }

    pub fn add_propagator(&mut self, propagator: Box<dyn Propagator>) {
        self.parts.others.push(propagator);
    }

    /// A unit clause takes effect at once, so that later steps see tighter domains.
    pub fn add_clause(&mut self, atoms: impl Into<Vec<Atom>>) {
        match simplify_clause(atoms.into(), &self.domains) {
            Some(atoms) if atoms.len() == 1 => {
                self.domains.decide(atoms[0], 0).expect("a simplified clause has no false atom")
            }
            other => self.parts.clauses.extend(other),
        }
    }

    pub fn refute(&mut self) {
        self.parts.clauses.push(Vec::new());
    }

    pub fn atom_in(&self, variable: Var, set: &ValueSet) -> Option<Atom> {
        atom_in(&self.domains, variable, set)
    }

    /// `guard -> variable in set`
    pub fn confine(&mut self, variable: Var, set: &ValueSet, guard: Atom) {
        if let Some(atom) = self.atom_in(variable, set) {
            return self.add_clause([!guard, atom]);
        }
        let (min, max) = self.bounds(variable);
        for &(low, high) in set.complement().intersection(&ValueSet::between(min, max)).ranges() {
            if low == high || guard == Atom::TRUE && high.abs_diff(low) < WIDEST_HOLLOWED {
                (low..=high).for_each(|value| self.add_clause([!guard, !self.domains.equal(variable, value)]));
            } else {
                self.add_clause([!guard, !self.domains.at_least(variable, low), !self.domains.at_most(variable, high)]);
            }
        }
    }

    /// `guard -> allowed(one, other)` for two narrow variables, as clauses that name each value's
    /// supports. Unit propagation on them removes every value that has none.
    pub fn relate(&mut self, [one, other]: [Var; 2], guard: Atom, mut allowed: impl FnMut(i64, i64) -> bool) {
        let extents = [one, other].map(|variable| *self.domains.extent(variable));
        let mut supports = [[0u64; 64]; 2];
        for first in bits::ones(extents[0].bits) {
            for second in bits::ones(extents[1].bits) {
                let holds = allowed(
                    one.outward(extents[0].base + first as i64),
                    other.outward(extents[1].base + second as i64),
                );
                supports[0][first] |= u64::from(holds) << second;
                supports[1][second] |= u64::from(holds) << first;
            }
        }
        let mut forbidden = Vec::new();
        for side in [0, 1] {
            let (mut left, supports) = (extents[side].bits, &supports[side]);
            while let Some(bit) = bits::ones(left).next() {
                let alike = bits::ones(left)
                    .filter(|&next| supports[next] == supports[bit])
                    .fold(0, |all, next| all | 1 << next);
                let unsupported = extents[1 - side].bits & !supports[bit];
                forbidden.push(if side == 0 { (alike, unsupported) } else { (unsupported, alike) });
                left &= !alike;
            }
        }
        forbidden.sort_unstable();
        forbidden.dedup();
        for (firsts, seconds) in forbidden {
            self.add_clause([!guard, Atom::within(one.index, !firsts), Atom::within(other.index, !seconds)]);
        }
    }

    /// Fixed members give up their values at once, and leave the group.
    pub fn add_group(&mut self, members: Vec<Var>) {
        let (fixed, open): (Vec<Var>, Vec<Var>) = members.iter().partition(|&&member| self.domains.is_fixed(member));
        let taken: ValueSet = fixed.iter().map(|&member| self.domains.min(member)).collect();
        let mut sorted = open.clone();
        sorted.sort_unstable();
        if taken.size() < fixed.len() as u64 || sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return self.refute();
        }
        if !taken.is_empty() {
            let free = taken.complement();
            open.iter().for_each(|&member| self.confine(member, &free, Atom::TRUE));
        }
        if ValueSet::from_ranges(open.iter().map(|&member| self.bounds(member))).size() < open.len() as u64 {
            return self.refute();
        }
        self.parts.groups.extend((open.len() > 1).then_some(open));
    }
}

/// That a variable is in a set, if one atom can say so.
pub(super) fn atom_in(domains: &Domains, variable: Var, set: &ValueSet) -> Option<Atom> {
    let (min, max) = (domains.min(variable), domains.max(variable));
    let inside = set.intersection(&ValueSet::between(min, max));
    if domains.extent(variable).is_narrow() {
        let range =
            |&(low, high): &Interval| domains.at_least(variable, low).mask() & domains.at_most(variable, high).mask();
        return Some(Atom::within(variable.index, inside.ranges().iter().map(range).fold(0, |all, mask| all | mask)));
    }
    match *inside.ranges() {
        [] => Some(Atom::FALSE),
        [(low, high)] if low == min => Some(domains.at_most(variable, high)),
        [(low, high)] if high == max => Some(domains.at_least(variable, low)),
        [(low, high)] if low == high => Some(domains.equal(variable, low)),
        [(low, before), (after, high)] if (low, high) == (min, max) && before + 2 == after => {
            Some(!domains.equal(variable, before + 1))
        }
        _ => None,
    }
}
