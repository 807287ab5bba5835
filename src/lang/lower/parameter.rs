//! `param`, `set` and `read`: where a parameter's value comes from, and who looks at it.

use rustc_hash::FxHashMap;

use super::state::{Lowering, Reader, Replacement};
use crate::data::{Data, Shape};
use crate::diagnostic::{Error, Result};
use crate::lang::program::parameters_named;
use crate::lang::syntax::{Expression, ExpressionKind, Name, Param, StatementKind};
use crate::model::{Parameter, Value};

impl<'p> Lowering<'p> {
    pub(super) fn param(&mut self, param: &'p Param) -> Result<()> {
        let (name, value) = (&param.name, self.parameter_value(param)?);
        let parameters = &mut self.model.parameters;
        let place = *self.parameters.entry(name.span.identity()).or_insert_with(|| {
            parameters.push(Parameter::new(name.span.clone()));
            parameters.len() - 1
        });
        parameters[place].value = value;
        self.scopes.declare(name, self.parameter_meaning(place))
    }

    fn parameter_value(&mut self, param: &'p Param) -> Result<Value> {
        let Param { name, shape, default } = param;
        let replacement = self.options.replacements.get(&name.span.identity()).cloned();
        let replacement = replacement.or(default.as_ref().map(Replacement::Expression)).ok_or_else(|| {
            Error::new(format!("the parameter `{}` has no value", name.text()))
                .labelled(&name.span, "it has no default")
                .with_help(shape.as_ref().unwrap_or(&Shape::Any).advice(name.text()))
        })?;
        self.shaped(replacement, param)
    }

    fn shaped(&mut self, replacement: Replacement<'p>, param: &'p Param) -> Result<Value> {
        let Param { name, shape, default } = param;
        match replacement {
            Replacement::Data(data) => {
                let shape = shape.clone().unwrap_or_else(|| self.shape_of(default.as_ref()));
                self.data_value(&data, &shape, name.text())
            }
            Replacement::Value(value) => (shape.as_ref().unwrap_or(&Shape::Any).conform(value))
                .map_err(|error| error.followed_by(&format!(", for the parameter `{}`", name.text())).at(&name.span)),
            Replacement::Expression(expression) => {
                let evaluated = self.replacement(expression)?;
                self.shaped(evaluated, param)
            }
        }
    }

    /// The default may lean on what the data replaces, and so fail.
    fn shape_of(&mut self, default: Option<&'p Expression>) -> Shape {
        let value =
            default.map(|default| self.read_as(Reader::Aside, |this| this.attempt(|this| this.constant(default))));
        if let Some(Ok(value)) = value { Shape::of(&value) } else { Shape::Any }
    }

    /// A lone `read` stays data until it meets its parameter's shape.
    fn replacement(&mut self, expression: &'p Expression) -> Result<Replacement<'p>> {
        match &expression.kind {
            ExpressionKind::Call(name, arguments) if self.is_read(name) => {
                self.read(name, arguments).map(Replacement::Data).map_err(|error| error.at(&expression.span))
            }
            _ => self.constant(expression).map(Replacement::Value),
        }
    }

    /// Whether a call is the language's own `read`, which any function of that name hides.
    pub(super) fn is_read(&self, name: &Name) -> bool {
        name.text() == "read" && self.registry.get("read").is_none() && self.scopes.find(name.symbol, true).is_none()
    }

    pub(super) fn read(&mut self, name: &Name, arguments: &'p [Expression]) -> Result<Data> {
        let [path] = arguments else { return Err(Error::new("`read` takes one argument, a file's path")) };
        match self.evaluate(path)? {
            Value::Text(text) => self.program.data(&name.span, &text),
            other => Err(other.mismatch("a path in quotes").at(&path.span)),
        }
    }

    pub(super) fn data_value(&mut self, data: &Data, shape: &Shape, name: &str) -> Result<Value> {
        let value = data.value(shape, name, &mut self.remarks)?;
        std::mem::take(&mut self.remarks.warnings).into_iter().for_each(|warning| self.warn(warning));
        self.spend(value.weight()).and(Ok(value))
    }

    /// Notes who reads a parameter, and whether more than one entry of it.
    pub(super) fn note_reading(&mut self, place: usize, whole: bool) {
        let parameter = &mut self.model.parameters[place];
        match self.reader {
            Reader::Rules => (parameter.read_by_rules, parameter.read_whole) = (true, parameter.read_whole || whole),
            Reader::Require => parameter.checked = true,
            Reader::Show => parameter.shown = true,
            Reader::Say | Reader::Aside => {}
        }
    }

    /// Works out a file's `set` lines before any file runs, in a scope that holds only those of
    /// its earlier constants that need nothing from elsewhere. Outer files come first, and win.
    pub(super) fn apply_sets(&mut self, file: usize) -> Result<()> {
        let (program, contents) = (self.program, &self.program.files[file]);
        let Some(last) =
            contents.statements.iter().rposition(|statement| matches!(statement.kind, StatementKind::Set(..)))
        else {
            return Ok(());
        };
        let offered = program.parameters(contents.uses.iter().map(|&(_, used)| used));
        let outer = self.scopes.enter_file(program.files.len() + file);
        let mut seen = FxHashMap::default();
        for statement in &contents.statements[..=last] {
            match &statement.kind {
                StatementKind::Set(name, expression) => self.recovering(statement, |this| {
                    if let Some(first) = seen.insert(name.symbol, &name.span) {
                        return Err(Error::new(format!("`{}` is set twice", name.text()))
                            .at(&name.span)
                            .labelled(first, "first set here"));
                    }
                    let targets = parameters_named(&offered, name.text()).map_err(|error| error.at(&name.span))?;
                    let replacement = this.replacement(expression)?;
                    for target in targets {
                        this.options.replacements.entry(target.span.identity()).or_insert_with(|| replacement.clone());
                    }
                    Ok(())
                })?,
                StatementKind::Param(_)
                | StatementKind::Let { .. }
                | StatementKind::Def(_)
                | StatementKind::Enum(..)
                | StatementKind::EnumOf(..) => _ = self.attempt(|this| this.statement(statement)),
                _ => {}
            }
        }
        self.scopes.release(outer);
        Ok(())
    }
}
