//! Clauses over atoms, given and learned, propagated with two watches each.
//!
//! An atom of a narrow variable is watched through one value that supports it, so a removal visits
//! only the clauses that leaned on that value. An atom of a wide variable is watched through the
//! bound that can falsify it.

use super::atom::{Atom, Test};
use super::bits;
use super::domains::Domains;
use super::propagator::{Outcome, Wake};
use super::trail::Cause;

/// Learned clauses that span this few levels are kept for good.
const LASTING_GLUE: u32 = 2;
const UNWATCHED: u32 = u32::MAX;

/// The watch lists of a wide variable.
const ON_MIN: usize = 0;
const ON_MAX: usize = 1;
const ON_FIXED: usize = 2;
const ON_ANY: usize = 3;

#[derive(Clone, Copy)]
struct Watch {
    /// Another atom of the clause; while it is true the clause need not be read.
    blocker: Atom,
    /// The clause's address, doubled, plus which of its first two atoms is watched.
    target: u32,
    /// A wide atom's operand, saturated, to pass over bound changes that fall short of it.
    threshold: i32,
}

/// What the arena holds in front of a clause's atoms.
#[derive(Clone, Copy)]
struct Header {
    length: u32,
    /// How many levels a learned clause spanned; 0 for a given one.
    glue: u32,
    /// The number of the last reduction after which the clause took part in a conflict.
    used: u32,
}

impl Header {
    #[inline]
    fn unpack(cell: Atom) -> Header {
        Header { length: cell.index, glue: (cell.mask() >> 32) as u32, used: cell.mask() as u32 }
    }

    fn pack(self) -> Atom {
        Atom::within(self.length, u64::from(self.glue) << 32 | u64::from(self.used))
    }
}

#[derive(Clone, Default)]
pub(super) struct Clauses {
    arena: Vec<Atom>,
    lists: Vec<Vec<Watch>>,
    /// Where each variable's watch lists begin.
    first_list: Vec<u32>,
    reductions: u32,
    /// Watches visited, as a measure of work.
    pub visits: u64,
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

impl Clauses {
    /// Stores a clause of two or more atoms and watches the first two.
    pub fn add(&mut self, atoms: &[Atom], glue: u32, domains: &Domains) -> u32 {
        let address = self.arena.len() as u32;
        self.arena.push(Header { length: atoms.len() as u32, glue, used: self.reductions }.pack());
        self.arena.extend_from_slice(atoms);
        self.watch(atoms[0], atoms[1], address * 2, domains);
        self.watch(atoms[1], atoms[0], address * 2 + 1, domains);
        address
    }

    #[inline]
    pub fn atoms(&self, address: u32) -> &[Atom] {
        let header = Header::unpack(self.arena[address as usize]);
        &self.arena[address as usize + 1..][..header.length as usize]
    }

    /// How many atoms are stored.
    pub fn volume(&self) -> usize {
        self.arena.len()
    }

    /// Protects a clause from the next reduction.
    pub fn touch(&mut self, address: u32) {
        let cell = &mut self.arena[address as usize];
        *cell = Header { used: self.reductions, ..Header::unpack(*cell) }.pack();
    }

    /// Forgets the less useful half of the learned clauses. The root must be at its fixpoint.
    pub fn reduce(&mut self, domains: &Domains) {
        let old = std::mem::take(&mut self.arena);
        let mut kept = Vec::new();
        let mut doubtful = Vec::new();
        let mut address = 0;
        while let Some(&cell) = old.get(address) {
            let header = Header::unpack(cell);
            let atoms = &old[address + 1..][..header.length as usize];
            address += atoms.len() + 1;
            if header.glue <= LASTING_GLUE { &mut kept } else { &mut doubtful }.push((header, atoms));
        }
        doubtful.sort_by_key(|(header, _)| (std::cmp::Reverse(header.used), header.glue, header.length));
        doubtful.truncate(doubtful.len() / 2);
        self.lists.iter_mut().for_each(Vec::clear);
        let mut open = Vec::new();
        for (header, atoms) in kept.into_iter().chain(doubtful) {
            if !atoms.iter().any(|&atom| domains.is_true(atom)) {
                open.clear();
                open.extend(atoms.iter().filter(|&&atom| !domains.is_false(atom)));
                let address = self.add(&open, header.glue, domains);
                self.arena[address as usize] = Header { length: open.len() as u32, ..header }.pack();
            }
        }
        self.reductions += 1;
    }

