use std::collections::HashSet;

use serde_json::json;

use crate::{csp, files_in};

#[test]
fn every_command_that_searches_shows_its_statistics() {
    let commands = ["solve", "count", "check", "hint", "test", "generate --seed 1"];
    for command in commands {
        let outcome = csp(&format!("{command} sudoku --stats"), "");
        assert!(outcome.err.contains("nodes: ") && outcome.err.contains("solving: "), "{command}");
    }
}

#[test]
fn every_puzzle_is_bundled_meets_its_expectation_and_has_a_starter() {
    let listing = csp("list", "").out;
    for file in files_in("puzzles").into_iter().filter(|path| path.is_file()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert!(listing.contains(&format!("  {name} ")), "{name} is not bundled");
        let folder = tempfile::tempdir().unwrap();
        let outcome = crate::csp_in(&folder, "test -", crate::csp_in(&folder, &format!("new {name}"), "").out);
        assert_eq!(outcome.code, 0, "{name}: {}{}", outcome.out, outcome.err);
    }
}

#[test]
fn counts_agree_with_the_oeis() {
    let series: [(&str, &[u64]); 5] = [
        ("eight_queens", &[1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680]),
        ("latin_square", &[1, 2, 12, 576, 161_280]),
        ("langford", &[0, 0, 2, 2, 0, 0, 52, 300]),
        ("costas", &[1, 2, 4, 12, 40, 116, 200, 444]),
        ("magic_square", &[1, 0, 8]),
    ];
    for (genre, counts) in series {
        for (n, count) in (1..).zip(counts) {
            assert_eq!(csp(&format!("count {genre} --set n={n}"), "").out, format!("{count}\n"), "{genre} {n}");
        }
    }
}

#[test]
fn statuses_and_exit_codes() {
    let status = |arguments: &str, source: &str| {
        let outcome = csp(&format!("{arguments} --format json"), source);
        (outcome.code, outcome.last())
    };
    let ending = |status: &str, solutions: u32, complete: bool| json!({"status": status, "solutions": solutions, "complete": complete});
    assert_eq!(status("solve eight_queens", ""), (0, ending("solved", 1, false)));
    assert_eq!(status("solve eight_queens --all", ""), (0, ending("solved", 92, true)));
    assert_eq!(status("solve eight_queens -n 3", ""), (0, ending("solved", 3, false)));
    assert_eq!(status("solve eight_queens --set n=3", ""), (1, ending("none", 0, true)));
    let proved = json!({"status": "optimal", "solutions": 1, "complete": true, "bound": 50});
    assert_eq!(status("solve knapsack --threads 2", ""), (0, proved));
    assert_eq!(status("count eight_queens --set n=3", ""), (0, json!({"status": "complete", "count": 0})));
    assert_eq!(csp("test -", "var x in 1..2\nexpect 3 solutions").code, 1);
    assert_eq!(csp("solve no_such_file.csp", "").code, 2);
    for endless in ["count eight_queens --set n=30", "solve golomb --set n=16", "generate sudoku --set box=5"] {
        let (code, last) = status(&format!("{endless} --time-limit 0.2"), "");
        assert!(code == 3 && last["status"] != "optimal" && last.get("count").is_none(), "{endless}: {last}");
    }
}

#[test]
fn json_names_each_visible_variable() {
    let source = "enum Pet { dog, fox }\nvar p in Pet\nvar b[1..1, 1..2] in bool\nhidden var h in 1..2\np == fox; b[1, 1]; not b[1, 2]";
    assert_eq!(
        csp("solve - --format json", source).objects()[0],
        json!({"solution": {"p": "fox", "b": [[true, false]]}})
    );
}

#[test]
fn random_grids_differ_and_a_seed_repeats() {
    for side in [3, 4] {
        let grid = |seed: u32| {
            csp(&format!("solve sudoku --no-clues --random --format line --set box={side} --seed {seed}"), "").out
        };
        assert_eq!(grid(1), grid(1));
        assert_eq!((1..=3).map(grid).collect::<HashSet<_>>().len(), 3);
    }
}

#[test]
fn shares_add_up() {
    let share =
        |number: u32| csp(&format!("count eight_queens --set n=10 --part {number}/5 --threads {number}"), "").out;
    assert_eq!((1..=5).map(|number| share(number).trim().parse::<u32>().unwrap()).sum::<u32>(), 724);
}

#[test]
fn a_batch_keeps_its_order_on_any_number_of_threads_and_in_shares() {
    let puzzles =
        csp("generate sudoku -n 40 --seed 3 --format line", "").out + &".".repeat(81) + "\n11" + &".".repeat(79);
    let whole = csp("batch sudoku - --threads 1", &puzzles).out;
    let verdicts: Vec<&str> = whole.lines().map(|line| line.split('\t').next().unwrap()).collect();
    assert_eq!(verdicts, [vec!["unique"; 40], vec!["multiple", "none"]].concat());
    assert_eq!(csp("batch sudoku - --threads 4", &puzzles).out, whole);
    let share: Vec<&str> = whole.lines().skip(1).step_by(3).collect();
    assert_eq!(csp("batch sudoku - --part 2/3", &puzzles).out.lines().collect::<Vec<_>>(), share);
}
