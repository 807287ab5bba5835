//! The current domains: what a propagator reads and narrows.

use super::atom::{Atom, Test, Var};
use super::bits;
use super::event::{Cause, Event, NONE};
use super::extent::Extent;
use super::holes::Holes;
use super::memory::Memory;

/// The domains leave no way to satisfy a constraint. Only [`Domains`] makes one.
#[derive(Debug)]
pub struct Conflict(());

/// The result of narrowing domains.
pub type Outcome = Result<(), Conflict>;

/// How long the trails were when a level began.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub events: usize,
    pub words: usize,
    pub facts: usize,
}

/// The values that every variable can still take.
///
/// A method that narrows a domain returns a [`Conflict`] if no value would be left, so a
/// propagator passes that on with `?`. Search undoes all changes when it steps back.
#[derive(Clone)]
pub struct Domains {
    pub(super) extents: Vec<Extent>,
    /// The extents before any decision.
    pub(super) roots: Vec<Extent>,
    /// How many bits of its word each narrow variable began with.
    pub(super) spans: Vec<u8>,
    pub(super) holes: Holes,
    /// A cache of the places on the trail where holes were made. Any entry may be stale.
    pub(super) hole_hints: Vec<u32>,
    pub(super) trail: Vec<Event>,
    /// Each variable's latest event above the root.
    pub(super) latest: Vec<u32>,
    pub(super) levels: Vec<Level>,
    pub(super) memory: Memory,
    /// The reasons that were stored with their changes.
    pub(super) facts: Vec<Atom>,
    /// The guard under which a propagator is running, which belongs to each reason that it stores.
    pub(crate) premise: Atom,
    /// The level at which a variable's chain of events first grew too long; else `usize::MAX`.
    pub(super) untraceable_from: usize,
    pub(super) cause: Cause,
    pub(super) note: u32,
    /// The atom that could not be made true in the last conflict.
    pub(super) refused: Atom,
}

impl Domains {
    /// The least value left.
    #[inline]
    pub fn min(&self, variable: Var) -> i64 {
        variable.outward(self.extent(variable).min)
    }

    /// The greatest value left.
    #[inline]
    pub fn max(&self, variable: Var) -> i64 {
        variable.outward(self.extent(variable).max)
    }

    /// The variable's value, if only one is left.
    #[inline]
    pub fn value(&self, variable: Var) -> Option<i64> {
        self.is_fixed(variable).then(|| self.min(variable))
    }

    /// Whether only one value is left.
    #[inline]
    pub fn is_fixed(&self, variable: Var) -> bool {
        self.extent(variable).is_fixed()
    }

    /// Whether `value` is left.
    #[inline]
    pub fn contains(&self, variable: Var, value: i64) -> bool {
        self.has(variable.slot(), variable.inward(value))
    }

    /// The values left, ascending. There may be billions: look at the bounds first.
    pub fn values(&self, variable: Var) -> impl Iterator<Item = i64> + '_ {
        (self.min(variable)..=self.max(variable)).filter(move |&value| self.contains(variable, value))
    }

    /// Removes the values below `value`.
    #[inline]
    pub fn set_min(&mut self, variable: Var, value: i64) -> Outcome {
        if value <= self.min(variable) {
            return Ok(());
        }
        // A conflict claims no more than it needs, so that its explanation is short.
        self.assert(self.at_least(variable, value.min(self.max(variable) + 1)))
    }

    /// Removes the values above `value`.
    #[inline]
    pub fn set_max(&mut self, variable: Var, value: i64) -> Outcome {
        if value >= self.max(variable) {
            return Ok(());
        }
        self.assert(self.at_most(variable, value.max(self.min(variable) - 1)))
    }

    /// Removes one value.
    #[inline]
    pub fn remove(&mut self, variable: Var, value: i64) -> Outcome {
        if !self.contains(variable, value) {
            return Ok(());
        }
        self.assert(!self.equal(variable, value))
    }

    /// Removes every value but one.
    #[inline]
    pub fn fix(&mut self, variable: Var, value: i64) -> Outcome {
        self.assert(self.equal(variable, value))
    }

    /// Reports that the constraint cannot hold.
    pub fn fail(&mut self) -> Outcome {
        self.refuse(Atom::FALSE)
    }

    /// Labels the changes that follow. [`Explanation::note`](super::Explanation::note) gives the
    /// label back, so that `explain` knows which line of reasoning it is asked about.
    /// Labels from `0xf000_0000` up are reserved.
    #[inline]
    pub fn note(&mut self, note: u32) {
        self.note = note;
    }
}

/// For incremental propagators.
impl Domains {
    /// The position in [`watches`](super::Propagator::watches) of a tracked variable that has changed
    /// since the propagator last ran. Call it until it gives `None`.
    ///
    /// The first run is told of every position, and any run may be told of one that has not changed.
    /// A propagator's own changes come in its next run, unless it is idempotent.
    #[inline]
    pub fn changed(&mut self) -> Option<usize> {
        self.memory.take_change()
    }

