//! Makes sums aware of the all-differents over their cells.

use rustc_hash::FxHashMap;

use super::flat::Flat;
use super::implied_sums::{Equation, implied_equations};
use crate::constraints::{DistinctSum, Linear, Term};
use crate::engine::{Atom, Limits, Propagator, Stopped, Var, bits};

const MOST_CELLS: usize = 64;

/// The groups that each narrow variable is in without an offset.
pub(super) struct Memberships(Vec<Vec<usize>>);

impl Memberships {
    pub fn of(&self, variable: Var) -> &[usize] {
        self.0.get(variable.slot()).map_or(&[], Vec::as_slice)
    }

    fn differ(&self, one: Var, other: Var) -> bool {
        one != other && self.of(one).iter().any(|group| self.of(other).contains(group))
    }
}

pub(super) fn strengthen(flat: &mut Flat, limits: &Limits) -> Result<(), Stopped> {
    if flat.parts.groups.is_empty() || flat.parts.linears.is_empty() && flat.short_sums.is_empty() {
        return Ok(());
    }
    let mut memberships = Memberships(vec![Vec::new(); flat.domains.variable_count()]);
    for (number, group) in flat.parts.groups.iter().enumerate() {
        let members = group.iter().filter(|member| member.offset == 0 && flat.is_narrow(**member));
        members.for_each(|member| memberships.0[member.slot()].push(number));
    }
    let is_relevant = |linear: &&Linear| {
        linear.guard == Atom::TRUE
            && linear.terms.len() <= MOST_CELLS
            && linear.terms.iter().any(|term| !memberships.of(term.1).is_empty())
    };
    let stated: Vec<Linear> = flat.parts.linears.iter().filter(is_relevant).cloned().collect();
    let equations: Vec<Equation> =
        stated.iter().chain(flat.short_sums.iter().filter(is_relevant)).filter_map(Equation::of).collect();
    let implied = implied_equations(&equations, flat, &memberships, limits)?;
    let mut awareness = Awareness { flat, memberships, sums: FxHashMap::default() };
    for linear in stated {
        limits.check()?;
        awareness.inform(&linear);
    }
    for linear in implied.into_iter().map(Equation::into_linear) {
        limits.check()?;
        if !awareness.inform(&linear) {
            awareness.add(linear);
        }
    }
    Ok(())
}

struct Awareness<'a> {
    flat: &'a mut Flat,
    memberships: Memberships,
    /// The variable for the sum of some cells that all differ.
    sums: FxHashMap<Vec<Var>, Option<Var>>,
}

impl Awareness<'_> {
    /// States the sum again, with each set of differing cells of one factor as a single term.
    /// False if that says nothing new.
    fn inform(&mut self, linear: &Linear) -> bool {
        let sets = self.partition(&linear.terms);
        let total = match (&sets[..], linear.total().and_then(|total| i32::try_from(total).ok())) {
            ([(sign @ (1 | -1), _)], Some(total)) => Some(self.flat.constant(sign * i64::from(total))),
            ([(sign @ (1 | -1), _), (opposite, rest)], Some(total)) if rest.len() == 1 && sign + opposite == 0 => {
                rest[0].shifted(sign * i64::from(total))
            }
            _ => None,
        };
        if let Some(total) = total {
            return (sets[0].1.len() > 2 || sets.len() == 1) && self.add_distinct_sum(&sets[0].1, total);
        }
        let mut terms = Vec::new();
        for (factor, cells) in sets {
            match self.sum_of(&cells).filter(|_| factor.abs() < 1 << 20) {
                Some(sum) => terms.push((factor, sum)),
                None => terms.extend(cells.into_iter().map(|cell| (factor, cell))),
            }
        }
        (terms.len() < linear.terms.len()).then(|| self.add(Linear { terms, ..linear.clone() })).is_some()
    }

    fn add(&mut self, propagator: impl Propagator + 'static) {
        self.flat.implied.push(Box::new(propagator));
    }

    /// Sets of differing cells with one factor, largest first.
    fn partition(&self, terms: &[Term]) -> Vec<(i64, Vec<Var>)> {
        let mut left = terms.to_vec();
        let mut sets = Vec::new();
        while !left.is_empty() {
            let grow = |&(factor, seed): &Term| {
                let mut cells = vec![seed];
                for &(_, cell) in left.iter().filter(|term| term.0 == factor) {
                    if cells.iter().all(|&member| self.memberships.differ(member, cell)) {
                        cells.push(cell);
                    }
                }
                cells.sort_unstable();
                (factor, cells)
            };
            let Some(largest) = left.iter().take(8).map(grow).max_by_key(|(_, cells)| cells.len()) else { break };
            left.retain(|(_, cell)| !largest.1.contains(cell));
            sets.push(largest);
        }
        sets
    }

    fn sum_of(&mut self, cells: &[Var]) -> Option<Var> {
        if let Some(&known) = self.sums.get(cells) {
            return known;
        }
        let window = crate::constraints::common_window(cells, &self.flat.domains);
        let sum = window
            .filter(|&(base, union)| {
                cells.len() > 1 && base.abs() < 1 << 20 && union.count_ones() as usize >= cells.len()
            })
            .map(|(base, union)| {
                let values: Vec<i64> = bits::ones(union).map(|bit| base + bit as i64).collect();
                let sum = self.flat.domains.add_variable(
                    values[..cells.len()].iter().sum(),
                    values[values.len() - cells.len()..].iter().sum(),
                );
                if !self.add_distinct_sum(cells, sum) {
                    self.add(Linear::equation(cells.iter().map(|&cell| (1, cell)).chain([(-1, sum)]).collect(), 0));
                }
                sum
            });
        self.sums.insert(cells.to_vec(), sum);
        sum
    }

    /// False if the values are too many or too far apart.
    fn add_distinct_sum(&mut self, cells: &[Var], total: Var) -> bool {
        let around = self.memberships.of(cells[0]).iter().flat_map(|&group| &self.flat.parts.groups[group]).copied();
        let mut outsiders: Vec<Var> = around
            .filter(|&other| other.offset == 0 && cells.iter().all(|&cell| self.memberships.differ(cell, other)))
            .collect();
        outsiders.sort_unstable();
        outsiders.dedup();
        let propagator = DistinctSum::new(cells.to_vec(), total, outsiders, &self.flat.domains);
        propagator.map(|propagator| self.add(propagator)).is_some()
    }
}
