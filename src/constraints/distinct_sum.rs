//! The sum of cells that all differ, reasoned through the sets of values that make it.

use std::array::from_fn;
use std::sync::Arc;

use super::{common_window, watch_all};
use crate::engine::{Domains, Explanation, Outcome, Propagator, Var, Wake, bits};

const MOST_VALUES: u32 = 12;
const MOST_COMBINATIONS: usize = 130;
const BATCH: usize = 8;

/// Values, counted from the least that any cell has.
type Set = u16;
type Batch = [Set; BATCH];

/// `sum(cells) == total`, given that the cells differ from each other and from every outsider.
#[derive(Clone)]
pub(crate) struct DistinctSum {
    cells: Vec<Var>,
    total: Var,
    outsiders: Vec<Var>,
    base: i64,
    total_base: i64,
    /// Sets of values, each after the bit of its sum, ascending.
    combinations: Arc<[(u64, Set)]>,
    words: Vec<Set>,
    kept: Vec<Set>,
}

/// What the combinations that are still possible have in common.
struct Findings {
    totals: u64,
    required: Set,
}

impl DistinctSum {
    /// `None` if there would be too many combinations, or the values do not fit in a `Set`.
    pub fn new(cells: Vec<Var>, total: Var, outsiders: Vec<Var>, domains: &Domains) -> Option<DistinctSum> {
        let (base, union) = common_window(&cells, domains)?;
        let total_base = domains.min(total);
        if union.count_ones() > MOST_VALUES || union > Set::MAX.into() || domains.max(total).abs_diff(total_base) >= 64
        {
            return None;
        }
        let origin = i64::try_from(i128::from(base) * cells.len() as i128 - i128::from(total_base)).ok()?;
        let mut combinations = Vec::new();
        collect(union, cells.len(), (0, origin), domains.bits(total, total_base), &mut combinations);
        combinations.sort_unstable();
        let (words, kept) = (Vec::new(), vec![0; cells.len()]);
        (combinations.len() <= MOST_COMBINATIONS).then(|| DistinctSum {
            cells,
            total,
            outsiders,
            base,
            total_base,
            combinations: combinations.into(),
            words,
            kept,
        })
    }

    /// Fills `kept` with the values of `words` that some combination supports.
    fn filter(&mut self, totals: u64) -> Findings {
        let fixed = self.words.iter().fold(0, |all, &word| all | word & every(is_single(word)));
        let union = self.words.iter().fold(0, |all, word| all | word);
        let from = self.combinations.partition_point(|&(sum, _)| sum < totals & totals.wrapping_neg());
        let (mut sets, mut sums, mut count) = ([0; MOST_COMBINATIONS + BATCH], [0; MOST_COMBINATIONS + BATCH], 0);
        for &(sum, set) in self.combinations[from..].iter().take_while(|&&(sum, _)| sum <= totals) {
            (sets[count], sums[count]) = (set, sum.trailing_zeros() as u8);
            count += usize::from((sum & totals != 0) & (fixed & !set | set & !union == 0));
        }
        let mut findings = Findings { totals: 0, required: Set::MAX };
        self.kept.fill(0);
        for (sets, sums) in sets.as_chunks::<BATCH>().0.iter().zip(sums[..count].chunks(BATCH)) {
            let possible = self.keep_supported(sets, sums.len(), fixed);
            for ((&possible, &set), &sum) in possible.iter().zip(sets).zip(sums) {
                findings.totals |= u64::from(possible & 1) << sum;
                findings.required &= set | !possible;
            }
        }
        findings
    }

