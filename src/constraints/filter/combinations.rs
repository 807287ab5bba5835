//! The sets of values that give distinct cells their total: a killer sudoku's combinations.
//!
//! Each set is tried on the cells with one round of naked and hidden singles. That is domain
//! consistent for two cells, and nearly so for more. It costs O(cells) for every eight sets.

use std::array::from_fn;
use std::sync::OnceLock;

use crate::engine::bits;

/// With these two limits, a total is a bit of a word.
const MOST_VALUES: usize = 12;
pub(super) const MOST_CELLS: usize = 9;
/// More sets than this rule out too little for their cost.
const MOST_SETS: usize = 64;
const BATCH: usize = 8;

pub(super) type Set = u16;
type Batch = [Set; BATCH];

/// Every set of the first few values, by size and then by total.
struct Subsets {
    sets: Vec<Set>,
    /// Where those of each size and total begin.
    starts: Vec<u16>,
}

impl Subsets {
    const TOTALS: usize = MOST_VALUES * MOST_VALUES / 2;

    fn of(values: usize) -> &'static Subsets {
        static TABLES: [OnceLock<Subsets>; MOST_VALUES + 1] = [const { OnceLock::new() }; MOST_VALUES + 1];
        TABLES[values].get_or_init(|| {
            let key = |set: Set| set.count_ones() as usize * Self::TOTALS + bits::ones(set.into()).sum::<usize>();
            let mut keyed: Vec<(usize, Set)> = (0..1 << values).map(|set| (key(set), set)).collect();
            keyed.sort_unstable();
            let start = |key: usize| keyed.partition_point(|entry| entry.0 < key) as u16;
            let starts = (0..=(values + 1) * Self::TOTALS).map(start).collect();
            Subsets { sets: keyed.iter().map(|entry| entry.1).collect(), starts }
        })
    }

    #[inline(always)]
    fn with(&self, size: usize, total: usize) -> &[Set] {
        let key = size * Self::TOTALS + total;
        &self.sets[self.starts[key].into()..self.starts[key + 1].into()]
    }
}

/// What the sets that can be placed have in common.
pub(super) struct Findings {
    pub totals: u64,
    pub required: Set,
}

/// Whether cells with only these values can be filtered.
#[inline(always)]
pub(super) fn fit(cells: usize, union: u64) -> bool {
    cells <= MOST_CELLS && union >> MOST_VALUES == 0
}

/// Keeps the values that some set with one of the `totals` supports. `None`, with the words
/// untouched, if the sets are too many.
#[inline(always)]
pub(super) fn narrow(words: &mut [Set], totals: u64, work: &mut u64) -> Option<Findings> {
    let union = words.iter().fold(0, |all, word| all | word);
    let mut findings = Findings { totals: 0, required: Set::MAX };
    if (union.count_ones() as usize) < words.len() {
        return Some(findings);
    }
    let subsets = Subsets::of(union.ilog2() as usize + 1);
    let (mut sets, mut sums, mut count) = ([0; MOST_SETS + BATCH], [0; MOST_SETS + BATCH], 0);
    for total in bits::ones(totals) {
        for &set in subsets.with(words.len(), total) {
            (sets[count], sums[count]) = (set, total as u8);
            count += usize::from(set & !union == 0);
            if count > MOST_SETS {
                return None;
            }
        }
    }
    *work += (4 + count as u64) * words.len() as u64 / 4;
    let mut kept = [0; MOST_CELLS];
    for (sets, sums) in sets.as_chunks::<BATCH>().0.iter().zip(sums[..count].chunks(BATCH)) {
        let possible = keep_supported(words, sets, &mut kept);
        for ((&possible, &set), &sum) in possible.iter().zip(sets).zip(sums) {
            findings.totals |= u64::from(possible & 1) << sum;
            findings.required &= set | !possible;
        }
    }
    words.iter_mut().zip(kept).for_each(|(word, kept)| *word = kept);
    if words.contains(&0) {
        findings.totals = 0;
    }
    Some(findings)
}

/// Adds to `kept` what these sets support, and says which of them can be placed. Any set after
/// the last that was listed is empty or has a value that no cell has, so it cannot.
///
/// It treats all the sets alike and never branches, so the compiler makes vector code of it.
#[inline(never)]
fn keep_supported(words: &[Set], sets: &Batch, kept: &mut [Set; MOST_CELLS]) -> Batch {
    let [mut once, mut twice, mut taken, mut clash] = [[0; BATCH]; 4];
    for &word in words {
        for (place, own) in sets.map(|set| word & set).into_iter().enumerate() {
            twice[place] |= once[place] & own;
            once[place] |= own;
            clash[place] |= every(own == 0) | taken[place] & own & every(is_single(own));
            taken[place] |= own & every(is_single(own));
        }
    }
    let possible: Batch = from_fn(|place| every((clash[place] == 0) & (once[place] == sets[place])));
    for (kept, &word) in kept.iter_mut().zip(words) {
        let mut supported = sets.map(|set| word & set);
        for (place, own) in supported.iter_mut().enumerate() {
            // A value with one home goes there, and a value that a cell must have goes nowhere else.
            let (alone, free) = (*own & !twice[place], *own & (!taken[place] | every(is_single(*own))));
            *own = (alone | free & every(alone == 0)) & possible[place];
        }
        *kept |= supported.into_iter().fold(0, |all, own| all | own);
    }
    possible
}

/// Like `bits::is_single`, in 16 bits so that a batch fits one vector register.
#[inline(always)]
fn is_single(set: Set) -> bool {
    set & set.wrapping_sub(1) == 0
}

/// Every value if the condition holds, and else none.
#[inline(always)]
fn every(condition: bool) -> Set {
    Set::from(condition).wrapping_neg()
}
