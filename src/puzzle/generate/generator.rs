//! The public face of generating.

use std::io::Read;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::draft::SharedLayout;
use super::effort::Effort;
use super::generated::{Generated, Making};
use super::order::Order;
use super::repair::{Finished, make};
use super::symmetry::Symmetry;
use super::variables::carried_visible;
use super::workshop::Workshop;
use crate::data::{Data, Remarks, Shape};
use crate::diagnostic::{Error, Result};
use crate::model::{Constant, Model};
use crate::puzzle::definition::Puzzle;
use crate::puzzle::hint::{Level, rate};
use crate::puzzle::ordered::in_order;
use crate::puzzle::uniqueness::{TwoSolutions, Verdict};
use crate::search::Solution;

/// Puzzles made in search of one with a difficulty in a range.
const MOST_RATED: usize = 1000;

/// Makes puzzles that have one solution.
///
/// It fills the parameters that only `given` lines read, as `clues` in `given cell = clues`, and those that the
/// rules' `generate` statement sets.
///
/// ```
/// use csp::{Level, Loader, Puzzle, Registry, report::Verdict};
///
/// let akari = Puzzle::open(&Loader::new(&Registry::standard()), "akari")?;
/// let made = akari.generator()?.size(5, 6)?.level(Level::Easy).generate(7)?;
/// assert_eq!(made.puzzle()?.check()?.status, Verdict::Unique);
/// assert!(made.to_source()?.contains("use akari"));
/// # Ok::<(), csp::Error>(())
/// ```
#[must_use]
pub struct Generator {
    puzzle: Puzzle,
    workshop: Arc<Workshop>,
    layout: SharedLayout,
}

impl Puzzle {
    /// A generator of new puzzles with these rules.
    pub fn generator(&self) -> Result<Generator> {
        Generator::new(self.clone(), Order::default())
    }
}

impl Generator {
    fn new(puzzle: Puzzle, order: Order) -> Result<Generator> {
        let workshop = Arc::new(Workshop::new(puzzle.specification()?, order)?);
        Ok(Generator { puzzle, workshop, layout: SharedLayout::new() })
    }

    /// The rows and columns that the rules ask for. Without a `generate` statement, they take no [size](Self::size).
    pub fn usual_size(&self) -> Option<(usize, usize)> {
        self.workshop.recipe.usual_size
    }

    /// Makes puzzles with this many rows and columns.
    pub fn size(self, rows: usize, columns: usize) -> Result<Generator> {
        Generator::new(self.puzzle, Order { size: Some((rows, columns)), ..self.workshop.order.clone() })
    }

    /// Gives the pattern of clues a symmetry. Clues that it carries to each other then stay or go together.
    pub fn symmetry(self, symmetry: Symmetry) -> Result<Generator> {
        let generator = Generator::new(self.puzzle, Order { symmetry: Some(symmetry), ..self.workshop.order.clone() })?;
        let (rows, columns) = generator.workshop.size;
        symmetry.orbit(&[rows, columns], 0).and(Ok(generator))
    }

    /// Fixes entries of a parameter or of a visible variable, and leaves the rest to be filled in.
    ///
    /// They are a grid, in a file that messages call `file`. A blank is free, and a `?` is a clue of any value: with
    /// any `?`, the blanks hold no clue. Of true-or-false variables, a blank or 0 is false, and `?` is free.
    pub fn fix(self, name: &str, file: &str, entries: impl Read) -> Result<Generator> {
        let entries =
            Data::read(file, entries)?.value(&Shape::Board { has_text: true }, name, &mut Remarks::default())?;
        let mut order = self.workshop.order.clone();
        order.fixed.push((name.to_owned(), entries.rectangular()?));
        Generator::new(self.puzzle, order)
    }

    /// Makes puzzles of this level, as [`Puzzle::level`] gives it.
    pub fn level(self, level: Level) -> Generator {
        self.reordered(|order| order.level = Some(level))
    }

