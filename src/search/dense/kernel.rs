//! Depth-first search over states of lanes.

use super::board::{Board, Filtered};
use super::choice::{Choice, Chooser};
use super::filters::FilterRunner;
use super::simd::Simd;
use super::sums::SumFilter;
use super::weighted::Weighted;
use super::{side, wavefront};
use crate::compile::{Block, Packed, Plan, Side};
use crate::engine::{Atom, Limits, Stopped, bits};
use crate::search::branching::{Progress, seeded};
use crate::search::searcher::{Searcher, Settings, Statistics, Step, count_one_by_one};

const WORK_BETWEEN_CHECKS: u64 = 1 << 16;

pub(super) struct Kernel<'a, S, const W: usize> {
    plan: &'a Plan,
    packed: &'a Packed,
    board: Board<'a, S, W>,
    chooser: Chooser,
    sums: Option<SumFilter<'a>>,
    filters: Option<FilterRunner<'a>>,
    weighted: Option<Weighted>,
    side: Option<Side>,
    /// The choices whose other branch is still to come.
    choices: Vec<u16>,
    /// The literal that was last assigned or denied as a choice.
    latest: Option<u16>,
    is_at_solution: bool,
    /// Whether the current state may still lead to a new solution.
    live: bool,
    progress: Progress,
    seed: Option<u64>,
    limits: Limits,
    next_check: u64,
    statistics: Statistics,
}

impl<'a, S: Simd, const W: usize> Kernel<'a, S, W> {
    pub fn new(simd: S, plan: &'a Plan, packed: &'a Packed, settings: &Settings<'_>) -> Self {
        let Packed { lanes, sums, filters, side } = packed;
        let weighted = match filters {
            Some(filters) if filters.steer || lanes.visible < lanes.variables.len() => {
                Some(Weighted::new(filters, lanes))
            }
            _ => None,
        };
        Kernel {
            plan,
            packed,
            board: Board::new(simd, lanes),
            chooser: Chooser::new(lanes),
            sums: sums.as_ref().map(SumFilter::new),
            filters: filters.as_ref().map(|filters| FilterRunner::new(filters, lanes)),
            weighted,
            latest: None,
            is_at_solution: false,
            side: side.clone(),
            choices: Vec::new(),
            live: false,
            progress: Progress::default(),
            seed: settings.seed,
            limits: Limits::default(),
            next_check: 0,
            statistics: Statistics::default(),
        }
    }

