//! `csp count`

use serde_json::json;

use super::invocation::Invocation;
use super::options::{self, Format, Input, Memory, Options};
use super::page::Page;
use super::progress::Progress;
use super::tree::Tree;
use super::{exit, output};
use crate::diagnostic::{Result, text};
use crate::puzzle::Puzzle;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Count only the K-th of N disjoint shares, which are the same on every machine
    #[arg(long, value_name = "K/N", value_parser = options::part)]
    part: Option<(usize, usize)>,
    /// Draw each variable's share of the solutions with each value, as a heat map
    #[arg(long, conflicts_with_all = ["part", "tree"])]
    marginals: bool,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    tree: Tree,
    #[command(flatten)]
    pub options: Options,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    if arguments.marginals {
        return invocation.or_unknown(json!({"status": "unknown"}), || marginals(arguments, invocation));
    }
    invocation.allow_formats("count", &[Format::Text, Format::Json, Format::Line])?;
    invocation.or_unknown(json!({"status": "unknown", "at_least": 0}), || {
        let (share, shares) = arguments.part.unwrap_or((1, 1));
        let puzzle = puzzle(arguments, invocation)?.share(share, shares)?;
        arguments.tree.around(puzzle, invocation, |puzzle| count(&puzzle, invocation))
    })
}

fn count(puzzle: &Puzzle, invocation: &Invocation<'_>) -> Result<u8> {
    let (reading, progress) = (invocation.elapsed(), Progress::bar());
    let count = puzzle.count_with_progress(|done| progress.set(done))?;
    drop(progress);
    output::print(&match (invocation.options.format, count.stopped()) {
        (Format::Json, _) => output::json(&count),
        (_, None) => format!("{count}\n"),
        (_, Some(_)) => String::new(),
    })?;
    if let Some(stopped) = count.stopped() {
        output::remark(&format!("{stopped}: the count is {count}"));
    }
    if let Some(rule) = puzzle.false_rule()? {
        output::remark(&format!("`{}` is false", text::printable(&rule.text)));
    }
    if count.stopped().is_none() && count.to_string() == "0" {
        puzzle.advice()?.into_iter().for_each(output::remark);
    }
    invocation.report_statistics(count.statistics(), reading);
    Ok(if count.stopped().is_some() { exit::STOPPED } else { exit::YES })
}

fn marginals(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("count --marginals", &[Format::Text, Format::Json, Format::Svg])?;
    let puzzle = puzzle(arguments, invocation)?;
    let (reading, progress) = (invocation.elapsed(), Progress::bar());
    let marginals = puzzle.marginals_with_progress(|done| progress.set(done))?;
    drop(progress);
    match invocation.options.format {
        Format::Json => output::print(&output::json(&marginals))?,
        format => Page::new(format).finish_with(|| marginals.draw())?,
    }
    invocation.report_statistics(marginals.count().statistics(), reading);
    Ok(exit::YES)
}

fn puzzle(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<Puzzle> {
    Ok(invocation.puzzle(&arguments.input)?.threads(invocation.all_cores()).memory(arguments.memory.bytes()))
}
