//! The sum of cells that all differ, reasoned through the sets of values that make it.

use std::sync::Arc;

use super::{common_window, watch_all};
use crate::engine::{Domains, Explanation, Outcome, Propagator, Var, Wake, bits};

const MOST_VALUES: u32 = 12;
const MOST_COMBINATIONS: usize = 130;

/// `sum(cells) == total`, given that the cells differ from each other and from every outsider.
#[derive(Clone)]
pub(crate) struct DistinctSum {
    cells: Vec<Var>,
    total: Var,
    outsiders: Vec<Var>,
    base: i64,
    total_base: i64,
    /// Sets of values, each with the bit of its sum.
    combinations: Arc<[(u64, u64)]>,
    words: Vec<u64>,
    kept: Vec<u64>,
}

/// What the combinations that are still possible have in common.
struct Findings {
    totals: u64,
    required: u64,
}

impl DistinctSum {
    /// `None` if there would be too many combinations.
    pub fn new(cells: Vec<Var>, total: Var, outsiders: Vec<Var>, domains: &Domains) -> Option<DistinctSum> {
        let (base, union) = common_window(&cells, domains)?;
        let total_base = domains.min(total);
        if union.count_ones() > MOST_VALUES || domains.max(total).abs_diff(total_base) >= 64 {
            return None;
        }
        let origin = i64::try_from(i128::from(base) * cells.len() as i128 - i128::from(total_base)).ok()?;
        let mut combinations = Vec::new();
        collect(union, cells.len(), (0, origin), domains.bits(total, total_base), &mut combinations);
        let (words, kept) = (Vec::new(), Vec::new());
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
        let fixed = self.words.iter().filter(|&&word| bits::is_single(word)).fold(0, |all, word| all | word);
        let union = self.words.iter().fold(0, |all, word| all | word);
        let mut findings = Findings { totals: 0, required: u64::MAX };
        self.kept.clear();
        self.kept.resize(self.words.len(), 0);
        for &(set, sum) in self.combinations.iter() {
            if sum & totals == 0 || set & fixed != fixed || set & !union != 0 {
                continue;
            }
            let share = |word: u64| if bits::is_single(word) { word } else { word & set & !fixed };
            let (mut once, mut twice, mut taken, mut clash) = (0, 0, 0, false);
            for own in self.words.iter().map(|&word| share(word)) {
                (once, twice) = (once | own, twice | once & own);
                if bits::is_single(own) {
                    clash |= own == 0 || taken & own != 0;
                    taken |= own;
                }
            }
            if clash || once != set {
                continue;
            }
            for (kept, own) in self.kept.iter_mut().zip(self.words.iter().map(|&word| share(word))) {
                // A value with one home goes there, and a value that a cell must have goes nowhere else.
                *kept |= if own & !twice != 0 {
                    own & !twice
                } else if bits::is_single(own) {
                    own
                } else {
                    own & !taken
                };
            }
            findings = Findings { totals: findings.totals | sum, required: findings.required & set };
        }
        findings
    }

    /// Whether `words` and `totals` leave none of the `removed` values to the target of this note.
    fn rules_out(&mut self, target: usize, removed: u64, totals: u64) -> bool {
        let findings = self.filter(totals);
        let left = match target.checked_sub(self.cells.len()) {
            None => self.kept[target],
            Some(0) => findings.totals,
            Some(_) => !findings.required,
        };
        left & removed == 0
    }
}

fn collect(values: u64, count: usize, (set, sum): (u64, i64), totals: u64, found: &mut Vec<(u64, u64)>) {
    if count == 0 {
        found.extend(Some((set, bits::shift(1, sum))).filter(|(_, bit)| bit & totals != 0));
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
        self.words.extend(self.cells.iter().map(|&cell| domains.bits(cell, self.base)));
        let totals = domains.bits(self.total, self.total_base);
        let findings = self.filter(totals);
        domains.note(self.cells.len() as u32);
        domains.remove_bits(self.total, self.total_base, totals & !findings.totals)?;
        for (position, &cell) in self.cells.iter().enumerate() {
            domains.note(position as u32);
            domains.remove_bits(cell, self.base, self.words[position] & !self.kept[position])?;
        }
        let unplaced =
            self.words.iter().filter(|&&word| bits::is_single(word)).fold(findings.required, |set, word| set & !word);
        for (position, &outsider) in self.outsiders.iter().enumerate().filter(|_| unplaced != 0) {
            domains.note((self.cells.len() + 1 + position) as u32);
            domains.remove_bits(outsider, self.base, unplaced)?;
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
        self.words.extend(self.cells.iter().map(|&cell| why.bits(cell, self.base)));
        let mut totals = why.bits(self.total, self.total_base);
        if totals != why.root_bits(self.total, self.total_base) && self.rules_out(target, removed, u64::MAX) {
            totals = u64::MAX;
        } else {
            why.because_of(self.total);
        }
        for position in 0..self.cells.len() {
            let widest = why.root_bits(self.cells[position], self.base);
            let own = std::mem::replace(&mut self.words[position], widest);
            if own != widest && !self.rules_out(target, removed, totals) {
                self.words[position] = own;
                why.because_of(self.cells[position]);
            }
        }
    }
}
