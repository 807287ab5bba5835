//! A declared name, and what its source says about it.

use std::ops::Range;

use serde::Serialize;

use crate::diagnostic::{Span, text};
use crate::lang::tokens;

const LONGEST_SIGNATURE: usize = 120;

/// What a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A word of the language.
    Keyword,
    /// A `def`, or a function of the registry.
    Function,
    /// A `var`.
    Variable,
    /// A `param`.
    Parameter,
    /// A name given by `let`, by a loop or by a call.
    Constant,
    /// An `enum`.
    Enum,
    /// A value of an `enum`.
    Member,
    /// A field of a record, or a column of a table.
    Field,
    /// What may follow `with`.
    Option,
    /// A bundled genre or library.
    File,
}

#[derive(Clone)]
pub(super) struct Declaration {
    pub name: Span,
    pub kind: Kind,
    /// The part of the name's file that introduces it.
    pub signature: Range<usize>,
    /// A loop or a call binds it, so it has many values, and the comments nearby are not about it.
    pub is_bound: bool,
    /// Where it can be used, in the file that has or imports it.
    pub scope: Range<usize>,
    pub is_imported: bool,
}

impl Declaration {
    /// Functions have a namespace of their own.
    pub fn key(&self) -> (&str, bool) {
        (self.name.text(), self.kind == Kind::Function)
    }

    /// The first line of what introduces it, without any comment.
    pub fn signature(&self) -> String {
        let (code, _) = self.first_line();
        let cut = if code.len() < self.signature.len() { " …" } else { "" };
        text::abridged(&format!("{}{cut}", &code[..code.len().min(self.signature.len())]), LONGEST_SIGNATURE)
    }

    /// The comment beside it, or else the one above it.
    pub fn docs(&self) -> String {
        if self.is_bound {
            return String::new();
        }
        if let (_, Some(comment)) = self.first_line() {
            return comment.to_owned();
        }
        let before = self.name.source.text[..self.signature.start].trim_end_matches([' ', '\t']);
        let lines = before.strip_suffix('\n').unwrap_or_default().rsplit('\n');
        let mut comment: Vec<&str> = lines.map_while(|line| line.trim().strip_prefix('#')).map(str::trim).collect();
        comment.reverse();
        comment.join(" ")
    }

    /// The code from the signature to the end of its line, and the comment after that.
    fn first_line(&self) -> (&str, Option<&str>) {
        let rest = &self.name.source.text[self.signature.start..];
        // A whole file may be on one line.
        let most = rest.char_indices().nth(4 * LONGEST_SIGNATURE).map_or(rest.len(), |(end, _)| end);
        let line = rest[..most].lines().next().unwrap_or_default();
        let (code, after) = line.split_at(tokens(&self.name.around(line), line).last().map_or(0, |last| last.end()));
        (code, after.split_once('#').map(|(_, comment)| comment.trim()))
    }
}
