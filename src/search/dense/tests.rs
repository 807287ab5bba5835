//! The AVX2 kernel and its portable twin find the same solutions by the same nodes.

use super::portable::Portable;
use super::{dense_searcher, with_instructions};
use crate::engine::Limits;
use crate::search::{Search, Searcher, Settings, Statistics, Step};
use crate::{Loader, Registry, Solver};

/// The solutions in the order found, then their number by `count_rest`, with the nodes of each.
fn behaviour(mut searcher: Box<dyn Searcher + Send + '_>) -> (Vec<Vec<i64>>, Statistics, u64, Statistics) {
    let (mut solutions, mut count) = (Vec::new(), 0);
    searcher.start(&[], &Limits::default());
    while searcher.advance(u64::MAX).unwrap() == Step::Solution {
        let mut values = Vec::new();
        searcher.read(&mut values);
        solutions.push(values);
    }
    let searching = searcher.statistics();
    searcher.start(&[], &Limits::default());
    searcher.count_rest(&mut count).unwrap();
    (solutions, searching, count, searcher.statistics())
}

/// Without AVX2 both kernels are the portable one, which plain propagation still vouches for.
fn compare(source: &str, width: usize, beside: &str) {
    let model = Loader::new(&Registry::standard()).text(source).unwrap();
    let expected = Solver::new(&model).search(Search::Propagate).count().unwrap().exact().unwrap();
    let solver = Solver::new(&model);
    let plan = solver.plan().unwrap();
    let lanes = plan.lanes.as_ref().expect("the problem fits the kernel");
    let helper = lanes.side.as_ref().map(|_| "engine").or(lanes.sums.as_ref().map(|_| "sums"));
    assert_eq!((lanes.width, helper.unwrap_or("")), (width, beside));
    for seed in [None, Some(1)] {
        let settings = Settings { seed, ..Settings::default() };
        let portable = behaviour(with_instructions(Portable, plan, lanes, &settings));
        assert_eq!(behaviour(dense_searcher(plan, lanes, &settings)), portable);
        assert_eq!((portable.0.len() as u128, u128::from(portable.2)), (expected, expected));
        assert!(expected > 0 && portable.1.nodes > 0);
    }
}

fn queens(domain: &str) -> String {
    format!("var q[1..7] in {domain}; all_different(q); different_diagonals(q)")
}

#[test]
fn lanes_of_16_bits() {
    compare(&queens("1..7"), 16, "");
    compare(&queens("[1, 2, 3, 4, 5, 6, 7, 15]"), 16, "");
}

#[test]
fn lanes_of_32_bits() {
    compare(&queens("[1, 2, 3, 4, 5, 6, 16]"), 32, "");
    compare(&queens("[1, 2, 3, 4, 5, 6, 7, 31]"), 32, "");
}

#[test]
fn lanes_of_64_bits() {
    compare(&queens("[1, 2, 3, 4, 5, 6, 32]"), 64, "");
    compare(&queens("[1, 2, 3, 4, 5, 6, 7, 63]"), 64, "");
}

#[test]
fn states_too_large_for_the_wavefront() {
    let latin = "for i in 1..4 { all_different(g[i, ..]); all_different(g[.., i]) }";
    compare(&format!("var g[1..4, 1..4] in [1, 2, 3, 40]; {latin}"), 64, "");
}

#[test]
fn with_an_engine_beside_the_kernel() {
    compare(&format!("{}; q[1] * q[2] != q[4] * q[6] + 2", queens("1..7")), 16, "engine");
}

#[test]
fn with_sums_inside_the_kernel() {
    compare(&format!("{}; q[1] + q[2] + 2 * q[4] + q[6] <= 19", queens("1..7")), 16, "sums");
    let differences = "for gap in 1..4 { all_different(x[i + gap] - x[i] for i in 1..6 - gap) }";
    compare(&format!("var x[1..6] in 1..6; all_different(x); {differences}"), 16, "sums");
    let lines = "for line in rows(g) ++ columns(g) { sum(line) == 30 }";
    compare(&format!("var g[1..3, 1..3] in [2, 4, 6, 8, 10, 12, 14, 16, 18]; all_different(g); {lines}"), 32, "sums");
}
