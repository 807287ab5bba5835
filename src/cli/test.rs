//! `csp test`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::invocation::Invocation;
use super::options::{Format, Options};
use super::{exit, output, paths};
use crate::diagnostic::{Error, Result, text};
use crate::puzzle::{Test, TestStatus};
use crate::search::Statistics;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files, folders of .csp files, or bundled genres
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

/// A line of JSON.
#[derive(Serialize)]
struct FileTest<'a> {
    file: &'a str,
    #[serde(flatten)]
    test: &'a Test,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("test", &[Format::Text, Format::Json])?;
    let files = paths::source_files(&arguments.paths)?;
    let (mut statuses, mut statistics, mut reading) = (Vec::new(), Statistics::default(), Duration::ZERO);
    for file in files.iter().take_while(|_| !invocation.interruption.reached()) {
        let test = test(file, invocation, &mut reading).unwrap_or_else(|error| {
            if error.stopped().is_none() {
                output::report(&error);
            }
            Test::of_error(&error)
        });
        let (name, word) = (file.display().to_string(), format!("{:?}", test.status).to_lowercase());
        output::print(&match invocation.options.format {
            Format::Json => output::json(&FileTest { file: &name, test: &test }),
            _ => format!("{word:8} {}: {}\n", text::printable(&name), test.detail),
        })?;
        statistics += test.statistics;
        statuses.push(test.status);
    }
    let count = |wanted: &[TestStatus]| statuses.iter().filter(|status| wanted.contains(status)).count();
    if invocation.options.format == Format::Text {
        let others = [(TestStatus::Unknown, "unknown"), (TestStatus::Skipped, "skipped")]
            .map(|(status, word)| (count(&[status]), word));
        let others: String =
            others.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!(", {count} {word}")).collect();
        output::print(&format!(
            "{} passed, {} failed{others}\n",
            count(&[TestStatus::Passed]),
            count(&[TestStatus::Failed, TestStatus::Invalid])
        ))?;
    }
    invocation.report_statistics(statistics, reading);
    match statuses.into_iter().max() {
        None | Some(TestStatus::Skipped) => {
            Err(Error::new("there is nothing to test").with_help("add a line such as `expect 1 solution`"))
        }
        Some(TestStatus::Passed) => Ok(exit::YES),
        Some(TestStatus::Unknown) => Ok(exit::STOPPED),
        Some(TestStatus::Failed) => Ok(exit::NO),
        Some(TestStatus::Invalid) => Ok(exit::BAD_INPUT),
    }
}

/// Adds the time that it takes to get the model to `reading`.
fn test(file: &Path, invocation: &Invocation<'_>, reading: &mut Duration) -> Result<Test> {
    let start = Instant::now();
    let puzzle = invocation.rules(file, &invocation.fresh_limits())?;
    puzzle.warnings()?.into_iter().for_each(output::warn);
    *reading += start.elapsed();
    puzzle.test()
}
