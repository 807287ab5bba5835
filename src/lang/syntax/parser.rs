//! Runs the grammar.

use pest::Parser;
use pest::iterators::Pair;

use super::builder::{Builder, Children, Symbols};
use super::grammar::{Grammar, Rule};
use super::tree::{Block, Expression};
use super::{complaint, scan};
use crate::diagnostic::{Result, Span};

/// Enough for the grammar to recurse to the limit on nesting, in any build.
const STACK_BYTES: usize = 16 << 20;

pub(in crate::lang) fn parse_file(span: &Span, symbols: &Symbols) -> Result<Block> {
    parse(span, span.text(), symbols, Rule::file, |builder, file| builder.block(file))
}

pub(in crate::lang) fn parse_expression(span: &Span, symbols: &Symbols) -> Result<Expression> {
    parse(span, span.text(), symbols, Rule::lone, |builder, lone| builder.expression(Children::of(lone).take()))
}

/// `text` is that of `whole`, perhaps with statements blanked.
pub(super) fn parse<T>(
    whole: &Span,
    text: &str,
    symbols: &Symbols,
    rule: Rule,
    build: fn(&mut Builder<'_>, Pair<'_, Rule>) -> Result<T>,
) -> Result<T> {
    let prepared = scan::prepare(whole, text)?;
    stacker::maybe_grow(STACK_BYTES / 4, STACK_BYTES, || {
        let mut pairs =
            Grammar::parse(rule, &prepared).map_err(|failure| complaint::unexpected(&failure, &prepared, whole))?;
        build(&mut Builder { whole, symbols, depth: 0 }, pairs.next().expect("a match has a pair"))
    })
}
