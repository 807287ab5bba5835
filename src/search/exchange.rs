//! Root bounds and short learned clauses, passed between the learners of one search.
//!
//! What is passed holds for every solution that beats the best one reported so far.

use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::{Atom, Domains, Engine, Var};

/// A clause is worth passing on if it is this short, or has this low an LBD and is not long.
const SHORT: usize = 2;
const LOW_LBD: u32 = 2;
const LONGEST: usize = 12;
/// A clause that is received is kept only while it is used.
const RECEIVED_LBD: u32 = 4;
/// Once this many clauses have been passed, only root bounds are.
const MOST_CLAUSES: usize = 500_000;

#[derive(Clone, Default)]
pub(crate) struct Exchange(Arc<Mutex<Vec<Vec<Atom>>>>);

/// One learner's connection to an exchange.
pub(super) struct Member {
    exchange: Exchange,
    /// How many of the exchange's clauses this has seen.
    seen: usize,
    outbox: Vec<Vec<Atom>>,
    /// For each variable of the plan, the bounds and the word that the others know of.
    known: Vec<(i64, i64, u64)>,
}

fn summary(domains: &Domains, index: usize) -> (i64, i64, u64) {
    let extent = domains.extent(Var::plain(index as u32));
    (extent.min, extent.max, extent.bits)
}

impl Member {
    pub fn new(exchange: &Exchange, root: &Domains) -> Member {
        let known = (0..root.variable_count()).map(|index| summary(root, index)).collect();
        Member { exchange: exchange.clone(), seen: 0, outbox: Vec::new(), known }
    }

    pub fn offer(&mut self, clause: &[Atom], lbd: u32) {
        let is_good = clause.len() <= SHORT || lbd <= LOW_LBD && clause.len() <= LONGEST;
        if is_good && clause.len() > 1 && clause.iter().all(|atom| atom.slot() < self.known.len()) {
            self.outbox.push(clause.to_vec());
        }
    }

    /// Sends what is new here and takes in what is new elsewhere. The engine must be at its root.
    pub fn trade(&mut self, engine: &mut Engine) {
        for (index, known) in self.known.iter_mut().enumerate() {
            let (variable, domains) = (Var::plain(index as u32), &engine.domains);
            let now @ (min, max, bits) = summary(domains, index);
            if std::mem::replace(known, now) == now {
                continue;
            }
            if bits == 0 {
                self.outbox.extend([vec![domains.at_least(variable, min)], vec![domains.at_most(variable, max)]]);
            } else {
                self.outbox.push(vec![Atom::within(variable.index, bits)]);
            }
        }
        let mut clauses = self.exchange.0.lock().unwrap_or_else(PoisonError::into_inner);
        for clause in &clauses[self.seen..] {
            engine.add_learned_clause(clause.clone(), RECEIVED_LBD);
            if let [unit] = clause[..] {
                self.known[unit.slot()] = summary(&engine.domains, unit.slot());
            }
        }
        let has_room = clauses.len() < MOST_CLAUSES;
        clauses.extend(self.outbox.drain(..).filter(|clause| has_room || clause.len() == 1));
        self.seen = clauses.len();
    }
}
