//! The sums that permutations and stated sums imply together: a killer sudoku's "rule of 45".
//!
//! A *house* is an all-different that uses up its values, so its total is known. Taking the stated
//! sums, or *cages*, away from one house or several leaves an equation over the few cells that
//! stick in or out. A long sum is likewise shortened by taking away houses that it nearly covers.
//! Two equations that share a side give a third.
//!
//! Each result is a linear combination of true equations, so whichever are picked, it is true.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::houses::{House, Houses};
use crate::constraints::{Linear, Term};
use crate::engine::{Domains, Limits, Stopped, Var};

/// Longer results prune too little to keep.
const MOST_CELLS: usize = 6;
const MOST_HOUSES_JOINED: usize = 6;
/// For each stated equation.
const DIFFERENCES_FOR_EACH: usize = 2;
/// Combinations tried, in all.
const MOST_STEPS: usize = 20_000;
/// With no larger factors and values than this, no combination comes near 64 bits.
const LARGEST_NUMBER: u64 = 1 << 24;

/// Its terms are in order of their variables, and the first factor is positive.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Equation {
    terms: Vec<Term>,
    total: i128,
}

impl Equation {
    fn new(mut terms: Vec<Term>, total: i128) -> Equation {
        terms.sort_unstable_by_key(|term| term.1);
        let sign = terms.first().map_or(1, |term| term.0.signum());
        terms.iter_mut().for_each(|term| term.0 *= sign);
        Equation { terms, total: total * i128::from(sign) }
    }

    fn of_house(house: &House<'_>) -> Equation {
        Equation::new(house.cells.iter().map(|&cell| (1, cell)).collect(), house.total())
    }
}

/// A linear combination under construction.
struct Combination {
    /// By variable.
    factors: Vec<i64>,
    /// Every variable that has a factor, and some that had one, perhaps twice.
    touched: Vec<Var>,
    total: i128,
}

impl Combination {
    fn add(&mut self, equation: &Equation, times: i64) {
        for &(factor, variable) in &equation.terms {
            self.touched.extend((self.factors[variable.slot()] == 0).then_some(variable));
            self.factors[variable.slot()] += times * factor;
        }
        self.total += i128::from(times) * equation.total;
    }

    fn factor(&self, variable: Var) -> i64 {
        self.factors[variable.slot()]
    }

    /// The terms and the total so far. It then starts again from nothing.
    fn take(&mut self) -> (Vec<Term>, i128) {
        let terms =
            self.touched.drain(..).map(|variable| (std::mem::take(&mut self.factors[variable.slot()]), variable));
        (terms.filter(|term| term.0 != 0).collect(), std::mem::take(&mut self.total))
    }
}

/// A stated sum with the same factor, 1 or -1, on every cell.
struct Cage<'a> {
    equation: &'a Equation,
    cells: Vec<Var>,
    sign: i64,
}

struct Deriver<'a> {
    houses: &'a Houses<'a>,
    /// By group.
    totals: Vec<Option<Equation>>,
    cages: Vec<Cage<'a>>,
    /// By variable.
    cages_at: Vec<Vec<usize>>,
}

pub(super) fn implied_equations<'a>(
    stated: impl Iterator<Item = &'a Linear>,
    houses: &Houses<'_>,
    domains: &Domains,
    limits: &Limits,
) -> Result<Vec<Linear>, Stopped> {
    let is_small = |&(factor, variable): &Term| {
        domains.extent(variable).is_narrow()
            && factor.unsigned_abs().max(domains.min(variable).unsigned_abs()) <= LARGEST_NUMBER
    };
    let is_safe = |equation: &Equation| equation.terms.iter().all(is_small);
    let stated: Vec<Equation> =
        stated.filter_map(|linear| Some(Equation::new(linear.terms.clone(), linear.total()?))).collect();
    let totals = (0..houses.groups.len()).map(|group| houses.house(group).map(Equation::of_house)).collect();
    let mut deriver =
        Deriver { houses, totals, cages: Vec::new(), cages_at: vec![Vec::new(); domains.variable_count()] };
    let mut sum = Combination { factors: vec![0; domains.variable_count()], touched: Vec::new(), total: 0 };
    let mut found = BTreeSet::new();
    for equation in &stated {
        limits.check()?;
        deriver.add_cage(equation);
        if is_safe(equation) {
            found.insert(deriver.without_houses(equation, &mut sum));
        }
    }
    let safe: Vec<Equation> = stated.iter().filter(|equation| is_safe(equation)).cloned().collect();
    found.extend(differences(safe, &mut sum));
    let mut steps = 0;
    for start in 0..houses.groups.len() {
        if deriver.totals[start].is_some() && !deriver.cages.is_empty() {
            limits.check()?;
            deriver.grow_region(start, &mut sum, &mut steps, &mut found);
        }
    }
    for known in stated.iter().chain(deriver.totals.iter().flatten()) {
        found.remove(known);
    }
    found.retain(|result| (!result.terms.is_empty() || result.total != 0) && is_safe(result));
    Ok(found.into_iter().map(|result| Linear::equation(result.terms, result.total)).collect())
}

