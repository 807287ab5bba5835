//! Depth-first search over states of lanes.
//!
//! A round ANDs the masks of all pending literals into the state and, in the same pass, finds the
//! empty lanes and those with one literal left, which are pending next. Stepping back is dropping
//! the top copy of the state.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::pass::{LaneSet, Masks, apply};
use super::simd::Simd;
use super::wavefront;
use crate::compile::{Block, Lanes, Plan, Side};
use crate::engine::{Atom, Limits, Stopped, bits};
use crate::search::searcher::{Searcher, Settings, Statistics, Step, count_one_by_one};

/// How many of the smallest lanes are compared by what their literals would remove.
const MOST_COMPARED: usize = 6;
/// At the top of the tree, where it saves the most, this many pairs are reasoned on.
const MOST_PAIRS: usize = 64;
const WORK_BETWEEN_CHECKS: u64 = 1 << 16;

/// A choice whose other branch is still to come.
struct Frame {
    literal: u16,
    /// The other branch's share of the whole search.
    other_share: f64,
}

enum Choice {
    /// A literal, and the size of its lane.
    Try(u16, usize),
    /// Something was removed, so there is more to propagate first.
    Narrowed,
    Solved,
}

pub(super) struct Kernel<'a, S, const W: usize> {
    simd: S,
    plan: &'a Plan,
    lanes: &'a Lanes,
    /// One state for each frame, and the current one.
    states: Vec<Block>,
    frames: Vec<Frame>,
    /// Whether the current state may still lead to a new solution.
    live: bool,
    /// Where the masks of the literals to assign begin.
    pending: Vec<usize>,
    pending_count: usize,
    /// For each literal, the `stamp` under which it was last pending.
    stamps: Vec<u64>,
    stamp: u64,
    flagged: LaneSet,
    side: Option<Side>,
    share: f64,
    done: f64,
    seed: Option<u64>,
    random: Option<ChaCha8Rng>,
    limits: Limits,
    work: u64,
    next_check: u64,
    statistics: Statistics,
}

impl<'a, S: Simd, const W: usize> Kernel<'a, S, W> {
    const OPEN: u64 = 1 << (W - 1);

    pub fn new(simd: S, plan: &'a Plan, lanes: &'a Lanes, settings: &Settings<'_>) -> Self {
        let literal_count = lanes.masks.len() / lanes.start.len();
        Kernel {
            simd,
            plan,
            lanes,
            states: lanes.start.clone(),
            frames: Vec::new(),
            live: false,
            pending: vec![0; literal_count + 1],
            pending_count: 0,
            stamps: vec![0; literal_count],
            stamp: 1,
            flagged: LaneSet::EMPTY,
            side: lanes.side.clone(),
            share: 0.0,
            done: 0.0,
            seed: settings.seed,
            random: None,
            limits: Limits::default(),
            work: 0,
            next_check: 0,
            statistics: Statistics::default(),
        }
    }

    #[inline(always)]
    fn current(&self) -> std::ops::Range<usize> {
        let blocks = self.lanes.start.len();
        self.frames.len() * blocks..(self.frames.len() + 1) * blocks
    }

    /// The literals that a lane of the current state has left.
    #[inline(always)]
    fn lane(&self, lane: usize) -> u64 {
        Block::lane(&self.states[self.current()], W, lane) & !Self::OPEN
    }

    #[inline(always)]
    fn assign(&mut self, literal: u16) {
        self.pending[self.pending_count] = usize::from(literal) * self.lanes.start.len();
        self.pending_count +=
            usize::from(std::mem::replace(&mut self.stamps[usize::from(literal)], self.stamp) != self.stamp);
    }

    #[inline(always)]
    fn deny(&mut self, literal: u16) {
        let (simd, current) = (self.simd, self.current());
        for (block, mask) in self.states[current].iter_mut().zip(self.lanes.mask(literal)) {
            *block = simd.store(simd.deny::<W>(simd.load(block), simd.load(mask)));
        }
    }

