//! The editor's text with its data files, and what the library reads in them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::sync::Arc;

use csp::editor::Analysis;
use csp::{Error, Loader, Puzzle, Registry};

/// The name of the editor's text in messages.
const MAIN_FILE: &str = "puzzle.csp";
/// A phone gives a page much less memory than counting takes by default.
const COUNTING_BYTES: usize = 256 << 20;

/// By their names, without folders. Each character stands for a byte, so the library sees a file's own encoding.
pub type Files = BTreeMap<String, String>;

#[derive(Default)]
pub struct Project {
    source: String,
    files: Arc<Files>,
    puzzle: OnceCell<Puzzle>,
    analysis: OnceCell<Analysis>,
}

/// Bytes as [`Files`] holds them.
pub fn characters(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// A browser does not tell the folder of a file that is dropped, so a path is known by its last part.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn bytes(files: &Files, path: &str) -> Option<Vec<u8>> {
    Some(files.get(file_name(path))?.chars().map(|character| character as u8).collect())
}

impl Project {
    /// Takes the page's source, and its files if they are new. Returns whether anything has changed.
    pub fn update(&mut self, source: String, files: Option<Files>) -> bool {
        let has_changed = files.is_some() || source != self.source;
        if has_changed {
            *self = Project { source, files: files.map_or(Arc::clone(&self.files), Arc::new), ..Project::default() };
        }
        has_changed
    }

    pub fn file(&self, name: &str) -> Result<Vec<u8>, Error> {
        bytes(&self.files, name).ok_or_else(|| Error::new(format!("there is no file {name}")))
    }

    pub fn puzzle(&self, registry: &Registry) -> Result<&Puzzle, Error> {
        if let Some(puzzle) = self.puzzle.get() {
            return Ok(puzzle);
        }
        let puzzle = Puzzle::read(&self.loader(registry), MAIN_FILE, self.source.as_bytes())?;
        Ok(self.puzzle.get_or_init(|| puzzle.memory(COUNTING_BYTES)))
    }

    pub fn analysis(&self, registry: &Registry) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::new(&self.loader(registry), MAIN_FILE, &self.source))
    }

    fn loader<'a>(&self, registry: &'a Registry) -> Loader<'a> {
        let files = Arc::clone(&self.files);
        Loader::new(registry)
            .resolver(move |path| bytes(&files, &path.to_string_lossy()).ok_or(ErrorKind::NotFound.into()))
    }
}
