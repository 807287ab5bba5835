//! The textbook's algorithms, their counts, their traces and their trees.

use std::collections::{BTreeMap, BTreeSet};

use csp::report::{Event, EventKind, Trace};
use csp::{Loader, Pick, Puzzle, Registry, Search, Try};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{csp, csp_in};

const BACKTRACKERS: [Search; 3] = [Search::Backtrack, Search::Forward, Search::Arc];
const PICKS: [Pick; 4] = [Pick::First, Pick::Smallest, Pick::Degree, Pick::Weighted];
const VARIABLES: usize = 5;

type Domains = Vec<Vec<i64>>;

/// A rule of a random problem, as source and as a test.
struct Rule {
    scope: Vec<usize>,
    source: String,
    holds: fn(&[i64]) -> bool,
}

struct Problem(BTreeMap<String, Rule>);

impl Problem {
    fn random(seed: u64) -> Problem {
        type Kind = (usize, &'static str, fn(&[i64]) -> bool);
        let kinds: [Kind; 8] = [
            (1, "A != 2", |x| x[0] != 2),
            (2, "A != B", |x| x[0] != x[1]),
            (2, "A <= B", |x| x[0] <= x[1]),
            (2, "abs(A - B) != 1", |x| (x[0] - x[1]).abs() != 1),
            (2, "all_different([A + 1, B])", |x| x[0] + 1 != x[1]),
            (3, "all_different([A, B, C])", |x| x[0] != x[1] && x[0] != x[2] && x[1] != x[2]),
            (3, "A + B == C + 2", |x| x[0] + x[1] == x[2] + 2),
            (3, "A == B or B > C", |x| x[0] == x[1] || x[1] > x[2]),
        ];
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let rule = |number| {
            let (arity, text, holds) = kinds[random.random_range(0..kinds.len())];
            let mut scope: Vec<usize> = (0..VARIABLES).collect();
            scope.shuffle(&mut random);
            scope.truncate(arity);
            let named = |text: String, (letter, own): (&str, &usize)| text.replace(letter, &format!("x[{own}]"));
            let source = ["A", "B", "C"].into_iter().zip(&scope).fold(text.to_owned(), named);
            (format!("R{number}"), Rule { scope, source, holds })
        };
        Problem((0..7).map(rule).collect())
    }

    fn source(&self) -> String {
        let rules = self.0.iter().map(|(name, rule)| format!("rule \"{name}\" {{ {} }}\n", rule.source));
        format!("var x[0..{}] in 1..4\n{}", VARIABLES - 1, rules.collect::<String>())
    }

    fn puzzle(&self) -> Puzzle {
        Puzzle::read(&Loader::new(&Registry::standard()), "random", self.source().as_bytes()).unwrap()
    }

    /// By brute force, under the rules that `is_used` accepts.
    fn solutions(&self, domains: &Domains, is_used: impl Fn(&str, &Rule) -> bool) -> BTreeSet<Vec<i64>> {
        let extend = |starts: Domains, domain: &Vec<i64>| {
            starts.iter().flat_map(|start| domain.iter().map(move |&value| [start, &[value][..]].concat())).collect()
        };
        let meets = |values: &Vec<i64>| {
            let mut used = self.0.iter().filter(|(name, rule)| is_used(name, rule));
            used.all(|(_, rule)| (rule.holds)(&rule.scope.iter().map(|&own| values[own]).collect::<Vec<_>>()))
        };
        domains.iter().fold(vec![Vec::new()], extend).into_iter().filter(meets).collect()
    }

    fn all_solutions(&self) -> BTreeSet<Vec<i64>> {
        self.solutions(&vec![vec![1, 2, 3, 4]; VARIABLES], |_, _| true)
    }
}

fn domains(trace: &Trace, step: usize) -> Domains {
    let numbers = |values: &[_]| values.iter().map(number).collect();
    trace.remaining(step).iter().map(|remaining| numbers(&remaining.values)).collect()
}

fn number(value: &csp::report::Constant) -> i64 {
    value.to_string().parse().unwrap()
}

fn variable(event: &Event) -> usize {
    event.variable.as_ref().unwrap().trim_matches(['x', '[', ']']).parse().unwrap()
}

fn listed(puzzle: &Puzzle) -> Vec<Vec<i64>> {
    let solver = puzzle.solver().unwrap();
    solver.solutions().map_while(Result::ok).map(|solution| solution.get("x").unwrap()).collect()
}

/// One figure of `--stats`.
fn statistic(arguments: &str, name: &str) -> u64 {
    let report = csp(&format!("{arguments} --stats"), "").err;
    report.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")?.parse().ok()).expect(&report)
}

/// The placements and checks of a search for all solutions of eight queens, written without the library.
fn queens(placed: &mut Vec<i64>, rows: &[Vec<i64>], forward: bool, counts: &mut [u64; 2]) {
    let Some((row, later)) = rows.split_first() else { return };
    for &column in row {
        counts[0] += 1;
        let mut is_safe = |other: i64, distance: usize| {
            counts[1] += 1;
            other != column && other.abs_diff(column) != distance as u64
        };
        let mut later = later.to_vec();
        let is_promising = if forward {
            later.iter_mut().zip(1..).all(|(row, distance)| {
                row.retain(|&other| is_safe(other, distance));
                !row.is_empty()
            })
        } else {
            placed.iter().enumerate().all(|(earlier, &other)| is_safe(other, placed.len() - earlier))
        };
        if is_promising {
            placed.push(column);
            queens(placed, &later, forward, counts);
            placed.pop();
        }
    }
}

#[test]
fn plain_backtracking_places_876_queens() {
    let outcome = csp("solve eight_queens --search backtrack --stats", "");
    assert!(outcome.out.starts_with("queen = 1 5 8 6 3 7 2 4\n"));
    assert!(outcome.err.contains("nodes: 876\n"), "{}", outcome.err);
}

#[test]
fn counts_are_those_of_a_program_for_queens_alone() {
    for (search, forward) in [("backtrack", false), ("forward", true)] {
        let mut expected = [0; 2];
        queens(&mut Vec::new(), &vec![(1..=8).collect(); 8], forward, &mut expected);
        for command in ["count", "solve --all"] {
            let arguments = format!("{command} eight_queens --search {search}");
            assert_eq!(["nodes", "constraint checks"].map(|name| statistic(&arguments, name)), expected, "{arguments}");
        }
    }
}

#[test]
fn every_order_finds_each_solution_once() {
    for problem in (0..40).map(Problem::random) {
        let expected: Vec<_> = problem.all_solutions().into_iter().collect();
        let puzzle = problem.puzzle();
        for (search, pick) in BACKTRACKERS.into_iter().flat_map(|search| PICKS.map(|pick| (search, pick))) {
            for order in [Try::Ascending, Try::LeastConstraining] {
                let mut found = listed(&puzzle.clone().search(search).pick(pick).try_values(order));
                found.sort();
                assert_eq!(found, expected, "{search:?} {pick:?} {order:?}\n{}", problem.source());
            }
        }
    }
}

#[test]
fn each_removal_and_dead_end_follows_from_the_rule_that_it_names() {
    let (mut named, mut unnamed, mut run_out) = (0, 0, 0);
    for problem in (0..60).map(Problem::random) {
        for search in BACKTRACKERS.into_iter().chain([Search::Propagate, Search::Learn]) {
            // After a solution, a learner also prunes by the clause that excludes it.
            let most = if search == Search::Learn { 1 } else { u64::MAX };
            let trace = problem.puzzle().search(search).record(usize::MAX, most).unwrap();
            let mut solutions = BTreeSet::new();
            for (step, event) in trace.events.iter().enumerate() {
                let (mut now, context) = (domains(&trace, step), format!("{search:?}: {event}\n{}", problem.source()));
                match event.kind {
                    EventKind::Remove => now[variable(event)] = event.lost.iter().flatten().map(number).collect(),
                    EventKind::DeadEnd if event.variable.is_some() => {
                        assert!(now[variable(event)].is_empty(), "{context}");
                        run_out += usize::from(search == Search::Propagate);
                    }
                    EventKind::DeadEnd => {}
                    EventKind::Solution => {
                        solutions.insert(now.concat());
                        continue;
                    }
                    _ => continue,
                }
                let rule = event.rule.as_ref().expect(&context);
                let is_named = !rule.starts_with("several rules");
                assert!(problem.solutions(&now, |name, _| !is_named || rule.contains(name)).is_empty(), "{context}");
                *(if is_named { &mut named } else { &mut unnamed }) += 1;
            }
            assert!(solutions.is_subset(&problem.all_solutions()) && solutions.len() as u64 == trace.solutions);
        }
    }
    assert!(unnamed * 200 < named && run_out > 10, "{unnamed} unnamed, {named} named, {run_out} run out");
}

#[test]
fn every_choice_under_arc_is_made_in_an_arc_consistent_network() {
    for problem in (0..40).map(Problem::random) {
        let trace = problem.puzzle().search(Search::Arc).record(200, 1).unwrap();
        for (step, pair) in trace.events.windows(2).enumerate() {
            if pair[1].kind != EventKind::Try || matches!(pair[0].kind, EventKind::DeadEnd | EventKind::StepBack) {
                continue;
            }
            let now = domains(&trace, step);
            // An all-different counts as its pairs.
            for (name, _) in problem.0.iter().filter(|(_, rule)| !rule.source.starts_with("all_different")) {
                let supports = problem.solutions(&now, |own, _| own == name);
                for (variable, values) in now.iter().enumerate() {
                    let supported: BTreeSet<i64> = supports.iter().map(|support| support[variable]).collect();
                    assert!(supported.iter().eq(values), "{name} at step {step}\n{}", problem.source());
                }
            }
        }
    }
}

#[test]
fn each_order_makes_the_choice_that_defines_it() {
    let first_tries = |flags: &str, source: &str| {
        let trace = csp(&format!("solve - --trace {flags}"), source).err;
        trace.lines().filter_map(|line| line.trim().strip_prefix("try ")).take(2).collect::<Vec<_>>().join(", ")
    };
    let star = "var a in 1..5; var b in 1..2; var c in 1..9; var d in 1..3; var e in 1..9
                c > a; c > b; c > d; c != e; d != a";
    for search in ["backtrack", "forward"] {
        let first = |flags: &str| first_tries(&format!("--search {search} {flags}"), star)[..5].to_owned();
        assert_eq!(first("--pick first"), "a = 1");
        assert_eq!(first("--pick smallest"), "b = 1");
        assert_eq!(first("--pick degree"), "c = 1");
        assert_eq!(first("--pick weighted"), "d = 1");
        assert_eq!(first("--pick degree --try least-constraining"), "c = 6");
    }
    let narrowing = "var a in 1..2; var b in 1..3; var c in 1..9; c <= a";
    assert_eq!(first_tries("--pick smallest", narrowing), "a = 1, c = 1");
    assert_eq!(first_tries("--search backtrack --pick smallest", narrowing), "a = 1, c = 1");
}

#[test]
fn weights_lead_a_search_to_the_part_that_fails() {
    let source = "var easy[1..10] in 1..2; var hard[1..4] in 1..3; all_different(hard)
                  for i in 1..10 { for j in i + 1..10 { easy[i] + easy[j] < 5 } }";
    let puzzle = Puzzle::read(&Loader::new(&Registry::standard()), "parts", source.as_bytes()).unwrap();
    let nodes = |pick| puzzle.clone().pick(pick).solve().unwrap().statistics.nodes;
    assert!(nodes(Pick::Weighted) * 10 < nodes(Pick::Smallest));
}

#[test]
fn orders_reach_batches_and_are_refused_where_they_would_be_ignored() {
    let nodes = |pick: &str| statistic(&format!("check sudoku --search forward --pick {pick}"), "nodes");
    assert!(nodes("smallest") < nodes("first"));
    let puzzle = "1.....2..3.....4\n";
    assert!(csp("batch sudoku - --set box=2 --pick degree --stats", puzzle).err.contains("constraint checks: "));
    for command in ["solve sudoku", "count sudoku", "check sudoku", "batch sudoku - --set box=2"] {
        let outcome = csp(&format!("{command} --search learn --pick first"), puzzle);
        assert!(outcome.code == 2 && outcome.err.contains("backtrack, forward or arc"), "{command}: {}", outcome.err);
    }
}

#[test]
fn min_conflicts_finds_but_never_refutes() {
    let large = "solve eight_queens --set n=60 --search min-conflicts --format json --seed";
    let [one, again, other] = [1, 1, 2].map(|seed| csp(&format!("{large} {seed}"), ""));
    assert!(one.last()["status"] == "solved" && one.out == again.out && one.out != other.out);
    for problem in (0..12).map(Problem::random) {
        let (found, all) = (listed(&problem.puzzle().search(Search::MinConflicts)), problem.all_solutions());
        let distinct: BTreeSet<_> = found.iter().cloned().collect();
        assert!(distinct.len() == found.len() && distinct.is_subset(&all) && found.is_empty() == all.is_empty());
    }
    let hopeless = csp("solve eight_queens --set n=3 --search min-conflicts --format json", "");
    assert_eq!((hopeless.code, &hopeless.last()["status"]), (3, &"unknown".into()));
    let listing = csp("solve eight_queens --set n=4 --search min-conflicts --all --format json", "");
    assert_eq!((listing.code, &listing.last()["complete"]), (3, &false.into()));
    assert_eq!(csp("check - --search min-conflicts", "var x in 1..2; x > 1").code, 3);
    assert_eq!(csp("count eight_queens --search min-conflicts", "").code, 2);
    assert!(csp("solve - --search min-conflicts", "var x in 1..1000000000").err.contains("`x` has more than"));
    let best = csp("solve - --search min-conflicts --format json", "var x[1..2] in 1..3; maximize x[1] + x[2]");
    assert_eq!((&best.objects()[0]["objective"], &best.last()["status"]), (&6.into(), &"solved".into()));
}

#[test]
fn a_trace_in_text() {
    insta::assert_snapshot!(csp("solve eight_queens --set n=4 --search forward --trace", "").err);
}

#[test]
fn propagation_names_the_variable_that_runs_out() {
    let trace = csp("solve eight_queens --set n=4 --search propagate --trace", "").err;
    let dead_ends: Vec<&str> = trace.lines().map(str::trim).filter(|line| line.starts_with("dead end")).collect();
    assert_eq!(dead_ends, [3, 4].map(|row| format!("dead end: no value is left for queen[{row}]")));
}

#[test]
fn a_trace_in_json_has_the_steps_of_the_text_and_of_the_statistics() {
    for search in ["backtrack", "forward", "arc", "propagate", "learn", "min-conflicts"] {
        let command = format!("solve eight_queens --set n=6 --search {search}");
        let json = csp(&format!("{command} --trace --format json"), "").err;
        let events: Vec<serde_json::Value> = json.lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(events[0]["variables"].as_array().map(Vec::len), Some(6));
        let text = csp(&format!("{command} --trace"), "").err;
        assert!(text.lines().map(str::trim).eq(events[1..].iter().map(|event| event["text"].as_str().unwrap())));
        let is_node = |event: &&serde_json::Value| ["try", "place", "move"].iter().any(|&kind| event["event"] == kind);
        assert_eq!(events.iter().filter(is_node).count() as u64, statistic(&command, "nodes"), "{search}");
    }
}

#[test]
fn a_tree_is_drawn_however_the_search_ends() {
    let folder = tempfile::tempdir().unwrap();
    let tree = |arguments: &str, source: &str, code: i32| {
        let outcome = csp_in(&folder, &format!("{arguments} --tree tree.svg"), source);
        assert_eq!(outcome.code, code, "{}", outcome.err);
        std::fs::read_to_string(folder.path().join("tree.svg")).unwrap()
    };
    // The root, 26 placements, and three boxes in the legend.
    assert_eq!(tree("solve eight_queens --set n=4 --search backtrack", "", 0).matches("<rect x").count(), 30);
    let large = tree("count eight_queens --search backtrack", "", 0);
    assert!(large.contains(">15720 choices<") && large.contains(">92 solutions<") && large.len() < 200_000);
    assert!(tree("count map_colouring", "", 0).contains(">18 solutions<"));
    for (name, search) in [("backtracking", "backtrack"), ("forward", "forward")] {
        let drawn = tree(&format!("solve eight_queens --set n=4 --search {search}"), "", 0);
        assert!(
            drawn == std::fs::read_to_string(format!("docs/trees/{name}.svg")).unwrap(),
            "run docs/draw_gallery.sh"
        );
    }
    assert!(tree("solve eight_queens --set n=3", "", 1).contains(">0 solutions<"));
    assert!(tree("count eight_queens --set n=30 --search forward --time-limit 0.2", "", 3).contains("not drawn"));
    assert!(tree("solve - --search forward", "enum E = [\"<b>&\", \"c\"]; var x in E", 0).contains("&lt;b&gt;&amp;"));
    for flags in ["--tree queens.csp", "--tree missing/tree.svg", "--tree tree.svg --search min-conflicts"] {
        assert_eq!(csp_in(&folder, &format!("solve eight_queens {flags}"), "").code, 2, "{flags}");
    }
}

#[test]
fn a_record_stops_at_its_size() {
    let queens = Puzzle::open(&Loader::new(&Registry::standard()).set("n", "30"), "eight_queens").unwrap();
    let trace = queens.search(Search::Backtrack).record(100, 1).unwrap();
    assert!(trace.cut && trace.events.len() == 100);
    assert_eq!(trace.draw(1).unwrap().to_string().matches('♛').count(), 1);
}
