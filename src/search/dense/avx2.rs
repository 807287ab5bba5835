//! The vector operations in AVX2. This is the crate's only unsafe code.
//!
//! Safety, for every block here: an `Avx2` exists only once `detect` has found the instructions,
//! each operation takes one, and none of the intrinsics touches memory.
#![cfg(target_arch = "x86_64")]
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::simd::Simd;
use crate::compile::Block;

/// Proof that the processor has AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let found = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Avx2(()))
    }
}

impl Simd for Avx2 {
    type Vector = __m256i;
    const GROUP: usize = 8;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn load(self, block: &Block) -> __m256i {
        // Safety: both types are 32 bytes, and any bits are valid for either.
        unsafe { std::mem::transmute(*block) }
    }

    #[inline(always)]
    fn store(self, vector: __m256i) -> Block {
        // Safety: as for `load`.
        unsafe { std::mem::transmute(vector) }
    }

    #[inline(always)]
    fn and(self, one: __m256i, other: __m256i) -> __m256i {
        unsafe { _mm256_and_si256(one, other) }
    }

    #[inline(always)]
    fn or(self, one: __m256i, other: __m256i) -> __m256i {
        unsafe { _mm256_or_si256(one, other) }
    }

    #[inline(always)]
    fn without(self, one: __m256i, other: __m256i) -> __m256i {
        unsafe { _mm256_andnot_si256(other, one) }
    }

    #[inline(always)]
    fn is_zero(self, vector: __m256i) -> bool {
        unsafe { _mm256_testz_si256(vector, vector) == 1 }
    }

    #[inline(always)]
    fn add<const W: usize>(self, one: __m256i, other: __m256i) -> __m256i {
        match W {
            8 => unsafe { _mm256_add_epi8(one, other) },
            16 => unsafe { _mm256_add_epi16(one, other) },
            32 => unsafe { _mm256_add_epi32(one, other) },
            _ => unsafe { _mm256_add_epi64(one, other) },
        }
    }

    #[inline(always)]
    fn equal<const W: usize>(self, one: __m256i, other: __m256i) -> __m256i {
        match W {
            16 => unsafe { _mm256_cmpeq_epi16(one, other) },
            32 => unsafe { _mm256_cmpeq_epi32(one, other) },
            _ => unsafe { _mm256_cmpeq_epi64(one, other) },
        }
    }

    #[inline(always)]
    fn open<const W: usize>(self, vector: __m256i) -> __m256i {
        match W {
            16 => unsafe { _mm256_srai_epi16::<15>(vector) },
            32 => unsafe { _mm256_srai_epi32::<31>(vector) },
            _ => unsafe { _mm256_cmpgt_epi64(_mm256_setzero_si256(), vector) },
        }
    }

    #[inline(always)]
    fn flags<const W: usize>(self, first: __m256i, second: __m256i) -> u64 {
        let flags = match W {
            // Packing interleaves the halves, and the permutation puts them back in order.
            16 => unsafe {
                _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(first, second)))
            },
            32 => unsafe {
                _mm256_movemask_ps(_mm256_castsi256_ps(first)) | _mm256_movemask_ps(_mm256_castsi256_ps(second)) << 8
            },
            _ => unsafe {
                _mm256_movemask_pd(_mm256_castsi256_pd(first)) | _mm256_movemask_pd(_mm256_castsi256_pd(second)) << 4
            },
        };
        u64::from(flags as u32)
    }

    #[inline(always)]
    fn count_in_bytes(self, vector: __m256i) -> __m256i {
        const COUNTS: [u64; 2] = [0x0302_0201_0201_0100, 0x0403_0302_0302_0201];
        let (counts, nibble) = (self.load(&Block([COUNTS[0], COUNTS[1], COUNTS[0], COUNTS[1]])), self.splat::<8>(0xf));
        unsafe {
            let high = self.and(_mm256_srli_epi16::<4>(vector), nibble);
            _mm256_add_epi8(_mm256_shuffle_epi8(counts, self.and(vector, nibble)), _mm256_shuffle_epi8(counts, high))
        }
    }

    #[inline(always)]
    fn sum_in_lanes<const W: usize>(self, bytes: __m256i) -> __m256i {
        match W {
            16 => unsafe { _mm256_maddubs_epi16(bytes, self.splat::<8>(1)) },
            32 => unsafe { _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, self.splat::<8>(1)), self.splat::<16>(1)) },
            _ => unsafe { _mm256_sad_epu8(bytes, _mm256_setzero_si256()) },
        }
    }

    #[inline(always)]
    fn sum_of_bytes(self, bytes: __m256i) -> u64 {
        let sums = self.sum_in_lanes::<64>(bytes);
        unsafe {
            let halves = _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
            _mm_cvtsi128_si64(_mm_add_epi64(halves, _mm_unpackhi_epi64(halves, halves))) as u64
        }
    }

    #[inline(always)]
    fn lesser(self, one: __m256i, other: __m256i) -> __m256i {
        unsafe { _mm256_min_epu16(one, other) }
    }

    #[inline(always)]
    fn least(self, vector: __m256i) -> u16 {
        unsafe {
            _mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu16(
                _mm256_castsi256_si128(vector),
                _mm256_extracti128_si256::<1>(vector),
            ))) as u16
        }
    }

    #[inline(always)]
    fn byte_up(self, vector: __m256i) -> __m256i {
        unsafe { _mm256_slli_epi16::<8>(vector) }
    }
}
