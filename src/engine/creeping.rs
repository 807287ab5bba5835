//! Cuts short bounds that creep round a cycle of inequalities, such as `x < y`, `y < x`.
//!
//! The inequalities that moved a bound are added up, latest first, so that the variables between
//! them cancel. This is the cut of Nieuwenhuis, "The IntSat method for integer linear programming"
//! (CP 2014). Once round the cycle, the sum says at once where the creeping would end.

use num_integer::Integer;

use super::atom::{Test, Var};
use super::domains::{Domains, Outcome};
use super::inequality::{Inequality, Quantity};
use super::propagation::Engine;

/// The sum may reach back over this many of the creeping variable's events.
const EVENTS_TRACED: usize = 8;
const MOST_TERMS: usize = 64;
/// With these limits, a sum of terms fits in 127 bits.
const LARGEST_FACTOR: i128 = 1 << 48;
const LARGEST_CONSTANT: i128 = 1 << 120;

impl Engine {
    /// Looks for a cycle behind the event at `place`, among the events from `first` on.
    #[cold]
    pub(super) fn shortcut_cycle(&mut self, place: usize, first: usize) -> Outcome {
        let creeper = self.domains.trail[place].atom.variable();
        let earlier = self.domains.history(creeper.slot()).filter(|&(other, _)| other < place).nth(EVENTS_TRACED);
        let Some((earliest, _)) = earlier.filter(|&(earliest, _)| earliest >= first) else { return Ok(()) };
        let Some(mut sum) = self.inequality_behind(place) else { return Ok(()) };
        let mut time = place;
        while let Some((cause, variable)) = latest_cause(&sum, creeper, earliest..time, &self.domains) {
            time = cause;
            let Some(reason) = self.inequality_behind(cause) else { continue };
            let Some(cut) = eliminate(variable, &sum, &reason) else { continue };
            sum = cut;
            let is_round = factor_of(creeper, &reason) != 0;
            if (is_round || sum.slack(&self.domains) < 0) && sum.enforce(&mut self.domains)? {
                break;
            }
        }
        Ok(())
    }
}

/// The latest event that raised the least value of a term, and its variable.
fn latest_cause(
    sum: &Inequality,
    skipped: Var,
    places: std::ops::Range<usize>,
    domains: &Domains,
) -> Option<(usize, Var)> {
    let cause = |&(factor, quantity): &(i128, Quantity)| {
        let (variable, test) = (quantity.variable(), if factor > 0 { Test::AtLeast } else { Test::AtMost });
        let mut recent = domains.history(variable.slot()).take_while(|&(place, _)| place >= places.start);
        let (place, _) = recent.find(|(place, event)| *place < places.end && event.atom.test == test)?;
        (variable != skipped).then_some((place, variable))
    };
    sum.terms.iter().filter_map(cause).max()
}

fn factor_of(variable: Var, sum: &Inequality) -> i128 {
    sum.terms.iter().filter(|term| term.1 == Quantity::Value(variable)).map(|term| term.0).sum()
}

/// A sum of multiples of the two without `variable`, divided by the common divisor of its factors.
fn eliminate(variable: Var, one: &Inequality, other: &Inequality) -> Option<Inequality> {
    let (in_one, in_other) = (factor_of(variable, one), factor_of(variable, other));
    if in_one.signum() * in_other.signum() != -1 {
        return None;
    }
    let mut cut = Inequality { premises: [&one.premises[..], &other.premises].concat(), ..Inequality::default() };
    for (part, multiple) in [(one, in_other.abs()), (other, in_one.abs())] {
        cut.most = cut.most.checked_add(part.most.checked_mul(multiple)?)?;
        for &(factor, quantity) in &part.terms {
            cut.terms.push((factor.checked_mul(multiple)?, quantity));
        }
    }
    cut.terms.sort_unstable_by_key(|term| term.1);
    cut.terms.dedup_by(|next, kept| {
        let is_same = next.1 == kept.1;
        if is_same {
            kept.0 += next.0;
        }
        is_same
    });
    cut.terms.retain(|term| term.0 != 0);
    let divisor = cut.terms.iter().fold(0, |divisor: i128, term| divisor.gcd(&term.0)).max(1);
    cut.terms.iter_mut().for_each(|term| term.0 /= divisor);
    cut.most = cut.most.div_euclid(divisor);
    let fits = cut.terms.iter().all(|term| term.0.abs() < LARGEST_FACTOR) && cut.most.abs() < LARGEST_CONSTANT;
    (fits && cut.terms.len() <= MOST_TERMS).then_some(cut)
}
