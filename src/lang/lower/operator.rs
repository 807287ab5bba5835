//! What the operators mean.

use std::cmp::Ordering;

use crate::constraints::lex_order;
use crate::diagnostic::{Error, Result, Span};
use crate::lang::syntax::Operator;
use crate::model::{Enumeration, Expr, Value, checked_length, common_enumeration};

pub(super) fn not(operand: &Value) -> Result<Value> {
    match operand {
        Value::Boolean(truth) => Ok(Value::Boolean(!truth)),
        Value::Array(_) => operand.map_entries(&mut not),
        _ => Value::computed(!operand.condition()?, None, false),
    }
}

pub(super) fn negate(operand: &Value) -> Result<Value> {
    match operand {
        Value::Tuple(tuple) => Ok(Value::tuple(tuple.items.iter().map(negate).collect::<Result<_>>()?)),
        _ => operand.number().and_then(|_| binary(Operator::Subtract, &Value::Integer(0), operand)),
    }
}

pub(super) fn logic(operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    let (one, other) = (left.condition()?, right.condition()?);
    let result = match operator {
        Operator::Or => one | other,
        Operator::Xor => one.differs(other),
        _ => one.equals(other),
    };
    Value::computed(result, None, left.is_constant() && right.is_constant())
}

/// The `or` (or the `and`) of conditions.
pub(super) fn combine(conditions: &[Value], any: bool) -> Result<Value> {
    let terms = conditions.iter().map(Value::condition).collect::<Result<Vec<_>>>()?;
    Value::computed(
        if any { Expr::any(terms) } else { Expr::all(terms) },
        None,
        conditions.iter().all(Value::is_constant),
    )
}

pub(super) fn compare(operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    let ordered = |order: Ordering| {
        Ok(Value::Boolean(match operator {
            Operator::Equal => order.is_eq(),
            Operator::Unequal => order.is_ne(),
            Operator::Less => order.is_lt(),
            Operator::AtMost => order.is_le(),
            Operator::Greater => order.is_gt(),
            _ => order.is_ge(),
        }))
    };
    let is_equality = matches!(operator, Operator::Equal | Operator::Unequal);
    let constant = left.is_constant() && right.is_constant();
    match (left, right) {
        _ if operator == Operator::In => member(left, right),
        (Value::Integer(one), Value::Integer(other)) => ordered(one.cmp(other)),
        (Value::Text(one), Value::Text(other)) => ordered(one.cmp(other)),
        (Value::Blank, _) | (_, Value::Blank) if constant && is_equality => {
            ordered(left.is_blank().cmp(&right.is_blank()))
        }
        _ if constant && is_equality && left.enumeration().zip(right.enumeration()).is_none() => {
            ordered(if left.same_constant(right) { Ordering::Equal } else { Ordering::Less })
        }
        (Value::Tuple(one), Value::Tuple(other)) if one.items.len() == other.items.len() => {
            entrywise(operator, &one.items, &other.items)
        }
        _ if left.is_collection() && right.is_collection() && is_equality => {
            let (one, other) = (left.rectangular()?, right.rectangular()?);
            if one.lengths() != other.lengths() {
                return Err(Error::new(format!("cannot compare {} with {}", one.shape(), other.shape())));
            }
            entrywise(operator, &one.items, &other.items)
        }
        _ => {
            let (Ok(one), Ok(other)) = (left.scalar(), right.scalar()) else {
                let help = match (left.enumeration().or(right.enumeration()), left, right) {
                    (Some(enumeration), Value::Text(_), _) | (Some(enumeration), _, Value::Text(_)) => {
                        Some(naming_advice(enumeration))
                    }
                    (_, Value::Blank, _) | (_, _, Value::Blank) => {
                        Some("test a clue with `!= blank` first, or use `given`, which skips blanks".to_owned())
                    }
                    _ => None,
                };
                return Err(Error::new(format!("cannot compare {} with {}", left.description(), right.description()))
                    .with_any_help(help));
            };
            common_enumeration([left, right])?;
            let relate = match operator {
                Operator::Equal => Expr::equals,
                Operator::Unequal => Expr::differs,
                Operator::Less => Expr::less_than,
                Operator::AtMost => Expr::at_most,
                Operator::Greater => Expr::greater_than,
                _ => Expr::at_least,
            };
            Value::computed(relate(&one, other), None, constant)
        }
    }
}

