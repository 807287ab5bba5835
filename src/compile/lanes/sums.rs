//! Restates a small problem's constraints that the masks cannot hold as sums over the variables' lanes.
//!
//! The compiler's own variables have no lanes, so each gives way to the sum that defines it. An
//! all-different over such variables becomes a sum for each pair, which must not be 0.

use std::collections::{BTreeMap, BTreeSet};

use super::elimination::short_consequences;
use super::lane_sum::{LaneSum, MOST_VARIABLES};
use crate::compile::parts::Parts;
use crate::constraints::Term;
use crate::engine::{Atom, Domains, Var};

const MOST_AVOIDED: usize = 20_000;
/// A set of them is one word.
const MOST_BOUNDED: usize = 64;
/// With these, every sum of bit positions fits in 64 bits with room to spare.
const LARGEST_FACTOR: i128 = 1 << 40;
const WIDEST_REPLACED: u64 = 1 << 12;

pub(crate) struct Sums {
    /// Sums that must lie within their bounds.
    pub bounded: Vec<LaneSum>,
    /// For each variable's lane.
    pub watchers: Vec<Watchers>,
}

/// The sums that one lane is in.
pub(crate) struct Watchers {
    /// A bit for each of the bounded sums.
    pub bounded: u64,
    /// Sums that must differ from their bounds, which are equal.
    pub avoided: Vec<LaneSum>,
}

/// Factors by lane, and a constant.
#[derive(Default)]
struct Form {
    factors: BTreeMap<usize, i128>,
    constant: i128,
}

struct Restater<'a> {
    lane_of: &'a [Option<u16>],
    domains: &'a Domains,
    /// By the slot of a variable without a lane.
    definitions: BTreeMap<usize, Form>,
    /// The greatest position in each lane.
    tops: BTreeMap<usize, i128>,
    bounded: BTreeSet<LaneSum>,
    avoided: BTreeSet<LaneSum>,
}

impl Sums {
    /// `None` if some constraint is not made of sums, or if they would be too many.
    pub(super) fn new(parts: &Parts, lane_of: &[Option<u16>], domains: &Domains) -> Option<Sums> {
        let guards = parts.linears.iter().map(|sum| sum.guard).chain(parts.excepts.iter().map(|sum| sum.guard));
        let is_small = lane_of.iter().flatten().count() <= MOST_VARIABLES;
        if !is_small
            || !parts.others.is_empty()
            || !parts.clauses.is_empty()
            || guards.into_iter().any(|guard| guard != Atom::TRUE)
        {
            return None;
        }
        let top = |slot: usize| domains.max(Var::plain(slot as u32)).abs_diff(domains.min(Var::plain(slot as u32)));
        let tops = lane_of.iter().enumerate().filter_map(|(slot, lane)| Some(((*lane)?.into(), top(slot).into())));
        let (definitions, bounded, avoided) = Default::default();
        let mut restater = Restater { lane_of, domains, definitions, tops: tops.collect(), bounded, avoided };
        for sum in &parts.linears {
            restater.restate(&sum.terms, sum.low, sum.high)?;
        }
        for sum in &parts.excepts {
            restater.avoid(&restater.form(&sum.terms)?, sum.except)?;
        }
        let in_groups = parts.groups.iter().flat_map(|group| {
            (0..group.len()).flat_map(move |place| group[..place].iter().map(move |&other| (group[place], other)))
        });
        for (one, other) in parts.pairs.iter().copied().chain(in_groups) {
            restater.avoid(&restater.form(&[(1, one), (-1, other)])?, 0)?;
        }
        let mut bounded: Vec<LaneSum> = restater.bounded.into_iter().collect();
        let room = MOST_BOUNDED.checked_sub(bounded.len())?;
        bounded.extend(short_consequences(&bounded).into_iter().take(room));
        let watchers = |&lane: &usize| {
            let is_in = |sum: &LaneSum| sum.lanes >> lane & 1;
            Watchers {
                bounded: bounded.iter().rev().fold(0, |set, sum| set << 1 | is_in(sum)),
                avoided: restater.avoided.iter().filter(|sum| is_in(sum) == 1).cloned().collect(),
            }
        };
        let watchers = restater.tops.keys().map(watchers).collect();
        Some(Sums { bounded, watchers })
    }
}

