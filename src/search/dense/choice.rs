//! Which literal the kernel tries next.
//!
//! It takes one of the smallest lanes, and of those, the one whose literals would narrow the most
//! variables. Removing half of a *pair*, a lane with two literals left, forces the other half, so
//! that counts four times.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::board::Board;
use super::lane_set::LaneSet;
use super::simd::Simd;
use crate::compile::{Block, Lanes};
use crate::engine::bits;

/// How many of the smallest lanes are compared.
const MOST_COMPARED: usize = 8;
/// At the top of the tree, where it saves the most, this many pairs are reasoned on.
const MOST_PAIRS: usize = 64;

pub(super) enum Choice {
    /// A literal, and the size of its lane.
    Try(u16, u32),
    /// Something was removed, so there is more to propagate first.
    Narrowed,
    Solved,
}

pub(super) struct Chooser {
    pub random: Option<ChaCha8Rng>,
    smallest: LaneSet,
    /// The variables' lanes, without the literals that are half of a pair.
    unpaired: Vec<Block>,
}

impl Chooser {
    pub fn new(lanes: &Lanes) -> Chooser {
        let unpaired = vec![Block::ZERO; lanes.scored_blocks()];
        Chooser { random: None, smallest: LaneSet::new(lanes.lane_count), unpaired }
    }

    #[inline(always)]
    pub fn choose<S: Simd, const W: usize>(&mut self, board: &mut Board<'_, S, W>, at_top: bool) -> Choice {
        let (simd, lanes, mut size) = (board.simd, board.lanes, 2);
        self.smallest.flag_size::<S, W>(simd, board.state(), 2);
        let mut smallest = self.smallest.list::<8>(lanes.lane_count);
        if smallest.is_empty() && board.is_solved() {
            return Choice::Solved;
        }
        while smallest.is_empty() {
            size += 1;
            self.smallest.flag_size::<S, W>(simd, board.state(), size);
            smallest = self.smallest.list::<8>(lanes.lane_count);
        }
        let (pairs, compared) =
            (if size == 2 { smallest } else { &[] }, &smallest[..smallest.len().min(MOST_COMPARED)]);
        if at_top && reason_on_pairs(board, &pairs[..pairs.len().min(MOST_PAIRS)]) {
            return Choice::Narrowed;
        }
        board.copy_without(pairs, &mut self.unpaired);
        let mut best = 0;
        for &lane in compared {
            best = best.max(score(board, &self.unpaired, board.first_two(lane.into())) << 16 | u64::from(!lane));
        }
        board.work += ((pairs.len() + 8 * compared.len()) * (2 + self.unpaired.len())) as u64 / 8;
        self.choose_in(board, usize::from(!(best as u16)))
    }

    /// The first literal of an open lane, or a random one.
    #[inline(always)]
    pub fn choose_in<S: Simd, const W: usize>(&mut self, board: &Board<'_, S, W>, lane: usize) -> Choice {
        let size = board.lane(lane).count_ones();
        let rank = self.random.as_mut().map_or(0, |random| random.random_range(0..size));
        let bit = bits::ones(board.lane(lane)).nth(rank as usize).expect("the lane has that size");
        Choice::Try(board.lanes.literal(lane, bit), size)
    }
}

#[inline(always)]
fn score<S: Simd, const W: usize>(board: &Board<'_, S, W>, unpaired: &[Block], [first, second]: [u16; 2]) -> u64 {
    let (simd, masks) = (board.simd, board.lanes.mask(first).iter().zip(board.lanes.mask(second)));
    // Both start full, and each lane that a mask leaves alone adds -1 to its bytes.
    let [mut variables, mut pairs] = [simd.splat::<8>(2 * unpaired.len() as u64); 2];
    for ((block, unpaired), (one, other)) in board.state().iter().zip(unpaired).zip(masks) {
        let (all, paired) = (simd.load(block), simd.without(simd.load(block), simd.load(unpaired)));
        let (one, other) = (simd.load(one), simd.load(other));
        variables = simd.add::<8>(variables, simd.add::<8>(simd.within::<W>(all, one), simd.within::<W>(all, other)));
        pairs = simd.add::<8>(pairs, simd.add::<8>(simd.within::<W>(paired, one), simd.within::<W>(paired, other)));
    }
    simd.sum_of_bytes(simd.add::<8>(simd.add::<8>(variables, pairs), simd.add::<8>(pairs, pairs)))
}

/// Removes what both halves of a pair conflict with. True if there was any such literal.
#[inline(always)]
fn reason_on_pairs<S: Simd, const W: usize>(board: &mut Board<'_, S, W>, pairs: &[u16]) -> bool {
    let (simd, lanes, mut narrowed) = (board.simd, board.lanes, false);
    for &lane in pairs {
        // An earlier pair may have taken from this one.
        if board.lane(lane.into()).count_ones() < 2 {
            continue;
        }
        let ([first, second], mut common) = (board.first_two(lane.into()), simd.splat::<W>(0));
        let masks = lanes.mask(first).iter().zip(lanes.mask(second));
        for (block, (one, other)) in board.state()[..lanes.variable_blocks()].iter().zip(masks) {
            common = simd.or(common, simd.without(simd.load(block), simd.or(simd.load(one), simd.load(other))));
        }
        if !simd.is_zero(simd.without(common, simd.splat::<W>(Board::<S, W>::OPEN))) {
            board.assign_either([first, second]);
            narrowed = true;
        }
    }
    board.work += 3 * pairs.len() as u64;
    narrowed
}