pub(super) fn naming_advice(enumeration: &Enumeration) -> String {
    format!("`{}(text)` is the value that a text names", enumeration.name())
}

/// Tuples are equal entry by entry, and ordered as in a dictionary.
fn entrywise(operator: Operator, left: &[Value], right: &[Value]) -> Result<Value> {
    let pairs = || left.iter().zip(right);
    let links = pairs().map(|(one, other)| compare(operator, one, other)).collect::<Result<Vec<_>>>()?;
    let constant = links.iter().all(Value::is_constant);
    let scalars = |values: &[Value]| values.iter().map(Value::scalar).collect::<Result<Vec<_>>>();
    let strict = matches!(operator, Operator::Less | Operator::Greater);
    let result = match operator {
        Operator::Equal => return combine(&links, false),
        Operator::Unequal => {
            let defined =
                left.iter().chain(right).filter_map(|entry| entry.scalar().ok()).map(|entry| entry.is_defined());
            Expr::all(defined) & combine(&links, true)?.condition()?
        }
        Operator::Less | Operator::AtMost => lex_order(&scalars(left)?, &scalars(right)?, strict),
        _ => lex_order(&scalars(right)?, &scalars(left)?, strict),
    };
    Value::computed(result, None, constant)
}

fn member(item: &Value, collection: &Value) -> Result<Value> {
    match (item, collection) {
        (Value::Term(term, _), _) if collection.is_constant() => {
            if let Value::Array(list) = collection {
                list.items
                    .iter()
                    .try_for_each(|other| other.scalar().and(common_enumeration([item, other])).map(drop))?;
            } else {
                item.number()?;
            }
            Value::computed(term.is_in(collection.set()?.0), None, false)
        }
        (_, Value::Range(low, high)) if item.is_constant() => {
            Ok(Value::Boolean(item.integer().is_ok_and(|number| (*low..=*high).contains(&number))))
        }
        (_, Value::Array(list)) if item.is_constant() && collection.is_constant() && item.enumeration().is_none() => {
            Ok(Value::Boolean(list.items.iter().any(|other| item.same_constant(other))))
        }
        _ => combine(
            &collection
                .array()?
                .items
                .iter()
                .map(|other| compare(Operator::Equal, item, other))
                .collect::<Result<Vec<_>>>()?,
            true,
        ),
    }
}

/// Applies operators of one precedence, from `++` to `^`, to their operands.
pub(super) fn arithmetic(
    operators: impl Iterator<Item = Operator> + Clone,
    operands: &[(Value, &Span)],
) -> Result<Value> {
    let (first, rest) = (&operands[0], &operands[1..]);
    let values = || operands.iter().map(|(value, _)| value);
    let numbers = || operands.iter().map(|(value, span)| value.number().map_err(|error| error.at(span)));
    let is_special = |value: &Value| value.enumeration().is_some() || matches!(value, Value::Tuple(_));
    match operators.clone().next() {
        Some(Operator::Join) => join(operands),
        Some(Operator::Power) => {
            let (last, bases) = (&operands[rest.len()], operands[..rest.len()].iter());
            bases.rev().try_fold(last.0.clone(), |exponent, (base, span)| {
                binary(Operator::Power, base, &exponent).map_err(|error| error.at(&span.to(last.1)))
            })
        }
        Some(Operator::Add | Operator::Subtract) if !values().all(Value::is_constant) && !values().any(is_special) => {
            let signs =
                std::iter::once(1).chain(operators.map(|operator| if operator == Operator::Add { 1 } else { -1 }));
            Value::computed(Expr::weighted_sum(signs.zip(numbers().collect::<Result<Vec<_>>>()?)), None, false)
        }
        _ => operators.zip(rest).try_fold(first.0.clone(), |left, (operator, (right, span))| {
            binary(operator, &left, right).map_err(|error| error.at(&first.1.to(span)))
        }),
    }
}

