//! Clauses over atoms, given and learned, propagated with two watched literals (Moskewicz et al.,
//! "Chaff", DAC 2001).
//!
//! Learned clauses are kept in three tiers by their literal block distance (LBD), the number of
//! decision levels that they span (Oh, "Between SAT and UNSAT", SAT 2015).

use std::cmp::Reverse;
use std::ops::Range;

use super::atom::{Atom, Test};
use super::bits;
use super::domains::{Conflict, Domains, Outcome};
use super::event::{Cause, Event, Wake};
use super::watches::{Layout, Watch, Watches, saturate};

/// Learned clauses with this low an LBD are kept for good.
const CORE_LBD: u8 = 2;
/// Those with this low an LBD are kept until they have been idle for so many conflicts.
const MIDDLE_LBD: u8 = 6;
const MIDDLE_PATIENCE: u32 = 20_000;

/// What the arena holds in front of a clause's atoms.
#[derive(Clone, Copy)]
struct Header {
    length: u32,
    /// 0 for a given clause.
    lbd: u8,
    /// How many clauses had been learned when this one last took part in a conflict.
    used: u32,
    /// Among the unwatched atoms, where the last look for one to watch ended (Gent, "Optimal
    /// implementation of watched literals and more general techniques", JAIR 48, 2013).
    resume: u16,
}

impl Header {
    #[inline]
    fn unpack(cell: Atom) -> Header {
        let word = cell.mask();
        Header { length: cell.index, lbd: (word >> 48) as u8, resume: (word >> 32) as u16, used: word as u32 }
    }

    #[inline]
    fn pack(self) -> Atom {
        Atom::within(self.length, u64::from(self.lbd) << 48 | u64::from(self.resume) << 32 | u64::from(self.used))
    }
}

#[derive(Clone, Default)]
pub(super) struct Clauses {
    arena: Vec<Atom>,
    watches: Watches,
    learned: u32,
    /// Watches visited and clauses read, as a measure of work.
    pub work: u64,
}

/// Merges a narrow variable's atoms and drops those false at the root. `None` if already satisfied.
pub(crate) fn simplify_clause(mut atoms: Vec<Atom>, domains: &Domains) -> Option<Vec<Atom>> {
    debug_assert_eq!(domains.level(), 0);
    atoms.retain(|&atom| !domains.is_false(atom));
    atoms.sort_unstable();
    atoms.dedup_by(|later, kept| {
        let merges = later.index == kept.index && later.test == Test::Within;
        if merges {
            kept.operand |= later.operand;
        }
        merges || later == kept
    });
    (!atoms.iter().any(|&atom| domains.is_true(atom))).then_some(atoms)
}

/// The clauses in an arena.
fn walk(mut arena: &[Atom]) -> impl Iterator<Item = (Header, &[Atom])> {
    std::iter::from_fn(move || {
        let header = Header::unpack(*arena.split_off_first()?);
        Some((header, arena.split_off(..header.length as usize)?))
    })
}

impl Clauses {
    /// Stores a clause of two or more atoms and watches the first two.
    pub fn add(&mut self, atoms: &[Atom], lbd: u32, domains: &Domains) -> u32 {
        self.learned = self.learned.wrapping_add((lbd > 0).into());
        let lbd = lbd.try_into().unwrap_or(u8::MAX);
        self.store(Header { length: atoms.len() as u32, lbd, used: self.learned, resume: 0 }, atoms, domains)
    }

    fn store(&mut self, header: Header, atoms: &[Atom], domains: &Domains) -> u32 {
        let address = self.arena.len() as u32;
        self.arena.push(header.pack());
        self.arena.extend_from_slice(atoms);
        for side in [0, 1] {
            let atom = atoms[side];
            let has_one_support =
                atom.test == Test::Within && bits::is_single(atom.mask() & domains.roots[atom.slot()].bits);
            let binary = if atoms.len() == 2 && has_one_support { Watch::BINARY } else { 0 };
            self.watches.add(atom, atoms[1 - side], address * 4 + binary + side as u32, domains);
        }
        address
    }

