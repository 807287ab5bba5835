//! A weighted sum whose cells come in groups that all differ.
//!
//! A group is least when each cell takes the first free value from its own least one, as cars park
//! along a street; the order of the cells does not matter. That bounds the sum more tightly than the
//! cells' own bounds do (Beldiceanu, Carlsson, Petit and Régin, "An O(n log n) bound consistency
//! algorithm for the conjunction of an alldifferent and an inequality between a sum of variables
//! and a constant", 2012), and on words it costs O(cells).
//!
//! An equation with at most two cells open outside one group is filtered value by value instead:
//! those two give the totals that the group may have, and `combinations` does the rest.

use std::ops::Range;

use super::combinations::{self, Set};
use super::words::{Required, if_fixed, lowest, top};
use crate::engine::bits;

/// Cells that all differ, and have one base and one factor.
#[derive(Clone)]
struct Group {
    cells: Range<usize>,
    factor: i64,
}

/// `low <= sum of factor × position of the cell's bit <= high`
#[derive(Clone)]
pub(crate) struct DistinctSum {
    groups: Vec<Group>,
    low: i64,
    high: i64,
}

/// The values that distinct cells take when they are together as low, and as high, as can be.
struct Extremes {
    union: u64,
    fixed: u64,
    lowest: u64,
    highest: u64,
    least: i64,
    most: i64,
}

impl Extremes {
    /// `None` if the values do not go round.
    #[inline(always)]
    fn of(words: &[u64]) -> Option<Extremes> {
        let union = words.iter().fold(0, |all, word| all | word);
        let mut found = Extremes { union, fixed: 0, lowest: 0, highest: 0, least: 0, most: 0 };
        for &word in words {
            let above = union & !found.lowest & lowest(word).wrapping_neg();
            let below = union & !found.highest & ((2 << top(word)) - 1);
            if (above == 0) | (below == 0) {
                return None;
            }
            found.fixed |= if_fixed(word);
            found.lowest |= lowest(above);
            found.highest |= 1 << top(below);
            found.least += i64::from(above.trailing_zeros());
            found.most += i64::from(top(below));
        }
        Some(found)
    }

    /// The values that an open cell may have if the group may rise and fall by this much.
    ///
    /// Without the cell, the others would leave free one value of the unbroken run that it parks
    /// in, and never a fixed one. So it can pass the last such value by no more than the room.
    #[inline(always)]
    fn allowed(&self, word: u64, rise: i64, fall: i64) -> u64 {
        let gap_above = lowest(self.union & !self.lowest & lowest(word).wrapping_neg());
        let ceiling = top(self.lowest & !self.fixed & gap_above.wrapping_sub(1));
        let gaps_below = self.union & !self.highest & ((1 << top(word)) - 1);
        let floor = (self.highest & !self.fixed & u64::MAX << top(gaps_below)).trailing_zeros();
        u64::MAX >> (63 - (i64::from(ceiling) + rise).min(63)) & u64::MAX << (i64::from(floor) - fall).clamp(0, 63)
    }
}

/// An open cell outside the main group of an equation. Its factor is 1 or -1.
#[derive(Clone, Copy)]
struct Outsider {
    cell: usize,
    group: usize,
    factor: i64,
}

impl DistinctSum {
    /// Each group is a factor and a number of cells, the largest first. No sum may leave 62 bits.
    pub fn new(groups: impl IntoIterator<Item = (i64, usize)>, low: i64, high: i64) -> DistinctSum {
        let mut end = 0;
        let group = |(factor, length): (i64, usize)| {
            end += length;
            Group { cells: end - length..end, factor }
        };
        DistinctSum { groups: groups.into_iter().map(group).collect(), low, high }
    }

    pub fn largest_group(&self) -> Range<usize> {
        self.groups.first().map_or(0..0, |group| group.cells.clone())
    }

    #[inline(always)]
    pub(super) fn narrow(&self, words: &mut [u64], work: &mut u64) -> Option<Required> {
        *work += 4 + 2 * words.len() as u64;
        // What the open cells must add up to, and the group with the most of them.
        let (mut rest, mut open, mut main, mut in_main, mut is_plain) = (self.low, 0, 0, 0, self.low == self.high);
        for (number, group) in self.groups.iter().enumerate() {
            let (mut fixed, mut in_group) = (0, 0);
            for &word in &words[group.cells.clone()] {
                fixed += i64::from(top(if_fixed(word)));
                in_group += usize::from(!bits::is_single(word));
            }
            rest -= group.factor * fixed;
            open += in_group;
            is_plain &= (in_group == 0) | (group.factor.abs() == 1);
            if in_group > in_main {
                (main, in_main) = (number, in_group);
            }
        }
        if open == 0 {
            return (rest <= 0 && rest + (self.high - self.low) >= 0).then(Required::default);
        }
        if is_plain
            && open - in_main <= 2
            && let Some(outcome) = self.narrow_values(words, main, rest, work)
        {
            return outcome;
        }
        self.narrow_bounds(words).then(Required::default)
    }

