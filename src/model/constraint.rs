//! What it takes to be a constraint, or a function of integers.

use std::any::Any;
use std::sync::Arc;

use super::residual::Residual;
use crate::engine::{Domains, Propagator, Row, Var};

/// A type of constraint over a list of integers.
///
/// `check` is its whole meaning: with that alone it can be solved, counted, negated, learned from
/// and blamed. Any closure `Fn(&[i64]) -> bool` is one.
///
/// ```
/// use csp::{Expr, Model, Solver};
///
/// let mut model = Model::new();
/// let sides = model.array("side", 3, 1..=20);
/// let right_angled = |sides: &[i64]| sides[0].pow(2) + sides[1].pow(2) == sides[2].pow(2);
/// model.require(Expr::holds(right_angled, sides));
/// assert_eq!(Solver::new(&model).count()?.to_string(), "12");
/// # Ok::<(), csp::Error>(())
/// ```
pub trait Constraint: Any + Send + Sync {
    /// Whether these values, one for each argument, satisfy the constraint.
    fn check(&self, values: &[i64]) -> bool;

    /// A faster way to rule values out than trying them, given the arguments and their domains
    /// before search. `check` still has the last word once every argument has a value.
    fn propagator(&self, arguments: &[Var], domains: &Domains) -> Option<Box<dyn Propagator>> {
        let _ = (arguments, domains);
        None
    }

    /// For counting: what must be remembered of the arguments that have values. They get them in this
    /// `order` of their positions, and `bounds` has the least and greatest value at each position.
    /// Without it every value is remembered, which is correct but merges no partial solutions.
    fn residual(&self, order: &[usize], bounds: &[(i64, i64)]) -> Option<Box<dyn Residual>> {
        let _ = (order, bounds);
        None
    }

    /// For counting: small groups of positions, among so many `arguments`, that are best kept together in
    /// that order, such as the edges around each point of a graph.
    fn neighbourhoods(&self, arguments: usize) -> Vec<Vec<usize>> {
        let _ = arguments;
        Vec::new()
    }
}

impl<F: Fn(&[i64]) -> bool + Send + Sync + 'static> Constraint for F {
    fn check(&self, values: &[i64]) -> bool {
        self(values)
    }
}

/// Inclusive bounds.
pub(crate) type Interval = (i64, i64);

/// What a function is, where that lets it be simplified before all its arguments are known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The first argument picks one of the others, counted from 0, or the one at the nearer end.
    Element,
    /// The maximum, or with a `sign` of -1 the minimum.
    Extremum {
        sign: i64,
    },
    /// The remainder that has the divisor's sign.
    FloorRemainder,
    Other,
}

/// An integer function. It has a value for all arguments; where the language calls it undefined,
/// the expression carries that as a separate condition.
pub(crate) trait Function: Any + Send + Sync {
    fn evaluate(&self, arguments: &[i64]) -> i64;

    /// Bounds on the value for all arguments within these bounds.
    fn bounds(&self, arguments: &[Interval]) -> (i128, i128);

    /// Enforces `result == self(arguments)`, and fixes `result` once the arguments are fixed.
    fn propagator(self: Arc<Self>, arguments: &[Var], result: Var) -> Box<dyn Propagator>;

    /// Linear constraints that hold wherever `result == self(arguments)`.
    fn relax(&self, _arguments: &[Var], _result: Var, _domains: &Domains) -> Vec<Row> {
        Vec::new()
    }

    /// Whether a small table would prune better than the propagator.
    fn prefers_table(&self) -> bool {
        false
    }

    fn role(&self) -> Role {
        Role::Other
    }

    /// Two functions of one type and variant are the same function.
    fn variant(&self) -> Option<u32> {
        None
    }
}
