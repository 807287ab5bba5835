//! What release 0.1.0 offered keeps working. `tests/released` holds what its binary wrote and printed.

use serde_json::Value as Json;

use crate::{csp, csp_in};

#[path = "../released/program.rs"]
mod program;

/// These keys hold sentences for people, which may be reworded.
const PROSE: [&str; 2] = ["error", "detail"];

/// An object may have gained keys.
fn keeps(now: &Json, released: &Json) -> bool {
    match (now, released) {
        (Json::Object(now), Json::Object(released)) => released.iter().all(|(key, value)| {
            now.get(key)
                .is_some_and(|own| if PROSE.contains(&key.as_str()) { own.is_string() } else { keeps(own, value) })
        }),
        (Json::Array(now), Json::Array(released)) => {
            now.len() == released.len() && now.iter().zip(released).all(|(own, value)| keeps(own, value))
        }
        _ => now == released,
    }
}

#[test]
fn released_command_lines_give_the_same_answers_and_exit_codes() {
    let lines = |text: &str| -> Json { text.lines().map(|line| line.parse().unwrap_or(Json::from(line))).collect() };
    let transcript = include_str!("../released/transcript.txt");
    let runs: Vec<_> = transcript.split("$ csp ").filter_map(|run| run.split_once('\n')).collect();
    assert!(runs.len() > 30);
    for (arguments, released) in runs {
        let outcome = csp_in("tests/released", arguments, "");
        let now = format!("{}exit {}\n", outcome.out, outcome.code);
        assert!(keeps(&lines(&now), &lines(released)), "csp {arguments}\nwas\n{released}is\n{now}{}", outcome.err);
    }
}

#[test]
fn a_generated_puzzle_keeps_its_keys() {
    let made =
        csp("generate sudoku --set box=2 --seed 1 --symmetry rotate180 --difficulty 1.. --format json", "").last();
    for grid in [&made["puzzle"]["clues"], &made["solution"]["cell"]] {
        assert_eq!(grid[3].as_array().map(Vec::len), Some(4), "{made}");
    }
}

#[test]
fn a_released_series_of_puzzles_opens_whole() {
    assert!(csp("test tests/released/generated_series.csp", "").out.contains("2 puzzles, each as expected"));
}
