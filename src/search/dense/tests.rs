//! The AVX2 kernel and its portable twin find the same solutions by the same nodes.

use super::portable::Portable;
use super::{dense_searcher, with_instructions};
use crate::compile::Tables;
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

/// The width of a lane, or 0 if it is any number of words, and what runs beside the masks.
fn layout(tables: &Tables) -> (usize, &'static str) {
    match tables {
        Tables::Wide(_) => (0, ""),
        Tables::Packed(packed) if packed.side.is_some() => (packed.lanes.width, "engine"),
        Tables::Packed(packed) if packed.sums.is_some() => (packed.lanes.width, "sums"),
        Tables::Packed(packed) => (packed.lanes.width, if packed.is_all_in_masks() { "" } else { "filters" }),
    }
}

/// Without AVX2 both kernels are the portable one, which plain propagation still vouches for.
fn compare(source: &str, width: usize, beside: &str) {
    let model = Loader::new(&Registry::standard()).text(source).unwrap();
    let expected = Solver::new(&model).search(Search::Propagate).count().unwrap().exact().unwrap();
    let solver = Solver::new(&model);
    let plan = solver.plan().unwrap();
    let lanes = plan.lanes.as_ref().expect("the problem fits the kernel");
    assert_eq!(layout(lanes), (width, beside));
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
    compare(&format!("{}; lex_lt(q[1..2], q[4..5])", queens("1..7")), 16, "engine");
}

#[test]
fn with_filters_inside_the_kernel() {
    compare(&format!("{}; q[1] * q[2] != q[4] * q[6] + 2", queens("1..7")), 16, "filters");
    let sandwich = "hidden var low, high in 1..6; x[low] == 1; x[high] == 6
        sum(if min(low, high) < i < max(low, high) then x[i] else 0 for i in 1..6) == 7";
    compare(&format!("var x[1..6] in 1..6; all_different(x); {sandwich}"), 16, "filters");
}

#[test]
fn weighted_choices_lose_and_repeat_nothing() {
    let source = "var q[1..11] in 1..11; all_different(q); different_diagonals(q)
        for i in 1..9 { (q[i] * q[i + 1] + q[i + 2]) mod 5 != 1; (q[i] + q[i + 1] * q[i + 2]) mod 4 != 1 }";
    compare(source, 16, "filters");
}

#[test]
fn lanes_wider_than_a_word() {
    compare("var x[1..3] in 1..70; for i in 1..3, j in 1..i - 1 { abs(x[i] - x[j]) > 30 }", 0, "");
}

#[test]
fn an_exact_cover() {
    let dominoes = "var starts[1..12, 1..3] in bool
        for cell in 1..12 { count(starts[first, gap] for first in 1..12, gap in 1..3 where cell in [first, first + gap]) == 1 }
        for first in 1..12, gap in 1..3 where first + gap > 12 { not starts[first, gap] }";
    compare(dominoes, 0, "");
}

#[test]
fn with_sums_inside_the_kernel() {
    compare(&format!("{}; q[1] + q[2] + 2 * q[4] + q[6] <= 19; q[1] + q[3] + q[5] >= 9", queens("1..7")), 16, "sums");
    let differences = "for gap in 1..4 { all_different(x[i + gap] - x[i] for i in 1..6 - gap) }";
    compare(&format!("var x[1..6] in 1..6; all_different(x); {differences}"), 16, "sums");
    let lines = "for line in rows(g) ++ columns(g) { sum(line) == 30 }";
    compare(&format!("var g[1..3, 1..3] in [2, 4, 6, 8, 10, 12, 14, 16, 18]; all_different(g); {lines}"), 32, "sums");
}
