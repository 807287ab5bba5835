//! Finds counts of comparisons with one pivot, such as `count(lex_lt(line, mine) for line in lines)`
//! or `count(x == 3 for x in cells)`.

use std::any::Any;
use std::sync::Arc;

use crate::compile::houses::Houses;
use crate::constraints::Lex;
use crate::constraints::filter::{Clique, Filter, MOST_VALUES, Orderings, Rule, Tally};
use crate::engine::{Domains, Var};
use crate::model::{Expr, Kind};

/// How many of some lists compare with a pivot in one of the `counted` ways.
pub(super) struct Count {
    pub lists: Vec<Vec<Var>>,
    pub pivot: Vec<Var>,
    counted: Orderings,
    /// A bit for each count that is allowed.
    counts: u64,
}

/// Two lists, and the ways in which the first may compare with the second.
type Comparison = ([Vec<Var>; 2], Orderings);

impl Count {
    /// The count that a condition states, if it is one and its values fit in a word.
    pub fn of(condition: &Expr, view_of: &dyn Fn(usize) -> Var, domains: &Domains) -> Option<Count> {
        let Kind::Member(sum, allowed) = condition.kind() else { return None };
        let Kind::Linear { factors, operands, constant } = sum.kind() else { return None };
        if !(2..=Tally::MOST_LISTS).contains(&operands.len()) || factors.iter().any(|&factor| factor != 1) {
            return None;
        }
        let comparisons: Vec<Comparison> =
            operands.iter().map(|operand| comparison(operand, view_of)).collect::<Option<_>>()?;
        let (first, counted) = &comparisons[0];
        let is_pivot =
            |&side: &usize| comparisons.iter().all(|other| other.0[side] == first[side] && other.1 == *counted);
        let side = [1, 0].into_iter().find(is_pivot)?;
        let count = Count {
            lists: comparisons.iter().map(|(lists, _)| lists[1 - side].clone()).collect(),
            pivot: first[side].clone(),
            counted: if side == 1 { *counted } else { counted.mirrored() },
            counts: (0..=operands.len())
                .fold(0, |all, count| all | u64::from(allowed.contains(constant + count as i64)) << count),
        };
        let base = count.base(domains);
        let fits = count.variables().all(|variable| domains.max(variable).abs_diff(base) < MOST_VALUES as u64);
        (fits && !count.pivot.is_empty()).then_some(count)
    }

    pub fn variables(&self) -> impl Iterator<Item = Var> + '_ {
        self.lists.iter().flatten().chain(&self.pivot).copied()
    }

    fn base(&self, domains: &Domains) -> i64 {
        self.variables().map(|variable| domains.min(variable)).min().unwrap_or(0)
    }

    pub fn filter(&self, houses: &Houses<'_>, domains: &Domains) -> Filter {
        let mut variables: Vec<Var> = self.variables().collect();
        variables.sort_unstable();
        variables.dedup();
        let places = |list: &[Var]| list.iter().map(|cell| variables.partition_point(|other| other < cell)).collect();
        let (base, firsts) = (self.base(domains), Vec::from_iter(self.lists.iter().map(|list| list[0])));
        let clique = |members: Vec<usize>| {
            let values = members.iter().fold(0, |all, &member| all | domains.bits(firsts[member], base));
            Clique {
                permutes: if members.len() > 1 && values.count_ones() as usize == members.len() { values } else { 0 },
                lists: members.into_iter().map(|member| places(&self.lists[member])).collect(),
            }
        };
        let cliques = houses.partition(&firsts).into_iter().map(clique).collect();
        let tally = Tally { pivot: places(&self.pivot), cliques, counted: self.counted, counts: self.counts };
        Filter {
            cells: variables.iter().map(|&variable| (variable, base)).collect(),
            rule: Rule::Tally(Arc::new(tally)),
        }
    }
}

fn comparison(condition: &Expr, view_of: &dyn Fn(usize) -> Var) -> Option<Comparison> {
    let cell = |expr: &Expr| match expr.as_constant() {
        Some(value) => Var::ZERO.shifted(value),
        None => expr.as_variable().map(view_of),
    };
    match condition.kind() {
        Kind::Not(inner) => comparison(inner, view_of).map(|(lists, orderings)| (lists, orderings.opposite())),
        Kind::Holds(constraint, arguments) => {
            let Lex { strict } = (&**constraint as &dyn Any).downcast_ref()?;
            let side = |first: usize| arguments.iter().skip(first).step_by(2).map(cell).collect::<Option<_>>();
            Some(([side(0)?, side(1)?], Orderings::LESS | Orderings::EQUAL.when(!strict)))
        }
        Kind::All(parts) => {
            let mut lists = [Vec::new(), Vec::new()];
            for part in parts {
                let ([one, other], Orderings::EQUAL) = comparison(part, view_of)? else { return None };
                lists[0].extend(one);
                lists[1].extend(other);
            }
            Some((lists, Orderings::EQUAL))
        }
        Kind::Member(operand, set) => {
            let (one, other, point) = match operand.kind() {
                Kind::Linear { factors, operands, constant: 0 } if factors[..] == [1, -1] => {
                    (cell(&operands[0])?, cell(&operands[1])?, 0)
                }
                _ => {
                    let (value, _) = set.bounds()?;
                    (cell(operand)?, Var::ZERO.shifted(value)?, value)
                }
            };
            let parts = [
                (Orderings::LESS, i64::MIN, point - 1),
                (Orderings::EQUAL, point, point),
                (Orderings::GREATER, point + 1, i64::MAX),
            ];
            let is_clean = parts.iter().all(|&(_, low, high)| set.covers(low, high) || !set.meets(low, high));
            let [less, equal, greater] = parts.map(|(ordering, low, high)| ordering.when(set.meets(low, high)));
            is_clean.then(|| ([vec![one], vec![other]], less | equal | greater))
        }
        _ => None,
    }
}
