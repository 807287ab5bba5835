//! Asks the cause of a change, or of a conflict, for its reason.

use super::{Engine, WIDEST_CHEAP};
use crate::engine::atom::{Atom, Var};
use crate::engine::domains::Domains;
use crate::engine::event::{Cause, Event};
use crate::engine::explanation::Explanation;
use crate::engine::inequality::Inequality;

impl Engine {
    /// The variables of whatever made a change.
    pub fn variables_of(&self, cause: Cause) -> impl Iterator<Item = Var> + '_ {
        let (atoms, scope): (&[Atom], &[Var]) = match cause {
            Cause::Decision | Cause::Facts(_) => (&[], &[]),
            Cause::Clause(address) => (self.clauses.atoms(address), &[]),
            Cause::Propagator(id) => (&[], &self.wiring.scopes[id as usize]),
        };
        atoms.iter().map(|atom| atom.variable()).chain(scope.iter().copied())
    }

    /// Whether asking this cause to explain itself takes little time.
    pub(in crate::engine) fn explains_cheaply(&self, cause: Cause, note: u32) -> bool {
        match cause {
            Cause::Decision => false,
            Cause::Clause(_) => true,
            Cause::Facts(_) => note as usize <= WIDEST_CHEAP,
            Cause::Propagator(id) => self.wiring.explains_cheaply[id as usize],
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
                self.work += if piece.is_network { 4 } else { u64::from(piece.work).max(scope.len() as u64) };
                let inequality = None;
                piece.propagator.explain(&mut Explanation { domains, time, effect, note, scope, facts, inequality });
            }
            Cause::Facts(start) => facts.extend_from_slice(&self.domains.facts[start as usize..][..note as usize]),
        }
    }

    /// The linear inequality that made the event at this place on the trail, if one did.
    pub(in crate::engine) fn inequality_behind(&mut self, time: usize) -> Option<Inequality> {
        let Event { atom: effect, cause: Cause::Propagator(id), note, .. } = self.domains.trail[time] else {
            return None;
        };
        let (domains, scope) = (&self.domains, &self.wiring.scopes[id as usize]);
        let (mut found, mut premises) = (Inequality::default(), Vec::new());
        let (facts, inequality) = (&mut premises, Some(&mut found));
        let mut why = Explanation { domains, time, effect, note, scope, facts, inequality };
        self.installed[id as usize].propagator.explain(&mut why);
        (!found.terms.is_empty()).then_some(Inequality { premises, ..found })
    }

    /// The variables that the last conflict is about. A constraint on more than `most` names none.
    pub fn suspects(&mut self, most: usize, suspects: &mut Vec<Var>) {
        suspects.clear();
        let cause = self.domains.cause;
        if matches!(cause, Cause::Propagator(id) if self.installed[id as usize].is_network) {
            let mut facts = Vec::new();
            self.explain_conflict(&mut facts);
            suspects.extend(facts.iter().map(|fact| fact.variable()));
        } else if self.variables_of(cause).nth(most).is_none() {
            suspects.extend(self.variables_of(cause));
        }
    }

    /// Appends facts that are true now and cannot all hold: the reason for the last conflict.
    pub fn explain_conflict(&mut self, facts: &mut Vec<Atom>) {
        let Domains { cause, note, refused, .. } = self.domains;
        self.explain((cause, note), refused, self.domains.trail.len(), facts);
        facts.push(!refused);
    }
}
