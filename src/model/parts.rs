//! The things that a model is made of, besides expressions.

use std::sync::Arc;

use num_bigint::BigUint;

use super::array::{Axis, entry_name, indices_at};
use super::expr::Expr;
use super::set::ValueSet;
use super::value::Value;
use crate::diagnostic::Span;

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
        match &self.value {
            Value::Array(array) => &array.items,
            single => std::slice::from_ref(single),
        }
    }

    pub fn indices(&self, variable: usize) -> Vec<Value> {
        indices_at(&self.axes, variable - self.first)
    }

    pub fn name_of(&self, variable: usize) -> String {
        entry_name(&self.name, &self.indices(variable))
    }
}

/// A name for some constraints, by which conflicts and hints refer to them.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    /// The name given with `rule`; else the rule is known by its text.
    pub name: Option<String>,
    /// The loop values of an unnamed rule, such as `i = 3`.
    pub loop_values: String,
    pub span: Option<Span>,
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

/// A condition that every solution meets.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    pub condition: Expr,
    pub rule: usize,
}

/// One entry of a `given`, whether or not a clue is supplied for it.
#[derive(Clone, Debug)]
pub(crate) struct Clue {
    /// The left side: a term, or a constant that may be `blank`.
    pub subject: Value,
    /// The right side; `blank` if there is no clue.
    pub value: Value,
    /// The parameter that the value comes from, and the entry's place in it.
    pub origin: Option<(usize, usize)>,
    pub statement: Arc<Given>,
    /// The entry's place in the statement's left side, if that is an array.
    pub place: Option<usize>,
    /// Where the value was written.
    pub span: Span,
}

/// One run of a `given` statement.
#[derive(Debug)]
pub(crate) struct Given {
    pub subject: Span,
    pub axes: Vec<Axis>,
    pub loop_values: String,
}

impl Clue {
    pub fn is_supplied(&self) -> bool {
        !self.value.is_blank()
    }

    /// The left side, if it is just a variable.
    pub fn variable(&self) -> Option<usize> {
        if let Value::Term(term, _) = &self.subject { term.as_variable() } else { None }
    }

    /// The variable and its value, if the clue gives one outright.
    pub fn placement(&self) -> Option<(usize, i64)> {
        self.variable().zip(self.value.code())
    }

    /// What the clue would say with this value.
    pub fn condition_for(&self, value: &Value) -> Expr {
        match (self.subject.scalar(), value.code(), &self.subject, value) {
            (Ok(subject), Some(code), ..) => subject.equals(code),
            (_, _, Value::Text(one), Value::Text(other)) => (one == other).into(),
            _ => false.into(),
        }
    }

    pub fn condition(&self) -> Expr {
        self.condition_for(&self.value)
    }
}

/// A `param` and what became of it.
#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: Span,
    pub value: Value,
    /// A `given` reads it, whole or by constant index.
    pub given: bool,
    /// Its values shape the rules.
    pub read_by_rules: bool,
    /// Its shape sizes the puzzle.
    pub sizes_rules: bool,
    /// A `require` looks at its values.
    pub checked: bool,
    /// The lengths of an array that it is given whole to.
    pub given_shape: Option<Vec<usize>>,
    /// `--set` replaced it.
    pub replaced: bool,
    /// Whether its name, in a `set` of a file that uses the main one, refers to it.
    pub outermost: bool,
}

impl Parameter {
    pub fn new(name: Span) -> Parameter {
        Parameter {
            name,
            value: Value::Blank,
            given: false,
            read_by_rules: false,
            sizes_rules: false,
            checked: false,
            given_shape: None,
            replaced: false,
            outermost: false,
        }
    }

    /// Whether its values can be swapped without compiling again.
    pub fn holds_clues(&self) -> bool {
        self.given && !self.read_by_rules
    }
}

/// The expression to make as small or as large as possible.
#[derive(Clone, Debug)]
pub(crate) struct Objective {
    pub expr: Expr,
    pub maximize: bool,
}

/// An `expect` line.
#[derive(Clone, Debug)]
pub(crate) enum Expectation {
    Solutions(BigUint),
    Optimum(i64),
}

/// A `show` line.
#[derive(Clone, Debug)]
pub(crate) struct Show {
    pub value: Value,
    pub span: Span,
    pub options: Vec<ShowOption>,
    /// Which file of the program it stands in.
    pub file: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct ShowOption {
    pub name: Span,
    pub value: Value,
    pub span: Span,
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
