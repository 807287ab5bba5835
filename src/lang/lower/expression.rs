//! Evaluates expressions.

use std::sync::Arc;

use smallvec::SmallVec;

use super::index::{self, Subscript};
use super::operator;
use super::scope::Meaning;
use super::state::Lowering;
use crate::diagnostic::{Error, Result, Span, text};
use crate::lang::syntax::{Expression, ExpressionKind, Operator, Symbol, foreign_name};
use crate::model::{Array, Record, Value, with_stack};

impl<'p> Lowering<'p> {
    pub(super) fn evaluate(&mut self, expression: &'p Expression) -> Result<Value> {
        self.spend(1)
            .and_then(|()| match &expression.kind {
                ExpressionKind::Literal(value) => Ok(value.clone()),
                ExpressionKind::Name(symbol) => self.value_of(*symbol, &expression.span),
                kind if may_be_costly(kind) => {
                    with_stack(|| self.memoized(expression, |this| this.compound(expression)))
                }
                _ => with_stack(|| self.compound(expression)),
            })
            .map_err(|error| error.at(&expression.span))
    }

    /// Evaluates and converts, pointing any complaint at the expression.
    pub(super) fn evaluate_as<T>(
        &mut self,
        expression: &'p Expression,
        convert: impl FnOnce(&Value) -> Result<T>,
    ) -> Result<T> {
        convert(&self.evaluate(expression)?).map_err(|error| error.at(&expression.span))
    }

    pub(super) fn constant(&mut self, expression: &'p Expression) -> Result<Value> {
        self.evaluate_as(expression, |value| match value.is_constant() {
            true => Ok(value.clone()),
            false => Err(Error::new("expected a constant, but this depends on a variable")),
        })
    }

