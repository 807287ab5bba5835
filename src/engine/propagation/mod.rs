//! Runs clauses and propagators until nothing changes.

mod reasons;

use std::sync::Arc;

use super::agenda::{Agenda, Subscription};
use super::atom::{Atom, Var};
use super::clauses::{Clauses, simplify_clause};
use super::domains::{Domains, Outcome};
use super::event::{Cause, Event};
use super::limits::{Limits, MOST_EVENTS, Stopped};
use super::memory::Memory;
use super::propagator::{Cost, Propagator};

/// Work between two looks at the limits.
const WORK_BETWEEN_CHECKS: u64 = 4096;
/// The most wake-ups that a fruitless optional propagator sleeps through.
const LONGEST_REST: u32 = 256;
/// A bound is suspected of creeping each time that it has moved this often.
const CREEPING: u16 = 32;
/// The root keeps no trail until it has had this many events, and as many again for each variable.
const UNRECORDED_EVENTS: usize = 16;
/// A propagator with more variables takes too long to explain itself for a clause's minimisation.
const WIDEST_CHEAP: usize = 64;

/// A propagator, ready to be installed.
pub(crate) struct Piece {
    pub propagator: Box<dyn Propagator>,
    /// Other pieces enforce the same constraint, so this one may be skipped.
    optional: bool,
    /// It stands for many small constraints, and each change comes from one of them.
    is_network: bool,
}

impl Piece {
    pub fn required(propagator: Box<dyn Propagator>) -> Piece {
        Piece { propagator, optional: false, is_network: false }
    }

    pub fn optional(propagator: Box<dyn Propagator>) -> Piece {
        Piece { propagator, optional: true, is_network: false }
    }

    pub fn network(propagator: Box<dyn Propagator>) -> Piece {
        Piece { propagator, optional: false, is_network: true }
    }
}

#[derive(Clone)]
struct Installed {
    propagator: Box<dyn Propagator>,
    /// What a run costs.
    work: u32,
    inbox: u32,
    is_network: bool,
    idempotent: bool,
    rest: Option<Rest>,
}

/// An optional propagator rests for longer the longer it has pruned nothing.
#[derive(Clone, Copy, Default)]
struct Rest {
    fruitless_runs: u32,
    remaining: u32,
}

/// A watch that a propagator tracks.
#[derive(Clone, Copy)]
struct Listener {
    inbox: u32,
    position: u32,
    wake: u8,
}

#[derive(Clone, Default)]
struct Watchers {
    subscriptions: Vec<Subscription>,
    listeners: Vec<Listener>,
}

/// Who watches what; shared by the clones of an engine.
#[derive(Clone, Default)]
struct Wiring {
    /// By variable.
    watchers: Vec<Watchers>,
    /// By propagator.
    scopes: Vec<Box<[Var]>>,
    explains_cheaply: Vec<bool>,
}

/// A root to come back to.
pub(crate) struct Snapshot {
    domains: Domains,
    agenda: Agenda,
    clause_volume: usize,
}

/// The state of one search: domains, and everything that narrows them.
#[derive(Clone)]
pub(crate) struct Engine {
    pub domains: Domains,
    pub limits: Limits,
    /// Whether optional propagators may rest.
    pub may_rest: bool,
    pub(super) clauses: Clauses,
    installed: Vec<Installed>,
    wiring: Arc<Wiring>,
    agenda: Agenda,
    /// The first event that has not been passed on.
    head: usize,
    /// The constraints fail before any decision.
    refuted: bool,
    work: u64,
    next_check: u64,
}

impl Engine {
    pub fn new(mut domains: Domains, mut pieces: Vec<Piece>, limits: Limits) -> Engine {
        domains.trail.clear();
        domains.memory = Memory::new();
        let watchers = vec![Watchers::default(); domains.variable_count()];
        let mut engine = Engine {
            domains,
            limits,
            may_rest: true,
            clauses: Clauses::default(),
            agenda: Agenda::default(),
            installed: Vec::with_capacity(pieces.len()),
            wiring: Arc::new(Wiring { watchers, ..Wiring::default() }),
            head: 0,
            refuted: false,
            work: 0,
            next_check: 0,
        };
        pieces.sort_by_key(|piece| piece.propagator.cost());
        pieces.into_iter().for_each(|piece| engine.add_propagator(piece));
        engine
    }

    /// Adds a variable, at the root.
    pub fn add_variable(&mut self, min: i64, max: i64) -> Var {
        Arc::make_mut(&mut self.wiring).watchers.push(Watchers::default());
        self.domains.add_variable(min, max)
    }

