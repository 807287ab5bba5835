//! Where the watches of clauses are kept, so that a change finds just those that it may falsify.
//!
//! A narrow variable has a list for each value, and an atom is watched through one value that
//! supports it. A wide variable has lists for each kind of atom, in buckets by operand.

use std::ops::{Range, RangeInclusive};

use super::atom::{Atom, Test};
use super::domains::Domains;

const UNWATCHED: u32 = u32::MAX;
/// A wide variable gets a bucket of each kind for about this many watches, up to a limit.
const WATCHES_PER_BUCKET: u32 = 8;
const MOST_BUCKETS: u32 = 128;
const WIDE_KINDS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Another atom of the clause; while it is true the clause need not be read.
    pub blocker: Atom,
    /// The clause's address times 4, plus `BINARY`, plus which of its first two atoms is watched.
    pub target: u32,
    /// A wide atom's operand, saturated, to pass over changes that fall short of it.
    pub threshold: i32,
}

impl Watch {
    /// The blocker is the only other atom, and the watched one has no other support.
    pub const BINARY: u32 = 2;

    #[inline]
    pub fn address(self) -> u32 {
        self.target / 4
    }
}

/// Where one variable's lists are. A bucket holds `1 << shift` operands, counted from `low`.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub first: u32,
    buckets: u8,
    shift: u8,
    low: i64,
}

impl Layout {
    const NONE: Layout = Layout { first: UNWATCHED, buckets: 0, shift: 0, low: 0 };

    /// The list for a wide atom. The first and last buckets reach as far as any operand does.
    #[inline]
    pub fn list(self, test: Test, operand: i64) -> usize {
        let bucket = (operand.max(self.low).abs_diff(self.low) >> self.shift).min(u64::from(self.buckets) - 1);
        self.first as usize + (test as usize - 1) * usize::from(self.buckets) + bucket as usize
    }

    #[inline]
    pub fn lists(self, test: Test, operands: RangeInclusive<i64>) -> Range<usize> {
        self.list(test, *operands.start())..self.list(test, *operands.end()) + 1
    }
}

#[derive(Clone, Default)]
pub(super) struct Watches {
    pub lists: Vec<Vec<Watch>>,
    /// By variable.
    layouts: Vec<Layout>,
}

impl Watches {
    #[inline]
    pub fn layout(&self, slot: usize) -> Option<Layout> {
        self.layouts.get(slot).copied().filter(|layout| layout.first != UNWATCHED)
    }

    #[inline]
    pub fn add(&mut self, atom: Atom, blocker: Atom, target: u32, domains: &Domains) {
        let layout = self.layout(atom.slot()).unwrap_or_else(|| self.lay_out(atom.slot(), 0, domains));
        let list = match atom.test {
            Test::Within => layout.first as usize + support(atom, domains),
            test => layout.list(test, atom.operand),
        };
        self.lists[list].push(Watch { blocker, target, threshold: saturate(atom.operand) });
    }

    /// Drops every watch, and fits the buckets to the bounds and the watches that there are now.
    pub fn clear(&mut self, domains: &Domains) {
        for slot in 0..self.layouts.len() {
            let lists = self.lists_of(slot, domains);
            let watches: usize = self.lists[lists.clone()].iter().map(Vec::len).sum();
            self.lists[lists].iter_mut().for_each(Vec::clear);
            if watches > 0 && !domains.roots[slot].is_narrow() {
                self.lay_out(slot, watches as u32, domains);
            }
        }
    }

    /// Drops a variable's watches of the clauses from `address` on.
    pub fn truncate(&mut self, slot: usize, address: u32, domains: &Domains) {
        let lists = self.lists_of(slot, domains);
        self.lists[lists].iter_mut().for_each(|list| list.retain(|watch| watch.address() < address));
    }

    /// Whether some wide variable has many more watches than its buckets were made for.
    pub fn are_crowded(&self, domains: &Domains) -> bool {
        let wide = (0..self.layouts.len()).filter(|&slot| !domains.roots[slot].is_narrow());
        wide.flat_map(|slot| &self.lists[self.lists_of(slot, domains)])
            .any(|list| list.len() > 4 * WATCHES_PER_BUCKET as usize)
    }

    fn lists_of(&self, slot: usize, domains: &Domains) -> Range<usize> {
        self.layout(slot)
            .map_or(0..0, |layout| layout.first as usize..layout.first as usize + list_count(layout, slot, domains))
    }

    #[cold]
    fn lay_out(&mut self, slot: usize, watches: u32, domains: &Domains) -> Layout {
        self.layouts.resize(domains.variable_count(), Layout::NONE);
        let (root, layout) = (&domains.roots[slot], &mut self.layouts[slot]);
        let buckets = (watches / WATCHES_PER_BUCKET).next_power_of_two().min(MOST_BUCKETS) as u8;
        if buckets > layout.buckets {
            (layout.first, layout.buckets) = (self.lists.len() as u32, buckets);
            self.lists.resize_with(self.lists.len() + list_count(*layout, slot, domains), Vec::new);
        }
        let per_bucket = root.max.abs_diff(root.min) / u64::from(layout.buckets);
        (layout.low, layout.shift) = (root.min, (u64::BITS - per_bucket.leading_zeros()).min(63) as u8);
        *layout
    }
}

fn list_count(layout: Layout, slot: usize, domains: &Domains) -> usize {
    // Events still to be propagated may name values that the root has lost.
    if domains.roots[slot].is_narrow() { domains.spans[slot].into() } else { WIDE_KINDS * usize::from(layout.buckets) }
}

/// The bit through which to watch a narrow atom: a value left, or else the last one removed.
#[inline]
fn support(atom: Atom, domains: &Domains) -> usize {
    let mut candidates = domains.extents[atom.slot()].bits & atom.mask();
    if candidates == 0 {
        let mut removals = domains.history(atom.slot()).map(|(_, event)| event.removed() & atom.mask());
        candidates = removals.find(|&removed| removed != 0).expect("atoms false at the root are dropped");
    }
    // Search tries low values first and removes them first.
    candidates.ilog2() as usize
}

#[inline]
pub(super) fn saturate(value: i64) -> i32 {
    value.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
