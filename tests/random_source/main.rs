//! Random `.csp` source: every search must agree with an independent evaluator and brute force.
//!
//! `CSP_ROUNDS=50 cargo test --test random_source` runs fifty times as many problems.

mod covers;
mod grids;
mod houses;
mod layouts;
mod nested;
mod planning;
mod problem;
mod structured;
mod term;

use std::panic::{AssertUnwindSafe, catch_unwind};

use csp::{Loader, Registry, Search, Solver};
use problem::Problem;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

const SEARCHES: [Search; 5] = [Search::Auto, Search::Propagate, Search::Learn, Search::Forward, Search::Backtrack];

type Generator = fn(&mut ChaCha8Rng) -> Problem;

fn scaled(rounds: u64) -> u64 {
    rounds * std::env::var("CSP_ROUNDS").map_or(1, |factor| factor.parse().expect("a number"))
}

/// How many of the problems `test` found telling, and how many there were.
fn for_problems(generate: Generator, rounds: u64, test: impl Fn(&Problem, u64) -> bool) -> (u64, u64) {
    let (mut telling, mut failures) = (0, Vec::new());
    for seed in 0..rounds {
        let problem = generate(&mut ChaCha8Rng::seed_from_u64(seed));
        match catch_unwind(AssertUnwindSafe(|| test(&problem, seed))) {
            Ok(is_telling) => telling += u64::from(is_telling),
            Err(_) => failures.push((seed, problem.source())),
        }
    }
    if let Some((seed, source)) = failures.iter().min_by_key(|(_, source)| source.len()) {
        panic!("{} of {rounds} problems fail. The shortest has seed {seed}:\n{source}", failures.len());
    }
    (telling, rounds)
}

fn compare(generate: Generator, rounds: u64) {
    compare_searches(generate, rounds, &SEARCHES);
}

/// For structures that only the compiler looks for, in problems on which the textbook searches are slow.
fn compare_compiled(generate: Generator, rounds: u64) {
    compare_searches(generate, rounds, &[Search::Auto, Search::Propagate, Search::Learn]);
}

fn compare_searches(generate: Generator, rounds: u64, searches: &[Search]) {
    let is_solvable = |problem: &Problem, seed| problem.check(seed, searches).is_some_and(|count| count > 0);
    let (solvable, rounds) = for_problems(generate, rounds, is_solvable);
    assert!(solvable * 4 > rounds, "only {solvable} of {rounds} problems have a solution");
}

#[test]
fn nested_expressions() {
    compare(nested::small_domains, scaled(300));
}

#[test]
fn nested_expressions_over_scattered_domains() {
    compare(nested::scattered_domains, scaled(150));
}

/// Not scaled: sooner or later two bounds chase each other through billions of values.
#[test]
fn nested_expressions_over_huge_values() {
    compare(nested::huge_values, 100);
}

#[test]
fn arc_consistency_on_nested_expressions() {
    compare_searches(nested::scattered_domains, scaled(150), &[Search::Arc]);
}

#[test]
fn shaded_grids() {
    compare(grids::shading, scaled(15));
}

#[test]
fn regions() {
    compare(grids::regions, scaled(30));
}

#[test]
fn permutations() {
    compare(structured::permutation, scaled(60));
}

#[test]
fn colourings() {
    compare(structured::colouring, scaled(40));
}

#[test]
fn killer_cages() {
    compare(structured::killer, scaled(40));
}

#[test]
fn side_conditions_on_a_line() {
    compare_compiled(houses::line, scaled(80));
}

#[test]
fn side_conditions_on_a_latin_square() {
    compare_compiled(houses::square, scaled(40));
}

#[test]
fn ranks_of_lines() {
    compare_compiled(houses::ranks, scaled(40));
}

#[test]
fn exact_covers() {
    compare_compiled(covers::exact_cover, scaled(60));
}

#[test]
fn conflicts_between_wide_variables() {
    compare_compiled(covers::wide_conflicts, scaled(40));
}

#[test]
fn sums_and_differences() {
    compare(structured::sums_and_differences, scaled(120));
}

#[test]
fn inequality_cycles() {
    compare(structured::inequality_cycles, scaled(100));
}

#[test]
fn planning_constraints() {
    compare(planning::planning, scaled(60));
}

#[test]
fn wide_ranges() {
    compare(structured::wide_ranges, scaled(15));
}

#[test]
fn searches_agree_where_the_learner_joins() {
    let (joined, _) = for_problems(structured::hard_clauses, scaled(8), |problem, seed| {
        let model = Loader::new(&Registry::standard()).text(&problem.source()).unwrap();
        let answers = |solver: Solver<'_>| {
            let best = solver.solve().unwrap().map(|solution| solution.objective());
            let count = solver.count().unwrap();
            ((count.exact(), best), count.statistics().learned)
        };
        let (expected, _) = answers(Solver::new(&model).search(Search::Propagate));
        assert_eq!(answers(Solver::new(&model).search(Search::Learn)).0, expected);
        assert_eq!(answers(Solver::new(&model).threads(3).random(seed)).0, expected);
        let (automatic, learned) = answers(Solver::new(&model));
        assert_eq!(automatic, expected);
        learned > 0
    });
    assert!(joined > 0, "the problems are too easy for a learner to join");
}

#[test]
fn searches_agree_where_linear_programming_joins() {
    let (joined, _) = for_problems(structured::knapsacks, scaled(6), |problem, _| {
        let model = Loader::new(&Registry::standard()).text(&problem.source()).unwrap();
        let [plain, learned] =
            [Search::Propagate, Search::Learn].map(|search| Solver::new(&model).search(search).count().unwrap());
        assert_eq!(learned.exact(), plain.exact());
        learned.exact() > Some(0) && learned.statistics().failures > 500
    });
    assert!(joined > 0, "the problems are too easy for linear programming to join");
}

#[test]
fn learning_does_not_walk_through_the_values_of_a_wide_product() {
    let model = Loader::new(&Registry::standard()).text(include_str!("wide_product.csp")).unwrap();
    let count = Solver::new(&model).search(Search::Learn).random(1870).count().unwrap();
    assert_eq!(count.exact(), Some(0));
    assert!(count.statistics().failures < 1000, "there are only 448 assignments, but {count:?}");
}

#[test]
fn learning_does_not_trace_bounds_that_creep() {
    let model = Loader::new(&Registry::standard()).text(include_str!("creeping_bounds.csp")).unwrap();
    for search in SEARCHES {
        assert_eq!(Solver::new(&model).search(search).solve().unwrap().unwrap().objective(), Some(201));
    }
}
