//! The built-in constraints, a file each: meaning, pruning and explanation.

mod all_different;
mod apart;
mod arithmetic;
mod automaton;
mod bit_set;
mod bytes;
mod cardinality;
mod circuit;
mod distinct_count;
mod element;
mod encoder;
mod enforced;
mod extremum;
pub(crate) mod filter;
mod graph;
mod inverse;
mod leading;
mod lex;
mod linear;
mod ordering;
mod packing;
mod redundant;
mod residuals;
mod scheduling;
mod shave;
mod sum_of_two;
mod table;

pub(crate) use all_different::{AllDifferent, AllDifferentExcept, all_different_pieces, common_window};
pub(crate) use apart::Apart;
pub(crate) use arithmetic::{Division, Part, as_division};
pub(crate) use circuit::{Circuit, circuit};
pub(crate) use element::Element;
pub(crate) use encoder::Encoder;
pub(crate) use enforced::Enforced;
pub(crate) use graph::Islands;
pub(crate) use inverse::inverse;
pub(crate) use lex::{Lex, lex_order};
pub(crate) use linear::{
    Congruence, Congruences, Linear, LinearExcept, LongSum, Precedence, Precedences, Term, range_of,
};
pub(crate) use redundant::Redundant;
pub use scheduling::Task;
pub(crate) use sum_of_two::SumOfTwo;
pub(crate) use table::Table;

use crate::engine::{Var, Wake};
use crate::model::{Group, Registry};

pub(crate) type Registration = fn(&mut Registry);

/// Each built-in, under its heading in `csp list`.
pub(crate) const BUILT_INS: &[(Group, Registration)] = &[
    (Group::Core, all_different::register),
    (Group::Core, arithmetic::register),
    (Group::Core, extremum::register),
    (Group::Global, all_different::register_except),
    (Group::Global, automaton::register),
    (Group::Global, circuit::register),
    (Group::Global, distinct_count::register),
    (Group::Global, inverse::register),
    (Group::Global, leading::register),
    (Group::Global, lex::register),
    (Group::Global, ordering::register),
    (Group::Global, table::register),
    (Group::Planning, cardinality::register),
    (Group::Planning, packing::bins::register),
    (Group::Planning, packing::rectangles::register),
    (Group::Planning, scheduling::register),
    (Group::Graph, graph::register),
];

fn watch_all<'a>(variables: impl IntoIterator<Item = &'a Var>, wake: Wake) -> Vec<(Var, Wake)> {
    variables.into_iter().map(|&variable| (variable, wake)).collect()
}

#[cfg(test)]
mod tests;
