//! `csp generate`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValue, TypedValueParser};
use serde_json::json;

use super::invocation::{self, Invocation};
use super::options::{self, Format, Options};
use super::page::Page;
use super::print::{self, Print};
use super::progress::Progress;
use super::{exit, output, watchdog};
use crate::diagnostic::Result;
use crate::puzzle::{Booklet, Generator, Level, Puzzle, Symmetry};
use crate::search::Statistics;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .csp file, or the name of a bundled genre
    model: PathBuf,
    /// How many puzzles to make
    #[arg(short, value_name = "K", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    n: u64,
    /// Rows by columns, such as 10x12, or one number for a square [default: the genre's usual size]
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = size)]
    size: Option<(usize, usize)>,
    /// The symmetry of the pattern of clues and of walls
    #[arg(long, value_parser = symmetry())]
    symmetry: Option<Symmetry>,
    /// easy, medium or hard; or a range on the scale of `csp hint --all`: 3..4, ..2.5 or 5..
    #[arg(long, value_name = "LEVEL|LOW..HIGH", value_parser = difficulty)]
    difficulty: Option<Difficulty>,
    /// Keep the entries that a grid in a file gives a parameter or a variable, and fill in the rest
    #[arg(long, value_name = "NAME=FILE", value_parser = fixing)]
    fix: Vec<(String, PathBuf)>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    print: Print,
}

fn symmetry() -> impl TypedValueParser<Value = Symmetry> {
    let named = |name, help| PossibleValue::new(name).help(help);
    options::one_of([
        (Symmetry::None, named("none", "Any pattern")),
        (Symmetry::Rotate180, named("rotate180", "The same after a half turn").aliases(["rotational", "half-turn"])),
        (Symmetry::Rotate90, named("rotate90", "The same after a quarter turn").alias("quarter-turn")),
        (Symmetry::Mirror, named("mirror", "The same with left and right swapped")),
        (Symmetry::Flip, named("flip", "The same with top and bottom swapped")),
        (Symmetry::Diagonal, named("diagonal", "The same with rows and columns swapped")),
    ])
}

#[derive(Clone)]
enum Difficulty {
    Level(Level),
    Range(RangeInclusive<f64>),
}

fn difficulty(text: &str) -> std::result::Result<Difficulty, &'static str> {
    let end = |text: &str, open: f64| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = text.split_once("..").and_then(|(low, high)| Some(end(low, 0.0)?..=end(high, f64::INFINITY)?));
    let range = range.filter(|range| !range.is_empty()).map(Difficulty::Range);
    let level = text.to_lowercase().parse().ok().map(Difficulty::Level);
    range.or(level).ok_or("write easy, medium or hard, or a range such as 3..4.5")
}

fn size(text: &str) -> std::result::Result<(usize, usize), &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let length = |text: &str| text.trim().parse().ok();
    length(rows).zip(length(columns)).ok_or("write rows by columns, such as 10x12, or one number for a square")
}

fn fixing(text: &str) -> std::result::Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once('=').ok_or("write a name and a file, as in cages=mine.txt")?;
    Ok((name.trim().to_owned(), path.strip_prefix('@').unwrap_or(path).into()))
}

impl Arguments {
    fn generator(&self, rules: &Puzzle) -> Result<Generator> {
        let mut generator = rules.generator()?;
        if let Some((rows, columns)) = self.size {
            generator = generator.size(rows, columns)?;
        }
        for (name, path) in &self.fix {
            let (file, entries) = invocation::open(path)?;
            generator = generator.fix(name, &file, entries)?;
        }
        if let Some(symmetry) = self.symmetry {
            generator = generator.symmetry(symmetry)?;
        }
        Ok(match self.difficulty.clone() {
            Some(Difficulty::Level(level)) => generator.level(level),
            Some(Difficulty::Range(range)) => generator.difficulty(range),
            None => generator,
        })
    }
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats(
        "generate",
        &[Format::Text, Format::Json, Format::Line, Format::Link, Format::Svg, Format::Pdf],
    )?;
    let mut booklet = arguments.print.booklet(invocation.options.format)?;
    if booklet.is_some() {
        Booklet::make_room(arguments.n)?;
    }
    invocation.or_unknown(json!({"status": "unknown"}), || {
        let rules = invocation.rules(&arguments.model, &invocation.limits)?.threads(invocation.all_cores());
        let generator = arguments.generator(&rules)?;
        let (reading, format) = (invocation.elapsed(), invocation.options.format);
        let (seed, progress, mut page) = (invocation.seed(), Progress::bar(), Page::new(format));
        let (mut done, mut statistics) = (0, Statistics::default());
        let outcome = generator.series(seed, arguments.n, |generated| {
            done += 1;
            statistics += generated.statistics;
            progress.set(done as f64 / arguments.n as f64);
            if let Some(booklet) = &mut booklet {
                return booklet.add(&generated.puzzle()?).map(|()| watchdog::expect_answer());
            }
            progress.stream(&match format {
                Format::Json => output::json(&generated),
                Format::Line => generated.to_line() + "\n",
                Format::Link => generated.puzzle()?.to_link()? + "\n",
                Format::Svg => page.add(|| generated.puzzle()?.draw())?,
                _ => format!("{}{}", if done > 1 { "\n" } else { "" }, generated.to_source()?),
            })
        });
        drop(progress);
        let outcome = print::finish(booklet, outcome);
        if done > 0 {
            page.finish()?;
        }
        if !output::is_closed() {
            outcome?;
        }
        invocation.report_statistics(statistics, reading);
        Ok(exit::YES)
    })
}
