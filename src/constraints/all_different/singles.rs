//! All-different within one word: a fixed value leaves the others, and in a permutation a value
//! with one home left goes there.
//!
//! These are a sudoku's naked and hidden singles: value consistency on the variables and on their
//! dual. A run costs O(n), and O(n) more for each hidden single.

use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake, bits};

#[derive(Clone)]
pub(super) struct Singles {
    variables: Vec<Var>,
    base: i64,
    /// The values that must all be used; 0 unless this is a permutation.
    required: u64,
    words: Vec<u64>,
}

/// A note is a position times 128, plus the bit of a value that has no other home, or this.
const TAKEN: usize = 64;

impl Singles {
    pub fn new(variables: Vec<Var>, base: i64, union: u64) -> Singles {
        let required = if union.count_ones() as usize <= variables.len() { union } else { 0 };
        Singles { words: vec![0; variables.len()], variables, base, required }
    }
}

impl Propagator for Singles {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.variables, if self.required == 0 { Wake::Fixed } else { Wake::Any })
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let note = |position: usize, reason: usize| (position * 128 + reason) as u32;
        let (mut taken, mut clashes, mut open, mut twice) = (0, 0, 0, 0);
        for (word, &variable) in self.words.iter_mut().zip(&self.variables) {
            *word = domains.bits(variable, self.base);
            let fixed = if bits::is_single(*word) { *word } else { 0 };
            clashes |= taken & fixed;
            twice |= open & *word;
            taken |= fixed;
            open |= *word ^ fixed;
        }
        if clashes != 0 || open & taken != 0 {
            for (position, (&word, &variable)) in self.words.iter().zip(&self.variables).enumerate() {
                let doomed = word & if bits::is_single(word) { clashes } else { taken };
                if doomed != 0 {
                    domains.note(note(position, TAKEN));
                    domains.remove_bits(variable, self.base, doomed)?;
                }
            }
        }
        if let Some(homeless) = bits::ones(self.required & !open & !taken).next() {
            domains.note(note(self.variables.len(), homeless));
            return domains.fail();
        }
        for bit in bits::ones(self.required & open & !twice & !taken) {
            let home = self.words.iter().position(|word| word >> bit & 1 == 1).expect("an open value has a home");
            domains.note(note(home, bit));
            domains.fix(self.variables[home], self.base + bit as i64)?;
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (target, reason) = (why.note() as usize / 128, why.note() as usize % 128);
        let others =
            self.variables.iter().enumerate().filter(|&(position, _)| position != target).map(|(_, &other)| other);
        if reason != TAKEN {
            return others.for_each(|other| why.because_not(other, self.base + reason as i64));
        }
        let mut unexplained = why.removed_bits(self.variables[target], self.base);
        for other in others {
            // A variable that had the value then has it still, and asking about now is cheaper.
            if why.now().bits(other, self.base) & unexplained != 0
                && let Some(value) = why.value(other)
            {
                why.because_of(other);
                unexplained &= !(1 << (value - self.base));
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