/// What is left of two equations that share a side, such as `c + d == e` from `a + b == c + d`
/// and `a + b == e`, where that is no longer than the longer of them.
fn differences(mut known: Vec<Equation>, sum: &mut Combination) -> Vec<Equation> {
    known.retain(|equation| equation.terms.iter().all(|term| term.0.abs() == 1));
    let (stated, mut steps) = (known.len(), 0);
    let mut seen: BTreeSet<Equation> = known.iter().cloned().collect();
    let mut equations_at: FxHashMap<Var, Vec<usize>> = FxHashMap::default();
    for number in 0..stated * (1 + DIFFERENCES_FOR_EACH) {
        let Some(equation) = known.get(number).cloned() else { break };
        let mut earlier: Vec<usize> = Vec::new();
        for term in &equation.terms {
            let list = equations_at.entry(term.1).or_default();
            earlier.extend_from_slice(list);
            list.push(number);
        }
        steps += earlier.len();
        if steps > MOST_STEPS {
            break;
        }
        earlier.sort_unstable();
        for other in earlier.chunk_by(usize::eq).filter(|shared| shared.len() > 1).map(|shared| shared[0]) {
            for sign in [1, -1] {
                sum.add(&equation, 1);
                sum.add(&known[other], sign);
                let (terms, total) = sum.take();
                let is_short = terms.len() <= equation.terms.len().max(known[other].terms.len());
                if is_short && terms.iter().all(|term| term.0.abs() == 1) {
                    let difference = Equation::new(terms, total);
                    known.extend(seen.insert(difference.clone()).then_some(difference));
                }
            }
        }
    }
    known.into_iter().skip(stated).take(stated * DIFFERENCES_FOR_EACH).collect()
}

impl<'a> Deriver<'a> {
    /// The variables that are in some all-different. The others are totals.
    fn cells<'t>(&'t self, terms: &'t [Term]) -> impl Iterator<Item = Term> + 't {
        terms.iter().copied().filter(|term| !self.houses.groups_of(term.1).is_empty())
    }

    fn add_cage(&mut self, equation: &'a Equation) {
        let (signs, cells): (Vec<i64>, Vec<Var>) = self.cells(&equation.terms).unzip();
        if equation.terms.iter().all(|term| term.0.abs() == 1) && signs.iter().all(|&sign| sign == signs[0]) {
            cells.iter().for_each(|cell| self.cages_at[cell.slot()].push(self.cages.len()));
            self.cages.push(Cage { equation, cells, sign: signs[0] });
        }
    }

    /// The houses that some variables are in, each once.
    fn houses_around(&self, variables: impl Iterator<Item = Var>) -> Vec<&Equation> {
        let mut groups: Vec<usize> = variables.flat_map(|variable| self.houses.groups_of(variable)).copied().collect();
        groups.sort_unstable();
        groups.dedup();
        groups.into_iter().filter_map(|group| self.totals[group].as_ref()).collect()
    }

    /// Takes away or adds the house that shortens an equation the most, while there is one.
    fn without_houses(&self, equation: &Equation, sum: &mut Combination) -> Equation {
        sum.add(equation, 1);
        let around = self.houses_around(equation.terms.iter().map(|term| term.1));
        loop {
            let gain = |house: &Equation, sign: i64| -> i64 {
                let factors = house.terms.iter().map(|term| sum.factor(term.1));
                factors.map(|factor| i64::from(factor == sign) - i64::from(factor == 0)).sum()
            };
            let options = around.iter().flat_map(|&house| [1, -1].map(|sign| (gain(house, sign), house, sign)));
            match options.max_by_key(|option| option.0) {
                Some((gain, house, sign)) if gain > 0 => sum.add(house, -sign),
                _ => break,
            }
        }
        let (terms, total) = sum.take();
        Equation::new(terms, total)
    }

    /// Joins to one house, each time, the one that leaves the fewest cells sticking in or out.
    fn grow_region(&self, start: usize, sum: &mut Combination, steps: &mut usize, found: &mut BTreeSet<Equation>) {
        let mut region: Vec<&Equation> = self.totals[start].iter().collect();
        let mut inside = BTreeSet::new();
        while region.len() <= MOST_HOUSES_JOINED {
            inside.extend(region[region.len() - 1].terms.iter().map(|term| term.1));
            let [inner, rest] = [true, false].map(|whole_only| self.without_cages(&region, whole_only, sum));
            let mut next = self.houses_around(rest.0.iter().map(|term| term.1).filter(|cell| !inside.contains(cell)));
            for (terms, total) in [inner, rest] {
                if self.cells(&terms).count() <= MOST_CELLS {
                    found.insert(Equation::new(terms, total));
                }
            }
            next.retain(|house| house.terms.iter().all(|term| !inside.contains(&term.1)));
            *steps += next.len();
            if *steps > MOST_STEPS {
                return;
            }
            let length_with = |house: &&Equation| {
                let joined = [&region[..], &[house]].concat();
                self.cells(&self.without_cages(&joined, false, sum).0).count()
            };
            let Some(best) = next.into_iter().min_by_key(length_with) else { return };
            region.push(best);
        }
    }

    /// Adds up some houses, and takes away the cages that lie wholly inside, or else mostly inside.
    fn without_cages(&self, region: &[&Equation], whole_only: bool, sum: &mut Combination) -> (Vec<Term>, i128) {
        region.iter().for_each(|house| sum.add(house, 1));
        for place in 0..sum.touched.len() {
            let cell = sum.touched[place];
            for cage in self.cages_at[cell.slot()].iter().map(|&number| &self.cages[number]) {
                if sum.factor(cell) != 1 {
                    break;
                }
                let inside = cage.cells.iter().filter(|&&cell| sum.factor(cell) == 1).count();
                if inside == cage.cells.len() || !whole_only && inside * 2 > cage.cells.len() {
                    sum.add(cage.equation, -cage.sign);
                }
            }
        }
        sum.take()
    }
}