    #[inline]
    pub fn propagate(&mut self, change: Atom, raises: u8, domains: &mut Domains) -> Outcome {
        let first = match self.first_list.get(change.slot()) {
            None | Some(&UNWATCHED) => return Ok(()),
            Some(&first) => first as usize,
        };
        if change.test == Test::Within {
            return bits::ones(!change.mask()).try_for_each(|bit| self.visit(first + bit, domains, |_| false));
        }
        let extent = domains.extents[change.slot()];
        let (min, max, operand) = (saturate(extent.min), saturate(extent.max), saturate(change.operand));
        // Saturated thresholds say nothing.
        let exact = min != i32::MIN && max != i32::MAX;
        if raises & Wake::Min as u8 != 0 {
            self.visit(first + ON_MIN, domains, |threshold| exact && threshold >= min)?;
        }
        if raises & Wake::Max as u8 != 0 {
            self.visit(first + ON_MAX, domains, |threshold| exact && threshold <= max)?;
        }
        if raises & Wake::Fixed as u8 != 0 {
            self.visit(first + ON_FIXED, domains, |threshold| threshold != min)?;
        }
        self.visit(first + ON_ANY, domains, |threshold| {
            exact && (min..=max).contains(&threshold) && threshold != operand
        })
    }

    #[inline]
    fn visit(&mut self, list: usize, domains: &mut Domains, unaffected: impl Fn(i32) -> bool) -> Outcome {
        if self.lists[list].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.lists[list]);
        self.visits += watches.len() as u64;
        let mut outcome = Ok(());
        watches.retain_mut(|watch| {
            outcome.is_err() || unaffected(watch.threshold) || domains.is_true(watch.blocker) || {
                let revised = self.revise(watch, domains);
                revised.unwrap_or_else(|conflict| {
                    outcome = Err(conflict);
                    true
                })
            }
        });
        watches.append(&mut self.lists[list]);
        self.lists[list] = watches;
        outcome
    }

    /// Finds the watch a new support, or else asserts the other watched atom. True if it stays.
    #[inline]
    fn revise(&mut self, watch: &mut Watch, domains: &mut Domains) -> Result<bool, super::Conflict> {
        let (address, side) = (watch.target as usize / 2, watch.target as usize % 2);
        let length = Header::unpack(self.arena[address]).length as usize;
        let atoms = &mut self.arena[address + 1..][..length];
        let (watched, other) = (atoms[side], atoms[1 - side]);
        watch.blocker = other;
        if domains.is_true(other) {
            return Ok(true);
        }
        if domains.is_false(watched) {
            let Some(found) = atoms[2..].iter().position(|&atom| !domains.is_false(atom)) else {
                (domains.cause, domains.note) = (Cause::Clause(address as u32), 1 - side as u32);
                return domains.assert(other).map(|()| true);
            };
            atoms.swap(side, found + 2);
        } else if watched.test != Test::Within {
            return Ok(true);
        }
        let watched = atoms[side];
        self.watch(watched, other, watch.target, domains);
        Ok(false)
    }

    #[inline]
    fn watch(&mut self, atom: Atom, blocker: Atom, target: u32, domains: &Domains) {
        let list = match atom.test {
            Test::Within => support(atom, domains),
            Test::AtMost => ON_MIN,
            Test::AtLeast => ON_MAX,
            Test::Unequal => ON_FIXED,
            Test::Equal => ON_ANY,
        };
        let first = match self.first_list.get(atom.slot()) {
            None | Some(&UNWATCHED) => self.add_lists(atom.slot(), domains),
            Some(&first) => first as usize,
        };
        self.lists[first + list].push(Watch { blocker, target, threshold: saturate(atom.operand) });
    }

    #[cold]
    fn add_lists(&mut self, slot: usize, domains: &Domains) -> usize {
        let first = self.lists.len();
        // Events still to be propagated may name values that the root has lost.
        let count = if domains.roots[slot].is_narrow() { domains.spans[slot].into() } else { ON_ANY + 1 };
        self.first_list.resize(domains.variable_count(), UNWATCHED);
        self.first_list[slot] = first as u32;
        self.lists.resize_with(first + count, Vec::new);
        first
    }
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

fn saturate(value: i64) -> i32 {
    value.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
