//! Moving every value by one distance changes no count, however near the ends of 32 or 64 bits it goes.

use csp::{Loader, Registry, Search, Solver};

/// `x` has four entries from `d + 1` to `d + 5`.
const RULES: [&str; 9] = [
    "all_different(x)",
    "all_different(x); x[1] - x[2] == x[3] - x[4]",
    "all_different(x); sum(v - d for v in x) == 11",
    "all_different(x); max(x) - min(x) == 3",
    "all_different_except(x, d + 1); distinct_count(x) == 3",
    "different_diagonals(x); x[1] != x[4] + 1",
    "lex_lt(x[1..2], x[3..4]); count(lex_le([v], [x[1]]) for v in x) == 3",
    "table(x[1..3], [(d + 1, d + 2, d + 5), (d + 4, d + 4, d + 3), (0 - d, 9, 9)])",
    "regular(x, \"ONE+ [^TWO] .*\"); increasing(x)",
];

fn count(rule: &str, distance: i64, search: Search) -> String {
    let rule = rule.replace("ONE", &(distance + 1).to_string()).replace("TWO", &(distance + 2).to_string());
    let source = format!("let d = {distance}; var x[1..4] in d + 1..d + 5; {rule}");
    let model = Loader::new(&Registry::standard()).text(&source).unwrap();
    Solver::new(&model).search(search).count().unwrap().to_string()
}

#[test]
fn counts_do_not_depend_on_where_the_values_lie() {
    for rule in RULES {
        let expected = count(rule, 0, Search::Backtrack);
        assert_ne!(expected, "0", "{rule}");
        for size in [1 << 15, 1 << 20, 1 << 31, 1 << 32, 1 << 40, 1 << 59] {
            for distance in [size - 3, size, -size - 3, -size] {
                for search in [Search::Auto, Search::Propagate, Search::Learn] {
                    assert_eq!(count(rule, distance, search), expected, "{rule} at {distance}, {search:?}");
                }
            }
        }
    }
}
