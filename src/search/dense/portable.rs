//! The vector operations for every processor, which define what the AVX2 ones must do.
//!
//! The `wide` crate turns them into NEON, SSE2 or WebAssembly's SIMD where the target has those.

use bytemuck::cast;
use wide::{CmpEq, CmpLt, i8x32, i16x16, i32x8, i64x4, u16x16, u64x4};

use super::simd::Simd;
use crate::compile::Block;

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Portable {
    /// Adds each field of `BITS` bits to its neighbour, in a field of twice that width.
    #[inline]
    fn add_halves<const BITS: u32>(self, vector: u64x4) -> u64x4 {
        let low = u64x4::splat(u64::MAX / ((1 << BITS) + 1));
        (vector & low) + (vector >> BITS & low)
    }

    /// A bit for each lane that is all ones: each keeps its own bit, and the lanes are folded together.
    #[inline]
    fn lane_flags<const W: usize>(self, vector: u64x4) -> u64 {
        let own_bits = const {
            let (mut words, mut lane) = ([0u64; 4], 0);
            while lane < 256 / W {
                words[lane * W / 64] |= 1 << (lane * W % 64 + lane);
                lane += 1;
            }
            words
        };
        let [first, second, third, fourth] = (vector & u64x4::from(own_bits)).to_array();
        let word = first | second | third | fourth;
        (0..64 / W).fold(0, |flags, part| flags | word >> (part * W)) & u64::MAX >> (64 - W)
    }
}

impl Simd for Portable {
    type Vector = u64x4;

    #[inline]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline]
    fn load(self, block: &Block) -> u64x4 {
        block.0.into()
    }

    #[inline]
    fn store(self, vector: u64x4) -> Block {
        Block(vector.to_array())
    }

    #[inline]
    fn and(self, one: u64x4, other: u64x4) -> u64x4 {
        one & other
    }

    #[inline]
    fn or(self, one: u64x4, other: u64x4) -> u64x4 {
        one | other
    }

    #[inline]
    fn without(self, one: u64x4, other: u64x4) -> u64x4 {
        one & !other
    }

    #[inline]
    fn is_zero(self, vector: u64x4) -> bool {
        let [first, second, third, fourth] = vector.to_array();
        first | second | third | fourth == 0
    }

    #[inline]
    fn add<const W: usize>(self, one: u64x4, other: u64x4) -> u64x4 {
        match W {
            8 => cast(cast::<_, i8x32>(one) + cast::<_, i8x32>(other)),
            16 => cast(cast::<_, i16x16>(one) + cast::<_, i16x16>(other)),
            32 => cast(cast::<_, i32x8>(one) + cast::<_, i32x8>(other)),
            _ => one + other,
        }
    }

    #[inline]
    fn equal<const W: usize>(self, one: u64x4, other: u64x4) -> u64x4 {
        match W {
            16 => cast(cast::<_, i16x16>(one).cmp_eq(cast::<_, i16x16>(other))),
            32 => cast(cast::<_, i32x8>(one).cmp_eq(cast::<_, i32x8>(other))),
            _ => cast(cast::<_, i64x4>(one).cmp_eq(cast::<_, i64x4>(other))),
        }
    }

    #[inline]
    fn open<const W: usize>(self, vector: u64x4) -> u64x4 {
        match W {
            16 => cast(cast::<_, i16x16>(vector) >> 15),
            32 => cast(cast::<_, i32x8>(vector) >> 31),
            _ => cast(cast::<_, i64x4>(vector).cmp_lt(i64x4::splat(0))),
        }
    }

    #[inline]
    fn flags<const W: usize>(self, first: u64x4, second: u64x4) -> u64 {
        self.lane_flags::<W>(first) | self.lane_flags::<W>(second) << (256 / W)
    }

    #[inline]
    fn count_in_bytes(self, vector: u64x4) -> u64x4 {
        self.add_halves::<4>(self.add_halves::<2>(self.add_halves::<1>(vector)))
    }

    #[inline]
    fn sum_in_lanes<const W: usize>(self, bytes: u64x4) -> u64x4 {
        let pairs = self.add_halves::<8>(bytes);
        match W {
            16 => pairs,
            32 => self.add_halves::<16>(pairs),
            _ => self.add_halves::<32>(self.add_halves::<16>(pairs)),
        }
    }

    #[inline]
    fn sum_of_bytes(self, bytes: u64x4) -> u64 {
        self.sum_in_lanes::<64>(bytes).to_array().iter().sum()
    }

    #[inline]
    fn lesser(self, one: u64x4, other: u64x4) -> u64x4 {
        cast(cast::<_, u16x16>(one).min(cast(other)))
    }

    #[inline]
    fn least(self, vector: u64x4) -> u16 {
        cast::<_, [u16; 16]>(vector).into_iter().fold(u16::MAX, u16::min)
    }

    #[inline]
    fn byte_up(self, vector: u64x4) -> u64x4 {
        cast(cast::<_, u16x16>(vector) << 8)
    }
}
