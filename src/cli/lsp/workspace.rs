//! The files that the editor has open. Their texts stand in for what is on the disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use lsp_server::Notification;
use tempfile::TempDir;

use super::{answers, uri};
use crate::diagnostic::limit;
use crate::editor::{Analysis, Definition};
use crate::engine::Limits;
use crate::lang::{Genre, Loader, normalized};
use crate::model::Registry;

/// An analysis is bounded by its steps, but a registry's own functions may be slow.
const LONGEST_CHECK: Duration = Duration::from_secs(3);

struct Document {
    path: PathBuf,
    text: Arc<str>,
    version: Option<i64>,
    analysis: Option<Analysis>,
    is_reported: bool,
}

pub(super) struct Workspace<'a> {
    registry: &'a Registry,
    /// By URI.
    documents: BTreeMap<String, Document>,
    /// Copies of the bundled files that the editor has been sent to.
    bundle: Option<TempDir>,
}

impl<'a> Workspace<'a> {
    pub fn new(registry: &'a Registry) -> Workspace<'a> {
        Workspace { registry, documents: BTreeMap::new(), bundle: None }
    }

    pub fn update(&mut self, uri: &str, text: &str, version: Option<i64>) {
        let path = uri::to_path(uri);
        self.forget(|analysis| analysis.uses(&path));
        let document = Document { path, text: text.into(), version, analysis: None, is_reported: false };
        self.documents.insert(uri.to_owned(), document);
    }

    /// Returns the notice that clears its diagnostics.
    pub fn close(&mut self, uri: &str) -> Notification {
        self.documents.remove(uri);
        self.forget(|analysis| analysis.uses(&uri::to_path(uri)));
        answers::diagnostics(uri, None, Vec::new())
    }

    /// For when files on the disk may have changed.
    pub fn forget_analyses(&mut self) {
        self.forget(|_| true);
    }

    fn forget(&mut self, is_stale: impl Fn(&Analysis) -> bool) {
        for document in self.documents.values_mut().filter(|own| own.analysis.as_ref().is_some_and(&is_stale)) {
            (document.analysis, document.is_reported) = (None, false);
        }
    }

    /// A file whose diagnostics are out of date.
    pub fn unreported(&self) -> Option<String> {
        self.documents.iter().find(|(_, document)| !document.is_reported).map(|(uri, _)| uri.clone())
    }

    pub fn report(&mut self, uri: &str) -> Notification {
        let diagnostics = self.analysis(uri).map(Analysis::diagnostics).unwrap_or_default();
        let document = self.documents.get_mut(uri).expect("only an open file is reported");
        document.is_reported = true;
        answers::diagnostics(uri, document.version, diagnostics)
    }

    pub fn text(&self, uri: &str) -> &str {
        self.documents.get(uri).map_or("", |document| &document.text)
    }

    pub fn analysis(&mut self, uri: &str) -> Option<&Analysis> {
        let open: BTreeMap<PathBuf, Arc<str>> =
            self.documents.values().map(|own| (normalized(&own.path), Arc::clone(&own.text))).collect();
        let Document { path, text, analysis, .. } = self.documents.get_mut(uri)?;
        Some(analysis.get_or_insert_with(|| {
            let resolver =
                move |path: &Path| open.get(path).map_or_else(|| read(path), |text| Ok(text.as_bytes().into()));
            let loader = Loader::new(self.registry).resolver(resolver).limits(Limits::default().time(LONGEST_CHECK));
            Analysis::new(&loader, path, text)
        }))
    }

    /// Of the other file that a definition is in. Every editor can open a file, so a bundled one is written out.
    pub fn uri_of(&mut self, definition: &Definition) -> io::Result<Option<String>> {
        let Some(name) = &definition.file else { return Ok(None) };
        let Some(text) = definition.bundled else {
            return Ok(Some(uri::from_path(&normalized(&std::path::absolute(name)?))));
        };
        let folder = match &mut self.bundle {
            Some(folder) => folder,
            none => none.insert(TempDir::with_prefix("csp-bundled-")?),
        };
        write_copy(&folder.path().join(name), text)?;
        for (name, text) in Genre::named(name.trim_end_matches(".csp")).into_iter().flat_map(Genre::data_files) {
            write_copy(&folder.path().join(name), text)?;
        }
        Ok(Some(uri::from_path(&folder.path().join(name))))
    }
}

/// A device or a pipe could make the reading hang.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()? {
        found if !found.is_file() => Err(io::Error::other("it is not a file")),
        found if found.len() > limit::DATA_BYTES as u64 => Err(io::ErrorKind::FileTooLarge.into()),
        _ => std::fs::read(path),
    }
}

/// The copy is read-only, since editing it would change nothing.
fn write_copy(path: &Path, text: &str) -> io::Result<()> {
    if path.exists() {
        return Ok(());
    }
    std::fs::create_dir_all(path.parent().expect("a copy is in a folder"))?;
    std::fs::write(path, text)?;
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions)
}
