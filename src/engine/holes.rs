//! The values missing between the bounds of wide variables.

use rustc_hash::FxHashSet;

/// Wider variables keep their holes in a hash set, so that a billion values cost nothing.
const WIDEST_BITMAP: u64 = 1 << 13;
const MOST_BITMAP_WORDS: usize = 1 << 22;
const HASHED: u32 = u32::MAX;

/// Holes, addressed by variable and by distance from that variable's base.
#[derive(Clone, Default)]
pub(super) struct Holes {
    first_word: Vec<u32>,
    counts: Vec<u32>,
    words: Vec<u64>,
    hashed: FxHashSet<(usize, u64)>,
}

impl Holes {
    /// Makes room for the next variable, whose holes lie below `span`.
    pub fn add_variable(&mut self, span: u64) {
        self.counts.push(0);
        if span <= WIDEST_BITMAP && self.words.len() < MOST_BITMAP_WORDS {
            self.first_word.push(self.words.len() as u32);
            self.words.resize(self.words.len() + span.div_ceil(64) as usize, 0);
        } else {
            self.first_word.push(HASHED);
        }
    }

    #[inline(always)]
    pub fn contains(&self, slot: usize, distance: u64) -> bool {
        match self.first_word[slot] {
            HASHED => self.counts[slot] > 0 && self.is_hashed_hole(slot, distance),
            first => self.words[first as usize + (distance / 64) as usize] >> (distance % 64) & 1 == 1,
        }
    }

    /// The holes from `distance` up, as a word.
    pub fn word(&self, slot: usize, distance: u64) -> u64 {
        match self.first_word[slot] {
            _ if self.counts[slot] == 0 => 0,
            HASHED => (0..64).fold(0, |word, bit| word | u64::from(self.is_hashed_hole(slot, distance + bit)) << bit),
            first => {
                // What lies past the variable's own words is beyond its bounds, and so ignored.
                let word = |step: usize| {
                    u128::from(self.words.get(first as usize + (distance / 64) as usize + step).copied().unwrap_or(0))
                };
                ((word(0) | word(1) << 64) >> (distance % 64)) as u64
            }
        }
    }

    #[cold]
    fn is_hashed_hole(&self, slot: usize, distance: u64) -> bool {
        self.hashed.contains(&(slot, distance))
    }

    /// Makes a present value a hole, or a hole present.
    #[inline]
    pub fn set(&mut self, slot: usize, distance: u64, hole: bool) {
        self.counts[slot] = self.counts[slot].wrapping_add_signed(if hole { 1 } else { -1 });
        match self.first_word[slot] {
            HASHED if hole => _ = self.hashed.insert((slot, distance)),
            HASHED => _ = self.hashed.remove(&(slot, distance)),
            first => self.words[first as usize + (distance / 64) as usize] ^= 1 << (distance % 64),
        }
    }

    /// The holes from `low` to `high`. Hashed holes are not counted, so this may fall short.
    pub fn count_between(&self, slot: usize, low: u64, high: u64) -> u64 {
        let first = self.first_word[slot];
        if first == HASHED || self.counts[slot] == 0 {
            return 0;
        }
        let words = &self.words[first as usize..][(low / 64) as usize..=(high / 64) as usize];
        let all: u32 = words.iter().map(|word| word.count_ones()).sum();
        let below = words[0] & !(u64::MAX << (low % 64));
        let above = words[words.len() - 1] & !(u64::MAX >> (63 - high % 64));
        u64::from(all - below.count_ones() - above.count_ones())
    }
}
