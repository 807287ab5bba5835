//! `csp hint`

use serde_json::json;

use super::invocation::Invocation;
use super::options::{Format, Input, Options};
use super::page::Page;
use super::{exit, output};
use crate::diagnostic::Result;
use crate::puzzle::{Hint, HintStatus, Verdict};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Give the whole path, and a difficulty
    #[arg(long, short)]
    all: bool,
    #[command(flatten)]
    pub options: Options,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("hint", &[Format::Text, Format::Json, Format::Svg])?;
    invocation.or_unknown(json!({"status": "unknown", "steps": 0}), || teach(arguments, invocation))
}

fn teach(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    let (puzzle, format) = (invocation.puzzle(&arguments.input)?, invocation.options.format);
    let (reading, mut page, mut number) = (invocation.elapsed(), Page::new(format), 0);
    let mut describe = |hint: &Hint| {
        number += 1;
        match format {
            Format::Json => Ok(output::json(hint)),
            _ if arguments.all => page.add_line(&format!("{number:3}. {hint}")),
            _ => page.add_line(&hint.to_string()),
        }
    };
    let hints =
        if arguments.all { puzzle.all_hints(|hint| output::stream(&describe(hint)?))? } else { puzzle.hint()? };
    if let (HintStatus::Unfinished, [only]) = (hints.status, &hints.steps[..]) {
        output::print(&describe(only)?)?;
    }
    match format {
        Format::Json if hints.status == HintStatus::Unfinished => {}
        Format::Json => output::print(&output::json(&hints))?,
        _ => page.finish_with(|| hints.draw())?,
    }
    output::remark_on(hints.stopped);
    invocation.report_statistics(hints.statistics, reading);
    Ok(match hints.status {
        HintStatus::Unknown if !output::is_closed() => exit::STOPPED,
        HintStatus::Unfinished => exit::YES,
        _ if hints.verdict == Verdict::Unique => exit::YES,
        _ => exit::NO,
    })
}
