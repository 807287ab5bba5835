//! The vector operations that the kernel is written in. `W` is the width of a lane in bits.

use crate::compile::Block;

/// `for index in 0..length`, for a constant length of at most 8. Only an unrolled loop keeps an array of vectors in
/// registers, and a build for size, such as the playground's, unrolls none by itself.
macro_rules! unrolled {
    (for $index:ident in 0..$length:tt $body:block) => {
        unrolled!($index, $length, $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident, $length:tt, $body:block, $($value:literal)*) => {{
        const { assert!($length <= 8) };
        $(if $value < $length {
            let $index: usize = std::convert::identity($value);
            $body
        })*
    }};
}
pub(super) use unrolled;

pub(super) trait Simd: Copy + Send + 'static {
    type Vector: Copy;
    /// As many vectors as fit in registers beside the constants: 4 or 8.
    const GROUP: usize;

    /// Runs `work` with this instruction set enabled. What it calls must be inlined into it.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn load(self, block: &Block) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> Block;
    fn and(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn or(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    /// The bits of `one` that are not in `other`.
    fn without(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn is_zero(self, vector: Self::Vector) -> bool;

    /// Adds lane by lane, wrapping.
    fn add<const W: usize>(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    /// All ones in the lanes that are equal.
    fn equal<const W: usize>(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    /// All ones in the lanes whose top bit is set.
    fn open<const W: usize>(self, vector: Self::Vector) -> Self::Vector;
    /// A bit for each lane of two results of `equal`, the first vector's lowest.
    fn flags<const W: usize>(self, first: Self::Vector, second: Self::Vector) -> u64;
    /// The number of set bits in each byte.
    fn count_in_bytes(self, vector: Self::Vector) -> Self::Vector;
    /// Each lane as the sum of its bytes.
    fn sum_in_lanes<const W: usize>(self, bytes: Self::Vector) -> Self::Vector;
    /// The sum of all bytes.
    fn sum_of_bytes(self, bytes: Self::Vector) -> u64;
    /// The lesser of each 16 bits, and the least of all.
    fn lesser(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn least(self, vector: Self::Vector) -> u16;
    /// Moves each 16 bits up by a byte.
    fn byte_up(self, vector: Self::Vector) -> Self::Vector;

    /// `value` in every lane.
    #[inline(always)]
    fn splat<const W: usize>(self, value: u64) -> Self::Vector {
        let lane = u64::MAX >> (64 - W);
        self.load(&Block([(value & lane).wrapping_mul(u64::MAX / lane); 4]))
    }

    /// Each lane without its lowest set bit.
    #[inline(always)]
    fn strip<const W: usize>(self, vector: Self::Vector) -> Self::Vector {
        self.and(vector, self.add::<W>(vector, self.splat::<W>(u64::MAX)))
    }

    /// All ones in the lanes that have no literal left.
    #[inline(always)]
    fn empty<const W: usize>(self, vector: Self::Vector) -> Self::Vector {
        self.equal::<W>(self.add::<W>(vector, vector), self.splat::<W>(0))
    }

    /// All ones in the open lanes with `size` literals.
    #[inline(always)]
    fn sized<const W: usize>(self, block: &Block, size: usize) -> Self::Vector {
        let mut vector = self.load(block);
        for _ in 0..size {
            vector = self.strip::<W>(vector);
        }
        self.equal::<W>(vector, self.splat::<W>(1 << (W - 1)))
    }

    /// All ones in the lanes that have nothing outside the mask.
    #[inline(always)]
    fn within<const W: usize>(self, vector: Self::Vector, mask: Self::Vector) -> Self::Vector {
        self.equal::<W>(self.without(vector, mask), self.splat::<W>(0))
    }

    /// The state without the literal whose mask this is: its own lanes are those that it closes.
    #[inline(always)]
    fn deny<const W: usize>(self, state: Self::Vector, mask: Self::Vector) -> Self::Vector {
        self.without(state, self.without(mask, self.open::<W>(mask)))
    }
}
