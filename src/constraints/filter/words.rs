//! What the filters have in common. A cell's word has bit `i` for the value `i` above its base.

use std::ops::Range;

/// No word has a bit from here up.
pub(crate) const MOST_VALUES: usize = 32;

/// Values each of which one of some cells must take. The cells have one base.
#[derive(Default)]
pub(crate) struct Required {
    pub cells: Range<usize>,
    pub values: u64,
}

/// The word if it has one value, and else 0.
#[inline(always)]
pub(super) fn if_fixed(word: u64) -> u64 {
    word & u64::from(word & word.wrapping_sub(1) == 0).wrapping_neg()
}

#[inline(always)]
pub(super) fn lowest(word: u64) -> u64 {
    word & word.wrapping_neg()
}

/// The position of the highest bit; 0 for an empty word.
#[inline(always)]
pub(super) fn top(word: u64) -> u32 {
    (word | 1).ilog2()
}
