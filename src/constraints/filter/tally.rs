//! How many lists come before one list, the *pivot*, in dictionary order; or equal it, or follow it.
//! With lists of one cell, that is the field's `count`.
//!
//! Each list is compared with the pivot on its own. The first cells of the lists come in cliques
//! that all differ, so only one list of a clique can tie with the pivot's first value. If a clique
//! uses up its values, it is also known how many begin lower and how many higher. That bounds the
//! count for each first value of the pivot. Once a bound is tight, the open lists are decided.
//!
//! A run costs O(cells + lists × values).

use std::ops::BitOr;

use super::words::{Required, lowest, top};
use crate::engine::bits;

/// A set of the ways in which a list may compare with the pivot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Orderings(u8);

impl Orderings {
    const NONE: Orderings = Orderings(0);
    pub const LESS: Orderings = Orderings(1);
    pub const EQUAL: Orderings = Orderings(2);
    pub const GREATER: Orderings = Orderings(4);

    /// What two words with one base allow.
    #[inline(always)]
    fn between(one: u64, other: u64) -> Orderings {
        Orderings::LESS.when(lowest(one) >> top(other) == 0)
            | Orderings::EQUAL.when(one & other != 0)
            | Orderings::GREATER.when(lowest(other) >> top(one) == 0)
    }

    #[inline(always)]
    pub fn when(self, condition: bool) -> Orderings {
        Orderings(self.0 * u8::from(condition))
    }

    #[inline(always)]
    fn meets(self, other: Orderings) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub fn opposite(self) -> Orderings {
        Orderings(self.0 ^ 7)
    }

    /// The orderings of two lists that begin with these and go on with `tail`.
    #[inline(always)]
    fn then(self, tail: Orderings) -> Orderings {
        Orderings(self.0 & !Orderings::EQUAL.0) | tail.when(self.meets(Orderings::EQUAL))
    }

    /// The values that stand in one of these orderings to some value of `other`.
    #[inline(always)]
    fn supported_by(self, other: u64) -> u64 {
        let part = |ordering: Orderings, values: u64| if self.meets(ordering) { values } else { 0 };
        part(Orderings::LESS, (1 << top(other)) - 1)
            | part(Orderings::EQUAL, other)
            | part(Orderings::GREATER, lowest(other).wrapping_neg() << 1)
    }

    #[inline(always)]
    pub fn mirrored(self) -> Orderings {
        Orderings(self.0.reverse_bits() >> 5)
    }
}

impl BitOr for Orderings {
    type Output = Orderings;

    #[inline(always)]
    fn bitor(self, other: Orderings) -> Orderings {
        Orderings(self.0 | other.0)
    }
}

/// Lists whose first cells all differ. A list is the places of its cells among the words.
pub(crate) struct Clique {
    pub lists: Vec<Vec<usize>>,
    /// The values of the first cells if they are all used, and else 0.
    pub permutes: u64,
}

/// All its cells have one base, and all its lists one length, which is not 0.
pub(crate) struct Tally {
    pub pivot: Vec<usize>,
    pub cliques: Vec<Clique>,
    /// The lists that compare in one of these ways count.
    pub counted: Orderings,
    /// A bit for each count that is allowed.
    pub counts: u64,
}

impl Tally {
    pub const MOST_LISTS: usize = 63;

    #[inline(always)]
    pub(super) fn narrow(&self, words: &mut [u64], work: &mut u64) -> Option<Required> {
        let mut tails = [Orderings::NONE; Tally::MOST_LISTS];
        let lists = self.cliques.iter().flat_map(|clique| &clique.lists);
        tails.iter_mut().zip(lists).for_each(|(tail, list)| *tail = self.compare(list, 1, words));
        let (mut kept, mut range) = (0, (0, 0));
        for value in bits::ones(words[self.pivot[0]]).map(|position| 1 << position) {
            let (mut least, mut most, mut first) = (0, 0, 0);
            for clique in &self.cliques {
                let (low, high) = self.bounds(clique, &tails[first..], value, words);
                (least, most, first) = (least + low, most + high, first + clique.lists.len());
            }
            *work += 3 * first as u64;
            if self.counts & bits::from_position(least) & bits::up_to_position(most) != 0 {
                (kept, range) = (kept | value, (least, most));
            }
        }
        words[self.pivot[0]] = kept;
        if kept == 0 {
            return None;
        }
        let counts = self.counts & bits::from_position(range.0) & bits::up_to_position(range.1);
        let is_tight = counts == 1 << range.0 || counts == 1 << range.1;
        if bits::is_single(kept) && is_tight && range.0 < range.1 {
            self.decide(counts == 1 << range.1, &tails, words)?;
        }
        Some(Required::default())
    }

