//! Collects the linear constraints that a model states or implies, for linear programming.

use super::flat::Flat;
use crate::constraints::Linear;
use crate::engine::{Atom, Domains, Quantity, Row, Var};

/// Rows are left out beyond this many terms in all.
const MOST_TERMS: usize = 500_000;
/// An all-different gives a row for each value if its variables times its values are this few.
const LARGEST_ASSIGNMENT: u64 = 10_000;

/// The stated sums; with `in_full`, also what the functions, all-differents and clauses imply.
pub(super) fn rows(flat: &mut Flat, in_full: bool) -> Vec<Row> {
    if flat.is_too_large_to_relax() {
        flat.rows = Vec::new();
        return Vec::new();
    }
    let recorded = std::mem::take(&mut flat.rows);
    let (parts, domains) = (&flat.parts, &flat.domains);
    let stated = parts.linears.iter().map(row_of).chain(recorded);
    let assignments = parts.groups.iter().flat_map(|group| assignment_rows(group, domains));
    let clauses = parts.clauses.iter().map(|clause| count_of(clause.iter().copied(), Some(1), None));
    let implied = assignments.chain(clauses).take(if in_full { usize::MAX } else { 0 });
    let mut terms = 0;
    let within_limit = |row: &Row| {
        terms += row.terms.len();
        terms <= MOST_TERMS
    };
    let mut rows: Vec<Row> = stated.chain(implied).take_while(within_limit).collect();
    rows.iter_mut().flat_map(|row| &mut row.terms).for_each(|term| term.1 = flat.relaxed(term.1));
    rows
}

fn row_of(linear: &Linear) -> Row {
    Row { low: linear.low, high: linear.high, guard: linear.guard, ..Row::at_most(linear.terms.iter().copied(), 0) }
}

fn count_of(atoms: impl Iterator<Item = Atom>, low: Option<i128>, high: Option<i128>) -> Row {
    Row { terms: atoms.map(|atom| (1, Quantity::Truth(atom))).collect(), low, high, guard: Atom::TRUE }
}

/// Each value is taken at most once.
fn assignment_rows<'a>(group: &'a [Var], domains: &'a Domains) -> impl Iterator<Item = Row> + 'a {
    let low = group.iter().map(|&member| domains.min(member)).min().unwrap_or(0);
    let high = group.iter().map(|&member| domains.max(member)).max().unwrap_or(0);
    let is_small = high.abs_diff(low).saturating_mul(group.len() as u64) <= LARGEST_ASSIGNMENT;
    let values = (low..=high).take(if is_small { usize::MAX } else { 0 });
    values.map(|value| count_of(group.iter().map(|&member| domains.equal(member, value)), None, Some(1)))
}

impl Flat {
    /// A Boolean that only stands for an atom gives way to it, so that they need no rows to tie them.
    pub(super) fn relaxed(&self, quantity: Quantity) -> Quantity {
        let Some(&atom) = self.indicators.get(&quantity.variable().index) else { return quantity };
        let is_one = self.domains.equal(Var::plain(quantity.variable().index), 1);
        match quantity {
            Quantity::Value(variable) if variable.offset == 0 => Quantity::Truth(atom),
            Quantity::Truth(own) if own == is_one || own == !is_one => Quantity::Truth(atom.signed(own == is_one)),
            _ => quantity,
        }
    }
}
