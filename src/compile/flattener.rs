//! What is kept while expressions are flattened. `flatten` and the files for each kind of expression
//! call one another, as the methods of this one type.

use std::any::TypeId;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flat::Flat;
use super::job::Job;
use crate::constraints::Term;
use crate::engine::{Atom, Limits, Stopped, Var};
use crate::model::{Evaluator, Expr, ValueSet};

pub(super) type Flattened<T> = Result<T, Stopped>;

pub(super) struct Flattener<'a> {
    pub flat: Flat,
    pub job: &'a Job<'a>,
    pub views: &'a [Var],
    pub shared: FxHashMap<Meaning, Var>,
    pub tabulator: Tabulator,
    pub implicates: Implicates,
    /// By address. The expressions are kept so that no other gets the same one.
    pub variables: FxHashMap<usize, (Var, Expr)>,
    pub atoms: FxHashMap<usize, (Atom, Expr)>,
    pub enforced: FxHashSet<(usize, bool, Atom)>,
    pub limits: &'a Limits,
    pub steps: u32,
}

/// What a new variable stands for, so that equal things share one.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Sum(Form),
    Comparison(Form, ValueSet),
    Disjunction(Vec<Atom>),
    Truth(Atom),
    Quotient(Var, i64),
    Remainder(Var, i64),
    Call(TypeId, u32, Vec<Var>),
}

/// A sum over distinct open variables without offsets, in order. Its value fits in 64 bits.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Form {
    pub terms: Vec<Term>,
    pub constant: i128,
}

#[derive(Default)]
pub(super) struct Tabulator {
    pub evaluator: Evaluator,
    /// By model variable.
    pub values: Vec<i64>,
    pub steps: u64,
}

/// The number of inputs, and a bit for each combination of them that is allowed.
pub(super) type Table = (usize, u32);

/// A clause over numbered inputs: which of them occur, and which of those are false in it.
pub(super) type Implicate = (u32, u32);

pub(super) type Implicates = FxHashMap<Table, Vec<Implicate>>;
