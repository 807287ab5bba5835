//! The unit in which lanes are stored.

/// 256 bits of lanes: one vector register.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C, align(32))]
pub(crate) struct Block(pub [u64; 4]);

impl Block {
    pub const ZERO: Block = Block([0; 4]);
    pub const FULL: Block = Block([u64::MAX; 4]);

    /// Lane `lane` of some blocks whose lanes are `width` bits wide.
    #[inline(always)]
    pub fn lane(blocks: &[Block], width: usize, lane: usize) -> u64 {
        let start = lane * width;
        blocks[start / 256].0[start / 64 % 4] >> (start % 64) & u64::MAX >> (64 - width)
    }

    #[inline(always)]
    pub fn clear_bit(blocks: &mut [Block], bit: usize) {
        blocks[bit / 256].0[bit / 64 % 4] &= !(1 << (bit % 64));
    }

    pub fn set_lane(blocks: &mut [Block], width: usize, lane: usize, value: u64) {
        let start = lane * width;
        blocks[start / 256].0[start / 64 % 4] ^= (Block::lane(blocks, width, lane) ^ value) << (start % 64);
    }
}
