//! Depth-first search over wide lanes.
//!
//! It is Knuth's Algorithm X ("Dancing links", 2000) on bit sets: choose the open lane with the
//! fewest literals, and try each in turn. Assigning one is an AND over the lanes that are still
//! open, which also counts what they have left, so a node costs O(words in those lanes).

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::simd::Simd;
use crate::compile::{Plan, WideLanes};
use crate::engine::{Atom, Limits, Stopped, bits};
use crate::search::branching::{Progress, seeded};
use crate::search::searcher::{Searcher, Settings, Statistics, Step};

const WORK_BETWEEN_CHECKS: u64 = 1 << 16;

/// A node of the search.
#[derive(Clone, Default)]
struct Level {
    /// Only the words of the open lanes are kept up to date.
    state: Vec<u64>,
    open: Vec<Lane>,
    /// The lane that it branches on, and how many literals that has left.
    lane: Lane,
    size: u32,
    /// The literal that the next level has assigned.
    literal: usize,
}

/// Its first word, and the one after its last.
type Lane = (u32, u32);

pub(super) struct WideKernel<'a, S> {
    simd: S,
    plan: &'a Plan,
    lanes: &'a WideLanes,
    levels: Vec<Level>,
    /// The number of levels in use.
    depth: usize,
    progress: Progress,
    seed: Option<u64>,
    random: Option<ChaCha8Rng>,
    limits: Limits,
    work: u64,
    next_check: u64,
    statistics: Statistics,
}

impl<'a, S: Simd> WideKernel<'a, S> {
    pub fn new(simd: S, plan: &'a Plan, lanes: &'a WideLanes, settings: &Settings<'_>) -> Self {
        let (levels, depth, progress, random, limits, work, next_check, statistics) = Default::default();
        let seed = settings.seed;
        WideKernel { simd, plan, lanes, levels, depth, progress, seed, random, limits, work, next_check, statistics }
    }

    /// Narrows the first state by an assumption. False if that is known to leave no solution.
    fn assume(&self, atom: Atom, state: &mut [u64]) -> bool {
        let (lanes, root) = (self.lanes, &self.plan.engine.domains);
        let first = lanes.meanings.partition_point(|meaning| meaning.0.index < atom.index);
        for (literal, &(variable, value)) in (first..).zip(&lanes.meanings[first..]) {
            if variable.index != atom.index {
                break;
            }
            match (root.admits(atom, value), &lanes.places[literal][..]) {
                (true, _) => {}
                // The variable has no lane, and its other literal must be chosen.
                (false, []) => state.iter_mut().zip(lanes.mask(literal + 1)).for_each(|(word, mask)| *word &= mask),
                (false, places) => places.iter().for_each(|&place| state[place / 64] &= !(1 << (place % 64))),
            }
        }
        !root.is_false(atom)
    }

    /// Takes the next literal out of the deepest level's lane.
    #[inline(always)]
    fn take_literal(&mut self) -> usize {
        let level = &mut self.levels[self.depth - 1];
        let rank = self.random.as_mut().map_or(0, |random| random.random_range(0..level.size));
        let words = level.lane.0 as usize..level.lane.1 as usize;
        let mut places = words.flat_map(|word| bits::ones(level.state[word]).map(move |bit| word * 64 + bit));
        let place = places.nth(rank as usize).expect("the lane has that size");
        level.state[place / 64] &= !(1 << (place % 64));
        level.literal = self.lanes.literals[place] as usize;
        self.progress.descend(1.0 / f64::from(level.size));
        self.statistics.nodes += u64::from(level.size > 1);
        level.size -= 1;
        level.literal
    }