    /// How a list may compare with the pivot, from some position on.
    #[inline(always)]
    fn compare(&self, list: &[usize], from: usize, words: &[u64]) -> Orderings {
        let mut found = Orderings::NONE;
        for (&cell, &rival) in list.iter().zip(&self.pivot).skip(from).filter(|(cell, rival)| cell != rival) {
            let here = Orderings::between(words[cell], words[rival]);
            found = found | here.then(Orderings::NONE);
            if !here.meets(Orderings::EQUAL) {
                return found;
            }
        }
        found | Orderings::EQUAL
    }

    /// The values of a list's first cell if the pivot's has `value`.
    #[inline(always)]
    fn first_word(&self, list: &[usize], value: u64, words: &[u64]) -> u64 {
        if list[0] == self.pivot[0] { value } else { words[list[0]] }
    }

    /// The fewest and the most lists of a clique that count if the pivot begins with `value`.
    #[inline(always)]
    fn bounds(&self, clique: &Clique, tails: &[Orderings], value: u64, words: &[u64]) -> (i64, i64) {
        let (counted, uncounted) = (self.counted, self.counted.opposite());
        // Whatever the tails: lists that must count, and lists that may. Then what a tie can change.
        let (mut sure, mut possible, mut tie_adds, mut tie_spares, mut tied) = (0, 0, false, false, Orderings::NONE);
        for (list, &tail) in clique.lists.iter().zip(tails) {
            let first = Orderings::between(self.first_word(list, value, words), value);
            let (apart, tie) = (first.then(Orderings::NONE), tail.when(first.meets(Orderings::EQUAL)));
            sure += i64::from(!apart.meets(uncounted));
            possible += i64::from(apart.meets(counted));
            tie_spares |= !apart.meets(uncounted) & tie.meets(uncounted);
            tie_adds |= !apart.meets(counted) & tie.meets(counted);
            tied = tied | tie;
        }
        if clique.permutes == 0 {
            return (sure - i64::from(tie_spares), possible + i64::from(tie_adds));
        }
        let beside = i64::from((clique.permutes & !value & counted.supported_by(value)).count_ones());
        let has_tie = clique.permutes & value != 0;
        (beside + i64::from(has_tie && !tied.meets(uncounted)), beside + i64::from(tied.meets(counted)))
    }

    /// Makes as many lists count as can, or as few. The pivot's first cell is fixed.
    #[inline(always)]
    fn decide(&self, as_many: bool, mut tails: &[Orderings], words: &mut [u64]) -> Option<()> {
        let value = words[self.pivot[0]];
        let wanted = if as_many { self.counted } else { self.counted.opposite() };
        let mut decided = Vec::new();
        for clique in &self.cliques {
            let (low, high) = self.bounds(clique, tails, value, words);
            let lists = clique.lists.iter().zip(tails);
            let apart = |list: &[usize]| Orderings::between(words[list[0]], value).then(Orderings::NONE);
            let gains_by_tie = |&(list, tail): &(&Vec<usize>, &Orderings)| {
                words[list[0]] & value != 0
                    && tail.meets(wanted)
                    && (clique.permutes != 0 || !apart(list).meets(wanted))
            };
            if low < high {
                // The bound needs one tie that goes the wanted way, if there can be one.
                let mut ties = lists.clone().filter(gains_by_tie);
                if let (Some((list, _)), None) = (ties.next(), ties.next()) {
                    decided.push((list, wanted, value));
                }
                for (list, tail) in lists {
                    if clique.permutes != 0 && !tail.meets(wanted) {
                        decided.push((list, wanted | wanted.opposite(), !value));
                    } else if clique.permutes == 0 && apart(list).meets(wanted) {
                        decided.push((list, wanted, u64::MAX));
                    }
                }
            }
            tails = &tails[clique.lists.len()..];
        }
        for (list, wanted, first) in decided {
            words[list[0]] &= first;
            self.enforce(list, wanted, words)?;
        }
        Some(())
    }

    /// Narrows a list and the pivot, up to the first position at which they need not be equal.
    #[inline(always)]
    fn enforce(&self, list: &[usize], wanted: Orderings, words: &mut [u64]) -> Option<()> {
        for (position, (&cell, &rival)) in list.iter().zip(&self.pivot).enumerate() {
            if words[cell] == 0 {
                return None;
            }
            let may_tie = self.compare(list, position + 1, words).meets(wanted);
            let here = wanted.then(Orderings::NONE) | Orderings::EQUAL.when(may_tie);
            words[cell] &= here.supported_by(words[rival]);
            words[rival] &= here.mirrored().supported_by(words[cell]);
            if words[cell] == 0 || words[rival] == 0 {
                return None;
            }
            if cell != rival && Orderings::between(words[cell], words[rival]).then(Orderings::NONE).meets(wanted) {
                break;
            }
        }
        Some(())
    }
}
