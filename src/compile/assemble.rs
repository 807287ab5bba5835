//! Chooses propagators for the primitive constraints, and builds the engine.

use super::flat::Flat;
use crate::constraints::{Apart, Linear, LinearExcept, SumOfTwo, all_different_pieces};
use crate::engine::{Atom, Domains, Engine, Limits, Piece, Propagator, Stopped, Var};

/// The constraints sorted as the dense kernel wants them, without those that are only implied.
#[derive(Default)]
pub(super) struct Parts {
    pub groups: Vec<Vec<Var>>,
    pub pairs: Vec<(Var, Var)>,
    pub clauses: Vec<Vec<Atom>>,
    pub linears: Vec<Linear>,
    pub excepts: Vec<LinearExcept>,
    pub others: Vec<Piece>,
}

pub(super) fn assemble(flat: Flat, limits: &Limits) -> Result<(Engine, Parts), Stopped> {
    let Flat { domains, clauses, groups, pairs, linears, excepts, pieces, implied, .. } = flat;
    let parts = Parts { groups, pairs, clauses, linears, excepts, others: pieces };
    Ok((parts.engine(domains, implied, limits)?, parts))
}

impl Parts {
    /// An engine for these constraints and some more, at its fixpoint.
    pub fn engine(&self, domains: Domains, mut pieces: Vec<Piece>, limits: &Limits) -> Result<Engine, Stopped> {
        let mut arcs: Vec<(u32, Var)> = Vec::with_capacity(self.pairs.len() * 2);
        for &(one, other) in &self.pairs {
            arcs.extend([(one.index, other), (other.index, Var { offset: other.offset.saturating_neg(), ..one })]);
        }
        arcs.sort_unstable();
        arcs.dedup();
        for arcs in arcs.chunk_by(|one, other| one.0 == other.0) {
            let apart = Apart { variable: Var::plain(arcs[0].0), others: arcs.iter().map(|arc| arc.1).collect() };
            pieces.push(Piece { propagator: Box::new(apart), optional: false });
        }
        pieces.extend(self.groups.iter().flat_map(|group| all_different_pieces(group, &domains)));
        pieces.extend_from_slice(&self.others);
        pieces.extend(self.excepts.iter().map(|sum| Piece { propagator: Box::new(sum.clone()), optional: false }));
        pieces.extend(
            self.linears.iter().map(|sum| Piece { propagator: linear_propagator(sum, &domains), optional: false }),
        );
        limits.check()?;
        let mut engine = Engine::new(domains, pieces, limits.clone());
        for clauses in self.clauses.chunks(4096) {
            limits.check()?;
            clauses.iter().for_each(|clause| engine.add_clause(clause.clone()));
        }
        engine.propagate()?;
        Ok(engine)
    }
}

fn linear_propagator(linear: &Linear, domains: &Domains) -> Box<dyn Propagator> {
    let sum_of_two = || {
        let total = linear.low.filter(|_| linear.low == linear.high && linear.guard == Atom::TRUE)?;
        let mut terms: [_; 3] = linear.terms[..].try_into().ok()?;
        terms.sort_unstable();
        match terms {
            [(-1, z), (1, x), (1, y)] => SumOfTwo::new([x, y, z], total, domains),
            [(-1, x), (-1, y), (1, z)] => SumOfTwo::new([x, y, z], -total, domains),
            _ => None,
        }
    };
    match sum_of_two() {
        Some(propagator) => Box::new(propagator),
        None => Box::new(linear.clone()),
    }
}
