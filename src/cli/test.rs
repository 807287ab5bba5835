//! `csp test`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;

use super::invocation::Invocation;
use super::options::{Format, Options};
use super::{exit, output};
use crate::diagnostic::{Error, Result, text};
use crate::model::{Expectation, Model};
use crate::search::{Solver, Statistics};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files, folders of .csp files, or bundled genres
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

/// From least to most serious.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Skipped,
    Passed,
    Unknown,
    Failed,
    Invalid,
}

/// What all the files have taken, for `--stats`.
#[derive(Default)]
struct Effort {
    statistics: Statistics,
    reading: Duration,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("test", &[Format::Text, Format::Json])?;
    let mut files = Vec::new();
    arguments.paths.iter().try_for_each(|path| collect(path, &mut files))?;
    let (mut statuses, mut effort) = (Vec::new(), Effort::default());
    for file in files.iter().take_while(|_| !invocation.interruption.reached()) {
        let (status, detail) = test(file, invocation, &mut effort).unwrap_or_else(|error| match error.stopped() {
            Some(_) => (Status::Unknown, error.to_string()),
            None => {
                output::report(&error);
                (Status::Invalid, error.to_string())
            }
        });
        let (word, name) =
            (["skipped", "passed", "unknown", "failed", "invalid"][status as usize], file.display().to_string());
        match invocation.options.format {
            Format::Json => output::print_json(&json!({"file": name, "status": word, "detail": detail}))?,
            _ => output::print(&format!("{word:8} {}: {detail}\n", text::printable(&name)))?,
        }
        statuses.push(status);
    }
    let count = |wanted: &[Status]| statuses.iter().filter(|status| wanted.contains(status)).count();
    if invocation.options.format == Format::Text {
        let others =
            [(Status::Unknown, "unknown"), (Status::Skipped, "skipped")].map(|(status, word)| (count(&[status]), word));
        let others: String =
            others.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!(", {count} {word}")).collect();
        output::print(&format!(
            "{} passed, {} failed{others}\n",
            count(&[Status::Passed]),
            count(&[Status::Failed, Status::Invalid])
        ))?;
    }
    invocation.report_statistics(effort.statistics, effort.reading);
    match statuses.into_iter().max() {
        None | Some(Status::Skipped) => {
            Err(Error::new("there is nothing to test").with_help("add a line such as `expect 1 solution`"))
        }
        Some(Status::Passed) => Ok(exit::YES),
        Some(Status::Unknown) => Ok(exit::STOPPED),
        Some(Status::Failed) => Ok(exit::NO),
        Some(Status::Invalid) => Ok(exit::BAD_INPUT),
    }
}

/// Links to folders are not followed, so the walk ends.
fn collect(path: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let listing = path
        .read_dir()
        .and_then(|entries| entries.map(|entry| entry.map(|entry| entry.path())).collect::<std::io::Result<Vec<_>>>());
    let mut entries = listing.map_err(|cause| Error::unreadable(&path.display().to_string(), &cause))?;
    entries.retain(|entry| {
        if entry.is_dir() { !entry.is_symlink() } else { entry.extension().is_some_and(|extension| extension == "csp") }
    });
    entries.sort();
    entries.iter().try_for_each(|entry| collect(entry, files))
}

fn test(file: &Path, invocation: &Invocation<'_>, effort: &mut Effort) -> Result<(Status, String)> {
    let (limits, start) = (invocation.fresh_limits(), Instant::now());
    let model = invocation.puzzle(file, &limits)?.model()?;
    effort.reading += start.elapsed();
    let (solver, mut details) = (invocation.solver(&model, &limits, false), Vec::new());
    for (expectation, span) in &model.expectations {
        let (expected, found) =
            verify(&model, expectation, &solver, &mut effort.statistics).map_err(|error| error.at(span))?;
        if expected != found {
            return Ok((Status::Failed, format!("line {} expects {expected}, but found {found}", span.line())));
        }
        details.push(found);
    }
    Ok(if details.is_empty() {
        (Status::Skipped, "no `expect` line".to_owned())
    } else {
        (Status::Passed, details.join(", "))
    })
}

/// What was expected and what was found, in the same words.
fn verify(
    model: &Model,
    expectation: &Expectation,
    solver: &Solver<'_>,
    statistics: &mut Statistics,
) -> Result<(String, String)> {
    match expectation {
        Expectation::Solutions(expected) => {
            let count = solver.count()?;
            *statistics += count.statistics();
            count.stopped().map_or_else(
                || Ok((text::counted(expected, "solution"), text::counted(&count, "solution"))),
                |stopped| Err(stopped.into()),
            )
        }
        Expectation::Optimum(_) if model.objective().is_none() => {
            Err(Error::new("there is no `minimize` or `maximize` to have an optimum"))
        }
        Expectation::Optimum(expected) => {
            let mut best = None;
            let (outcome, searched) = solver.solve_reporting(|solution| best = solution.objective());
            *statistics += searched;
            outcome?;
            Ok((format!("optimum {expected}"), best.map_or("no solution".to_owned(), |best| format!("optimum {best}"))))
        }
    }
}
