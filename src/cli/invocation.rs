//! What every command needs: its flags put into effect, and its puzzle.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use rand::TryRngCore;

use super::options::{Format, Input, Options};
use super::{output, watchdog};
use crate::diagnostic::{Error, Result};
use crate::engine::Limits;
use crate::lang::Loader;
use crate::model::Registry;
use crate::puzzle::Puzzle;
use crate::search::{EventKind, Search, Statistics};

const STANDARD_INPUT: &str = "<standard input>";

pub(super) struct Invocation<'a> {
    pub options: &'a Options,
    registry: &'a Registry,
    /// Signals alone, and with the time limit counted from the start.
    pub interruption: Limits,
    pub limits: Limits,
    start: Instant,
}

impl<'a> Invocation<'a> {
    pub fn new(options: &'a Options, registry: &'a Registry, interruption: &Limits) -> Invocation<'a> {
        let limits = options.time_limit.into_iter().fold(interruption.clone(), Limits::time);
        Invocation { options, registry, interruption: interruption.clone(), limits, start: Instant::now() }
    }

    /// With the time limit counted from now.
    pub fn fresh_limits(&self) -> Limits {
        self.options.time_limit.into_iter().fold(self.interruption.clone(), Limits::time)
    }

    /// Runs a command whose JSON must end with `unknown` if a limit stops it before it can say more.
    pub fn or_unknown(&self, unknown: serde_json::Value, command: impl FnOnce() -> Result<u8>) -> Result<u8> {
        let last_words = if self.options.format == Format::Json { output::json(&unknown) } else { String::new() };
        if let Some(limit) = self.options.time_limit {
            watchdog::watch(limit, last_words.clone());
        }
        let outcome = command();
        if outcome.as_ref().is_err_and(|error| error.stopped().is_some()) {
            output::print(&last_words)?;
        }
        outcome
    }

    pub fn allow_formats(&self, command: &str, formats: &[Format]) -> Result<()> {
        let name = |format: &Format| {
            clap::ValueEnum::to_possible_value(format).map_or(String::new(), |value| value.get_name().to_owned())
        };
        if formats.contains(&self.options.format) {
            return Ok(());
        }
        let names: Vec<String> = formats.iter().map(name).collect();
        Err(Error::new(format!("`csp {command}` has no format {}", name(&self.options.format)))
            .with_help(format!("its formats are {}", names.join(", "))))
    }

    /// The threads of a command that uses every core by default.
    pub fn all_cores(&self) -> usize {
        self.options.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    pub fn seed(&self) -> u64 {
        self.options.seed.unwrap_or_else(|| {
            let seed = rand::rngs::OsRng.try_next_u32().unwrap_or_else(|_| std::process::id());
            output::remark(&format!("seed {seed}"));
            seed.into()
        })
    }

    /// The source with the flags' settings. Its model is not made yet.
    pub fn rules(&self, path: &Path, limits: &Limits) -> Result<Puzzle> {
        if path == Path::new("-") {
            return self.rules_in(STANDARD_INPUT, std::io::stdin(), limits);
        }
        Ok(self.searching(Puzzle::open(&self.loader(limits)?, path)?))
    }

    /// The same for source text, which messages call `name`.
    pub fn rules_in(&self, name: &str, source: impl Read, limits: &Limits) -> Result<Puzzle> {
        Ok(self.searching(Puzzle::read(&self.loader(limits)?, name, source)?))
    }

    fn loader(&self, limits: &Limits) -> Result<Loader<'a>> {
        let Options { set, data, no_clues, .. } = self.options;
        let mut loader = Loader::new(self.registry).limits(limits.clone());
        if *no_clues {
            loader = loader.without_clues();
        }
        for path in data {
            loader = loader.data_file(path)?;
        }
        for (name, value) in set {
            loader = match value.strip_prefix('@') {
                Some(path) => loader.set_file(name, path)?,
                None => loader.set(name, value),
            };
        }
        Ok(loader)
    }

    /// With the flags that say how to search, and what to tell of it.
    fn searching(&self, puzzle: Puzzle) -> Puzzle {
        let &Options { search, pick, value_order, seed, trace, threads, format, .. } = self.options;
        let mut puzzle = puzzle.search(search).threads(threads.map_or(1, usize::from));
        puzzle = pick.into_iter().fold(puzzle, Puzzle::pick);
        puzzle = value_order.into_iter().fold(puzzle, Puzzle::try_values);
        if search == Search::MinConflicts {
            puzzle = seed.into_iter().fold(puzzle, Puzzle::random);
        }
        match (trace, format) {
            (false, _) => puzzle,
            (true, Format::Json) => puzzle.watch(|event| output::remark(output::json(event).trim_end())),
            (true, _) => puzzle.watch(|event| {
                if event.kind != EventKind::Start {
                    output::remark(&event.to_string());
                }
            }),
        }
    }

    /// The one puzzle that a command is about, with its model made and its warnings given.
    pub fn puzzle(&self, input: &Input) -> Result<Puzzle> {
        let mut puzzle = self.rules(&input.model, &self.limits)?;
        match (input.puzzle, puzzle.series_length()) {
            (Some(number), _) => puzzle = puzzle.numbered(number as usize)?,
            (None, 1) => {}
            (None, length) => {
                output::remark(&format!("this is the first of {length} puzzles; --puzzle K takes another"))
            }
        }
        self.completed(puzzle, input)
    }

    /// Likewise, each puzzle of a file that holds several, unless the input names one.
    pub fn puzzles(&self, input: &Input) -> Result<impl Iterator<Item = Result<Puzzle>>> {
        let rules = self.rules(&input.model, &self.limits)?;
        let numbers = input.puzzle.map_or(1..=rules.series_length(), |number| number as usize..=number as usize);
        let member = move |number| if number == 1 { Ok(rules.clone()) } else { rules.numbered(number) };
        Ok(numbers.map(move |number| self.completed(member(number)?, input)))
    }

    fn completed(&self, mut puzzle: Puzzle, input: &Input) -> Result<Puzzle> {
        if let Some(path) = &input.clues {
            let (name, file) = open(path)?;
            puzzle = puzzle.with_clues(&name, file)?;
        }
        puzzle.warnings()?.into_iter().for_each(output::warn);
        Ok(puzzle)
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// `reading` is how long it took to get the model.
    pub fn report_statistics(&self, statistics: Statistics, reading: Duration) {
        if self.options.stats {
            let Statistics { nodes, failures, learned, checks } = statistics;
            let is_checked = checks > 0 || self.options.search.is_textbook();
            let checks = if is_checked { format!("constraint checks: {checks}\n") } else { String::new() };
            let [reading, solving] = [reading, self.elapsed() - reading].map(|time| time.as_secs_f64() * 1000.0);
            output::remark(&format!(
                "nodes: {nodes}\nfailures: {failures}\n{checks}clauses learned: {learned}\nreading: {reading:.1} ms\nsolving: {solving:.1} ms"
            ));
        }
    }
}

/// A file's name and contents; `-` is standard input.
pub(super) fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>)> {
    if path == Path::new("-") {
        return Ok((STANDARD_INPUT.to_owned(), Box::new(std::io::stdin())));
    }
    let name = path.display().to_string();
    let file = std::fs::File::open(path).map_err(|cause| Error::unreadable(&name, &cause))?;
    Ok((name, Box::new(file)))
}
