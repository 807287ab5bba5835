//! `csp solve`

use std::path::PathBuf;

use serde_json::json;

use super::invocation::{self, Invocation};
use super::options::{Format, Input, Memory, Options};
use super::page::Page;
use super::print::{self, Print};
use super::progress::Progress;
use super::tree::Tree;
use super::{exit, output, watchdog};
use crate::diagnostic::{Result, text};
use crate::puzzle::{Booklet, Puzzle, SolveStatus, Solved};
use crate::render::Drawing;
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
    /// Draw a solution, each as likely as any other, whatever the objective; -n K draws K independently
    #[arg(long, conflicts_with_all = ["all", "random", "start", "unsolved"])]
    uniform: bool,
    #[command(flatten)]
    memory: Memory,
    /// Start from an earlier solution, as --format json printed it
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Draw the puzzle without solving it
    #[arg(long, conflicts_with_all = ["all", "n", "tree"])]
    unsolved: bool,
    #[command(flatten)]
    tree: Tree,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    print: Print,
}

struct Printer {
    format: Format,
    /// Whether a series of solutions was asked for.
    numbered: bool,
    uniform: bool,
    count: u64,
    page: Page,
    /// The solutions that wait for a booklet.
    answers: Vec<Solution>,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.or_unknown(json!({"status": "unknown", "solutions": 0, "complete": false}), || {
        let Some(mut booklet) = arguments.print.booklet(invocation.options.format)? else {
            let puzzle = invocation.puzzle(&arguments.input)?;
            return arguments.tree.around(puzzle, invocation, |puzzle| solve(puzzle, arguments, invocation, None));
        };
        let outcome = invocation.puzzles(&arguments.input)?.try_fold(exit::YES, |worst, puzzle| {
            let add = |puzzle| solve(puzzle, arguments, invocation, Some(&mut booklet));
            Ok(worst.max(arguments.tree.around(puzzle?, invocation, add)?))
        });
        print::finish(Some(booklet), outcome)
    })
}

fn solve(
    mut puzzle: Puzzle,
    arguments: &Arguments,
    invocation: &Invocation<'_>,
    booklet: Option<&mut Booklet>,
) -> Result<u8> {
    let format = invocation.options.format;
    if format == Format::Link {
        return output::print(&(puzzle.to_link()? + "\n")).and(Ok(exit::YES));
    }
    if arguments.unsolved {
        invocation.allow_formats("solve --unsolved", &[Format::Text, Format::Svg, Format::Pdf])?;
        let drawn = match booklet {
            Some(booklet) => print::add(booklet, &puzzle, &[]),
            None => Page::new(format).finish_with(|| puzzle.draw()),
        };
        return drawn.and(Ok(exit::YES));
    }
    if let Some(path) = &arguments.start {
        let (name, file) = invocation::open(path)?;
        puzzle = puzzle.start_from(&name, file)?;
    }
    if arguments.random {
        puzzle = puzzle.random(invocation.seed());
    }
    let (reading, numbered) = (invocation.elapsed(), arguments.all || arguments.n.is_some());
    let (uniform, page) = (arguments.uniform, Page::new(format));
    let mut printer = Printer { format, numbered, uniform, count: 0, page, answers: Vec::new() };
    let solved = if arguments.uniform {
        let draws = usize::try_from(arguments.n.unwrap_or(1)).unwrap_or(usize::MAX);
        let print = |solution: &Solution| output::print(&printer.describe(solution)?);
        puzzle.clone().memory(arguments.memory.bytes()).sample(draws, invocation.seed(), print)?
    } else if numbered {
        puzzle.list(arguments.n.unwrap_or(u64::MAX), |solution| output::stream(&printer.describe(solution)?))?
    } else {
        let solved = solve_in_sight(&puzzle)?;
        if let Some(solution) = &solved.solution {
            output::print(&printer.describe(solution)?)?;
        }
        solved
    };
    if numbered && solved.solutions > 0 && output::is_closed() {
        return Ok(exit::YES);
    }
    if let Some(booklet) = booklet.filter(|_| solved.solutions > 0) {
        print::add(booklet, &puzzle, &printer.answers)?;
    }
    let code = printer.finish(&solved)?;
    output::remark_on(solved.stopped);
    if solved.status == SolveStatus::None {
        puzzle.advice()?.into_iter().for_each(output::remark);
        let cause = puzzle.false_rule()?.map(|rule| {
            let place = rule.line.map_or(String::new(), |line| format!(" on line {line}"));
            format!("`{}`{place} is false; ", text::printable(&rule.text))
        });
        output::remark(&format!("{}`csp check` shows which clues and rules conflict", cause.unwrap_or_default()));
    }
    invocation.report_statistics(solved.statistics, reading);
    Ok(code)
}

