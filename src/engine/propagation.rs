//! Runs clauses and propagators until nothing changes.

use std::sync::Arc;

use super::agenda::{Agenda, Subscription};
use super::atom::{Atom, Var};
use super::clauses::{Clauses, simplify_clause};
use super::domains::Domains;
use super::explanation::Explanation;
use super::limits::{Limits, MOST_EVENTS, Stopped};
use super::propagator::{Cost, Outcome, Propagator};
use super::trail::{Cause, Event};

/// Work between two looks at the limits.
const WORK_BETWEEN_CHECKS: u64 = 4096;
/// The most wake-ups that a fruitless optional propagator sleeps through.
const LONGEST_REST: u32 = 256;

/// A propagator, ready to be installed.
pub(crate) struct Piece {
    pub propagator: Box<dyn Propagator>,
    /// Other pieces enforce the same constraint, so this one may be skipped.
    optional: bool,
}

impl Piece {
    pub fn required(propagator: Box<dyn Propagator>) -> Piece {
        Piece { propagator, optional: false }
    }

    pub fn optional(propagator: Box<dyn Propagator>) -> Piece {
        Piece { propagator, optional: true }
    }
}

#[derive(Clone)]
struct Installed {
    propagator: Box<dyn Propagator>,
    work: u32,
    idempotent: bool,
    rest: Option<Rest>,
}

/// An optional propagator rests for longer the longer it has pruned nothing.
#[derive(Clone, Copy, Default)]
struct Rest {
    fruitless_runs: u32,
    remaining: u32,
}

/// Who watches what; shared by the clones of an engine.
struct Wiring {
    /// By variable.
    subscriptions: Vec<Vec<Subscription>>,
    scopes: Vec<Vec<Var>>,
    costs: Vec<Cost>,
}