    /// Keeps only puzzles whose difficulty, as [`Puzzle::all_hints`] gives it, is in this range.
    pub fn difficulty(self, range: RangeInclusive<f64>) -> Generator {
        self.reordered(|order| order.difficulty = Some(range))
    }

    /// For a change that leaves the size and the parts as they are.
    fn reordered(mut self, change: impl FnOnce(&mut Order)) -> Generator {
        change(&mut Arc::make_mut(&mut self.workshop).order);
        self
    }

    /// The first puzzle in the series of a seed. It is the same on every machine.
    pub fn generate(&self, seed: u64) -> Result<Generated> {
        self.numbered(seed, 0)
    }

    /// Gives `each` the first `count` puzzles in the series of a seed, in order. An error from it ends the series.
    pub fn series(&self, seed: u64, count: u64, each: impl FnMut(Generated) -> Result<()> + Send) -> Result<()> {
        let (threads, mut indices) = (self.puzzle.threads.min(count.try_into().unwrap_or(usize::MAX)), 0..count);
        in_order(threads, || (), |()| indices.next(), |(), index| self.numbered(seed, index), each).map(drop)
    }

    /// `index` counts from 0.
    fn numbered(&self, seed: u64, index: u64) -> Result<Generated> {
        let (workshop, limits) = (&self.workshop, &self.puzzle.limits);
        let (mut effort, mut ratings) = (Effort::new(seed, index, limits), Vec::new());
        while ratings.len() < MOST_RATED {
            let Finished { values, complete } = make(workshop, &self.layout, &mut effort)?;
            let (rules, model) = (self.puzzle.clone(), OnceLock::new());
            let making = Making { rules, workshop: Arc::clone(workshop), values, seed, number: index + 1, model };
            let (board, solution) = (&complete.board.model, &complete.solution);
            let is_proved = workshop.ceiling().is_none() && !workshop.parts.iter().any(|part| part.is_revealed);
            if !is_proved || board.parameters.iter().any(|parameter| parameter.checked && parameter.holds_clues()) {
                let model =
                    making.model().map_err(|error| error.followed_by(", which a generated puzzle does not meet"))?;
                if !is_proved {
                    self.prove(model, board, solution)?;
                }
            }
            if let Some(wanted) = &workshop.order.difficulty {
                let model = making.model()?;
                ratings.push(rate(model, &carried_visible(board, solution, model), limits)?);
                if !wanted.contains(&ratings[ratings.len() - 1]) {
                    continue;
                }
            }
            let clues =
                Constant::Record(making.clues().map(|(name, value)| (name.to_owned(), Constant::of(value))).collect());
            let solution = Solution { model: Arc::clone(board), values: solution.clone() }.visible();
            let (level, difficulty, statistics) = (workshop.order.level, ratings.pop(), effort.statistics);
            return Ok(Generated { clues, solution, level, difficulty, statistics, making });
        }
        ratings.sort_by(f64::total_cmp);
        let (count, least, most) = (ratings.len(), ratings[0], ratings[ratings.len() - 1]);
        Err(Error::new(format!(
            "none of {count} minimal puzzles had that difficulty; they ranged from {least} to {most}"
        )))
    }

    /// Thinning trusts that a revealed clue only narrows the solutions, and that the rules for hints are true.
    fn prove(&self, model: &Arc<Model>, board: &Model, solution: &[i64]) -> Result<()> {
        let (two, expected) = (
            TwoSolutions::of(model, Default::default(), &self.puzzle.limits)?,
            carried_visible(board, solution, model),
        );
        two.stopped.map_or(Ok(()), Err)?;
        let is_expected =
            |variable: usize| !model.is_visible(variable) || two.found[0].values[variable] == expected[variable];
        if two.verdict() == Verdict::Unique && (0..expected.len()).all(is_expected) {
            return Ok(());
        }
        Err(Error::new("without its spare clues, a generated puzzle no longer has just its own solution")
            .with_help("what a recipe reveals may only rule solutions out; `set` any entry that does more"))
    }
}