    /// A word of the propagator's trailed memory, which is 0 until it is written.
    #[inline]
    pub fn recall(&self, word: usize) -> u64 {
        self.memory.read(word)
    }

    /// Writes a word of the propagator's trailed memory. Search restores it when it steps back.
    /// Number the words from 0, since all those below the highest take room.
    #[inline]
    pub fn remember(&mut self, word: usize, value: u64) {
        self.memory.write(word, value, !self.levels.is_empty());
    }

    /// Reports that the constraint holds whatever values are chosen from these domains, so that the
    /// propagator need not run until search steps back.
    #[inline]
    pub fn entailed(&mut self) -> Outcome {
        self.memory.is_entailed = true;
        Ok(())
    }

    /// Counts steps that the running propagator took, beyond what its size and cost suggest.
    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) {
        self.memory.spent += steps as u64;
    }

    /// Makes [`changed`](Self::changed) give every position again.
    pub(crate) fn treat_all_as_changed(&mut self) {
        self.memory.post_all(self.memory.running.1);
    }
}

/// Word-wide access, for the built-in propagators.
impl Domains {
    /// The values from `base` to `base + 63`, as a word.
    #[inline(always)]
    pub(crate) fn bits(&self, variable: Var, base: i64) -> u64 {
        let extent = self.extent(variable);
        if extent.base == base && variable.offset == 0 && extent.is_narrow() {
            return extent.bits;
        }
        extent.window(variable.inward(base), |distance| self.holes.word(variable.slot(), distance))
    }

    /// Removes the values that `mask` names, counted from `base`.
    #[inline]
    pub(crate) fn remove_bits(&mut self, variable: Var, base: i64, mask: u64) -> Outcome {
        let extent = self.extent(variable);
        if extent.is_narrow() {
            let doomed = bits::shift(mask, extent.position(variable.inward(base))) & extent.bits;
            return self.keep(variable.index, !doomed);
        }
        bits::ones(mask).try_for_each(|bit| self.remove(variable, base + bit as i64))
    }

    /// How many values are left; for a very wide variable, an upper estimate.
    #[inline]
    pub(crate) fn size(&self, variable: Var) -> u64 {
        let extent = self.extent(variable);
        if extent.is_narrow() {
            return extent.bits.count_ones().into();
        }
        let (low, high) = (extent.min.abs_diff(extent.base), extent.max.abs_diff(extent.base));
        high - low + 1 - self.holes.count_between(variable.slot(), low, high)
    }
}

/// Atoms.
impl Domains {
    #[inline]
    pub(crate) fn at_least(&self, variable: Var, value: i64) -> Atom {
        let (extent, value) = (self.extent(variable), variable.inward(value));
        if extent.is_narrow() {
            Atom::within(variable.index, bits::from_position(extent.position(value)))
        } else {
            Atom::new(variable.index, Test::AtLeast, value.max(i64::MIN + 1))
        }
    }

    #[inline]
    pub(crate) fn at_most(&self, variable: Var, value: i64) -> Atom {
        !self.at_least(variable, value.saturating_add(1))
    }

    #[inline]
    pub(crate) fn equal(&self, variable: Var, value: i64) -> Atom {
        let (extent, value) = (self.extent(variable), variable.inward(value));
        if extent.is_narrow() {
            Atom::within(variable.index, extent.bit(value))
        } else {
            Atom::new(variable.index, Test::Equal, value.clamp(i64::MIN + 1, i64::MAX - 1))
        }
    }

    #[inline(always)]
    pub(crate) fn is_true(&self, atom: Atom) -> bool {
        let extent = &self.extents[atom.slot()];
        if atom.test == Test::Within {
            return extent.bits & !atom.mask() == 0;
        }
        match atom.test {
            Test::AtLeast => extent.min >= atom.operand,
            Test::AtMost => extent.max <= atom.operand,
            Test::Equal => extent.is_fixed() && extent.min == atom.operand,
            _ => !self.has(atom.slot(), atom.operand),
        }
    }

    #[inline(always)]
    pub(crate) fn is_false(&self, atom: Atom) -> bool {
        let extent = &self.extents[atom.slot()];
        if atom.test == Test::Within {
            return extent.bits & atom.mask() == 0;
        }
        match atom.test {
            Test::AtLeast => extent.max < atom.operand,
            Test::AtMost => extent.min > atom.operand,
            Test::Equal => !self.has(atom.slot(), atom.operand),
            _ => extent.is_fixed() && extent.min == atom.operand,
        }
    }

