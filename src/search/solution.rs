//! A solution, and reading it.

use std::fmt;
use std::ops::Index;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

use crate::diagnostic::{Error, Result, text};
use crate::model::{Constant, Declaration, Evaluator, Expr, Model};

/// A value for every variable of a model.
///
/// It is serialised as a map from the name of each visible variable to its value.
#[derive(Clone)]
pub struct Solution {
    pub(crate) model: Arc<Model>,
    pub(crate) values: Vec<i64>,
}

impl Solution {
    /// The last look at what a search found: the rules' own meaning has the final word.
    pub(crate) fn verified(model: &Arc<Model>, values: Vec<i64>, conditions: &[Expr]) -> Result<Solution> {
        model.verify(&values, conditions)?;
        Ok(Solution { model: Arc::clone(model), values })
    }

    /// The variable or array of this name, as any type that fits it.
    ///
    /// A number fits an integer type that can hold it, and a Boolean fits `bool`. An enum's value fits
    /// `String`, or an enum of yours with the same names. An array fits a `Vec` for each axis.
    ///
    /// ```
    /// use csp::{Loader, Registry, Solver};
    ///
    /// #[derive(Debug, PartialEq, serde::Deserialize)]
    /// enum Colour { Red, Green }
    ///
    /// let source = "enum Colour { Red, Green }; var door in Colour; var size[1..2] in 1..2
    ///     door != Red and size[1] > size[2]";
    /// let model = Loader::new(&Registry::standard()).text(source)?;
    /// let solution = Solver::new(&model).solve()?.expect("a solution");
    /// assert_eq!(solution.get::<Colour>("door")?, Colour::Green);
    /// assert_eq!(solution.get::<Vec<u8>>("size")?, [2, 1]);
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let declarations = &self.model.declarations;
        let declaration = declarations.iter().rfind(|declaration| declaration.name == name).ok_or_else(|| {
            let help = text::suggestion(name, declarations.iter().map(|declaration| declaration.name.as_str()));
            Error::new(format!("there is no variable `{name}`")).with_any_help(help)
        })?;
        serde_json::to_value(self.constant(declaration))
            .and_then(serde_json::from_value)
            .map_err(|cause| Error::new(format!("`{name}` does not fit the type asked for: {cause}")))
    }

    /// The value of any expression of the model, or `None` where it is undefined or
    /// mentions a variable that the model did not have.
    pub fn value(&self, expr: &Expr) -> Option<i64> {
        let is_known = expr.variables().last().is_none_or(|&last| last < self.values.len());
        if is_known && expr.is_usable_in(self.model.identity()) {
            Evaluator::default().value(expr, &self.values)
        } else {
            None
        }
    }

    /// The value of the model's objective, if it has one. Of several, this is the most important.
    pub fn objective(&self) -> Option<i64> {
        Evaluator::default().value(&self.model.objective()?.expr, &self.values)
    }

    /// The value of each objective, the most important first.
    pub fn objectives(&self) -> Vec<i64> {
        let mut evaluator = Evaluator::default();
        self.model.objectives.iter().map(|objective| evaluator.total(&objective.expr, &self.values)).collect()
    }

    /// Each visible variable by name.
    pub(crate) fn visible(&self) -> Constant {
        let named = Solution::keys(&self.model).into_iter();
        Constant::Record(named.map(|(key, declaration)| (key, self.constant(declaration))).collect())
    }

    /// The key of each visible variable: its name, with a `'` for each later file that took the name over.
    pub(crate) fn keys(model: &Model) -> Vec<(String, &Declaration)> {
        let mut keys: Vec<_> = model.visible_declarations().map(|own| (own.name.clone(), own)).collect();
        let mut taken = FxHashSet::default();
        for (key, _) in keys.iter_mut().rev() {
            while !taken.insert(key.clone()) {
                key.push('\'');
            }
        }
        keys
    }

    fn constant(&self, declaration: &Declaration) -> Constant {
        let entries = declaration.terms().iter().zip(&self.values[declaration.first..]);
        Constant::nested(&declaration.axes, &mut entries.map(|(term, &value)| Constant::of(&term.with_number(value))))
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.visible().serialize(serializer)
    }
}

impl PartialEq for Solution {
    fn eq(&self, other: &Solution) -> bool {
        self.model.identity() == other.model.identity()
            && self.values == other.values
            && self.objectives() == other.objectives()
    }
}

impl Eq for Solution {}

impl fmt::Debug for Solution {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Solution").field(&self.visible()).finish()
    }
}

// A solution only reads its model, so a panic cannot leave it half changed.
impl UnwindSafe for Solution {}
impl RefUnwindSafe for Solution {}

/// The value of a variable.
///
/// # Panics
///
/// If the expression is not a variable of the model; [`Solution::value`] takes any expression.
impl Index<&Expr> for Solution {
    type Output = i64;

    fn index(&self, variable: &Expr) -> &i64 {
        match variable.as_variable() {
            Some(number) if variable.is_usable_in(self.model.identity()) => &self.values[number],
            _ => panic!("the index is not a variable of this model"),
        }
    }
}
