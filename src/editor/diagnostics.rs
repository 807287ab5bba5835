//! Every fault of a text, without those that only follow from another.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::analysis::Analysis;
use super::declarations::{Declaration, Kind};
use super::position::Range;
use crate::diagnostic::{Error, Span, limit, text};
use crate::lang::keywords::{INNER_WORDS, RECIPE_FUNCTIONS, form_of};
use crate::lang::{Trouble, first_word};

const MOST_DIAGNOSTICS: usize = 100;

/// A remark on a part of the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What to underline. For a fault in another file, it is the statement here that led to it.
    pub range: Range,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// A suggestion.
    pub help: Option<String>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The model cannot be read.
    Error,
    /// It is likely to be a mistake.
    Warning,
    /// A part of the text could not be checked.
    Note,
}

impl Analysis {
    /// The faults of the text, in order: at most one error for each statement, and 100 in all.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        if self.is_too_large() {
            let message = format!("a file of more than {} MB is not checked as you type", limit::DRAFT_BYTES >> 20);
            return vec![Diagnostic { range: Range::default(), severity: Severity::Note, message, help: None }];
        }
        let unread = self.draft.outline.errors.iter().chain(&self.draft.failed_uses);
        let mut causes: Vec<Diagnostic> = unread.map(|error| self.diagnostic(error, Severity::Error, None)).collect();
        let (mut effects, mut warnings) = (Vec::new(), Vec::new());
        for finding in &self.draft.findings {
            let place = self.place_here(&finding.error);
            let is_declared = || finding.error.span().is_some_and(|name| self.may_be_declared(name));
            let (list, severity) = match finding.trouble {
                Trouble::Unchecked => (&mut causes, Severity::Note),
                Trouble::Warning if is_declared() && !causes.is_empty() => continue,
                Trouble::Warning => (&mut warnings, Severity::Warning),
                Trouble::UnknownName if is_declared() => (&mut effects, Severity::Error),
                _ if place.is_none() => (&mut effects, Severity::Error),
                _ => (&mut causes, Severity::Error),
            };
            list.push(self.diagnostic(&finding.error, severity, finding.statement.as_ref()));
        }
        // With nothing else to blame, the first effect is a cause itself.
        let mut all = if causes.is_empty() { effects.into_iter().take(1).collect() } else { causes };
        all.extend(warnings.into_iter().chain(self.undeclared_names()));
        all.sort_by_key(|diagnostic| diagnostic.range.start);
        all.dedup_by(|later, first| later.range == first.range);
        all.truncate(MOST_DIAGNOSTICS);
        all
    }

    fn place_here<'a>(&self, error: &'a Error) -> Option<&'a Span> {
        error.spans().find(|span| Arc::ptr_eq(&span.source, self.source()))
    }

    /// An unknown name in another file, or after a lost `use`, is put down to some earlier fault.
    fn may_be_declared(&self, name: &Span) -> bool {
        !Arc::ptr_eq(&name.source, self.source())
            || self.has_lost_a_use()
            || self.resolve(&(name.start as usize..name.end as usize)).is_some()
    }

    fn has_lost_a_use(&self) -> bool {
        let is_use = |skipped: &std::ops::Range<usize>| first_word(&self.source().text[skipped.start..]) == "use";
        !self.draft.failed_uses.is_empty() || self.draft.outline.skipped.iter().any(is_use)
    }

    fn diagnostic(&self, error: &Error, severity: Severity, statement: Option<&Span>) -> Diagnostic {
        let bytes = match (self.place_here(error), statement) {
            (Some(span), _) => span.start as usize..span.end as usize,
            (None, Some(span)) => {
                span.start as usize..span.start as usize + span.text().lines().next().map_or(0, str::len)
            }
            (None, None) => 0..0,
        };
        let elsewhere = error.span().filter(|cause| !Arc::ptr_eq(&cause.source, self.source()));
        let file = elsewhere.map(|cause| format!(" ({}:{})", text::printable(&cause.source.name), cause.line()));
        Diagnostic {
            range: self.ruler().range(bytes),
            severity,
            message: format!("{}{}", error.message(), file.unwrap_or_default()),
            help: error.suggestion().map(str::to_owned),
        }
    }

    /// Running misses those in a `def` that is not called, in a branch that is not taken, and after a fault.
    fn undeclared_names(&self) -> Vec<Diagnostic> {
        if self.has_lost_a_use() {
            return Vec::new();
        }
        let mut pending: Vec<&Declaration> = self.scopes.declarations.iter().collect();
        pending.sort_by_key(|declaration| std::cmp::Reverse(declaration.scope.start));
        let mut scope_ends = FxHashMap::<(&str, bool), usize>::default();
        let undeclared = self.scopes.references.iter().filter(|(word, is_called)| {
            while let Some(declaration) = pending.pop_if(|next| next.scope.start <= word.start) {
                let (name, is_function) = declaration.key();
                for is_function in [is_function, is_function || declaration.kind == Kind::Enum] {
                    let end = scope_ends.entry((name, is_function)).or_default();
                    *end = declaration.scope.end.max(*end);
                }
            }
            let name = &self.source().text[word.clone()];
            let is_function = || self.registry.get(name).is_some() || form_of(name, RECIPE_FUNCTIONS).is_some();
            let is_built_in = form_of(name, INNER_WORDS).is_some() || *is_called && is_function();
            let is_declared = |as_function| scope_ends.get(&(name, as_function)).is_some_and(|&end| end >= word.start);
            !(is_built_in || is_declared(*is_called) || is_declared(true) && self.is_in_recipe(word.start))
        });
        undeclared.take(MOST_DIAGNOSTICS).map(|(word, is_called)| self.undeclared(word, *is_called)).collect()
    }

    fn undeclared(&self, word: &std::ops::Range<usize>, is_called: bool) -> Diagnostic {
        /// Suggestions come from this many of the nearest names.
        const NEAREST: usize = 500;
        let name = &self.source().text[word.clone()];
        let own = self.scopes.visible(word.start).map(Declaration::key).filter(|key| key.1 == is_called).take(NEAREST);
        let mut known: Vec<&str> = own.map(|(name, _)| name).collect();
        if is_called {
            known.extend(self.registry.definitions().map(|(name, _)| name));
        }
        Diagnostic {
            range: self.ruler().range(word.clone()),
            severity: Severity::Warning,
            message: format!("unknown {} `{name}`", if is_called { "function" } else { "name" }),
            help: text::suggestion(name, known),
        }
    }
}
