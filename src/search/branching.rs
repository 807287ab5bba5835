//! What the searches share when they branch: which value to try, a model's own advice, and progress.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::compile::Plan;
use crate::engine::{Atom, Domains, Var};
use crate::model::{Phase, ValueOrder, VariableOrder};

/// A variable that spans more is halved instead of tried value by value.
const WIDEST_ENUMERATED: u64 = 1 << 12;

/// The same numbers for the same seed, on every machine.
pub(super) fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// How much of a depth-first tree is done, if each value of a variable has an equal share.
#[derive(Default)]
pub(super) struct Progress {
    done: f64,
    /// The share of each branch that is still to come, and last, that of the current one.
    shares: Vec<f64>,
}

impl Progress {
    pub fn restart(&mut self) {
        self.done = 0.0;
        self.shares.clear();
        self.shares.push(1.0);
    }

    /// Enters a branch that takes this fraction of the current one.
    #[inline]
    pub fn descend(&mut self, fraction: f64) {
        let Some(rest) = self.shares.last_mut() else { return };
        let taken = *rest * fraction;
        *rest -= taken;
        self.shares.push(taken);
    }

    #[inline]
    pub fn finish_branch(&mut self) {
        self.done += self.shares.pop().unwrap_or(0.0);
    }

    pub fn done(&self) -> f64 {
        self.done
    }
}

/// The order of a variable's values where the model gives no advice.
pub(super) fn default_order(plan: &Plan, variable: Var, is_random: bool) -> ValueOrder {
    match plan.prefer_high.get(variable.slot()) {
        _ if is_random => ValueOrder::Random,
        Some(true) => ValueOrder::Greatest,
        _ => ValueOrder::Least,
    }
}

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

/// Follows a model's own advice on branching.
pub(super) struct Adviser<'a> {
    phases: &'a [Phase<Var>],
    /// For some levels, ascending: the level, and the phase and the place in it before which all is fixed.
    cursors: Vec<(usize, usize, usize)>,
}

impl<'a> Adviser<'a> {
    pub fn new(phases: &'a [Phase<Var>]) -> Adviser<'a> {
        Adviser { phases, cursors: Vec::new() }
    }

    #[inline]
    pub fn undo_to(&mut self, level: usize) {
        while self.cursors.pop_if(|cursor| cursor.0 > level).is_some() {}
    }

    /// The variable that the first unfinished phase asks for, among those that `eligible` accepts.
    pub fn next(
        &mut self,
        domains: &Domains,
        weight: impl Fn(Var) -> f64,
        eligible: impl Fn(Var) -> bool,
        work: &mut u64,
    ) -> Option<(Var, ValueOrder)> {
        let (first, mut place) = self.first_open(domains)?;
        self.phases[first..].iter().find_map(|phase| {
            let rest = &phase.variables[std::mem::take(&mut place)..];
            let mut open = rest.iter().copied().filter(|&variable| !domains.is_fixed(variable) && eligible(variable));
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
                *work += rest.len() as u64;
                open.map(|variable| (rank(variable), variable))
                    .min_by(|one, other| one.0.total_cmp(&other.0))
                    .map(|best| best.1)
            };
            best.map(|variable| (variable, phase.values))
        })
    }

    fn first_open(&mut self, domains: &Domains) -> Option<(usize, usize)> {
        let (_, mut phase, mut place) = self.cursors.last().copied().unwrap_or_default();
        while let Some(Phase { variables, .. }) = self.phases.get(phase) {
            match variables[place..].iter().position(|&variable| !domains.is_fixed(variable)) {
                Some(further) => {
                    place += further;
                    break;
                }
                None => (phase, place) = (phase + 1, 0),
            }
        }
        if !self.phases.is_empty() {
            self.cursors.pop_if(|cursor| cursor.0 == domains.level());
            self.cursors.push((domains.level(), phase, place));
        }
        (phase < self.phases.len()).then_some((phase, place))
    }
}
