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

/// The least cost that these roles find, and how many schedulers found a solution. No bound on the way may pass
/// the true optimum.
fn optimise(model: &Model, cost: &Expr, roles: &[Role], optimum: Option<i64>) -> (Option<i64>, usize) {
    let plan =
        Job { cost: Some(cost.clone()), ..Job::new(model, model.conditions()) }.compile(&Limits::default()).unwrap();
    let (mut optimizer, mut best, mut values) = (Optimizer::new(&plan, &Settings::default()), None, Vec::new());
    roles.iter().for_each(|&role| optimizer.add_seat(role, 0.0));
    loop {
        match optimizer.advance(optimizer.work() + 1).unwrap() {
            Step::Exhausted => {
                let schedulers =
                    optimizer.seats.iter().filter(|seat| seat.role == Role::Scheduler && seat.last_success > 0);
                return (best, schedulers.count());
            }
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
            assert_eq!(optimise(&model, &cost, &[role], optimum).0, optimum, "seed {seed}, {role:?}");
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
        assert_eq!(optimise(&model, &cost, &[Role::Salesman], optimum).0, optimum, "seed {seed}");
    }
}

/// Without a rule beside the shop, tabu search does the work. With one, its offers are often refused.
#[test]
fn the_scheduler_offers_only_solutions() {
    let mut improved = 0;
    for seed in 0..u64::from(scaled(20)) {
        let (mut model, random) = (Model::new(), &mut seeded(seed));
        let (starts, end) = (model.array("start", 20, 0..=400), model.variable("end", 0..=420));
        let (durations, mut machines): (Vec<i64>, _) =
            ((0..20).map(|_| random.random_range(1..20)).collect(), Vec::new());
        for _ in 0..5 {
            machines.extend([0, 1, 2, 3].choose_multiple(random, 4).copied());
        }
        let precedes = |task: usize, next: &Expr| (&starts[task] + durations[task]).at_most(next);
        for one in 0..20 {
            model.require(precedes(one, if one % 4 == 3 { &end } else { &starts[one + 1] }));
            for other in (0..one).filter(|&other| machines[other] == machines[one]) {
                model.require(precedes(one, &starts[other]) | precedes(other, &starts[one]));
            }
        }
        if seed % 2 == 1 {
            model.require((&starts[0] + &starts[4] + &starts[8]).at_least(60));
        }
        let mut plain = model.clone();
        plain.minimize(&end);
        let optimum = Solver::new(&plain).search(Search::Propagate).solve().unwrap().and_then(|best| best.objective());
        let (found, by_scheduler) = optimise(&model, &end, &[Role::Learner], optimum);
        assert_eq!(found, optimum, "seed {seed}");
        improved += by_scheduler;
    }
    assert!(improved > 0);
}

/// Knapsacks with conflicts between items are where both kinds of cut apply.
#[test]
fn cuts_keep_the_best_packing() {
    const ITEMS: usize = 13;
    for seed in 0..u64::from(scaled(100)) {
        let (mut model, random) = (Model::new(), &mut seeded(seed));
        let taken = model.array("taken", ITEMS, 0..=1);
        let mut draw = |least: i64| (0..ITEMS).map(|_| random.random_range(least..40)).collect::<Vec<i64>>();
        let (values, mut rows) = (draw(5), vec![(draw(1), 110), (draw(-10), 70), (draw(1), 130)]);
        for _ in 0..seed % 25 {
            let pair = rand::seq::index::sample(random, ITEMS, 2).into_vec();
            rows.push(((0..ITEMS).map(|item| pair.contains(&item).into()).collect(), 1));
        }
        let sum = |factors: &[i64]| Expr::weighted_sum(factors.iter().copied().zip(taken.iter().cloned()));
        rows.iter().for_each(|(factors, most)| model.require(sum(factors).at_most(*most)));
        let total =
            |factors: &[i64], set: usize| (0..ITEMS).map(|item| factors[item] * (set >> item & 1) as i64).sum::<i64>();
        let packings = (0..1 << ITEMS).filter(|&set| rows.iter().all(|(factors, most)| total(factors, set) <= *most));
        let optimum = packings.map(|set| -total(&values, set)).min();
        assert_eq!(optimise(&model, &-sum(&values), &[Role::BranchAndCut], optimum).0, optimum, "seed {seed}");
    }
}
