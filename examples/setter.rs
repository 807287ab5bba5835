//! Generates a sudoku, checks it, asks for a hint, and draws it.

use csp::report::Verdict;
use csp::{Error, Loader, Puzzle, Registry, Symmetry};

fn main() -> Result<(), Error> {
    let rules = Puzzle::open(&Loader::new(&Registry::standard()), "sudoku")?;
    let puzzle = rules.generator()?.symmetry(Symmetry::Rotate180)?.generate(7)?.puzzle()?;
    println!("{}", puzzle.draw()?);

    let check = puzzle.check()?;
    assert_eq!(check.status, Verdict::Unique);

    for hint in puzzle.hint()?.steps {
        println!("{hint}\n");
    }

    let solution = &check.solutions[0];
    let cells: Vec<Vec<u8>> = solution.get("cell")?;
    println!("The top row is {:?}.\n{}", cells[0], solution.draw()?);
    Ok(())
}

#[test]
fn it_runs() -> Result<(), Error> {
    main()
}
