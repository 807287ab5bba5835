//! Sets of up to 64 values in one word.

/// The positions of the set bits, ascending.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let position = word.trailing_zeros() as usize;
            word &= word - 1;
            position
        })
    })
}

/// Whether at most one bit is set.
#[inline]
pub(crate) fn is_single(word: u64) -> bool {
    word & word.wrapping_sub(1) == 0
}

/// Moves every bit up by `distance`, or down if that is negative. Bits that leave the word are lost.
#[inline]
pub(crate) fn shift(word: u64, distance: i64) -> u64 {
    match distance {
        0..64 => word << distance,
        -63..0 => word >> -distance,
        _ => 0,
    }
}

/// The bits at `position` and above.
#[inline]
pub(crate) fn from_position(position: i64) -> u64 {
    shift(u64::MAX, position.max(0))
}

/// The bits at `position` and below.
#[inline]
pub(crate) fn up_to_position(position: i64) -> u64 {
    !from_position(position.saturating_add(1))
}
