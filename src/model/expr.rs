//! Expressions over variables: their representation.

use std::fmt;
use std::sync::Arc;

use super::constraint::{Constraint, Function, Interval};
use super::set::ValueSet;
use crate::diagnostic::{Error, limit};
use crate::engine::LARGEST_VALUE;

/// An integer or Boolean expression over a model's variables. Cloning is cheap.
///
/// Build one with `+ - * & | !` and the comparison methods. Booleans are 1 and 0.
#[derive(Clone)]
pub struct Expr(Arc<Node>);

#[derive(Clone)]
struct Node {
    kind: Kind,
    bounds: Interval,
    boolean: bool,
    implied: bool,
    /// Where the language gives the expression a value; elsewhere `kind` yields an arbitrary one.
    /// A Boolean expression has none: it is false where a part of it is undefined.
    condition: Option<Expr>,
    depth: u32,
    /// The number of operations if shared parts were written out.
    size: u32,
    /// The model whose variables occur, or 0.
    owner: u32,
    fault: Option<Fault>,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Constant(i64),
    Variable(u32),
    /// The sum of the operands times their factors, plus a constant.
    Linear {
        factors: Box<[i64]>,
        operands: Box<[Expr]>,
        constant: i64,
    },
    Apply(Arc<dyn Function>, Box<[Expr]>),
    /// Every comparison: an expression lies in a set.
    Member(Expr, ValueSet),
    Not(Expr),
    All(Box<[Expr]>),
    Any(Box<[Expr]>),
    Holds(Arc<dyn Constraint>, Box<[Expr]>),
}

/// Why an expression cannot be used. Operators cannot fail, so this travels with the result.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    Overflow,
    TooDeep,
    ForeignVariable,
}

impl Kind {
    pub fn operands(&self) -> &[Expr] {
        match self {
            Kind::Constant(_) | Kind::Variable(_) => &[],
            Kind::Member(operand, _) | Kind::Not(operand) => std::slice::from_ref(operand),
            Kind::Linear { operands, .. } | Kind::Apply(_, operands) | Kind::Holds(_, operands) => operands,
            Kind::All(operands) | Kind::Any(operands) => operands,
        }
    }
}