    /// Adds a propagator for good, at the root.
    pub fn add_propagator(&mut self, Piece { propagator, optional, is_network }: Piece) {
        let (wiring, cost, tracked) = (Arc::make_mut(&mut self.wiring), propagator.cost(), propagator.tracks());
        let inbox = self.domains.memory.add_propagator(tracked);
        self.agenda.add(self.installed.len() as u32, cost);
        let mut scope = Vec::new();
        for (position, (variable, wake)) in propagator.watches().into_iter().enumerate() {
            if self.domains.is_fixed(variable) {
                continue;
            }
            let watchers = &mut wiring.watchers[variable.slot()];
            self.agenda.subscribe(&mut watchers.subscriptions, wake);
            if position < tracked {
                watchers.listeners.push(Listener { inbox, position: position as u32, wake: wake as u8 });
            }
            scope.push(variable);
        }
        // An incremental propagator pays for each change that it is told of instead.
        let looked_at = if tracked > 0 && cost == Cost::Low { scope.len().min(WIDEST_CHEAP / 4) } else { scope.len() };
        wiring.explains_cheaply.push(cost == Cost::Low && (scope.len() <= WIDEST_CHEAP || is_network));
        wiring.scopes.push(scope.into());
        self.installed.push(Installed {
            work: 4 + ((looked_at as u32) << cost as u32) / 2,
            inbox,
            is_network,
            idempotent: propagator.is_idempotent(),
            rest: optional.then(Rest::default),
            propagator,
        });
    }

    /// Adds a clause for good, at the root.
    pub fn add_clause(&mut self, atoms: Vec<Atom>) {
        self.add_learned_clause(atoms, 0);
    }

    /// Adds a clause at the root, to be kept as long as its LBD earns.
    pub fn add_learned_clause(&mut self, atoms: Vec<Atom>, lbd: u32) {
        match simplify_clause(atoms, &self.domains).as_deref() {
            None => {}
            Some([]) => self.refuted = true,
            Some(&[unit]) => self.refuted |= self.domains.decide(unit, 0).is_err(),
            Some(atoms) => _ = self.clauses.add(atoms, lbd, &self.domains),
        }
    }

    /// Adds a learned clause whose first atom is open and whose others are false, and asserts it.
    pub fn learn(&mut self, atoms: &[Atom], lbd: u32) {
        if atoms.len() == 1 {
            return self.add_clause(atoms.to_vec());
        }
        let address = self.clauses.add(atoms, lbd, &self.domains);
        (self.domains.cause, self.domains.note) = (Cause::Clause(address), 0);
        self.domains.assert(atoms[0]).expect("a learned clause's first atom is open");
    }

    /// Fits the watch lists to the clauses that have been given. The root must be at its fixpoint.
    pub fn settle_clauses(&mut self) {
        if self.clauses.are_watches_crowded(&self.domains) {
            self.reduce_clauses();
        }
    }

    /// Forgets the least useful learned clauses. The root must be at its fixpoint.
    pub fn reduce_clauses(&mut self) {
        self.clauses.reduce(&self.domains);
    }

    pub fn clause_volume(&self) -> usize {
        self.clauses.volume()
    }

    /// A measure of a clone's memory, in units of roughly 150 bytes.
    pub fn size(&self) -> usize {
        self.domains.variable_count() + self.installed.len() + self.clauses.volume() / 4
    }

    pub fn is_refuted(&self) -> bool {
        self.refuted
    }

    /// A measure of the time spent that is the same on every machine.
    pub fn work(&self) -> u64 {
        self.work + self.clauses.work
    }

