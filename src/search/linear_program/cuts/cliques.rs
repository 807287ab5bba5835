//! Cuts from literals of which at most one can hold (Atamtürk, Nemhauser and Savelsbergh, "Conflict graphs
//! in solving integer programming problems", 2000).
//!
//! Such a clique adds up to at most 1. And if each of its literals moves a column by some step, the
//! column moves by at least the sum of the steps times the literals, which is an implied-bound cut.

use std::collections::BTreeMap;

use super::probing::{Distance, Prober};
use crate::engine::{Engine, Stopped};
use crate::search::linear_program::program::{Program, Sum};
use crate::search::linear_program::simplex::Simplex;

/// A literal with less than this is taken for false.
const LEAST_VALUE: f64 = 0.01;
const LEAST_VIOLATION: f64 = 0.02;
/// The work of noting one effect of a probe.
const EFFECT_WORK: u64 = 8;
/// A clique is grown from this many of the heaviest literals that move one column.
const STARTS: usize = 4;

/// Sums that are at most 0. Probing, growing cliques and lifting them each get about this `budget` of work.
pub(super) fn separate(
    prober: &mut Prober,
    program: &Program,
    simplex: &mut Simplex,
    engine: &mut Engine,
    budget: u64,
) -> Result<Vec<Sum>, Stopped> {
    let mut movers = BTreeMap::<Distance, Vec<(Distance, u64)>>::new();
    let until = engine.work() + simplex.work + budget;
    for literal in in_solution(prober, program, simplex) {
        if engine.work() + simplex.work < until {
            prober.probe(literal, engine)?;
        }
        simplex.work += EFFECT_WORK * prober.effects(literal).len() as u64;
        for &(moved, step) in prober.effects(literal).iter().filter(|effect| effect.0.column != literal.column) {
            movers.entry(moved).or_default().push((literal, step));
        }
    }
    let (mut cuts, mut until) = (Vec::new(), simplex.work + budget);
    let mut lifting_budget = budget;
    for (moved, mut movers) in movers {
        if simplex.work >= until {
            break;
        }
        let weight = |&(literal, step): &(Distance, u64)| prober.value(literal, simplex) * step as f64;
        let enough = prober.value(moved, simplex) + LEAST_VIOLATION;
        if movers.iter().map(weight).sum::<f64>() <= enough {
            continue;
        }
        movers.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
        let mut cliques = (0..movers.len().min(STARTS)).map(|start| grow(start, &movers, prober));
        let found = cliques.find(|clique| clique.iter().map(weight).sum::<f64>() > enough);
        simplex.work += prober.take_work();
        let Some(mut clique) = found else { continue };
        if prober.is_literal(moved) {
            lifting_budget = lifting_budget.saturating_sub(lift(&mut clique, !moved, prober, engine, lifting_budget)?);
            let work = prober.take_work();
            (simplex.work, until) = (simplex.work + work, until + work);
        }
        let mut cut = Sum::default();
        prober.add_term(&mut cut, -1, moved);
        clique.into_iter().for_each(|(literal, step)| prober.add_term(&mut cut, step.into(), literal));
        cuts.push(cut);
    }
    Ok(cuts)
}

/// The literals that are partly true, and then the columns that are at their tops.
fn in_solution(prober: &Prober, program: &Program, simplex: &Simplex) -> Vec<Distance> {
    let all = (0..program.columns.len()).map(|column| Distance { column, from_top: false });
    let positive = all.filter(|&literal| prober.is_literal(literal) && prober.value(literal, simplex) > LEAST_VALUE);
    let (fractional, whole): (Vec<_>, Vec<_>) =
        positive.partition(|&literal| prober.value(!literal, simplex) > LEAST_VALUE);
    fractional.into_iter().flat_map(|literal| [literal, !literal]).chain(whole).collect()
}

fn exclude(prober: &Prober, one: Distance, other: Distance) -> bool {
    one == !other || prober.rules_out(one, other) || prober.rules_out(other, one)
}

/// Takes each candidate that excludes all those taken.
fn grow(start: usize, candidates: &[(Distance, u64)], prober: &Prober) -> Vec<(Distance, u64)> {
    let mut clique = vec![candidates[start]];
    for &candidate in candidates {
        if clique.iter().all(|member| member.0 != candidate.0 && exclude(prober, member.0, candidate.0)) {
            clique.push(candidate);
        }
    }
    clique
}

/// Adds literals that exclude `outsider` and all of the clique, whatever their values. Gives the work that it took.
fn lift(
    clique: &mut Vec<(Distance, u64)>,
    outsider: Distance,
    prober: &mut Prober,
    engine: &mut Engine,
    budget: u64,
) -> Result<u64, Stopped> {
    if budget == 0 {
        return Ok(0);
    }
    let before = engine.work();
    let ruled_out = prober.effects(clique[0].0).iter().map(|effect| !effect.0);
    let candidates: Vec<Distance> = ruled_out.filter(|&candidate| prober.is_literal(candidate)).collect();
    for candidate in candidates {
        if engine.work() - before + prober.work() >= budget {
            break;
        }
        let members = || clique.iter().map(|member| member.0).chain([outsider]);
        if members().any(|member| member.column == candidate.column) {
            continue;
        }
        let is_likely = members().filter(|&member| !exclude(prober, member, candidate)).nth(1).is_none();
        if is_likely {
            prober.probe(candidate, engine)?;
        }
        if is_likely && members().all(|member| exclude(prober, member, candidate)) {
            clique.push((candidate, 1));
        }
    }
    Ok(engine.work() - before + prober.work())
}
