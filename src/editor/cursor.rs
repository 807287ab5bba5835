//! The word at a place, and the part that it plays. It is told from tokens, since its statement may be broken.

use std::ops::Range;
use std::sync::Arc;

use super::scopes::block_around;
use crate::diagnostic::Source;
use crate::lang::keywords::{EXPECT_WORDS, GENERATE_OPTIONS, Keyword, PREFER_OPTIONS, SHAPE_WORDS};
use crate::lang::{Outline, Token, first_word, is_letter, tokens};
use crate::render::OPTIONS;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part<'a> {
    /// In a comment, a text, a grid or a number.
    Inert,
    /// The first word of a statement.
    Opening,
    /// After a keyword that declares it.
    New,
    /// After `use`.
    File,
    /// After `set` or `reveal`.
    Setting,
    /// Only one of these can stand here.
    Among(&'static [Keyword]),
    /// After a dot, with the name before that.
    Field(&'a str),
    Value,
}

pub(super) struct Cursor<'a> {
    /// Empty between words.
    pub word: Range<usize>,
    pub part: Part<'a>,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Arc<Source>, outline: &Outline, offset: usize) -> Cursor<'a> {
        let text = &source.text;
        let start = text[..offset].trim_end_matches(is_letter).len();
        let word = start..start + first_word(&text[start..]).len();
        let from = statement_start(text, outline, start);
        let mut before: Vec<Token<'a>> =
            tokens(&source.span(from, text.len()), &text[from..]).take_while(|own| from + own.start < start).collect();
        let (last, last_end) = (before.last().copied(), before.last().map_or(from, |last| from + last.end()));
        before.drain(..before.iter().rposition(|token| token.begins_statement).unwrap_or(0));
        let part = match last {
            _ if text[start..].starts_with(|first: char| first.is_ascii_digit()) => Part::Inert,
            Some(last)
                if last.text.starts_with(['"', '{']) && (last_end > start || last.is_unclosed && last_end == start) =>
            {
                in_quotes(&before, &text[from + last.start..start])
            }
            _ if text[last_end.min(start)..start].rsplit('\n').next().is_some_and(|line| line.contains('#')) => {
                Part::Inert
            }
            _ => in_code(&before, text[..start].ends_with('.')),
        };
        Cursor { word, part }
    }
}

/// Where the statement at a place begins, or between statements, where the last one ended.
fn statement_start(text: &str, outline: &Outline, offset: usize) -> usize {
    let block = block_around(&outline.root, offset);
    let statements = block.children.iter().map(|child| &child.range).chain(&outline.skipped);
    let is_earlier_here = |range: &&Range<usize>| (block.range.start..=offset).contains(&range.start);
    match statements.filter(is_earlier_here).max_by_key(|range| (range.end, range.start)) {
        Some(range) if range.end < offset && text[range.end..offset].contains(['\n', ';']) => range.end,
        Some(range) => range.start,
        None => block.range.start,
    }
}

/// `quoted` is a text or a grid, up to the word. Braces in a text hold expressions.
fn in_quotes<'a>(before: &[Token<'a>], quoted: &str) -> Part<'a> {
    match before {
        [keyword, _] if keyword.text == "use" => Part::File,
        _ if quoted.starts_with('"') && quoted.rfind('{') > quoted.rfind('}') => Part::Value,
        _ => Part::Inert,
    }
}

fn in_code<'a>(before: &[Token<'a>], follows_dot: bool) -> Part<'a> {
    let words: Vec<&str> = before.iter().map(|token| token.text).collect();
    match words[..] {
        [] | ["hidden"] | [.., "{"] => Part::Opening,
        ["use"] => Part::File,
        ["set" | "reveal"] => Part::Setting,
        ["expect", ref rest @ ..] if !rest.contains(&"optimum") => Part::Among(EXPECT_WORDS),
        ["param", _, ":"] => Part::Among(SHAPE_WORDS),
        ["param", _, ":", ref shape @ ..] if !shape.contains(&"=") => Part::New,
        [.., "param" | "let" | "def" | "enum" | "var" | "for"] => Part::New,
        [ref owner @ .., last] if follows_dot && last != ".." => {
            Part::Field(outside_brackets(owner).next().unwrap_or_default().trim_start_matches('.'))
        }
        [keyword, .., "with"] => Part::Among(options_of(keyword)),
        [keyword, .., ","] if outside_brackets(&words).any(|word| word == "with") => Part::Among(options_of(keyword)),
        _ => Part::Value,
    }
}

fn options_of(statement: &str) -> &'static [Keyword] {
    match statement {
        "show" => OPTIONS,
        "generate" => GENERATE_OPTIONS,
        "prefer" => PREFER_OPTIONS,
        _ => &[],
    }
}

/// The words at the depth of the last, from that one back, as far as the bracket that is open.
fn outside_brackets<'a>(words: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let depths = words.iter().rev().scan(0, |depth, &word| {
        let inner = *depth;
        *depth += i32::from(matches!(word, ")" | "]")) - i32::from(matches!(word, "(" | "["));
        (*depth >= 0).then_some((word, inner.max(*depth)))
    });
    depths.filter(|&(_, depth)| depth == 0).map(|(word, _)| word)
}
