//! Runs filters on the kernel's lanes, and keeps its clauses arc consistent.
//!
//! The masks alone act when a variable is fixed. Any open variable must also take one of its
//! values, so what all their masks clear can go: that is arc consistency, for every conflict
//! between two literals at once. The same goes for the homes of a value that a filter requires,
//! and for those of a value that has only a few left in a house: a sudoku's locked candidates.

use super::board::{Board, Filtered};
use super::lane_set::LaneSet;
use super::simd::Simd;
use crate::compile::{Block, Filters, LaneFilter, Lanes};
use crate::constraints::filter::{Filter, Required, Workspace};
use crate::engine::bits;

/// More homes than this seldom have a conflict in common.
const MOST_HOMES: usize = 3;

pub(super) struct FilterRunner<'a> {
    filters: &'a Filters,
    /// The variables' lanes when their changes were last passed on.
    seen: Vec<Block>,
    /// All lanes when the homes were last revised. It is empty unless the filters steer.
    homes_seen: Vec<Block>,
    changed: LaneSet,
    /// A bit for each filter that has to run, and for each lane whose neighbours have to be revised.
    woken: Vec<u64>,
    unrevised: Vec<u64>,
    workspace: Workspace,
    literals: Vec<u16>,
    /// The filter that failed last, until it is asked for.
    pub culprit: Option<&'a LaneFilter>,
}

