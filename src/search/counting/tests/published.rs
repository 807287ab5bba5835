//! Counts that no enumeration reaches, from the OEIS or from a formula.

use num_bigint::BigUint;

use super::load;
use crate::search::Part;
use crate::{Limits, Solver, Stopped};

const DOMINOES: &str = "var across[1..10, 1..9], down[1..9, 1..10] in bool
    for r in 1..10, c in 1..10 {
      count(get(across, (r, c), false), get(across, (r, c - 1), false), get(down, (r, c), false), get(down, (r - 1, c), false)) == 1
    }";
const TILINGS: u128 = 258_584_046_368;

#[test]
fn sequences() {
    let cases = [
        ("A004003", DOMINOES, "258584046368"),
        (
            "A006506",
            "var m[1..8, 1..8] in bool; for p in cells(m), q in neighbours(m, p) { not (m[p] and q) }",
            "660647962955",
        ),
        ("A000166", "var x[1..16] in 1..16; all_different(x); for i in 1..16 { x[i] != i }", "7697064251745"),
        (
            "A002860",
            "var c[1..6, 1..6] in 1..6; for line in rows(c) ++ columns(c) { all_different(line) }",
            "812851200",
        ),
        ("A001499", "var m[1..8, 1..8] in bool; for line in rows(m) ++ columns(m) { count(line) == 2 }", "187530840"),
        ("A140517", "var a[1..8, 1..7], d[1..7, 1..8] in bool; single_loop(a, d)", "603841648931"),
        ("A059525, and the empty set", "var m[1..6, 1..6] in bool; connected(m)", "1732082742"),
        ("A000041", "var n[1..100] in 0..100; sum(i * n[i] for i in 1..100) == 100", "190569292"),
        (
            "A000110",
            "var x[1..18] in 1..18; x[1] == 1; for i in 2..18 { x[i] <= 1 + max(x[j] for j in 1..i - 1) }",
            "682076806159",
        ),
        ("A000045", "var x[1..60] in 0..1; regular(x, \"(0|1 0)* 1?\")", "4052739537881"),
    ];
    for (name, source, expected) in cases {
        assert_eq!(Solver::new(&load(source)).count().unwrap().to_string(), expected, "{name}");
    }
}

#[test]
fn a_tree_falls_into_components() {
    let model = load("var c[1..511] in 1..4; for i in 2..511 { c[i] != c[i div 2] }");
    assert_eq!(Solver::new(&model).count().unwrap().value, BigUint::from(3u8).pow(510) * 4u8);
}

#[test]
fn hidden_variables_are_projected_away() {
    // A row is a sum of neighbours in two hidden rows if it is all ones, and else in one at most.
    let model = load("var x[1..40] in 0..2; hidden var h[0..40] in 0..1; for i in 1..40 { x[i] == h[i - 1] + h[i] }");
    assert_eq!(Solver::new(&model).count().unwrap().exact(), Some((1 << 41) - 1));
}

#[test]
fn little_memory_costs_only_work() {
    let model = load(DOMINOES);
    let [roomy, cramped] = [1 << 20, 50_000].map(|bytes| Solver::new(&model).memory(bytes).threads(2).count().unwrap());
    assert_eq!([roomy.exact(), cramped.exact()], [Some(TILINGS); 2]);
    assert!(cramped.statistics().nodes > roomy.statistics().nodes);
    assert_eq!(Solver::new(&model).memory(50_000).sample(1, 0).unwrap_err().stopped(), Some(Stopped::Cache));
}

#[test]
fn shares_of_a_sweep_add_up_whatever_the_threads() {
    let model = load(DOMINOES);
    for memory in [1 << 20, 50_000] {
        let share = |number| {
            Solver::new(&model).memory(memory).threads(number + 1).count_part(Part { number, count: 3 }, &|_| {})
        };
        assert_eq!((0..3).map(|number| share(number).unwrap().exact().unwrap()).sum::<u128>(), TILINGS);
    }
}

#[test]
fn a_limit_gives_a_lower_bound_and_no_guess() {
    let model = load("var m[1..60, 1..60] in bool; for p in cells(m), q in neighbours(m, p) { not (m[p] and q) }");
    let solver = || Solver::new(&model).limits(Limits::default().time(std::time::Duration::from_millis(100)));
    assert_eq!(solver().count().unwrap().stopped(), Some(Stopped::Limit));
    assert_eq!(solver().sample(1, 0).unwrap_err().stopped(), Some(Stopped::Limit));
    assert_eq!(solver().marginals().unwrap_err().stopped(), Some(Stopped::Limit));
}