/// The state of one search: domains, and everything that narrows them.
#[derive(Clone)]
pub(crate) struct Engine {
    pub domains: Domains,
    pub limits: Limits,
    /// Whether optional propagators may rest.
    pub thrifty: bool,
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
        let subscriptions = vec![Vec::new(); domains.variable_count()];
        let mut wiring = Wiring { subscriptions, scopes: Vec::new(), costs: Vec::new() };
        let (mut installed, mut agenda) = (Vec::with_capacity(pieces.len()), Agenda::default());
        pieces.sort_by_key(|piece| piece.propagator.cost());
        domains.trail.clear();
        domains.memory = vec![Vec::new(); pieces.len()];
        for (id, Piece { propagator, optional }) in (0..).zip(pieces) {
            let (mut watches, cost) = (propagator.watches(), propagator.cost());
            agenda.add(id, cost);
            watches.retain(|&(variable, _)| !domains.is_fixed(variable));
            for &(variable, wake) in &watches {
                agenda.subscribe(&mut wiring.subscriptions[variable.slot()], wake);
            }
            wiring.scopes.push(watches.iter().map(|&(variable, _)| variable).collect());
            wiring.costs.push(cost);
            installed.push(Installed {
                work: 4 + ((watches.len() as u32) << cost as u32) / 2,
                idempotent: propagator.is_idempotent(),
                rest: optional.then(Rest::default),
                propagator,
            });
        }
        Engine {
            domains,
            limits,
            thrifty: true,
            clauses: Clauses::default(),
            agenda,
            installed,
            wiring: Arc::new(wiring),
            head: 0,
            refuted: false,
            work: 0,
            next_check: 0,
        }
    }

    /// Adds a clause for good, at the root.
    pub fn add_clause(&mut self, atoms: Vec<Atom>) {
        match simplify_clause(atoms, &self.domains).as_deref() {
            None => {}
            Some([]) => self.refuted = true,
            Some(&[unit]) => self.refuted |= self.domains.decide(unit, 0).is_err(),
            Some(atoms) => _ = self.clauses.add(atoms, 0, &self.domains),
        }
    }

    /// Adds a learned clause whose first atom is open and whose others are false, and asserts it.
    pub fn learn(&mut self, atoms: &[Atom], glue: u32) {
        if atoms.len() == 1 {
            return self.add_clause(atoms.to_vec());
        }
        let address = self.clauses.add(atoms, glue, &self.domains);
        (self.domains.cause, self.domains.note) = (Cause::Clause(address), 0);
        self.domains.assert(atoms[0]).expect("a learned clause's first atom is open");
    }

    /// Forgets half of the learned clauses. The root must be at its fixpoint.
    pub fn reduce_clauses(&mut self) {
        self.clauses.reduce(&self.domains);
    }

    pub fn clause_volume(&self) -> usize {
        self.clauses.volume()
    }

    pub fn is_refuted(&self) -> bool {
        self.refuted
    }

    /// A measure of the time spent that is the same on every machine.
    pub fn work(&self) -> u64 {
        self.work + self.clauses.visits
    }

    /// The variables of whatever made a change.
    pub fn variables_of(&self, cause: Cause) -> impl Iterator<Item = Var> + '_ {
        let (atoms, scope): (&[Atom], &[Var]) = match cause {
            Cause::Decision => (&[], &[]),
            Cause::Clause(address) => (self.clauses.atoms(address), &[]),
            Cause::Propagator(id) => (&[], &self.wiring.scopes[id as usize]),
        };
        atoms.iter().map(|atom| atom.variable()).chain(scope.iter().copied())
    }

    /// Who met the last conflict, and the atom that it could not make true.
    pub fn last_conflict(&self) -> (Cause, Atom) {
        (self.domains.cause, self.domains.refused)
    }

    pub fn open_level(&mut self) {
        self.domains.open_level();
    }

    pub fn undo_to(&mut self, level: usize) {
        if level < self.domains.level() {
            self.domains.undo_to(level);
            self.head = self.head.min(self.domains.trail.len());
            self.agenda.clear();
        }
    }

    /// Opens a first level for a search that is independent of earlier ones.
    pub fn restart(&mut self, limits: &Limits) {
        self.undo_to(0);
        self.open_level();
        self.limits.clone_from(limits);
        self.installed.iter_mut().filter_map(|piece| piece.rest.as_mut()).for_each(|rest| *rest = Rest::default());
    }

    /// Propagates to the fixpoint; false on a conflict.
    pub fn propagate(&mut self) -> Result<bool, Stopped> {
        while !self.refuted {
            let outcome = if self.head < self.domains.trail.len() {
                self.pass_on_event()
            } else {
                if self.domains.level() == 0 {
                    // Nothing is ever undone or explained at the root.
                    self.domains.trail.clear();
                    self.head = 0;
                }
                match self.agenda.next() {
                    Some(id) => self.run(id),
                    None => return Ok(true),
                }
            };
            if outcome.is_err() {
                self.refuted = self.domains.level() == 0;
                break;
            }
            if self.work >= self.next_check {
                self.next_check = self.work + WORK_BETWEEN_CHECKS;
                self.limits.check()?;
                if self.domains.trail.len() > MOST_EVENTS {
                    return Err(Stopped::Memory);
                }
            }
        }
        Ok(false)
    }

    #[inline]
    fn pass_on_event(&mut self) -> Outcome {
        let Event { atom, cause, raises, .. } = self.domains.trail[self.head];
        self.head += 1;
        self.work += 4;
        let is_done = matches!(cause, Cause::Propagator(id) if self.installed[id as usize].idempotent);
        self.agenda.wake(&self.wiring.subscriptions[atom.slot()], raises, !is_done);
        self.clauses.propagate(atom, raises, &mut self.domains)
    }

    #[inline]
    fn run(&mut self, id: u32) -> Outcome {
        let piece = &mut self.installed[id as usize];
        if let Some(rest) = &mut piece.rest
            && rest.remaining > 0
            && self.thrifty
            && self.domains.level() > 0
        {
            rest.remaining -= 1;
            return Ok(());
        }
        self.work += u64::from(piece.work);
        (self.domains.cause, self.domains.note) = (Cause::Propagator(id), 0);
        self.domains.running = id as usize;
        let outcome = piece.propagator.propagate(&mut self.domains);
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

    /// Whether asking this cause to explain itself takes little time.
    pub(super) fn explains_cheaply(&self, cause: Cause) -> bool {
        match cause {
            Cause::Decision => false,
            Cause::Clause(_) => true,
            Cause::Propagator(id) => self.wiring.costs[id as usize] == Cost::Low,
        }
    }

    /// Appends facts, true when the trail had length `time`, from which `cause` inferred `effect`.
    pub fn explain(&mut self, (cause, note): (Cause, u32), effect: Atom, time: usize, facts: &mut Vec<Atom>) {
        match cause {
            Cause::Decision => {}
            Cause::Clause(address) => {
                let others = (0..).zip(self.clauses.atoms(address)).filter(|&(place, _)| place != note);
                facts.extend(others.map(|(_, &atom)| !atom));
            }
            Cause::Propagator(id) => {
                let (domains, scope) = (&self.domains, &self.wiring.scopes[id as usize]);
                let piece = &mut self.installed[id as usize];
                self.work += u64::from(piece.work);
                piece.propagator.explain(&mut Explanation { domains, time, effect, note, scope, facts });
            }
        }
    }

    /// Appends facts that are true now and cannot all hold: the reason for the last conflict.
    pub fn explain_conflict(&mut self, facts: &mut Vec<Atom>) {
        let Domains { cause, note, refused, .. } = self.domains;
        self.explain((cause, note), refused, self.domains.trail.len(), facts);
        facts.push(!refused);
    }
}
