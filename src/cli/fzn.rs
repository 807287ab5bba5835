//! `csp fzn`: runs FlatZinc, with MiniZinc's standard flags and output.

use std::io::BufReader;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{exit, invocation, output};
use crate::diagnostic::{Error, Result, text};
use crate::engine::{Limits, Stopped};
use crate::flatzinc::{self, FlatModel};
use crate::search::{Solution, Solver, Statistics};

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
    /// Ignore the search annotations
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
pub(super) fn run(arguments: &Arguments, interrupted: &Arc<AtomicBool>) -> Result<u8> {
    let Some(file) = &arguments.file else {
        let path = flatzinc::install(arguments.install.as_ref().and_then(Option::as_deref))?;
        return output::print(&format!("Wrote {}\n", path.display())).and(Ok(exit::YES));
    };
    let started = Instant::now();
    let mut report = Report::default();
    let mut limits = Limits::default().flag(Arc::clone(interrupted)).flag(Arc::clone(&report.abandoned));
    if let Some(milliseconds) = arguments.time_limit.filter(|&milliseconds| milliseconds != 0) {
        limits = limits.time(Duration::from_millis(milliseconds));
    }
    let (name, input) = invocation::open(file)?;
    let mut flat = match flatzinc::read(&name, BufReader::new(input), &limits) {
        Err(error) if error.stopped().is_some() => return report.conclude(false).and(Ok(exit::YES)),
        other => other?,
    };
    if arguments.free_search {
        flat.model.phases.clear();
    }
    let reading_time = started.elapsed();
    let mut solver = Solver::new(&flat.model).limits(limits).threads(arguments.parallel.into());
    if let Some(seed) = arguments.random_seed {
        solver = solver.random(seed as u64);
    }
    let (outcome, statistics, objective) = search(arguments, &flat, &solver, &mut report);
    let complete = match outcome {
        Ok(complete) => complete,
        Err(error) if error.stopped() == Some(Stopped::Limit) => false,
        Err(error) if error.stopped().is_some() => {
            output::remark(&format!("warning: {error}"));
            false
        }
        Err(error) => return Err(error),
    };
    if complete && flat.assumed_bounds != 0 {
        let (count, bound) = (text::counted(flat.assumed_bounds, "unbounded integer"), flatzinc::ASSUMED_BOUND);
        output::remark(&format!("warning: this answer assumes a range of ±{bound} for {count}"));
    }
    report.conclude(complete)?;
    if arguments.statistics {
        let mut figures = vec![
            ("initTime", format!("{:.6}", reading_time.as_secs_f64())),
            ("solveTime", format!("{:.6}", (started.elapsed() - reading_time).as_secs_f64())),
            ("solutions", report.found.to_string()),
            ("variables", flat.model.variable_count().to_string()),
            ("nodes", statistics.nodes.to_string()),
            ("failures", statistics.failures.to_string()),
            ("nogoods", statistics.learned.to_string()),
        ];
        figures.extend(objective.map(|objective| ("objective", objective.to_string())));
        let lines: String = figures.iter().map(|(name, value)| format!("%%%mzn-stat: {name}={value}\n")).collect();
        output::print(&(lines + "%%%mzn-stat-end\n"))?;
    }
    Ok(exit::YES)
}

/// Reports the solutions asked for. Gives whether the search was exhausted, and the best objective.
fn search(
    arguments: &Arguments,
    flat: &FlatModel,
    solver: &Solver<'_>,
    report: &mut Report,
) -> (Result<bool>, Statistics, Option<i64>) {
    let optimizing = flat.model.objective().is_some();
    let wanted = arguments.num_solutions.unwrap_or(if arguments.all_solutions { 0 } else { 1 });
    if !optimizing && wanted != 1 {
        let mut solutions = solver.solutions();
        let most = usize::try_from(wanted).ok().filter(|&most| most != 0).unwrap_or(usize::MAX);
        let outcome = solutions.by_ref().take(most).try_for_each(|next| next.map(|next| report.solution(flat, &next)));
        return (outcome.map(|()| report.found < most), solutions.statistics(), None);
    }
    let streaming = arguments.all_solutions || arguments.intermediate;
    let mut best = None;
    let (outcome, statistics) = solver.solve_reporting(|solution| {
        if streaming {
            report.solution(flat, &solution);
        }
        best = Some(solution);
    });
    if let Some(best) = best.as_ref().filter(|_| !streaming) {
        report.solution(flat, best);
    }
    (outcome.map(|()| optimizing || best.is_none()), statistics, best.and_then(|best| best.objective()))
}

/// Standard output, in MiniZinc's protocol.
#[derive(Default)]
struct Report {
    failure: Option<Error>,
    /// Stops the search once nothing more can be written.
    abandoned: Arc<AtomicBool>,
    found: usize,
}

impl Report {
    fn solution(&mut self, flat: &FlatModel, solution: &Solution) {
        self.found += 1;
        if let Err(error) = output::print(&flat.describe(&solution.values)) {
            self.failure = Some(error);
            self.abandoned.store(true, Ordering::Relaxed);
        }
    }

    fn conclude(&mut self, complete: bool) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        output::print(match (self.found, complete) {
            (0, true) => "=====UNSATISFIABLE=====\n",
            (0, false) => "=====UNKNOWN=====\n",
            (_, true) => "==========\n",
            (_, false) => "",
        })
    }
}