    /// Adds to `kept` what the first `count` of these sets support, and says which can be placed.
    ///
    /// It treats all the sets alike and never branches, so the compiler makes vector code of it.
    #[inline(never)]
    fn keep_supported(&mut self, sets: &Batch, count: usize, fixed: Set) -> Batch {
        let shares = |word: Set| sets.map(|set| word & set & (!fixed | every(is_single(word))));
        let [mut once, mut twice, mut taken, mut clash] = [[0; BATCH]; 4];
        for &word in &self.words {
            for (place, own) in shares(word).into_iter().enumerate() {
                twice[place] |= once[place] & own;
                once[place] |= own;
                clash[place] |= every(own == 0) | taken[place] & own & every(is_single(own));
                taken[place] |= own & every(is_single(own));
            }
        }
        let possible: Batch = from_fn(|place| {
            every(((place as Set) < count as Set) & (clash[place] == 0) & (once[place] == sets[place]))
        });
        for (kept, &word) in self.kept.iter_mut().zip(&self.words) {
            let mut supported = shares(word);
            for (place, own) in supported.iter_mut().enumerate() {
                // A value with one home goes there, and a value that a cell must have goes nowhere else.
                let (alone, free) = (*own & !twice[place], *own & (!taken[place] | every(is_single(*own))));
                *own = (alone | free & every(alone == 0)) & possible[place];
            }
            *kept |= supported.into_iter().fold(0, |all, own| all | own);
        }
        possible
    }

    /// Whether `words` and `totals` leave none of the `removed` values to the target of this note.
    fn rules_out(&mut self, target: usize, removed: u64, totals: u64) -> bool {
        let findings = self.filter(totals);
        let left = match target.checked_sub(self.cells.len()) {
            None => self.kept[target].into(),
            Some(0) => findings.totals,
            Some(_) => !u64::from(findings.required),
        };
        left & removed == 0
    }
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

fn collect(values: u64, count: usize, (set, sum): (u64, i64), totals: u64, found: &mut Vec<(u64, Set)>) {
    if count == 0 {
        found.extend(Some((bits::shift(1, sum), set as Set)).filter(|(bit, _)| bit & totals != 0));
    } else if found.len() <= MOST_COMBINATIONS && sum < 64 && values.count_ones() as usize >= count {
        for bit in bits::ones(values) {
            collect(
                values & bits::from_position(bit as i64 + 1),
                count - 1,
                (set | 1 << bit, sum + bit as i64),
                totals,
                found,
            );
        }
    }
}

impl Propagator for DistinctSum {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(self.cells.iter().chain([&self.total]), Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        self.words.clear();
        self.words.extend(self.cells.iter().map(|&cell| domains.bits(cell, self.base) as Set));
        let totals = domains.bits(self.total, self.total_base);
        let findings = self.filter(totals);
        domains.note(self.cells.len() as u32);
        domains.remove_bits(self.total, self.total_base, totals & !findings.totals)?;
        for (position, &cell) in self.cells.iter().enumerate() {
            domains.note(position as u32);
            domains.remove_bits(cell, self.base, (self.words[position] & !self.kept[position]).into())?;
        }
        let unplaced =
            self.words.iter().filter(|&&word| is_single(word)).fold(findings.required, |set, word| set & !word);
        for (position, &outsider) in self.outsiders.iter().enumerate().filter(|_| unplaced != 0) {
            domains.note((self.cells.len() + 1 + position) as u32);
            domains.remove_bits(outsider, self.base, unplaced.into())?;
        }
        Ok(())
    }

    /// Gives each cell its whole range back in turn, and keeps the cells that turn out to matter.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        let target = why.note() as usize;
        let removed = match target.checked_sub(self.cells.len()) {
            None => why.removed_bits(self.cells[target], self.base),
            Some(0) => why.removed_bits(self.total, self.total_base),
            Some(outsider) => why.removed_bits(self.outsiders[outsider - 1], self.base),
        };
        self.words.clear();
        self.words.extend(self.cells.iter().map(|&cell| why.bits(cell, self.base) as Set));
        let mut totals = why.bits(self.total, self.total_base);
        if totals != why.root_bits(self.total, self.total_base) && self.rules_out(target, removed, u64::MAX) {
            totals = u64::MAX;
        } else {
            why.because_of(self.total);
        }
        for position in 0..self.cells.len() {
            let widest = why.root_bits(self.cells[position], self.base) as Set;
            let own = std::mem::replace(&mut self.words[position], widest);
            if own != widest && !self.rules_out(target, removed, totals) {
                self.words[position] = own;
                why.because_of(self.cells[position]);
            }
        }
    }
}