    /// Fills the next level with a literal assigned. False if a lane runs empty.
    #[inline(always)]
    fn assign(&mut self, literal: usize) -> bool {
        if self.levels.len() == self.depth {
            self.levels.push(Level { state: vec![0; self.lanes.start.len()], ..Level::default() });
        }
        let [parent, child] = &mut self.levels[self.depth - 1..=self.depth] else {
            unreachable!("these are two levels")
        };
        let (mask, mut own) = (self.lanes.mask(literal), self.lanes.places[literal].iter().peekable());
        child.open.clear();
        child.size = u32::MAX;
        for &lane in &parent.open {
            // A literal's lanes are all open, and both lists ascend.
            if own.next_if(|&&place| place / 64 < lane.1 as usize).is_some() {
                continue;
            }
            let mut size = 0;
            let words = lane.0 as usize..lane.1 as usize;
            for ((word, before), mask) in
                child.state[words.clone()].iter_mut().zip(&parent.state[words.clone()]).zip(&mask[words])
            {
                *word = before & mask;
                size += word.count_ones();
            }
            self.work += 1;
            if size == 0 {
                return false;
            }
            child.open.push(lane);
            (child.lane, child.size) = if size < child.size { (lane, size) } else { (child.lane, child.size) };
        }
        true
    }

    /// With a `count`, solutions are added to it and none is returned.
    #[inline(always)]
    fn search(&mut self, until: u64, mut count: Option<&mut u64>) -> Result<Step, Stopped> {
        while self.work < until {
            if self.work >= self.next_check {
                self.next_check = self.work + WORK_BETWEEN_CHECKS;
                self.limits.check()?;
            }
            let Some(level) = self.levels[..self.depth].last_mut() else { return Ok(Step::Exhausted) };
            self.work += 4;
            // Each literal of the last open lane is a solution.
            if let (Some(count), 1) = (&mut count, level.open.len()) {
                **count += u64::from(std::mem::take(&mut level.size));
            }
            if level.size == 0 {
                self.progress.finish_branch();
                self.depth -= 1;
                continue;
            }
            let literal = self.take_literal();
            let is_alive = self.assign(literal);
            if is_alive && !self.levels[self.depth].open.is_empty() {
                self.depth += 1;
                continue;
            }
            self.progress.finish_branch();
            match (is_alive, &mut count) {
                (false, _) => self.statistics.failures += 1,
                (true, Some(count)) => **count += 1,
                (true, None) => return Ok(Step::Solution),
            }
        }
        Ok(Step::Paused)
    }
}

impl<S: Simd> Searcher for WideKernel<'_, S> {
    fn start(&mut self, assumptions: &[Atom], limits: &Limits) {
        let mut state = self.lanes.start.clone();
        let is_possible = assumptions.iter().all(|&atom| self.assume(atom, &mut state));
        let open: Vec<Lane> = self.lanes.first_words.windows(2).map(|ends| (ends[0] as u32, ends[1] as u32)).collect();
        let size = |lane: Lane| state[lane.0 as usize..lane.1 as usize].iter().map(|word| word.count_ones()).sum();
        let (size, lane) = open.iter().map(|&lane| (size(lane), lane)).min().expect("some variable is open");
        self.levels.resize_with(self.levels.len().max(1), Level::default);
        self.levels[0] = Level { state, open, lane, size, literal: 0 };
        self.depth = usize::from(is_possible);
        self.progress.restart();
        self.random = self.seed.map(seeded);
        self.limits.clone_from(limits);
    }

    fn advance(&mut self, until: u64) -> Result<Step, Stopped> {
        self.simd.run(
            #[inline(always)]
            || self.search(until, None),
        )
    }

    fn read(&self, values: &mut Vec<i64>) {
        let root = &self.plan.engine.domains;
        let mut chosen = vec![None; root.variable_count()];
        for (variable, value) in self.levels[..self.depth].iter().map(|level| self.lanes.meanings[level.literal]) {
            chosen[variable.slot()] = Some(value);
        }
        values.clear();
        values.extend(
            self.plan.views.iter().map(|&view| chosen[view.slot()].map_or(root.min(view), |value| view.outward(value))),
        );
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn progress(&self) -> f64 {
        self.progress.done()
    }

    fn count_rest(&mut self, count: &mut u64) -> Result<(), Stopped> {
        self.simd.run(
            #[inline(always)]
            || self.search(u64::MAX, Some(count)),
        )?;
        Ok(())
    }
}
