//! The words that could stand at a place.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::analysis::Analysis;
use super::cursor::{Cursor, Part};
use super::declarations::{Declaration, Kind};
use super::position::{Position, Range};
use super::shape::record_in;
use crate::lang::keywords::{INNER_WORDS, Keyword, RECIPE_FUNCTIONS, STATEMENT_WORDS};
use crate::lang::{Genre, first_word};
use crate::model::Record;

/// Of more declared names than this, the innermost are offered.
const MOST_NAMES: usize = 5_000;

/// What could replace the word at a position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Completions {
    /// The part of the word that is before the position. It may be empty.
    pub range: Range,
    /// The nearest names first. They are not narrowed to what is typed so far, which editors do.
    pub items: Vec<Completion>,
}

/// One word to offer, described in plain text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Completion {
    /// The word.
    pub label: String,
    /// What it stands for.
    pub kind: Kind,
    /// Its declaration, or an example of its use. It may be empty.
    pub detail: String,
    /// What it means. It may be empty.
    pub docs: String,
}

impl Completion {
    fn new(label: &str, kind: Kind, detail: impl Into<String>, docs: impl Into<String>) -> Completion {
        Completion { label: label.to_owned(), kind, detail: detail.into(), docs: docs.into() }
    }
}

impl Analysis {
    /// Offers names in scope, functions and keywords; after `use`, `set`, `with` or a dot, what can follow that.
    pub fn completions(&self, position: Position) -> Completions {
        let cursor = self.cursor(position);
        let (mut items, mut seen) = (self.offers(&cursor), FxHashSet::default());
        items.retain(|item| seen.insert((item.label.clone(), item.kind)));
        Completions { range: self.ruler().range(cursor.word.start..self.ruler().offset(position)), items }
    }

    pub(super) fn offers(&self, cursor: &Cursor<'_>) -> Vec<Completion> {
        let (start, text) = (cursor.word.start, &self.source().text);
        match cursor.part {
            Part::Opening => self.names(start).chain(STATEMENT_WORDS.iter().chain(INNER_WORDS).map(keyword)).collect(),
            Part::Value => {
                let loops_and_choices = STATEMENT_WORDS.iter().filter(|(word, ..)| matches!(*word, "for" | "if"));
                self.names(start).chain(INNER_WORDS.iter().chain(loops_and_choices).map(keyword)).collect()
            }
            Part::File if text[..start].ends_with([' ', '\t']) => Genre::all()
                .chain(Genre::libraries())
                .map(|genre| Completion::new(genre.name(), Kind::File, genre.summary(), genre.rules()))
                .collect(),
            Part::Setting => self.settable(start).map(declared).collect(),
            Part::Among(words) => words.iter().map(keyword).collect(),
            Part::Field(owner) => self.fields(owner, start),
            Part::Inert | Part::New | Part::File => Vec::new(),
        }
    }

    fn names(&self, offset: usize) -> impl Iterator<Item = Completion> {
        let own = self.scopes.visible(offset).filter(|own| own.name.text() != "_").take(MOST_NAMES).map(declared);
        let library = self.registry.definitions();
        let random = if self.is_in_recipe(offset) { RECIPE_FUNCTIONS } else { &[] };
        own.chain(random.iter().map(keyword))
            .chain(library.map(|(name, own)| Completion::new(name, Kind::Function, &own.signature, &own.summary)))
    }

    /// The fields of `owner`. If that has no value, as in a broken loop, those of every record in sight.
    fn fields(&self, owner: &str, offset: usize) -> Vec<Completion> {
        let record = |declaration: &Declaration| self.value_of(declaration).and_then(record_in);
        let own = self.scopes.visible(offset).find(|declaration| declaration.key() == (owner, false)).and_then(record);
        let records: Vec<_> =
            own.map_or_else(|| self.scopes.visible(offset).filter_map(record).collect(), |own| vec![own]);
        let fields = records.into_iter().flat_map(|record| Record::fields(record));
        let words = fields.filter(|(name, _)| first_word(name) == *name).take(MOST_NAMES);
        words
            .map(|(name, value)| Completion::new(name, Kind::Field, format!("such as {}", value.brief()), ""))
            .collect()
    }
}

fn declared(declaration: &Declaration) -> Completion {
    Completion::new(declaration.name.text(), declaration.kind, declaration.signature(), declaration.docs())
}

fn keyword(&(word, form, meaning): &Keyword) -> Completion {
    let kind = match form.strip_prefix(word).and_then(|rest| rest.chars().next()) {
        Some(':') => Kind::Option,
        Some('(') => Kind::Function,
        _ => Kind::Keyword,
    };
    Completion::new(word, kind, form, meaning)
}
