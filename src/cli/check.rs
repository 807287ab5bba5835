//! `csp check`

use serde_json::json;

use super::invocation::Invocation;
use super::options::{Format, Input, Options};
use super::page::Page;
use super::{exit, output};
use crate::diagnostic::Result;
use crate::puzzle::Verdict;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// List the clues that could each be dropped
    #[arg(long)]
    redundant: bool,
    #[command(flatten)]
    pub options: Options,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("check", &[Format::Text, Format::Json, Format::Svg])?;
    invocation.or_unknown(json!({"status": "unknown", "solutions": []}), || {
        let (puzzle, reading) = (invocation.puzzle(&arguments.input)?, invocation.elapsed());
        let check = if arguments.redundant { puzzle.check_redundancy()? } else { puzzle.check()? };
        match invocation.options.format {
            Format::Json => output::print(&output::json(&check))?,
            format => Page::new(format).finish_with(|| check.draw())?,
        }
        if check.status == Verdict::None {
            puzzle.advice()?.into_iter().for_each(output::remark);
        }
        output::remark_on(check.stopped);
        invocation.report_statistics(check.statistics, reading);
        Ok(match check.status {
            _ if check.stopped.is_some() => exit::STOPPED,
            Verdict::Unique => exit::YES,
            _ => exit::NO,
        })
    })
}
