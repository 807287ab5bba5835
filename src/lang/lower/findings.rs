//! What a run that goes on after errors has found.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Error, Span};
use crate::lang::syntax::Statement;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trouble {
    Mistake,
    /// A mistake, unless the name's declaration has failed.
    UnknownName,
    Warning,
    /// Nothing is known to be wrong, but a part of the file has not run.
    Unchecked,
}

pub(crate) struct Finding {
    pub trouble: Trouble,
    pub error: Arc<Error>,
    /// The statement of the main file that led to it.
    pub statement: Option<Span>,
}

#[derive(Default)]
pub(super) struct Inspection {
    /// The most steps to take.
    pub budget: u64,
    pub findings: Vec<Finding>,
    /// These are not run again in later rounds.
    pub failed: FxHashSet<*const Statement>,
    /// The innermost statement of the main file that is running.
    pub statement: Option<Span>,
}

impl Inspection {
    pub fn add(&mut self, trouble: Trouble, error: impl Into<Arc<Error>>) {
        self.findings.push(Finding { trouble, error: error.into(), statement: self.statement.clone() });
    }
}
