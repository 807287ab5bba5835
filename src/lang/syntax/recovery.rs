//! Reads a file that is half written. The statement around each error is blanked, and the grammar runs again.

use std::ops::Range;

use super::builder::Symbols;
use super::grammar::Rule;
use super::keywords::{STATEMENT_WORDS, form_of};
use super::outline::{Node, Outline};
use super::parser::parse;
use super::scan::tokens;
use super::tree::Block;
use super::words::first_word;
use crate::diagnostic::{Error, Result, Span};

/// Recovery gives up after this many errors, or when it has read this many bytes again.
const MOST_ERRORS: usize = 100;
const MOST_BYTES: usize = 2 << 20;

impl Outline {
    /// Of a text that has no errors.
    pub fn strict(whole: &Span) -> Result<Outline> {
        let (_, root) = read(whole, whole.text(), &Symbols::default())?;
        Ok(Outline { root, skipped: Vec::new(), errors: Vec::new() })
    }

    pub fn tolerant(whole: &Span) -> Outline {
        parse_draft(whole, &Symbols::default()).1
    }
}

/// The statements that parse. `whole` is all of a source.
pub(in crate::lang) fn parse_draft(whole: &Span, symbols: &Symbols) -> (Block, Outline) {
    let mut text = whole.text().to_owned();
    let (mut skipped, mut errors) = (Vec::<Range<usize>>::new(), Vec::new());
    for _ in 0..=MOST_ERRORS.min(MOST_BYTES / text.len().max(1)) {
        let error = match read(whole, &text, symbols) {
            Ok((statements, root)) => return (statements, Outline { root, skipped, errors }),
            Err(error) => error,
        };
        let mut broken = statement_around(whole, &text, place_of(&error));
        let inside = |end: usize| skipped.partition_point(|earlier| earlier.start < end);
        let inside = inside(broken.start)..inside(broken.end);
        // What is left of a statement once a part is gone may be wrong for just that reason.
        match skipped[inside.clone()].last() {
            Some(last) => broken.end = broken.end.max(last.end),
            None => errors.push(own_error(whole, &text, &broken, error)),
        }
        let blanks = text[broken.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        text.replace_range(broken.clone(), &blanks.collect::<String>());
        skipped.splice(inside, [broken]);
    }
    let root = Node { rule: Rule::file, range: 0..text.len(), children: Vec::new() };
    (Vec::new(), Outline { skipped: vec![root.range.clone()], root, errors })
}

fn read(whole: &Span, text: &str, symbols: &Symbols) -> Result<(Block, Node)> {
    parse(whole, text, symbols, Rule::file, |builder, file| Ok((builder.block(file.clone())?, Node::new(file))))
}

fn place_of(error: &Error) -> usize {
    error.span().map_or(0, |span| span.start as usize)
}

/// A statement that stops short runs on into the next, where the error then shows. Alone, it has a better one.
fn own_error(whole: &Span, text: &str, statement: &Range<usize>, error: Error) -> Error {
    if place_of(&error) <= statement.end {
        return error;
    }
    let alone = read(&whole.part(statement.start, statement.end), &text[statement.clone()], &Symbols::default());
    alone.err().unwrap_or(error)
}

fn statement_around(whole: &Span, text: &str, place: usize) -> Range<usize> {
    let start = statement_start(whole, text, place);
    let by_layout = end_by_layout(whole.text(), start);
    let swallows_a_statement = || {
        let line_end = text[place..].find('\n').map_or(text.len(), |length| place + length);
        let mut lines = text.get(by_layout..line_end).unwrap_or_default().lines();
        lines.any(|line| form_of(first_word(line.trim_start()), STATEMENT_WORDS).is_some())
    };
    match end_by_brackets(whole, text, start) {
        (end, true) if !swallows_a_statement() => start..end,
        (end, _) => start..end.min(by_layout),
    }
}

/// The start of the innermost statement that has begun by `place`.
fn statement_start(whole: &Span, text: &str, place: usize) -> usize {
    let (mut start, mut owners) = (0, Vec::new());
    for token in tokens(whole, text).take_while(|token| token.start <= place) {
        match token.text {
            "}" if token.start == place && !owners.is_empty() => {}
            "}" => start = owners.pop().unwrap_or(token.start),
            _ if token.begins_statement => start = token.start,
            _ => {}
        }
        if token.text == "{" {
            owners.push(start);
        }
    }
    start
}

/// Where the scanner ends the statement, and whether all that it opens is closed by then. If not, it has its whole block.
fn end_by_brackets(whole: &Span, text: &str, start: usize) -> (usize, bool) {
    let (mut end, mut open) = (start, Vec::new());
    for token in tokens(&whole.part(start, text.len()), &text[start..]) {
        let is_first = end == start;
        if token.begins_statement && open.is_empty() && !is_first {
            break;
        }
        match token.text {
            _ if token.is_unclosed => return (start + token.end(), false),
            "(" | "[" | "{" => open.push(token.text),
            ")" | "]" => _ = open.pop_if(|opener| *opener != "{"),
            "}" => match open.iter().rposition(|opener| *opener == "{") {
                Some(block) => open.truncate(block),
                None if is_first => return (start + token.end(), true),
                None if open.is_empty() => break,
                None => return (whole.text()[..start + token.start].trim_end().len(), false),
            },
            _ => {}
        }
        end = start + token.end();
    }
    if open.is_empty() { (end, true) } else { (text.len(), false) }
}

/// The end of the statement as its writer sees it: its first line, and those that hang from that.
fn end_by_layout(text: &str, start: usize) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
    let (own, mut end) = (indent(&text[line_start..]), start);
    for line in text[line_start..].split_inclusive('\n') {
        let code = line.trim_start();
        let runs_on =
            code.starts_with([')', ']', '}', '{']) || matches!(first_word(code), "then" | "else" | "where" | "with");
        if line_start <= start || !code.is_empty() && (indent(line) > own || indent(line) == own && runs_on) {
            end = line_start + line.trim_end().len();
        } else if !code.is_empty() && !code.starts_with('#') {
            break;
        }
        line_start += line.len();
    }
    end.max(start)
}
