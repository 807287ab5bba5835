//! The flags that commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::search::{MEMORY, Pick, Search, Try};

#[derive(clap::Args)]
pub(super) struct Input {
    /// A .csp or .non file, the name of a bundled genre, a link, or - for standard input
    pub model: PathBuf,
    /// A file with one puzzle, which fills the parameter `clues`
    pub clues: Option<PathBuf>,
    /// Take the K-th puzzle of a file that `csp generate -n` wrote
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub puzzle: Option<u32>,
}

#[derive(clap::Args)]
pub(super) struct Memory {
    /// The memory that counting may fill; with less, it slows down
    #[arg(long = "memory", value_name = "MEGABYTES", default_value_t = MEMORY >> 20)]
    megabytes: usize,
}

impl Memory {
    pub fn bytes(&self) -> usize {
        self.megabytes.saturating_mul(1 << 20)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    /// One object per line
    Json,
    /// A grid on one line
    Line,
    Svg,
    /// A booklet of puzzles, with the answers at the back
    Pdf,
    /// What is shown, for a spreadsheet
    Csv,
    /// The puzzle, unsolved, as a puzz.link or f-puzzles link
    Link,
}

#[derive(clap::Args)]
pub(super) struct Options {
    /// Replace a parameter with an expression, or with a spreadsheet, JSON or a grid (NAME=@FILE)
    #[arg(long, value_name = "NAME=EXPR", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// Replace a parameter for each key of a JSON file
    #[arg(long, value_name = "FILE.json")]
    pub data: Vec<PathBuf>,
    /// Skip every `given`, and blank the clue parameters
    #[arg(long)]
    pub no_clues: bool,
    /// How to search; all kinds but min-conflicts find the same solutions
    #[arg(long, default_value = "auto", value_parser = search())]
    pub search: Search,
    /// The next variable of backtrack, forward (which auto then means) and arc [default: first]
    #[arg(long, value_name = "RULE", value_parser = pick())]
    pub pick: Option<Pick>,
    /// The order of values in those searches [default: ascending]
    #[arg(long = "try", value_name = "ORDER", value_parser = value_order())]
    pub value_order: Option<Try>,
    /// Show the search step by step, on standard error; with --format json, an object for each step
    #[arg(long)]
    pub trace: bool,
    /// Show nodes, failures, constraint checks and times, on standard error
    #[arg(long)]
    pub stats: bool,
    /// Make a random run repeatable
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use [default: all cores for count, batch and generate; else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Give up after this long, reading included; per puzzle in a batch, and per file in a test
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// What to print
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=EXPR, as in n=8")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// A choice by name. Deriving this on a public type would make clap part of the public API.
pub(super) fn one_of<Choice: Copy + Send + Sync + 'static, const COUNT: usize>(
    choices: [(Choice, PossibleValue); COUNT],
) -> impl TypedValueParser<Value = Choice> {
    PossibleValuesParser::new(choices.clone().map(|(_, name)| name))
        .map(move |word| choices.iter().find(|(_, name)| name.matches(&word, true)).expect("the word was vetted").0)
}

/// The same, from each choice with its name and its help.
fn described<Choice: Copy + Send + Sync + 'static, const COUNT: usize>(
    choices: [(Choice, &'static str, &'static str); COUNT],
) -> impl TypedValueParser<Value = Choice> {
    one_of(choices.map(|(choice, name, help)| (choice, PossibleValue::new(name).help(help))))
}

fn search() -> impl TypedValueParser<Value = Search> {
    described([
        (Search::Auto, "auto", "Whatever suits the problem: the vector kernel, propagation, learning"),
        (Search::Backtrack, "backtrack", "Plain backtracking"),
        (Search::Forward, "forward", "Backtracking with forward checking"),
        (Search::Arc, "arc", "Backtracking with AC-3"),
        (Search::MinConflicts, "min-conflicts", "Local search, which can find but never refute"),
        (Search::Propagate, "propagate", "Depth-first with full propagation"),
        (Search::Learn, "learn", "Clause learning"),
    ])
}

fn pick() -> impl TypedValueParser<Value = Pick> {
    described([
        (Pick::First, "first", "In the order declared"),
        (Pick::Smallest, "smallest", "The fewest values left"),
        (Pick::Degree, "degree", "The most constraints with unassigned variables"),
        (Pick::Weighted, "weighted", "The fewest values for the dead ends met (dom/wdeg)"),
    ])
}

fn value_order() -> impl TypedValueParser<Value = Try> {
    described([
        (Try::Ascending, "ascending", "From the least up"),
        (Try::LeastConstraining, "least-constraining", "First the one that rules out the fewest other values"),
    ])
}

fn seconds(text: &str) -> Result<Duration, String> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds, as in 2.5".to_owned())
}

/// The number of a share, from 1, and how many there are.
pub(super) fn part(text: &str) -> Result<(usize, usize), String> {
    let numbers = text
        .split_once('/')
        .and_then(|(number, count)| Some((number.parse::<u32>().ok()?, count.parse::<u32>().ok()?)));
    match numbers {
        Some((number, count)) if (1..=count).contains(&number) => Ok((number as usize, count as usize)),
        _ => Err("write K/N with K from 1 to N, as in 3/8".to_owned()),
    }
}
