//! `--tree`: the search, drawn into a file.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::invocation::Invocation;
use super::watchdog;
use crate::diagnostic::{Error, Result};
use crate::puzzle::Puzzle;
use crate::render::SearchTree;
use crate::search::Search;

#[derive(clap::Args)]
pub(super) struct Tree {
    /// Draw the search tree into this file
    #[arg(long, value_name = "FILE.svg")]
    tree: Option<PathBuf>,
}

impl Tree {
    /// Runs a command on the puzzle, and then draws as much as was searched, however that ended.
    pub fn around(
        &self,
        puzzle: Puzzle,
        invocation: &Invocation<'_>,
        command: impl FnOnce(Puzzle) -> Result<u8>,
    ) -> Result<u8> {
        let Some(path) = &self.tree else { return command(puzzle) };
        if invocation.options.search == Search::MinConflicts {
            return Err(Error::new("min-conflicts has no tree to draw").with_help("--trace shows its moves"));
        }
        // A slip such as `--tree queens.csp` must not overwrite a model.
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            return Err(Error::new(format!("the tree is SVG, so `{}` should end in .svg", path.display())));
        }
        let mut file = File::create(path).map_err(|cause| unwritable(path, &cause))?;
        let tree = Arc::new(Mutex::new(SearchTree::default()));
        let growing = Arc::clone(&tree);
        watchdog::expect_answer();
        let outcome =
            command(puzzle.watch(move |event| growing.lock().unwrap_or_else(PoisonError::into_inner).add(event)));
        let svg = tree.lock().unwrap_or_else(PoisonError::into_inner).draw().to_svg();
        file.write_all(svg.as_bytes()).map_err(|cause| unwritable(path, &cause)).and(outcome)
    }
}

fn unwritable(path: &Path, cause: &std::io::Error) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display()))
}