    fn evaluate_all(&mut self, expressions: &'p [Expression]) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.evaluate(expression)?);
        }
        Ok(values)
    }

    pub(super) fn subscripts(&mut self, written: &'p [Option<Expression>]) -> Result<SmallVec<[Subscript<'p>; 2]>> {
        let mut subscripts = SmallVec::new();
        for subscript in written {
            subscripts.push(match subscript {
                Some(index) => Some((self.evaluate(index)?, &index.span)),
                None => None,
            });
        }
        Ok(subscripts)
    }

    fn compound(&mut self, expression: &'p Expression) -> Result<Value> {
        match &expression.kind {
            ExpressionKind::Literal(_) | ExpressionKind::Name(_) => self.evaluate(expression),
            ExpressionKind::Generating => Ok(Value::Boolean(self.options.generating)),
            ExpressionKind::Tuple(items) => Value::tuple(self.evaluate_all(items)?).within_limits(),
            ExpressionKind::List(items) => {
                let mut list = Array::list(self.evaluate_all(items)?);
                list.spans = items.iter().map(|item| item.span.clone()).collect();
                Value::from(list).within_limits()
            }
            ExpressionKind::Record(names, fields) => {
                Value::from(Record::new(Arc::clone(names), self.evaluate_all(fields)?, None)).within_limits()
            }
            ExpressionKind::Template(template) => self.shown_text(template),
            ExpressionKind::Comprehension(item, loops) => self.comprehension(item, loops, None),
            ExpressionKind::Call(name, arguments) => self.call(name, arguments, &expression.span),
            ExpressionKind::Index(base, subscripts) => self.indexed(base, subscripts, None),
            ExpressionKind::Field(record, name) => match &record.kind {
                ExpressionKind::Index(base, subscripts) => self.indexed(base, subscripts, Some(name)),
                _ => {
                    let field = index::field(&self.evaluate(record)?, name)?;
                    self.spend(field.weight()).and(Ok(field))
                }
            },
            ExpressionKind::Not(operand) => {
                let negation = self.evaluate_as(operand, operator::not)?;
                self.spend(negation.weight() - 1).and(Ok(negation))
            }
            ExpressionKind::Negate(operand) => self.evaluate_as(operand, operator::negate),
            ExpressionKind::Chain(first, rest) => self.chain(first, rest),
            ExpressionKind::Choice(branches, otherwise) => self.choice(branches, otherwise),
        }
    }

    /// `base[subscripts]`, or a field of that.
    fn indexed(
        &mut self,
        base: &'p Expression,
        subscripts: &'p [Option<Expression>],
        field: Option<&Span>,
    ) -> Result<Value> {
        let meaning = if let ExpressionKind::Name(symbol) = base.kind { self.scopes.find(symbol, false) } else { None };
        let (whole, parameter) = match meaning {
            Some(&Meaning::Parameter(place)) => (self.model.parameters[place].value.clone(), Some(place)),
            Some(Meaning::Value(value)) if self.observer.is_none() => (value.clone(), None),
            _ => (self.evaluate(base)?, None),
        };
        let subscripts = self.subscripts(subscripts)?;
        let is_plain = subscripts.iter().all(|own| own.as_ref().is_some_and(|(index, _)| !index.is_collection()));
        let is_constant = subscripts.iter().flatten().all(|(index, _)| index.is_constant());
        let part = match field {
            None => index::index(&whole, &base.span, &subscripts)?,
            Some(name) if is_constant => index::field(&index::index(&whole, &base.span, &subscripts)?, name)?,
            // A variable cannot choose a record with text in it, but it can choose from one column.
            Some(name) => index::index(&index::field(&whole, name)?, &base.span, &subscripts)?,
        };
        if let Some(place) = parameter {
            self.note_reading(place, !is_constant || part.is_collection());
        }
        self.spend(if is_plain { 0 } else { 2 * part.weight() }).and(Ok(part))
    }

    fn value_of(&mut self, symbol: Symbol, span: &Span) -> Result<Value> {
        match self.scopes.find(symbol, false) {
            Some(Meaning::Value(value) | Meaning::Enum(value, _)) => match &mut self.observer {
                None => Ok(value.clone()),
                Some(observer) => observer.constant(value),
            },
            Some(Meaning::Postponed(table)) => self.read_table(&table.clone()),
            Some(&Meaning::Parameter(place)) => {
                self.note_reading(place, true);
                Ok(self.model.parameters[place].value.clone())
            }
            Some(Meaning::Pending(_)) => Err(self.pending(span)),
            _ if span.text() == "bool" => Ok(Value::list([false, true].map(Value::Boolean))),
            _ if span.text() == "hinting" => Ok(Value::Boolean(self.is_hinting())),
            _ => Err(self.unknown_name(symbol, span)),
        }
    }

    #[cold]
    fn unknown_name(&mut self, symbol: Symbol, span: &Span) -> Error {
        self.met_unknown_name = true;
        let name = span.text();
        let is_function = self.registry.get(name).is_some() || self.scopes.find(symbol, true).is_some();
        let help = foreign_name(name)
            .or_else(|| text::suggestion(name, self.scopes.names(false).chain(["true", "false", "blank", "bool"])))
            .or_else(|| is_function.then(|| format!("`{name}` is a function: call it as `{name}(…)`")));
        let rule = match self.is_drafting() {
            true => "a `set` sees only the library and its own file's earlier constants",
            false => "a name is declared with `var`, `param` or `let` before it is used",
        };
        Error::new(format!("unknown name `{name}`"))
            .labelled(span, "not declared")
            .with_help(help.unwrap_or(rule.into()))
    }

    fn choice(&mut self, branches: &'p [(Expression, Expression)], otherwise: &'p Expression) -> Result<Value> {
        let mut open = Vec::new();
        let mut last = otherwise;
        for (condition, branch) in branches {
            match self.truth(condition)? {
                Value::Boolean(false) => {}
                Value::Term(condition, _) => open.push((condition, self.evaluate(branch)?)),
                _ => {
                    last = branch;
                    break;
                }
            }
        }
        let last = self.evaluate(last)?;
        open.into_iter()
            .rev()
            .try_fold(last, |otherwise, (condition, then)| index::select(&condition, &[otherwise, then]))
    }

    /// A Boolean, or a term that is a condition.
    pub(super) fn truth(&mut self, expression: &'p Expression) -> Result<Value> {
        self.evaluate_as(expression, |value| {
            if value.is_condition() { Ok(value.clone()) } else { value.condition().map(|_| Value::Blank) }
        })
    }
}

/// Whether an expression may take longer to work out than to look up.
fn may_be_costly(kind: &ExpressionKind) -> bool {
    match kind {
        ExpressionKind::Call(..) | ExpressionKind::Comprehension(..) | ExpressionKind::List(_) => true,
        ExpressionKind::Index(_, subscripts) => subscripts.iter().any(Option::is_none),
        ExpressionKind::Chain(_, rest) => rest[0].0 == Operator::Join,
        _ => false,
    }
}
