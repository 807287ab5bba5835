//! What building a syntax tree from pest's pairs needs at every step.

use std::sync::{Arc, Mutex, PoisonError};

use pest::iterators::{Pair, Pairs};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grammar::Rule;
use super::tree::{Name, Symbol};
use crate::diagnostic::{Error, Result, Span};

/// Numbers the names of a program. Clones share their numbers.
#[derive(Clone, Default)]
pub(in crate::lang) struct Symbols(Arc<Mutex<FxHashMap<String, Symbol>>>);

impl Symbols {
    pub fn name(&self, span: Span) -> Name {
        let mut table = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let symbol = table.get(span.text()).copied().unwrap_or_else(|| {
            let symbol = table.len() as Symbol;
            table.insert(span.text().to_owned(), symbol);
            symbol
        });
        Name { symbol, span }
    }
}

/// Turns pest's pairs into the syntax tree.
pub(super) struct Builder<'a> {
    pub whole: &'a Span,
    pub symbols: &'a Symbols,
    pub depth: usize,
}

impl Builder<'_> {
    pub fn span(&self, pair: &Pair<'_, Rule>) -> Span {
        let start = pair.as_span().start();
        self.whole.part(start, start + pair.as_str().trim_end().len())
    }

    pub fn name(&mut self, pair: Pair<'_, Rule>) -> Name {
        self.symbols.name(self.span(&pair))
    }
}

/// The parts of a pair, without punctuation and keywords.
pub(super) struct Children<'i> {
    next: Option<Pair<'i, Rule>>,
    rest: Pairs<'i, Rule>,
}

impl<'i> Children<'i> {
    pub fn of(pair: Pair<'i, Rule>) -> Children<'i> {
        Children { next: None, rest: pair.into_inner() }
    }

    pub fn peek(&mut self) -> Option<&Pair<'i, Rule>> {
        if self.next.is_none() {
            self.next = self.rest.find(|pair| !is_filler(pair.as_rule()));
        }
        self.next.as_ref()
    }

    pub fn take_any(&mut self) -> Option<Pair<'i, Rule>> {
        self.peek()?;
        self.next.take()
    }

    /// The next part, which the grammar guarantees.
    pub fn take(&mut self) -> Pair<'i, Rule> {
        self.take_any().expect("the grammar has a part here")
    }

    pub fn take_if(&mut self, kind: Rule) -> Option<Pair<'i, Rule>> {
        if self.peek()?.as_rule() == kind { self.next.take() } else { None }
    }

    /// Builds each of the next parts while they are of this kind.
    pub fn take_all<T>(&mut self, kind: Rule, build: impl FnMut(Pair<'i, Rule>) -> Result<T>) -> Result<Vec<T>> {
        std::iter::from_fn(|| self.take_if(kind)).map(build).collect()
    }
}

fn is_filler(kind: Rule) -> bool {
    use Rule::*;
    matches!(kind, EOI | word | end | open | close | colon | equals | in_ | solutions)
        || matches!(kind, if_word | then_word | else_word | for_word)
}

/// The names of a record's fields, each a word or a text in quotes.
pub(super) fn distinct_names(names: &[Span]) -> Result<Arc<[String]>> {
    let mut seen = FxHashSet::default();
    let name = |span: &Span| {
        let name = span.text().trim_matches('"').to_owned();
        if seen.insert(name.clone()) { Ok(name) } else { Err(Error::new(format!("`{name}` is named twice")).at(span)) }
    };
    names.iter().map(name).collect()
}
