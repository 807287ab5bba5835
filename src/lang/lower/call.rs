//! Calls: of a `def`, of the library, of an enum, and of `read`.

use smallvec::{SmallVec, smallvec};

use super::loops::Aggregate;
use super::scope::{Meaning, View};
use super::state::{Lowering, Reader};
use crate::data::Shape;
use crate::diagnostic::{Error, Result, Span, limit, text};
use crate::lang::syntax::{Def, Expression, ExpressionKind, Name, StatementKind, foreign_function};
use crate::model::{Definition, Enumeration, Expr, Value};

/// Library functions that look only at their argument's shape.
const SHAPE_FUNCTIONS: [&str; 5] = ["height", "width", "length", "cells", "indices"];

type Values = SmallVec<[Value; 4]>;

impl<'p> Lowering<'p> {
    pub(super) fn call(&mut self, name: &'p Name, arguments: &'p [Expression], span: &Span) -> Result<Value> {
        let (def, view) = match (self.scopes.find(name.symbol, true), self.program.wording) {
            (Some(&Meaning::Function(def, view)), _) => (def, view),
            (_, Some(library)) if self.reader == Reader::Say => match self.function_in(library, name.text())? {
                Some(function) => function,
                None => return self.call_library(name, arguments),
            },
            _ => return self.call_library(name, arguments),
        };
        if def.function.parameters.len() != arguments.len() {
            let expected = text::counted(def.function.parameters.len(), "argument");
            return Err(Error::new(format!("`{}` takes {expected}, not {}", name.text(), arguments.len()))
                .at(span)
                .labelled(&def.name.span, "defined here"));
        }
        let values = self.arguments(arguments)?;
        self.apply(def, view, values, span)
    }

    /// Calls a function of a file that need not be in scope.
    pub(super) fn call_in(&mut self, file: usize, name: &str, values: &[Value], span: &Span) -> Result<Value> {
        let (def, view) =
            self.function_in(file, name)?.ok_or_else(|| Error::new(format!("unknown function `{name}`")))?;
        self.apply(def, view, values.into(), span)
    }

    fn function_in(&mut self, file: usize, name: &str) -> Result<Option<(&'p Def, View)>> {
        self.file(file)?;
        let symbol = self.program.files[file].statements.iter().find_map(|statement| match &statement.kind {
            StatementKind::Def(def) if def.name.text() == name => Some(def.name.symbol),
            _ => None,
        });
        let outer = self.scopes.enter_file(file);
        let meaning = symbol.and_then(|symbol| self.scopes.find(symbol, true).cloned());
        self.scopes.release(outer);
        Ok(if let Some(Meaning::Function(def, view)) = meaning { Some((def, view)) } else { None })
    }

    pub(super) fn apply(&mut self, def: &'p Def, view: View, values: Values, span: &Span) -> Result<Value> {
        let name = &def.name;
        if self.calls == limit::RECURSION {
            return Err(Error::new(format!(
                "`{}` calls go deeper than the limit of {}",
                name.text(),
                limit::RECURSION
            ))
            .with_help("a recursion must end on a constant condition, as in `if n == 0 then … else …`"));
        }
        let (outer, outermost) = (self.scopes.enter(view), self.calls == 0);
        self.calls += 1;
        let bound =
            def.function.parameters.iter().zip(values).try_for_each(|(pattern, value)| self.bind(pattern, value));
        let value = bound.and_then(|()| self.evaluate(&def.function.body));
        let value = value.map_err(|error| if outermost { error.labelled(span, "in this call") } else { error })?;
        self.calls -= 1;
        self.scopes.release(outer);
        Ok(value)
    }

    fn arguments(&mut self, arguments: &'p [Expression]) -> Result<Values> {
        let mut values = Values::new();
        for argument in arguments {
            values.push(self.evaluate(argument)?);
        }
        Ok(values)
    }

    fn library_function(&mut self, name: &Name) -> Option<&'p Definition> {
        *self.library.entry(name.symbol).or_insert_with(|| self.registry.get(name.text()))
    }

    fn call_library(&mut self, name: &'p Name, arguments: &'p [Expression]) -> Result<Value> {
        let Some(definition) = self.library_function(name) else { return self.call_other(name, arguments) };
        let values = match (arguments, Aggregate::named(name.text())) {
            ([Expression { kind: ExpressionKind::Comprehension(item, loops), span }], aggregate @ Some(_)) => {
                smallvec![self.comprehension(item, loops, aggregate).map_err(|error| error.at(span))?]
            }
            _ => match self.parameter_measured(name, arguments) {
                Some(value) => smallvec![value],
                None => self.arguments(arguments)?,
            },
        };
        let operations = Expr::operations_made();
        let result = definition.call(&values).map_err(|mut error| {
            match error.take_argument().and_then(|place| arguments.get(place)) {
                Some(argument) => error.at(&argument.span),
                None => error,
            }
        })?;
        self.note_operations(Expr::operations_made() - operations);
        // A function that makes a number of a list walks the list; one that picks from it does not.
        let walks = !result.is_collection() && !SHAPE_FUNCTIONS.contains(&name.text()) && name.text() != "get";
        let walked: usize = if walks { values.iter().map(Value::written_weight).sum() } else { 0 };
        self.spend(2 * result.weight() + walked).and(Ok(result))
    }

    fn call_other(&mut self, name: &'p Name, arguments: &'p [Expression]) -> Result<Value> {
        let help = match (self.scopes.find(name.symbol, false), arguments) {
            (Some(Meaning::Enum(_, enumeration)), [argument]) => {
                let enumeration = enumeration.clone();
                let members = self.evaluate_as(argument, |names| members(&enumeration, names))?;
                return self.spend(members.weight()).and(Ok(members));
            }
            _ if self.is_read(name) => {
                let data = self.read(name, arguments)?;
                return self.data_value(&data, &Shape::Any, "");
            }
            _ if self.is_random(name) => return self.call_random(name, arguments),
            (Some(Meaning::Pending(_)), _) => return Err(self.pending(&name.span)),
            (Some(_), _) => format!("to index it, write `{}[…]`", name.text()),
            (None, _) => {
                let known = self.registry.definitions().map(|(name, _)| name).chain(self.scopes.names(true));
                (foreign_function(name.text()).or_else(|| text::suggestion(name.text(), known)))
                    .unwrap_or("`csp list` names the library's functions".into())
            }
        };
        self.met_unknown_name = true;
        Err(Error::new(format!("unknown function `{}`", name.text()))
            .labelled(&name.span, "not defined")
            .with_help(help))
    }

    /// The value of a parameter that a call only takes the shape of.
    fn parameter_measured(&mut self, name: &Name, arguments: &[Expression]) -> Option<Value> {
        let [argument] = arguments else { return None };
        let ExpressionKind::Name(symbol) = argument.kind else { return None };
        let place = match SHAPE_FUNCTIONS.contains(&name.text()).then(|| self.scopes.find(symbol, false))?? {
            Meaning::Parameter(place) => *place,
            Meaning::Pending(shape) => return shape.clone(),
            _ => return None,
        };
        let parameter = &mut self.model.parameters[place];
        parameter.sizes_rules |= self.reader == Reader::Rules;
        Some(parameter.value.clone())
    }
}

/// The value of an enum that has this name, or those of a list of names.
fn members(enumeration: &Enumeration, names: &Value) -> Result<Value> {
    match names {
        _ if !names.is_constant() => Err(Error::new("expected a constant name, but this depends on a variable")),
        Value::Array(_) => names.map_entries(&mut |name| enumeration.member(name)),
        _ => enumeration.member(names),
    }
}
