//! Puzzles gathered for print.

use std::io::Read;

use super::batch::{Batch, BatchSummary};
use super::definition::Puzzle;
use super::judge::Judgement;
use super::uniqueness::Verdict;
use crate::diagnostic::{Error, Result, text};
use crate::lang::Preamble;
use crate::render::{Book, Chapter, Paper, Plate};
use crate::search::Solution;

/// How many of the characters that will not look right a warning shows.
const MOST_SHOWN: usize = 12;

/// Puzzles to print: a title, each genre's rules, the puzzles with their difficulty, and the answers at the back.
///
/// ```
/// use csp::{Booklet, Loader, Paper, Puzzle, Registry};
///
/// let registry = Registry::standard();
/// let mut booklet = Booklet::new().title("Zoë’s puzzles").paper(Paper::Letter);
/// for genre in ["akari", "masyu"] {
///     booklet.add(&Puzzle::open(&Loader::new(&registry), genre)?)?;
/// }
/// assert!(booklet.to_pdf().starts_with(b"%PDF") && booklet.warnings().is_empty());
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Booklet {
    book: Book,
    omits_answers: bool,
    puzzles: usize,
    /// Warnings about single puzzles.
    flaws: Vec<String>,
}

/// A puzzle and its answers, drawn but not yet numbered.
struct Leaf {
    preamble: Preamble,
    puzzle: Plate,
    answers: Vec<Plate>,
    flaw: Option<&'static str>,
}

impl Booklet {
    /// The most puzzles in a booklet, and the most answers.
    const MOST: usize = 5000;
    /// The most puzzles on a page.
    pub(crate) const MOST_PER_PAGE: usize = 24;

    /// An empty booklet on A4.
    pub fn new() -> Booklet {
        Booklet::default()
    }

    /// Without this, the title is the name of the genre, or "Puzzles" if there are several.
    pub fn title(mut self, title: &str) -> Booklet {
        self.book.title = Some(text::printable(&title.lines().collect::<Vec<_>>().join(" ")));
        self
    }

    /// Prints these rules, a paragraph for each line, instead of the comment at the top of a genre's file.
    pub fn rules(mut self, rules: &str) -> Booklet {
        self.book.rules = Some(rules.lines().map(text::printable).collect());
        self
    }

    /// Chooses the size of the pages.
    pub fn paper(mut self, paper: Paper) -> Booklet {
        self.book.paper = paper;
        self
    }

    /// Puts so many puzzles on a page, from 1 to 24, instead of as many as leave room to write.
    pub fn per_page(mut self, puzzles: usize) -> Booklet {
        self.book.per_page = Some(puzzles.clamp(1, Booklet::MOST_PER_PAGE));
        self
    }

    /// Leaves out the answers of the puzzles that are added from now on.
    pub fn without_answers(self) -> Booklet {
        Booklet { omits_answers: true, ..self }
    }

    /// Solves and grades a puzzle, and adds it. One with other rules than the last begins a chapter.
    ///
    /// It is an error if it has no solution, or if a limit is reached before its answer is known.
    pub fn add(&mut self, puzzle: &Puzzle) -> Result<()> {
        self.bind(Leaf::solved(puzzle)?)
    }

    /// Like [`add`](Self::add), with these solutions as its answers. There may be none.
    pub fn add_with_answers(&mut self, puzzle: &Puzzle, answers: &[Solution]) -> Result<()> {
        Booklet::make_room(answers.len() as u64)?;
        self.bind(Leaf::new(puzzle, answers)?)
    }

    /// Adds each puzzle of a clue file that has one solution, and gives `each` the judgement of every puzzle,
    /// as [`Batch::for_each`] does.
    pub fn add_batch(
        &mut self,
        batch: &Batch<'_>,
        name: &str,
        clues: impl Read + Send,
        mut each: impl FnMut(Judgement) -> Result<()> + Send,
    ) -> Result<BatchSummary> {
        let draw = |chunk: &mut Vec<_>, judgement: &Judgement, puzzle: &dyn Fn() -> Result<Puzzle>| {
            let leaf = (judgement.status == Verdict::Unique).then(|| Leaf::solved(&puzzle()?));
            chunk.push((judgement.clone(), leaf));
        };
        batch.with_puzzles(name, clues, draw, |chunk| {
            chunk.into_iter().try_for_each(|(mut judgement, leaf): (Judgement, Option<Result<Leaf>>)| {
                match leaf {
                    Some(Err(error)) if error.stopped().is_some() => judgement.status = Verdict::Unknown,
                    Some(leaf) => self.bind(leaf?)?,
                    None => {}
                }
                each(judgement)
            })
        })
    }

