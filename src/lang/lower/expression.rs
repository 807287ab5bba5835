//! Evaluates expressions.

use super::index::{self, Subscript};
use super::scope::Meaning;
use super::{Lowering, Reader, operator};
use crate::diagnostic::{Error, Result, Span, limit, text};
use crate::lang::syntax::{Expression, ExpressionKind, Name, Operator, Precedence, Symbol};
use crate::model::{Array, Axis, Expr, Value, checked_length, with_stack};

/// Library functions that look only at their argument's shape.
const SHAPE_FUNCTIONS: [&str; 4] = ["height", "width", "length", "cells"];

impl<'p> Lowering<'p> {
    pub(super) fn evaluate(&mut self, expression: &'p Expression) -> Result<Value> {
        self.spend(1)
            .and_then(|()| match &expression.kind {
                ExpressionKind::Literal(value) => Ok(value.clone()),
                ExpressionKind::Name(symbol) => self.value_of(*symbol, &expression.span),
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
        expressions.iter().map(|expression| self.evaluate(expression)).collect()
    }

    pub(super) fn subscripts(&mut self, subscripts: &'p [Option<Expression>]) -> Result<Vec<Subscript<'p>>> {
        let mut one = |subscript: &'p Expression| Ok((self.evaluate(subscript)?, &subscript.span));
        subscripts.iter().map(|subscript| subscript.as_ref().map(&mut one).transpose()).collect()
    }

    fn compound(&mut self, expression: &'p Expression) -> Result<Value> {
        match &expression.kind {
            ExpressionKind::Literal(_) | ExpressionKind::Name(_) => self.evaluate(expression),
            ExpressionKind::Generating => Ok(Value::Boolean(self.options.generating)),
            ExpressionKind::Tuple(items) => Value::tuple(self.evaluate_all(items)?).within_limits(),
            ExpressionKind::List(items) => {
                let mut list = Array::new(vec![Axis::from_one(items.len())], self.evaluate_all(items)?);
                list.spans = items.iter().map(|item| item.span.clone()).collect();
                Value::from(list).within_limits()
            }
            ExpressionKind::Comprehension(item, loops) => {
                let mut items = Vec::new();
                self.repeat(loops, &mut |this| {
                    items.push(this.evaluate(item)?);
                    checked_length([items.len()]).map(drop)
                })?;
                Value::list(items).within_limits()
            }
            ExpressionKind::Call(name, arguments) => self.call(name, arguments, &expression.span),
            ExpressionKind::Index(base, subscripts) => {
                let (whole, subscripts) = (self.evaluate(base)?, self.subscripts(subscripts)?);
                let part = index::index(&whole, &base.span, &subscripts)?;
                let is_plain =
                    |subscript: &Subscript<'_>| subscript.as_ref().is_some_and(|(index, _)| !index.is_collection());
                self.spend(if subscripts.iter().all(is_plain) { 0 } else { 2 * part.weight() }).and(Ok(part))
            }
            ExpressionKind::Not(operand) => self.evaluate_as(operand, operator::not),
            ExpressionKind::Negate(operand) => self.evaluate_as(operand, operator::negate),
            ExpressionKind::Chain(first, rest) => self.chain(first, rest),
            ExpressionKind::Choice(branches, otherwise) => self.choice(branches, otherwise),
        }
    }

    fn value_of(&mut self, symbol: Symbol, span: &Span) -> Result<Value> {
        match self.scopes.find(symbol, false) {
            Some(Meaning::Value(value)) => Ok(value.clone()),
            Some(&Meaning::Parameter(place)) => {
                let parameter = &mut self.model.parameters[place];
                parameter.read_by_rules |= self.reader == Reader::Rules;
                parameter.checked |= self.reader == Reader::Require;
                parameter.shown |= self.reader == Reader::Show;
                Ok(parameter.value.clone())
            }
            _ if span.text() == "bool" => Ok(Value::list([false, true].map(Value::Boolean))),
            _ => {
                let name = span.text();
                let is_function = self.registry.get(name).is_some() || self.scopes.find(symbol, true).is_some();
                let help = text::suggestion(name, self.scopes.names(false).chain(["true", "false", "blank", "bool"]))
                    .or_else(|| is_function.then(|| format!("`{name}` is a function: call it as `{name}(…)`")));
                let rule = match self.is_drafting() {
                    true => "a `set` sees only the library and its own file's earlier constants",
                    false => "a name is declared with `var`, `param` or `let` before it is used",
                };
                Err(Error::new(format!("unknown name `{name}`"))
                    .labelled(span, "not declared")
                    .with_help(help.unwrap_or(rule.into())))
            }
        }
    }

    fn call(&mut self, name: &'p Name, arguments: &'p [Expression], span: &Span) -> Result<Value> {
        let Some(&Meaning::Function(def, view)) = self.scopes.find(name.symbol, true) else {
            return self.call_library(name, arguments);
        };
        if def.parameters.len() != arguments.len() {
            let expected = text::counted(def.parameters.len(), "argument");
            return Err(Error::new(format!("`{}` takes {expected}, not {}", name.text(), arguments.len()))
                .at(span)
                .labelled(&def.name.span, "defined here"));
        }
        let values = self.evaluate_all(arguments)?;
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
        let bound = def.parameters.iter().zip(values).try_for_each(|(pattern, value)| self.bind(pattern, value));
        let value = bound.and_then(|()| self.evaluate(&def.body));
        let value = value.map_err(|error| if outermost { error.labelled(span, "in this call") } else { error })?;
        self.calls -= 1;
        self.scopes.release(outer);
        Ok(value)
    }

    fn call_library(&mut self, name: &'p Name, arguments: &'p [Expression]) -> Result<Value> {
        let registry = self.registry;
        let Some(definition) = registry.get(name.text()) else {
            let known = registry.definitions().map(|(name, _)| name).chain(self.scopes.names(true));
            let help = match self.scopes.find(name.symbol, false) {
                Some(_) => format!("to index it, write `{}[…]`", name.text()),
                None => {
                    text::suggestion(name.text(), known).unwrap_or("`csp list` names the library's functions".into())
                }
            };
            return Err(Error::new(format!("unknown function `{}`", name.text()))
                .labelled(&name.span, "not defined")
                .with_help(help));
        };
        let values = match self.parameter_measured(name, arguments) {
            Some(value) => vec![value],
            None => self.evaluate_all(arguments)?,
        };
        let result = definition.call(&values).map_err(|mut error| {
            match error.take_argument().and_then(|place| arguments.get(place)) {
                Some(argument) => error.at(&argument.span),
                None => error,
            }
        })?;
        // A function that makes a number of a list walks the list; one that picks from it does not.
        let walks = !result.is_collection() && !SHAPE_FUNCTIONS.contains(&name.text()) && name.text() != "get";
        let walked: usize = values.iter().filter(|_| walks).map(Value::written_weight).sum();
        self.spend(2 * result.weight() + walked).and(Ok(result))
    }

    /// The value of a parameter that a call only takes the shape of.
    fn parameter_measured(&mut self, name: &Name, arguments: &[Expression]) -> Option<Value> {
        let [Expression { kind: ExpressionKind::Name(symbol), .. }] = arguments else { return None };
        let &Meaning::Parameter(place) = self.scopes.find(*symbol, false)? else { return None };
        let parameter = SHAPE_FUNCTIONS.contains(&name.text()).then(|| &mut self.model.parameters[place])?;
        parameter.sizes_rules |= self.reader == Reader::Rules;
        Some(parameter.value.clone())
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
    fn truth(&mut self, expression: &'p Expression) -> Result<Value> {
        self.evaluate_as(expression, |value| {
            if value.is_condition() { Ok(value.clone()) } else { value.condition().map(|_| Value::Blank) }
        })
    }

    fn chain(&mut self, first: &'p Expression, rest: &'p [(Operator, Expression)]) -> Result<Value> {
        let operands = || std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
        match rest[0].0.precedence() {
            Precedence::Conjunction => self.junction(operands().map(|operand| (operand, false)), false),
            // `a -> b -> c` is `not a or not b or c`.
            Precedence::Implication => {
                self.junction(operands().enumerate().map(|(place, operand)| (operand, place < rest.len())), true)
            }
            Precedence::Disjunction if rest.iter().all(|(operator, _)| *operator == Operator::Or) => {
                self.junction(operands().map(|operand| (operand, false)), true)
            }
            Precedence::Disjunction | Precedence::Equivalence => {
                let start = self.truth(first)?;
                rest.iter().try_fold(start, |left, (operator, right)| match (operator, &left) {
                    (Operator::Or, Value::Boolean(true)) => Ok(left),
                    _ => operator::logic(*operator, &left, &self.truth(right)?),
                })
            }
            Precedence::Comparison => {
                let (mut left, mut links) = ((self.evaluate(first)?, &first.span), Vec::new());
                for (operator, operand) in rest {
                    let right = self.evaluate(operand)?;
                    self.spend(right.weight() + if *operator == Operator::In { 0 } else { left.0.written_weight() })?;
                    let link = operator::compare(*operator, &left.0, &right)
                        .map_err(|error| error.at(&left.1.to(&operand.span)))?;
                    if rest.len() == 1 {
                        return Ok(link);
                    }
                    links.push(link);
                    left = (right, &operand.span);
                }
                operator::combine(&links, false)
            }
            _ => {
                let values = operands()
                    .map(|operand| Ok((self.evaluate(operand)?, &operand.span)))
                    .collect::<Result<Vec<_>>>()?;
                let result = operator::arithmetic(rest.iter().map(|(operator, _)| *operator), &values)?;
                self.spend(result.weight() - 1).and(Ok(result))
            }
        }
    }

    /// The `or` (or the `and`) of operands, some negated. A constant that decides it skips the rest.
    fn junction(&mut self, operands: impl Iterator<Item = (&'p Expression, bool)>, any: bool) -> Result<Value> {
        let mut terms: Vec<Expr> = Vec::new();
        for (operand, negated) in operands {
            match self.truth(operand)? {
                Value::Term(term, _) => terms.push(if negated { !term } else { term }),
                Value::Boolean(truth) if (truth != negated) == any => {
                    return Ok(if terms.is_empty() { Value::Boolean(any) } else { Value::Term(any.into(), None) });
                }
                _ => {}
            }
        }
        if terms.is_empty() {
            Ok(Value::Boolean(!any))
        } else {
            Value::computed(if any { Expr::any(terms) } else { Expr::all(terms) }, None, false)
        }
    }
}
