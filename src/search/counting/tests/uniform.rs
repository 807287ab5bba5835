//! Samples and marginals through the public API, whether they come from a list or from a diagram.

use std::collections::BTreeMap;

use super::load;
use crate::{Model, Solution, Solver};

/// A search that tosses a coin for `heads` finds the one solution without it half of the time.
const LOPSIDED: &str = "var heads in bool; var x[1..3] in 0..2; hidden var h in 0..9; var free in [1, 5]
    heads or sum(x) == 0
    h >= x[1] + x[2]";
/// Too many to list, and the first variable leaves from 1 to about 10¹⁰ of them.
const RISING: &str = "var x[1..40] in 0..9; for i in 2..40 { x[i - 1] <= x[i] }";

fn chi_squared(observed: impl IntoIterator<Item = (usize, f64)>) -> f64 {
    observed.into_iter().map(|(seen, expected)| (seen as f64 - expected).powi(2) / expected).sum()
}

fn tally<Key: Ord>(sample: &[Solution], key: impl Fn(&Solution) -> Key) -> BTreeMap<Key, usize> {
    let mut tally = BTreeMap::new();
    sample.iter().for_each(|solution| *tally.entry(key(solution)).or_default() += 1);
    tally
}

fn choose(n: u128, k: u128) -> u128 {
    (0..k).fold(1, |product, i| product * (n - i) / (i + 1))
}

/// The 0.1% and 99.9% points for 55 degrees of freedom.
const PLAUSIBLE: std::ops::Range<f64> = 28.2..93.2;

#[test]
fn a_lopsided_model_passes_a_chi_squared_test_that_random_search_fails() {
    let model = load(LOPSIDED);
    let statistic = |sample: &[Solution]| {
        let tally = tally(sample, |solution| serde_json::to_string(solution).unwrap());
        let counts = tally.into_values().chain(std::iter::repeat(0)).take(56);
        chi_squared(counts.map(|seen| (seen, sample.len() as f64 / 56.0)))
    };
    assert_eq!(Solver::new(&model).count().unwrap().exact(), Some(56));
    assert!(PLAUSIBLE.contains(&statistic(&Solver::new(&model).sample(5600, 1).unwrap())));
    let solver = Solver::new(&model);
    let searched: Vec<_> = (0..560).map(|seed| solver.clone().random(seed).solve().unwrap().unwrap()).collect();
    assert!(statistic(&searched) > PLAUSIBLE.end);
}

#[test]
fn draws_from_a_diagram_pass_a_chi_squared_test() {
    let model = load(RISING);
    let middle = &model.variables("x").unwrap()[19];
    let tally = tally(&Solver::new(&model).sample(4000, 1).unwrap(), |solution| solution[middle] as u128);
    let expected =
        |value| 4000.0 * (choose(19 + value, value) * choose(29 - value, 9 - value)) as f64 / choose(49, 9) as f64;
    let statistic = chi_squared((0..10).map(|value| (tally[&value], expected(value))));
    // The 0.1% and 99.9% points for 9 degrees of freedom.
    assert!((1.15..27.9).contains(&statistic), "{statistic}");
}

fn counts(model: &Model, name: &str, place: usize) -> Vec<(i64, u128)> {
    let counts = Solver::new(model).marginals().unwrap().counts(&model.variables(name).unwrap()[place]);
    counts.into_iter().map(|(value, count)| (value, count.exact().unwrap())).collect()
}

#[test]
fn marginals_are_exact() {
    let lopsided = load(LOPSIDED);
    assert_eq!(counts(&lopsided, "heads", 0), [(0, 2), (1, 54)]);
    assert_eq!(counts(&lopsided, "x", 0), [(0, 20), (1, 18), (2, 18)]);
    assert_eq!(counts(&lopsided, "free", 0), [(1, 28), (5, 28)]);
    assert_eq!(counts(&lopsided, "h", 0), []);
    let expected: Vec<_> = (0..10).map(|value| (value as i64, choose(48 - value, 9 - value))).collect();
    assert_eq!(counts(&load(RISING), "x", 0), expected);
}

#[test]
fn shares_survive_counts_too_large_for_a_float() {
    let model = load("var x[1..700] in 1..4; for i in 2..700 { x[i] != x[i - 1] }; x[1] == 1");
    let shares = Solver::new(&model).marginals().unwrap().shares(&model.variables("x").unwrap()[2]);
    let ninths: Vec<_> = shares.into_iter().map(|(value, share)| (value, (share * 9e6).round() / 1e6)).collect();
    assert_eq!(ninths, [(1, 3.0), (2, 2.0), (3, 2.0), (4, 2.0)]);
}

#[test]
fn a_model_without_solutions_has_no_sample_and_no_shares() {
    let model = load("var free in 1..2; var x, y in 1..2; x + y == 5");
    assert!(Solver::new(&model).sample(3, 0).unwrap().is_empty());
    assert_eq!(counts(&model, "free", 0), []);
}
