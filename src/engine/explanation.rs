//! What a propagator is shown, and answers with, when it is asked why.

use super::atom::{Atom, Test, Var};
use super::bits;
use super::domains::Domains;
use super::extent::Extent;
use super::inequality::{Inequality, Quantity};

/// A question about one removal or failure, with the domains as they were just before it.
///
/// The propagator answers by calling the `because_` methods with facts that were true then.
pub struct Explanation<'a> {
    pub(super) domains: &'a Domains,
    /// The length that the trail had.
    pub(super) time: usize,
    /// What must follow from the facts; `Atom::FALSE` for a failure.
    pub(super) effect: Atom,
    pub(super) note: u32,
    pub(super) scope: &'a [Var],
    pub(super) facts: &'a mut Vec<Atom>,
    /// Present if an inequality would be a better answer than bounds.
    pub(super) inequality: Option<&'a mut Inequality>,
}

impl Explanation<'_> {
    /// The label that the propagator last gave to [`Domains::note`] before the change.
    pub fn note(&self) -> u32 {
        self.note
    }

    /// The least value that the variable had.
    #[inline]
    pub fn min(&self, variable: Var) -> i64 {
        variable.outward(self.extent(variable.slot()).min)
    }

    /// The greatest value that the variable had.
    #[inline]
    pub fn max(&self, variable: Var) -> i64 {
        variable.outward(self.extent(variable.slot()).max)
    }

    /// The variable's value, if it had only one.
    #[inline]
    pub fn value(&self, variable: Var) -> Option<i64> {
        let extent = self.extent(variable.slot());
        extent.is_fixed().then(|| variable.outward(extent.min))
    }

    /// Whether the variable had `value`.
    pub fn contains(&self, variable: Var, value: i64) -> bool {
        self.had(variable.slot(), variable.inward(value))
    }

    /// Gives the fact that the variable was at least `value`.
    #[inline]
    pub fn because_at_least(&mut self, variable: Var, value: i64) {
        self.because(self.domains.at_least(variable, value));
    }

    /// Gives the fact that the variable was at most `value`.
    #[inline]
    pub fn because_at_most(&mut self, variable: Var, value: i64) {
        self.because(self.domains.at_most(variable, value));
    }

    /// Gives the fact that the variable could not be `value`.
    #[inline]
    pub fn because_not(&mut self, variable: Var, value: i64) {
        self.because(!self.domains.equal(variable, value));
    }

    /// Gives the variable's whole domain as a fact: its value, if it had only one.
    pub fn because_of(&mut self, variable: Var) {
        let (domains, time, extent) = (self.domains, self.time, *self.extent(variable.slot()));
        if extent.is_narrow() {
            return self.because(Atom::within(variable.index, extent.bits));
        }
        self.because_of_bounds(variable);
        let holes = domains.history(variable.slot()).filter(|(place, event)| {
            *place < time && event.atom.test == Test::Unequal && (extent.min..extent.max).contains(&event.atom.operand)
        });
        self.facts.extend(holes.map(|(_, event)| event.atom));
    }

    /// Gives the whole domain of every watched variable.
    pub fn because_of_everything(&mut self) {
        self.scope.iter().for_each(|&variable| self.because_of(variable));
    }
}

