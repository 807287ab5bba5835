//! `csp generate`

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::json;

use super::exit;
use super::invocation::Invocation;
use super::options::{Format, Options};
use super::output::{self, Progress};
use crate::diagnostic::{Error, Result};
use crate::formats::{json, line, literal::literal};
use crate::lang::Specification;
use crate::puzzle::{Generated, Generator, Symmetry, in_order};
use crate::render::{View, figures};
use crate::search::Statistics;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .csp file, or the name of a bundled genre
    model: PathBuf,
    /// How many puzzles to make
    #[arg(short, value_name = "K", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    n: u64,
    /// The symmetry of the pattern of clues
    #[arg(long, value_enum, default_value_t)]
    symmetry: Symmetry,
    /// Keep only puzzles whose difficulty, as `csp hint --all` gives it, is in a range: 3..4, ..2.5 or 5..
    #[arg(long, value_name = "LOW..HIGH", value_parser = range)]
    difficulty: Option<RangeInclusive<f64>>,
    #[command(flatten)]
    pub options: Options,
}

fn range(text: &str) -> std::result::Result<RangeInclusive<f64>, String> {
    let end = |text: &str, open: f64| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = text.split_once("..").and_then(|(low, high)| Some(end(low, 0.0)?..=end(high, f64::INFINITY)?));
    range.filter(|range| !range.is_empty()).ok_or("write a range such as 3..4.5".to_owned())
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.or_unknown(json!({"status": "unknown"}), || {
        let puzzle = invocation.puzzle(&arguments.model, &invocation.limits)?;
        let generator = Generator::new(&puzzle, arguments.symmetry, arguments.difficulty.clone(), &invocation.limits)?;
        let reading = invocation.elapsed();
        let (seed, progress, format) = (invocation.seed(), Progress::new(), invocation.options.format);
        let (mut numbers, mut done, mut sheet) = (0..arguments.n, 0, Vec::new());
        let outcome = in_order(
            invocation.threads(true).min(arguments.n.try_into().unwrap_or(usize::MAX)),
            Statistics::default,
            |_| numbers.next(),
            |statistics, number| generator.generate(seed, number, statistics),
            |generated| {
                done += 1;
                progress.set(done as f64 / arguments.n as f64);
                progress.print(&match format {
                    Format::Text => format!(
                        "{}{}",
                        if done > 1 { "\n" } else { "" },
                        file(&puzzle, &generator, &generated, (seed, done))?
                    ),
                    Format::Line => {
                        generated.clues.iter().map(|(_, value)| line::clues(value)).collect::<Vec<_>>().join(" ") + "\n"
                    }
                    Format::Json => format!("{}\n", object(&generator, &generated)),
                    Format::Svg => {
                        sheet.extend(figures(&View::unsolved(&generator.model(&generated)?))?);
                        String::new()
                    }
                })
            },
        );
        drop(progress);
        if !sheet.is_empty() {
            output::print(&invocation.draw(&sheet))?;
        }
        invocation.report_statistics(Statistics::total(outcome?), reading);
        Ok(exit::YES)
    })
}

fn object(generator: &Generator<'_>, generated: &Generated<'_>) -> serde_json::Value {
    let clues: serde_json::Map<_, _> = generated
        .clues
        .iter()
        .map(|(parameter, value)| (parameter.name.text().to_owned(), json::constant(value)))
        .collect();
    let mut object = json!({"puzzle": clues, "solution": json::solution(&generator.blank, &generated.solution)});
    generated.difficulty.into_iter().for_each(|difficulty| object["difficulty"] = difficulty.into());
    object
}

/// A runnable file.
fn file(
    puzzle: &Specification,
    generator: &Generator<'_>,
    generated: &Generated<'_>,
    (seed, number): (u64, u64),
) -> Result<String> {
    let unusable = || {
        Error::new("a generated file must `use` the rules, but they have no path that can be written")
            .with_help("save them in a file, or add --format line")
    };
    let rating = generated.difficulty.map_or(String::new(), |difficulty| format!(", of difficulty {difficulty:.1}"));
    let mut text =
        format!("# Puzzle {number} of seed {seed}{rating}.\nuse {}\n\n", puzzle.reference().ok_or_else(unusable)?);
    let settings = generator.blank.parameters.iter().filter(|parameter| parameter.replaced && !parameter.holds_clues());
    for (parameter, value) in settings
        .map(|parameter| (parameter, &parameter.value))
        .chain(generated.clues.iter().map(|(parameter, value)| (*parameter, value)))
    {
        if !parameter.outermost {
            return Err(Error::new("this parameter cannot be written back, because another of the same name hides it")
                .at(&parameter.name));
        }
        text += &format!("set {} = {}\n", parameter.name.text(), literal(value)?);
    }
    Ok(text + "\nexpect 1 solution\n")
}