impl Restater<'_> {
    /// `None` if a variable has neither a lane nor a definition yet, or the numbers grow too large.
    fn form(&self, terms: &[Term]) -> Option<Form> {
        let mut form = Form::default();
        for &(factor, variable) in terms {
            let (factor, least) = (i128::from(factor), i128::from(self.domains.min(variable)));
            let constant = match self.lane_of[variable.slot()] {
                _ if self.domains.is_fixed(variable) => least,
                Some(lane) => {
                    *form.factors.entry(lane.into()).or_default() += factor;
                    least
                }
                None => {
                    let definition = self.definitions.get(&variable.slot())?;
                    for (&lane, inner) in &definition.factors {
                        *form.factors.entry(lane).or_default() += factor * inner;
                    }
                    definition.constant + i128::from(variable.offset)
                }
            };
            form.constant = form.constant.checked_add(factor.checked_mul(constant)?)?;
        }
        form.factors.retain(|_, factor| *factor != 0);
        form.factors.values().all(|factor| factor.abs() <= LARGEST_FACTOR).then_some(form)
    }

    /// An equation with one unknown variable defines it, and leaves that variable's domain to enforce.
    fn restate(&mut self, terms: &[Term], low: Option<i128>, high: Option<i128>) -> Option<()> {
        let Some(place) = terms.iter().position(|&(_, variable)| self.form(&[(1, variable)]).is_none()) else {
            return self.bound(&self.form(terms)?, low, high);
        };
        let ((sign, unknown), domains) = (terms[place], self.domains);
        let (min, max) = (domains.min(unknown), domains.max(unknown));
        if low != high || sign.abs() != 1 || max.abs_diff(min) > WIDEST_REPLACED {
            return None;
        }
        let others = terms.iter().filter(|term| term.1 != unknown).map(|&(factor, other)| (-sign * factor, other));
        let mut definition = self.form(&others.collect::<Vec<_>>())?;
        definition.constant += i128::from(sign) * low?;
        self.bound(&definition, Some(min.into()), Some(max.into()))?;
        for hole in (min..max).filter(|&value| !domains.contains(unknown, value)) {
            self.avoid(&definition, hole.into())?;
        }
        self.definitions.insert(unknown.slot(), definition);
        Some(())
    }

    /// The least and greatest value of a form without its constant.
    fn range(&self, form: &Form) -> (i128, i128) {
        let reaches = || form.factors.iter().map(|(lane, factor)| factor * self.tops[lane]);
        (reaches().filter(|&reach| reach < 0).sum(), reaches().filter(|&reach| reach > 0).sum())
    }

    /// `None`, like `avoid`, also if the sum can never hold: the engine will find that out.
    fn bound(&mut self, form: &Form, low: Option<i128>, high: Option<i128>) -> Option<()> {
        let (least, most) = self.range(form);
        let low = low.map_or(least, |low| (low - form.constant).max(least));
        let high = high.map_or(most, |high| (high - form.constant).min(most));
        if low > high {
            return None;
        }
        if (low, high) != (least, most) {
            self.bounded.insert(form.between(low, high));
        }
        Some(())
    }

    fn avoid(&mut self, form: &Form, value: i128) -> Option<()> {
        let ((least, most), value) = (self.range(form), value - form.constant);
        if (least..=most).contains(&value) {
            self.avoided.insert(form.between(value, value));
        }
        if self.avoided.len() > MOST_AVOIDED || form.factors.is_empty() && value == 0 {
            return None;
        }
        Some(())
    }
}

impl Form {
    fn between(&self, low: i128, high: i128) -> LaneSum {
        let factors = std::array::from_fn(|lane| self.factors.get(&lane).map_or(0, |&factor| factor as i64));
        LaneSum::new(factors, low as i64, high as i64)
    }
}
