//! Constants as the keys of a hash table.

use std::sync::Arc;

use crate::model::Value;

/// Equal for constants that are written alike.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Number(i64),
    Text(Arc<str>),
    Other(String),
}

impl Identity {
    pub fn of(constant: &Value) -> Identity {
        match constant {
            Value::Integer(number) => Identity::Number(*number),
            Value::Text(text) => Identity::Text(Arc::clone(text)),
            _ => Identity::Other(constant.to_string()),
        }
    }
}
