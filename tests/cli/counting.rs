//! Counts too large to list, uniform samples and marginals.

use serde_json::json;

use crate::csp;

const CHAIN: &str = "var x[1..40] in 1..5; for i in 2..40 { x[i] != x[i - 1] }";
const HOPELESS: &str = "var m[1..70, 1..70] in bool; for p in cells(m), q in neighbours(m, p) { not (m[p] and q) }";

#[test]
fn a_large_count_is_exact_in_json_and_in_shares() {
    assert_eq!(
        csp("count - --format json", CHAIN).out,
        "{\"status\":\"complete\",\"count\":1511157274518286468382720}\n"
    );
    let share = |number| csp(&format!("count - --part {number}/3"), CHAIN).out.trim().parse::<u128>().unwrap();
    assert_eq!((1..=3).map(share).sum::<u128>(), 5 * 4u128.pow(39));
}

#[test]
fn uniform_draws_repeat_with_their_seed() {
    let draw = |seed: u32| csp(&format!("solve - --uniform -n 3 --seed {seed} --format json"), CHAIN);
    let objects = draw(1).objects();
    assert_eq!(objects[3], json!({"status": "solved", "solutions": 3, "complete": false}));
    assert!(objects[0] != objects[1] && draw(1).out == draw(1).out && draw(1).out != draw(2).out);
}

#[test]
fn uniform_draws_may_outnumber_the_solutions() {
    let outcome = csp("solve - --uniform -n 5", "var x in 1..2; x > 1; minimize x");
    assert!(outcome.code == 0 && outcome.out.ends_with("5 solutions drawn.\n"), "{}", outcome.out);
    assert_eq!(csp("solve - --uniform", "var x in 1..2; x > 2").code, 1);
    assert!(csp("solve - --uniform -n 99999999999", CHAIN).err.contains("more than can be held"));
}

#[test]
fn marginals_name_each_value_as_a_solution_does() {
    let source = "enum Colour { Red, Blue }; var door in Colour; var lit[1..1] in bool; hidden var h in 1..3
        lit[1] -> door == Red";
    let entry =
        |value: serde_json::Value, count: u32| json!({"value": value, "count": count, "share": f64::from(count) / 3.0});
    let marginals = json!({
        "door": [entry("Red".into(), 2), entry("Blue".into(), 1)],
        "lit": [[entry(false.into(), 2), entry(true.into(), 1)]],
    });
    let expected = json!({"status": "complete", "count": 3, "marginals": marginals});
    assert_eq!(csp("count - --marginals --format json", source).last(), expected);
}

#[test]
fn a_heat_map_calls_only_the_certain_certain() {
    let source = "var m[1..1, 1..300] in bool; count(m) == 1; not m[1, 1]";
    assert!(csp("count - --marginals", source).out.split_whitespace().skip(7).take(2).eq(["0%", "<1%"]));
    assert_eq!(csp("count - --marginals --format svg", source).out.matches("&lt;1%").count(), 299);
}

#[test]
fn nothing_is_guessed_where_the_count_does_not_finish() {
    for command in ["count - --marginals", "solve - --uniform"] {
        let outcome = csp(&format!("{command} --time-limit 0.3 --format json"), HOPELESS);
        assert_eq!((outcome.code, outcome.objects().len(), &outcome.last()["status"]), (3, 1, &json!("unknown")));
    }
    let outcome = csp("count - --marginals", "var x in 1..1000000000000");
    assert!(outcome.code == 3 && outcome.out.is_empty() && outcome.err.contains("memory"), "{}", outcome.err);
}
