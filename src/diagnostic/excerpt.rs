//! The part of a source that a report shows, made safe for a terminal.

use miette::{LabeledSpan, NamedSource};

use super::{Span, text};

/// Characters kept on each side of a label's ends, so that a huge line does not flood the screen.
const CONTEXT: usize = 120;

#[derive(Debug)]
pub(super) struct Excerpt {
    pub source: NamedSource<String>,
    pub labels: Vec<LabeledSpan>,
}

impl Excerpt {
    /// Shows the labels that lie in the same file as the first.
    pub fn new(labels: &[(Span, String)]) -> Option<Excerpt> {
        let cause = &labels.first()?.0;
        let shown: Vec<_> = labels.iter().filter(|(span, _)| span.identity().0 == cause.identity().0).collect();
        // Of a label that runs over many lines, the first is enough.
        let end_of = |span: &Span| span.start as usize + span.text().find('\n').unwrap_or(span.text().len());
        let marks: Vec<usize> = shown.iter().flat_map(|(span, _)| [span.start as usize, end_of(span)]).collect();
        let mut moved = vec![0; marks.len()];
        let mut safe = "\n".repeat(cause.source.first_line - 1);
        let mut column = 0;
        let original = &cause.source.text;
        for (place, character) in original.char_indices().chain([(original.len(), '\n')]) {
            marks.iter().zip(&mut moved).filter(|(mark, _)| **mark == place).for_each(|(_, to)| *to = safe.len());
            column = if character == '\n' { 0 } else { column + 1 };
            if column > CONTEXT && marks.iter().all(|mark| mark.abs_diff(place) > CONTEXT) {
                if !safe.ends_with('…') {
                    safe.push('…');
                }
            } else if matches!(character, '\n' | '\t') || !text::is_unprintable(character) {
                safe.push(character);
            } else {
                safe.push(char::REPLACEMENT_CHARACTER);
            }
        }
        if safe.ends_with("\n\n") && moved.iter().all(|&mark| mark + 1 < safe.len()) {
            safe.pop();
        }
        let labels = shown.iter().zip(moved.chunks(2)).enumerate().map(|(rank, ((_, label), ends))| {
            let make = if rank == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            make(Some(label.clone()), ends[0]..ends[1])
        });
        Some(Excerpt { labels: labels.collect(), source: NamedSource::new(text::printable(&cause.source.name), safe) })
    }
}
