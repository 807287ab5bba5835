//! Linear inequalities over values and truths, and what follows from one.

use super::atom::{Atom, Var};
use super::domains::{Conflict, Domains, Outcome};

/// Something with a numeric value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Quantity {
    Value(Var),
    /// 1 where the atom is true, and else 0.
    Truth(Atom),
}

impl Quantity {
    #[inline]
    pub fn bounds(self, domains: &Domains) -> (i64, i64) {
        match self {
            Quantity::Value(variable) => (domains.min(variable), domains.max(variable)),
            Quantity::Truth(atom) => (domains.is_true(atom).into(), (!domains.is_false(atom)).into()),
        }
    }

    pub fn at_least(self, value: i64, domains: &Domains) -> Atom {
        match self {
            Quantity::Value(variable) => domains.at_least(variable, value),
            Quantity::Truth(atom) if value == 1 => atom,
            Quantity::Truth(_) => Atom::TRUE.signed(value < 1),
        }
    }

    pub fn variable(self) -> Var {
        match self {
            Quantity::Value(variable) => variable,
            Quantity::Truth(atom) => atom.variable(),
        }
    }

    /// Bounds before any decision; for a truth, perhaps wider.
    fn root_bounds(self, domains: &Domains) -> (i64, i64) {
        match self {
            Quantity::Value(variable) => domains.root_bounds(variable),
            Quantity::Truth(_) if !domains.has_changed(self.variable()) => self.bounds(domains),
            Quantity::Truth(_) => (0, 1),
        }
    }
}

/// `guard -> low <= sum of terms <= high`, as a part of a linear relaxation.
#[derive(Clone)]
pub(crate) struct Row {
    pub terms: Vec<(i64, Quantity)>,
    pub low: Option<i128>,
    pub high: Option<i128>,
    pub guard: Atom,
}

impl Row {
    pub fn at_most(terms: impl IntoIterator<Item = (i64, Var)>, most: i128) -> Row {
        let terms = terms.into_iter().map(|(factor, variable)| (factor, Quantity::Value(variable))).collect();
        Row { terms, low: None, high: Some(most), guard: Atom::TRUE }
    }
}

/// `premises -> sum of terms <= most`. The sum must fit in 127 bits.
#[derive(Clone, Default)]
pub(crate) struct Inequality {
    pub terms: Vec<(i128, Quantity)>,
    pub most: i128,
    /// These are true.
    pub premises: Vec<Atom>,
}

impl Inequality {
    /// How far the sum may rise above its least value; negative if that is too much already.
    pub fn slack(&self, domains: &Domains) -> i128 {
        let least =
            |&(factor, quantity): &(i128, Quantity)| factor * i128::from(lowering(factor, quantity.bounds(domains)));
        self.most - self.terms.iter().map(least).sum::<i128>()
    }

    /// Narrows the bounds that break the inequality, with its reason. True if there were any.
    pub fn enforce(&self, domains: &mut Domains) -> Result<bool, Conflict> {
        let slack = self.slack(domains);
        if slack < 0 {
            return self.assert(&[Atom::FALSE], -slack - 1, domains).and(Ok(true));
        }
        let (mut effects, mut excess) = (Vec::new(), i128::MAX);
        for &(factor, quantity) in &self.terms {
            let (min, max) = quantity.bounds(domains);
            if factor.abs() * i128::from(max.abs_diff(min)) > slack {
                let steps = slack / factor.abs();
                excess = excess.min(factor.abs() * (steps + 1) - slack - 1);
                effects.push(if factor > 0 {
                    !quantity.at_least((i128::from(min) + steps + 1) as i64, domains)
                } else {
                    quantity.at_least((i128::from(max) - steps) as i64, domains)
                });
            }
        }
        if !effects.is_empty() {
            self.assert(&effects, excess, domains)?;
        }
        Ok(!effects.is_empty())
    }

    /// The effects would follow even if the terms added `excess` less, so the smallest are left out.
    fn assert(&self, effects: &[Atom], mut excess: i128, domains: &mut Domains) -> Outcome {
        let mut gains = Vec::new();
        for &(factor, quantity) in &self.terms {
            let [now, root] =
                [quantity.bounds(domains), quantity.root_bounds(domains)].map(|ends| lowering(factor, ends));
            if now != root {
                gains.push((factor.abs() * i128::from(now.abs_diff(root)), factor, quantity, now));
            }
        }
        gains.sort_unstable_by_key(|&(gain, ..)| gain);
        let mut facts = self.premises.clone();
        for (gain, factor, quantity, bound) in gains {
            if gain <= excess {
                excess -= gain;
            } else if factor > 0 {
                facts.push(quantity.at_least(bound, domains));
            } else {
                facts.push(!quantity.at_least(bound + 1, domains));
            }
        }
        domains.assert_because(effects.iter().copied(), &facts)
    }
}

/// The bound at which a term is least.
#[inline]
fn lowering(factor: i128, (min, max): (i64, i64)) -> i64 {
    if factor > 0 { min } else { max }
}
