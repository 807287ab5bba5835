//! Builds expressions, giving the grammar's flat lists their precedence.

use pest::iterators::Pair;

use super::builder::{Builder, Children, distinct_names};
use super::complaint;
use super::grammar::Rule;
use super::tree::*;
use crate::data::read_grid;
use crate::diagnostic::{Error, Result, Span, limit};
use crate::model::{Value, with_stack};

impl Builder<'_> {
    pub fn expression(&mut self, pair: Pair<'_, Rule>) -> Result<Expression> {
        self.tighter_than(None, &mut Children::of(pair))
    }

    /// An operand, and the operators after it that bind tighter than `outer`.
    fn tighter_than(&mut self, outer: Option<Precedence>, parts: &mut Children<'_>) -> Result<Expression> {
        let next = |parts: &mut Children<'_>| parts.peek().map(|pair| Operator::from_text(pair.as_str()));
        let mut left = with_stack(|| self.operand(parts))?;
        while let Some(level) = next(parts).map(Operator::precedence).filter(|&level| Some(level) > outer) {
            let mut rest = Vec::new();
            let mut span = left.span.clone();
            while let Some(operator) = next(parts).filter(|operator| operator.precedence() == level) {
                parts.take();
                let right = self.tighter_than(Some(level), parts)?;
                span.end = right.span.end;
                rest.push((operator, right));
            }
            left = Expression { kind: ExpressionKind::Chain(Box::new(left), rest), span };
        }
        Ok(left)
    }

    fn operand(&mut self, parts: &mut Children<'_>) -> Result<Expression> {
        let pair = parts.take();
        let (span, depth) = (self.span(&pair), self.depth);
        let mut operand = if pair.as_rule() == Rule::prefix {
            self.descend(&span)?;
            let (level, wrap): (_, fn(_) -> _) = if pair.as_str() == "-" {
                (Precedence::Negation, ExpressionKind::Negate)
            } else {
                (Precedence::Not, ExpressionKind::Not)
            };
            let inner = self.tighter_than(Some(level), parts)?;
            Expression { span: span.to(&inner.span), kind: wrap(Box::new(inner)) }
        } else {
            self.primary(pair, span, parts)?
        };
        while let Some(pair) = parts.take_if(Rule::subscripts).or_else(|| parts.take_if(Rule::field)) {
            let suffix = self.span(&pair);
            let span = operand.span.to(&suffix);
            self.descend(&span)?;
            let kind = match pair.as_rule() {
                Rule::field => ExpressionKind::Field(Box::new(operand), suffix.part(1, suffix.text().len())),
                _ => ExpressionKind::Index(Box::new(operand), self.subscripts(pair)?),
            };
            operand = Expression { kind, span };
        }
        self.depth = depth;
        Ok(operand)
    }

    pub fn subscripts(&mut self, pair: Pair<'_, Rule>) -> Result<Vec<Option<Expression>>> {
        let (mut parts, mut subscripts) = (Children::of(pair), Vec::new());
        while let Some(part) = parts.take_any() {
            subscripts.push(if part.as_rule() == Rule::whole { None } else { Some(self.expression(part)?) });
        }
        Ok(subscripts)
    }

    fn record(&mut self, pair: Pair<'_, Rule>) -> Result<ExpressionKind> {
        let entries = Children::of(pair).take_all(Rule::entry, |entry| {
            let mut parts = Children::of(entry);
            Ok((self.span(&parts.take()), self.expression(parts.take())?))
        })?;
        let (names, values): (Vec<Span>, Vec<Expression>) = entries.into_iter().unzip();
        Ok(ExpressionKind::Record(distinct_names(&names)?, values))
    }

    /// Counts the nesting that brackets do not show: prefixes, and subscripts in a row.
    fn descend(&mut self, span: &Span) -> Result<()> {
        self.depth += 1;
        if self.depth > limit::NESTING { Err(complaint::too_deep(span)) } else { Ok(()) }
    }

    fn primary(&mut self, pair: Pair<'_, Rule>, mut span: Span, following: &mut Children<'_>) -> Result<Expression> {
        let kind = match (pair.as_rule(), span.text()) {
            (Rule::number, digits) => {
                ExpressionKind::Literal(Value::from_cell(digits).map_err(|error| error.at(&span))?)
            }
            (Rule::text, quoted) => ExpressionKind::Literal(Value::Text(quoted.trim_matches('"').into())),
            (Rule::constant, "generating") => ExpressionKind::Generating,
            (Rule::constant, "blank") => ExpressionKind::Literal(Value::Blank),
            (Rule::constant, truth) => ExpressionKind::Literal(Value::Boolean(truth == "true")),
            (Rule::grid, _) => {
                let start = span.start + pair.as_str().find('~').expect("a grid has a body") as u32;
                ExpressionKind::Literal(read_grid(&Span { start, end: span.end - 1, ..span.clone() })?.into())
            }
            (Rule::name, _) => match (self.name(pair), following.take_if(Rule::arguments)) {
                (name, None) => ExpressionKind::Name(name.symbol),
                (name, Some(arguments)) => {
                    let inside = self.span(&arguments);
                    span.end = inside.end;
                    ExpressionKind::Call(
                        Box::new(name),
                        match self.list(arguments)? {
                            ExpressionKind::List(items) => items,
                            comprehension => vec![Expression { kind: comprehension, span: inside }],
                        },
                    )
                }
            },
            (Rule::record, _) => self.record(pair)?,
            (Rule::list, _) => self.list(pair)?,
            (Rule::parentheses, _) => {
                let mut parts = Children::of(pair);
                let first = self.expression(parts.take())?;
                match (parts.take_if(Rule::comma), &first.kind) {
                    // A name is known by its span, which must stay its own.
                    (None, ExpressionKind::Name(_)) => return Ok(first),
                    (None, _) => first.kind,
                    _ => tuple(
                        [first]
                            .into_iter()
                            .chain(parts.take_all(Rule::expression, |item| self.expression(item))?)
                            .collect(),
                    ),
                }
            }
            _ => self.choice(pair)?,
        };
        Ok(Expression { kind, span })
    }

    fn list(&mut self, pair: Pair<'_, Rule>) -> Result<ExpressionKind> {
        let mut parts = Children::of(pair);
        let mut items = parts.take_all(Rule::expression, |item| self.expression(item))?;
        Ok(match parts.take_any() {
            Some(loops) => ExpressionKind::Comprehension(Box::new(items.remove(0)), self.loops(loops)?),
            None => ExpressionKind::List(items),
        })
    }

    fn choice(&mut self, pair: Pair<'_, Rule>) -> Result<ExpressionKind> {
        let span = self.span(&pair);
        let mut parts = Children::of(pair).take_all(Rule::expression, |part| self.expression(part))?.into_iter();
        let otherwise = parts.next_back().ok_or_else(|| Error::new("an `if` needs an `else`").at(&span))?;
        Ok(ExpressionKind::Choice(std::iter::from_fn(|| parts.next().zip(parts.next())).collect(), Box::new(otherwise)))
    }
}

/// A tuple of plain numbers, such as a step, is made once and not in each round of a loop.
fn tuple(items: Vec<Expression>) -> ExpressionKind {
    let number = |item: &Expression| match &item.kind {
        ExpressionKind::Literal(number @ Value::Integer(_)) => Some(number.clone()),
        ExpressionKind::Negate(operand) => match operand.kind {
            ExpressionKind::Literal(Value::Integer(number)) => number.checked_neg().map(Value::Integer),
            _ => None,
        },
        _ => None,
    };
    match items.iter().map(number).collect() {
        Some(numbers) => ExpressionKind::Literal(Value::tuple(numbers)),
        None => ExpressionKind::Tuple(items),
    }
}
