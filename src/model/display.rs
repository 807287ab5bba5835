//! Values in words.

use std::fmt::{self, Write};

use super::value::{Axis, Value};

/// The most bytes that a value takes in a message or a rule's name.
const BRIEF: usize = 60;

impl Value {
    /// The value as it is written, cut short if it is long.
    pub fn brief(&self) -> String {
        let mut text = String::new();
        self.push_brief(&mut text);
        text
    }

    /// The value as a reader sees it: text without quotes.
    pub fn plain(&self) -> String {
        let mut text = String::new();
        self.push_plain(&mut text);
        text
    }

    /// The value as a hint says it: a position is such as `r3c4`.
    pub fn spoken(&self) -> String {
        match (self, self.position()) {
            (Value::Tuple(_), Ok((row, column))) => format!("r{row}c{column}"),
            _ => self.plain(),
        }
    }

    pub fn push_brief(&self, text: &mut String) {
        let end = text.len() + BRIEF;
        if self.write(&mut Bounded { text, end }).is_err() {
            text.push('…');
        }
    }

    pub fn push_plain(&self, text: &mut String) {
        match self {
            Value::Text(words) => text.push_str(words),
            Value::Member(..) => text.push_str(&self.label()),
            _ => self.push_brief(text),
        }
    }

    /// The whole name by which a constant is known as a key or as the value of an enum.
    pub fn label(&self) -> String {
        match self {
            Value::Text(words) => words.as_ref().to_owned(),
            Value::Member(enumeration, number) => enumeration.members()[*number as usize - 1].clone(),
            Value::Tuple(tuple) => format!("({})", tuple.items.iter().map(Value::label).collect::<Vec<_>>().join(", ")),
            Value::Record(record) => {
                record.row.as_ref().map_or_else(|| self.to_string(), |row| format!("row {}", row.number))
            }
            _ => self.to_string(),
        }
    }

    /// Rules' names are made of positions, so this keeps clear of `write!` for those.
    fn write(&self, out: &mut dyn Write) -> fmt::Result {
        match self {
            Value::Blank => out.write_str("blank"),
            Value::Boolean(truth) => write!(out, "{truth}"),
            Value::Integer(number) => out.write_str(itoa::Buffer::new().format(*number)),
            Value::Text(text) => write!(out, "\"{text}\""),
            Value::Member(enumeration, number) => out.write_str(&enumeration.members()[*number as usize - 1]),
            Value::Term(..) => out.write_str("?"),
            Value::Range(low, high) => write!(out, "{low}..{high}"),
            Value::Tuple(tuple) => write_items(out, &tuple.items, &[], ["(", ")"]),
            Value::Array(array) => write_items(out, &array.items, &array.axes, ["[", "]"]),
            Value::Record(record) => write!(out, "{record}"),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(out)
    }
}

fn write_items(out: &mut dyn Write, items: &[Value], axes: &[Axis], brackets: [&str; 2]) -> fmt::Result {
    out.write_str(brackets[0])?;
    let stride = axes.iter().skip(1).map(|axis| axis.length).product::<usize>().max(1);
    for (place, row) in items.chunks(stride).enumerate() {
        if place > 0 {
            out.write_str(", ")?;
        }
        if axes.len() > 1 { write_items(out, row, &axes[1..], brackets)? } else { row[0].write(out)? }
    }
    out.write_str(brackets[1])
}

/// Appends to a text, and fails where that would pass `end`.
struct Bounded<'a> {
    text: &'a mut String,
    end: usize,
}

impl Write for Bounded<'_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let room = self.end - self.text.len();
        if piece.len() <= room {
            self.text.push_str(piece);
            return Ok(());
        }
        self.text.push_str(&piece[..(0..=room).rfind(|&end| piece.is_char_boundary(end)).unwrap_or(0)]);
        Err(fmt::Error)
    }
}
