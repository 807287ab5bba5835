//! Drops the clues that a puzzle can spare: without a level, while it stays unique, and with one, while that level's
//! reasoning solves it. A clue that was needed once stays needed, so one pass leaves a minimal puzzle.

use rand::seq::SliceRandom;

use super::board::{Board, readers, with_clues};
use super::draft::Complete;
use super::effort::Effort;
use super::variables::carried_visible;
use super::workshop::Workshop;
use crate::compile::Job;
use crate::diagnostic::Result;
use crate::lang::Reveal;
use crate::model::{Model, Value};
use crate::puzzle::hint::{Grader, Level};
use crate::puzzle::oracle::{Filled, UniquenessOracle};
use crate::search::{Auto, Searcher, Settings, Step};

/// Where checks are bounded, a clue stays unless this much work shows that it can go.
const CHECKING_WORK: u64 = 10_000_000;
/// The same for each cell of the board, where the recipe does not want a minimal puzzle.
const SPARING_WORK: u64 = 1_200;
/// A smaller board counts as having this many cells.
const FEWEST_CELLS: usize = 100;

/// The kinds of clues, in the order in which they go. Those that give a variable away go first, which leaves more
/// of the genre's own kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    GivenAway,
    /// These shape the rules, so each trial compiles them again.
    Revealed,
    Given,
}

/// A puzzle, and which of its groups of clues it still has.
#[derive(Clone)]
pub(super) struct Thinning<'a> {
    workshop: &'a Workshop,
    puzzle: &'a Complete,
    is_kept: Vec<bool>,
}

impl<'a> Thinning<'a> {
    pub fn new(workshop: &'a Workshop, puzzle: &'a Complete, effort: &mut Effort<'_>) -> Result<Thinning<'a>> {
        let mut thinning = Thinning { workshop, puzzle, is_kept: vec![true; puzzle.groups.len()] };
        let mut groups: Vec<usize> = (0..puzzle.groups.len()).collect();
        groups.shuffle(&mut effort.random);
        thinning.thin(groups, effort).and(Ok(thinning))
    }

    /// Puts some clues back, and drops those that this makes spare. `None` if no clue is missing.
    pub fn exchanged(&self, count: usize, effort: &mut Effort<'_>) -> Result<Option<Thinning<'a>>> {
        let mut groups: Vec<usize> = (0..self.is_kept.len()).collect();
        groups.shuffle(&mut effort.random);
        let (kept, mut restored): (Vec<usize>, Vec<usize>) = groups.into_iter().partition(|&group| self.is_kept[group]);
        restored.sort_by_key(|&group| std::cmp::Reverse(self.sort_of(group)));
        restored.truncate(count);
        if restored.is_empty() {
            return Ok(None);
        }
        let mut thinning = self.clone();
        restored.iter().for_each(|&group| thinning.is_kept[group] = true);
        thinning.thin([kept, restored].concat(), effort).and(Ok(Some(thinning)))
    }

    pub fn values(&self) -> Vec<Value> {
        with_clues(&self.puzzle.values, self.clues(&self.is_kept))
    }

    /// The puzzle, and its solution.
    pub fn model(&self) -> Result<(Model, Vec<i64>)> {
        Ok(self.with_solution(self.workshop.model(&self.values())?))
    }

    fn with_solution(&self, model: Model) -> (Model, Vec<i64>) {
        let solution = carried_visible(&self.puzzle.board.model, &self.puzzle.solution, &model);
        (model, solution)
    }

    fn clues<'k>(&self, is_kept: &'k [bool]) -> impl Iterator<Item = &'a Reveal> + use<'a, 'k> {
        let groups = self.puzzle.groups.iter().zip(is_kept).filter(|(_, is_kept)| **is_kept);
        self.puzzle.firm.iter().chain(groups.flat_map(|(group, _)| group))
    }

    fn sort_of(&self, group: usize) -> Sort {
        match &self.puzzle.groups[group][0] {
            clue if !self.workshop.parts[clue.part].holds_clues => Sort::Revealed,
            clue if self.puzzle.board.variable_of(clue).is_some() => Sort::GivenAway,
            _ => Sort::Given,
        }
    }

    fn thin(&mut self, mut groups: Vec<usize>, effort: &mut Effort<'_>) -> Result<()> {
        groups.sort_by_cached_key(|&group| self.sort_of(group));
        let is_revealed: Vec<bool> =
            (0..self.is_kept.len()).map(|group| self.sort_of(group) == Sort::Revealed).collect();
        for run in groups.chunk_by(|&one, &other| is_revealed[one] == is_revealed[other]) {
            self.is_kept = match (is_revealed[run[0]], self.workshop.ceiling()) {
                (true, _) => drop_in_blocks(&self.is_kept, run, |is_kept| self.suffices(is_kept, effort))?,
                (false, Some(level)) => self.thin_by_grading(run, level, effort)?,
                (false, None) => self.thin_by_search(run, effort)?,
            };
        }
        Ok(())
    }

    /// For showing that a clue can go. `None` if the puzzle is to be minimal.
    fn work_allowed(&self) -> Option<u64> {
        let Workshop { order, recipe, size: (rows, columns), .. } = self.workshop;
        match order.level {
            Some(_) => Some(CHECKING_WORK),
            None => recipe.spares_clues.then(|| SPARING_WORK * (rows * columns).max(FEWEST_CELLS) as u64),
        }
    }

