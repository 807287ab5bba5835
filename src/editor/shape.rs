//! A value's shape, in words.

use std::sync::Arc;

use crate::diagnostic::text;
use crate::model::{Axis, Record, Value};

/// Such as "an array of 9×9 variables from 1 to 9".
pub(super) fn shape(value: &Value) -> String {
    match value {
        Value::Term(..) => {
            let noun = entries(std::slice::from_ref(value), "");
            format!("{} {noun}", if noun.starts_with('e') { "an" } else { "a" })
        }
        Value::Record(record) => format!("a record of {}", record.names.join(", ")),
        Value::Array(array) => {
            let plural = if array.items.len() == 1 { "" } else { "s" };
            let entries = entries(&array.items, plural);
            let mut words = match &array.axes[..] {
                [only] => format!("a list of {} {entries}", only.length),
                _ => format!("an array of {} {entries}", array.shape()),
            };
            if array.axes.iter().any(|axis| *axis != Axis::from_one(axis.length)) {
                let sets: Vec<String> = array.axes.iter().map(Axis::to_string).collect();
                words += &format!(", indexed by {}", text::listed(&sets));
            }
            if array.axes.len() == 1 && value.is_constant() && record_in(value).is_none() {
                words += &format!(": {}", value.brief());
            }
            words
        }
        Value::Tuple(tuple) if !value.is_constant() => format!("a tuple of {}", tuple.items.len()),
        _ => value.brief(),
    }
}

/// What these are, with the ending of their noun.
fn entries(items: &[Value], ending: &str) -> String {
    let is_all = |test: fn(&Value) -> bool| !items.is_empty() && items.iter().all(test);
    let is_variable = |item: &Value| matches!(item, Value::Term(term, _) if term.as_variable().is_some());
    let noun = match items.first() {
        _ if is_all(is_variable) => "variable",
        _ if is_all(Value::is_condition) => return format!("condition{ending}"),
        _ if is_all(|item| matches!(item, Value::Term(..))) => "expression",
        _ if is_all(Value::is_collection) => return format!("list{ending}"),
        Some(Value::Record(record)) => return format!("record{ending} of {}", record.names.join(", ")),
        _ if items.iter().all(Value::is_constant) => return format!("constant{ending}"),
        _ => return format!("value{ending}"),
    };
    let bounds =
        items.iter().filter_map(|item| if let Value::Term(term, _) = item { Some(term.bounds()) } else { None });
    let (least, greatest) = bounds.reduce(|all, own| (all.0.min(own.0), all.1.max(own.1))).unwrap_or_default();
    match items[0].enumeration() {
        Some(enumeration) => format!("{noun}{ending} in {}", enumeration.name()),
        None if is_all(Value::is_condition) => format!("Boolean {noun}{ending}"),
        None => format!("{noun}{ending} from {least} to {greatest}"),
    }
}

/// A record, or a table's first.
pub(super) fn record_in(value: &Value) -> Option<&Arc<Record>> {
    match value {
        Value::Record(record) => Some(record),
        Value::Array(array) => record_in(array.items.first()?),
        _ => None,
    }
}