    /// Whether it has no puzzle yet.
    pub fn is_empty(&self) -> bool {
        self.puzzles == 0
    }

    /// What should be seen to before printing: missing rules, puzzles that are not unique or not graded, and text that the
    /// font cannot show.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.book.rules.is_none() && self.book.chapters.iter().any(|chapter| chapter.rules.is_empty()) {
            warnings.push("the booklet states no rules, since no comment stands at the top of their file".to_owned());
        }
        warnings.extend(self.flaws.iter().cloned());
        let misprinted = String::from_iter(self.book.misprinted());
        if !misprinted.is_empty() {
            warnings
                .push(format!("the booklet cannot show these properly: {}", text::abridged(&misprinted, MOST_SHOWN)));
        }
        warnings
    }

    /// As a PDF file that holds its fonts. The same booklet always gives the same bytes.
    pub fn to_pdf(&self) -> Vec<u8> {
        self.book.to_pdf()
    }

    pub(crate) fn make_room(count: u64) -> Result<()> {
        if count > Booklet::MOST as u64 {
            return Err(Error::new(format!("a booklet holds at most {} puzzles, and as many answers", Booklet::MOST)));
        }
        Ok(())
    }

    fn bind(&mut self, leaf: Leaf) -> Result<()> {
        let Leaf { preamble: Preamble { name, rules }, mut puzzle, answers, flaw } = leaf;
        let (number, answers) = (self.puzzles + 1, if self.omits_answers { Vec::new() } else { answers });
        Booklet::make_room(number.max(self.book.answers.len() + answers.len()) as u64)?;
        let is_alone = answers.len() == 1;
        for (rank, mut answer) in (1..).zip(answers) {
            answer.label = if is_alone { number.to_string() } else { format!("{number}.{rank}") };
            self.book.answers.push(answer);
        }
        puzzle.label = number.to_string();
        match self.book.chapters.last_mut() {
            Some(last) if last.name == name && last.rules == rules => last.puzzles.push(puzzle),
            _ => self.book.chapters.push(Chapter { name, rules, puzzles: vec![puzzle] }),
        }
        self.puzzles = number;
        self.flaws.extend(flaw.map(|flaw| format!("puzzle {number} {flaw}")));
        Ok(())
    }
}

impl Leaf {
    fn solved(puzzle: &Puzzle) -> Result<Leaf> {
        let answer = puzzle.solver()?.solve()?.ok_or_else(|| Error::new("this puzzle has no solution to print"))?;
        Leaf::new(puzzle, &[answer])
    }

    /// It is graded only if it has one solution, and if the limits leave time.
    fn new(puzzle: &Puzzle, answers: &[Solution]) -> Result<Leaf> {
        let may_be_graded = answers.len() <= 1 && puzzle.model()?.objective().is_none();
        let (level, flaw, remark) = match may_be_graded.then(|| puzzle.level()) {
            Some(Ok(None)) if answers.is_empty() => (None, Some("has no solution, or more than one"), ""),
            Some(Ok(None)) => (None, Some("has more than one solution"), "one of several"),
            Some(Ok(level)) => (level, None, ""),
            Some(Err(error)) => error.into_stopped().map(|_| (None, Some("was not graded before a limit"), ""))?,
            None => (None, None, ""),
        };
        let drawn = |answer: &Solution| Ok(Plate::new(&answer.draw()?, remark.to_owned()));
        Ok(Leaf {
            preamble: puzzle.preamble(),
            puzzle: Plate::new(&puzzle.draw()?, level.map(|level| level.to_string()).unwrap_or_default()),
            answers: answers.iter().map(drawn).collect::<Result<_>>()?,
            flaw,
        })
    }
}
