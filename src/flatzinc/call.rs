//! A constraint of a file, and what can be read from it.

use super::builtins::{Builtin, Control, Operands, Predicate};
use super::term::{Scalar, Term};
use crate::model::{Expr, ValueSet};

/// A constraint. Its arguments are of the kinds that the predicate takes.
pub(super) struct Call {
    pub predicate: Predicate,
    pub arguments: Box<[Term]>,
    /// The variable of its `defines_var` annotation.
    pub defines: Option<usize>,
    pub line: usize,
}

impl Call {
    pub fn variables(&self) -> impl Iterator<Item = usize> + '_ {
        self.arguments.iter().flat_map(Term::scalars).filter_map(|scalar| scalar.variable())
    }

    fn operands<'a>(&'a self, exprs: &'a [Option<Expr>]) -> Operands<'a> {
        Operands { terms: &self.arguments, exprs }
    }

    /// What the call says, without its reification.
    fn stem(&self, given: &Operands<'_>) -> Expr {
        let Builtin { signature, build, .. } = self.predicate.builtin;
        match signature.find('=') {
            Some(result) => build(given).equals(given.at(result)),
            None => build(given),
        }
    }

    /// The condition that the call stands for.
    pub fn condition(&self, exprs: &[Option<Expr>]) -> Expr {
        let given = self.operands(exprs);
        let (stem, last) = (self.stem(&given), self.arguments.len() - 1);
        match self.predicate.control {
            Control::Plain => stem,
            Control::Equivalent => stem.equals(given.at(last)),
            Control::Implies => given.at(last).implies(stem),
        }
    }

    /// The variable that the call makes a function of its other arguments.
    pub fn result(&self) -> Option<usize> {
        let position = match self.predicate.control {
            Control::Plain => self.predicate.builtin.signature.find('=')?,
            Control::Equivalent => self.arguments.len() - 1,
            Control::Implies => return None,
        };
        self.arguments[position].scalars()[0].variable()
    }

    /// The value of [`result`](Self::result).
    pub fn value(&self, exprs: &[Option<Expr>]) -> Expr {
        let given = self.operands(exprs);
        if self.predicate.control == Control::Plain {
            (self.predicate.builtin.build)(&given)
        } else {
            self.stem(&given)
        }
    }

    /// Whether the value is a Boolean, if the arguments are of their proper types.
    pub fn is_logical(&self) -> bool {
        let name = self.predicate.builtin.names[0];
        self.predicate.control == Control::Equivalent || name.starts_with("bool") || name.starts_with("array_bool")
    }

    /// If this is a linear equation: the factors and terms of a sum that is 0.
    pub fn as_equation(&self) -> Option<Vec<(i64, Scalar)>> {
        let scalars = |position: usize| self.arguments[position].scalars();
        match self.predicate.control {
            Control::Plain if self.predicate.is("int_eq") => Some(vec![(1, scalars(0)[0]), (-1, scalars(1)[0])]),
            Control::Plain if self.predicate.is("int_lin_eq") => {
                let factors = scalars(0).iter().filter_map(|factor| factor.constant());
                Some(factors.zip(scalars(1).iter().copied()).chain([(-1, scalars(2)[0])]).collect())
            }
            _ => None,
        }
    }

    /// If this only compares with a constant, which is how MiniZinc writes a bound on one side: what
    /// it compares, and the values allowed.
    pub fn as_bound(&self) -> Option<(Scalar, ValueSet)> {
        if self.predicate.control != Control::Plain || !(self.predicate.is("int_le") || self.predicate.is("int_lt")) {
            return None;
        }
        let gap = i64::from(self.predicate.is("int_lt"));
        match [0, 1].map(|position| self.arguments[position].scalars()[0]) {
            [Scalar::Constant(low), other] => Some((other, ValueSet::between(low.checked_add(gap)?, i64::MAX))),
            [other, Scalar::Constant(high)] => Some((other, ValueSet::between(i64::MIN, high.checked_sub(gap)?))),
            _ => None,
        }
    }
}
