//! Named things in order: the values of an `enum`, or the keys that index an array.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::value::{Basis, Details, Enumeration, Value};
use crate::diagnostic::{Error, Result, Span, text};

impl Enumeration {
    pub fn new(name: Span, members: Vec<String>) -> Enumeration {
        Enumeration(Arc::new(Details {
            basis: Basis::Declared(name),
            members,
            positions: OnceLock::new(),
            caseless: OnceLock::new(),
        }))
    }

    pub fn of_keys(keys: Vec<Value>) -> Enumeration {
        let members = keys.iter().map(Value::label).collect();
        let are_text = keys.iter().all(|key| matches!(key, Value::Text(_)));
        Enumeration(Arc::new(Details {
            basis: Basis::Keys { keys, are_text },
            members,
            positions: OnceLock::new(),
            caseless: OnceLock::new(),
        }))
    }

    pub fn name(&self) -> &str {
        match &self.0.basis {
            Basis::Declared(name) => name.text(),
            Basis::Keys { .. } => "its index list",
        }
    }

    pub fn members(&self) -> &[String] {
        &self.0.members
    }

    /// `None` for an `enum`.
    pub fn keys(&self) -> Option<&[Value]> {
        if let Basis::Keys { keys, .. } = &self.0.basis { Some(keys) } else { None }
    }

    pub fn has_text_keys(&self) -> bool {
        matches!(self.0.basis, Basis::Keys { are_text: true, .. })
    }

    /// The position, from 0, of the first member with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        let positions =
            || self.members().iter().cloned().enumerate().rev().map(|(place, name)| (name, place)).collect();
        self.0.positions.get_or_init(positions).get(name).copied()
    }

    /// The position of the first member whose name an earlier one has.
    pub fn first_repeat(&self) -> Option<usize> {
        self.members().iter().enumerate().position(|(place, name)| self.position(name) != Some(place))
    }

    /// Like `position`, or else that of the only member with this name in any letter case.
    pub fn loose_position(&self, name: &str) -> Option<usize> {
        if let Some(exact) = self.position(name) {
            return Some(exact);
        }
        let positions = self.0.caseless.get_or_init(|| {
            let mut positions = FxHashMap::default();
            for (place, name) in self.members().iter().enumerate() {
                positions.entry(name.to_lowercase()).and_modify(|first| *first = None).or_insert(Some(place));
            }
            positions
        });
        *positions.get(&name.to_lowercase())?
    }

    /// The member that a constant names. People type a name in one case here and in another there.
    pub fn member(&self, name: &Value) -> Result<Value> {
        let label = name.label();
        match self.loose_position(&label) {
            Some(position) => Ok(Value::Member(self.clone(), position as i64 + 1)),
            None => Err(Error::new(format!("{} has no value {}", self.name(), name.brief()))
                .with_any_help(self.suggestion(&label))),
        }
    }

    pub fn suggestion(&self, name: &str) -> Option<String> {
        text::suggestion(name, self.members().iter().map(String::as_str))
    }
}

impl PartialEq for Enumeration {
    fn eq(&self, other: &Enumeration) -> bool {
        if Arc::ptr_eq(&self.0, &other.0) {
            return true;
        }
        let is_one_declaration = match (&self.0.basis, &other.0.basis) {
            (Basis::Declared(one), Basis::Declared(other)) => one.identity() == other.identity(),
            (one, other) => matches!((one, other), (Basis::Keys { .. }, Basis::Keys { .. })),
        };
        is_one_declaration && self.members() == other.members()
    }
}
