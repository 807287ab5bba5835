//! Every file under `tests/cases` meets its `expect` line, under every search.

use std::fs;
use std::path::Path;

use csp::{Loader, Registry, Search, Solver};

/// The cases that only propagation finishes quickly.
const BEYOND_TEXTBOOK: &[&str] = &[
    "far_apart",
    "golomb_8",
    "independent_parts",
    "langford_8",
    "large_coefficient",
    "large_product",
    "latin_5",
    "magic_sequence",
    "pigeons",
    "send_more_money",
    "slow_cycle",
    "wide_domains",
];

/// AC-3 tries many combinations of values for these long constraints.
const BEYOND_ARC: &[&str] = &["loops_3x3", "queens_distinct", "short_staffed"];

/// A learner keeps a clause for each solution, so it is no way to count this many.
const BEYOND_LEARNING: &[&str] = &["latin_5"];

fn check(path: &Path) {
    let (name, source) = (path.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(path).unwrap());
    let expected = source.lines().find_map(|line| line.strip_prefix("expect ")).expect("an `expect` line");
    let model = Loader::new(&Registry::standard()).open(path).unwrap_or_else(|error| panic!("{name}: {error}"));
    let mut searches = vec![Search::Auto, Search::Propagate];
    if !BEYOND_LEARNING.contains(&name) {
        searches.push(Search::Learn);
    }
    if !BEYOND_TEXTBOOK.contains(&name) {
        searches.extend([Search::Backtrack, Search::Forward]);
        searches.extend((!BEYOND_ARC.contains(&name)).then_some(Search::Arc));
    }
    for search in searches {
        eprintln!("{name} under {search:?}");
        let solver = Solver::new(&model).search(search);
        match expected.split_whitespace().collect::<Vec<_>>()[..] {
            ["optimum", value] => assert_eq!(solver.solve().unwrap().unwrap().objective(), value.parse().ok()),
            [count, _] => {
                assert_eq!(solver.count().unwrap().to_string(), count);
                assert_eq!(solver.solve().unwrap().is_some(), count != "0");
            }
            _ => panic!("cannot read `expect {expected}`"),
        }
    }
}

fn check_folder(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().for_each(|path| check(path));
}

#[test]
fn core() {
    check_folder("core");
}

#[test]
fn grids() {
    check_folder("grids");
}

#[test]
fn language() {
    check_folder("language");
}

#[test]
fn search() {
    check_folder("search");
}

/// Value by value, each of these would take millions of failures.
#[test]
fn bounds_do_not_creep() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/creeping")).unwrap() {
        let path = entry.unwrap().path();
        let source = fs::read_to_string(&path).unwrap();
        let optimum = source.split_once("expect optimum ").map(|(_, value)| value.trim().parse::<i64>().unwrap());
        let best = Solver::new(&Loader::new(&Registry::standard()).text(&source).unwrap()).best().unwrap();
        assert_eq!(best.solution.map(|solution| solution.objective()), optimum.map(Some), "{path:?}");
        assert!(best.statistics.failures < 100_000, "{path:?}: {:?}", best.statistics);
    }
}

#[test]
fn long_constraints_need_little_search() {
    for source in [
        "var next[1..20000] in 1..20000; circuit(next); next[7] == 1000",
        "var x[1..20000] in 1..20000; all_different(x)",
        "var coin[1..40000] in 0..9; sum(i * coin[i] for i in 1..40000) == 123456789",
    ] {
        let best = Solver::new(&Loader::new(&Registry::standard()).text(source).unwrap()).best().unwrap();
        assert!(best.solution.is_some() && best.statistics.failures < 1000, "{source}: {:?}", best.statistics);
    }
}
