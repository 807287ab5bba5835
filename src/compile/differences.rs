//! Reasons about inequalities between two variables as a graph. Propagating them one at a time
//! would creep round an impossible cycle for as long as the domains are wide, and along a chain
//! for the square of its length.

use std::collections::VecDeque;

use super::flat::Flat;
use crate::constraints::{Linear, range_of};
use crate::engine::{Atom, Limits, Stopped, Var};

/// Arcs relaxed in the hunt for a cycle, in all.
const MOST_STEPS: usize = 20_000_000;

/// For each variable `x`, the pairs `(y, gap)` with `x + gap <= y`.
type Arcs = Vec<Vec<(usize, i128)>>;

pub(super) fn settle(flat: &mut Flat, limits: &Limits) -> Result<(), Stopped> {
    let found: Vec<_> = flat
        .parts
        .linears
        .iter()
        .filter(|linear| linear.guard == Atom::TRUE)
        .flat_map(|linear| arcs_of(linear, flat))
        .collect();
    if found.is_empty() {
        return Ok(());
    }
    let mut arcs: Arcs = vec![Vec::new(); flat.domains.variable_count()];
    let mut waiting = vec![0; arcs.len()];
    for (from, to, gap) in found {
        arcs[from].push((to, gap));
        waiting[to] += 1;
    }
    let mut order: Vec<usize> = (0..arcs.len()).filter(|&node| waiting[node] == 0).collect();
    let mut done = 0;
    let variable = |node: usize| Var::plain(node as u32);
    let saturated = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    while let Some(&from) = order.get(done) {
        done += 1;
        for &(to, gap) in &arcs[from] {
            let least = saturated(i128::from(flat.domains.min(variable(from))) + gap);
            flat.add_clause([flat.domains.at_least(variable(to), least)]);
            waiting[to] -= 1;
            order.extend((waiting[to] == 0).then_some(to));
        }
    }
    for &from in order.iter().rev() {
        for &(to, gap) in &arcs[from] {
            let most = saturated(i128::from(flat.domains.max(variable(to))) - gap);
            flat.add_clause([flat.domains.at_most(variable(from), most)]);
        }
    }
    if has_rising_cycle(&arcs, (0..arcs.len()).filter(|&node| waiting[node] > 0).collect(), limits)? {
        flat.refute();
    }
    Ok(())
}

/// Relates the widest term that is added and the widest that is subtracted, if their factors are
/// equal, with the other terms at their most lenient.
fn arcs_of(linear: &Linear, flat: &Flat) -> Vec<(usize, usize, i128)> {
    let width = |variable: Var| flat.domains.max(variable).abs_diff(flat.domains.min(variable));
    let widest = |sign: i64| {
        linear.terms.iter().copied().filter(|term| term.0.signum() == sign).max_by_key(|term| width(term.1))
    };
    let Some(((factor, plus), (_, minus))) = widest(1).zip(widest(-1)).filter(|(plus, minus)| plus.0 == -minus.0)
    else {
        return Vec::new();
    };
    let others = linear.terms.iter().copied().filter(|term| term.1 != plus && term.1 != minus);
    let (least, most) = range_of(others, &flat.domains);
    let upper = linear.high.map(|high| (plus.slot(), minus.slot(), -(high - least).div_euclid(factor.into())));
    let lower = linear.low.map(|low| (minus.slot(), plus.slot(), -(most - low).div_euclid(factor.into())));
    upper.into_iter().chain(lower).collect()
}

/// Longest paths by Bellman and Ford. A path with more arcs than there are nodes has gone round a
/// cycle whose gaps add up to more than 0.
fn has_rising_cycle(arcs: &Arcs, mut queue: VecDeque<usize>, limits: &Limits) -> Result<bool, Stopped> {
    let node_count = queue.len();
    let mut paths = vec![(0i128, 0); arcs.len()];
    let mut queued = vec![true; arcs.len()];
    let mut steps = 0;
    while let Some(from) = queue.pop_front()
        && steps < MOST_STEPS
    {
        queued[from] = false;
        for &(to, gap) in &arcs[from] {
            steps += 1;
            if steps % 4096 == 0 {
                limits.check()?;
            }
            let longer = (paths[from].0 + gap, paths[from].1 + 1);
            if longer.0 > paths[to].0 {
                if longer.1 >= node_count {
                    return Ok(true);
                }
                paths[to] = longer;
                queue.extend((!std::mem::replace(&mut queued[to], true)).then_some(to));
            }
        }
    }
    Ok(false)
}
