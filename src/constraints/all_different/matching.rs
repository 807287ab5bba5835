//! All-different at domain strength within a few words, by matching variables to values.
//!
//! Given a matching, let value `v` *lead to* every value of the variable that holds `v`. A variable
//! can take another value exactly if that value leads, in any number of steps, to a free value or
//! back to the variable's own: the holders along the way each move on. Otherwise the values that it
//! leads to are a Hall set, used up by their holders, which is also the explanation.
//!
//! This is Régin's algorithm ("A filtering algorithm for constraints of difference in CSPs", 1994),
//! with the strongly connected components found by reachability on words. It is domain consistent.
//! For n variables a run costs O(n²) operations on sets when few of them need a new value or the
//! components are shallow, and O(n³) at worst.

use crate::constraints::bit_set::BitSet;
use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// Values are counted from `base`, and there are at most `64 * WORDS` of them.
#[derive(Clone)]
pub(super) struct Matching<const WORDS: usize> {
    variables: Vec<Var>,
    base: i64,
    values: Vec<BitSet<WORDS>>,
    /// Each variable's value in the last matching, to start the next from.
    matched: Vec<usize>,
    holder: Vec<usize>,
    held: BitSet<WORDS>,
    /// For each held value, those that its holder may keep.
    allowed: Vec<BitSet<WORDS>>,
}

impl<const WORDS: usize> Matching<WORDS> {
    pub fn new(variables: Vec<Var>, base: i64) -> Self {
        let (values, matched) = (vec![BitSet::NONE; variables.len()], vec![0; variables.len()]);
        let (holder, allowed) = (vec![0; 64 * WORDS], vec![BitSet::NONE; 64 * WORDS]);
        Matching { variables, base, values, matched, holder, held: BitSet::NONE, allowed }
    }

    /// The first value of each word.
    fn bases(&self) -> [i64; WORDS] {
        std::array::from_fn(|word| self.base + 64 * word as i64)
    }

    /// Matches the variables that have values. Fails with a variable, and values that it and their
    /// holders are too many for.
    fn complete(&mut self) -> Result<(), (usize, BitSet<WORDS>)> {
        self.held = BitSet::NONE;
        for (position, (&values, &value)) in self.values.iter().zip(&self.matched).enumerate() {
            if values.contains(value) && !self.held.contains(value) {
                self.held = self.held | BitSet::of([value]);
                self.holder[value] = position;
            }
        }
        for position in 0..self.values.len() {
            let value = self.matched[position];
            let placed = self.held.contains(value) && self.holder[value] == position;
            let mut visited = BitSet::NONE;
            if !placed && self.values[position] != BitSet::NONE && !self.augment(position, &mut visited) {
                return Err((position, visited));
            }
        }
        Ok(())
    }

    fn augment(&mut self, position: usize, visited: &mut BitSet<WORDS>) -> bool {
        let values = self.values[position];
        let fresh = values & !*visited;
        *visited = *visited | values;
        let free = (values & !self.held).first();
        let Some(value) = free.or_else(|| fresh.members().find(|&value| self.augment(self.holder[value], visited)))
        else {
            return false;
        };
        self.held = self.held | BitSet::of([value]);
        (self.holder[value], self.matched[position]) = (position, value);
        true
    }

    /// These values and all that they lead to.
    fn closure(&self, mut reached: BitSet<WORDS>) -> BitSet<WORDS> {
        let mut expanded = !self.held;
        while let Some(value) = (reached & !expanded).first() {
            expanded = expanded | BitSet::of([value]);
            reached = reached | self.values[self.holder[value]];
        }
        reached
    }

    /// The values of `among` that lead to one of `targets`, and the targets.
    fn leading_to(&self, mut targets: BitSet<WORDS>, among: BitSet<WORDS>) -> BitSet<WORDS> {
        loop {
            let leads = |found: BitSet<WORDS>, value: usize| {
                found | BitSet::of([value]).when(self.values[self.holder[value]].meets(found))
            };
            let more = (among & !targets).members().fold(targets, leads);
            if std::mem::replace(&mut targets, more) == more {
                return targets;
            }
        }
    }
}

impl<const WORDS: usize> Propagator for Matching<WORDS> {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.variables, Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let (bases, mut fixed) = (self.bases(), BitSet::NONE);
        for (values, &variable) in self.values.iter_mut().zip(&self.variables) {
            values.0.iter_mut().zip(bases).for_each(|(word, base)| *word = domains.bits(variable, base));
            fixed = fixed | values.when(domains.is_fixed(variable));
        }
        if self.complete().is_err() {
            domains.note(self.variables.len() as u32);
            return domains.fail();
        }
        let open = self.held & !fixed;
        let escaping = self.leading_to(!self.held, open);
        (open & escaping).members().for_each(|value| self.allowed[value] = escaping);
        let mut trapped = open & !escaping;
        while let Some(value) = trapped.first() {
            let cycle = self.leading_to(BitSet::of([value]), self.closure(BitSet::of([value])) & trapped);
            cycle.members().for_each(|member| self.allowed[member] = cycle);
            trapped = trapped & !cycle;
        }
        for value in open.members() {
            let position = self.holder[value];
            domains.note(position as u32);
            for (base, doomed) in bases.into_iter().zip((self.values[position] & !self.allowed[value]).0) {
                domains.remove_bits(self.variables[position], base, doomed)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (target, bases) = (why.note() as usize, self.bases());
        for (position, (values, &variable)) in self.values.iter_mut().zip(&self.variables).enumerate() {
            *values = BitSet(bases.map(|base| why.bits(variable, base))).when(position != target);
        }
        let (extra, hall_set) = match self.complete() {
            Err((position, values)) => (Some(position), values),
            Ok(()) => (None, self.closure(BitSet(bases.map(|base| why.removed_bits(self.variables[target], base))))),
        };
        for position in (hall_set & self.held).members().map(|value| self.holder[value]).chain(extra) {
            for (base, outside) in bases.into_iter().zip((!hall_set).0) {
                why.because_lacks(self.variables[position], base, outside);
            }
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
