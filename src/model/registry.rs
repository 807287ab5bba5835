//! The functions that a `.csp` file can call.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::arguments::Arguments;
use super::constraint::Constraint;
use super::expr::Expr;
use super::value::Value;
use crate::diagnostic::{Error, Result, text};

type Body = dyn Fn(&Arguments<'_>) -> Result<Value> + Send + Sync;

/// The headings of `csp list`, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    Core,
    Global,
    Planning,
    Geometry,
    Graph,
    Text,
    YourOwn,
}

impl Group {
    fn name(self) -> &'static str {
        match self {
            Group::Core => "Core",
            Group::Global => "Global",
            Group::Planning => "Planning",
            Group::Geometry => "Geometry",
            Group::Graph => "Graph",
            Group::Text => "Text",
            Group::YourOwn => "Your own",
        }
    }
}

/// One function of a registry.
#[derive(Clone)]
pub(crate) struct Definition {
    /// Such as `table(xs, tuples)`.
    pub signature: String,
    pub summary: String,
    group: Group,
    /// The least and most arguments.
    arity: (usize, usize),
    body: Arc<Body>,
}

/// How a function of a [`Registry`] is described to people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Synopsis<'a> {
    /// Its name and parameters, such as `table(xs, tuples)`.
    pub signature: &'a str,
    /// What it gives.
    pub summary: &'a str,
    /// The heading that it stands under, such as `Geometry`.
    pub group: &'a str,
}

/// The functions that a `.csp` file can call: the library, and any of your own.
///
/// ```
/// use csp::{Loader, Registry, Solver};
///
/// let mut registry = Registry::standard();
/// registry.constraint("palindrome", "the list reads the same backwards", |values: &[i64]| {
///     values.iter().eq(values.iter().rev())
/// });
/// let model = Loader::new(&registry).text("var x[1..5] in 0..9; palindrome(x)")?;
/// assert_eq!(Solver::new(&model).count()?.to_string(), "1000");
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone)]
pub struct Registry {
    definitions: BTreeMap<String, Definition>,
    /// The heading under which new definitions are listed.
    pub(crate) group: Group,
}

impl Registry {
    pub(crate) fn empty() -> Registry {
        Registry { definitions: BTreeMap::new(), group: Group::Core }
    }

    /// Adds a constraint on one list. A file may also pass it an array or several values.
    pub fn constraint(&mut self, name: &str, summary: &str, constraint: impl Constraint) -> &mut Registry {
        let constraint: Arc<dyn Constraint> = Arc::new(constraint);
        self.define(&format!("{name}(xs...)"), summary, move |arguments| {
            Ok(Expr::holds_shared(Arc::clone(&constraint), arguments.list(0)?))
        })
    }

    /// Adds a function that builds an expression from its arguments, replacing any of that name.
    ///
    /// The signature names the function and its parameters: `at_most(xs, value, times)`. Calls
    /// with another number of arguments are refused. A last parameter that ends in `?` may be left
    /// out, and a lone one that ends in `...` is a list that may be written as several values.
    pub fn define(
        &mut self,
        signature: &str,
        summary: &str,
        build: impl Fn(&Arguments<'_>) -> Result<Expr> + Send + Sync + 'static,
    ) -> &mut Registry {
        self.define_value(signature, summary, move |arguments| {
            Value::computed(build(arguments)?, None, arguments.are_constant())
        })
    }

    /// Adds a function whose result may be any value, such as a list.
    pub(crate) fn define_value(
        &mut self,
        signature: &str,
        summary: &str,
        body: impl Fn(&Arguments<'_>) -> Result<Value> + Send + Sync + 'static,
    ) -> &mut Registry {
        let (name, parameters) = signature.split_once('(').unwrap_or((signature, ""));
        let count = parameters.trim_end_matches(')').split(',').filter(|name| !name.trim().is_empty()).count();
        let arity = match count {
            1 if parameters.contains("...") => (1, usize::MAX),
            _ => (count.saturating_sub(parameters.matches('?').count()), count),
        };
        let (signature, summary) = (signature.to_owned(), summary.to_owned());
        let definition = Definition { signature, summary, group: self.group, arity, body: Arc::new(body) };
        self.definitions.insert(name.trim().to_owned(), definition);
        self
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Definition> {
        self.definitions.get(name)
    }

    /// Describes each function, in the order of `csp list`.
    pub fn synopses(&self) -> impl Iterator<Item = Synopsis<'_>> {
        let mut all: Vec<&Definition> = self.definitions.values().collect();
        all.sort_by_key(|definition| definition.group);
        all.into_iter().map(|own| Synopsis {
            signature: &own.signature,
            summary: &own.summary,
            group: own.group.name(),
        })
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&str, &Definition)> {
        self.definitions.iter().map(|(name, definition)| (name.as_str(), definition))
    }
}

impl Definition {
    pub fn call(&self, values: &[Value]) -> Result<Value> {
        let (least, most) = self.arity;
        if !(least..=most).contains(&values.len()) {
            let expected = text::counted(if values.len() < least { least } else { most }, "argument");
            return Err(Error::new(format!("`{}` takes {expected}, not {}", self.signature, values.len())));
        }
        (self.body)(&Arguments { values, spread: most == usize::MAX && values.len() > 1 })?.within_limits()
    }
}
