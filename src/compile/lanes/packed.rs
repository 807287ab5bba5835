//! Lanes of 16, 32 or 64 bits, packed into vector registers.
//!
//! ```text
//!   lane    O . . . . . . 1 1 0 1 0 0 1 1 0     O: still open
//!           ^ top bit     ^ one bit per literal that is still possible
//! ```
//!
//! Each literal has a *mask* over the whole state. It clears every literal in conflict with it, and
//! in its own lanes everything but itself, the open bit included. So assigning is one AND.

use super::block::Block;
use super::filters::Filters;
use super::sums::Sums;
use crate::engine::{Engine, Var};

pub(super) const MOST_LANES: usize = 4096;
/// Each adds up to 8 to a byte of a choice's score.
const MOST_SCORED_BLOCKS: usize = 31;

#[derive(Default)]
pub(crate) struct Lanes {
    pub width: usize,
    pub lane_count: usize,
    pub start: Vec<Block>,
    /// One state's worth for each literal.
    pub masks: Vec<Block>,
    /// The literal at each bit of the state.
    pub literals: Vec<u16>,
    /// The bits of each literal, the one in its variable's lane first, and where each one's begin.
    pub(super) places: Vec<u32>,
    pub(super) first_places: Vec<u32>,
    /// For each lane, a mask over the first `scored_blocks` that clears its literals.
    pub without_lane: Vec<Block>,
    /// The first lanes' variables, and the value of their bit 0. The visible ones come first.
    pub variables: Vec<(Var, i64)>,
    pub visible: usize,
    /// By engine variable.
    pub lane_of: Vec<Option<u16>>,
    /// What the masks cannot hold. With `sums`, there are neither `filters` nor a `side`.
    pub sums: Option<Sums>,
    pub filters: Option<Filters>,
    pub side: Option<Side>,
}

/// An engine for the constraints that the kernel cannot run itself.
#[derive(Clone)]
pub(crate) struct Side {
    pub engine: Engine,
    /// The lanes of the variables that they mention.
    pub lanes: Vec<usize>,
}

impl Lanes {
    /// Whether the masks alone decide which assignments are solutions.
    pub fn are_complete(&self) -> bool {
        self.sums.is_none() && self.side.is_none() && self.filters.as_ref().is_none_or(|all| all.filters.is_empty())
    }

    /// How many blocks the variables' own lanes take.
    #[inline(always)]
    pub fn variable_blocks(&self) -> usize {
        (self.variables.len() * self.width).div_ceil(256)
    }

    /// How many of those count in a choice.
    pub fn scored_blocks(&self) -> usize {
        self.variable_blocks().min(MOST_SCORED_BLOCKS)
    }

    #[inline(always)]
    pub fn mask(&self, literal: u16) -> &[Block] {
        &self.masks[usize::from(literal) * self.start.len()..][..self.start.len()]
    }

    #[inline(always)]
    pub fn literal(&self, lane: usize, bit: usize) -> u16 {
        self.literals[lane * self.width + bit]
    }

    #[inline(always)]
    pub fn places(&self, literal: u16) -> &[u32] {
        let literal = usize::from(literal);
        &self.places[self.first_places[literal] as usize..self.first_places[literal + 1] as usize]
    }

    /// The lane of a literal's variable.
    #[inline(always)]
    pub fn home(&self, literal: u16) -> usize {
        (self.places[self.first_places[usize::from(literal)] as usize] >> self.width.trailing_zeros()) as usize
    }
}
