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
use crate::engine::{Var, bits};

pub(crate) const MOST_LANES: usize = 4096;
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
}

impl Lanes {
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

    /// Whether all of a lane's literals are those of visible variables.
    pub fn is_visible(&self, lane: usize) -> bool {
        let literals = Block::lane(&self.start, self.width, lane) & !(1 << (self.width - 1));
        bits::ones(literals).all(|bit| self.home(self.literal(lane, bit)) < self.visible)
    }

    /// The lane of a literal's variable.
    #[inline(always)]
    pub fn home(&self, literal: u16) -> usize {
        (self.places[self.first_places[usize::from(literal)] as usize] >> self.width.trailing_zeros()) as usize
    }
}
