//! The things that a model is made of, besides expressions.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use super::array::{entry_name, indices_at};
use super::expr::Expr;
use super::set::ValueSet;
use super::value::{Axis, Row, Value};
use crate::diagnostic::{Result, Span};

/// One `var`: a variable or an array of them, numbered row by row from `first`.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub name: String,
    pub axes: Vec<Axis>,
    pub domain: ValueSet,
    pub hidden: bool,
    pub first: usize,
    /// The variable as a term, or an array of terms.
    pub value: Value,
}

impl Declaration {
    pub fn terms(&self) -> &[Value] {
        self.value.one_or_several()
    }

    /// Whether it has rows and columns that are known by their numbers.
    pub fn is_grid(&self) -> bool {
        self.axes.len() == 2 && self.axes.iter().all(|axis| axis.enumeration.is_none())
    }

    pub fn indices(&self, variable: usize) -> Vec<Value> {
        indices_at(&self.axes, variable - self.first)
    }

    pub fn name_of(&self, variable: usize) -> String {
        entry_name(&self.name, &self.indices(variable))
    }
}

/// A name for some constraints, by which conflicts and hints refer to them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rule {
    /// The name given with `rule`; else the rule is known by its text.
    pub name: Option<String>,
    /// The loop values of an unnamed rule, such as `i = 3`.
    pub loop_values: String,
    pub span: Option<Span>,
    /// The rows of data that the loops around it were at.
    pub rows: Vec<Row>,
}

impl Rule {
    pub fn text(&self) -> String {
        match (&self.name, &self.span) {
            (Some(name), _) => name.clone(),
            (None, Some(span)) if self.loop_values.is_empty() => span.summary(),
            (None, Some(span)) => format!("{} for {}", span.summary(), self.loop_values),
            (None, None) => "a constraint".to_owned(),
        }
    }
}

/// A rule or a clue, by its place in the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Premise {
    Rule(usize),
    Clue(usize),
}

/// A condition that every solution meets.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    pub condition: Expr,
    pub rule: usize,
}

/// The expression to make as small or as large as possible.
#[derive(Clone, Debug)]
pub(crate) struct Objective {
    pub expr: Expr,
    pub maximize: bool,
}

impl Objective {
    /// As something to make small.
    pub fn cost(&self) -> Expr {
        if self.maximize { -&self.expr } else { self.expr.clone() }
    }
}

/// A `prefer` line: a condition that a solution may break, at a cost.
#[derive(Clone, Debug)]
pub(crate) struct Wish {
    pub rule: usize,
    pub condition: Expr,
    pub cost: i64,
}

/// An `expect` line.
#[derive(Clone, Debug)]
pub(crate) enum Expectation {
    Solutions(BigUint),
    /// A value for each objective.
    Optimum(Vec<i64>),
}

/// A `show` line.
#[derive(Clone, Debug)]
pub(crate) struct Show {
    pub value: Value,
    pub span: Span,
    pub options: Vec<ShowOption>,
    /// Which file of the program it stands in.
    pub file: usize,
    /// It can be worked out only from a solution, and is blank until then.
    pub deferred: bool,
}

/// Works out a model's `show` lines again, from the values of a solution.
#[derive(Clone)]
pub(crate) struct Replay(pub Arc<ShowsFor>);

type ShowsFor = dyn Fn(&[i64]) -> Result<Vec<Show>> + Send + Sync;

impl fmt::Debug for Replay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Replay")
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ShowOption {
    pub name: Span,
    pub value: Value,
    pub span: Span,
    /// What the drawing library makes of it.
    pub shapes: Option<Value>,
}

impl ShowOption {
    /// The options that `puzzles/lib/drawing.csp` turns into shapes, each with a `def NAME_option(board, value)`.
    pub const IN_LIBRARY: [&str; 4] = ["walls", "signs", "thermometers", "arrows"];
}

/// A model's own advice on how to branch, as FlatZinc gives it.
#[derive(Clone, Debug)]
pub(crate) struct Phase<Variable> {
    pub variables: Vec<Variable>,
    pub order: VariableOrder,
    pub values: ValueOrder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VariableOrder {
    Listed,
    FewestValues,
    MostValues,
    LeastMin,
    GreatestMax,
    MostFailures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueOrder {
    Least,
    Greatest,
    Median,
    Random,
    LowerHalf,
    UpperHalf,
}
