//! Constants as `.csp` source that reads back the same.

use unicode_width::UnicodeWidthStr;

use super::constant::Constant;
use super::value::{Array, Value};
use crate::diagnostic::{Error, Result, text};

pub(crate) fn literal(value: &Value) -> Result<String> {
    let items = |items: &[Value]| Ok::<_, Error>(items.iter().map(literal).collect::<Result<Vec<_>>>()?.join(", "));
    match value {
        Value::Text(_) | Value::Member(..) if !text::fits_in_quotes(&Constant::of(value).to_string()) => {
            Err(Error::new(format!("the text {} cannot be written in a file", value.brief())))
        }
        // A `set` cannot name another file's enum, but a clue may spell its value as text.
        Value::Member(..) => Ok(format!("\"{value}\"")),
        Value::Tuple(tuple) => {
            Ok(format!("({}{})", items(&tuple.items)?, if tuple.items.len() == 1 { "," } else { "" }))
        }
        Value::Array(array) if array.axes.len() > 1 && !array.items.is_empty() => grid(array).map_or_else(
            || {
                let row = |items: &[Value]| Value::from(Array::new(array.axes[1..].to_vec(), items.to_vec()));
                literal(&Value::list(array.items.chunks(array.items.len() / array.axes[0].length).map(row)))
            },
            Ok,
        ),
        Value::Record(record) => {
            let field = |(name, field): (&str, &Value)| {
                Ok(format!("{}: {}", literal(&Value::Text(name.into()))?, literal(field)?))
            };
            Ok(format!("({})", record.fields().map(field).collect::<Result<Vec<_>>>()?.join(", ")))
        }
        Value::Array(list) => Ok(format!("[{}]", items(&list.items)?)),
        _ => Ok(value.to_string()),
    }
}

/// A grid literal, if every cell is one token that means what it should.
fn grid(array: &Array) -> Option<String> {
    let [_, width @ 2..=usize::MAX] = array.lengths()[..] else { return None };
    let token = |cell: &Value| {
        let token = match cell {
            Value::Blank => ".".to_owned(),
            Value::Boolean(truth) => u8::from(*truth).to_string(),
            _ => cell.plain(),
        };
        let is_safe = !token
            .contains(|symbol: char| symbol.is_whitespace() || text::is_unprintable(symbol) || "{}|".contains(symbol));
        let reads_back =
            Value::from_cell(&token).is_ok_and(|read| read.same_constant(cell) || cell.enumeration().is_some());
        (is_safe && reads_back && !token.contains("--") && !token.contains("==") && !token.contains("-+-"))
            .then_some(token)
    };
    let tokens: Vec<String> = array.items.iter().map(token).collect::<Option<_>>()?;
    let widest = tokens.iter().map(|token| token.width()).max()?;
    let row = |tokens: &[String]| {
        format!(" {}\n", tokens.iter().map(|token| " ".repeat(widest + 1 - token.width()) + token).collect::<String>())
    };
    Some(format!("grid {{\n{}}}", tokens.chunks(width).map(row).collect::<String>()))
}
