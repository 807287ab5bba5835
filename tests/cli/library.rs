//! A Rust program gets the answers that the command prints.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use csp::report::SolveStatus;
use csp::{Error, Expr, Limits, Loader, Model, Puzzle, Registry, Solver, Stopped};
use serde_json::to_value;

use crate::csp;

fn small_sudoku(registry: &Registry) -> Result<Puzzle, Error> {
    Puzzle::open(&Loader::new(registry).set("box", "2"), "sudoku")
}

#[test]
fn reports_are_the_command_s_json() -> Result<(), Box<dyn std::error::Error>> {
    let (rules, clues) = (small_sudoku(&Registry::standard())?, "1.....2..3.....4");
    let puzzle = rules.with_clues("<standard input>", clues.as_bytes())?;
    let printed = |command: &str| csp(&format!("{command} --set box=2 --format json"), clues).objects();
    let (puzzle, solved) = std::thread::spawn(move || puzzle.solve().map(|solved| (puzzle, solved))).join().unwrap()?;
    let answer = solved.solution.as_ref().unwrap().answer()?;
    assert_eq!(printed("solve sudoku -"), [to_value(answer)?, to_value(solved)?]);
    assert_eq!(printed("count sudoku -"), [to_value(puzzle.count()?)?]);
    assert_eq!(printed("check sudoku - --redundant"), [to_value(puzzle.check_redundancy()?)?]);
    assert_eq!(printed("hint sudoku -"), [to_value(&puzzle.hint()?.steps[0])?]);
    assert_eq!(printed("generate sudoku --seed 4"), [to_value(rules.generator()?.generate(4)?)?]);
    Ok(())
}

#[test]
fn a_limit_leaves_the_best_solution() -> Result<(), Error> {
    let stop = Arc::new(AtomicBool::new(false));
    let limits = Limits::default().flag(stop.clone()).time(Duration::from_secs(60));
    let golomb = Puzzle::open(&Loader::new(&Registry::standard()).set("n", "13"), "golomb")?.limits(limits);
    let solved = golomb.solve_with_progress(|best| stop.store(best.solution.is_some(), Relaxed))?;
    assert_eq!((solved.status, solved.stopped), (SolveStatus::Solved, Some(Stopped::Limit)));
    assert!(solved.solution.unwrap().objective() >= Some(106));
    Ok(())
}

#[test]
fn arithmetic_reads_naturally() -> Result<(), Error> {
    let mut model = Model::new();
    let xs = model.array("x", 2, 0..=9);
    model.require((1 + 2 * &xs[0]).equals(7) & (10 - xs.iter().sum::<Expr>()).equals(2));
    assert_eq!(Solver::new(&model).solve()?.unwrap().get::<[u8; 2]>("x")?, [3, 5]);
    Ok(())
}

/// The rule turns false once it has been compiled to a table, so only a last look can refuse what the search finds.
#[test]
fn no_answer_goes_out_unchecked() -> Result<(), Error> {
    static HOLDS: AtomicBool = AtomicBool::new(true);
    let mut registry = Registry::standard();
    registry.constraint("fickle", "changes its mind", |values: &[i64]| values[0] < values[1] && HOLDS.load(Relaxed));
    let source = "param clues = blanks(2, 2)\nvar x[1..2, 1..2] in 1..4\ngiven x = clues\nfickle(x[1, 1], x[1, 2])";
    let rules = Puzzle::read(&Loader::new(&registry), "fickle.csp", source.as_bytes())?;
    let (solver, batch) = (rules.solver()?, rules.batch()?);
    let ask = || {
        let judged = batch.for_each("clues", &b"1 .\n3 4\n"[..], |_| Ok(()));
        [judged.err(), solver.solve().err(), solver.solutions().next().and_then(Result::err)]
    };
    assert!(ask().iter().all(Option::is_none));
    HOLDS.store(false, Relaxed);
    for (place, refusal) in ask().into_iter().enumerate() {
        assert!(refusal.is_some_and(|error| error.message().contains("breaks a rule")), "{place}");
    }
    Ok(())
}
