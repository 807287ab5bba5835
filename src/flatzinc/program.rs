//! A FlatZinc file as it was read, with its names resolved.

use std::fmt::Display;
use std::rc::Rc;

use super::builtins::Predicate;
use crate::diagnostic::Error;
use crate::model::{Interval, Phase, ValueSet};

/// A number or a Boolean, as 1 or 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Constant(i64),
    Variable(usize),
}

impl Scalar {
    pub fn variable(self) -> Option<usize> {
        if let Scalar::Variable(variable) = self { Some(variable) } else { None }
    }

    pub fn constant(self) -> Option<i64> {
        if let Scalar::Constant(value) = self { Some(value) } else { None }
    }
}

/// An argument of a constraint or of an annotation.
#[derive(Clone)]
pub(super) enum Term {
    Scalar(Scalar),
    List(Rc<[Scalar]>),
    Set(Rc<ValueSet>),
    /// A list with something other than scalars in it.
    Mixed(Rc<[Term]>),
    Annotation(Rc<Annotation>),
    /// A float, a string, or a parameter of a type that no constraint here takes.
    Other,
}

impl Term {
    /// The scalar, or the entries of the list.
    pub fn scalars(&self) -> &[Scalar] {
        match self {
            Term::Scalar(scalar) => std::slice::from_ref(scalar),
            Term::List(list) => list,
            _ => &[],
        }
    }
}

pub(super) struct Annotation {
    pub name: String,
    pub arguments: Vec<Term>,
}

pub(super) struct Variable {
    pub name: Rc<str>,
    /// An end at the limit of `i64` is open.
    pub domain: ValueSet,
    pub boolean: bool,
    pub visible: bool,
    pub line: usize,
}

impl Variable {
    pub fn is_unbounded(&self) -> bool {
        self.domain.contains(i64::MIN) || self.domain.contains(i64::MAX)
    }
}

/// A constraint. Its arguments are of the kinds that the predicate takes.
pub(super) struct Call {
    pub predicate: Predicate,
    pub arguments: Vec<Term>,
    /// The variable of its `defines_var` annotation.
    pub defines: Option<usize>,
    pub line: usize,
}

impl Call {
    pub fn variables(&self) -> impl Iterator<Item = usize> + '_ {
        self.arguments.iter().flat_map(Term::scalars).filter_map(|scalar| scalar.variable())
    }
}

/// A variable or an array that every solution shows.
pub(super) struct Output<Entry> {
    pub name: String,
    /// Empty for a single variable.
    pub axes: Vec<Interval>,
    pub entries: Vec<Entry>,
    pub boolean: bool,
}

#[derive(Default)]
pub(super) struct Program {
    pub name: String,
    pub variables: Vec<Variable>,
    pub calls: Vec<Call>,
    pub outputs: Vec<Output<Scalar>>,
    /// What to optimise, and whether to maximise it.
    pub objective: Option<(Scalar, bool)>,
    pub phases: Vec<Phase<usize>>,
    /// A constant was assigned to a variable outside its domain.
    pub contradictory: bool,
}

impl Program {
    pub fn narrow(&mut self, scalar: Scalar, allowed: &ValueSet) {
        match scalar {
            Scalar::Constant(value) => self.contradictory |= !allowed.contains(value),
            Scalar::Variable(variable) => {
                let domain = &mut self.variables[variable].domain;
                *domain = domain.intersection(allowed);
            }
        }
    }
}

/// The file is not kept, so an error names its line instead of showing it.
pub(super) fn error_at(name: &str, line: usize, message: impl Display) -> Error {
    Error::new(format!("{name}:{line}: {message}"))
}
