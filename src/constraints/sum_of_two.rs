//! `x + y == z` over narrow variables, value by value.
//!
//! It is domain consistent, and costs one shift for each value of `x`.

use super::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake, bits};

/// Each value of `x` shifts the word of `y` onto the word of `z`.
#[derive(Clone)]
pub(crate) struct SumOfTwo {
    /// `x`, `y` and `z`: distinct and without offsets.
    variables: [Var; 3],
    /// Bit `i` of `x` and bit `j` of `y` give bit `i + j + distance` of `z`.
    distance: i64,
}

impl SumOfTwo {
    /// `x + y - z == constant`, if all three are narrow.
    pub fn new(variables: [Var; 3], constant: i128, domains: &Domains) -> Option<SumOfTwo> {
        let [x, y, z] = variables.map(|variable| i128::from(domains.extent(variable).base));
        let distance = i8::try_from(x + y - z - constant).ok()?.into();
        variables
            .iter()
            .all(|&variable| domains.extent(variable).is_narrow())
            .then_some(SumOfTwo { variables, distance })
    }

    /// The values of each variable that the other two support.
    #[inline]
    fn supported(&self, [x, y, z]: [u64; 3]) -> [u64; 3] {
        let swap = !bits::is_single(x) && bits::is_single(y);
        let (outer, inner) = if swap { (y, x) } else { (x, y) };
        let (mut outers, mut inners, mut sums) = (0, 0, 0);
        for bit in bits::ones(outer) {
            let distance = bit as i64 + self.distance;
            let hits = bits::shift(inner, distance) & z;
            outers |= u64::from(hits != 0) << bit;
            inners |= bits::shift(hits, -distance);
            sums |= hits;
        }
        if swap { [inners, outers, sums] } else { [outers, inners, sums] }
    }
}

impl Propagator for SumOfTwo {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.variables, Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let supported = self.supported(self.variables.map(|variable| domains.extent(variable).bits));
        for (position, (variable, keep)) in (0..).zip(self.variables.into_iter().zip(supported)) {
            domains.note(position);
            domains.keep(variable.index, keep | !domains.extent(variable).bits)?;
        }
        Ok(())
    }

    /// One of the others keeps its domain as a fact; of the last, only the partners matter.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        let target = why.note() as usize;
        let bases = self.variables.map(|variable| why.now().extent(variable).base);
        let mut words = [0, 1, 2].map(|position| why.bits(self.variables[position], bases[position]));
        words[target] = why.removed_bits(self.variables[target], bases[target]);
        let (mut kept, mut last) = ((target + 1) % 3, (target + 2) % 3);
        if words[kept].count_ones() > words[last].count_ones() {
            (kept, last) = (last, kept);
        }
        words[last] = u64::MAX;
        why.because_of(self.variables[kept]);
        why.because_lacks(self.variables[last], bases[last], self.supported(words)[last]);
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }

    fn is_idempotent(&self) -> bool {
        true
    }
}
