//! Sets of integers.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use smallvec::{SmallVec, smallvec};

/// Most sets are one range, which then needs no allocation.
type Ranges = SmallVec<[(i64, i64); 1]>;

/// A set of integers, such as the domain of a variable.
///
/// It is made from a range, an array or any iterator of values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ValueSet {
    /// Ascending, inclusive, and with gaps between them. An end at the limit of `i64` is open.
    ranges: Ranges,
}

impl ValueSet {
    pub(crate) fn between(low: i64, high: i64) -> ValueSet {
        ValueSet { ranges: if low <= high { smallvec![(low, high)] } else { Ranges::new() } }
    }

    pub(crate) fn only(value: i64) -> ValueSet {
        ValueSet::between(value, value)
    }

    pub(crate) fn from_ranges(ranges: impl IntoIterator<Item = (i64, i64)>) -> ValueSet {
        let mut ranges: Ranges = ranges.into_iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        ValueSet { ranges }
    }

    pub(crate) fn ranges(&self) -> &[(i64, i64)] {
        &self.ranges
    }

    pub(crate) fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.ranges.first()?.0, self.ranges.last()?.1))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub(crate) fn size(&self) -> u64 {
        self.ranges.iter().fold(0, |size, (low, high)| size.saturating_add(high.abs_diff(*low)).saturating_add(1))
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = i64> + '_ {
        self.ranges.iter().flat_map(|&(low, high)| low..=high)
    }

    pub(crate) fn contains(&self, value: i64) -> bool {
        self.covers(value, value)
    }

    pub(crate) fn covers(&self, low: i64, high: i64) -> bool {
        self.first_reaching(low).is_some_and(|(start, end)| start <= low && high <= end)
    }

    pub(crate) fn meets(&self, low: i64, high: i64) -> bool {
        self.first_reaching(low).is_some_and(|(start, _)| start <= high)
    }

    /// The least member that is at least `value`.
    pub(crate) fn first_from(&self, value: i64) -> Option<i64> {
        self.first_reaching(value).map(|(start, _)| start.max(value))
    }

    fn first_reaching(&self, value: i64) -> Option<(i64, i64)> {
        self.ranges.get(self.ranges.partition_point(|&(_, end)| end < value)).copied()
    }

    pub(crate) fn complement(&self) -> ValueSet {
        let mut ranges = Ranges::new();
        let mut next = Some(i64::MIN);
        for &(low, high) in &self.ranges {
            ranges.extend(next.zip(low.checked_sub(1)));
            next = high.checked_add(1);
        }
        ranges.extend(next.map(|low| (low, i64::MAX)));
        ValueSet { ranges }
    }

    pub(crate) fn union(&self, other: &ValueSet) -> ValueSet {
        ValueSet::from_ranges(self.ranges.iter().chain(&other.ranges).copied())
    }

    pub(crate) fn intersection(&self, other: &ValueSet) -> ValueSet {
        let mut ranges = Ranges::new();
        let (mut ours, mut theirs) = (self.ranges.iter().peekable(), other.ranges.iter().peekable());
        while let (Some(&&one), Some(&&another)) = (ours.peek(), theirs.peek()) {
            let (low, high) = (one.0.max(another.0), one.1.min(another.1));
            ranges.extend((low <= high).then_some((low, high)));
            if one.1 < another.1 {
                ours.next()
            } else {
                theirs.next()
            };
        }
        ValueSet { ranges }
    }

    pub(crate) fn without(&self, other: &ValueSet) -> ValueSet {
        self.intersection(&other.complement())
    }

    /// The values of `x` for which `factor * x + constant` is in this set.
    pub(crate) fn preimage(&self, factor: i64, constant: i128) -> ValueSet {
        let divisor = i128::from(factor).abs();
        let solve = |&(low, high): &(i64, i64)| {
            let low = if low == i64::MIN { -(1 << 126) } else { i128::from(low) - constant };
            let high = if high == i64::MAX { 1 << 126 } else { i128::from(high) - constant };
            let (low, high) = if factor < 0 { (-high, -low) } else { (low, high) };
            let (low, high) =
                if divisor == 1 { (low, high) } else { (-(-low).div_euclid(divisor), high.div_euclid(divisor)) };
            Some((i64::try_from(low.max(i64::MIN.into())).ok()?, i64::try_from(high.min(i64::MAX.into())).ok()?))
        };
        ValueSet::from_ranges(self.ranges.iter().filter_map(solve))
    }
}

impl From<RangeInclusive<i64>> for ValueSet {
    fn from(range: RangeInclusive<i64>) -> ValueSet {
        ValueSet::between(*range.start(), *range.end())
    }
}

impl From<Range<i64>> for ValueSet {
    fn from(range: Range<i64>) -> ValueSet {
        range.end.checked_sub(1).map_or_else(ValueSet::default, |last| ValueSet::between(range.start, last))
    }
}

impl<const N: usize> From<[i64; N]> for ValueSet {
    fn from(values: [i64; N]) -> ValueSet {
        values.into_iter().collect()
    }
}

impl FromIterator<i64> for ValueSet {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> ValueSet {
        ValueSet::from_ranges(values.into_iter().map(|value| (value, value)))
    }
}

impl fmt::Display for ValueSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [(low, high)] = self.ranges[..] {
            return write!(out, "{low}..{high}");
        }
        const MOST_SHOWN: usize = 12;
        let shown: Vec<String> = self.values().take(MOST_SHOWN).map(|value| value.to_string()).collect();
        write!(out, "[{}{}]", shown.join(", "), if self.size() > MOST_SHOWN as u64 { ", …" } else { "" })
    }
}
