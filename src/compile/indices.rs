//! Ties the index of a lookup in a table of two dimensions to its row and column, value by value.
//!
//! The sum `index = width * row + column` alone passes on only bounds, and so would hide which entries are left.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::flat::Flat;
use crate::constraints::Term;
use crate::engine::{Atom, Quantity, Row, Var};

/// The entries of one table, and of all those that are tied.
const MOST_ENTRIES: u64 = 1024;
const MOST_ENTRIES_IN_ALL: u64 = 50_000;

/// Adds the clauses, and gives their linear form: a row is chosen as often as its entries are.
pub(super) fn channel(flat: &mut Flat) -> Vec<Row> {
    let indices: FxHashSet<u32> = flat.lookups.iter().map(|(_, arguments)| arguments[0].index).collect();
    let mut sums = Vec::new();
    for linear in flat.parts.linears.iter().filter(|linear| linear.guard == Atom::TRUE) {
        let (Some(total), Ok(mut terms)) = (linear.total(), <[Term; 3]>::try_from(&linear.terms[..])) else { continue };
        terms.sort_by_key(|term| flat.domains.size(term.1));
        let [one, other, (sign, index)] = terms;
        let entries = flat.domains.size(one.1).saturating_mul(flat.domains.size(other.1));
        let is_table = one.0.abs().max(other.0.abs()) > 1 && sign.abs() == 1 && indices.contains(&index.index);
        if is_table && flat.is_narrow(one.1) && flat.is_narrow(other.1) && entries <= MOST_ENTRIES {
            sums.push((entries, terms, total));
        }
    }
    if sums.iter().map(|sum| sum.0).sum::<u64>() > MOST_ENTRIES_IN_ALL {
        return Vec::new();
    }
    sums.into_iter().flat_map(|(_, terms, total)| tie(terms, total, flat)).collect()
}

fn tie([one, other, (sign, index)]: [Term; 3], total: i128, flat: &mut Flat) -> Vec<Row> {
    let values = |variable: Var| flat.domains.values(variable).collect::<Vec<i64>>();
    let (axes, mut entries) = ([one.1, other.1].map(|axis| (axis, values(axis))), BTreeMap::new());
    for (&row, &column) in axes[0].1.iter().flat_map(|row| axes[1].1.iter().map(move |column| (row, column))) {
        let place = i128::from(sign) * (total - i128::from(one.0 * row) - i128::from(other.0 * column));
        let place = i64::try_from(place).ok().filter(|&place| flat.domains.contains(index, place));
        if place.is_some_and(|place| entries.insert(place, [row, column]).is_some()) {
            return Vec::new();
        }
    }
    flat.confine(index, &entries.keys().copied().collect(), Atom::TRUE);
    let mut rows = Vec::new();
    for (side, (axis, values)) in axes.into_iter().enumerate() {
        for value in values {
            let places = entries.iter().filter(|entry| entry.1[side] == value);
            let places: Vec<Atom> = places.map(|(&place, _)| flat.domains.equal(index, place)).collect();
            let chosen = flat.domains.equal(axis, value);
            places.iter().for_each(|&place| flat.add_clause([!place, chosen]));
            flat.add_clause([&places[..], &[!chosen]].concat());
            let terms = places.into_iter().map(|place| (1, place)).chain([(-1, chosen)]);
            let terms = terms.map(|(factor, atom)| (factor, Quantity::Truth(atom))).collect();
            rows.push(Row { terms, low: Some(0), high: Some(0), guard: Atom::TRUE });
        }
    }
    rows
}
