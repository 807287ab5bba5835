//! Where a name is declared.

use std::sync::Arc;

use serde::Serialize;

use super::analysis::Analysis;
use super::cursor::Part;
use super::position::{Position, Range, Ruler};
use crate::diagnostic::Span;

/// The place of a declaration, or the start of a used file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// The path of another file, or the name of a bundled one. `None` is the analysed text.
    pub file: Option<String>,
    /// The text of that file, if it is bundled and so on no disk.
    pub bundled: Option<&'static str>,
    /// The declared name.
    pub range: Range,
}

impl Analysis {
    /// Finds the declaration of the name at a position, or the file that a `use` names.
    pub fn definition(&self, position: Position) -> Option<Definition> {
        let (cursor, files) = (self.cursor(position), &self.draft.files);
        let target: Span = match cursor.part {
            Part::File => {
                let line = |offset: usize| self.source().line_of(offset);
                let uses = &files[files.len() - 1].uses;
                let &(start, used) = uses.iter().rfind(|&&(start, _)| start as usize <= cursor.word.start)?;
                (line(start as usize) == line(cursor.word.start)).then(|| files[used].source.span(0, 0))?
            }
            _ => self.declaration_at(&cursor)?.name.clone(),
        };
        let bytes = target.start as usize..target.end as usize;
        if Arc::ptr_eq(&target.source, self.source()) {
            return Some(Definition { file: None, bundled: None, range: self.ruler().range(bytes) });
        }
        let file = files.iter().chain(&self.libraries).find(|file| Arc::ptr_eq(&file.source, &target.source))?;
        let range = Ruler { source: &file.source, marks: 0 }.range(bytes);
        Some(Definition { file: Some(file.source.name.clone()), bundled: file.bundled, range })
    }
}
