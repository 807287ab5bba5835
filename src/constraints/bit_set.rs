//! Sets of small numbers in a few words.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use crate::engine::bits;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct BitSet<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> BitSet<WORDS> {
    pub const NONE: Self = BitSet([0; WORDS]);

    #[inline]
    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut words = [0; WORDS];
        members.into_iter().for_each(|member| words[member / 64 % WORDS] |= 1 << (member % 64));
        BitSet(words)
    }

    #[inline]
    pub fn contains(self, member: usize) -> bool {
        self.0[member / 64 % WORDS] >> (member % 64) & 1 == 1
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self & other).0.iter().fold(0, |any, word| any | word) != 0
    }

    #[inline]
    pub fn members(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| bits::ones(self.0[word]).map(move |bit| word * 64 + bit))
    }

    #[inline]
    pub fn first(self) -> Option<usize> {
        (0..WORDS).find(|&word| self.0[word] != 0).map(|word| word * 64 + self.0[word].trailing_zeros() as usize)
    }

    /// This set or the empty one, without a branch to mispredict.
    #[inline]
    pub fn when(self, condition: bool) -> Self {
        self & BitSet([u64::from(condition).wrapping_neg(); WORDS])
    }

    /// Each member plus one.
    #[inline]
    pub fn up(self) -> Self {
        BitSet(from_fn(|word| self.0[word] << 1 | word.checked_sub(1).map_or(0, |below| self.0[below] >> 63)))
    }

    /// Each member minus one.
    #[inline]
    pub fn down(self) -> Self {
        BitSet(from_fn(|word| self.0[word] >> 1 | self.0.get(word + 1).map_or(0, |above| above << 63)))
    }
}

impl<const WORDS: usize> BitAnd for BitSet<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        BitSet(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for BitSet<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        BitSet(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for BitSet<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        BitSet(from_fn(|word| !self.0[word]))
    }
}
