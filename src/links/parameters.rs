//! The parameters of a puzzle that is being written as a link.

use std::cell::RefCell;

use crate::diagnostic::{Error, Result};
use crate::model::{Model, Value};

/// It remembers which were asked for, since the link holds no others.
pub(super) struct Parameters<'a> {
    model: &'a Model,
    asked: RefCell<Vec<String>>,
}

impl<'a> Parameters<'a> {
    pub fn of(model: &'a Model) -> Parameters<'a> {
        Parameters { model, asked: RefCell::default() }
    }

    pub fn get(&self, name: &str) -> Option<&'a Value> {
        self.asked.borrow_mut().push(name.to_owned());
        let found = self.model.parameters.iter().find(|own| own.outermost && own.name.text() == name);
        found.map(|parameter| &parameter.value)
    }

    pub fn needed(&self, name: &str) -> Result<&'a Value> {
        self.get(name).ok_or_else(|| Error::new(format!("the link's format names `{name}`, which is no parameter")))
    }

    pub fn was_asked(&self, name: &str) -> bool {
        self.asked.borrow().iter().any(|asked| asked == name)
    }
}

pub(super) fn unwritable(what: &str) -> Error {
    Error::new(format!("a link cannot hold {what}"))
}