thread_local! {
    /// The size of all that this thread has built, by which a file's growth is limited.
    static OPERATIONS_MADE: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

impl Expr {
    pub(crate) fn operations_made() -> u64 {
        OPERATIONS_MADE.get()
    }

    fn leaf(kind: Kind, bounds: Interval, boolean: bool, owner: u32, fault: Option<Fault>) -> Expr {
        Expr(Arc::new(Node { kind, bounds, boolean, implied: false, condition: None, depth: 0, size: 1, owner, fault }))
    }

    pub(super) fn variable(index: u32, bounds: Interval, boolean: bool, owner: u32) -> Expr {
        Expr::leaf(Kind::Variable(index), bounds, boolean, owner, (!fits(bounds)).then_some(Fault::Overflow))
    }

    pub(super) fn faulty(fault: Fault) -> Expr {
        Expr::leaf(Kind::Constant(0), (0, 0), false, 0, Some(fault))
    }

    /// An operation whose value lies within `bounds`, not yet with its operands' conditions.
    pub(super) fn operation(kind: Kind, bounds: (i128, i128)) -> Expr {
        OPERATIONS_MADE.set(OPERATIONS_MADE.get() + 1 + kind.operands().len() as u64 / 8);
        let (mut depth, mut size, mut owner) = (0, 1u32, 0);
        for Expr(operand) in kind.operands() {
            if let Some(fault) = operand.fault {
                return Expr::faulty(fault);
            }
            if owner != 0 && operand.owner != 0 && operand.owner != owner {
                return Expr::faulty(Fault::ForeignVariable);
            }
            (depth, size, owner) =
                (depth.max(operand.depth + 1), size.saturating_add(operand.size), owner.max(operand.owner));
        }
        let bounds = match (i64::try_from(bounds.0), i64::try_from(bounds.1)) {
            (Ok(low), Ok(high)) if fits((low, high)) => (low, high),
            _ => return Expr::faulty(Fault::Overflow),
        };
        if depth > limit::EXPRESSION_DEPTH {
            return Expr::faulty(Fault::TooDeep);
        }
        let boolean = !matches!(kind, Kind::Linear { .. } | Kind::Apply(..));
        Expr(Arc::new(Node { kind, bounds, boolean, implied: false, condition: None, depth, size, owner, fault: None }))
    }

    /// This value as an integer that is undefined unless all of `conditions` hold.
    pub(crate) fn only_if(self, conditions: impl IntoIterator<Item = Expr>) -> Expr {
        let mut conditions = conditions.into_iter().peekable();
        if conditions.peek().is_none() {
            return self;
        }
        let condition = Expr::all(conditions.chain(self.condition().cloned()));
        if let Some(fault) = condition.fault().or(self.fault()) {
            return Expr::faulty(fault);
        }
        if condition.as_constant() == Some(1) {
            return self;
        }
        let (low, high) = self.bounds();
        let kind = || Kind::Linear { factors: [1].into(), operands: [self.clone()].into(), constant: 0 };
        // Boolean kinds and variables are told apart by their kind alone, so they are wrapped.
        let plain = matches!(self.kind(), Kind::Linear { .. } | Kind::Apply(..) | Kind::Constant(_));
        let inner = if plain { self } else { Expr::operation(kind(), (low.into(), high.into())) };
        Expr(Arc::new(Node { condition: Some(condition), boolean: false, ..Arc::unwrap_or_clone(inner.0) }))
    }

    /// Marks a condition that follows from those it is joined to by `and`. It only helps to prune, so the
    /// counter may pass over it.
    pub(crate) fn implied(self) -> Expr {
        let mark = |part: Expr| Expr(Arc::new(Node { implied: true, ..Arc::unwrap_or_clone(part.0) }));
        Expr::all(self.conjuncts().into_iter().map(mark))
    }

    pub(crate) fn is_implied(&self) -> bool {
        self.0.implied
    }

    /// A number that never has a value.
    pub(crate) fn undefined() -> Expr {
        Expr::from(0).only_if([false.into()])
    }

    /// The same value without its condition.
    pub(crate) fn total(&self) -> Expr {
        match self.condition() {
            None => self.clone(),
            Some(_) => Expr(Arc::new(Node { condition: None, ..Node::clone(&self.0) })),
        }
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub(crate) fn bounds(&self) -> Interval {
        self.0.bounds
    }

    pub(crate) fn is_boolean(&self) -> bool {
        self.0.boolean
    }

    pub(crate) fn condition(&self) -> Option<&Expr> {
        self.0.condition.as_ref()
    }

    /// True where this has a value.
    pub(crate) fn is_defined(&self) -> Expr {
        self.condition().cloned().unwrap_or_else(|| true.into())
    }

    pub(crate) fn size(&self) -> u32 {
        self.0.size
    }

    pub(super) fn fault(&self) -> Option<Fault> {
        self.0.fault
    }

    /// Whether this is sound, and mentions no variable but those of the model with this identity.
    pub(crate) fn is_usable_in(&self, model: u32) -> bool {
        self.0.fault.is_none() && [0, model].contains(&self.0.owner)
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        match *self.0 {
            Node { kind: Kind::Constant(value), condition: None, fault: None, .. } => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_variable(&self) -> Option<usize> {
        match self.kind() {
            Kind::Variable(index) => Some(*index as usize),
            _ => None,
        }
    }

    /// Tells this expression from every other that is alive.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// This expression, or why it cannot be used.
    pub(crate) fn checked(self) -> Result<Expr, Error> {
        self.fault().map_or(Ok(self), |fault| Err(fault.into()))
    }
}

fn fits((low, high): Interval) -> bool {
    -LARGEST_VALUE <= low && high <= LARGEST_VALUE
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        match fault {
            Fault::Overflow => Error::new("this could leave the range of 64-bit integers").with_help(format!(
                "an expression over variables must stay within ±{LARGEST_VALUE}; use smaller domains"
            )),
            Fault::TooDeep => Error::new(format!(
                "this expression is deeper than the limit of {} operations",
                limit::EXPRESSION_DEPTH
            ))
            .with_help("give a part of it a variable of its own"),
            Fault::ForeignVariable => Error::new("an expression uses a variable of another model"),
        }
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Expr {
        Expr::leaf(Kind::Constant(value), (value, value), false, 0, None)
    }
}

impl From<i32> for Expr {
    fn from(value: i32) -> Expr {
        i64::from(value).into()
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Expr {
        let number = value.into();
        Expr::leaf(Kind::Constant(number), (number, number), true, 0, None)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Expr {
        expr.clone()
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Expr({}..{})", self.0.bounds.0, self.0.bounds.1)
    }
}