    /// Narrows a variable's lane to `keep`.
    #[inline(always)]
    fn narrow(&mut self, lane: usize, keep: u64) {
        let had = self.lane(lane);
        if had & keep != 0 && bits::is_single(had & keep) {
            self.assign(self.lanes.literal(lane, (had & keep).trailing_zeros() as usize));
        } else {
            for bit in bits::ones(had & !keep) {
                self.deny(self.lanes.literal(lane, bit));
            }
        }
    }

    /// Assigns the pending literals and all the singles that follow. False if a lane runs empty.
    ///
    /// The variables' own lanes are few, so they are run to their fixpoint first. The lanes of
    /// values then catch up with all the new literals at once, or never, if that has failed.
    #[inline(always)]
    fn close_singles(&mut self) -> bool {
        let (simd, lanes, current) = (self.simd, self.lanes, self.current());
        let (blocks, split) = (current.len(), (lanes.variables.len() * W).div_ceil(256));
        let (state, pending, stamps) = (&mut self.states[current], &mut self.pending[..], &mut self.stamps[..]);
        let (stamp, mut count) = (self.stamp, std::mem::take(&mut self.pending_count));
        self.stamp += 1;
        // How many of the pending literals each part of the state has seen.
        let (mut seen, mut part) = ([0, 0], 0);
        loop {
            let (first, end) = if part == 0 { (0, split) } else { (split, blocks) };
            let masks = Masks { table: &lanes.masks[first..], starts: &pending[seen[part]..count] };
            self.work += 4 + ((end - first) * (2 + masks.starts.len())) as u64 / 8;
            if !apply::<S, W>(simd, &mut state[first..end], masks, &mut self.flagged) {
                return false;
            }
            seen[part] = count;
            if self.flagged.is_empty() {
                if part == 1 {
                    return true;
                }
                part = 1;
                continue;
            }
            while let Some(lane) = self.flagged.pop().map(|lane| first * 256 / W + lane) {
                let literal =
                    usize::from(lanes.literals[lane * W + Block::lane(state, W, lane).trailing_zeros() as usize]);
                pending[count] = literal * blocks;
                count += usize::from(std::mem::replace(&mut stamps[literal], stamp) != stamp);
            }
            part = 0;
        }
    }