    /// The variables of each clause and each propagator.
    pub fn scopes(&self) -> impl Iterator<Item = Vec<Var>> + '_ {
        let clauses = self.clauses.iter().map(|atoms| atoms.iter().map(|atom| atom.variable()).collect());
        let whole = self.wiring.scopes.iter().zip(&self.installed).filter(|(_, piece)| !piece.is_network);
        clauses.chain(whole.map(|(scope, _)| scope.to_vec()))
    }

    pub fn open_level(&mut self) {
        self.domains.open_level();
    }

    pub fn undo_to(&mut self, level: usize) {
        if level < self.domains.level() {
            self.domains.undo_to(level);
            self.head = self.head.min(self.domains.trail.len());
            self.agenda.undo_to(level);
        }
    }

    /// Makes the decisions in force hold as if they were the root.
    pub fn commit(&mut self) {
        self.domains.commit();
        self.agenda.commit();
    }

    /// The root, which must be at its fixpoint.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { domains: self.domains.clone(), agenda: self.agenda.clone(), clause_volume: self.clauses.volume() }
    }

    /// Undoes all that was decided, committed and learned since. No clauses may have been reduced.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.domains.restore(&snapshot.domains);
        self.agenda.clone_from(&snapshot.agenda);
        self.clauses.truncate(snapshot.clause_volume, &self.domains);
        (self.head, self.refuted) = (0, false);
        self.work += (self.domains.variable_count() + self.installed.len()) as u64 / 2;
    }

    /// Opens a first level for a search that is independent of earlier ones.
    pub fn restart(&mut self, limits: &Limits) {
        self.undo_to(0);
        self.open_level();
        self.limits.clone_from(limits);
        self.installed.iter_mut().filter_map(|piece| piece.rest.as_mut()).for_each(|rest| *rest = Rest::default());
    }

    /// Propagates to the fixpoint; false on a conflict.
    #[inline]
    pub fn propagate(&mut self) -> Result<bool, Stopped> {
        if self.domains.level() > 0 { self.reach_fixpoint(|_| {}) } else { self.propagate_root() }
    }

    /// Nothing is undone or explained at the root, so it keeps no trail, unless its bounds seem to creep.
    fn propagate_root(&mut self) -> Result<bool, Stopped> {
        let mut allowance = UNRECORDED_EVENTS * (UNRECORDED_EVENTS + self.domains.variable_count());
        let outcome = self.reach_fixpoint(|engine| {
            let events = engine.domains.trail.len();
            if engine.domains.level() == 0 || events > MOST_EVENTS / 8 {
                engine.commit();
                engine.domains.trail.clear();
                (engine.head, allowance) = (0, allowance.saturating_sub(events));
                if allowance == 0 {
                    engine.open_level();
                }
            }
        });
        self.commit();
        if outcome == Ok(true) {
            self.domains.trail.clear();
            self.head = 0;
        }
        self.refuted |= outcome == Ok(false);
        outcome
    }

    /// Calls `between` before each propagator, when every event has been passed on.
    #[inline]
    fn reach_fixpoint(&mut self, mut between: impl FnMut(&mut Engine)) -> Result<bool, Stopped> {
        if self.refuted {
            return Ok(false);
        }
        let first = self.head;
        loop {
            let outcome = if self.head < self.domains.trail.len() {
                self.pass_on_event(first)
            } else {
                between(self);
                match self.agenda.next() {
                    Some(id) => self.run(id),
                    None => return Ok(true),
                }
            };
            if outcome.is_err() {
                return Ok(false);
            }
            if self.work >= self.next_check {
                self.next_check = self.work + WORK_BETWEEN_CHECKS;
                self.limits.check()?;
                if self.domains.trail.len() > MOST_EVENTS {
                    return Err(Stopped::Memory);
                }
            }
        }
    }

    /// `first` is where this round of propagation began on the trail.
    #[inline(always)]
    fn pass_on_event(&mut self, first: usize) -> Outcome {
        let place = self.head;
        let Event { atom, cause, raises, depth, .. } = self.domains.trail[place];
        self.head += 1;
        self.work += 4;
        let done = match cause {
            Cause::Propagator(id) => Some(&self.installed[id as usize]).filter(|piece| piece.idempotent),
            _ => None,
        };
        let watchers = &self.wiring.watchers[atom.slot()];
        self.agenda.wake(&watchers.subscriptions, raises, done.is_none());
        for listener in &watchers.listeners {
            if listener.wake & raises != 0 && done.is_none_or(|piece| piece.inbox != listener.inbox) {
                self.domains.memory.post(listener.inbox, listener.position);
                self.work += 6;
            }
        }
        self.clauses.propagate(atom, place, &mut self.domains)?;
        if depth % CREEPING == CREEPING - 1 { self.shortcut_cycle(place, first) } else { Ok(()) }
    }

    #[inline(always)]
    fn run(&mut self, id: u32) -> Outcome {
        let piece = &mut self.installed[id as usize];
        if let Some(rest) = &mut piece.rest
            && rest.remaining > 0
            && self.may_rest
            && self.domains.level() > 0
        {
            rest.remaining -= 1;
            return Ok(());
        }
        self.work += u64::from(piece.work);
        (self.domains.cause, self.domains.note) = (Cause::Propagator(id), 0);
        self.domains.memory.running = (id, piece.inbox);
        let outcome = piece.propagator.propagate(&mut self.domains);
        self.work += std::mem::take(&mut self.domains.memory.spent);
        if std::mem::take(&mut self.domains.memory.is_entailed) {
            self.agenda.retire(self.domains.level());
        }
        if let Some(rest) = &mut piece.rest {
            rest.fruitless_runs = match outcome {
                Err(_) => rest.fruitless_runs / 2,
                Ok(()) if self.domains.trail.len() > self.head => rest.fruitless_runs.saturating_sub(4),
                Ok(()) => (rest.fruitless_runs + 1).min(LONGEST_REST * 4),
            };
            rest.remaining = rest.fruitless_runs / 4;
        }
        outcome
    }
}
