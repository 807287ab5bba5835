//! Reads a bundled library. A puzzle calls few of its functions, and parsing them all would take longer than
//! solving most puzzles, so each waits for its first call.

use std::sync::LazyLock;

use super::builder::{Children, Symbols};
use super::grammar::Rule;
use super::parser::{parse, parse_file};
use super::tree::{Block, Def, Function, Statement, StatementKind};
use super::words::first_word;
use crate::diagnostic::{Result, Span};

const DEF: &str = "def ";

/// The text must be free of errors, and laid out by the formatter: only a statement begins a line with a letter.
pub(in crate::lang) fn parse_library(whole: &Span, symbols: &Symbols) -> Result<Block> {
    let text = whole.text();
    let line_starts = text.match_indices('\n').map(|(end, _)| end + 1);
    let starts = line_starts.filter(|&start| text[start..].starts_with(|first: char| first.is_ascii_alphabetic()));
    let (mut block, mut start) = (Block::new(), 0);
    for end in starts.chain([text.len()]) {
        if text[start..].starts_with(DEF) {
            block.push(deferred(whole.part(start, end), symbols));
        } else if text[end..].starts_with(DEF) || end == text.len() {
            block.extend(parse_file(&whole.part(start, end), symbols)?);
        } else {
            continue;
        }
        start = end;
    }
    Ok(block)
}

fn deferred(span: Span, symbols: &Symbols) -> Statement {
    let name = symbols.name(span.part(DEF.len(), DEF.len() + first_word(&span.text()[DEF.len()..]).len()));
    let (source, symbols) = (span.clone(), symbols.clone());
    let function = move || parse_function(&source, &symbols).expect("a bundled library has no errors");
    Statement { kind: StatementKind::Def(Def { name, function: LazyLock::new(Box::new(function)) }), span }
}

fn parse_function(def: &Span, symbols: &Symbols) -> Result<Function> {
    parse(def, def.text(), symbols, Rule::def, |builder, def| {
        let mut parts = Children::of(def);
        parts.take_if(Rule::name);
        builder.function(&mut parts)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Source;
    use crate::lang::Genre;

    /// Where each statement begins, and where each function's name and body lie.
    fn places(block: Block) -> Vec<Vec<u32>> {
        let places = |Statement { kind, span }| match kind {
            StatementKind::Def(Def { name, function }) => {
                vec![span.start, name.span.end, function.body.span.start, function.body.span.end]
            }
            _ => vec![span.start, span.end],
        };
        block.into_iter().map(places).collect()
    }

    #[test]
    fn each_library_reads_as_it_does_when_parsed_whole() {
        for library in Genre::libraries() {
            let (whole, symbols) = (Source::new(library.name(), library.source()).whole(), Symbols::default());
            let [lazy, eager] = [parse_library, parse_file].map(|parse| places(parse(&whole, &symbols).unwrap()));
            assert_eq!(lazy, eager, "{}", library.name());
        }
    }
}
