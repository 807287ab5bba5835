//! The vector operations for every processor, which define what the AVX2 ones must do.
//!
//! The `wide` crate turns them into NEON, SSE2 or WebAssembly's SIMD where the target has those.

use bytemuck::cast;
use wide::{CmpEq, CmpLt, i8x16, i8x32, i16x16, i32x8, i64x4, u16x8, u16x16, u64x2, u64x4};

use super::simd::Simd;
use crate::compile::Block;

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Portable {
    /// Adds each field of `BITS` bits to its neighbour, in a field of twice that width.
    #[inline(always)]
    fn add_halves<const BITS: u32>(self, vector: u64x4) -> u64x4 {
        let low = u64x4::splat(u64::MAX / ((1 << BITS) + 1));
        (vector & low) + (vector >> BITS & low)
    }

    /// A bit for each lane that is all ones.
    #[inline(always)]
    fn lane_flags<const W: usize>(self, vector: u64x4) -> u64 {
        let flags = match W {
            16 => i8x16::from_i16x16_saturate(cast(vector)).move_mask(),
            32 => cast::<_, i32x8>(vector).move_mask(),
            _ => cast::<_, i64x4>(vector).move_mask(),
        };
        u64::from(flags as u16)
    }
}

impl Simd for Portable {
    type Vector = u64x4;
    const GROUP: usize = 4;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn load(self, block: &Block) -> u64x4 {
        block.0.into()
    }

    #[inline(always)]
    fn store(self, vector: u64x4) -> Block {
        Block(vector.to_array())
    }

    #[inline(always)]
    fn and(self, one: u64x4, other: u64x4) -> u64x4 {
        one & other
    }

    #[inline(always)]
    fn or(self, one: u64x4, other: u64x4) -> u64x4 {
        one | other
    }

    #[inline(always)]
    fn without(self, one: u64x4, other: u64x4) -> u64x4 {
        one & !other
    }

    #[inline(always)]
    fn is_zero(self, vector: u64x4) -> bool {
        let [low, high] = cast::<_, [i8x16; 2]>(vector);
        (low | high).cmp_eq(i8x16::ZERO).move_mask() == 0xffff
    }

    #[inline(always)]
    fn add<const W: usize>(self, one: u64x4, other: u64x4) -> u64x4 {
        match W {
            8 => cast(cast::<_, i8x32>(one) + cast::<_, i8x32>(other)),
            16 => cast(cast::<_, i16x16>(one) + cast::<_, i16x16>(other)),
            32 => cast(cast::<_, i32x8>(one) + cast::<_, i32x8>(other)),
            _ => one + other,
        }
    }

    #[inline(always)]
    fn equal<const W: usize>(self, one: u64x4, other: u64x4) -> u64x4 {
        match W {
            16 => cast(cast::<_, i16x16>(one).cmp_eq(cast::<_, i16x16>(other))),
            32 => cast(cast::<_, i32x8>(one).cmp_eq(cast::<_, i32x8>(other))),
            _ => cast(cast::<_, i64x4>(one).cmp_eq(cast::<_, i64x4>(other))),
        }
    }

    #[inline(always)]
    fn open<const W: usize>(self, vector: u64x4) -> u64x4 {
        match W {
            16 => cast(cast::<_, i16x16>(vector) >> 15),
            32 => cast(cast::<_, i32x8>(vector) >> 31),
            _ => cast(cast::<_, i64x4>(vector).cmp_lt(i64x4::splat(0))),
        }
    }

    #[inline(always)]
    fn flags<const W: usize>(self, first: u64x4, second: u64x4) -> u64 {
        self.lane_flags::<W>(first) | self.lane_flags::<W>(second) << (256 / W)
    }

    #[inline(always)]
    fn count_in_bytes(self, vector: u64x4) -> u64x4 {
        let nibbles = self.add_halves::<2>(vector - (vector >> 1 & self.splat::<8>(0x55)));
        (nibbles + (nibbles >> 4)) & self.splat::<8>(0x0f)
    }

    #[inline(always)]
    fn sum_in_lanes<const W: usize>(self, bytes: u64x4) -> u64x4 {
        let pairs = self.add_halves::<8>(bytes);
        match W {
            16 => pairs,
            32 => self.add_halves::<16>(pairs),
            _ => self.add_halves::<32>(self.add_halves::<16>(pairs)),
        }
    }

    #[inline(always)]
    fn sum_of_bytes(self, bytes: u64x4) -> u64 {
        let [low, high] = cast::<_, [u64x2; 2]>(self.add_halves::<8>(bytes));
        let [first, second] = (low + high).to_array();
        // The product has the sum of the four fields in its top one.
        (first + second).wrapping_mul(0x0001_0001_0001_0001) >> 48
    }

    #[inline(always)]
    fn lesser(self, one: u64x4, other: u64x4) -> u64x4 {
        cast(cast::<_, u16x16>(one).min(cast(other)))
    }

    #[inline(always)]
    fn least(self, vector: u64x4) -> u16 {
        let [low, high] = cast::<_, [u16x8; 2]>(vector);
        let eight = low.min(high);
        let four = eight.min(cast(cast::<_, u64x2>(eight) >> 32));
        let two = four.min(cast(cast::<_, u64x2>(four) >> 16)).to_array();
        two[0].min(two[4])
    }

    #[inline(always)]
    fn byte_up(self, vector: u64x4) -> u64x4 {
        cast(cast::<_, u16x16>(vector) << 8)
    }
}
