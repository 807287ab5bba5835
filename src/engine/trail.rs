//! The record of every change to a domain, from which search steps back and learning reasons.

use super::atom::{Atom, Test};
use super::bits;

/// No event: the end of a variable's chain.
pub(super) const NONE: u32 = u32::MAX;

/// One variable's values. A *narrow* variable spans at most 64 and keeps them all in `bits`;
/// a *wide* one has `bits == 0`, and keeps its holes elsewhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub min: i64,
    pub max: i64,
    pub bits: u64,
    /// The value of bit 0.
    pub base: i64,
}

impl Extent {
    #[inline]
    pub fn is_narrow(&self) -> bool {
        self.bits != 0
    }

    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.min == self.max
    }

    /// The bit of `value`, which may lie outside the word.
    #[inline]
    pub fn position(&self, value: i64) -> i64 {
        value.saturating_sub(self.base)
    }

    #[inline]
    pub fn bit(&self, value: i64) -> u64 {
        bits::shift(1, self.position(value))
    }

    /// The values from `base` up as a word; `present` tells a wide variable's values from holes.
    #[inline]
    pub fn window(&self, base: i64, present: impl Fn(i64) -> bool) -> u64 {
        if self.is_narrow() {
            return bits::shift(self.bits, self.base.saturating_sub(base));
        }
        self.wide_window(base, present)
    }

    #[inline(never)]
    fn wide_window(&self, base: i64, present: impl Fn(i64) -> bool) -> u64 {
        (self.min.max(base)..=self.max.min(base.saturating_add(63)))
            .filter(|&value| present(value))
            .fold(0, |word, value| word | 1 << (value - base))
    }
}

/// Who made a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Decision,
    Clause(u32),
    Propagator(u32),
}

/// One change to one domain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    /// What was asserted; never `Equal`. For `Within`, exactly the removed values are left out.
    pub atom: Atom,
    pub before: Extent,
    pub cause: Cause,
    /// What the cause wants to be told when it is asked to explain.
    pub note: u32,
    pub level: u32,
    /// The same variable's previous event above the root.
    pub previous: u32,
    /// The `Wake` flags that the change raises.
    pub raises: u8,
}

impl Event {
    /// The values that a narrow variable lost.
    #[inline]
    pub fn removed(&self) -> u64 {
        !self.atom.mask()
    }

    pub fn is_hole_at(&self, value: i64) -> bool {
        self.atom.test == Test::Unequal && self.atom.operand == value
    }
}
