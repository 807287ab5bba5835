//! All-different at domain strength within one word, by matching variables to values.
//!
//! Given a matching, let value `v` *lead to* every value of the variable that holds `v`. A variable
//! can take another value exactly if that value leads, in any number of steps, to a free value or
//! back to the variable's own: the holders along the way each move on. Otherwise the values that it
//! leads to are a Hall set, used up by their holders, which is also the explanation.

use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake, bits};

#[derive(Clone)]
pub(super) struct Matching {
    variables: Vec<Var>,
    base: i64,
    words: Vec<u64>,
    /// Each variable's value in the last matching, to start the next from.
    matched: Vec<u8>,
    holder: [u32; 64],
    held: u64,
}

impl Matching {
    pub fn new(variables: Vec<Var>, base: i64) -> Matching {
        let count = variables.len();
        Matching { variables, base, words: vec![0; count], matched: vec![0; count], holder: [0; 64], held: 0 }
    }

    /// Matches the variables whose word is not 0. Fails with a variable, and values that it and
    /// their holders are too many for.
    fn complete(&mut self) -> Result<(), (usize, u64)> {
        self.held = 0;
        for (position, (&word, &value)) in self.words.iter().zip(&self.matched).enumerate() {
            if (word & !self.held) >> value & 1 == 1 {
                self.held |= 1 << value;
                self.holder[usize::from(value)] = position as u32;
            }
        }
        for position in 0..self.words.len() {
            let value = self.matched[position];
            let placed = self.held >> value & 1 == 1 && self.holder[usize::from(value)] == position as u32;
            let mut visited = 0;
            if self.words[position] != 0 && !placed && !self.augment(position, &mut visited) {
                return Err((position, visited));
            }
        }
        Ok(())
    }

    fn augment(&mut self, position: usize, visited: &mut u64) -> bool {
        let word = self.words[position];
        let fresh = word & !*visited;
        *visited |= word;
        let found = bits::ones(word & !self.held).next();
        let Some(value) =
            found.or_else(|| bits::ones(fresh).find(|&value| self.augment(self.holder[value] as usize, visited)))
        else {
            return false;
        };
        self.held |= 1 << value;
        (self.holder[value], self.matched[position]) = (position as u32, value as u8);
        true
    }

    /// These values and all that they lead to.
    fn closure(&self, mut reached: u64) -> u64 {
        let mut expanded = !self.held;
        while let Some(value) = bits::ones(reached & !expanded).next() {
            expanded |= 1 << value;
            reached |= self.words[self.holder[value] as usize];
        }
        reached
    }

    /// The values of `among` that lead to one of `targets`, and the targets.
    fn leading_to(&self, mut targets: u64, among: u64) -> u64 {
        loop {
            let before = targets;
            for value in bits::ones(among & !targets) {
                targets |= u64::from(self.words[self.holder[value] as usize] & targets != 0) << value;
            }
            if targets == before {
                return targets;
            }
        }
    }
}

impl Propagator for Matching {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.variables, Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let mut fixed = 0;
        for (word, &variable) in self.words.iter_mut().zip(&self.variables) {
            *word = domains.bits(variable, self.base);
            fixed |= if bits::is_single(*word) { *word } else { 0 };
        }
        if self.complete().is_err() {
            domains.note(self.variables.len() as u32);
            return domains.fail();
        }
        let escaping = self.leading_to(!self.held, self.held & !fixed);
        let mut allowed = [escaping; 64];
        let mut trapped = self.held & !escaping & !fixed;
        while let Some(value) = bits::ones(trapped).next() {
            let cycle = self.leading_to(1 << value, self.closure(1 << value) & trapped);
            bits::ones(cycle).for_each(|member| allowed[member] = cycle);
            trapped &= !cycle;
        }
        for value in bits::ones(self.held & !fixed) {
            let position = self.holder[value] as usize;
            domains.note(position as u32);
            domains.remove_bits(self.variables[position], self.base, self.words[position] & !allowed[value])?;
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let target = why.note() as usize;
        for (position, (word, &variable)) in self.words.iter_mut().zip(&self.variables).enumerate() {
            *word = if position == target { 0 } else { why.bits(variable, self.base) };
        }
        let (extra, hall_set) = match self.complete() {
            Err((position, values)) => (Some(position), values),
            Ok(()) => (None, self.closure(why.removed_bits(self.variables[target], self.base))),
        };
        for position in bits::ones(hall_set & self.held).map(|value| self.holder[value] as usize).chain(extra) {
            why.because_lacks(self.variables[position], self.base, !hall_set);
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
