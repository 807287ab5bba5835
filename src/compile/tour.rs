//! Finds a travelling salesman in a model: a circuit, and an objective that charges for its arcs.

use rustc_hash::FxHashMap;

use super::flat::Flat;
use super::objective::Objective;
use crate::constraints::range_of;
use crate::engine::{Domains, Var};

const CITIES: std::ops::RangeInclusive<usize> = 8..=2000;
/// With arcs below this, scaled sums of them fit in 64 bits.
const LARGEST_COST: i128 = 1 << 34;

/// The objective is at least the cost of the circuit's arcs, plus `rest`.
pub(crate) struct Tour {
    pub successors: Vec<Var>,
    /// Row by row; `None` for an arc that cannot be taken.
    pub costs: Vec<Option<i64>>,
    pub rest: i128,
}

impl Tour {
    pub(super) fn find(flat: &Flat, objective: &Objective) -> Option<Tour> {
        let successors = flat
            .circuits
            .iter()
            .filter(|circuit| CITIES.contains(&circuit.len()))
            .max_by_key(|circuit| circuit.len())?;
        let (count, domains) = (successors.len(), &flat.domains);
        let cities: FxHashMap<u32, usize> =
            successors.iter().enumerate().map(|(city, next)| (next.index, city)).collect();
        let lookups = flat.lookups.iter().filter(|(_, arguments)| cities.contains_key(&arguments[0].index));
        let lookups: FxHashMap<u32, _> = lookups.map(|lookup| (lookup.0.index, lookup)).collect();
        let (mut costs, mut others) = (vec![0i128; count * count], Vec::new());
        for &(factor, term) in objective.terms.iter() {
            let mut charge = |source: u32, amount: &dyn Fn(i64) -> i128| {
                let from = cities[&source];
                (0..count).for_each(|to| costs[from * count + to] += amount(successors[from].inward(to as i64)));
            };
            match (lookups.get(&term.index), flat.indicators.get(&term.index)) {
                _ if domains.is_fixed(term) => others.push((factor, term)),
                (Some((result, arguments)), _) => charge(arguments[0].index, &|stored| {
                    let item =
                        arguments[1 + arguments[0].outward(stored).clamp(0, arguments.len() as i64 - 2) as usize];
                    range_of([(factor, item)], domains).0 - i128::from(factor) * i128::from(result.offset)
                }),
                (_, Some(&atom)) if cities.contains_key(&atom.index) => {
                    charge(atom.index, &|stored| if domains.admits(atom, stored) { factor.into() } else { 0 });
                }
                _ => others.push((factor, term)),
            }
        }
        let is_suitable = others.len() < objective.terms.len() && costs.iter().all(|cost| cost.abs() < LARGEST_COST);
        is_suitable.then(|| Tour {
            successors: successors.clone(),
            costs: possible_arcs(&costs, successors, domains),
            rest: objective.constant + range_of(others, domains).0,
        })
    }
}

fn possible_arcs(costs: &[i128], successors: &[Var], domains: &Domains) -> Vec<Option<i64>> {
    let arc = |(place, &cost): (usize, &i128)| {
        let (from, to) = (place / successors.len(), place % successors.len());
        (from != to && domains.contains(successors[from], to as i64)).then_some(cost as i64)
    };
    costs.iter().enumerate().map(arc).collect()
}
