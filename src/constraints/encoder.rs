//! What a constraint needs to restate itself with variables of its own.

use std::sync::Arc;

use crate::engine::{Atom, Domains, Var};
use crate::model::Constraint;

/// Takes a decomposition. Propagation must fix each new variable once the constraint's arguments are fixed.
pub(crate) trait Encoder {
    fn domains(&self) -> &Domains;

    /// A new variable, from 0 to `max`.
    fn variable(&mut self, max: i64) -> Var;

    /// A variable that is 1 where the atom is true, and else 0.
    fn truth(&mut self, atom: Atom) -> Var;

    fn clause(&mut self, atoms: Vec<Atom>);

    fn post(&mut self, constraint: Arc<dyn Constraint>, arguments: Vec<Var>);
}