    /// False if the sum cannot hold.
    #[inline(always)]
    fn narrow_bounds(&self, words: &mut [u64]) -> bool {
        let (mut least, mut most, mut widest) = (0, 0, 0);
        for Group { cells, factor } in &self.groups {
            let Some(extremes) = Extremes::of(&words[cells.clone()]) else { return false };
            least += (factor * extremes.least).min(factor * extremes.most);
            most += (factor * extremes.least).max(factor * extremes.most);
            let open = extremes.union & !extremes.fixed;
            widest = widest.max(factor.abs() * (i64::from(top(open)) - i64::from(open.trailing_zeros())));
        }
        let (room_above, room_below) = (self.high - least, most - self.low);
        if room_above.min(room_below) < 0 {
            return false;
        }
        if room_above.min(room_below) >= widest {
            return true;
        }
        for Group { cells, factor } in &self.groups {
            let words = &mut words[cells.clone()];
            let Some(extremes) = Extremes::of(words) else { return false };
            let steps = |room: i64| if factor.abs() == 1 { room } else { room / factor.abs() };
            let (rise, fall) = if *factor > 0 { (room_above, room_below) } else { (room_below, room_above) };
            let (rise, fall) = (steps(rise), steps(fall));
            for word in words {
                *word &= if_fixed(*word) | extremes.allowed(*word, rise, fall);
                if *word == 0 {
                    return false;
                }
            }
        }
        true
    }

    /// The outcome for an equation whose open cells add up to `rest`; `None` if the main group has
    /// too many combinations.
    #[inline(always)]
    fn narrow_values(&self, words: &mut [u64], main: usize, rest: i64, work: &mut u64) -> Option<Option<Required>> {
        let Group { cells, factor: sign } = self.groups[main].clone();
        let mut outsiders = [None; 2];
        for (group, Group { cells, factor }) in self.groups.iter().enumerate().filter(|entry| entry.0 != main) {
            for cell in cells.clone().filter(|&cell| !bits::is_single(words[cell])) {
                outsiders = [Some(Outsider { cell, group, factor: factor * sign }), outsiders[0]];
            }
        }
        let pair = Pair::new(outsiders, words, rest * sign);
        let totals = bits::ones(pair.first).fold(0, |all, value| all | pair.totals(value));
        let (totals, required) = narrow_group(&mut words[cells.clone()], totals, work)?;
        if totals == 0 {
            return Some(None);
        }
        let (mut firsts, mut seconds) = (0, 0);
        for value in bits::ones(pair.first) {
            let hits = pair.totals(value) & totals;
            firsts |= u64::from(hits != 0) << value;
            seconds |= bits::shift(hits, -pair.distance(value));
        }
        for (outsider, kept) in outsiders.into_iter().zip([firsts, pair.orient(seconds)]) {
            if let Some(outsider) = outsider {
                words[outsider.cell] = kept;
            }
        }
        Some(Some(Required { cells, values: required }))
    }
}

/// The two outsiders, with the value 0 for one that is missing. The main group's total is `rest`
/// less their terms: for each value of the first, the second's word shifted, and perhaps mirrored.
struct Pair {
    first: u64,
    first_factor: i64,
    second: u64,
    is_mirrored: bool,
    must_differ: bool,
    rest: i64,
}

impl Pair {
    #[inline(always)]
    fn new([first, second]: [Option<Outsider>; 2], words: &[u64], rest: i64) -> Pair {
        let mut pair = Pair {
            first: first.map_or(1, |first| words[first.cell]),
            first_factor: first.map_or(0, |first| first.factor),
            second: 1,
            is_mirrored: second.is_some_and(|second| second.factor > 0),
            must_differ: first.zip(second).is_some_and(|(first, second)| first.group == second.group),
            rest,
        };
        pair.second = second.map_or(1, |second| pair.orient(words[second.cell]));
        pair
    }

    #[inline(always)]
    fn orient(&self, word: u64) -> u64 {
        if self.is_mirrored { word.reverse_bits() } else { word }
    }

    #[inline(always)]
    fn distance(&self, first: usize) -> i64 {
        self.rest - self.first_factor * first as i64 - if self.is_mirrored { 63 } else { 0 }
    }

    #[inline(always)]
    fn totals(&self, first: usize) -> u64 {
        let same = u64::from(self.must_differ) << if self.is_mirrored { 63 - first } else { first };
        bits::shift(self.second & !same, self.distance(first))
    }
}

/// Narrows a group's open cells to some totals. Returns the totals that they can make and the
/// values that they need, or `None` if their combinations are too many.
#[inline(always)]
fn narrow_group(words: &mut [u64], totals: u64, work: &mut u64) -> Option<(u64, u64)> {
    let (fixed, union) = words.iter().fold((0, 0), |(fixed, union), &word| (fixed | if_fixed(word), union | word));
    let (mut open, mut count) = ([0; combinations::MOST_CELLS + 1], 0);
    for (cell, &word) in words.iter().enumerate() {
        open[count.min(combinations::MOST_CELLS)] = cell;
        count += usize::from(!bits::is_single(word));
    }
    if count == 1 {
        let kept = words[open[0]] & totals & !fixed;
        words[open[0]] = kept;
        return Some((kept, 0));
    }
    if !combinations::fit(count, union & !fixed) {
        return None;
    }
    let mut sets = [0; combinations::MOST_CELLS];
    sets.iter_mut().zip(&open[..count]).for_each(|(set, &cell)| *set = (words[cell] & !fixed) as Set);
    let findings = combinations::narrow(&mut sets[..count], totals, work)?;
    open[..count].iter().zip(sets).for_each(|(&cell, set)| words[cell] = set.into());
    Some((findings.totals, findings.required.into()))
}
