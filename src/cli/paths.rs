//! The `.csp` files that a command's paths stand for.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Error, Result};

/// Each folder is replaced by the `.csp` files under it, in order.
pub(super) fn source_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    paths.iter().try_for_each(|path| collect(path, &mut files))?;
    Ok(files)
}

/// Links to folders are not followed, so the walk ends.
fn collect(path: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let listing = path
        .read_dir()
        .and_then(|entries| entries.map(|entry| entry.map(|entry| entry.path())).collect::<std::io::Result<Vec<_>>>());
    let mut entries = listing.map_err(|cause| Error::unreadable(&path.display().to_string(), &cause))?;
    entries.retain(|entry| {
        if entry.is_dir() { !entry.is_symlink() } else { entry.extension().is_some_and(|extension| extension == "csp") }
    });
    entries.sort();
    entries.iter().try_for_each(|entry| collect(entry, files))
}
