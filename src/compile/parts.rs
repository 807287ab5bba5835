//! The primitive constraints, and the choice of propagators for them.

use super::houses::Houses;
use crate::constraints::filter::Filter;
use crate::constraints::{
    Apart, Linear, LinearExcept, LongSum, Precedence, Precedences, SumOfTwo, all_different_pieces,
};
use crate::engine::{Atom, Domains, Engine, Limits, Piece, Propagator, Stopped, Var};

/// Fewer differences than this are quicker as sums of their own.
const FEWEST_PRECEDENCES: usize = 8;

#[derive(Default)]
pub(super) struct Parts {
    /// Groups of variables that all differ.
    pub groups: Vec<Vec<Var>>,
    /// Pairs that differ, the first without an offset.
    pub pairs: Vec<(Var, Var)>,
    pub clauses: Vec<Vec<Atom>>,
    pub linears: Vec<Linear>,
    pub excepts: Vec<LinearExcept>,
    pub others: Vec<Box<dyn Propagator>>,
    pub filters: Vec<Filter>,
    /// For the dense kernel. The engine gets them among the implied constraints.
    pub implied_sums: Vec<Linear>,
}

impl Parts {
    /// An engine for these constraints and some that they imply, at its fixpoint.
    pub fn engine(
        &self,
        domains: Domains,
        implied: Vec<Box<dyn Propagator>>,
        redundant: Vec<Piece>,
        limits: &Limits,
    ) -> Result<Engine, Stopped> {
        let mut pieces: Vec<Piece> = implied.into_iter().map(Piece::required).collect();
        let mut arcs: Vec<(u32, Var)> = Vec::with_capacity(self.pairs.len() * 2);
        for &(one, other) in &self.pairs {
            arcs.extend([(one.index, other), (other.index, Var { offset: -other.offset, ..one })]);
        }
        arcs.sort_unstable();
        arcs.dedup();
        for arcs in arcs.chunk_by(|one, other| one.0 == other.0) {
            let apart = Apart { variable: Var::plain(arcs[0].0), others: arcs.iter().map(|arc| arc.1).collect() };
            pieces.push(Piece::required(Box::new(apart)));
        }
        pieces.extend(self.groups.iter().flat_map(|group| all_different_pieces(group, &domains)));
        pieces.extend(self.others.iter().cloned().map(Piece::required));
        if !self.filters.is_empty() {
            let houses = Houses::new(&self.groups, &domains);
            pieces
                .extend(self.filters.iter().map(|filter| Piece::required(Box::new(houses.propagator(filter.clone())))));
        }
        pieces.extend(self.excepts.iter().map(|sum| Piece::required(Box::new(sum.clone()))));
        let precedences = self.precedences();
        let is_network = precedences.len() >= FEWEST_PRECEDENCES;
        for linear in self.linears.iter().filter(|linear| !is_network || Precedence::of(linear).is_none()) {
            match LongSum::sides(linear, &domains) {
                Some(sides) => pieces.extend(sides.into_iter().map(|side| Piece::required(Box::new(side)))),
                None => pieces.push(Piece::required(linear_propagator(linear, &domains))),
            }
        }
        if is_network {
            pieces.push(Piece::network(Box::new(Precedences::new(precedences))));
        }
        pieces.extend(redundant);
        limits.check()?;
        let mut engine = Engine::new(domains, pieces, limits.clone());
        for clauses in self.clauses.chunks(4096) {
            limits.check()?;
            clauses.iter().for_each(|clause| engine.add_clause(clause.clone()));
        }
        if engine.propagate()? {
            engine.settle_clauses();
        }
        Ok(engine)
    }

    pub fn precedences(&self) -> Vec<Precedence> {
        self.linears.iter().filter_map(Precedence::of).flatten().collect()
    }
}

fn linear_propagator(linear: &Linear, domains: &Domains) -> Box<dyn Propagator> {
    let sum_of_two = || {
        let total = linear.total()?;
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
