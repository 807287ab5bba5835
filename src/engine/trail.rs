//! The record of every change to a domain, from which search steps back and learning reasons.

use super::atom::{Atom, Test, Var};
use super::domains::{Domains, Level, Outcome};
use super::event::{Cause, Event, NONE, Wake};
use super::extent::Extent;

/// Looking back along a longer chain, once for each of its events, would take too long.
const LONGEST_CHAIN: u16 = 2000;
/// The size of the table of hints to where holes were made.
const HOLE_HINTS: usize = 1 << 14;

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
        self.levels.get(level).map_or(&[], |start| &self.trail[start.events..])
    }

    /// The place on the trail after a level's last event.
    pub(crate) fn end_of_level(&self, level: usize) -> usize {
        self.trail.len() - self.events_above(level).len()
    }

    /// A narrow variable's own word of values when the trail had this length. A wide one has none.
    pub(crate) fn word_at(&self, variable: Var, time: usize) -> u64 {
        let later = self.history(variable.slot()).take_while(|(place, _)| *place >= time);
        later.last().map_or(self.extent(variable).bits, |(_, event)| event.before.bits)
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

    /// The place of the event above the root that made a hole of this value.
    #[inline]
    pub(super) fn hole_place(&self, slot: usize, value: i64) -> Option<usize> {
        let (root, first) = (&self.roots[slot], self.levels.first()?.events);
        if !(root.min..=root.max).contains(&value) || !self.holes.contains(slot, value.abs_diff(root.base)) {
            return None;
        }
        let (hole, hint) = (Atom::new(slot as u32, Test::Unequal, value), self.hole_hints.get(hint_for(slot, value)));
        match hint.map(|&place| place as usize) {
            Some(place) if place >= first && self.trail.get(place).is_some_and(|event| event.atom == hole) => {
                Some(place)
            }
            _ => self.history(slot).find(|(_, event)| event.atom == hole).map(|(place, _)| place),
        }
    }

    /// Call this just before the event is recorded.
    #[inline]
    pub(super) fn make_hole(&mut self, slot: usize, value: i64) {
        self.holes.set(slot, value.abs_diff(self.extents[slot].base), true);
        if !self.levels.is_empty() {
            self.hole_hints.resize(HOLE_HINTS, NONE);
            self.hole_hints[hint_for(slot, value)] = self.trail.len() as u32;
        }
    }

    /// Makes atoms true, and keeps the facts that force each of them. This suits reasoning that
    /// would cost as much to repeat in `explain` as it did the first time.
    pub(crate) fn assert_because(&mut self, effects: impl IntoIterator<Item = Atom>, facts: &[Atom]) -> Outcome {
        let (caller, start) = ((self.cause, self.note), self.facts.len() as u32);
        if self.level() > 0 {
            self.facts.extend_from_slice(facts);
            self.facts.extend((self.premise != Atom::TRUE).then_some(self.premise));
        }
        (self.cause, self.note) = (Cause::Facts(start), self.facts.len() as u32 - start);
        effects.into_iter().try_for_each(|effect| self.assert(effect))?;
        (self.cause, self.note) = caller;
        Ok(())
    }

    pub(super) fn open_level(&mut self) {
        self.levels.push(Level { events: self.trail.len(), words: self.memory.mark(), facts: self.facts.len() });
    }

    pub(super) fn undo_to(&mut self, level: usize) {
        let Some(&Level { events, words, facts }) = self.levels.get(level) else { return };
        for event in self.trail.drain(events..).rev() {
            let slot = event.atom.slot();
            self.extents[slot] = event.before;
            self.latest[slot] = event.previous;
            if event.atom.test == Test::Unequal {
                self.holes.set(slot, event.atom.operand.abs_diff(event.before.base), false);
            }
        }
        self.memory.undo_to(words);
        self.facts.truncate(facts);
        self.levels.truncate(level);
        if level < self.untraceable_from {
            self.untraceable_from = usize::MAX;
        }
    }

    /// Makes the present domains the root.
    pub(super) fn commit(&mut self) {
        let Some(first) = self.levels.first() else { return };
        for slot in self.trail[first.events..].iter().map(|event| event.atom.slot()) {
            (self.roots[slot], self.latest[slot]) = (self.extents[slot], NONE);
        }
        self.memory.commit();
        self.facts.clear();
        self.levels.clear();
        self.untraceable_from = usize::MAX;
    }

    /// Goes back to an earlier root. Both must be at their fixpoints.
    pub(super) fn restore(&mut self, earlier: &Domains) {
        self.undo_to(0);
        self.trail.clear();
        self.extents.clone_from(&earlier.extents);
        self.roots.clone_from(&earlier.roots);
        self.holes.clone_from(&earlier.holes);
        self.memory.restore(&earlier.memory);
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
        let depth = self.trail.get(previous as usize).map_or(0, |event| event.depth.wrapping_add(1));
        if depth == LONGEST_CHAIN {
            self.untraceable_from = self.untraceable_from.min(self.levels.len());
        }
        depth
    }

    /// False if some variable has changed too often to trace.
    pub(super) fn is_traceable(&self) -> bool {
        self.untraceable_from == usize::MAX
    }
}

/// The odd factor spreads the variables over the table.
#[inline]
fn hint_for(slot: usize, value: i64) -> usize {
    slot.wrapping_mul(0x9e37_79b1).wrapping_add(value as usize) % HOLE_HINTS
}
