//! Several remainders of one variable, combined by the Chinese remainder theorem. Taken one at a
//! time they would move its bounds in small steps. It takes O(k log m) for k moduli up to m.

use num_integer::Integer;

use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// Beyond this, at most one value of a variable fits, and the arithmetic could overflow.
const LARGEST_MODULUS: i128 = 1 << 64;

/// A note says which bound moved, or that the remainders disagree.
const MIN: u32 = 0;
const MAX: u32 = 1;
const DISAGREEMENT: u32 = 2;

/// `dividend ≡ remainder (mod modulus)`, with a modulus from 1 to 2⁶².
#[derive(Clone, Copy)]
pub(crate) struct Congruence {
    pub dividend: Var,
    pub modulus: i64,
    pub remainder: Var,
}

/// All have the same dividend, but for its offset.
#[derive(Clone)]
pub(crate) struct Congruences(pub Vec<Congruence>);

impl Congruences {
    fn variable(&self) -> Var {
        Var::plain(self.0[0].dividend.index)
    }

    /// The residue and modulus that the fixed remainders come to, if they agree.
    fn combined(&self, domains: &Domains) -> Option<(i128, i128)> {
        let (mut residue, mut modulus) = (0, 1);
        for next in &self.0 {
            let Some(remainder) = domains.value(next.remainder) else { continue };
            let (own, shortfall) = (i128::from(next.modulus), i128::from(next.dividend.inward(remainder)) - residue);
            let euclid = i128::extended_gcd(&modulus, &own);
            if shortfall % euclid.gcd != 0 {
                return None;
            }
            let factor = own / euclid.gcd;
            residue += modulus * ((shortfall / euclid.gcd).rem_euclid(factor) * euclid.x).rem_euclid(factor);
            modulus *= factor;
            if modulus > LARGEST_MODULUS {
                break;
            }
        }
        Some((residue, modulus))
    }
}

impl Propagator for Congruences {
    fn watches(&self) -> Vec<(Var, Wake)> {
        self.0.iter().map(|one| (one.remainder, Wake::Fixed)).chain([(self.variable(), Wake::Bounds)]).collect()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let Some((residue, modulus)) = self.combined(domains) else {
            domains.note(DISAGREEMENT);
            return domains.fail();
        };
        let variable = self.variable();
        let (min, max) = (i128::from(domains.min(variable)), i128::from(domains.max(variable)));
        domains.note(MIN);
        domains.set_min(variable, (min + (residue - min).rem_euclid(modulus)).min(max + 1) as i64)?;
        domains.note(MAX);
        domains.set_max(variable, (max - (max - residue).rem_euclid(modulus)) as i64)
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        for remainder in self.0.iter().map(|one| one.remainder) {
            if why.value(remainder).is_some() {
                why.because_of(remainder);
            }
        }
        match why.note() {
            MIN => why.because_at_least(self.variable(), why.min(self.variable())),
            MAX => why.because_at_most(self.variable(), why.max(self.variable())),
            _ => {}
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
