//! Packs the parts of a state into words. Parts that are never needed together share their bits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::engine::bits;

/// Some bits of a state: within one word, or else from the start of a word.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::search::counting) struct Slot {
    pub word: usize,
    pub shift: u32,
    pub bits: usize,
    /// Its bits in its first word.
    pub mask: u64,
}

/// Room that is written first at one node of the tree, and read last at a descendant.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub bits: usize,
    pub first: usize,
    pub last: usize,
}

/// How many bits hold every number up to `most`.
pub(super) fn bits_for(most: u64) -> usize {
    (u64::BITS - most.leading_zeros()) as usize
}

impl Slot {
    #[inline]
    pub fn read(self, state: &[u64]) -> u64 {
        (state[self.word] & self.mask) >> self.shift
    }

    #[inline]
    pub fn write(self, state: &mut [u64], value: u64) {
        state[self.word] = state[self.word] & !self.mask | value << self.shift;
    }

    /// The word and the mask of one of its bits.
    #[inline]
    pub fn bit(self, place: usize) -> (usize, u64) {
        (self.word + place / 64, 1 << (self.shift as usize + place % 64))
    }

    #[inline]
    pub fn has(self, state: &[u64], place: usize) -> bool {
        let (word, mask) = self.bit(place);
        state[word] & mask != 0
    }

    #[inline]
    pub fn words(self) -> Range<usize> {
        self.word..self.word + self.bits.div_ceil(64)
    }

    pub fn toggle_in(self, words: &mut [u64]) {
        words[self.words()].iter_mut().for_each(|word| *word ^= self.mask);
    }
}

/// A slot for each request, by first fit, and the number of words that they need.
pub(super) fn allocate(requests: &[Request]) -> (Vec<Slot>, usize) {
    let mut order: Vec<usize> = (0..requests.len()).filter(|&number| requests[number].bits > 0).collect();
    order.sort_by_key(|&number| requests[number].first);
    let (mut slots, mut used) = (vec![Slot::default(); requests.len()], vec![0]);
    let mut held = BinaryHeap::<Reverse<(usize, Slot)>>::new();
    for number in order {
        let request = requests[number];
        while let Some(&Reverse((_, slot))) = held.peek().filter(|held| held.0.0 < request.first) {
            slot.toggle_in(&mut used);
            held.pop();
        }
        let slot = first_fit(&used, request.bits);
        used.resize(used.len().max(slot.words().end), 0);
        slot.toggle_in(&mut used);
        held.push(Reverse((request.last, slot)));
        slots[number] = slot;
    }
    (slots, used.len())
}

fn first_fit(used: &[u64], length: usize) -> Slot {
    let run = length.min(64) as u32;
    let mask = bits::up_to_position(i64::from(run) - 1);
    let roomy = (0..used.len()).filter(|&word| used[word].count_zeros() >= run);
    let slots =
        roomy.flat_map(|word| (0..=64 - run).map(move |shift| Slot { word, shift, bits: length, mask: mask << shift }));
    let is_free = |slot: &Slot| slot.words().all(|word| used.get(word).is_none_or(|used| used & slot.mask == 0));
    slots.into_iter().find(is_free).unwrap_or(Slot { word: used.len(), shift: 0, bits: length, mask })
}
