//! Evaluates a chain of operators of one precedence.

use smallvec::SmallVec;

use super::operator;
use super::state::Lowering;
use crate::diagnostic::{Error, Result};
use crate::lang::syntax::{Expression, Operator, Precedence};
use crate::model::{Expr, Value};

impl<'p> Lowering<'p> {
    pub(super) fn chain(&mut self, first: &'p Expression, rest: &'p [(Operator, Expression)]) -> Result<Value> {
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
                    if let Some(enumeration) = member_beside_text(&left.0, &right).and_then(Value::enumeration) {
                        let warning = Error::new(format!("text never equals a value of {}", enumeration.name()));
                        self.warn(
                            warning.at(&left.1.to(&operand.span)).with_help(operator::naming_advice(enumeration)),
                        );
                    }
                    if rest.len() == 1 {
                        return Ok(link);
                    }
                    links.push(link);
                    left = (right, &operand.span);
                }
                operator::combine(&links, false)
            }
            _ => {
                let mut values = SmallVec::<[_; 2]>::new();
                for operand in operands() {
                    values.push((self.evaluate(operand)?, &operand.span));
                }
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

/// A value of an enum, where it is compared with text, which it never equals.
fn member_beside_text<'a>(left: &'a Value, right: &'a Value) -> Option<&'a Value> {
    let first = |value: &'a Value| if let Value::Array(list) = value { list.items.first() } else { Some(value) };
    match (first(left)?, first(right)?) {
        (member @ Value::Member(..), Value::Text(_)) | (Value::Text(_), member @ Value::Member(..)) => Some(member),
        _ => None,
    }
}
