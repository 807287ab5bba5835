//! A text as a row of pieces, each with the part that it plays in the layout.
//!
//! A statement that is new to the grammar needs nothing here: its words, brackets and commas are found as such.

use std::ops::Range;

use crate::lang::{Node, Outline, Rule, first_word};
use crate::model::with_stack;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// `(` or `[` that begins a value.
    Open,
    /// `(` or `[` after what it belongs to, as in a call.
    Suffix,
    Close,
    OpenBrace,
    CloseBrace,
    /// `,`, `;` or `:`.
    Separator,
    /// `..` between two values.
    Range,
    /// `-` before a value.
    Minus,
    Field,
    /// A number, a text or a constant.
    Literal,
    /// The braces of a grid, with its rows.
    Grid,
    Comment,
    /// A statement that does not parse.
    Broken,
    /// Anything that has a space on each side.
    Word,
}

pub(super) struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
    /// The white space before it.
    pub gap: &'a str,
    pub role: Role,
    /// The rule that it is, if it has one of its own.
    pub rule: Option<Rule>,
    /// The rule that it is a part of.
    pub parent: Rule,
    pub begins_statement: bool,
}

impl Piece<'_> {
    pub fn means_the_same(&self, other: &Piece<'_>) -> bool {
        let place = |own: &Piece<'_>| (own.role, own.rule, own.parent, own.begins_statement);
        place(self) == place(other) && self.text.lines().map(str::trim).eq(other.text.lines().map(str::trim))
    }
}

struct Cutter<'a, 'o> {
    text: &'a str,
    skipped: &'o [Range<usize>],
    pieces: Vec<Piece<'a>>,
    /// The end of the last piece.
    end: usize,
    statement_is_next: bool,
}

pub(super) fn pieces<'a>(text: &'a str, outline: &Outline) -> Vec<Piece<'a>> {
    let mut cutter = Cutter { text, skipped: &outline.skipped, pieces: Vec::new(), end: 0, statement_is_next: false };
    cutter.walk(&outline.root);
    cutter.pieces
}

impl Cutter<'_, '_> {
    fn walk(&mut self, node: &Node) {
        for child in &node.children {
            self.unnamed(node, child.range.start);
            self.statement_is_next |= child.is_statement_of(node);
            // Only brackets with nothing in them have no parts and yet several pieces.
            if child.children.is_empty() && !self.text[child.range.start..].starts_with('(') {
                self.push(
                    child.range.clone(),
                    role_of(child.rule, &self.text[child.range.clone()]),
                    Some(child.rule),
                    node,
                );
            } else {
                with_stack(|| self.walk(child));
            }
        }
        self.unnamed(node, node.range.end);
    }

    /// Cuts what has no rule of its own, as far as `end`: comments, broken statements and most punctuation.
    fn unnamed(&mut self, parent: &Node, end: usize) {
        loop {
            let rest = self.text[self.end..].trim_start();
            let start = self.text.len() - rest.len();
            if start >= end {
                return;
            }
            let first = rest.chars().next().expect("the text goes on");
            self.skipped = &self.skipped[self.skipped.partition_point(|skipped| skipped.end <= start)..];
            let belongs_to_previous = start > parent.range.start
                || matches!(parent.rule, Rule::arguments | Rule::subscripts | Rule::parameters);
            let (length, role) = match (self.skipped.first(), first) {
                (Some(skipped), _) if skipped.start <= start => (skipped.end - start, Role::Broken),
                (_, '#') => (rest.lines().next().unwrap_or(rest).trim_end().len(), Role::Comment),
                (_, '(' | '[') => (1, if belongs_to_previous { Role::Suffix } else { Role::Open }),
                _ => {
                    let length = first_word(rest).len().max(first.len_utf8());
                    (length, role_of_symbol(&rest[..length]))
                }
            };
            self.push(start..start + length, role, None, parent);
        }
    }

    fn push(&mut self, range: Range<usize>, role: Role, rule: Option<Rule>, parent: &Node) {
        // A leaf can lie in a broken statement that was cut out of a grid or a comment.
        if range.start < self.end {
            return;
        }
        let begins_statement = std::mem::take(&mut self.statement_is_next) || role == Role::Broken;
        let (gap, text) = (&self.text[self.end..range.start], &self.text[range.clone()]);
        self.pieces.push(Piece { text, start: range.start, gap, role, rule, parent: parent.rule, begins_statement });
        self.end = range.end;
    }
}

fn role_of(rule: Rule, text: &str) -> Role {
    match (rule, text) {
        (Rule::operator, "..") => Role::Range,
        (Rule::prefix, "-") => Role::Minus,
        (Rule::field, _) => Role::Field,
        (Rule::number | Rule::text | Rule::constant, _) => Role::Literal,
        (Rule::grid, _) => Role::Grid,
        _ => role_of_symbol(text),
    }
}

fn role_of_symbol(text: &str) -> Role {
    match text {
        ")" | "]" => Role::Close,
        "{" => Role::OpenBrace,
        "}" => Role::CloseBrace,
        "," | ";" | ":" => Role::Separator,
        _ => Role::Word,
    }
}