impl<'a> FilterRunner<'a> {
    pub fn new(filters: &'a Filters, lanes: &Lanes) -> FilterRunner<'a> {
        FilterRunner {
            filters,
            seen: vec![Block::ZERO; lanes.variable_blocks()],
            homes_seen: vec![Block::ZERO; if filters.steer { lanes.start.len() } else { 0 }],
            changed: LaneSet::new(lanes.lane_count),
            woken: vec![0; filters.stride],
            unrevised: vec![0; lanes.variables.len().div_ceil(64)],
            workspace: Workspace::default(),
            literals: Vec::new(),
            culprit: None,
        }
    }

    pub fn reset(&mut self) {
        self.seen.fill(Block::ZERO);
        self.homes_seen.fill(Block::ZERO);
        self.culprit = None;
    }

    /// Goes back to a board that the filters have nothing more to say about.
    #[inline(always)]
    pub fn resume(&mut self, state: &[Block]) {
        copy_from(&mut self.seen, state);
        copy_from(&mut self.homes_seen, state);
        self.woken.fill(0);
        self.unrevised.fill(0);
    }

    /// Works until nothing is left to do, or until the masks have something to spread.
    #[inline(always)]
    pub fn narrow<S: Simd, const W: usize>(&mut self, board: &mut Board<'_, S, W>) -> Filtered {
        let variables = board.lanes.variables.len();
        self.changed.flag_changes::<S, W>(board.simd, &self.seen, board.state());
        copy_from(&mut self.seen, board.state());
        for lane in self.changed.list::<4>(variables).iter().map(|&lane| usize::from(lane)) {
            if lane < variables {
                wake(self.filters, lane, &mut self.woken, &mut self.unrevised);
            }
        }
        board.work += 8;
        if self.revise(board) {
            return Filtered::Narrowed;
        }
        let mut narrowed = false;
        while let Some(number) = take_first(&mut self.woken) {
            match self.run(number, board) {
                Effect::None => {}
                Effect::Narrowed => narrowed = true,
                Effect::Urgent => return Filtered::Narrowed,
                Effect::Failed => {
                    self.culprit = Some(&self.filters.filters[number]);
                    return Filtered::Failed;
                }
            }
        }
        if narrowed || self.revise_homes(board) { Filtered::Narrowed } else { Filtered::Settled }
    }

    /// Removes the literals without support in the lanes that have changed. True if there were any.
    #[inline(always)]
    fn revise<S: Simd, const W: usize>(&mut self, board: &mut Board<'_, S, W>) -> bool {
        let mut narrowed = false;
        while let Some(lane) = take_first(&mut self.unrevised) {
            narrowed |= require_lane(board, lane, &mut self.literals);
        }
        narrowed
    }

    /// Like `revise`, for the short lanes of values.
    #[inline(always)]
    fn revise_homes<S: Simd, const W: usize>(&mut self, board: &mut Board<'_, S, W>) -> bool {
        if self.homes_seen.is_empty() {
            return false;
        }
        self.changed.flag_small_changes::<S, W>(board.simd, &self.homes_seen, board.state(), MOST_HOMES);
        copy_from(&mut self.homes_seen, board.state());
        let mut narrowed = false;
        for lane in self.changed.list::<4>(board.lanes.lane_count).iter().map(|&lane| usize::from(lane)) {
            narrowed |= lane >= board.lanes.variables.len() && require_lane(board, lane, &mut self.literals);
        }
        narrowed
    }

    #[inline(always)]
    fn run<S: Simd, const W: usize>(&mut self, number: usize, board: &mut Board<'_, S, W>) -> Effect {
        let LaneFilter { filter, sources, .. } = &self.filters.filters[number];
        self.workspace.words.clear();
        for source in sources {
            let word = board.lane(source.lane.into()) << source.shift;
            self.workspace.words.push(if source.constant == 0 { word } else { source.constant.into() });
        }
        let outcome = apply(board.simd, filter, &mut self.workspace);
        board.work += std::mem::take(&mut self.workspace.work);
        let Some(required) = outcome else { return Effect::Failed };
        let mut effect = Effect::None;
        for (source, &word) in sources.iter().zip(&self.workspace.words) {
            let (lane, kept) = (usize::from(source.lane), word >> source.shift);
            let had = board.lane(lane);
            if source.constant != 0 || had & !kept == 0 {
                continue;
            }
            for bit in bits::ones(had & !kept) {
                board.strike(board.lanes.literal(lane, bit));
            }
            if bits::is_single(had & kept) {
                effect = Effect::Urgent;
            } else {
                effect = effect.max(Effect::Narrowed);
                Block::set_lane(&mut self.seen, W, lane, Block::lane(board.state(), W, lane));
                wake(self.filters, lane, &mut self.woken, &mut self.unrevised);
            }
        }
        // A second run seldom finds more. If a cell was fixed, it comes anyway and has the last word.
        self.woken[number / 64] &= !(1 << (number % 64));
        for value in bits::ones(if self.filters.steer { required.values } else { 0 }) {
            let cells = sources[required.cells.clone()].iter().zip(&self.workspace.words[required.cells.clone()]);
            self.literals.clear();
            for (source, _) in cells.filter(|(_, word)| *word >> value & 1 == 1) {
                self.literals.push(board.lanes.literal(source.lane.into(), value - usize::from(source.shift)));
            }
            if board.require_one_of(&self.literals) {
                effect = Effect::Urgent;
            }
        }
        effect
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    None,
    Narrowed,
    /// Some lane may have one literal left, or none.
    Urgent,
    Failed,
}

/// Copies as many of a state's first blocks as fit.
#[inline(always)]
fn copy_from(copy: &mut [Block], state: &[Block]) {
    for (copy, block) in copy.iter_mut().zip(state) {
        *copy = *block;
    }
}

/// Removes what conflicts with all that an open lane has left. True if anything did.
#[inline(always)]
fn require_lane<S: Simd, const W: usize>(board: &mut Board<'_, S, W>, lane: usize, literals: &mut Vec<u16>) -> bool {
    literals.clear();
    for bit in bits::ones(board.lane(lane)) {
        literals.push(board.lanes.literal(lane, bit));
    }
    literals.len() > 1 && board.require_one_of(literals)
}

/// Compiled once for each instruction set, not for each width of lane.
#[inline(never)]
fn apply<S: Simd>(simd: S, filter: &Filter, workspace: &mut Workspace) -> Option<Required> {
    simd.run(
        #[inline(always)]
        || filter.narrow(workspace),
    )
}

#[inline(always)]
fn wake(filters: &Filters, lane: usize, woken: &mut [u64], unrevised: &mut [u64]) {
    woken.iter_mut().zip(&filters.readers[lane * filters.stride..]).for_each(|(woken, readers)| *woken |= readers);
    unrevised[lane / 64] |= u64::from(filters.is_related[lane]) << (lane % 64);
}

#[inline(always)]
fn take_first(set: &mut [u64]) -> Option<usize> {
    let (place, word) = set.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
    let bit = word.trailing_zeros() as usize;
    *word &= *word - 1;
    Some(place * 64 + bit)
}
