//! Files and places in them.

use std::sync::{Arc, OnceLock};

use super::text;

/// A named text.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// The number of the text's first line in its file.
    pub first_line: usize,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Drops a byte-order mark and makes every line end `\n`.
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Source> {
        Source::starting_at(name, text, 1)
    }

    pub fn starting_at(name: impl Into<String>, text: &str, first_line: usize) -> Arc<Source> {
        let text = text.trim_start_matches('\u{feff}');
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() };
        Arc::new(Source { name: name.into(), text, first_line, line_starts: OnceLock::new() })
    }

    pub fn whole(self: &Arc<Source>) -> Span {
        self.span(0, self.text.len())
    }

    /// The limits on a file's size keep its places within 32 bits.
    pub fn span(self: &Arc<Source>, start: usize, end: usize) -> Span {
        Span { source: Arc::clone(self), start: start as u32, end: end as u32 }
    }

    /// The line of a byte, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) + self.first_line
    }

    /// Where each line after the first begins.
    pub fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| self.text.match_indices('\n').map(|(place, _)| place + 1).collect())
    }
}

/// A stretch of a source.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub source: Arc<Source>,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.source.text[self.start as usize..self.end as usize]
    }

    /// The text on one line, cut short if it is long.
    pub fn summary(&self) -> String {
        text::abridged(&self.text().split_whitespace().take(60).collect::<Vec<_>>().join(" "), 120)
    }

    pub fn line(&self) -> usize {
        self.source.line_of(self.start as usize)
    }

    /// The bytes from `start` to `end` of this span's text.
    pub fn part(&self, start: usize, end: usize) -> Span {
        self.source.span(self.start as usize + start, self.start as usize + end)
    }

    /// The span of a slice of the source's text.
    pub fn around(&self, slice: &str) -> Span {
        let start = slice.as_ptr().addr() - self.source.text.as_ptr().addr();
        self.source.span(start, start + slice.len())
    }

    /// From the start of this span to the end of another.
    pub fn to(&self, last: &Span) -> Span {
        Span { end: last.end, ..self.clone() }
    }

    /// The same for equal places, and different otherwise.
    pub fn identity(&self) -> (usize, u32) {
        (Arc::as_ptr(&self.source) as usize, self.start)
    }
}
