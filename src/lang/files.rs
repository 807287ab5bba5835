//! Where the files that a model names come from: the disk, the caller's resolver, or the bundle.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::bundled;
use crate::diagnostic::{Error, Result};

type Resolver = dyn Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync;

#[derive(Clone)]
pub(super) enum Files {
    Disk,
    Resolver(Arc<Resolver>),
    /// Those under `puzzles/`.
    Bundle,
}

/// What tells one file from another, however it was named.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Bundled(PathBuf),
    Path(PathBuf),
    Text,
}

impl Files {
    pub fn open(&self, path: &Path) -> Result<Box<dyn Read>> {
        let opened: io::Result<Box<dyn Read>> = match self {
            Files::Disk => std::fs::File::open(path).map(|file| Box::new(file) as _),
            Files::Resolver(resolver) => resolver(&normalized(path)).map(|bytes| Box::new(io::Cursor::new(bytes)) as _),
            Files::Bundle => match bundled::file(&normalized(path)) {
                Some(text) => Ok(Box::new(text.as_bytes())),
                None => Err(io::ErrorKind::NotFound.into()),
            },
        };
        opened.map_err(|cause| Error::unreadable(&path.display().to_string(), &cause))
    }

    /// Like `open`, for a path that a model names. A device or a pipe could make the reading hang.
    pub fn open_named(&self, path: &Path) -> Result<Box<dyn Read>> {
        if matches!(self, Files::Disk) && path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::new(format!("{} is not a file", path.display())));
        }
        self.open(path)
    }

    pub fn has(&self, path: &Path) -> bool {
        match self {
            Files::Disk => path.is_file(),
            _ => self.open(path).is_ok(),
        }
    }

    pub fn origin(&self, path: &Path) -> Origin {
        match self {
            Files::Disk => Origin::Path(path.canonicalize().unwrap_or_else(|_| path.into())),
            Files::Resolver(_) => Origin::Path(normalized(path)),
            Files::Bundle => Origin::Bundled(normalized(path)),
        }
    }
}

/// The path without `.`, and without any `..` that follows a folder's name.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
