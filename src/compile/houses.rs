//! Which variables are known to differ, from the all-differents that they are in.

use crate::constraints::common_window;
use crate::constraints::filter::{Filter, FilterPropagator};
use crate::engine::{Domains, Var, bits};

/// An all-different that uses up its values.
pub(super) struct House<'a> {
    pub cells: &'a [Var],
    pub base: i64,
    pub values: u64,
}

impl House<'_> {
    pub fn total(&self) -> i128 {
        bits::ones(self.values).map(|bit| i128::from(self.base) + bit as i128).sum()
    }
}

/// Only narrow variables without an offset take part.
pub(super) struct Houses<'a> {
    pub groups: &'a [Vec<Var>],
    /// By group.
    houses: Vec<Option<House<'a>>>,
    /// By variable, the groups that it is in, ascending.
    memberships: Vec<Vec<usize>>,
}

impl<'a> Houses<'a> {
    pub fn new(groups: &'a [Vec<Var>], domains: &Domains) -> Houses<'a> {
        let takes_part = |member: &Var| member.offset == 0 && domains.extent(*member).is_narrow();
        let mut memberships = vec![Vec::new(); domains.variable_count()];
        for (number, group) in groups.iter().enumerate() {
            group.iter().filter(|member| takes_part(member)).for_each(|member| memberships[member.slot()].push(number));
        }
        let house = |cells: &'a Vec<Var>| {
            let (base, values) = common_window(cells, domains)?;
            let is_house = values.count_ones() as usize == cells.len() && cells.iter().all(takes_part);
            is_house.then_some(House { cells, base, values })
        };
        Houses { groups, houses: groups.iter().map(house).collect(), memberships }
    }

    pub fn groups_of(&self, variable: Var) -> &[usize] {
        if variable.offset == 0 { &self.memberships[variable.slot()] } else { &[] }
    }

    /// The group with this number, if it is a house.
    pub fn house(&self, group: usize) -> Option<&House<'a>> {
        self.houses[group].as_ref()
    }

    pub fn differ(&self, one: Var, other: Var) -> bool {
        one != other && self.groups_of(one).iter().any(|group| self.groups_of(other).contains(group))
    }

    /// Splits some variables into cliques that all differ, as their places in the list. Each clique
    /// begins as the most that one group has left, so the large ones come first.
    pub fn partition(&self, variables: &[Var]) -> Vec<Vec<usize>> {
        let (mut left, mut cliques) = (Vec::from_iter(0..variables.len()), Vec::new());
        let mut groups = Vec::new();
        while !left.is_empty() {
            groups.clear();
            groups.extend(left.iter().flat_map(|&place| self.groups_of(variables[place])).copied());
            groups.sort_unstable();
            let fullest = groups.chunk_by(usize::eq).rev().max_by_key(|run| run.len()).map(|run| run[0]);
            let mut clique: Vec<usize> = Vec::new();
            for in_fullest_only in [true, false] {
                left.retain(|&place| {
                    let is_inside = || fullest.is_some_and(|group| self.groups_of(variables[place]).contains(&group));
                    let joins = (!in_fullest_only || is_inside())
                        && clique.iter().all(|&member| self.differ(variables[member], variables[place]));
                    clique.extend(joins.then_some(place));
                    !joins
                });
            }
            cliques.push(clique);
        }
        cliques
    }

    /// The filter for the general engine, with the variables that lose the values that it requires.
    pub fn propagator(&self, filter: Filter) -> FilterPropagator {
        let cells = &filter.cells[filter.distinct_cells()];
        let groups = if cells.len() > 1 { self.groups_of(cells[0].0) } else { &[] };
        let around = groups.iter().flat_map(|&group| &self.groups[group]).copied();
        let mut outsiders: Vec<Var> =
            around.filter(|&other| cells.iter().all(|cell| self.differ(cell.0, other))).collect();
        outsiders.sort_unstable();
        outsiders.dedup();
        FilterPropagator::new(filter, outsiders)
    }
}
