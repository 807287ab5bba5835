//! `csp fmt`

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{exit, invocation, output, paths};
use crate::diagnostic::{Error, Result, limit, text};
use crate::editor::format;
use crate::engine::Limits;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files, folders of .csp files, or - to print standard input formatted
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing, but name each file that would change, and exit with 1 if there is one
    #[arg(long)]
    check: bool,
}

pub(super) fn run(arguments: &Arguments, interruption: &Limits) -> Result<u8> {
    let mut code = exit::YES;
    for path in paths::source_files(&arguments.paths)? {
        interruption.check()?;
        code = code.max(format_file(&path, arguments.check).unwrap_or_else(|error| {
            output::report(&error);
            exit::BAD_INPUT
        }));
    }
    Ok(code)
}

fn format_file(path: &Path, check: bool) -> Result<u8> {
    let (name, input) = invocation::open(path)?;
    let (original, encoding) = read(&name, input)?;
    let formatted = format(&name, &original)?;
    if check && formatted != original {
        return output::print(&format!("{}\n", text::printable(&name))).and(Ok(exit::NO));
    }
    if path == Path::new("-") && !check {
        output::print(&formatted)?;
    } else if formatted != original {
        let bytes = match encoding {
            _ if encoding == UTF_16LE => formatted.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => formatted.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => formatted.into_bytes(),
        };
        replace(path, &bytes).map_err(|cause| Error::new(format!("cannot write {name}: {cause}")))?;
    }
    Ok(exit::YES)
}

/// The text with any byte-order mark. Unlike other commands, this one may not pass over a stray byte in a comment.
fn read(name: &str, input: impl Read) -> Result<(String, &'static Encoding)> {
    let mut bytes = Vec::new();
    input
        .take(limit::FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::unreadable(name, &cause))?;
    if bytes.len() > limit::FILE_BYTES {
        return Err(Error::too_large(name, limit::FILE_BYTES));
    }
    let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
    match encoding.decode_without_bom_handling_and_without_replacement(&bytes) {
        Some(decoded) => Ok((decoded.into_owned(), encoding)),
        None => Err(Error::new(format!("{name} is not UTF-8 text")).with_help("save the file as UTF-8")),
    }
}

/// A full disk or a signal leaves the old file whole.
fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let old = path.metadata()?;
    if !old.is_file() || old.permissions().readonly() {
        return Err(io::Error::other("it is read-only, or not a plain file"));
    }
    let mut new = tempfile::NamedTempFile::new_in(path.parent().expect("a file is in a folder"))?;
    new.write_all(contents)?;
    new.as_file().set_permissions(old.permissions())?;
    new.persist(path).map(drop).map_err(|failure| failure.error)
}
