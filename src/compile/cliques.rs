//! Finds all-differents among pairs that differ.
//!
//! It is a greedy clique cover of the graph of disequalities, cut off after a fixed number of steps.

use rustc_hash::FxHashSet;

use super::flat::Flat;
use crate::engine::{Limits, Stopped, Var};
use crate::model::ValueSet;

/// Neighbours looked at, in all.
const MOST_STEPS: usize = 20_000_000;

/// Grows each pair that no group covers yet into a clique, and keeps the cliques that say more
/// than their pairs: those that nearly use up their values, and all where there are sums to inform.
pub(super) fn find_all_differents(flat: &mut Flat, limits: &Limits) -> Result<(), Stopped> {
    let is_plain = |&(_, other): &(Var, Var)| other.offset == 0;
    let edges: Vec<(u32, u32)> =
        flat.parts.pairs.iter().filter(|pair| is_plain(pair)).map(|(one, other)| (one.index, other.index)).collect();
    if edges.len() < 3 {
        return Ok(());
    }
    let mut neighbours = vec![Vec::new(); flat.domains.variable_count()];
    for &(one, other) in &edges {
        neighbours[one as usize].push(other);
        neighbours[other as usize].push(one);
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    let (mut tried, mut covered, mut steps) = (FxHashSet::default(), FxHashSet::default(), 0);
    for (one, other) in edges {
        if steps > MOST_STEPS || tried.contains(&(one, other)) {
            continue;
        }
        limits.check()?;
        let clique = grow(&neighbours, one, other, &mut steps);
        let members: Vec<Var> = clique.iter().copied().map(Var::plain).collect();
        let values = ValueSet::from_ranges(members.iter().map(|&member| flat.bounds(member))).size();
        let pairs = || {
            clique
                .iter()
                .flat_map(|&one| clique.iter().map(move |&other| (one, other)))
                .filter(|(one, other)| one < other)
        };
        tried.extend(pairs());
        if clique.len() > 2 && (clique.len() as u64 * 2 > values || !flat.parts.linears.is_empty()) {
            covered.extend(pairs());
            flat.add_group(members);
        }
    }
    flat.parts.pairs.retain(|pair| !is_plain(pair) || !covered.contains(&(pair.0.index, pair.1.index)));
    Ok(())
}

/// Adds, each time, the common neighbour with the most neighbours of its own.
fn grow(neighbours: &[Vec<u32>], one: u32, other: u32, steps: &mut usize) -> Vec<u32> {
    let mut clique = vec![one];
    let mut candidates = neighbours[one as usize].clone();
    let mut next = Some(other);
    while let Some(member) = next {
        clique.push(member);
        *steps += candidates.len();
        candidates.retain(|candidate| neighbours[member as usize].binary_search(candidate).is_ok());
        next = candidates.iter().rev().copied().max_by_key(|&candidate| neighbours[candidate as usize].len());
    }
    clique.sort_unstable();
    clique
}
