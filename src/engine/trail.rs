//! The record of every change to a domain, from which search steps back and learning reasons.

use super::atom::{Atom, Test};
use super::domains::Domains;
use super::extent::Extent;
use super::propagator::Wake;

/// No event: the end of a variable's chain.
pub(super) const NONE: u32 = u32::MAX;
/// Looking back along a longer chain, once for each of its events, would take too long.
const LONGEST_CHAIN: u16 = 2000;

/// Who made a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Decision,
    Clause(u32),
    Propagator(u32),
}

/// One change to one domain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    /// What was asserted; never `Equal`. For `Within`, exactly the removed values are left out.
    pub atom: Atom,
    pub before: Extent,
    pub cause: Cause,
    /// What the cause wants to be told when it is asked to explain.
    pub note: u32,
    pub level: u32,
    /// The same variable's previous event above the root.
    pub previous: u32,
    /// For a wide variable, how many events came before this one in that chain.
    pub depth: u16,
    /// The `Wake` flags that the change raises.
    pub raises: u8,
}

impl Event {
    /// The values that a narrow variable lost.
    #[inline]
    pub fn removed(&self) -> u64 {
        !self.atom.mask()
    }

    pub fn is_hole_at(&self, value: i64) -> bool {
        self.atom.test == Test::Unequal && self.atom.operand == value
    }
}

impl Domains {
    /// The number of decisions in force.
    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub(crate) fn event(&self, place: usize) -> &Event {
        &self.trail[place]
    }

    /// The events of the levels above `level`.
    pub(crate) fn events_above(&self, level: usize) -> &[Event] {
        self.levels.get(level).map_or(&[], |&(start, _)| &self.trail[start..])
    }

    /// A variable's events above the root, latest first, with their places on the trail.
    #[inline]
    pub(super) fn history(&self, slot: usize) -> impl Iterator<Item = (usize, &Event)> {
        let mut next = self.latest[slot];
        std::iter::from_fn(move || {
            let event = self.trail.get(next as usize)?;
            Some((std::mem::replace(&mut next, event.previous) as usize, event))
        })
    }

    pub(super) fn open_level(&mut self) {
        self.levels.push((self.trail.len(), self.overwritten.len()));
    }

    pub(super) fn undo_to(&mut self, level: usize) {
        let Some(&(events, words)) = self.levels.get(level) else { return };
        for event in self.trail.drain(events..).rev() {
            let slot = event.atom.slot();
            self.extents[slot] = event.before;
            self.latest[slot] = event.previous;
            if event.atom.test == Test::Unequal {
                self.holes.set(slot, event.atom.operand.abs_diff(event.before.base), false);
            }
        }
        for (propagator, word, old) in self.overwritten.drain(words..).rev() {
            self.memory[propagator][word] = old;
        }
        self.levels.truncate(level);
        if level < self.tangled_from {
            self.tangled_from = usize::MAX;
        }
    }

    #[inline(always)]
    pub(super) fn record(&mut self, atom: Atom, after: Extent) {
        let slot = atom.slot();
        let before = std::mem::replace(&mut self.extents[slot], after);
        let previous = self.latest[slot];
        if self.levels.is_empty() {
            self.roots[slot] = after;
        } else {
            self.latest[slot] = self.trail.len() as u32;
        }
        let depth = if after.is_narrow() { 0 } else { self.lengthen_chain(previous) };
        let raises = Wake::raised_by(&before, &after);
        let (cause, note, level) = (self.cause, self.note, self.levels.len() as u32);
        self.trail.push(Event { atom, before, cause, note, level, previous, depth, raises });
    }

    #[inline]
    fn lengthen_chain(&mut self, previous: u32) -> u16 {
        let depth = self.trail.get(previous as usize).map_or(0, |event| event.depth.saturating_add(1));
        if depth == LONGEST_CHAIN {
            self.tangled_from = self.tangled_from.min(self.levels.len());
        }
        depth
    }

    /// Whether some variable has changed too often to trace, as when two bounds chase each other.
    pub(super) fn is_tangled(&self) -> bool {
        self.tangled_from != usize::MAX
    }

    /// A word of the running propagator's memory, which is 0 until it is written.
    #[inline]
    pub(crate) fn recall(&self, word: usize) -> u64 {
        self.memory[self.running].get(word).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn remember(&mut self, word: usize, value: u64) {
        let memory = &mut self.memory[self.running];
        if word >= memory.len() {
            memory.resize(word + 1, 0);
        }
        let old = std::mem::replace(&mut memory[word], value);
        if old != value && !self.levels.is_empty() {
            self.overwritten.push((self.running, word, old));
        }
    }
}
