//! Judges many puzzles under one set of rules.

use std::io::Read;
use std::time::Duration;

use super::clue_files::ClueTarget;
use super::definition::Puzzle;
use super::judge::{Judge, Judgement, SharedRules};
use super::ordered::in_order;
use crate::diagnostic::{Error, Result};
use crate::engine::Instant;
use crate::formats::clues::{Entry, Reader};
use crate::search::Statistics;

/// A thread takes as many puzzles at a time as it can do in about this long.
const CHUNK_TIME: Duration = Duration::from_millis(2);
const LARGEST_CHUNK: usize = 512;

/// Rules that are ready to judge the puzzles of clue files, in constant memory.
///
/// ```
/// use csp::{Loader, Puzzle, Registry};
///
/// let sudoku = Puzzle::open(&Loader::new(&Registry::standard()).set("box", "2"), "sudoku")?;
/// let mut verdicts = Vec::new();
/// sudoku.batch()?.for_each("puzzles", &b"1.....2..3.....4\n11..............\n"[..], |judgement| {
///     verdicts.push(judgement.status.word());
///     Ok(())
/// })?;
/// assert_eq!(verdicts, ["unique", "none"]);
/// # Ok::<(), csp::Error>(())
/// ```
#[must_use]
pub struct Batch<'a> {
    puzzle: &'a Puzzle,
    rules: SharedRules<'a>,
    time_each: Option<Duration>,
}

/// What a batch came to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BatchSummary {
    /// How many entries were read, those of other shares too.
    pub entries: usize,
    /// How much searching it took.
    pub statistics: Statistics,
}

/// One thread's state.
struct Worker<'a> {
    judge: Judge<'a>,
    chunk_size: usize,
}

impl Puzzle {
    /// Prepares the rules for many values of the parameter `clues`.
    pub fn batch(&self) -> Result<Batch<'_>> {
        let rules = SharedRules::new(ClueTarget::new(self.specification()?)?, self.search, &self.limits)?;
        Ok(Batch { puzzle: self, rules, time_each: None })
    }
}

impl<'a> Batch<'a> {
    /// Gives up on each puzzle after this long.
    pub fn time_each(self, duration: Duration) -> Batch<'a> {
        Batch { time_each: Some(duration), ..self }
    }

    /// Gives `each` the judgement of every puzzle of a clue file, in order. Messages call the file `name`.
    ///
    /// An error from `each` ends the batch.
    pub fn for_each(
        &self,
        name: &str,
        clues: impl Read + Send,
        mut each: impl FnMut(Judgement) -> Result<()> + Send,
    ) -> Result<BatchSummary> {
        let gather = |chunk: &mut Vec<Judgement>, judgement: &Judgement| chunk.push(judgement.clone());
        self.in_chunks(name, clues, gather, |chunk| chunk.into_iter().try_for_each(&mut each))
    }

    /// A faster [`for_each`](Self::for_each). Each thread uses `add` to gather some consecutive judgements
    /// into a chunk, such as lines of text, and `each` gets the chunks in order.
    pub(crate) fn in_chunks<Chunk: Default + Send>(
        &self,
        name: &str,
        clues: impl Read + Send,
        add: impl Fn(&mut Chunk, &Judgement) + Sync,
        each: impl FnMut(Chunk) -> Result<()> + Send,
    ) -> Result<BatchSummary> {
        self.with_puzzles(name, clues, |chunk, judgement, _| add(chunk, judgement), each)
    }

    /// The same, and `add` can also have the entry made into a puzzle.
    pub(super) fn with_puzzles<Chunk: Default + Send>(
        &self,
        name: &str,
        clues: impl Read + Send,
        add: impl Fn(&mut Chunk, &Judgement, &dyn Fn() -> Result<Puzzle>) + Sync,
        each: impl FnMut(Chunk) -> Result<()> + Send,
    ) -> Result<BatchSummary> {
        let Puzzle { limits, threads, part, .. } = self.puzzle;
        let mut reader = Reader::new(name, clues, self.rules.target.expected.clone());
        let (mut summary, mut unreadable) = (BatchSummary::default(), None::<Error>);
        let take = |worker: &Worker<'_>| {
            let mut entries = Vec::new();
            // What has been read is answered before waiting for more.
            while entries.len() < worker.chunk_size
                && (entries.is_empty() || !reader.may_wait())
                && unreadable.is_none()
                && !limits.reached()
            {
                match reader.next() {
                    Some(Ok(entry)) if part.includes(summary.entries) => entries.push(entry),
                    Some(Ok(_)) => {}
                    Some(Err(error)) => unreadable = Some(error),
                    None => break,
                }
                summary.entries += 1;
            }
            (!entries.is_empty()).then_some(entries)
        };
        let hire = || Worker { judge: Judge::new(&self.rules), chunk_size: 1 };
        let workers = in_order(*threads, hire, take, |worker, entries| self.work(worker, &entries, &add), each)?;
        for worker in workers {
            summary.statistics += worker.judge.statistics();
        }
        unreadable.map_or(Ok(summary), Err)
    }

    fn work<Chunk: Default>(
        &self,
        worker: &mut Worker<'_>,
        entries: &[Entry],
        add: impl Fn(&mut Chunk, &Judgement, &dyn Fn() -> Result<Puzzle>),
    ) -> Result<Chunk> {
        let (start, mut chunk) = (Instant::now(), Chunk::default());
        for entry in entries {
            let timed = self.time_each.map(|duration| self.puzzle.limits.clone().time(duration));
            let limits = timed.as_ref().unwrap_or(&self.puzzle.limits);
            let puzzle = || {
                let model = self.rules.target.model("", entry, limits)?;
                Ok(self.puzzle.clone().holding(model.into()).limits(limits.clone()).threads(1))
            };
            add(&mut chunk, worker.judge.judge(entry, limits)?, &puzzle);
        }
        let size = worker.chunk_size;
        worker.chunk_size = if start.elapsed() < CHUNK_TIME { LARGEST_CHUNK.min(size * 2) } else { size.div_ceil(2) };
        Ok(chunk)
    }
}