    fn suffices(&self, is_kept: &[bool], effort: &mut Effort<'_>) -> Result<bool> {
        let values = with_clues(&self.puzzle.values, self.clues(is_kept));
        if let Some(level) = self.workshop.ceiling() {
            let (model, solution) = self.with_solution(self.workshop.model(&values)?);
            let clues: Vec<usize> = model.supplied_clues().collect();
            return Ok(Grader::new(&model, effort.limits)?.left_open(level, &clues, &solution)?.is_empty());
        }
        let (model, solution) = self.with_solution(self.workshop.bare_model(&values)?);
        let plan = Job::new(&model, model.conditions()).compile(effort.limits)?;
        let mut search = Auto::new(&plan, &Settings::default()).keeping_what_it_learns();
        search.exclude(&solution);
        let step = effort.search(&mut search, &[], self.work_allowed().unwrap_or(CHECKING_WORK))?;
        effort.statistics += search.statistics();
        Ok(step == Step::Exhausted)
    }

    fn thin_by_grading(&self, groups: &[usize], level: Level, effort: &mut Effort<'_>) -> Result<Vec<bool>> {
        let (model, solution) = self.model()?;
        let (grader, readers) = (Grader::new(&model, effort.limits)?, readers(self.workshop, &model));
        let mut owners = vec![None; model.clues.len()];
        for (group, clue) in
            groups.iter().flat_map(|&group| self.puzzle.groups[group].iter().map(move |own| (group, own)))
        {
            let readers = clue.place.and_then(|place| readers.get(&(clue.part, place)));
            readers.into_iter().flatten().for_each(|&reader| owners[reader] = Some(group));
        }
        drop_in_blocks(&self.is_kept, groups, |is_kept| {
            let is_on = |&clue: &usize| owners[clue].is_none_or(|group| is_kept[group]);
            Ok(grader
                .left_open(level, &model.supplied_clues().filter(is_on).collect::<Vec<_>>(), &solution)?
                .is_empty())
        })
    }

    fn thin_by_search(&self, groups: &[usize], effort: &mut Effort<'_>) -> Result<Vec<bool>> {
        let Thinning { workshop, puzzle, .. } = *self;
        let is_revealed = |clue: &&Reveal| !workshop.parts[clue.part].holds_clues;
        let rebuilt = (0..self.is_kept.len())
            .any(|group| !self.is_kept[group] && self.sort_of(group) == Sort::Revealed)
            .then(|| Board::new(workshop, &with_clues(&puzzle.values, self.clues(&self.is_kept).filter(is_revealed))))
            .transpose()?;
        let board = rebuilt.as_ref().unwrap_or(&puzzle.board);
        let switchable = board.switchable(effort.limits)?;
        let fill = |clues: &[Reveal]| {
            let readings =
                clues.iter().flat_map(|clue| board.readers_of(clue).iter().map(move |reader| (reader, clue)));
            let filled =
                |(reader, clue): (&usize, &Reveal)| switchable.clues.binary_search(reader).ok().zip(clue.value.code());
            readings.filter_map(filled).collect::<Vec<Filled>>()
        };
        let (firm, mut is_kept) = (fill(&puzzle.firm), self.is_kept.clone());
        let mut filled: Vec<Vec<Filled>> = puzzle
            .groups
            .iter()
            .zip(&is_kept)
            .map(|(group, &is_kept)| fill(if is_kept { group } else { &[] }))
            .collect();
        let solution = carried_visible(&puzzle.board.model, &puzzle.solution, &board.model);
        let work = self.work_allowed().unwrap_or(u64::MAX);
        let mut oracle = UniquenessOracle::new(switchable, &solution, effort.limits).giving_up_after(work);
        // The clues that are tried last stand first, so a search keeps most of its assumptions from one to the next.
        let mut standing: Vec<usize> = (0..filled.len()).filter(|group| !groups.contains(group)).collect();
        standing.extend(groups.iter().rev());
        for &group in groups {
            let dropped = std::mem::take(&mut filled[group]);
            let kept = firm.iter().chain(standing.iter().flat_map(|&group| &filled[group]));
            is_kept[group] = oracle.has_another_solution(kept.copied(), &dropped)?;
            if is_kept[group] {
                filled[group] = dropped;
            }
        }
        effort.statistics += oracle.statistics();
        Ok(is_kept)
    }
}

/// Drops each of some groups in turn, if the rest suffice. While that keeps succeeding, several go in one trial.
fn drop_in_blocks(
    is_kept: &[bool],
    groups: &[usize],
    mut suffices: impl FnMut(&[bool]) -> Result<bool>,
) -> Result<Vec<bool>> {
    let (mut is_kept, mut rest, mut successes) = (is_kept.to_vec(), groups, 0u32);
    while !rest.is_empty() {
        let (block, later) = rest.split_at(rest.len().min(1 << (successes / 2).min(4)));
        block.iter().for_each(|&group| is_kept[group] = false);
        if suffices(&is_kept)? {
            (rest, successes) = (later, successes + 1);
        } else {
            block.iter().for_each(|&group| is_kept[group] = true);
            (rest, successes) = (if block.len() == 1 { later } else { rest }, 0);
        }
    }
    Ok(is_kept)
}
