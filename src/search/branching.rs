//! Which value to try, and following a model's own advice.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::engine::{Atom, Domains, Var};
use crate::model::{Phase, ValueOrder, VariableOrder};

/// A variable that spans more is halved instead of tried value by value.
const WIDEST_ENUMERATED: u64 = 1 << 12;

/// An open atom to try first.
pub(super) fn choose_value(variable: Var, order: ValueOrder, domains: &Domains, random: &mut ChaCha8Rng) -> Atom {
    let (min, max) = (domains.min(variable), domains.max(variable));
    let middle = min + (max.abs_diff(min) / 2) as i64;
    let halve = max.abs_diff(min) > WIDEST_ENUMERATED;
    let nth = |rank: u64| domains.equal(variable, domains.values(variable).nth(rank as usize).unwrap_or(min));
    match order {
        ValueOrder::Random if halve => domains.at_most(variable, middle).signed(random.random()),
        ValueOrder::Random => nth(random.random_range(0..domains.size(variable))),
        ValueOrder::Median if !halve => nth((domains.size(variable) - 1) / 2),
        ValueOrder::Least if !halve => domains.at_most(variable, min),
        ValueOrder::Greatest if !halve => domains.at_least(variable, max),
        ValueOrder::Greatest | ValueOrder::UpperHalf => !domains.at_most(variable, middle),
        ValueOrder::Least | ValueOrder::Median | ValueOrder::LowerHalf => domains.at_most(variable, middle),
    }
}

/// The share of a variable's values that an atom from `choose_value` leaves, roughly.
pub(super) fn share_of(atom: Atom, domains: &Domains) -> f64 {
    let extent = domains.extent(atom.variable());
    if extent.is_narrow() {
        return f64::from((extent.bits & atom.mask()).count_ones()) / f64::from(extent.bits.count_ones());
    }
    let is_end = atom.operand == extent.min || atom.operand == extent.max;
    if is_end { 1.0 / domains.size(atom.variable()) as f64 } else { 0.5 }
}

/// The variable that the first unfinished phase asks for, among those that `eligible` accepts.
pub(super) fn advised(
    phases: &[Phase<Var>],
    domains: &Domains,
    weight: impl Fn(Var) -> f64,
    eligible: impl Fn(Var) -> bool,
) -> Option<(Var, ValueOrder)> {
    phases.iter().find_map(|phase| {
        let mut open =
            phase.variables.iter().copied().filter(|&variable| !domains.is_fixed(variable) && eligible(variable));
        let rank = |variable: Var| match phase.order {
            VariableOrder::Listed => 0.0,
            VariableOrder::FewestValues => domains.size(variable) as f64,
            VariableOrder::MostValues => -(domains.size(variable) as f64),
            VariableOrder::LeastMin => domains.min(variable) as f64,
            VariableOrder::GreatestMax => -(domains.max(variable) as f64),
            VariableOrder::MostFailures => domains.size(variable) as f64 / weight(variable),
        };
        let best = if phase.order == VariableOrder::Listed {
            open.next()
        } else {
            open.min_by(|&one, &other| rank(one).total_cmp(&rank(other)))
        };
        best.map(|variable| (variable, phase.values))
    })
}
