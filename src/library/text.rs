//! Taking clues such as `24*` and `16\7` apart.

use crate::diagnostic::{Error, Result};
use crate::model::{Arguments, Registry, Value};

pub(super) fn register(registry: &mut Registry) {
    registry.define_value("is_number(x)", "whether x is a number, not text or blank", |arguments| {
        let value = arguments.value(0)?;
        Ok(Value::Boolean(matches!(value, Value::Integer(_) | Value::Term(_, None)) && !value.is_condition()))
    });
    registry.define_value("is_text(x)", "whether x is text", |arguments| {
        Ok(Value::Boolean(matches!(arguments.value(0)?, Value::Text(_))))
    });
    registry.define_value(
        "split(clue, separator)",
        "the parts of a clue, read as grid cells: 16\\7 gives [16, 7]",
        |arguments| {
            let separator = arguments.text(1)?;
            if separator.is_empty() {
                return Err(Error::new("the separator is empty").in_argument(1));
            }
            Ok(Value::list(written(arguments)?.split(&separator).map(Value::from_cell).collect::<Result<Vec<_>>>()?))
        },
    );
    registry.define_value("letters(text)", "the characters of a text, as a list of texts", |arguments| {
        Ok(Value::list(arguments.text(0)?.matches(|_| true).map(|letter| Value::Text(letter.into()))))
    });
    registry.define_value("phrase(parts...)", "the parts as one text, with a position as r3c4", |arguments| {
        let spoken =
            |part: &Value| if part.is_constant() { Ok(part.spoken()) } else { Err(part.mismatch("a constant")) };
        let parts = (0..arguments.count()).map(|position| arguments.read(position, spoken));
        Ok(Value::Text(parts.collect::<Result<String>>()?.into()))
    });
    registry.define_value(
        "parts(field)",
        "the names or numbers between a field's commas; a blank has none",
        |arguments| {
            let text = written(arguments)?;
            let parts = text.split([',', ';']).map(str::trim).filter(|part| !part.is_empty());
            Ok(Value::list(parts.map(Value::from_cell).collect::<Result<Vec<_>>>()?))
        },
    );
    registry.define_value("number_in(clue)", "the first number in a clue, or blank: 24* gives 24", |arguments| {
        let text = written(arguments)?;
        Value::from_cell(
            text.split(|next: char| !next.is_ascii_digit()).find(|digits| !digits.is_empty()).unwrap_or(""),
        )
    });
    registry.define_value(
        "text_in(clue)",
        "a clue without its digits: 24* gives \"*\", and 24 gives \"\"",
        |arguments| Ok(Value::Text(written(arguments)?.replace(|next: char| next.is_ascii_digit(), "").into())),
    );
}

fn written(arguments: &Arguments<'_>) -> Result<String> {
    arguments.read(0, |clue| match clue {
        Value::Blank => Ok(String::new()),
        Value::Integer(_) | Value::Text(_) => Ok(clue.plain()),
        _ => Err(clue.mismatch("a constant clue")),
    })
}