    /// Propagates in the kernel and beside it, until neither has more to tell the other.
    #[inline(always)]
    fn propagate(&mut self) -> Result<bool, Stopped> {
        while self.close_singles() {
            let Some(side) = &mut self.side else { return Ok(true) };
            let (lanes, blocks) = (self.lanes, self.lanes.start.len());
            let state = &self.states[self.frames.len() * blocks..];
            let told = side.lanes.iter().try_for_each(|&lane| {
                let (variable, base) = lanes.variables[lane];
                let distance = base - side.engine.domains.extent(variable).base;
                let left = bits::shift(Block::lane(state, W, lane) & !Self::OPEN, distance);
                // As a decision: a change credited to the last propagator would not wake that one.
                side.engine.domains.decide(Atom::within(variable.index, left), 0)
            });
            if told.is_err() || !side.engine.propagate()? {
                break;
            }
            let mut settled = true;
            for &lane in lanes.side.iter().flat_map(|side| &side.lanes) {
                let (variable, base) = lanes.variables[lane];
                let keep = self.side.as_ref().map_or(0, |side| side.engine.domains.bits(variable, base));
                if self.lane(lane) & !keep != 0 {
                    self.narrow(lane, keep);
                    settled = false;
                }
            }
            if settled {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Flags the open lanes with `size` literals.
    #[inline(always)]
    fn flag_lanes_of(&mut self, size: usize) {
        let simd = self.simd;
        self.flagged.clear();
        for (pair, blocks) in self.states[self.current()].chunks(2).enumerate() {
            let mut found = [simd.splat::<W>(0); 2];
            for (block, found) in blocks.iter().zip(&mut found) {
                let mut vector = simd.load(block);
                for _ in 0..size {
                    vector = simd.strip::<W>(vector);
                }
                *found = simd.equal::<W>(vector, simd.splat::<W>(Self::OPEN));
            }
            self.flagged.put(pair * 512 / W, simd.flags::<W>(found[0], found[1]));
        }
    }

    /// How many of the variables' literals one of two literals would remove, and whether there is
    /// one that both would.
    #[inline(always)]
    fn impact(&self, [first, second]: [u16; 2]) -> (u64, bool) {
        let (simd, blocks) = (self.simd, (self.lanes.variables.len() * W).div_ceil(256).min(31));
        let (mut counts, mut common) = (simd.splat::<8>(0), simd.splat::<8>(0));
        let masks = self.lanes.mask(first).iter().zip(self.lanes.mask(second));
        for (block, (one, other)) in self.states[self.current()][..blocks].iter().zip(masks) {
            let (state, one, other) = (simd.load(block), simd.load(one), simd.load(other));
            counts = simd.add::<8>(counts, simd.count_in_bytes(simd.without(state, simd.and(one, other))));
            common = simd.or(common, simd.without(state, simd.or(one, other)));
        }
        (simd.sum_of_bytes(counts), !simd.is_zero(simd.without(common, simd.splat::<W>(Self::OPEN))))
    }

    /// One of these two literals holds, so whatever conflicts with both goes.
    #[inline(always)]
    fn assign_either(&mut self, [first, second]: [u16; 2]) {
        let (simd, current) = (self.simd, self.current());
        let masks = self.lanes.mask(first).iter().zip(self.lanes.mask(second));
        for (block, (one, other)) in self.states[current].iter_mut().zip(masks) {
            let either = simd.or(simd.or(simd.load(one), simd.load(other)), simd.splat::<W>(Self::OPEN));
            *block = simd.store(simd.and(simd.load(block), either));
        }
    }

    /// Looks over the smallest open lanes for a literal to try, and on the way, for pairs to reason on.
    #[inline(always)]
    fn choose(&mut self) -> Choice {
        let mut size = 2;
        self.flag_lanes_of(size);
        if self.flagged.is_empty() {
            let state = &self.states[self.current()];
            let open = (0..self.lanes.variables.len())
                .map(|lane| Block::lane(state, W, lane))
                .filter(|lane| lane & Self::OPEN != 0);
            let Some(bound) = open.map(|lane| lane.count_ones() as usize - 1).min() else { return Choice::Solved };
            while self.flagged.is_empty() && size < bound {
                size += 1;
                self.flag_lanes_of(size);
            }
        }
        let (mut best, mut narrowed) = (0, false);
        let thorough = size == 2 && self.frames.is_empty();
        for _ in 0..if thorough { MOST_PAIRS } else { MOST_COMPARED } {
            let Some(lane) = self.flagged.pop() else { break };
            let literals = self.lane(lane);
            if narrowed && literals.count_ones() != 2 {
                continue;
            }
            let pair = [
                self.lanes.literal(lane, literals.trailing_zeros() as usize),
                self.lanes.literal(lane, (literals & (literals - 1)).trailing_zeros() as usize),
            ];
            let (score, have_common) = self.impact(pair);
            if have_common && thorough {
                self.assign_either(pair);
                narrowed = true;
            }
            best = best.max(score << 16 | !(lane as u16) as u64);
            self.work += 6;
        }
        if narrowed {
            return Choice::Narrowed;
        }
        let lane = usize::from(!(best as u16));
        let rank = self.random.as_mut().map_or(0, |random| random.random_range(0..size as u32));
        bits::ones(self.lane(lane))
            .nth(rank as usize)
            .map_or(Choice::Solved, |bit| Choice::Try(self.lanes.literal(lane, bit), size))
    }

    #[inline(always)]
    fn descend(&mut self, literal: u16, lane_size: usize) {
        let (parent, left) = (self.current(), self.share / lane_size as f64);
        self.frames.push(Frame { literal, other_share: self.share - left });
        self.share = left;
        if self.states.len() == parent.end {
            self.states.extend_from_within(parent);
        } else {
            self.states.copy_within(parent.clone(), parent.end);
        }
        self.side.iter_mut().for_each(|side| side.engine.open_level());
        self.statistics.nodes += 1;
        self.assign(literal);
    }

    /// Turns to the other branch of the latest choice. False if there is none.
    #[inline(always)]
    fn backtrack(&mut self) -> bool {
        self.done += std::mem::take(&mut self.share);
        let Some(frame) = self.frames.pop() else { return false };
        self.share = frame.other_share;
        self.side.iter_mut().for_each(|side| side.engine.undo_to(self.frames.len() + 1));
        self.deny(frame.literal);
        true
    }

    #[inline(always)]
    fn search(&mut self, until: u64) -> Result<Step, Stopped> {
        while self.work() < until {
            if self.work >= self.next_check {
                self.next_check = self.work + WORK_BETWEEN_CHECKS;
                self.limits.check()?;
            }
            if !self.live && !self.backtrack() {
                return Ok(Step::Exhausted);
            }
            self.live = self.propagate()?;
            if !self.live {
                self.statistics.failures += 1;
                continue;
            }
            match self.choose() {
                Choice::Try(literal, lane_size) => self.descend(literal, lane_size),
                Choice::Narrowed => {}
                Choice::Solved => {
                    self.live = false;
                    return Ok(Step::Solution);
                }
            }
        }
        Ok(Step::Paused)
    }

    #[inline(always)]
    fn assume(&mut self, atom: Atom) -> bool {
        let root = &self.plan.engine.domains;
        match (self.lanes.lane_of[atom.slot()].map(usize::from), &mut self.side) {
            (Some(lane), _) => self.narrow(
                lane,
                bits::shift(atom.mask(), root.extent(atom.variable()).base - self.lanes.variables[lane].1),
            ),
            (None, Some(side)) => return side.engine.domains.decide(atom, 0).is_ok(),
            (None, None) => return !root.is_false(atom),
        }
        true
    }
}

impl<S: Simd, const W: usize> Searcher for Kernel<'_, S, W> {
    fn start(&mut self, assumptions: &[Atom], limits: &Limits) {
        self.frames.clear();
        self.states[..self.lanes.start.len()].copy_from_slice(&self.lanes.start);
        (self.stamp, self.pending_count, self.share, self.done, self.live) = (self.stamp + 1, 0, 1.0, 0.0, true);
        self.random = self.seed.map(ChaCha8Rng::seed_from_u64);
        self.limits.clone_from(limits);
        if let Some(Side { engine, .. }) = &mut self.side {
            engine.undo_to(0);
            engine.limits.clone_from(limits);
            engine.wake_resting();
            engine.open_level();
        }
        self.simd.run(
            #[inline(always)]
            || {
                for &atom in assumptions {
                    self.live &= self.assume(atom);
                }
            },
        );
    }

    fn advance(&mut self, until: u64) -> Result<Step, Stopped> {
        self.simd.run(
            #[inline(always)]
            || self.search(until),
        )
    }

    fn read(&self, values: &mut Vec<i64>) {
        let (state, root) = (&self.states[self.current()], &self.plan.engine.domains);
        values.clear();
        values.extend(self.plan.views.iter().map(|&view| match self.lanes.lane_of[view.slot()].map(usize::from) {
            Some(lane) => {
                view.outward(self.lanes.variables[lane].1 + i64::from(Block::lane(state, W, lane).trailing_zeros()))
            }
            None => root.min(view),
        }));
    }

    #[inline(always)]
    fn work(&self) -> u64 {
        self.work + self.side.as_ref().map_or(0, |side| side.engine.work())
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn progress(&self) -> f64 {
        self.done
    }

    fn count_rest(&mut self, count: &mut u64) -> Result<(), Stopped> {
        if self.side.is_some() || self.lanes.start.len() > wavefront::MOST_BLOCKS {
            return count_one_by_one(self, count);
        }
        while self.live
            || self.simd.run(
                #[inline(always)]
                || self.backtrack(),
            )
        {
            self.live = false;
            if !self.simd.run(
                #[inline(always)]
                || self.close_singles(),
            ) {
                continue;
            }
            let state = &self.states[self.current()];
            if (0..self.lanes.lane_count).all(|lane| Block::lane(state, W, lane) & Self::OPEN == 0) {
                *count += 1;
            } else {
                wavefront::count::<S, W>(self.simd, self.lanes, state, &self.limits, (count, &mut self.statistics))?;
            }
        }
        Ok(())
    }
}
