//! The kernel's states, one for each level of the search, and how singles spread through them.
//!
//! A round ANDs the masks of all pending literals into the state and, in the same pass, finds the
//! empty lanes and those with one literal left, which are pending next. Stepping back is dropping
//! the top copy of the state.

use std::ops::Range;

use super::lane_set::LaneSet;
use super::pass::{Masks, apply};
use super::simd::Simd;
use crate::compile::{Block, Lanes};
use crate::engine::bits;

/// What the constraints outside the masks made of a board.
pub(super) enum Filtered {
    Settled,
    Narrowed,
    Failed,
}

pub(super) struct Board<'a, S, const W: usize> {
    pub simd: S,
    pub lanes: &'a Lanes,
    pub work: u64,
    states: Vec<Block>,
    /// Where the current state begins.
    top: usize,
    /// The literals to assign. A repeat costs less than looking for one.
    pending: Vec<u16>,
    singles: LaneSet,
}

impl<'a, S: Simd, const W: usize> Board<'a, S, W> {
    pub const OPEN: u64 = 1 << (W - 1);

    pub fn new(simd: S, lanes: &'a Lanes) -> Self {
        Board {
            simd,
            lanes,
            work: 0,
            states: lanes.start.clone(),
            top: 0,
            pending: Vec::new(),
            singles: LaneSet::new(lanes.lane_count),
        }
    }

    pub fn reset(&mut self) {
        self.states[..self.lanes.start.len()].copy_from_slice(&self.lanes.start);
        self.top = 0;
        self.pending.clear();
    }

    #[inline(always)]
    pub fn state(&self) -> &[Block] {
        &self.states[self.top..][..self.lanes.start.len()]
    }

    #[inline(always)]
    fn state_mut(&mut self) -> &mut [Block] {
        &mut self.states[self.top..][..self.lanes.start.len()]
    }

    /// The literals that a lane has left.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> u64 {
        Block::lane(self.state(), W, lane) & !Self::OPEN
    }

    /// The first two literals of a lane that has at least two.
    #[inline(always)]
    pub fn first_two(&self, lane: usize) -> [u16; 2] {
        let word = self.lane(lane);
        let (first, second) = (word.trailing_zeros(), (word & (word - 1)).trailing_zeros());
        [self.lanes.literal(lane, first as usize), self.lanes.literal(lane, second as usize)]
    }

    #[inline(always)]
    pub fn is_solved(&self) -> bool {
        let mut any = self.simd.splat::<W>(0);
        for block in self.state() {
            any = self.simd.or(any, self.simd.load(block));
        }
        self.simd.is_zero(self.simd.open::<W>(any))
    }

    /// Goes on with a copy of the state.
    #[inline(always)]
    pub fn push(&mut self) {
        let parent = self.top..self.top + self.lanes.start.len();
        self.top = parent.end;
        if self.states.len() == parent.end {
            self.states.extend_from_within(parent);
        } else {
            self.states.copy_within(parent, self.top);
        }
    }

    /// Goes back to the state that was last copied.
    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= self.lanes.start.len();
        self.pending.clear();
    }

    /// Takes effect in `close_singles`.
    #[inline(always)]
    pub fn assign(&mut self, literal: u16) {
        self.pending.push(literal);
    }

    #[inline(always)]
    pub fn deny(&mut self, literal: u16) {
        let (simd, mask) = (self.simd, self.lanes.mask(literal));
        for (block, mask) in self.state_mut().iter_mut().zip(mask) {
            *block = simd.store(simd.deny::<W>(simd.load(block), simd.load(mask)));
        }
    }

    /// One of these two literals holds, so whatever conflicts with both goes.
    #[inline(always)]
    pub fn assign_either(&mut self, [first, second]: [u16; 2]) {
        let (simd, masks) = (self.simd, self.lanes.mask(first).iter().zip(self.lanes.mask(second)));
        for (block, (one, other)) in self.state_mut().iter_mut().zip(masks) {
            let either = simd.or(simd.or(simd.load(one), simd.load(other)), simd.splat::<W>(Self::OPEN));
            *block = simd.store(simd.and(simd.load(block), either));
        }
    }

    /// Like `deny`, a bit at a time, which is quicker for a literal among many in a large state.
    #[inline(always)]
    pub fn strike(&mut self, literal: u16) {
        let (places, state) = (self.lanes.places(literal), self.state_mut());
        places.iter().for_each(|&place| Block::clear_bit(state, place as usize));
    }

    /// One of these literals holds, so whatever conflicts with them all goes. True if anything did.
    #[inline(always)]
    pub fn require_one_of(&mut self, literals: &[u16]) -> bool {
        let (simd, lanes, mut narrowed) = (self.simd, self.lanes, false);
        self.work += 1 + (literals.len() * lanes.variable_blocks()) as u64 / 6;
        for block in 0..lanes.variable_blocks() {
            let mut lost = simd.without(simd.load(&self.state()[block]), simd.splat::<W>(Self::OPEN));
            for &literal in literals {
                lost = simd.without(lost, simd.load(&lanes.masks[usize::from(literal) * lanes.start.len() + block]));
            }
            if !simd.is_zero(lost) {
                narrowed = true;
                for (word, lost) in (block * 4..).zip(simd.store(lost).0) {
                    for bit in bits::ones(lost) {
                        self.strike(lanes.literals[word * 64 + bit]);
                    }
                }
            }
        }
        narrowed
    }

    /// Narrows a variable's lane to `keep`.
    #[inline(always)]
    pub fn narrow(&mut self, lane: usize, keep: u64) {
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
    pub fn close_singles(&mut self) -> bool {
        let (blocks, split) = (self.lanes.start.len(), self.lanes.variable_blocks());
        // How many of the pending literals the variables' lanes have seen, and the values'.
        let (mut near, mut far) = (0, 0);
        let mut alive = true;
        while alive {
            alive = self.spread(0..split, &mut near);
            if alive && near == self.pending.len() {
                alive = self.spread(split..blocks, &mut far);
                if far == self.pending.len() {
                    break;
                }
            }
        }
        self.pending.clear();
        alive
    }

    /// One round on some of the blocks, which have seen the first pending literals already.
    #[inline(always)]
    fn spread(&mut self, part: Range<usize>, seen: &mut usize) -> bool {
        let (lanes, blocks) = (self.lanes, &mut self.states[self.top + part.start..self.top + part.end]);
        let rows = &self.pending[std::mem::replace(seen, self.pending.len())..];
        self.work += 4 + (blocks.len() * (2 + rows.len())) as u64 / 8;
        let masks = Masks { table: &lanes.masks[part.start..], stride: lanes.start.len(), rows };
        if !apply::<S, W>(self.simd, blocks, masks, &mut self.singles) {
            return false;
        }
        let literals = &lanes.literals[part.start * 256..];
        for &lane in self.singles.list::<4>(blocks.len() * 256 / W) {
            let lane = usize::from(lane);
            self.pending.push(literals[lane * W + Block::lane(blocks, W, lane).trailing_zeros() as usize]);
        }
        true
    }

    /// Copies the first blocks of the state without the literals of these lanes.
    #[inline(always)]
    pub fn copy_without(&mut self, lanes: &[u16], copy: &mut [Block]) {
        copy.copy_from_slice(&self.state()[..copy.len()]);
        let masks = Masks { table: &self.lanes.without_lane, stride: copy.len(), rows: lanes };
        apply::<S, W>(self.simd, copy, masks, &mut self.singles);
    }
}
