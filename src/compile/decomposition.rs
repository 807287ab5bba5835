//! Puts a constraint's decomposition into the plan, under the constraint's guard.

use std::sync::Arc;

use super::flat::Flat;
use crate::constraints::{Encoder, Enforced};
use crate::engine::{Atom, Domains, Var};
use crate::model::Constraint;

pub(super) struct Decomposition<'a> {
    pub flat: &'a mut Flat,
    pub guard: Atom,
}

impl Encoder for Decomposition<'_> {
    fn domains(&self) -> &Domains {
        &self.flat.domains
    }

    /// It is 0 where the guard is false, so that it adds no solutions there.
    fn variable(&mut self, max: i64) -> Var {
        let variable = self.flat.new_variable((0, max));
        self.flat.add_clause([self.guard, self.flat.domains.equal(variable, 0)]);
        variable
    }

    fn truth(&mut self, atom: Atom) -> Var {
        let truth = self.flat.new_boolean();
        self.flat.add_clause([!truth, atom]);
        self.flat.add_clause([truth, !atom]);
        truth.variable()
    }

    fn clause(&mut self, mut atoms: Vec<Atom>) {
        atoms.push(!self.guard);
        self.flat.add_clause(atoms);
    }

    fn post(&mut self, constraint: Arc<dyn Constraint>, arguments: Vec<Var>) {
        let enforced = Enforced::new(constraint, arguments, true, self.guard, &self.flat.domains);
        self.flat.add_propagator(Box::new(enforced));
    }
}