    /// Propagates in the masks and outside them, until neither has more to tell the other.
    #[inline(always)]
    fn propagate(&mut self) -> Result<bool, Stopped> {
        while self.board.close_singles() {
            let mut filtered = match (&mut self.sums, &mut self.filters) {
                (Some(sums), _) => sums.narrow(&mut self.board),
                (None, Some(filters)) => filters.narrow(&mut self.board),
                (None, None) => Filtered::Settled,
            };
            if let (Filtered::Settled, Some(side)) = (&filtered, &mut self.side) {
                filtered = side::exchange(side, &mut self.board)?;
            }
            match filtered {
                Filtered::Settled => return Ok(true),
                Filtered::Narrowed => {}
                Filtered::Failed => break,
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn choose(&mut self) -> Choice {
        let lane = match (&self.sums, &mut self.weighted) {
            (Some(sums), _) => sums.most_constrained(),
            (None, Some(weighted)) => weighted.choose(&mut self.board),
            (None, None) => return self.chooser.choose(&mut self.board, self.choices.is_empty()),
        };
        match lane {
            Some(lane) => self.chooser.choose_in(&self.board, lane),
            None => Choice::Solved,
        }
    }

    #[inline(always)]
    fn descend(&mut self, literal: u16, lane_size: u32) {
        self.choices.push(literal);
        self.latest = Some(literal);
        self.progress.descend(1.0 / f64::from(lane_size));
        self.statistics.nodes += 1;
        self.side.iter_mut().for_each(|side| side.engine.open_level());
        self.board.push();
        self.board.assign(literal);
    }

    /// Turns to the other branch of the latest choice. False if there is none.
    #[inline(always)]
    fn backtrack(&mut self) -> bool {
        self.progress.finish_branch();
        // One completion of the hidden variables is enough.
        if std::mem::take(&mut self.is_at_solution) {
            let lanes = self.board.lanes;
            while self.choices.pop_if(|&mut literal| lanes.home(literal) >= lanes.visible).is_some() {
                self.progress.finish_branch();
                self.board.pop();
            }
        }
        let Some(literal) = self.choices.pop() else { return false };
        self.side.iter_mut().for_each(|side| side.engine.undo_to(self.choices.len() + 1));
        self.board.pop();
        if let Some(sums) = &mut self.sums {
            sums.resume(&self.board);
        }
        if let Some(filters) = &mut self.filters {
            filters.resume(self.board.state());
        }
        self.board.deny(literal);
        self.latest = Some(literal);
        true
    }

    #[inline(always)]
    fn fail(&mut self) {
        self.statistics.failures += 1;
        if let (Some(weighted), Some(filters), Some(latest)) = (&mut self.weighted, &mut self.filters, self.latest) {
            weighted.blame(&self.board, latest, filters.culprit.take());
        }
    }

    #[inline(always)]
    fn search(&mut self, until: u64) -> Result<Step, Stopped> {
        while self.work() < until {
            if self.board.work >= self.next_check {
                self.next_check = self.board.work + WORK_BETWEEN_CHECKS;
                self.limits.check()?;
            }
            if !self.live && !self.backtrack() {
                return Ok(Step::Exhausted);
            }
            self.live = self.propagate()?;
            if !self.live {
                self.fail();
                continue;
            }
            match self.choose() {
                Choice::Try(literal, lane_size) => self.descend(literal, lane_size),
                Choice::Narrowed => {}
                Choice::Solved => {
                    (self.live, self.is_at_solution) = (false, true);
                    return Ok(Step::Solution);
                }
            }
        }
        Ok(Step::Paused)
    }

    #[inline(always)]
    fn assume(&mut self, atom: Atom) -> bool {
        let (root, lanes) = (&self.plan.engine.domains, self.board.lanes);
        match (lanes.lane_of[atom.slot()].map(usize::from), &mut self.side) {
            (Some(lane), _) => {
                let distance = root.extent(atom.variable()).base - lanes.variables[lane].1;
                self.board.narrow(lane, bits::shift(atom.mask(), distance));
                true
            }
            (None, Some(side)) => side.engine.domains.decide(atom, 0).is_ok(),
            (None, None) => !root.is_false(atom),
        }
    }

    /// Hands each branch that is still to come to the wavefront.
    #[inline(always)]
    fn count_in_waves(&mut self, count: &mut u64) -> Result<(), Stopped> {
        while std::mem::take(&mut self.live) || self.backtrack() {
            if !self.board.close_singles() {
                continue;
            }
            let (simd, lanes, state) = (self.board.simd, self.board.lanes, self.board.state());
            if (0..lanes.lane_count).all(|lane| Block::lane(state, W, lane) & Board::<S, W>::OPEN == 0) {
                *count += 1;
            } else {
                wavefront::count::<S, W>(simd, lanes, state, &self.limits, (count, &mut self.statistics))?;
            }
        }
        Ok(())
    }
}

impl<S: Simd, const W: usize> Searcher for Kernel<'_, S, W> {
    fn start(&mut self, assumptions: &[Atom], limits: &Limits) {
        self.board.reset();
        self.choices.clear();
        self.progress.restart();
        (self.live, self.is_at_solution, self.latest) = (true, false, None);
        self.chooser.random = self.seed.map(seeded);
        self.limits.clone_from(limits);
        self.sums.iter_mut().for_each(SumFilter::reset);
        self.filters.iter_mut().for_each(FilterRunner::reset);
        self.weighted.iter_mut().for_each(Weighted::reset);
        self.side.iter_mut().for_each(|side| side.engine.restart(limits));
        self.board.simd.run(
            #[inline(always)]
            || {
                for &atom in assumptions {
                    self.live &= self.assume(atom);
                }
            },
        );
    }

    fn advance(&mut self, until: u64) -> Result<Step, Stopped> {
        self.board.simd.run(
            #[inline(always)]
            || self.search(until),
        )
    }

    fn read(&self, values: &mut Vec<i64>) {
        let (state, lanes, root) = (self.board.state(), self.board.lanes, &self.plan.engine.domains);
        let value_in = |lane: usize| lanes.variables[lane].1 + i64::from(Block::lane(state, W, lane).trailing_zeros());
        values.clear();
        values.extend(self.plan.views.iter().map(|&view| match lanes.lane_of[view.slot()] {
            Some(lane) => view.outward(value_in(lane.into())),
            None => root.min(view),
        }));
    }

    #[inline(always)]
    fn work(&self) -> u64 {
        self.board.work + self.side.as_ref().map_or(0, |side| side.engine.work())
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn progress(&self) -> f64 {
        self.progress.done()
    }

    fn count_rest(&mut self, count: &mut u64) -> Result<(), Stopped> {
        let lanes = self.board.lanes;
        if !self.packed.is_all_in_masks()
            || lanes.visible < lanes.variables.len()
            || self.board.state().len() > wavefront::MOST_BLOCKS
        {
            return count_one_by_one(self, count);
        }
        self.board.simd.run(
            #[inline(always)]
            || self.count_in_waves(count),
        )
    }
}
