//! All-different by forward checking, for domains of any width.
//!
//! It is value consistent, and costs O(n) for each variable that becomes fixed.

use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake, bits};

/// Removes each fixed value from the other variables. Memory has a bit for each one dealt with.
#[derive(Clone)]
pub(super) struct Values {
    pub variables: Vec<Var>,
    pub except: Option<i64>,
}

impl Propagator for Values {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.variables, Wake::Fixed)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        for (word, chunk) in self.variables.chunks(64).enumerate() {
            let mut done = domains.recall(word);
            for bit in bits::ones(!done & bits::up_to_position(chunk.len() as i64 - 1)) {
                let Some(value) = domains.value(chunk[bit]) else { continue };
                done |= 1 << bit;
                if Some(value) != self.except {
                    let source = word * 64 + bit;
                    domains.note(source as u32);
                    let others = self.variables[..source].iter().chain(&self.variables[source + 1..]);
                    others.into_iter().try_for_each(|&other| domains.remove(other, value))?;
                }
            }
            domains.remember(word, done);
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        why.because_of(self.variables[why.note() as usize]);
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
