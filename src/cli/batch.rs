//! `csp batch`

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::invocation::{self, Invocation};
use super::options::{self, Format, Options};
use super::print::{self, Print};
use super::progress::Progress;
use super::{exit, output};
use crate::diagnostic::{Error, Result, text};
use crate::puzzle::{Booklet, Judgement, Puzzle, Verdict};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .csp file, or the name of a bundled genre; alone, a file that `csp generate -n` wrote
    model: PathBuf,
    /// The puzzles, or - for standard input
    file: Option<PathBuf>,
    /// Do only every N-th puzzle, from the K-th
    #[arg(long, value_name = "K/N", value_parser = options::part)]
    part: Option<(usize, usize)>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    print: Print,
}

/// The output for some puzzles, and whether it has verdicts that the exit code must tell of.
#[derive(Default)]
struct Results {
    text: String,
    any_invalid: bool,
    any_unknown: bool,
    /// From a booklet.
    any_left_out: bool,
}

/// Counts the bytes read, for the progress bar.
struct Metered<'a>(Box<dyn Read + Send>, &'a AtomicU64);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&length| _ = self.1.fetch_add(length as u64, Ordering::Relaxed))
    }
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("batch", &[Format::Text, Format::Json, Format::Line, Format::Pdf])?;
    let mut booklet = arguments.print.booklet(invocation.options.format)?;
    let (share, shares) = arguments.part.unwrap_or((1, 1));
    let shared = |rules: Puzzle| rules.threads(invocation.all_cores()).share(share, shares);
    let rules = shared(invocation.rules(&arguments.model, &invocation.interruption)?)?;
    let Some(path) = &arguments.file else {
        if arguments.model != Path::new("-") && !arguments.model.exists() {
            return Err(Error::new("a genre needs a file of puzzles after it").with_help("`-` is standard input"));
        }
        return judge_series(&rules, booklet, invocation);
    };
    let (name, mut file) = invocation::open(path).map(|(name, file)| (name, BufReader::new(file)))?;
    if is_generated(file.fill_buf().map_err(|cause| Error::unreadable(&name, &cause))?) {
        return judge_series(
            &shared(invocation.rules_in(&name, file, &invocation.interruption)?)?,
            booklet,
            invocation,
        );
    }
    let batch = invocation.options.time_limit.into_iter().fold(rules.batch()?, |batch, limit| batch.time_each(limit));
    let (file, bytes_read) = (Box::new(file), AtomicU64::new(0));
    let size = path.metadata().map_or(0, |found| found.len());
    let (reading, progress, format) = (invocation.elapsed(), Progress::bar(), invocation.options.format);
    let mut totals = Results::default();
    let add = |results: &mut Results, judgement: &Judgement| results.add(judgement, format);
    let mut take = |results: Results| {
        totals.any_invalid |= results.any_invalid;
        totals.any_unknown |= results.any_unknown;
        totals.any_left_out |= results.any_left_out;
        if size > 0 {
            progress.set(bytes_read.load(Ordering::Relaxed) as f64 / size as f64);
        }
        progress.stream(&results.text)
    };
    let outcome = match &mut booklet {
        None => batch.in_chunks(&name, Metered(file, &bytes_read), add, take),
        Some(booklet) => booklet.add_batch(&batch, &name, Metered(file, &bytes_read), |judgement| {
            let mut results = Results::default();
            add(&mut results, &judgement);
            take(results)
        }),
    };
    drop(progress);
    let outcome = print::finish(booklet, outcome);
    if !output::is_closed() {
        let summary = outcome?;
        invocation.report_statistics(summary.statistics, reading);
        if summary.entries == 0 && bytes_read.load(Ordering::Relaxed) > 0 {
            return Err(Error::new(format!("{name} holds no puzzle")));
        }
        if arguments.part.is_some() && !invocation.interruption.reached() {
            let all = text::counted(summary.entries, "puzzle");
            output::remark(&format!("share {share}/{shares} is complete; all shares have {all} together"));
        }
    }
    Ok(totals.exit_code())
}

/// Whether a file begins as `csp generate` begins one.
fn is_generated(start: &[u8]) -> bool {
    let line = start.split(|&byte| byte == b'\n').next().map(String::from_utf8_lossy).unwrap_or_default();
    line.trim_start_matches('\u{feff}').starts_with("# Puzzle ") && line.contains(" of seed ")
}

fn judge_series(series: &Puzzle, mut booklet: Option<Booklet>, invocation: &Invocation<'_>) -> Result<u8> {
    let (reading, mut totals) = (invocation.elapsed(), Results::default());
    let outcome = series.judge_series(invocation.options.time_limit, |judgement, puzzle| {
        if let (Some(booklet), Verdict::Unique) = (&mut booklet, judgement.status) {
            booklet.add(puzzle)?;
        }
        totals.add(&judgement, invocation.options.format);
        output::print(&std::mem::take(&mut totals.text))
    });
    let outcome = print::finish(booklet, outcome);
    if !output::is_closed() {
        invocation.report_statistics(outcome?.statistics, reading);
    }
    Ok(totals.exit_code())
}

impl Results {
    fn exit_code(&self) -> u8 {
        match self {
            Results { any_invalid: true, .. } => exit::BAD_INPUT,
            Results { any_unknown: true, .. } => exit::STOPPED,
            Results { any_left_out: true, .. } => exit::NO,
            _ => exit::YES,
        }
    }

    fn add(&mut self, judgement: &Judgement, format: Format) {
        let Judgement { status, line, solution, error } = judgement;
        self.any_invalid |= *status == Verdict::Invalid;
        self.any_unknown |= *status == Verdict::Unknown;
        if format == Format::Json {
            self.text += &output::json(judgement);
            return;
        }
        if format == Format::Pdf {
            let cause = match status {
                Verdict::Unique => return,
                Verdict::Multiple => "it has more than one solution",
                Verdict::None => "it has no solution",
                Verdict::Unknown | Verdict::Invalid => error.as_deref().unwrap_or("a limit stopped its search"),
            };
            self.any_left_out = true;
            return output::remark(&format!("the puzzle on line {line} is left out: {cause}"));
        }
        self.text += status.word();
        match (error, solution) {
            (Some(error), _) => self.text += &format!("\tline {line}: {error}"),
            (_, Some(solution)) if *status != Verdict::Unknown => {
                self.text.push('\t');
                solution.write_line(&mut self.text);
            }
            _ => {}
        }
        self.text.push('\n');
    }
}
