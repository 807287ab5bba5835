//! What is left of a dictionary order whose pairs come in turn: whether they are still tied.

use crate::model::Residual;

pub(in crate::constraints) struct Comparison {
    length: usize,
    strict: bool,
}

impl Comparison {
    pub fn along(order: &[usize], strict: bool) -> Option<Comparison> {
        order.is_sorted().then_some(Comparison { length: order.len(), strict })
    }
}

impl Residual for Comparison {
    fn words(&self) -> usize {
        2
    }

    fn assign(&self, step: usize, value: i64, state: &mut [u64]) -> bool {
        let [is_decided @ 0, pending] = state else { return true };
        if step.is_multiple_of(2) {
            *pending = value as u64;
            return true;
        }
        let earlier = std::mem::take(pending) as i64;
        *is_decided = (earlier < value).into();
        earlier < value || earlier == value && !(self.strict && step + 1 == self.length)
    }
}
