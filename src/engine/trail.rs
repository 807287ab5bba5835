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

    /// The values from `base` up as a word. For a wide variable, `holes` gives the word of holes
    /// from some distance above its own base.
    #[inline(always)]
    pub fn window(&self, base: i64, holes: impl FnOnce(u64) -> u64) -> u64 {
        if self.is_narrow() {
            bits::shift(self.bits, self.base.saturating_sub(base))
        } else {
            self.wide_window(base, holes)
        }
    }

    #[inline(never)]
    fn wide_window(&self, base: i64, holes: impl FnOnce(u64) -> u64) -> u64 {
        let (low, high) = (self.min.saturating_sub(base).max(0), self.max.saturating_sub(base));
        let inside = bits::from_position(low) & bits::up_to_position(high);
        if inside == 0 { 0 } else { inside & !(holes((base + low).abs_diff(self.base)) << low) }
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
