//! `csp new`

use std::io::{ErrorKind, IsTerminal};
use std::path::Path;

use super::{exit, output};
use crate::diagnostic::{Error, Result};
use crate::lang::Genre;

/// A model that reads data is written into the working directory, with its data files.
pub(super) fn run(genre: &str) -> Result<u8> {
    let found = Genre::named(genre).ok_or_else(|| {
        let help = Genre::suggestion(genre).unwrap_or("`csp list` names the genres".to_owned());
        Error::new(format!("there is no bundled genre `{genre}`")).with_help(help)
    })?;
    if found.data_files().next().is_none() {
        return output::print(&found.starter()?).and(Ok(exit::YES));
    }
    let model = format!("{genre}.csp");
    let mut files: Vec<(&str, &str)> = found.data_files().collect();
    files.insert(0, (&model, found.source()));
    // A shell has already made an empty file if the output was sent there.
    let is_taken = |path: &str| {
        std::fs::metadata(path).map_or_else(|cause| cause.kind() != ErrorKind::NotFound, |found| found.len() > 0)
    };
    if let Some((path, _)) = files.iter().find(|(path, _)| is_taken(path)) {
        return Err(Error::new(format!("{path} exists already")).with_help("move it, or run this in another folder"));
    }
    for (path, contents) in &files {
        let folder = Path::new(path).parent().unwrap_or(Path::new(""));
        let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(path, contents));
        written.map_err(|cause| Error::new(format!("cannot write {path}: {cause}")))?;
        output::remark(&format!("wrote {path}"));
    }
    output::remark(&format!("edit them, and run `csp solve {model}`"));
    // `csp new GENRE > mine.csp` should work for every genre.
    if !std::io::stdout().is_terminal() {
        output::print(found.source())?;
    }
    Ok(exit::YES)
}
