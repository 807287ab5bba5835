//! Runs the grammar.

use pest::Parser;
use pest::iterators::Pair;
use rustc_hash::FxHashMap;

use super::tree::{Block, Expression, Name, Symbol};
use super::{complaint, scan};
use crate::diagnostic::{Result, Span};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/csp.pest"]
struct Grammar;

/// Enough for the grammar to recurse to the limit on nesting, in any build.
const STACK_BYTES: usize = 16 << 20;

/// Numbers the names of a program.
#[derive(Default)]
pub(in crate::lang) struct Symbols(FxHashMap<String, Symbol>);

pub(in crate::lang) fn parse_file(span: &Span, symbols: &mut Symbols) -> Result<Block> {
    parse(span, symbols, Rule::file, |builder, file| builder.block(file))
}

pub(in crate::lang) fn parse_expression(span: &Span, symbols: &mut Symbols) -> Result<Expression> {
    parse(span, symbols, Rule::lone, |builder, lone| builder.expression(Children::of(lone).take()))
}

fn parse<T>(
    whole: &Span,
    symbols: &mut Symbols,
    rule: Rule,
    build: fn(&mut Builder<'_>, Pair<'_, Rule>) -> Result<T>,
) -> Result<T> {
    let prepared = scan::prepare(whole)?;
    stacker::maybe_grow(STACK_BYTES / 4, STACK_BYTES, || {
        let mut pairs =
            Grammar::parse(rule, &prepared).map_err(|failure| complaint::unexpected(&failure, &prepared, whole))?;
        build(&mut Builder { whole, symbols, depth: 0 }, pairs.next().expect("a match has a pair"))
    })
}

/// Turns pest's pairs into the syntax tree.
pub(super) struct Builder<'a> {
    whole: &'a Span,
    pub symbols: &'a mut Symbols,
    pub depth: usize,
}

impl Builder<'_> {
    pub fn span(&self, pair: &Pair<'_, Rule>) -> Span {
        let start = self.whole.start as usize + pair.as_span().start();
        self.whole.source.span(start, start + pair.as_str().trim_end().len())
    }

    pub fn name(&mut self, pair: Pair<'_, Rule>) -> Name {
        let (span, table) = (self.span(&pair), &mut self.symbols.0);
        let symbol = table.get(span.text()).copied().unwrap_or_else(|| {
            table.insert(span.text().to_owned(), table.len() as Symbol);
            table.len() as Symbol - 1
        });
        Name { symbol, span }
    }
}

/// The parts of a pair, without punctuation and keywords.
pub(super) struct Children<'i>(pest::iterators::Pairs<'i, Rule>);

impl<'i> Children<'i> {
    pub fn of(pair: Pair<'i, Rule>) -> Children<'i> {
        Children(pair.into_inner())
    }

    pub fn peek(&mut self) -> Option<Pair<'i, Rule>> {
        use Rule::*;
        let is_filler = |kind| {
            matches!(
                kind,
                EOI | word
                    | end
                    | open
                    | close
                    | colon
                    | equals
                    | in_
                    | if_word
                    | then_word
                    | else_word
                    | for_word
                    | solutions
            )
        };
        while is_filler(self.0.peek()?.as_rule()) {
            self.0.next();
        }
        self.0.peek()
    }

    pub fn take_any(&mut self) -> Option<Pair<'i, Rule>> {
        self.peek().and_then(|_| self.0.next())
    }

    /// The next part, which the grammar guarantees.
    pub fn take(&mut self) -> Pair<'i, Rule> {
        self.take_any().expect("the grammar has a part here")
    }

    pub fn take_if(&mut self, kind: Rule) -> Option<Pair<'i, Rule>> {
        self.peek().filter(|pair| pair.as_rule() == kind).and_then(|_| self.0.next())
    }

    /// Builds each of the next parts while they are of this kind.
    pub fn take_all<T>(&mut self, kind: Rule, build: impl FnMut(Pair<'i, Rule>) -> Result<T>) -> Result<Vec<T>> {
        std::iter::from_fn(|| self.take_if(kind)).map(build).collect()
    }
}
