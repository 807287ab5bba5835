//! One change to one domain, and the kinds of change.

use super::atom::Atom;
use super::extent::Extent;

/// No event: the end of a variable's chain.
pub(super) const NONE: u32 = u32::MAX;

/// The changes to a variable after which a propagator runs again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wake {
    /// One value is left.
    Fixed = 1,
    /// The least value rose.
    Min = 2,
    /// The greatest value fell.
    Max = 4,
    /// Either bound moved.
    Bounds = 6,
    /// Any value was removed.
    Any = 8,
}

impl Wake {
    #[inline]
    pub(super) fn raised_by(before: &Extent, after: &Extent) -> u8 {
        Wake::Any as u8
            | (u8::from(after.is_fixed()) * Wake::Fixed as u8)
            | (u8::from(after.min != before.min) * Wake::Min as u8)
            | (u8::from(after.max != before.max) * Wake::Max as u8)
    }
}

/// Who made a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Decision,
    Clause(u32),
    Propagator(u32),
    /// Facts that were stored with the change: where they begin. The note is their number.
    Facts(u32),
}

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
    /// For a wide variable, how many events came before this one in that chain, wrapping round.
    pub depth: u16,
    /// The `Wake` flags that the change raises.
    pub raises: u8,
}

impl Event {
    /// The values that a narrow variable lost.
    #[inline]
    pub fn removed(&self) -> u64 {
        !self.atom.mask()
    }
}
