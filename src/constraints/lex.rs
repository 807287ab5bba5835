//! Dictionary order between two lists.
//!
//! The propagator follows Frisch, Hnich, Kiziltan, Miguel and Walsh ("Global constraints for
//! lexicographic orderings", 2002). It is domain consistent if no variable repeats, and a run costs O(n).

use super::residuals::Comparison;
use super::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Constraint, Expr, Interval, Registry, Residual, common_enumeration};

pub(super) fn register(registry: &mut Registry) {
    let orders = [
        ("lex_le(xs, ys)", "xs is no later than ys in dictionary order", false),
        ("lex_lt(xs, ys)", "xs is before ys in dictionary order", true),
    ];
    for (signature, summary, strict) in orders {
        registry.define(signature, summary, move |arguments| {
            common_enumeration(arguments.entries(0)?.items.iter().chain(&arguments.entries(1)?.items))?;
            Ok(lex_order(&arguments.list(0)?, &arguments.list(1)?, strict))
        });
    }
}

/// A list comes before any longer one that begins with it.
pub(crate) fn lex_order(earlier: &[Expr], later: &[Expr], strict: bool) -> Expr {
    let strict = if earlier.len() == later.len() { strict } else { earlier.len() > later.len() };
    let ordered = Expr::holds(Lex { strict }, earlier.iter().zip(later).flat_map(|(one, other)| [one, other]));
    let unpaired = earlier.iter().skip(later.len()).chain(later.iter().skip(earlier.len()));
    Expr::all(unpaired.map(Expr::is_defined).chain([ordered]))
}

/// The arguments alternate between the two lists.
pub(crate) struct Lex {
    pub strict: bool,
}

impl Constraint for Lex {
    fn check(&self, values: &[i64]) -> bool {
        values.chunks(2).find(|pair| pair[0] != pair[1]).map_or(!self.strict, |pair| pair[0] < pair[1])
    }

    fn residual(&self, order: &[usize], _: &[Interval]) -> Option<Box<dyn Residual>> {
        Some(Box::new(Comparison::along(order, self.strict)?))
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        let pairs = arguments.chunks(2).map(|pair| [pair[0], pair[1]]).filter(|[one, other]| one != other).collect();
        Some(Box::new(LexOrder { pairs, strict: self.strict }))
    }
}

/// While no earlier pair can be in ascending order, a pair may not descend. It must ascend if the
/// pairs after it would break a tie the wrong way.
#[derive(Clone)]
struct LexOrder {
    pairs: Vec<[Var; 2]>,
    strict: bool,
}

impl LexOrder {
    /// If a tie up to `position` loses: the end of the pairs that show it.
    fn losing_tail(&self, position: usize, margin: impl Fn([Var; 2]) -> std::cmp::Ordering) -> Option<usize> {
        match self
            .pairs
            .iter()
            .enumerate()
            .skip(position)
            .map(|(place, &pair)| (place, margin(pair)))
            .find(|(_, order)| order.is_ne())
        {
            Some((place, order)) => order.is_gt().then_some(place + 1),
            None => self.strict.then_some(self.pairs.len()),
        }
    }
}

impl Propagator for LexOrder {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(self.pairs.iter().flatten(), Wake::Bounds)
    }

    /// A note is a position times 4, plus 2 if the pair must ascend, plus the side narrowed.
    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        let margin = |domains: &Domains, [one, other]: [Var; 2]| domains.min(one).cmp(&domains.max(other));
        for (position, &[one, other]) in self.pairs.iter().enumerate() {
            let open = margin(domains, [one, other]).is_lt();
            let ascend = open && self.losing_tail(position + 1, |pair| margin(domains, pair)).is_some();
            domains.note(position as u32 * 4 + u32::from(ascend) * 2);
            domains.set_max(one, domains.max(other) - i64::from(ascend))?;
            domains.note(position as u32 * 4 + u32::from(ascend) * 2 + 1);
            domains.set_min(other, domains.min(one) + i64::from(ascend))?;
            if open {
                return Ok(());
            }
        }
        domains.note(self.pairs.len() as u32 * 4);
        if self.strict { domains.fail() } else { Ok(()) }
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (position, ascend, side) = (why.note() as usize / 4, why.note() & 2 != 0, why.note() % 2);
        let margin = |[one, other]: [Var; 2]| why.min(one).cmp(&why.max(other));
        let tail = if ascend { self.losing_tail(position + 1, margin) } else { None };
        for &[one, other] in
            self.pairs[..position].iter().chain(tail.map_or(&[][..], |end| &self.pairs[position + 1..end]))
        {
            why.because_at_least(one, why.min(one));
            why.because_at_most(other, why.max(other));
        }
        match self.pairs.get(position) {
            Some(&[_, other]) if side == 0 => why.because_at_most(other, why.max(other)),
            Some(&[one, _]) => why.because_at_least(one, why.min(one)),
            None => {}
        }
    }

    fn cost(&self) -> Cost {
        Cost::Low
    }
}
