//! How far each line is indented.

use super::pieces::{Piece, Role};
use crate::lang::Rule;

pub(super) const STEP: usize = 2;

/// The inside of a pair of brackets, or the file.
#[derive(Default)]
struct Level {
    /// The indent of its closing bracket.
    outer: usize,
    inner: usize,
    /// In a block, the indent of the line where the current statement began.
    statement: Option<usize>,
    /// A `for` has begun a line here, so its further loops hang from that.
    has_loop_line: bool,
}

#[derive(Default)]
pub(super) struct Indentation {
    level: Level,
    around: Vec<Level>,
    /// The indent of the current line.
    pub line: usize,
    /// The last piece that was no comment is the `then` or `else` of a value.
    awaits_branch: bool,
    follows_comma: bool,
}

impl Indentation {
    /// Starts a line with this piece, which is no comment, and gives the indent of any comments above it.
    pub fn begin_line(&mut self, first: &Piece<'_>) -> usize {
        let is_closer = matches!(first.role, Role::Close | Role::CloseBrace);
        let continues_block = first.role == Role::OpenBrace
            || matches!((first.parent, first.text), (Rule::if_, "else") | (Rule::afterwards, "then"));
        self.line = match self.level.statement {
            _ if is_closer => self.level.outer,
            _ if first.begins_statement => self.level.inner,
            _ if self.awaits_branch => self.line + STEP,
            Some(statement) if continues_block => statement,
            Some(statement) => statement + STEP,
            None if self.level.has_loop_line && self.follows_comma => self.level.inner + STEP,
            None => self.level.inner,
        };
        self.level.has_loop_line |= first.rule == Some(Rule::for_word);
        if is_closer { self.level.inner } else { self.line }
    }

    pub fn pass(&mut self, piece: &Piece<'_>) {
        if piece.begins_statement {
            self.level.statement = Some(self.line);
        }
        match piece.role {
            Role::Comment => return,
            Role::Open | Role::Suffix => self.open(self.line),
            Role::OpenBrace => self.open(self.level.statement.unwrap_or(self.line)),
            Role::Close | Role::CloseBrace => self.level = self.around.pop().unwrap_or_default(),
            _ => {}
        }
        self.awaits_branch = piece.parent == Rule::choice && matches!(piece.text, "then" | "else");
        self.follows_comma = piece.text == ",";
    }

    fn open(&mut self, outer: usize) {
        let inside = Level { outer, inner: outer + STEP, ..Level::default() };
        self.around.push(std::mem::replace(&mut self.level, inside));
    }
}
