//! The vector operations in plain Rust: the twin that defines what the AVX2 ones must do.

use std::array::from_fn;

use super::simd::Simd;
use crate::compile::Block;

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[inline(always)]
fn lane<const W: usize>(block: Block, lane: usize) -> u64 {
    Block::lane(&[block], W, lane)
}

/// The block whose lanes have these values, cut to width.
#[inline(always)]
fn from_lanes<const W: usize>(value: impl Fn(usize) -> u64) -> Block {
    let per_word = 64 / W;
    Block(from_fn(|word| {
        (0..per_word).fold(0, |all, part| all | (value(word * per_word + part) & u64::MAX >> (64 - W)) << (part * W))
    }))
}

impl Simd for Portable {
    type Vector = Block;

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn load(self, block: &Block) -> Block {
        *block
    }

    fn store(self, vector: Block) -> Block {
        vector
    }

    fn and(self, one: Block, other: Block) -> Block {
        Block(from_fn(|word| one.0[word] & other.0[word]))
    }

    fn or(self, one: Block, other: Block) -> Block {
        Block(from_fn(|word| one.0[word] | other.0[word]))
    }

    fn without(self, one: Block, other: Block) -> Block {
        Block(from_fn(|word| one.0[word] & !other.0[word]))
    }

    fn is_zero(self, vector: Block) -> bool {
        vector.0 == [0; 4]
    }

    fn add<const W: usize>(self, one: Block, other: Block) -> Block {
        from_lanes::<W>(|at| lane::<W>(one, at).wrapping_add(lane::<W>(other, at)))
    }

    fn equal<const W: usize>(self, one: Block, other: Block) -> Block {
        from_lanes::<W>(|at| u64::from(lane::<W>(one, at) == lane::<W>(other, at)).wrapping_neg())
    }

    fn open<const W: usize>(self, vector: Block) -> Block {
        from_lanes::<W>(|at| (lane::<W>(vector, at) >> (W - 1)).wrapping_neg())
    }

    fn flags<const W: usize>(self, first: Block, second: Block) -> u64 {
        (0..512 / W).fold(0, |flags, at| flags | (Block::lane(&[first, second], W, at) & 1) << at)
    }

    fn count_in_bytes(self, vector: Block) -> Block {
        from_lanes::<8>(|at| lane::<8>(vector, at).count_ones().into())
    }

    fn sum_in_lanes<const W: usize>(self, bytes: Block) -> Block {
        from_lanes::<W>(|at| lane::<W>(bytes, at).to_le_bytes().into_iter().map(u64::from).sum())
    }

    fn sum_of_bytes(self, bytes: Block) -> u64 {
        self.sum_in_lanes::<64>(bytes).0.iter().sum()
    }

    fn lesser(self, one: Block, other: Block) -> Block {
        from_lanes::<16>(|at| lane::<16>(one, at).min(lane::<16>(other, at)))
    }

    fn least(self, vector: Block) -> u16 {
        (0..16).fold(u16::MAX, |least, at| least.min(lane::<16>(vector, at) as u16))
    }

    fn byte_up(self, vector: Block) -> Block {
        from_lanes::<16>(|at| lane::<16>(vector, at) << 8)
    }
}
