//! Makes sums aware of the all-differents over their cells.

use super::flat::Flat;
use super::houses::Houses;
use super::implied_sums::implied_equations;
use crate::constraints::filter::{DistinctSum, Filter, MOST_VALUES, Rule};
use crate::constraints::{Linear, Term};
use crate::engine::{Atom, Domains, Limits, Stopped, Var};

const MOST_CELLS: usize = 256;
/// With this, every sum of positions in words fits in 62 bits.
const LARGEST_FACTOR: u64 = 1 << 40;

/// Adds the sums that the houses imply, and a filter for each sum that has cells which differ.
pub(super) fn strengthen(flat: &mut Flat, limits: &Limits) -> Result<(), Stopped> {
    if flat.parts.groups.is_empty() || flat.parts.linears.is_empty() && flat.short_sums.is_empty() {
        return Ok(());
    }
    let (domains, houses) = (&flat.domains, Houses::new(&flat.parts.groups, &flat.domains));
    let is_relevant = |linear: &&Linear| {
        linear.guard == Atom::TRUE
            && linear.terms.len() <= MOST_CELLS
            && linear.terms.iter().any(|term| !houses.groups_of(term.1).is_empty())
    };
    let stated = flat.parts.linears.iter().filter(is_relevant);
    for linear in stated.clone() {
        limits.check()?;
        // The plain propagator for `x + y == z` already goes value by value.
        let least_group = if linear.terms.len() == 3 { 3 } else { 2 };
        if let Some(filter) = sum_filter(linear, &houses, domains)
            && filter.distinct_cells().len() >= least_group
        {
            flat.implied.push(Box::new(houses.propagator(filter)));
        }
    }
    let implied =
        implied_equations(stated.chain(flat.short_sums.iter().filter(is_relevant)), &houses, domains, limits)?;
    for linear in &implied {
        limits.check()?;
        flat.implied.push(match sum_filter(linear, &houses, domains) {
            Some(filter) => Box::new(houses.propagator(filter)),
            None => Box::new(linear.clone()),
        });
    }
    flat.parts.implied_sums = implied;
    Ok(())
}

/// A sum as a filter, if it always holds and its variables have few values.
pub(super) fn sum_filter(linear: &Linear, houses: &Houses<'_>, domains: &Domains) -> Option<Filter> {
    let (mut terms, fixed): (Vec<Term>, Vec<Term>) = linear.terms.iter().partition(|term| !domains.is_fixed(term.1));
    let is_small = terms.len() <= MOST_CELLS && terms.iter().all(|term| term.0.unsigned_abs() <= LARGEST_FACTOR);
    if linear.guard != Atom::TRUE || !is_small {
        return None;
    }
    terms.sort_by_key(|term| term.0);
    let mut groups: Vec<(i64, Vec<Var>)> = Vec::new();
    for alike in terms.chunk_by(|one, other| one.0 == other.0) {
        let variables: Vec<Var> = alike.iter().map(|term| term.1).collect();
        let cliques = houses.partition(&variables).into_iter();
        groups.extend(cliques.map(|clique| (alike[0].0, clique.into_iter().map(|place| variables[place]).collect())));
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.1.len()));
    // The sum with every cell at its base, and how far it can be from there.
    let mut origin: i128 = fixed.iter().map(|&(factor, cell)| i128::from(factor * domains.min(cell))).sum();
    let (mut cells, mut reach) = (Vec::new(), 1);
    for (factor, group) in &groups {
        let base = group.iter().map(|&cell| domains.min(cell)).min()?;
        if group.iter().any(|&cell| domains.max(cell).abs_diff(base) >= MOST_VALUES as u64) {
            return None;
        }
        cells.extend(group.iter().map(|&cell| (cell, base)));
        origin += i128::from(*factor) * i128::from(base) * group.len() as i128;
        reach += i128::from(factor.abs()) * (MOST_VALUES * group.len()) as i128;
    }
    let from_origin = |bound: i128| (bound - origin).clamp(-reach, reach) as i64;
    let (low, high) = (linear.low.map_or(-reach as i64, from_origin), linear.high.map_or(reach as i64, from_origin));
    let sum = DistinctSum::new(groups.iter().map(|(factor, group)| (*factor, group.len())), low, high);
    Some(Filter { cells, rule: Rule::Sum(sum) })
}
