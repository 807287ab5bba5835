//! Creates the engine's variables, after taking out the conditions that only narrow a domain or
//! make one variable an alias of another. A domain that shrinks here may fit in one word.

use super::flat::Flat;
use super::job::Job;
use crate::engine::{Atom, Limits, Stopped, Var};
use crate::model::{Expr, Interval, Kind, ValueSet};

/// Offsets add up along a chain of aliases, and must stay in 32 bits.
const LARGEST_OFFSET: u64 = 1000;

/// The engine's variable for each of the job's, and the conditions still to be enforced.
pub(super) fn declare_variables<'j>(
    job: &'j Job<'_>,
    limits: &Limits,
) -> Result<(Flat, Vec<Var>, Vec<&'j Expr>), Stopped> {
    let place_of = |expr: &Expr| expr.as_variable().map(|variable| job.place_of(variable));
    let mut aliases = Aliases { parents: (0..job.variables.len()).map(|place| (place, 0)).collect() };
    let mut excluded: Vec<Vec<Interval>> = vec![Vec::new(); job.variables.len()];
    let mut remaining = Vec::new();
    for condition in &job.conditions {
        let (operand, set) = condition.as_membership();
        let taken_out = match (place_of(operand), operand.kind(), set.bounds()) {
            (Some(place), ..) => {
                excluded[place].extend_from_slice(set.complement().ranges());
                true
            }
            (_, Kind::Linear { factors, operands, constant }, Some((low, high)))
                if low == high && matches!(factors[..], [1, -1] | [-1, 1]) =>
            {
                let difference =
                    low.checked_sub(*constant).filter(|difference| difference.unsigned_abs() <= LARGEST_OFFSET);
                let places = place_of(&operands[0]).zip(place_of(&operands[1]));
                places
                    .zip(difference)
                    .is_some_and(|((one, other), difference)| aliases.merge(one, other, difference * factors[0]))
            }
            _ => false,
        };
        remaining.extend((!taken_out).then_some(condition));
    }
    let mut domains: Vec<Option<ValueSet>> = vec![None; job.variables.len()];
    for (place, excluded) in excluded.into_iter().enumerate() {
        let declared = &job.model.declaration_of(job.variables[place]).domain;
        let own = if excluded.is_empty() {
            declared.clone()
        } else {
            declared.intersection(&ValueSet::from_ranges(excluded).complement())
        };
        let (root, offset) = aliases.find(place);
        let own = if offset == 0 { own } else { own.preimage(1, offset.into()) };
        domains[root] = Some(domains[root].as_ref().map(|others| others.intersection(&own)).unwrap_or(own));
    }
    let mut flat = Flat::new();
    let mut roots = vec![Var::ZERO; domains.len()];
    for (place, domain) in domains.iter().enumerate() {
        let Some(domain) = domain else { continue };
        let (low, high) = domain.bounds().unwrap_or((0, 0));
        // A constant that an alias adds to must leave room for the offset.
        roots[place] = if low.unsigned_abs() < 1 << 29 {
            flat.new_variable((low, high))
        } else {
            flat.domains.add_variable(low, high)
        };
        if domain.ranges().len() != 1 {
            flat.confine(roots[place], domain, Atom::TRUE);
            limits.check()?;
        }
    }
    let view = |place| {
        let (root, offset) = aliases.find(place);
        roots[root].shifted(offset).expect("offsets are limited")
    };
    Ok((flat, (0..job.variables.len()).map(view).collect(), remaining))
}

impl Job<'_> {
    pub(super) fn place_of(&self, variable: usize) -> usize {
        if self.variables.get(variable) == Some(&variable) {
            variable
        } else {
            self.variables.partition_point(|&other| other < variable)
        }
    }
}

/// A union-find forest in which each variable is its parent plus an offset.
struct Aliases {
    parents: Vec<(usize, i64)>,
}

impl Aliases {
    fn find(&mut self, mut place: usize) -> (usize, i64) {
        let mut total = 0;
        while self.parents[place].0 != place {
            let (parent, offset) = self.parents[place];
            let (grandparent, further) = self.parents[parent];
            self.parents[place] = (grandparent, offset + further);
            (place, total) = (grandparent, total + offset + further);
        }
        (place, total)
    }

    /// Records `one == other + difference`. False if that contradicts what is known.
    fn merge(&mut self, one: usize, other: usize, difference: i64) -> bool {
        let ((one, one_offset), (other, other_offset)) = (self.find(one), self.find(other));
        let difference = difference + other_offset - one_offset;
        if one > other {
            self.parents[one] = (other, difference);
        } else if one < other {
            self.parents[other] = (one, -difference);
        }
        one != other || difference == 0
    }
}
