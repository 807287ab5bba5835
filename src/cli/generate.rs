//! `csp generate`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValue, TypedValueParser};
use serde_json::json;

use super::invocation::Invocation;
use super::options::{self, Format, Options};
use super::page::Page;
use super::print::{self, Print};
use super::progress::Progress;
use super::{exit, output, watchdog};
use crate::diagnostic::Result;
use crate::puzzle::Booklet;
use crate::puzzle::Symmetry;
use crate::search::Statistics;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .csp file, or the name of a bundled genre
    model: PathBuf,
    /// How many puzzles to make
    #[arg(short, value_name = "K", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    n: u64,
    /// The symmetry of the pattern of clues
    #[arg(long, default_value = "none", value_parser = symmetry())]
    symmetry: Symmetry,
    /// Keep only puzzles whose difficulty, as `csp hint --all` gives it, is in a range: 3..4, ..2.5 or 5..
    #[arg(long, value_name = "LOW..HIGH", value_parser = range)]
    difficulty: Option<RangeInclusive<f64>>,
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

fn range(text: &str) -> std::result::Result<RangeInclusive<f64>, String> {
    let end = |text: &str, open: f64| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = text.split_once("..").and_then(|(low, high)| Some(end(low, 0.0)?..=end(high, f64::INFINITY)?));
    range.filter(|range| !range.is_empty()).ok_or("write a range such as 3..4.5".to_owned())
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
        let mut generator = rules.generator()?.symmetry(arguments.symmetry)?;
        if let Some(range) = &arguments.difficulty {
            generator = generator.difficulty(range.clone());
        }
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
