//! The values in a FlatZinc file, with their names resolved.

use std::rc::Rc;

use crate::model::ValueSet;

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
