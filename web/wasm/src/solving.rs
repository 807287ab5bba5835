//! Solving, counting and checking.

use std::collections::BTreeMap;
use std::sync::Mutex;

use csp::report::Verdict;
use csp::{Best, Error, Puzzle, Solution, Solutions};
use serde_json::{Value, json};

use crate::reply::{Answer, Progress, picture};

/// The page lists this many of the puzzles in a file that are not unique.
const MOST_LISTED: usize = 100;

/// Steps through the solutions in either direction.
#[derive(Default)]
pub struct Pager {
    found: Vec<Solution>,
    rest: Option<Solutions<'static>>,
}

impl Pager {
    /// The solution at `index`, or else the last. Of a model with an objective, it is the best.
    pub fn solution(&mut self, puzzle: &Puzzle, index: usize) -> Answer {
        let (mut progress, unsolved) = (Progress::start(), picture(&puzzle.draw()?));
        if index == 0 {
            progress.report(|| json!({"picture": unsolved}));
        }
        let (solution, mut answer) = if puzzle.model()?.has_objective() {
            (optimise(puzzle, progress)?, json!({"status": "optimal"}))
        } else {
            let total = self.find(puzzle, index)?;
            let index = index.min(self.found.len().saturating_sub(1));
            (self.found.get(index).cloned(), json!({"status": "solved", "index": index, "total": total}))
        };
        let Some(solution) = solution else {
            return Ok(json!({"status": "none", "picture": unsolved, "advice": puzzle.advice()?}));
        };
        answer["picture"] = drawn(&solution)?;
        Ok(answer)
    }

    /// Searches as far as `index`. Returns the number of solutions if they run out first.
    fn find(&mut self, puzzle: &Puzzle, index: usize) -> Result<Option<usize>, Error> {
        let mut rest = self.rest.take().map_or_else(|| puzzle.solver().map(|solver| solver.solutions()), Ok)?;
        for solution in rest.by_ref().take((index + 1).saturating_sub(self.found.len())) {
            let solution = solution.inspect_err(|_| self.found.clear())?;
            self.found.push(solution);
        }
        self.rest = Some(rest);
        Ok((self.found.len() <= index).then_some(self.found.len()))
    }
}

fn drawn(solution: &Solution) -> Answer {
    let mut picture = picture(&solution.draw()?);
    picture["csv"] = json!(solution.to_csv().ok());
    Ok(picture)
}

fn optimise(puzzle: &Puzzle, mut progress: Progress) -> Result<Option<Solution>, Error> {
    let mut shown = None;
    let solved = puzzle.solve_with_progress(|Best { solution, bound, .. }| {
        progress.report(|| {
            let mut news = json!({"bound": bound.map(|bound| bound.to_string())});
            if let Some(better) = solution
                && *solution != shown
                && let Ok(picture) = drawn(better)
            {
                (news["picture"], news["isSolution"], shown) = (picture, true.into(), solution.clone());
            }
            news
        });
    })?;
    solved.stopped.map_or(Ok(solved.solution), |stopped| Err(stopped.into()))
}

fn progress_bar() -> impl Fn(f64) + Sync {
    let progress = Mutex::new(Progress::start());
    move |done| progress.lock().expect("a panic ends the worker").report(|| json!({"done": done}))
}

pub fn count(puzzle: &Puzzle) -> Answer {
    Ok(puzzle.count_with_progress(progress_bar())?.to_string().into())
}

pub fn marginals(puzzle: &Puzzle) -> Answer {
    Ok(picture(&puzzle.marginals_with_progress(progress_bar())?.draw()?))
}

pub fn check(puzzle: &Puzzle) -> Answer {
    let check = puzzle.check_redundancy()?;
    let mut drawing = check.draw()?;
    // With no clue to mark, the report has no picture of its own.
    if let ([only], Some([])) = (&check.solutions[..], check.redundant.as_deref()) {
        drawing.append(only.draw()?);
    }
    Ok(json!({"verdict": check.status, "picture": picture(&drawing)}))
}

/// How many puzzles of a clue file have each verdict, and the first that are not unique.
pub fn batch(puzzle: &Puzzle, name: &str, file: &[u8]) -> Answer {
    let (mut counts, mut faulty) = (BTreeMap::<&str, usize>::new(), Vec::<Value>::new());
    puzzle.batch()?.for_each(name, file, |judgement| {
        *counts.entry(judgement.status.word()).or_default() += 1;
        if judgement.status != Verdict::Unique && faulty.len() < MOST_LISTED {
            faulty.push(json!({"line": judgement.line, "verdict": judgement.status, "error": judgement.error}));
        }
        Ok(())
    })?;
    Ok(json!({"counts": counts, "faulty": faulty}))
}