fn solve_in_sight(puzzle: &Puzzle) -> Result<Solved> {
    let progress = Progress::scoreboard();
    puzzle.solve_with_progress(|best| {
        if best.solution.is_some() {
            watchdog::expect_answer();
        }
        progress.score(best);
    })
}

impl Printer {
    /// What there is to print of the next solution.
    fn describe(&mut self, solution: &Solution) -> Result<String> {
        self.count += 1;
        match self.format {
            Format::Json => Ok(output::json(&solution.answer()?)),
            Format::Line => {
                let mut line = String::new();
                solution.write_line(&mut line);
                Ok(line + "\n")
            }
            Format::Csv => {
                let sheet = watchdog::while_drawing(|| solution.to_csv())?;
                solution.score().to_string().lines().for_each(output::remark);
                // Without a byte-order mark, Excel does not take a file for UTF-8.
                let start = if sheet.is_ascii() { "" } else { "\u{feff}" };
                Ok(format!("{}{sheet}", if self.count == 1 { start } else { "\n" }))
            }
            Format::Pdf => {
                self.answers.push(solution.clone());
                Booklet::make_room(self.count).and(Ok(String::new()))
            }
            Format::Text | Format::Svg | Format::Link => {
                let mut drawing = Drawing::default();
                if self.numbered {
                    drawing.add_line(format!("Solution {}", self.count));
                }
                let drawn = self.page.add(|| {
                    drawing.append(solution.draw()?);
                    Ok(drawing)
                })?;
                Ok(if self.numbered && self.format == Format::Text { drawn + "\n" } else { drawn })
            }
        }
    }

    /// Ends with the status, and returns the exit code.
    fn finish(self, solved: &Solved) -> Result<u8> {
        let (summary, code) = self.summary(solved);
        if solved.solutions > 0 {
            self.page.finish()?;
        }
        match self.format {
            Format::Json => output::print(&output::json(solved))?,
            _ if summary.is_empty() => {}
            Format::Text => output::print(&(summary + "\n"))?,
            Format::Line | Format::Svg | Format::Pdf | Format::Csv | Format::Link => output::remark(&summary),
        }
        Ok(code)
    }

    fn summary(&self, solved: &Solved) -> (String, u8) {
        let total = text::counted(solved.solutions, "solution");
        match (solved.status, &solved.bound) {
            (SolveStatus::None, _) => ("No solution.".to_owned(), exit::NO),
            (SolveStatus::Unknown, _) if self.uniform => (
                "Unknown: a uniform draw needs a count of the solutions, which did not finish.".to_owned(),
                exit::STOPPED,
            ),
            (SolveStatus::Unknown, _) => ("Unknown: stopped before a solution was found.".to_owned(), exit::STOPPED),
            (SolveStatus::Optimal, _) if self.numbered => (format!("{total}; the last is optimal."), exit::YES),
            (SolveStatus::Optimal, _) => ("This is optimal.".to_owned(), exit::YES),
            (SolveStatus::Solved, Some(bound)) => {
                let unproved = "This is the best found, but it is unproved: a better one may exist.";
                (format!("{unproved}\nNone is better than {bound}."), exit::STOPPED)
            }
            _ if !self.numbered => (String::new(), exit::YES),
            _ if self.uniform => (format!("{total} drawn."), solved.stopped.map_or(exit::YES, |_| exit::STOPPED)),
            _ if solved.complete => (format!("{total}."), exit::YES),
            _ => (format!("{total} shown; there may be more."), solved.stopped.map_or(exit::YES, |_| exit::STOPPED)),
        }
    }
}