impl Explanation<'_> {
    #[inline]
    pub(crate) fn because(&mut self, fact: Atom) {
        self.facts.push(fact);
    }

    /// Whether to answer with [`by_inequality`](Self::by_inequality), if the change came from one.
    #[inline]
    pub(crate) fn wants_inequality(&self) -> bool {
        self.inequality.is_some()
    }

    /// Says that the change came from `sum of terms <= most`, which holds wherever the facts do.
    pub(crate) fn by_inequality(&mut self, terms: impl IntoIterator<Item = (i128, Var)>, most: i128) {
        let Some(inequality) = &mut self.inequality else { return };
        inequality.most = most;
        for (factor, variable) in terms {
            inequality.most -= factor * i128::from(variable.offset);
            inequality.terms.push((factor, Quantity::Value(Var::plain(variable.index))));
        }
    }

    #[inline]
    pub(crate) fn bounds(&self, variable: Var) -> (i64, i64) {
        let extent = self.extent(variable.slot());
        (variable.outward(extent.min), variable.outward(extent.max))
    }

    pub(crate) fn because_of_bounds(&mut self, variable: Var) {
        self.because_at_least(variable, self.min(variable));
        self.because_at_most(variable, self.max(variable));
    }

    /// Gives the fact that the variable had none of the values in `mask`, counted from `base`.
    pub(crate) fn because_lacks(&mut self, variable: Var, base: i64, mask: u64) {
        let extent = self.domains.extent(variable);
        if extent.is_narrow() {
            let lacking = bits::shift(mask, extent.position(variable.inward(base)));
            self.because(Atom::within(variable.index, !lacking));
        } else {
            bits::ones(mask).for_each(|bit| self.because_not(variable, base + bit as i64));
        }
    }

    /// The values that the variable had from `base` up, as a word.
    #[inline]
    pub(crate) fn bits(&self, variable: Var, base: i64) -> u64 {
        let (slot, extent) = (variable.slot(), self.extent(variable.slot()));
        extent.window(variable.inward(base), |distance| {
            let later = self.domains.history(slot).take_while(|(place, _)| *place >= self.time);
            let holes =
                later.filter(|(_, event)| event.atom.test == Test::Unequal).map(|(_, event)| event.atom.operand);
            let first = extent.base.wrapping_add_unsigned(distance);
            holes.fold(self.domains.holes.word(slot, distance), |word, hole| {
                word & !bits::shift(1, hole.saturating_sub(first))
            })
        })
    }

    /// The variable's bounds before any decision. Facts that they imply cost nothing.
    #[inline]
    pub(crate) fn root_bounds(&self, variable: Var) -> (i64, i64) {
        self.domains.root_bounds(variable)
    }

    /// The domains at the time of asking, which are no larger than they were.
    #[inline]
    pub(crate) fn now(&self) -> &Domains {
        self.domains
    }

    /// Like `bits`, before any decision. A wide variable's holes are not shown.
    pub(crate) fn root_bits(&self, variable: Var, base: i64) -> u64 {
        self.domains.roots[variable.slot()].window(variable.inward(base), |_| 0)
    }

    /// The least and greatest of the values whose removal is in question. `variable` lost them.
    pub(crate) fn removed_range(&self, variable: Var) -> (i64, i64) {
        let (root, operand) = (&self.domains.roots[variable.slot()], self.effect.operand);
        let (low, high) = match self.effect.test {
            Test::Within => {
                let removed = !self.effect.mask();
                (root.base + i64::from(removed.trailing_zeros()), root.base + i64::from(removed.ilog2()))
            }
            Test::AtLeast => (root.min, operand - 1),
            Test::AtMost => (operand + 1, root.max),
            Test::Unequal => (operand, operand),
            Test::Equal => (root.min, root.max),
        };
        (variable.outward(low), variable.outward(high))
    }

    /// The values whose removal is in question, from `base` up. `variable` lost them.
    pub(crate) fn removed_bits(&self, variable: Var, base: i64) -> u64 {
        let (root, base) = (&self.domains.roots[variable.slot()], variable.inward(base));
        let position = self.effect.operand.saturating_sub(base);
        match self.effect.test {
            Test::Within => bits::shift(!self.effect.mask() & root.bits, root.base.saturating_sub(base)),
            Test::AtLeast => !bits::from_position(position),
            Test::AtMost => !bits::up_to_position(position),
            Test::Unequal => bits::shift(1, position),
            Test::Equal => !bits::shift(1, position),
        }
    }

    /// Whether the removal of this value is in question. `variable` lost values.
    pub(crate) fn removes(&self, variable: Var, value: i64) -> bool {
        self.removed_bits(variable, value) & 1 == 1
    }

    /// Like `removes`, for an atom that gives the variable one value.
    #[inline]
    pub(crate) fn denies(&self, atom: Atom) -> bool {
        if atom.test == Test::Within {
            atom.mask() & self.effect.mask() == 0
        } else {
            self.removes(atom.variable(), atom.operand)
        }
    }

    /// Whether an atom was false.
    #[inline]
    pub(crate) fn was_false(&self, atom: Atom) -> bool {
        let extent = || self.extent(atom.slot());
        match atom.test {
            Test::Within => extent().bits & atom.mask() == 0,
            Test::AtLeast => extent().max < atom.operand,
            Test::AtMost => extent().min > atom.operand,
            Test::Equal => !self.had(atom.slot(), atom.operand),
            Test::Unequal => self.value(atom.variable()) == Some(atom.operand),
        }
    }

    #[inline]
    fn extent(&self, slot: usize) -> &Extent {
        let later = self.domains.history(slot).take_while(|(place, _)| *place >= self.time);
        later.last().map_or(&self.domains.extents[slot], |(_, event)| &event.before)
    }

    fn had(&self, slot: usize, value: i64) -> bool {
        if self.domains.has(slot, value) {
            return true;
        }
        let root = &self.domains.roots[slot];
        if root.is_narrow() {
            return self.extent(slot).bits & root.bit(value) != 0;
        }
        // A value can become a hole only while it is within the bounds.
        if let Some(place) = self.domains.hole_place(slot, value) {
            return place >= self.time;
        }
        let extent = self.extent(slot);
        (extent.min..=extent.max).contains(&value) && !self.domains.holes.contains(slot, value.abs_diff(root.base))
    }
}
