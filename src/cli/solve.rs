//! `csp solve`

use std::io::IsTerminal;

use serde_json::json;

use super::invocation::Invocation;
use super::options::{Format, Input, Options};
use super::{exit, output};
use crate::diagnostic::{Error, Result, text};
use crate::formats::{json, line};
use crate::model::Model;
use crate::render::{Figure, View, figures};
use crate::search::Solution;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Print every solution; with an objective, each better one
    #[arg(long, short)]
    all: bool,
    /// Print up to K solutions
    #[arg(short, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    n: Option<u64>,
    /// Make the search's choices at random
    #[arg(long)]
    random: bool,
    /// Draw the puzzle without solving it
    #[arg(long, conflicts_with_all = ["all", "n"])]
    unsolved: bool,
    #[command(flatten)]
    pub options: Options,
}

struct Printer<'a> {
    invocation: &'a Invocation<'a>,
    model: &'a Model,
    numbered: bool,
    count: u64,
    /// One SVG document holds all solutions, so they wait here.
    sheet: Vec<Figure>,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation
        .or_unknown(json!({"status": "unknown", "solutions": 0, "complete": false}), || solve(arguments, invocation))
}

fn solve(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    let model = invocation.model(&arguments.input)?;
    if arguments.unsolved {
        invocation.allow_formats("solve --unsolved", &[Format::Text, Format::Svg])?;
        return output::print(&invocation.draw(&figures(&View::unsolved(&model))?)).map(|()| exit::YES);
    }
    let reading = invocation.elapsed();
    let solver = invocation.solver(&model, &invocation.limits, false);
    let solver = if arguments.random { solver.random(invocation.seed()) } else { solver };
    let mut printer = Printer {
        invocation,
        model: &model,
        numbered: arguments.all || arguments.n.is_some(),
        count: 0,
        sheet: Vec::new(),
    };
    let (outcome, statistics, exhausted) = if printer.numbered {
        let (mut solutions, wanted) = (solver.solutions(), arguments.n.unwrap_or(u64::MAX));
        let outcome = solutions
            .by_ref()
            .take(wanted.try_into().unwrap_or(usize::MAX))
            .try_for_each(|solution| printer.print(&solution?));
        (outcome, solutions.statistics(), printer.count < wanted)
    } else {
        let mut best = None;
        let (outcome, statistics) = solver.solve_reporting(|solution| {
            // From here on there is an answer to give, whatever stops the search.
            output::HAS_ANSWERED.store(true, std::sync::atomic::Ordering::Relaxed);
            if let Some(objective) = solution.objective().filter(|_| std::io::stderr().is_terminal()) {
                output::remark(&format!("found {objective} after {:.2} s", invocation.elapsed().as_secs_f64()));
            }
            best = Some(solution);
        });
        best.iter().try_for_each(|best| printer.print(best))?;
        (outcome, statistics, best.is_none() || model.objective().is_some())
    };
    let stopped = outcome.err().map(Error::into_stopped).transpose()?;
    let code = printer.finish(exhausted && stopped.is_none(), stopped.is_some())?;
    stopped.iter().for_each(|stopped| output::remark(&stopped.to_string()));
    if code == exit::NO {
        let cause = model.false_rule().map(|rule| {
            format!(
                "`{}`{} is false; ",
                text::printable(&rule.text()),
                rule.span.as_ref().map_or(String::new(), |span| format!(" on line {}", span.line()))
            )
        });
        output::remark(&format!("{}`csp check` shows which clues and rules conflict", cause.unwrap_or_default()));
    }
    invocation.report_statistics(statistics, reading);
    Ok(code)
}

impl Printer<'_> {
    fn print(&mut self, solution: &Solution) -> Result<()> {
        self.count += 1;
        let (model, values) = (self.model, &solution.values[..]);
        match self.invocation.options.format {
            Format::Json => {
                let mut object = json!({"solution": json::solution(model, values)});
                solution.objective().into_iter().for_each(|objective| object["objective"] = objective.into());
                output::print_json(&object)
            }
            Format::Line => {
                let mut text = String::new();
                line::solution(model, values, &mut text);
                output::print(&(text + "\n"))
            }
            format => {
                self.sheet.extend(self.numbered.then(|| Figure::Line(format!("Solution {}", self.count))));
                self.sheet.extend(figures(&View::solved(model, values))?);
                self.sheet
                    .extend(solution.objective().map(|objective| Figure::Line(format!("objective = {objective}"))));
                if format == Format::Svg {
                    return Ok(());
                }
                output::print(
                    &(self.invocation.draw(&std::mem::take(&mut self.sheet)) + if self.numbered { "\n" } else { "" }),
                )
            }
        }
    }

    /// Ends with the status, and returns the exit code.
    fn finish(&self, complete: bool, stopped: bool) -> Result<u8> {
        let (optimizing, total) = (self.model.objective().is_some(), text::counted(self.count, "solution"));
        let (status, summary, code) = match (self.count, complete) {
            (0, true) => ("none", "No solution.".to_owned(), exit::NO),
            (0, false) => ("unknown", "Unknown: stopped before a solution was found.".to_owned(), exit::STOPPED),
            (_, true) if optimizing => (
                "optimal",
                if self.numbered { format!("{total}; the last is optimal.") } else { "This is optimal.".to_owned() },
                exit::YES,
            ),
            (_, false) if optimizing => (
                "solved",
                "This is the best found, but it is unproved: a better one may exist.".to_owned(),
                exit::STOPPED,
            ),
            _ if !self.numbered => ("solved", String::new(), exit::YES),
            (_, true) => ("solved", format!("{total}."), exit::YES),
            (_, false) => (
                "solved",
                format!("{total} shown; there may be more."),
                if stopped { exit::STOPPED } else { exit::YES },
            ),
        };
        match self.invocation.options.format {
            Format::Json => {
                output::print_json(&json!({"status": status, "solutions": self.count, "complete": complete}))?
            }
            Format::Svg if self.count > 0 => output::print(&self.invocation.draw(&self.sheet))?,
            _ => {}
        }
        match self.invocation.options.format {
            _ if summary.is_empty() => {}
            Format::Text => output::print(&(summary + "\n"))?,
            Format::Line | Format::Svg => output::remark(&summary),
            Format::Json => {}
        }
        Ok(code)
    }
}
