//! `--format pdf`: the flags of a booklet, and its way to standard output.

use std::io::IsTerminal;

use clap::builder::{PossibleValue, RangedU64ValueParser, TypedValueParser};

use super::options::{self, Format};
use super::{output, watchdog};
use crate::diagnostic::{Error, Result};
use crate::puzzle::{Booklet, Puzzle};
use crate::render::Paper;
use crate::search::Solution;

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "With --format pdf")]
pub(super) struct Print {
    /// The booklet's title [default: the genre's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The rules to print [default: the comment at the top of the genre's file]
    #[arg(long, value_name = "TEXT")]
    rules: Option<String>,
    /// The size of the pages [default: a4]
    #[arg(long, ignore_case = true, value_parser = paper())]
    paper: Option<Paper>,
    /// How many puzzles share a page [default: as many as leave room to write]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::from(1..=Booklet::MOST_PER_PAGE as u64))]
    per_page: Option<usize>,
    /// Leave out the answers
    #[arg(long)]
    no_answers: bool,
}

fn paper() -> impl TypedValueParser<Value = Paper> {
    options::one_of([(Paper::A4, PossibleValue::new("a4")), (Paper::Letter, PossibleValue::new("letter"))])
}

impl Print {
    /// An empty booklet, if that is the format.
    pub fn booklet(&self, format: Format) -> Result<Option<Booklet>> {
        if format != Format::Pdf {
            let message = "--title, --rules, --paper, --per-page and --no-answers go with --format pdf";
            return if *self == Print::default() { Ok(None) } else { Err(Error::new(message)) };
        }
        if std::io::stdout().is_terminal() {
            return Err(Error::new("a terminal cannot show PDF").with_help("send it to a file: add `> book.pdf`"));
        }
        let mut booklet = Booklet::new().paper(self.paper.unwrap_or_default());
        booklet = self.title.as_deref().into_iter().fold(booklet, Booklet::title);
        booklet = self.rules.as_deref().into_iter().fold(booklet, Booklet::rules);
        booklet = self.per_page.into_iter().fold(booklet, Booklet::per_page);
        Ok(Some(if self.no_answers { booklet.without_answers() } else { booklet }))
    }
}

pub(super) fn add(booklet: &mut Booklet, puzzle: &Puzzle, answers: &[Solution]) -> Result<()> {
    watchdog::expect_answer();
    booklet.add_with_answers(puzzle, answers)
}

/// Writes the puzzles that there are, also if a limit cut them short, and passes on how the command ended.
pub(super) fn finish<T>(booklet: Option<Booklet>, outcome: Result<T>) -> Result<T> {
    let has_failed = outcome.as_ref().is_err_and(|error| error.stopped().is_none());
    if let Some(booklet) = booklet.filter(|booklet| !booklet.is_empty() && !has_failed) {
        booklet.warnings().iter().for_each(|warning| output::remark(&format!("warning: {warning}")));
        output::write(&booklet.to_pdf())?;
    }
    outcome
}
