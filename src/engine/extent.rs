//! One variable's values, in a few words.

use super::bits;

/// A *narrow* variable spans at most 64 and keeps them all in `bits`;
/// a *wide* one has `bits == 0`, and keeps its holes elsewhere.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub min: i64,
    pub max: i64,
    pub bits: u64,
    /// The value of bit 0.
    pub base: i64,
}

impl Extent {
    #[inline]
    pub fn is_narrow(&self) -> bool {
        self.bits != 0
    }

    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.min == self.max
    }

    /// The bit of `value`, which may lie outside the word.
    #[inline]
    pub fn position(&self, value: i64) -> i64 {
        value.saturating_sub(self.base)
    }

    #[inline]
    pub fn bit(&self, value: i64) -> u64 {
        bits::shift(1, self.position(value))
    }

    /// The values from `base` up as a word. For a wide variable, `holes` gives the word of holes
    /// from some distance above its own base.
    #[inline(always)]
    pub fn window(&self, base: i64, holes: impl FnOnce(u64) -> u64) -> u64 {
        if self.is_narrow() {
            bits::shift(self.bits, self.base.saturating_sub(base))
        } else {
            self.wide_window(base, holes)
        }
    }

    #[inline(never)]
    fn wide_window(&self, base: i64, holes: impl FnOnce(u64) -> u64) -> u64 {
        let (low, high) = (self.min.saturating_sub(base).max(0), self.max.saturating_sub(base));
        let inside = bits::from_position(low) & bits::up_to_position(high);
        if inside == 0 { 0 } else { inside & !(holes((base + low).abs_diff(self.base)) << low) }
    }
}
