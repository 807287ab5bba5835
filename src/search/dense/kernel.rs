//! Depth-first search over states of lanes.
//!
//! A round ANDs the masks of all pending literals into the state and, in the same pass, finds the
//! empty lanes and those with one literal left, which are pending next. Stepping back is dropping
//! the top copy of the state.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::simd::Simd;
use super::wavefront;
use crate::compile::{Block, Lanes, Plan, Side};
use crate::engine::{Atom, Limits, Stopped, bits};
use crate::search::searcher::{Searcher, Settings, Statistics, Step, count_one_by_one};

/// How many of the smallest lanes are compared by what their literals would remove.
const MOST_COMPARED: usize = 16;
const WORK_BETWEEN_CHECKS: u64 = 1 << 16;

/// A choice whose other branch is still to come.
struct Frame {
    literal: u16,
    /// The other branch's share of the whole search.
    other_share: f64,
}

/// A bit for each lane, and above them a bit for each word that is not zero.
struct LaneSet {
    words: [u64; 64],
    summary: u64,
}

impl LaneSet {
    /// One loop over all words mispredicts once, where a loop for each word would for each.
    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        (self.summary != 0).then(|| {
            let place = self.summary.trailing_zeros() as usize;
            let word = self.words[place];
            self.words[place] = word & word.wrapping_sub(1);
            self.summary ^= u64::from(self.words[place] == 0) << place;
            place * 64 + word.trailing_zeros() as usize
        })
    }

    /// Sets the flags of the lanes from `first` on. Calls must come in order from lane 0.
    #[inline(always)]
    fn put(&mut self, first: usize, flags: u64) {
        let place = first / 64 % 64;
        self.words[place] = if first.is_multiple_of(64) { flags } else { self.words[place] | flags << (first % 64) };
        self.summary |= u64::from(flags != 0) << place;
    }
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
    /// The round in which each literal was last pending.
    stamps: Vec<u64>,
    rounds: u64,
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
            rounds: 1,
            flagged: LaneSet { words: [0; 64], summary: 0 },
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
            usize::from(std::mem::replace(&mut self.stamps[usize::from(literal)], self.rounds) != self.rounds);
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

    /// One round's work on `N` blocks from `first`. Returns their empty lanes.
    #[inline(always)]
    fn pass<const N: usize>(&mut self, first: usize) -> S::Vector {
        let (simd, start) = (self.simd, self.current().start + first);
        let blocks: &mut [Block; N] = self.states[start..].first_chunk_mut().expect("the blocks lie in the state");
        let mut vectors = [simd.splat::<W>(0); N];
        for block in 0..N {
            vectors[block] = simd.load(&blocks[block]);
        }
        for &mask in &self.pending[..self.pending_count] {
            let mask = &self.lanes.masks[mask + first..mask + first + N];
            for block in 0..N {
                vectors[block] = simd.and(vectors[block], simd.load(&mask[block]));
            }
        }
        let (mut empty, mut singles, mut flags) = (simd.splat::<W>(0), [simd.splat::<W>(0); 4], 0);
        for block in 0..N {
            blocks[block] = simd.store(vectors[block]);
            empty = simd.or(empty, simd.empty::<W>(vectors[block]));
            singles[block] = simd.equal::<W>(simd.strip::<W>(vectors[block]), simd.splat::<W>(Self::OPEN));
        }
        for pair in 0..N.div_ceil(2) {
            flags |= simd.flags::<W>(singles[2 * pair], singles[2 * pair + 1]) << (pair * 512 / W);
        }
        self.flagged.put(first * 256 / W, flags);
        empty
    }

    /// Assigns the pending literals and all the singles that follow. False if a lane runs empty.
    #[inline(always)]
    fn close_singles(&mut self) -> bool {
        let (simd, blocks) = (self.simd, self.lanes.start.len());
        loop {
            self.flagged.summary = 0;
            let mut empty = simd.splat::<W>(0);
            for group in 0..blocks / 4 {
                empty = simd.or(empty, self.pass::<4>(group * 4));
            }
            for block in blocks / 4 * 4..blocks {
                empty = simd.or(empty, self.pass::<1>(block));
            }
            self.work += 8 + (blocks * (2 + self.pending_count)) as u64 / 8;
            (self.rounds, self.pending_count) = (self.rounds + 1, 0);
            if !simd.is_zero(empty) || self.flagged.summary == 0 {
                return simd.is_zero(empty);
            }
            let (state, lanes, round) = (&self.states[self.current()], self.lanes, self.rounds);
            let mut count = 0;
            while let Some(lane) = self.flagged.pop() {
                let literal =
                    usize::from(lanes.literals[lane * W + Block::lane(state, W, lane).trailing_zeros() as usize]);
                self.pending[count] = literal * blocks;
                count += usize::from(std::mem::replace(&mut self.stamps[literal], round) != round);
            }
            self.pending_count = count;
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
        self.flagged.summary = 0;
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

    /// How many of the variables' literals this one would remove.
    #[inline(always)]
    fn impact(&self, literal: u16) -> u64 {
        let (simd, blocks) = (self.simd, (self.lanes.variables.len() * W).div_ceil(256).min(31));
        let mut counts = simd.splat::<8>(0);
        for (block, mask) in self.states[self.current()][..blocks].iter().zip(self.lanes.mask(literal)) {
            counts = simd.add::<8>(counts, simd.count_in_bytes(simd.without(simd.load(block), simd.load(mask))));
        }
        simd.sum_of_bytes(counts)
    }

    /// A literal of a smallest open lane, and the size of that lane.
    #[inline(always)]
    fn choose(&mut self) -> Option<(u16, usize)> {
        let mut size = 2;
        self.flag_lanes_of(size);
        if self.flagged.summary == 0 {
            let state = &self.states[self.current()];
            let open = (0..self.lanes.variables.len())
                .map(|lane| Block::lane(state, W, lane))
                .filter(|lane| lane & Self::OPEN != 0);
            let bound = open.map(|lane| lane.count_ones() as usize - 1).min()?;
            while self.flagged.summary == 0 && size < bound {
                size += 1;
                self.flag_lanes_of(size);
            }
        }
        let mut best = (0, 0);
        for _ in 0..MOST_COMPARED {
            let Some(lane) = self.flagged.pop() else { break };
            let literals = self.lane(lane);
            let [first, second] = [literals, literals & (literals - 1)]
                .map(|word| self.lanes.literal(lane, word.trailing_zeros() as usize));
            let score = (self.impact(first) + 1) * (self.impact(second) + 1);
            best = best.max((score, !lane));
            self.work += 8;
        }
        let lane = !best.1;
        let rank = self.random.as_mut().map_or(0, |random| random.random_range(0..size as u32));
        bits::ones(self.lane(lane)).nth(rank as usize).map(|bit| (self.lanes.literal(lane, bit), size))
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
            } else if let Some((literal, lane_size)) = self.choose() {
                self.descend(literal, lane_size);
            } else {
                self.live = false;
                return Ok(Step::Solution);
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
        (self.rounds, self.pending_count, self.share, self.done, self.live) = (self.rounds + 1, 0, 1.0, 0.0, true);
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
