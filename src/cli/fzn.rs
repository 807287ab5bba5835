//! `csp fzn`: runs FlatZinc, with MiniZinc's standard flags and output.

use std::io::BufReader;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{exit, invocation, output};
use crate::diagnostic::{Result, text};
use crate::engine::{Limits, Stopped};
use crate::flatzinc::{self, FlatZinc};
use crate::puzzle::{Puzzle, SolveStatus, Solved};
use crate::search::Solution;

const UNKNOWN: &str = "=====UNKNOWN=====\n";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A FlatZinc file, or - for standard input
    #[arg(required_unless_present = "install")]
    file: Option<PathBuf>,
    /// Print all solutions, or every improving one
    #[arg(short = 'a', long)]
    all_solutions: bool,
    /// Print every improving solution
    #[arg(short = 'i', long)]
    intermediate: bool,
    /// Stop after K solutions of a problem with no objective; 0 for all
    #[arg(short = 'n', long, value_name = "K")]
    num_solutions: Option<u64>,
    /// Take the search annotations as advice only
    #[arg(short = 'f', long)]
    free_search: bool,
    /// Race N threads for one solution or the best
    #[arg(short = 'p', long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(..=1024))]
    parallel: u16,
    /// Randomise the search, the same way for the same seed
    #[arg(short = 'r', long, value_name = "SEED", allow_negative_numbers = true)]
    random_seed: Option<i128>,
    /// Print statistics
    #[arg(short = 's', long)]
    statistics: bool,
    /// Stop after this time, reading included; 0 for no limit
    #[arg(short = 't', long, value_name = "MILLISECONDS")]
    time_limit: Option<u64>,
    /// Make `minizinc --solver csp` work [default folder: ~/.minizinc/solvers]
    #[arg(long, value_name = "FOLDER", conflicts_with = "file")]
    install: Option<Option<PathBuf>>,
}

/// The exit code is 0 whatever the answer, since MiniZinc takes any other for a crash.
pub(super) fn run(arguments: &Arguments, interruption: &Limits) -> Result<u8> {
    let Some(file) = &arguments.file else {
        let path = flatzinc::install(arguments.install.as_ref().and_then(Option::as_deref))?;
        return output::print(&format!("Wrote {}\n", path.display())).and(Ok(exit::YES));
    };
    let started = Instant::now();
    let mut limits = interruption.clone();
    if let Some(milliseconds) = arguments.time_limit.filter(|&milliseconds| milliseconds != 0) {
        limits = limits.time(Duration::from_millis(milliseconds));
    }
    let (name, input) = invocation::open(file)?;
    let flat = match FlatZinc::read(&name, BufReader::new(input), &limits) {
        Err(error) if error.stopped().is_some() => return output::print(UNKNOWN).and(Ok(exit::YES)),
        other => other?,
    };
    let reading = started.elapsed();
    let mut puzzle = Puzzle::from(flat.model().clone()).limits(limits).threads(arguments.parallel.into());
    if arguments.free_search {
        puzzle = puzzle.free_search();
    }
    if let Some(seed) = arguments.random_seed {
        puzzle = puzzle.random(seed as u64);
    }
    let solved = search(arguments, &flat, &puzzle)?;
    if let Some(stopped) = solved.stopped.filter(|&stopped| stopped != Stopped::Limit) {
        output::remark(&format!("warning: {stopped}"));
    }
    if solved.complete && flat.assumed_bounds() != 0 {
        let (count, bound) = (text::counted(flat.assumed_bounds(), "unbounded integer"), FlatZinc::ASSUMED_BOUND);
        output::remark(&format!("warning: this answer assumes a range of ±{bound} for {count}"));
    }
    output::print(match solved.status {
        SolveStatus::None => "=====UNSATISFIABLE=====\n",
        SolveStatus::Unknown => UNKNOWN,
        _ if solved.complete => "==========\n",
        _ => "",
    })?;
    if arguments.statistics {
        output::print(&statistics(&flat, &solved, reading, started.elapsed() - reading))?;
    }
    Ok(exit::YES)
}

/// Prints the solutions asked for.
fn search(arguments: &Arguments, flat: &FlatZinc, puzzle: &Puzzle) -> Result<Solved> {
    let print = |solution: &Solution| output::stream(&flat.describe(solution));
    let wanted = arguments.num_solutions.unwrap_or(if arguments.all_solutions { 0 } else { 1 });
    match flat.model().objective() {
        None if wanted != 1 => puzzle.list(if wanted == 0 { u64::MAX } else { wanted }, print),
        Some(_) if arguments.all_solutions || arguments.intermediate => puzzle.list(u64::MAX, print),
        _ => {
            let solved = puzzle.solve()?;
            output::print(&solved.solution.as_ref().map(|best| flat.describe(best)).unwrap_or_default())?;
            Ok(solved)
        }
    }
}

fn statistics(flat: &FlatZinc, solved: &Solved, reading: Duration, solving: Duration) -> String {
    let mut figures = vec![
        ("initTime", format!("{:.6}", reading.as_secs_f64())),
        ("solveTime", format!("{:.6}", solving.as_secs_f64())),
        ("solutions", solved.solutions.to_string()),
        ("variables", flat.model().variable_count().to_string()),
        ("nodes", solved.statistics.nodes.to_string()),
        ("failures", solved.statistics.failures.to_string()),
        ("nogoods", solved.statistics.learned.to_string()),
    ];
    figures
        .extend(solved.solution.as_ref().and_then(Solution::objective).map(|value| ("objective", value.to_string())));
    figures.extend(solved.bound.as_ref().map(|bound| ("objectiveBound", bound.to_string())));
    let lines: String = figures.iter().map(|(name, value)| format!("%%%mzn-stat: {name}={value}\n")).collect();
    lines + "%%%mzn-stat-end\n"
}
