//! A sum that must miss one value. It prunes once a single term is open, and takes O(n).

use super::bounds::Term;
use crate::engine::{Atom, Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// `guard -> sum of terms != except`, over distinct variables.
#[derive(Clone)]
pub(crate) struct LinearExcept {
    pub terms: Vec<Term>,
    pub except: i128,
    pub guard: Atom,
}

impl Propagator for LinearExcept {
    fn watches(&self) -> Vec<(Var, Wake)> {
        self.terms
            .iter()
            .map(|&(_, variable)| (variable, Wake::Fixed))
            .chain([(self.guard.variable(), Wake::Any)])
            .collect()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        if domains.is_false(self.guard) {
            return domains.entailed();
        }
        let mut rest = self.except;
        let mut open = None;
        for (position, &(factor, variable)) in self.terms.iter().enumerate() {
            match domains.value(variable) {
                Some(value) => rest -= i128::from(factor * value),
                None if open.is_some() => return Ok(()),
                None => open = Some(position),
            }
        }
        domains.note(open.unwrap_or(self.terms.len()) as u32);
        match (open.map(|position| self.terms[position]), i64::try_from(rest)) {
            (None, Ok(0)) => domains.assert(!self.guard),
            (Some((factor, variable)), Ok(rest))
                if rest.checked_rem(factor) == Some(0) && domains.is_true(self.guard) =>
            {
                domains.remove(variable, rest / factor)
            }
            _ => Ok(()),
        }
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let target = why.note() as usize;
        for (position, &(_, variable)) in self.terms.iter().enumerate() {
            if position == target { why.because(self.guard) } else { why.because_of(variable) }
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