    #[inline]
    pub fn atoms(&self, address: u32) -> &[Atom] {
        let header = Header::unpack(self.arena[address as usize]);
        &self.arena[address as usize + 1..][..header.length as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Atom]> {
        walk(&self.arena).map(|(_, atoms)| atoms)
    }

    /// How many atoms are stored.
    pub fn volume(&self) -> usize {
        self.arena.len()
    }

    /// Notes that a clause took part in a conflict. It moves up a tier if it now spans few enough `levels`.
    pub fn touch(&mut self, address: u32, levels: impl FnOnce() -> usize) {
        let cell = &mut self.arena[address as usize];
        let mut header = Header { used: self.learned, ..Header::unpack(*cell) };
        if header.lbd > CORE_LBD {
            header.lbd = levels().clamp(CORE_LBD.into(), header.lbd.into()) as u8;
        }
        *cell = header.pack();
    }

    /// Forgets the longer idle half of the lowest tier. The root must be at its fixpoint.
    pub fn reduce(&mut self, domains: &Domains) {
        let old = std::mem::take(&mut self.arena);
        let idle = |header: &Header| self.learned.wrapping_sub(header.used);
        let (kept, mut local): (Vec<_>, Vec<_>) = walk(&old).partition(|(header, _)| {
            header.lbd <= CORE_LBD || header.lbd <= MIDDLE_LBD && idle(header) < MIDDLE_PATIENCE
        });
        local.sort_by_key(|(header, _)| Reverse(header.used));
        local.truncate(local.len() / 2);
        self.watches.clear(domains);
        let mut open = Vec::new();
        for (header, atoms) in kept.into_iter().chain(local) {
            if !atoms.iter().any(|&atom| domains.is_true(atom)) {
                open.clear();
                open.extend(atoms.iter().filter(|&&atom| !domains.is_false(atom)));
                self.store(Header { length: open.len() as u32, resume: 0, ..header }, &open, domains);
            }
        }
        self.work += old.len() as u64;
    }

    pub fn are_watches_crowded(&self, domains: &Domains) -> bool {
        self.watches.are_crowded(domains)
    }

    /// Forgets the clauses that were added since the store had this volume, with no reduction between.
    pub fn truncate(&mut self, volume: usize, domains: &Domains) {
        let mut watched: Vec<u32> =
            walk(&self.arena[volume..]).flat_map(|(_, atoms)| [atoms[0].index, atoms[1].index]).collect();
        watched.sort_unstable();
        watched.dedup();
        watched.into_iter().for_each(|index| self.watches.truncate(index as usize, volume as u32, domains));
        self.arena.truncate(volume);
    }

    /// Visits the clauses whose watched atom the event at this place on the trail may have falsified.
    #[inline]
    pub fn propagate(&mut self, change: Atom, place: usize, domains: &mut Domains) -> Outcome {
        let Some(layout) = self.watches.layout(change.slot()) else { return Ok(()) };
        if change.test != Test::Within {
            return self.propagate_wide(domains.trail[place], layout, domains);
        }
        bits::ones(!change.mask()).try_for_each(|bit| self.visit(layout.first as usize + bit, domains, |_| true))
    }

    fn propagate_wide(&mut self, event: Event, layout: Layout, domains: &mut Domains) -> Outcome {
        let (before, now) = (event.before, domains.extents[event.atom.slot()]);
        let mut visit = |test: Test, low: i64, high: i64| {
            let (lists, range): (Range<usize>, _) = (layout.lists(test, low..=high), saturate(low)..=saturate(high));
            lists.into_iter().try_for_each(|list| self.visit(list, domains, |threshold| range.contains(&threshold)))
        };
        if event.raises & Wake::Min as u8 != 0 {
            visit(Test::AtMost, before.min, now.min - 1)?;
            visit(Test::Equal, before.min, now.min - 1)?;
        }
        if event.raises & Wake::Max as u8 != 0 {
            visit(Test::AtLeast, now.max + 1, before.max)?;
            visit(Test::Equal, now.max + 1, before.max)?;
        }
        if event.raises & Wake::Fixed as u8 != 0 {
            visit(Test::Unequal, now.min, now.min)?;
        }
        if event.atom.test == Test::Unequal {
            visit(Test::Equal, event.atom.operand, event.atom.operand)?;
        }
        Ok(())
    }

    #[inline]
    fn visit(&mut self, list: usize, domains: &mut Domains, is_affected: impl Fn(i32) -> bool) -> Outcome {
        if self.watches.lists[list].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches.lists[list]);
        self.work += watches.len() as u64;
        let (mut outcome, mut kept, mut next) = (Ok(()), 0, 0);
        while outcome.is_ok() && next < watches.len() {
            let mut watch = watches[next];
            next += 1;
            if is_affected(watch.threshold) && !domains.is_true(watch.blocker) {
                match self.revise(&mut watch, domains) {
                    Ok(true) => {}
                    Ok(false) => continue,
                    Err(conflict) => outcome = Err(conflict),
                }
            }
            watches[kept] = watch;
            kept += 1;
        }
        watches.drain(kept..next);
        watches.append(&mut self.watches.lists[list]);
        self.watches.lists[list] = watches;
        outcome
    }

    /// Finds the watch a new support, or else asserts the other watched atom. True if it stays.
    #[inline]
    fn revise(&mut self, watch: &mut Watch, domains: &mut Domains) -> Result<bool, Conflict> {
        let (address, side) = (watch.address() as usize, watch.target as usize % 2);
        let assert = |other: Atom, domains: &mut Domains| {
            (domains.cause, domains.note) = (Cause::Clause(address as u32), 1 - side as u32);
            domains.assert(other).map(|()| true)
        };
        if watch.target & Watch::BINARY != 0 {
            return assert(watch.blocker, domains);
        }
        self.work += 2;
        let header = Header::unpack(self.arena[address]);
        let (cell, atoms) = self.arena[address..][..=header.length as usize].split_at_mut(1);
        let (watched, other) = (atoms[side], atoms[1 - side]);
        watch.blocker = other;
        if domains.is_true(other) {
            return Ok(true);
        }
        if domains.is_false(watched) {
            let (before, after) = atoms[2..].split_at(header.resume.into());
            let is_open = |&atom: &Atom| !domains.is_false(atom);
            let found = match after.iter().position(is_open) {
                Some(steps) => Some((before.len() + steps, steps)),
                None => before.iter().position(is_open).map(|place| (place, after.len() + place)),
            };
            self.work += found.map_or(atoms.len(), |(_, steps)| steps) as u64 / 2;
            let Some((found, _)) = found else { return assert(other, domains) };
            cell[0] = Header { resume: found as u16, ..header }.pack();
            if domains.is_true(atoms[found + 2]) {
                watch.blocker = atoms[found + 2];
                return Ok(true);
            }
            atoms.swap(side, found + 2);
        } else if watched.test != Test::Within {
            return Ok(true);
        }
        self.watches.add(atoms[side], other, watch.target, domains);
        Ok(false)
    }
}