fn join(operands: &[(Value, &Span)]) -> Result<Value> {
    let mut items = Vec::new();
    for (list, span) in operands {
        let list = list
            .array()
            .map_err(|error| error.at(span).with_help("put a single value in brackets, as in `xs ++ [y]`"))?;
        checked_length([items.len() + list.items.len()])?;
        items.extend_from_slice(&list.items);
    }
    Value::list(items).within_limits()
}

fn binary(operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    let additive = matches!(operator, Operator::Add | Operator::Subtract);
    match (left, right) {
        (Value::Integer(one), Value::Integer(other)) => on_constants(operator, *one, *other),
        (Value::Tuple(one), Value::Tuple(other)) if additive && one.items.len() == other.items.len() => {
            Ok(Value::tuple(
                one.items
                    .iter()
                    .zip(&other.items)
                    .map(|(one, other)| binary(operator, one, other))
                    .collect::<Result<_>>()?,
            ))
        }
        (Value::Tuple(tuple), factor @ Value::Integer(_)) | (factor @ Value::Integer(_), Value::Tuple(tuple))
            if operator == Operator::Multiply =>
        {
            Ok(Value::tuple(tuple.items.iter().map(|entry| binary(operator, entry, factor)).collect::<Result<_>>()?))
        }
        (Value::Member(enumeration, low), Value::Member(_, high)) if operator == Operator::Range => {
            common_enumeration([left, right])?;
            Ok(Value::list((*low..=*high).map(|number| Value::Member(enumeration.clone(), number))))
        }
        _ if additive && left.enumeration().is_some() => on_enumeration(operator, left, right),
        _ if operator == Operator::Range || left.is_constant() && right.is_constant() => {
            on_constants(operator, left.integer()?, right.integer()?)
        }
        _ => {
            if right.is_constant() && operator != Operator::Multiply && !additive {
                on_constants(operator, 0, right.integer()?)?;
            }
            let (one, other) = (left.number()?, right.number()?);
            let result = match operator {
                Operator::Add => one + other,
                Operator::Subtract => one - other,
                Operator::Multiply => one * other,
                Operator::DivideExactly => one.div_floor(&other).only_if([one.modulo(other).equals(0)]),
                Operator::Div => one.div_floor(other),
                Operator::Mod => one.modulo(other),
                _ => one.pow(other),
            };
            Value::computed(result, None, false)
        }
    }
}

/// Two values of an enum have a distance, and a value plus a number is another value, if there is one.
fn on_enumeration(operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    let constant = left.is_constant() && right.is_constant();
    let sign = if operator == Operator::Add { 1 } else { -1 };
    if right.enumeration().is_some() && operator == Operator::Subtract {
        common_enumeration([left, right])?;
        return Value::computed(left.scalar()? - right.scalar()?, None, constant);
    }
    let moved = Expr::weighted_sum([(1, left.scalar()?), (sign, right.number()?)]);
    let inside = moved.is_in(1..=left.enumeration().map_or(0, |enumeration| enumeration.members().len() as i64));
    if constant && inside.as_constant() != Some(1) {
        return Err(Error::new(format!("this goes past the end of the enum from `{left}`")));
    }
    Value::computed(moved.only_if([inside]), left.enumeration().cloned(), constant)
}

fn on_constants(operator: Operator, left: i64, right: i64) -> Result<Value> {
    let remainder = || left.wrapping_rem(right);
    let rounds_down = || remainder() != 0 && (remainder() < 0) != (right < 0);
    let result = match operator {
        Operator::Range => return Ok(Value::Range(left, right)),
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Power if right < 0 => return Err(Error::new(format!("the exponent {right} is negative"))),
        Operator::Power => left.checked_pow(right.min(200 + right % 2) as u32),
        _ if right == 0 => return Err(Error::new("this divides by zero")),
        Operator::DivideExactly if remainder() != 0 => {
            return Err(Error::new(format!("{left} / {right} is not a whole number"))
                .with_help("`/` must divide evenly; use `div` to round down"));
        }
        Operator::Mod => Some(remainder() + if rounds_down() { right } else { 0 }),
        _ => left.checked_div(right).map(|quotient| quotient - i64::from(rounds_down())),
    };
    result.map(Value::Integer).ok_or_else(|| {
        Error::new("this does not fit in 64 bits").with_help(format!("the largest integer is {}", i64::MAX))
    })
}