    /// Whether an atom is true when its variable has this one of its first values.
    pub(crate) fn admits(&self, atom: Atom, value: i64) -> bool {
        match atom.test {
            Test::Within => atom.mask() & self.extents[atom.slot()].bit(value) != 0,
            Test::AtLeast => value >= atom.operand,
            Test::AtMost => value <= atom.operand,
            Test::Equal => value == atom.operand,
            Test::Unequal => value != atom.operand,
        }
    }

    /// Makes an atom true.
    #[inline]
    pub(crate) fn assert(&mut self, atom: Atom) -> Outcome {
        match atom.test {
            Test::Within => self.keep(atom.index, atom.mask()),
            _ => self.assert_wide(atom),
        }
    }

    /// Makes an atom true as a choice of the search, labelled `note`.
    pub(crate) fn decide(&mut self, atom: Atom, note: u32) -> Outcome {
        (self.cause, self.note) = (Cause::Decision, note);
        self.assert(atom)
    }

    /// Narrows a narrow variable to a mask over its own word.
    #[inline]
    pub(crate) fn keep(&mut self, index: u32, mask: u64) -> Outcome {
        let before = self.extents[index as usize];
        let bits = before.bits & mask;
        if bits == before.bits {
            return Ok(());
        }
        if bits == 0 {
            return self.refuse(Atom::within(index, mask));
        }
        let min = before.base + i64::from(bits.trailing_zeros());
        let max = before.base + i64::from(bits.ilog2());
        self.record(Atom::within(index, bits | !before.bits), Extent { min, max, bits, ..before });
        Ok(())
    }

    fn assert_wide(&mut self, atom: Atom) -> Outcome {
        if self.is_false(atom) {
            return self.refuse(atom);
        }
        if self.is_true(atom) {
            return Ok(());
        }
        let (slot, value) = (atom.slot(), atom.operand);
        let mut after = self.extents[slot];
        match atom.test {
            Test::AtLeast => after.min = value,
            Test::AtMost => after.max = value,
            Test::Unequal => self.make_hole(slot, value),
            _ => return atom.steps().try_for_each(|step| self.assert_wide(step)),
        }
        while self.holes.contains(slot, after.min.abs_diff(after.base)) {
            after.min += 1;
        }
        while self.holes.contains(slot, after.max.abs_diff(after.base)) {
            after.max -= 1;
        }
        self.record(atom, after);
        Ok(())
    }

    #[cold]
    fn refuse(&mut self, atom: Atom) -> Outcome {
        self.refused = atom;
        Err(Conflict(()))
    }
}

/// The store itself.
impl Domains {
    pub(crate) fn new() -> Domains {
        let mut domains = Domains {
            extents: Vec::new(),
            roots: Vec::new(),
            spans: Vec::new(),
            holes: Holes::default(),
            hole_hints: Vec::new(),
            trail: Vec::new(),
            latest: Vec::new(),
            levels: Vec::new(),
            memory: Memory::new(),
            facts: Vec::new(),
            premise: Atom::TRUE,
            untraceable_from: usize::MAX,
            cause: Cause::Decision,
            note: 0,
            refused: Atom::FALSE,
        };
        domains.add_variable(0, 0);
        domains
    }

    pub(crate) fn add_variable(&mut self, min: i64, max: i64) -> Var {
        let span = max.abs_diff(min) + 1;
        let narrow = span <= 64;
        let bits = if narrow { bits::up_to_position(max - min) } else { 0 };
        let extent = Extent { min, max, bits, base: min };
        self.holes.add_variable(if narrow { 0 } else { span });
        self.extents.push(extent);
        self.roots.push(extent);
        self.spans.push(bits.count_ones() as u8);
        self.latest.push(NONE);
        Var::plain(self.extents.len() as u32 - 1)
    }

    pub(crate) fn variable_count(&self) -> usize {
        self.extents.len()
    }

    /// The variable's bounds before any decision.
    #[inline]
    pub(crate) fn root_bounds(&self, variable: Var) -> (i64, i64) {
        let root = &self.roots[variable.slot()];
        (variable.outward(root.min), variable.outward(root.max))
    }

    /// Whether the variable has lost values since the root.
    #[inline]
    pub(crate) fn has_changed(&self, variable: Var) -> bool {
        self.latest[variable.slot()] != NONE
    }

    /// The stored extent, without the variable's offset.
    #[inline]
    pub(crate) fn extent(&self, variable: Var) -> &Extent {
        &self.extents[variable.slot()]
    }

    #[inline]
    pub(super) fn has(&self, slot: usize, value: i64) -> bool {
        let extent = &self.extents[slot];
        let distance = value.wrapping_sub(extent.base) as u64;
        (extent.min..=extent.max).contains(&value)
            && if extent.is_narrow() { extent.bits >> distance & 1 == 1 } else { !self.holes.contains(slot, distance) }
    }
}
