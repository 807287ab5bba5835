//! `csp batch`

use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde_json::json;

use super::exit;
use super::invocation::{self, Invocation};
use super::options::{self, Format, Options};
use super::output::Progress;
use crate::diagnostic::{Error, Result};
use crate::formats::clues::{Entry, Reader};
use crate::formats::{json, line};
use crate::puzzle::{Batch, ClueTarget, Judgement, Verdict, in_order};
use crate::search::{Part, Statistics};

/// A thread takes as many puzzles at a time as it can do in about this long.
const CHUNK_TIME: Duration = Duration::from_millis(2);
const LARGEST_CHUNK: usize = 512;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .csp file, or the name of a bundled genre
    model: PathBuf,
    /// The puzzles, or - for standard input
    file: PathBuf,
    /// Do only every N-th puzzle, from the K-th
    #[arg(long, value_name = "K/N", value_parser = options::part)]
    part: Option<Part>,
    #[command(flatten)]
    pub options: Options,
}

/// The output for some puzzles, and what it adds to the totals.
#[derive(Default)]
struct Results {
    text: String,
    any_invalid: bool,
    any_unknown: bool,
}

/// Counts the bytes read, for the progress bar.
struct Metered<'a>(Box<dyn Read + Send>, &'a AtomicU64);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&length| _ = self.1.fetch_add(length as u64, Ordering::Relaxed))
    }
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("batch", &[Format::Text, Format::Json, Format::Line])?;
    let puzzle = invocation.puzzle(&arguments.model, &invocation.interruption)?;
    let target = ClueTarget::new(&puzzle)?;
    let batch = Batch::new(&target, invocation.settings(&invocation.interruption))?;
    let ((name, file), bytes_read) = (invocation::open(&arguments.file)?, AtomicU64::new(0));
    let size = arguments.file.metadata().map(|found| found.len()).ok().filter(|&size| size > 0);
    let mut reader = Reader::new(&name, Metered(file, &bytes_read), target.expected.clone());
    let (reading, progress, part) = (invocation.elapsed(), Progress::new(), arguments.part.unwrap_or(Part::WHOLE));
    let (mut totals, mut entries_read, mut unreadable) = (Results::default(), 0, None);
    let judges = in_order(
        invocation.threads(true),
        || (batch.judge(), 1),
        |&(_, chunk_size)| {
            let mut chunk = Vec::new();
            while chunk.len() < chunk_size
                && (chunk.is_empty() || !reader.may_wait())
                && unreadable.is_none()
                && !invocation.interruption.reached()
            {
                match reader.next() {
                    Some(Ok(entry)) => chunk.extend(part.includes(entries_read).then_some(entry)),
                    Some(Err(error)) => unreadable = Some(error),
                    None => break,
                }
                entries_read += 1;
            }
            (!chunk.is_empty()).then_some(chunk)
        },
        |(judge, chunk_size), chunk: Vec<Entry>| {
            let (start, mut results) = (Instant::now(), Results::default());
            for entry in &chunk {
                let limits = invocation.options.time_limit.map(|_| invocation.fresh_limits());
                results.add(
                    entry.line,
                    judge.judge(entry, limits.as_ref().unwrap_or(&invocation.interruption)),
                    invocation.options.format,
                );
            }
            *chunk_size = if start.elapsed() < CHUNK_TIME {
                (*chunk_size * 2).min(LARGEST_CHUNK)
            } else {
                chunk_size.div_ceil(2)
            };
            Ok(results)
        },
        |results| {
            totals.any_invalid |= results.any_invalid;
            totals.any_unknown |= results.any_unknown;
            size.iter().for_each(|&size| progress.set(bytes_read.load(Ordering::Relaxed) as f64 / size as f64));
            progress.print(&results.text)
        },
    )?;
    drop(progress);
    invocation.report_statistics(Statistics::total(judges.iter().map(|(judge, _)| judge.statistics())), reading);
    match unreadable {
        Some(error) => Err(error),
        None if entries_read == 0 && bytes_read.load(Ordering::Relaxed) > 0 => {
            Err(Error::new(format!("{name} holds no puzzle")))
        }
        None if totals.any_invalid => Ok(exit::BAD_INPUT),
        None => Ok(if totals.any_unknown { exit::STOPPED } else { exit::YES }),
    }
}

impl Results {
    fn add(&mut self, line: usize, judgement: Result<Judgement<'_>>, format: Format) {
        self.any_invalid |= judgement.is_err();
        self.any_unknown |= judgement.as_ref().is_ok_and(|judgement| judgement.verdict == Verdict::Unknown);
        match (judgement, format) {
            (Err(error), Format::Json) => {
                self.text += &json!({"status": "invalid", "line": line, "error": error.to_string()}).to_string()
            }
            (Err(error), _) => self.text += &format!("invalid\tline {line}: {error}"),
            (Ok(Judgement { verdict, solution }), Format::Json) => {
                let mut object = json!({"status": verdict.word(), "line": line});
                solution.into_iter().for_each(|(model, values)| object["solution"] = json::solution(model, values));
                self.text += &object.to_string();
            }
            (Ok(Judgement { verdict, solution }), _) => {
                self.text += verdict.word();
                if let Some((model, values)) = solution.filter(|_| verdict != Verdict::Unknown) {
                    self.text.push('\t');
                    line::solution(model, values, &mut self.text);
                }
            }
        }
        self.text.push('\n');
    }
}
