//! `csp list` and `csp new`

use super::{exit, output};
use crate::diagnostic::{Error, Result, text};
use crate::lang::Genre;
use crate::library::GROUPS;
use crate::model::Registry;

pub(super) fn list(registry: &Registry) -> Result<u8> {
    let mut listing = "Genres\n".to_owned();
    for genre in Genre::all() {
        listing += &format!("  {:20} {}\n", genre.name(), text::abridged(&genre.summary(), 96));
    }
    for group in GROUPS {
        let definitions =
            registry.definitions().map(|(_, definition)| definition).filter(|definition| definition.group == group);
        let lines: String = definitions
            .map(|definition| text::printable(&format!("  {:32} {}", definition.signature, definition.summary)) + "\n")
            .collect();
        if !lines.is_empty() {
            listing += &format!("\n{group} functions\n{lines}");
        }
    }
    output::print(&listing).map(|()| exit::YES)
}

pub(super) fn new(genre: &str) -> Result<u8> {
    let found = Genre::named(genre).ok_or_else(|| {
        let help = Genre::suggestion(genre).unwrap_or("`csp list` names the genres".to_owned());
        Error::new(format!("there is no bundled genre `{genre}`")).with_help(help)
    })?;
    output::print(&found.starter()?).map(|()| exit::YES)
}
