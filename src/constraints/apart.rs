//! One variable that differs from several others, which need not differ among themselves.
//!
//! Forward checking makes each of these disequalities arc consistent, in O(1).

use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// Acts when `variable` is fixed. Each of the others needs one of these too.
#[derive(Clone)]
pub(crate) struct Apart {
    pub variable: Var,
    pub others: Vec<Var>,
}

impl Propagator for Apart {
    fn watches(&self) -> Vec<(Var, Wake)> {
        vec![(self.variable, Wake::Fixed)]
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let Some(value) = domains.value(self.variable) else { return Ok(()) };
        self.others.iter().try_for_each(|&other| domains.remove(other, value))
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        why.because_of(self.variable);
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
