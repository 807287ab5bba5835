//! Sweeps and diagrams, in any order and with any memory, against the list of all solutions.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::load;
use super::models::Writer;
use crate::compile::Job;
use crate::search::branching::seeded;
use crate::search::counting::diagram::Diagram;
use crate::search::counting::layer::Layer;
use crate::search::counting::long_sweep::sweep_at_length;
use crate::search::counting::meter::Meter;
use crate::search::counting::network::{Network, View};
use crate::search::counting::sweep::{Excess, Sweep};
use crate::search::counting::symmetry::Merger;
use crate::search::counting::trials::{Means, Trials};
use crate::search::counting::{MEMORY, Part};
use crate::{Limits, Model, Search, Solver, Statistics};

const MOST_SOLUTIONS: usize = 600;

/// How often the models reached what is hard to reach.
#[derive(Debug, Default)]
struct Coverage {
    solvable: usize,
    with_components: usize,
    with_isomorphic_states: usize,
    with_divided_layers: usize,
}

fn visible(model: &Model, values: impl IntoIterator<Item = i64>) -> Vec<i64> {
    values.into_iter().enumerate().filter(|entry| model.is_visible(entry.0)).map(|entry| entry.1).collect()
}

fn compare(source: &str, random: &mut impl Rng, coverage: &mut Coverage) {
    let (model, limits) = (load(source), Limits::default());
    let listed = Solver::new(&model).search(Search::Propagate).solutions().take(MOST_SOLUTIONS + 1);
    let mut solutions: Vec<_> = listed.map(|solution| visible(&model, solution.unwrap().values)).collect();
    if solutions.len() > MOST_SOLUTIONS {
        return;
    }
    solutions.sort();
    let (expected, conditions) = (BigUint::from(solutions.len()), model.conditions());
    let means = Means { limits: &limits, memory: MEMORY, progress: &|_| {} };
    let meter = || Meter::new(&limits, u64::MAX);
    // These models are so small that tables would hide every other kind of gate.
    let most_table_steps = if random.random_bool(0.25) { 1 << 14 } else { 0 };
    let plan = Job::new(&model, conditions.clone()).compile(&limits).unwrap();
    let mut trials = Trials::new(
        Network::with_tables(most_table_steps, &model, &conditions, &plan, &mut meter()).unwrap(),
        &mut meter(),
    )
    .unwrap();
    if trials.network.is_refuted || trials.network.variables.is_empty() {
        return assert_eq!(trials.send_beams(means), Ok(Some(expected)), "{source}");
    }
    trials.orders = vec![trials.orders.choose(random).unwrap().clone()];
    if random.random_bool(0.3) {
        trials.orders[0].shuffle(random);
    }

    let (schedule, sorter) = trials.lay_out(trials.best_order(), &mut meter()).unwrap();
    let sweep = |excess: Excess, memory: usize, merger: Merger| {
        let mut sweep = Sweep::new(&schedule, &sorter, excess, memory, meter());
        sweep.merger = merger;
        (sweep.finish(0, Layer::only(&schedule.start())).unwrap(), sweep.statistics.nodes, sweep.is_exact)
    };
    let (tiny, eager) = (*[0, 200, 600, 2000].choose(random).unwrap(), || Merger::lavish(u64::MAX / 2));
    let (plain, divided) =
        (sweep(Excess::Refuse, MEMORY, Merger::default()), sweep(Excess::Divide, tiny, Merger::default()));
    let (merged, beam) = (sweep(Excess::Refuse, MEMORY, eager()), sweep(Excess::Drop(2), MEMORY, Merger::default()));
    assert_eq!([&plain.0, &divided.0, &merged.0], [&expected; 3], "{source}");
    assert!(if beam.2 { beam.0 == expected } else { beam.0 <= expected }, "{source}");
    let share = |number| {
        let (part, means) = (Part { number, count: 2 }, Means { memory: tiny * 4, ..means });
        sweep_at_length(&trials, part, 1 + number, means, &mut Statistics::default()).unwrap()
    };
    assert_eq!(share(0) + share(1), expected, "{source}");
    if solutions.is_empty() {
        return;
    }

    let merger = if random.random_bool(0.7) { eager() } else { Merger::default() };
    compare_diagram(source, &model, &Diagram::build(&trials, merger, u64::MAX, means).unwrap(), &solutions);
    coverage.solvable += 1;
    coverage.with_components += usize::from(schedule.tree.nodes.iter().any(|node| node.children.len() > 1));
    coverage.with_isomorphic_states += usize::from(merged.1 < plain.1);
    coverage.with_divided_layers += usize::from(divided.1 > plain.1);
}

/// Each solution has exactly one rank, which is what makes a random rank a uniform sample.
fn compare_diagram(source: &str, model: &Model, diagram: &Diagram<'_>, solutions: &[Vec<i64>]) {
    let (network, limits) = (diagram.schedule.network, Limits::default());
    let mut meter = Meter::new(&limits, u64::MAX);
    let (mut ranked, mut counts) = (Vec::new(), BTreeMap::new());
    for rank in 0..solutions.len() {
        let mut values = vec![0; network.variables.len()];
        for number in diagram.solution(rank.into(), &mut meter).unwrap() {
            let literal = diagram.schedule.literal(number);
            values[literal.variable] = network.variables[literal.variable].values[literal.value];
            *counts.entry(number).or_insert(0u32) += 1;
        }
        let value_of = |view: &View| match *view {
            View::Fixed(value) => value,
            View::Shifted { variable, offset } => values[variable] + offset,
        };
        ranked.push(visible(model, network.views.iter().map(value_of)));
    }
    ranked.sort();
    assert_eq!(ranked, solutions, "{source}");
    for (number, count) in diagram.marginals(&mut meter).unwrap().into_iter().enumerate() {
        let is_hidden = network.variables[diagram.schedule.literal(number).variable].is_hidden;
        assert!(is_hidden || count == counts.get(&number).copied().unwrap_or(0).into(), "{source}");
    }
}

fn run(models: u64, write: fn(&mut Writer) -> String) -> Coverage {
    let mut coverage = Coverage::default();
    for seed in 0..models * u64::from(crate::testing::scaled(1)) {
        let mut writer = Writer(seeded(seed));
        compare(&write(&mut writer), &mut writer.0, &mut coverage);
    }
    println!("{coverage:?}");
    coverage
}

#[test]
fn models_of_every_kind() {
    let coverage = run(2000, Writer::mixed);
    assert!(coverage.solvable > 700 && coverage.with_components > 200 && coverage.with_divided_layers > 200);
}

#[test]
fn symmetric_and_nearly_symmetric_models() {
    let coverage = run(800, Writer::symmetric);
    assert!(coverage.solvable > 250 && coverage.with_isomorphic_states > 80);
}

#[test]
fn colourings() {
    let coverage = run(400, Writer::colouring);
    assert!(coverage.solvable > 150 && coverage.with_components > 50);
}

#[test]
fn graphs() {
    assert!(run(600, Writer::graph).solvable > 300);
}

#[test]
fn wide_domains() {
    assert!(run(100, Writer::wide).solvable > 20);
}
