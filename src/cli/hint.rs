//! `csp hint`

use std::path::PathBuf;

use serde_json::json;

use super::invocation::{Invocation, open};
use super::options::{Format, Input, Options};
use super::page::Page;
use super::{exit, output};
use crate::diagnostic::Result;
use crate::puzzle::{Entries, Hint, HintStatus, Hints, Verdict};
use crate::render::Drawing;

/// A picture does not wrap its lines, so they are broken after about this many characters.
const SVG_COLUMNS: usize = 72;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Give the whole path, and a difficulty
    #[arg(long, short)]
    all: bool,
    /// Start from your partly filled grid, and point out its mistakes first
    #[arg(long, value_name = "GRID")]
    from: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("hint", &[Format::Text, Format::Json, Format::Svg])?;
    invocation.or_unknown(json!({"status": "unknown", "steps": 0}), || teach(arguments, invocation))
}

fn teach(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    let (puzzle, format) = (invocation.puzzle(&arguments.input)?, invocation.options.format);
    let entries = match arguments.from.as_deref().map(open).transpose()? {
        Some((name, file)) => puzzle.read_entries(&name, file)?,
        None => Entries::default(),
    };
    let (reading, mut number) = (invocation.elapsed(), 0);
    let stream = |hint: &Hint| {
        number += 1;
        match format {
            Format::Json => output::stream(&json_lines(hint)),
            Format::Svg => Ok(()),
            _ => output::stream(&words(hint, Some(number), usize::MAX).to_string()),
        }
    };
    let hints = if arguments.all { puzzle.all_hints_from(&entries, stream)? } else { puzzle.hint_from(&entries)? };
    if format == Format::Json {
        finish_json(&hints, arguments.all)?;
    } else {
        Page::new(format).finish_with(|| picture(&hints, arguments.all, format))?;
    }
    output::remark_on(hints.stopped);
    invocation.report_statistics(hints.statistics, reading);
    Ok(match hints.status {
        HintStatus::Unknown if !output::is_closed() => exit::STOPPED,
        HintStatus::Unfinished => exit::YES,
        HintStatus::Mistake => exit::NO,
        _ if hints.verdict == Verdict::Unique => exit::YES,
        _ => exit::NO,
    })
}

/// A line for each conclusion. The first has the step's words.
fn json_lines(hint: &Hint) -> String {
    let mut first = hint.clone();
    let others = first.conclusions.split_off(1);
    [output::json(&first)].into_iter().chain(others.iter().map(output::json)).collect()
}

fn finish_json(hints: &Hints, is_whole_path: bool) -> Result<()> {
    let mut lines: Vec<String> = hints.evident.iter().map(output::json).collect();
    if !is_whole_path {
        lines.extend(hints.steps.iter().map(output::json));
    }
    lines.extend((hints.status != HintStatus::Unfinished).then(|| output::json(hints)));
    output::print(&lines.concat())
}

/// All that has not been streamed. In SVG, each step of a path has its own board.
fn picture(hints: &Hints, is_whole_path: bool, format: Format) -> Result<Drawing> {
    let (mut drawing, is_svg) = (Drawing::default(), format == Format::Svg);
    for (index, hint) in hints.steps.iter().enumerate().filter(|_| is_svg || !is_whole_path) {
        drawing.append(words(hint, is_whole_path.then_some(index + 1), if is_svg { SVG_COLUMNS } else { usize::MAX }));
        if is_whole_path && hints.status != HintStatus::Mistake {
            drawing.append(hints.draw_step(index)?);
        }
    }
    drawing.append(hints.draw()?);
    Ok(drawing)
}

/// A step's text after its number, with its chain indented below it.
fn words(hint: &Hint, number: Option<usize>, columns: usize) -> Drawing {
    let label = number.map_or(String::new(), |number| format!("{number:3}. "));
    let chain = hint.chain.iter().map(|line| (" ".repeat(label.len() + 2), line));
    let mut drawing = Drawing::default();
    for (mut line, sentence) in [(label.clone(), &hint.text)].into_iter().chain(chain) {
        let indent = line.len();
        for word in sentence.split_inclusive(' ') {
            if line.len() > indent && line.chars().count() + word.chars().count() > columns {
                drawing.add_line(std::mem::replace(&mut line, " ".repeat(indent)).trim_end());
            }
            line += word;
        }
        drawing.add_line(line);
    }
    drawing
}
