//! One text, read as far as it can be.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::cursor::{Cursor, Part};
use super::declarations::{Declaration, Kind};
use super::position::{Position, Ruler};
use super::scopes::{LIBRARIES, Scopes};
use crate::diagnostic::{Source, limit};
use crate::lang::{Draft, DraftFile, Finding, Loader, Trouble};
use crate::model::{Registry, Value};
use crate::render::rehearse;

/// What is known about one version of a text. Make another when the text changes.
pub struct Analysis {
    pub(super) registry: Registry,
    /// As the editor has it.
    pub(super) text: String,
    /// Of nothing, if the text is too large.
    pub(super) draft: Draft,
    /// The files that some statements can call without a `use`.
    pub(super) libraries: Vec<DraftFile>,
    pub(super) scopes: Scopes,
}

impl Analysis {
    /// Reads `text` as the file at `path`, which need not exist, and unrolls it as far as a small budget of
    /// work allows.
    ///
    /// The loader gives the functions, the files that the text names, and any further [limits](Loader::limits).
    /// Its settings play no part.
    pub fn new(loader: &Loader<'_>, path: impl AsRef<Path>, text: &str) -> Analysis {
        let checked = if text.len() > limit::DRAFT_BYTES { "" } else { text };
        let mut draft = loader.draft(Source::new(path.as_ref().to_string_lossy(), checked));
        if let Err(error) = rehearse(&draft.model) {
            draft.findings.push(Finding { trouble: Trouble::Mistake, error: error.into(), statement: None });
        }
        let (mut scopes, mut libraries) = (Scopes::of(&draft), Vec::new());
        for (keyword, library) in LIBRARIES {
            if scopes.statements(keyword).next().is_some() {
                let mut lender = loader.draft(Source::new("", &format!("use {library}")));
                scopes.borrow(keyword, &Scopes::of(&lender));
                lender.files.pop();
                libraries.extend(lender.files);
            }
        }
        Analysis { registry: loader.registry().clone(), text: text.to_owned(), draft, libraries, scopes }
    }

    /// Whether the text uses the file at this path, itself or through others.
    #[cfg(feature = "cli")]
    pub(crate) fn uses(&self, path: &Path) -> bool {
        let is_it = |file: &DraftFile| Path::new(&file.source.name).file_name() == path.file_name();
        !self.draft.failed_uses.is_empty() || self.draft.files.iter().rev().skip(1).any(is_it)
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.text.len() > limit::DRAFT_BYTES
    }

    pub(super) fn source(&self) -> &Arc<Source> {
        &self.draft.files[self.draft.files.len() - 1].source
    }

    pub(super) fn ruler(&self) -> Ruler<'_> {
        Ruler { source: self.source(), marks: self.text.chars().take_while(|&first| first == '\u{feff}').count() }
    }

    pub(super) fn cursor(&self, position: Position) -> Cursor<'_> {
        if self.is_too_large() {
            return Cursor { word: 0..0, part: Part::Inert };
        }
        Cursor::new(self.source(), &self.draft.outline, self.ruler().offset(position))
    }

    /// The declaration that the word at the cursor is, or refers to.
    pub(super) fn declaration_at(&self, Cursor { word, part }: &Cursor<'_>) -> Option<&Declaration> {
        let is_here = |own: &&Declaration| !own.is_imported && own.name.start as usize == word.start;
        let (name, after) = (&self.source().text[word.clone()], &self.source().text[word.end..]);
        self.scopes.declarations.iter().find(is_here).or_else(|| match part {
            Part::Setting => self.settable(word.start).find(|parameter| parameter.name.text() == name),
            // Before a colon is the name of a record's field.
            Part::Opening | Part::Value if !after.trim_start_matches(' ').starts_with(':') => self.resolve(word),
            _ => None,
        })
    }

    /// What the name at these bytes refers to, unless that is a function of the registry.
    pub(super) fn resolve(&self, word: &Range<usize>) -> Option<&Declaration> {
        let name = self.source().text.get(word.clone())?;
        let find = |is_function| self.scopes.visible(word.start).find(|own| own.key() == (name, is_function));
        match self.is_called(word) {
            true if self.registry.get(name).is_some() => find(true),
            true => find(true).or_else(|| find(false).filter(|own| own.kind == Kind::Enum)),
            // A recipe passes the test for its rooms by name.
            false if self.is_in_recipe(word.start) => find(false).or_else(|| find(true)),
            false => find(false),
        }
    }

    pub(super) fn is_called(&self, word: &Range<usize>) -> bool {
        self.source().text[word.end..].trim_start_matches([' ', '\t']).starts_with('(')
    }

    pub(super) fn is_in_recipe(&self, offset: usize) -> bool {
        self.scopes.statements("generate").any(|recipe| (recipe.start..=recipe.end).contains(&offset))
    }

    /// The parameters of the used files, wherever their `use` stands, and in a recipe the file's own too.
    pub(super) fn settable(&self, offset: usize) -> impl Iterator<Item = &Declaration> {
        let is_in_recipe = self.is_in_recipe(offset);
        let parameters = self.scopes.declarations.iter().rev().filter(|own| own.kind == Kind::Parameter);
        parameters.filter(move |own| own.is_imported || is_in_recipe)
    }

    /// Its first value, if it has run.
    pub(super) fn value_of(&self, declaration: &Declaration) -> Option<&Value> {
        self.draft.values.get(&declaration.name.identity())
    }
}
