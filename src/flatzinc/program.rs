//! A FlatZinc file as it was read, with its names resolved.

use std::fmt::Display;
use std::rc::Rc;

use super::call::Call;
use super::term::Scalar;
use crate::diagnostic::Error;
use crate::model::{Interval, Phase, ValueSet};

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
