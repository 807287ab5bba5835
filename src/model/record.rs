//! Records: values by name, such as the rows of a table.

use std::fmt;
use std::sync::Arc;

use super::value::{Array, Record, Row, Value};
use crate::diagnostic::text;

impl Record {
    pub fn new(names: Arc<[String]>, values: Vec<Value>, row: Option<Row>) -> Record {
        Record { names, values: Array::new(Vec::new(), values), row }
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.names.iter().map(String::as_str).zip(&self.values.items)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.fields().find(|(own, _)| *own == name).map(|(_, value)| value)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("(")?;
        for (place, (name, value)) in self.fields().enumerate() {
            write!(out, "{}{name}: {value}", if place == 0 { "" } else { ", " })?;
        }
        out.write_str(")")
    }
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}, row {}", text::printable(&self.span.source.name), self.number)
    }
}
