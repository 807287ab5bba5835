//! The sums that permutations and stated sums imply together.
//!
//! A *house* is an all-different that uses up its values, so its total is known. Taking the stated
//! sums, or *cages*, away from one house or several leaves an equation over the few cells that
//! stick in or out. Each result is a linear combination of true equations, so whichever cages and
//! houses are picked, it is true.

use std::collections::{BTreeMap, BTreeSet};

use super::flat::Flat;
use super::sums::Memberships;
use crate::constraints::{Linear, common_window};
use crate::engine::{Limits, Stopped, Var, bits};

/// Longer results prune too little to keep.
const MOST_CELLS: usize = 6;
const MOST_HOUSES_JOINED: usize = 6;
/// Combinations tried, in all.
const MOST_STEPS: usize = 20_000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Equation {
    factors: BTreeMap<Var, i64>,
    total: i128,
}

impl Equation {
    /// Only equations of plain sums and differences take part.
    pub fn of(linear: &Linear) -> Option<Equation> {
        let total = linear.total().filter(|_| linear.terms.iter().all(|term| term.0.abs() == 1))?;
        Some(Equation { factors: linear.terms.iter().map(|&(factor, variable)| (variable, factor)).collect(), total })
    }

    pub fn into_linear(self) -> Linear {
        let terms = self.factors.into_iter().map(|(variable, factor)| (factor, variable)).collect();
        Linear::equation(terms, self.total)
    }

    fn add(&mut self, other: &Equation, sign: i64) {
        other
            .factors
            .iter()
            .for_each(|(&variable, factor)| *self.factors.entry(variable).or_default() += sign * factor);
        self.factors.retain(|_, factor| *factor != 0);
        self.total += i128::from(sign) * other.total;
    }

    fn normalised(self) -> Equation {
        let mut normal = Equation { factors: BTreeMap::new(), total: 0 };
        normal.add(&self, self.factors.values().next().map_or(1, |factor| factor.signum()));
        normal
    }
}

struct Deriver<'a> {
    memberships: &'a Memberships,
    /// With a factor of 1 on every cell.
    cages: Vec<Equation>,
    cages_at: BTreeMap<Var, Vec<usize>>,
}

pub(super) fn implied_equations(
    stated: &[Equation],
    flat: &Flat,
    memberships: &Memberships,
    limits: &Limits,
) -> Result<Vec<Equation>, Stopped> {
    let mut deriver = Deriver { memberships, cages: Vec::new(), cages_at: BTreeMap::new() };
    stated.iter().for_each(|equation| deriver.add_cage(equation));
    let houses: Vec<Option<Equation>> = flat.parts.groups.iter().map(|group| house(group, flat)).collect();
    let mut found = BTreeSet::new();
    let mut steps = 0;
    for start in houses.iter().flatten().filter(|_| !deriver.cages.is_empty()) {
        limits.check()?;
        let mut region = start.clone();
        for _ in 0..MOST_HOUSES_JOINED {
            let [inner, rest] = [true, false].map(|whole_only| deriver.without_cages(&region, whole_only));
            let sticking_out = rest.factors.keys().filter(|cell| !region.factors.contains_key(cell));
            let touched: BTreeSet<usize> = sticking_out.flat_map(|&cell| memberships.of(cell)).copied().collect();
            found.extend(
                [inner, rest]
                    .into_iter()
                    .filter(|result| *result != region && deriver.cells(result).count() <= MOST_CELLS),
            );
            let apart = |house: &&Equation| house.factors.keys().all(|cell| !region.factors.contains_key(cell));
            let joined = touched.iter().filter_map(|&group| houses[group].as_ref()).filter(apart).map(|house| {
                steps += 1;
                let mut joined = region.clone();
                joined.add(house, 1);
                joined
            });
            let best = joined.min_by_key(|joined| deriver.cells(&deriver.without_cages(joined, false)).count());
            let Some(best) = best.filter(|_| steps < MOST_STEPS) else { break };
            region = best;
        }
    }
    let known: BTreeSet<Equation> =
        stated.iter().chain(houses.iter().flatten()).cloned().map(Equation::normalised).collect();
    let fresh: BTreeSet<Equation> =
        found.into_iter().map(Equation::normalised).filter(|result| !known.contains(result)).collect();
    let is_safe = |result: &Equation| {
        result.factors.iter().all(|(&variable, factor)| {
            factor.abs() <= 2 && flat.bounds(variable).0.abs() < 1 << 40 && flat.is_narrow(variable)
        })
    };
    Ok(fresh
        .into_iter()
        .filter(|result| (!result.factors.is_empty() || result.total != 0) && is_safe(result))
        .collect())
}

fn house(group: &[Var], flat: &Flat) -> Option<Equation> {
    let (base, union) = common_window(group, &flat.domains)?;
    let total = bits::ones(union).map(|bit| i128::from(base) + bit as i128).sum();
    (union.count_ones() as usize == group.len() && group.iter().all(|cell| cell.offset == 0))
        .then(|| Equation { factors: group.iter().map(|&cell| (cell, 1)).collect(), total })
}

impl Deriver<'_> {
    /// The variables that are in some all-different. The others are totals.
    fn cells<'e>(&'e self, equation: &'e Equation) -> impl Iterator<Item = Var> + 'e {
        equation.factors.keys().copied().filter(|&variable| !self.memberships.of(variable).is_empty())
    }

    fn add_cage(&mut self, equation: &Equation) {
        let cells: Vec<Var> = self.cells(equation).collect();
        let sign = equation.factors[&cells[0]];
        if cells.iter().all(|cell| equation.factors[cell] == sign) {
            let mut cage = Equation { factors: BTreeMap::new(), total: 0 };
            cage.add(equation, sign);
            cells.iter().for_each(|&cell| self.cages_at.entry(cell).or_default().push(self.cages.len()));
            self.cages.push(cage);
        }
    }

    /// Takes away the cages that lie wholly inside a region, or else mostly inside.
    fn without_cages(&self, region: &Equation, whole_only: bool) -> Equation {
        let mut rest = region.clone();
        let touching: BTreeSet<usize> =
            region.factors.keys().filter_map(|cell| self.cages_at.get(cell)).flatten().copied().collect();
        for cage in touching.into_iter().map(|number| &self.cages[number]) {
            let (size, inside) =
                (self.cells(cage).count(), self.cells(cage).filter(|cell| rest.factors.get(cell) == Some(&1)).count());
            if inside == size || !whole_only && inside * 2 > size {
                rest.add(cage, -1);
            }
        }
        rest
    }
}
