//! All-different: its meaning, and the choice among its propagators.

mod bounds;
mod lazy;
mod matching;
mod singles;
mod values;

use std::any::Any;

use crate::engine::{Domains, Piece, Propagator, Var};
use crate::model::{Constraint, Expr, Kind, Registry, Value, common_enumeration};
pub(super) use lazy::Lazy;

/// Matching over several words pays only if values are this scarce.
const VARIABLES_PER_SPARE_VALUE: u64 = 4;
/// With more variables than this, forward checking takes too much room.
const MOST_CHECKED: usize = 2048;

impl Expr {
    /// The members, if this is a plain all-different.
    pub(crate) fn as_all_different(&self) -> Option<&[Expr]> {
        match self.kind() {
            Kind::Holds(constraint, members) if (&**constraint as &dyn Any).is::<AllDifferent>() => Some(members),
            _ => None,
        }
    }
}

pub(super) fn register(registry: &mut Registry) {
    registry.define("all_different(xs...)", "no two entries are equal", |arguments| {
        Ok(Expr::all_different(arguments.list(0)?))
    });
    registry.define("different_diagonals(xs...)", "no two entries differ by their distance in the list", |arguments| {
        let entries = arguments.list(0)?;
        let sheared = |slope: i64| Expr::all_different((0..).zip(&entries).map(|(row, entry)| entry + slope * row));
        Ok(sheared(1) & sheared(-1))
    });
}

pub(super) fn register_except(registry: &mut Registry) {
    registry.define("all_different_except(xs, v)", "no two entries are equal, unless they are v", |arguments| {
        let entries = arguments.list(0)?;
        let except = arguments.read(1, Value::constant_code)?;
        common_enumeration(arguments.entries(0)?.items.iter().chain([arguments.value(1)?]))?;
        Ok(Expr::holds(AllDifferentExcept(except), entries))
    });
}

impl Expr {
    /// True if no two of the entries are equal.
    pub fn all_different(entries: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        Expr::holds(AllDifferent, entries)
    }
}

pub(crate) struct AllDifferent;

impl AllDifferent {
    /// If this is an all-different, the value that may repeat in it, if one may.
    pub fn exception(constraint: &dyn Constraint) -> Option<Option<i64>> {
        let constraint: &dyn Any = constraint;
        let except = constraint.downcast_ref::<AllDifferentExcept>().map(|except| except.0);
        (except.is_some() || constraint.is::<AllDifferent>()).then_some(except)
    }
}

fn are_distinct(mut values: Vec<i64>) -> bool {
    values.sort_unstable();
    values.windows(2).all(|pair| pair[0] != pair[1])
}

impl Constraint for AllDifferent {
    fn check(&self, values: &[i64]) -> bool {
        are_distinct(values.to_vec())
    }

    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        domain_strength(arguments, domains)
            .or_else(|| Some(Box::new(values::Values { variables: arguments.to_vec(), except: None })))
    }
}

pub(crate) struct AllDifferentExcept(pub i64);

impl Constraint for AllDifferentExcept {
    fn check(&self, values: &[i64]) -> bool {
        are_distinct(values.iter().copied().filter(|&value| value != self.0).collect())
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(values::Values { variables: arguments.to_vec(), except: Some(self.0) }))
    }
}

/// A base and a word that hold every value of these variables, if one word can.
pub(crate) fn common_window(variables: &[Var], domains: &Domains) -> Option<(i64, u64)> {
    let base = variables.iter().map(|&variable| domains.min(variable)).min()?;
    let fits = variables.iter().all(|&variable| domains.max(variable).abs_diff(base) < 64);
    fits.then(|| (base, variables.iter().fold(0, |union, &variable| union | domains.bits(variable, base))))
}

/// Matching, where the values fit in a word, or nearly form a permutation of up to 256.
fn domain_strength(variables: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
    let base = variables.iter().map(|&variable| domains.min(variable)).min()?;
    let span = variables.iter().map(|&variable| domains.max(variable).abs_diff(base)).max()?;
    match span {
        0..64 => Some(Box::new(matching::Matching::<1>::new(variables.to_vec(), base))),
        _ if span > variables.len() as u64 + variables.len() as u64 / VARIABLES_PER_SPARE_VALUE => None,
        64..128 => Some(Box::new(matching::Matching::<2>::new(variables.to_vec(), base))),
        128..256 => Some(Box::new(matching::Matching::<4>::new(variables.to_vec(), base))),
        _ => None,
    }
}

/// A cheap propagator that enforces the constraint, and a strong one that runs while it pays.
pub(crate) fn all_different_pieces(variables: &[Var], domains: &Domains) -> Vec<Piece> {
    if variables.len() > MOST_CHECKED {
        return vec![Piece::required(Box::new(Lazy::new(variables)))];
    }
    let cheap: Box<dyn Propagator> = match common_window(variables, domains) {
        Some((base, union)) => Box::new(singles::Singles::new(variables.to_vec(), base, union)),
        None => Box::new(values::Values { variables: variables.to_vec(), except: None }),
    };
    let strong =
        domain_strength(variables, domains).unwrap_or_else(|| Box::new(bounds::Bounds::new(variables.to_vec())));
    vec![Piece::required(cheap), Piece::optional(strong)]
}
