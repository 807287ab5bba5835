//! Each worker, alone or with a learner to give it a start, against brute force.
//!
//! A small model ends before the optimiser would hire its specialists, so they are seated by hand.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::compile::Job;
use crate::model::{Expr, Model};
use crate::search::branching::seeded;
use crate::testing::scaled;
use crate::{Search, Solver};

/// The least cost that these roles find. No bound on the way may pass the true optimum.
fn least_cost(model: &Model, cost: &Expr, roles: &[Role], optimum: Option<i64>) -> Option<i64> {
    let plan =
        Job { cost: Some(cost.clone()), ..Job::new(model, model.conditions()) }.compile(&Limits::default()).unwrap();
    let (mut optimizer, mut best, mut values) = (Optimizer::new(&plan, &Settings::default()), None, Vec::new());
    roles.iter().for_each(|&role| optimizer.add_seat(role, 0.0));
    loop {
        match optimizer.advance(optimizer.work() + 1).unwrap() {
            Step::Exhausted => return best,
            Step::Paused => {}
            Step::Solution => {
                optimizer.read(&mut values);
                model.verify(&values, &[&model.conditions()[..], &[cost.equals(optimizer.cost())]].concat()).unwrap();
                assert!(best.replace(optimizer.cost()).is_none_or(|before| optimizer.cost() < before));
            }
        }
        assert!(best == optimum || optimum.is_none_or(|optimum| optimizer.bound() <= optimum), "{roles:?}");
    }
}

fn weighted(variables: &[Expr], random: &mut ChaCha8Rng) -> Expr {
    let term = |variable: &Expr| match random.random_range(0..8) {
        0 => variable.equals(random.random_range(0..3)) * random.random_range(-9..10),
        1 => variable.at_least(random.random_range(0..3)) * random.random_range(-9..10),
        2 => variable.element((0..3).map(|_| random.random_range(-9..10i64)).chain([0; 100])),
        3 => Expr::max([variable, variables.choose(random).unwrap()]),
        _ => variable * random.random_range(-6..7),
    };
    Expr::sum(variables.iter().map(term).map(|term| term.total()))
}

#[test]
fn each_worker_reaches_the_optimum() {
    let mut solvable = 0;
    for seed in 0..u64::from(scaled(150)) {
        let (mut model, random) = (Model::new(), &mut seeded(seed));
        let mut variables = model.array("bit", 4, 0..=1);
        variables.extend(model.array("digit", 3, 0..=3));
        variables.push(model.variable("wide", [0, 1, 2, 70]));
        for _ in 0..random.random_range(2..6) {
            let row = weighted(&variables, random).at_most(random.random_range(-8..12));
            model.require(if random.random_bool(0.3) { variables[0].equals(1).implies(row) } else { row });
        }
        model.require(Expr::all_different(&variables[4..random.random_range(5..8)]));
        let cost = weighted(&variables, random) + random.random_range(-50..50);
        let mut plain = model.clone();
        plain.minimize(&cost);
        let optimum = Solver::new(&plain).search(Search::Backtrack).solve().unwrap().and_then(|best| best.objective());
        solvable += u64::from(optimum.is_some());
        for role in [Role::Learner, Role::CoreGuided, Role::BranchAndCut] {
            assert_eq!(least_cost(&model, &cost, &[role], optimum), optimum, "seed {seed}, {role:?}");
        }
    }
    assert!(solvable > 50);
}

/// By the dynamic programme of Bellman, and of Held and Karp.
fn shortest_tour(costs: &[Vec<Option<i64>>]) -> Option<i64> {
    let count = costs.len();
    let mut paths = vec![vec![None; count]; 1 << count];
    paths[1][0] = Some(0);
    for visited in 1..1 << count {
        for last in (1..count).filter(|last| visited >> last & 1 == 1) {
            let through = |before: usize| Some(paths[visited ^ 1 << last][before]? + costs[before][last]?);
            paths[visited][last] = (0..count).filter_map(through).min();
        }
    }
    (1..count).filter_map(|last| Some(paths[(1 << count) - 1][last]? + costs[last][0]?)).min()
}

#[test]
fn the_salesman_proves_the_shortest_tour() {
    for seed in 0..u64::from(scaled(60)) {
        let (mut model, random) = (Model::new(), &mut seeded(seed));
        let (count, most) = (random.random_range(8..=12), *[3, 100].choose(random).unwrap());
        let mut costs = vec![vec![None; count]; count];
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            let drawn = (to == (from + 1) % count || from == (to + 1) % count || random.random_bool(0.8))
                .then(|| random.random_range(-1..most));
            costs[from][to] = if to < from && seed % 2 == 0 { costs[to][from] } else { drawn };
        }
        let next = model.array("next", count, 1..=count as i64);
        model.require(crate::constraints::circuit(&next.iter().map(|next| next - 1).collect::<Vec<_>>()));
        for (next, row) in next.iter().zip(&costs) {
            (1..).zip(row).filter(|arc| arc.1.is_none()).for_each(|(to, _)| model.require(next.differs(to)));
        }
        let legs = next
            .iter()
            .zip(&costs)
            .map(|(next, row)| (next - 1).element(row.iter().map(|cost| cost.unwrap_or(0))).total());
        let (cost, optimum) = (Expr::sum(legs) * 3 + 7, shortest_tour(&costs).map(|length| length * 3 + 7));
        assert_eq!(least_cost(&model, &cost, &[Role::Salesman], optimum), optimum, "seed {seed}");
    }
}
