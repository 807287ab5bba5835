//! Places in a text, as editors count them.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Source;

/// A place between two characters, as the Language Server Protocol gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// Counted from 0. A line ends at `\n`, `\r\n` or `\r`.
    pub line: usize,
    /// The UTF-16 code units before it on its line. Any more than the line has stand for its end.
    pub character: usize,
}

/// The text between two places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Range {
    /// Before its first character.
    pub start: Position,
    /// After its last character.
    pub end: Position,
}

/// Converts between positions and the bytes of a source.
pub(super) struct Ruler<'a> {
    pub source: &'a Source,
    /// The byte-order marks that the editor's text begins with, and the source has dropped.
    pub marks: usize,
}

impl Ruler<'_> {
    fn line_start(&self, line: usize) -> Option<usize> {
        line.checked_sub(1).map_or(Some(0), |earlier| self.source.line_starts().get(earlier).copied())
    }

    fn marks_on(&self, line: usize) -> usize {
        if line == 0 { self.marks } else { 0 }
    }

    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let text = &self.source.text;
        let Some(start) = self.line_start(line) else { return text.len() };
        let mut units = self.marks_on(line);
        let is_there = |next: char| {
            units += next.len_utf16();
            next == '\n' || units > character
        };
        text[start..].find(is_there).map_or(text.len(), |length| start + length)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.source.line_starts().partition_point(|&start| start <= offset);
        let before = &self.source.text[self.line_start(line).expect("an offset is on a line")..offset];
        Position { line, character: self.marks_on(line) + before.encode_utf16().count() }
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }
}
