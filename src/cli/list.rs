//! `csp list` and `csp new`

use std::io::{ErrorKind, IsTerminal};
use std::path::Path;

use super::{exit, output};
use crate::diagnostic::{Error, Result, text};
use crate::lang::Genre;
use crate::library::GROUPS;
use crate::links::SITES;
use crate::model::Registry;

/// The columns left for a genre's first sentence.
const SUMMARY_WIDTH: usize = 96;

/// Lines under headings, of which only those are kept that mention every word.
struct Listing {
    words: Vec<String>,
    sections: Vec<(String, String)>,
}

impl Listing {
    fn add(&mut self, heading: &str, line: &str, searched: &str) {
        let searched = format!("{line} {searched}").to_lowercase();
        if !self.words.iter().all(|word| searched.contains(word)) {
            return;
        }
        let line = format!("  {}\n", text::printable(line));
        match self.sections.last_mut() {
            Some((last, lines)) if last == heading => *lines += &line,
            _ => self.sections.push((heading.to_owned(), line)),
        }
    }

    fn add_genre(&mut self, heading: &str, genre: Genre) {
        let line = format!("{:20} {}", genre.name(), text::abridged(&genre.summary(), SUMMARY_WIDTH));
        // Of a link's format, only the site and its names for the genre.
        let formats =
            genre.source().lines().filter(|line| SITES.iter().any(|site| line.starts_with(&format!("# {site}: "))));
        let names: String = formats.filter_map(|format| format.split(';').next()).collect();
        self.add(heading, &line, &(genre.rules() + &names));
    }
}

pub(super) fn list(registry: &Registry, words: &[String]) -> Result<u8> {
    let mut listing = Listing { words: words.iter().map(|word| word.to_lowercase()).collect(), sections: Vec::new() };
    let mut genres: Vec<Genre> = Genre::all().collect();
    genres.sort_by_key(|genre| (genre.family().is_none(), genre.family()));
    for genre in genres {
        listing.add_genre(&format!("Genres: {}", genre.family().unwrap_or("classics and planning")), genre);
    }
    Genre::libraries().for_each(|library| listing.add_genre("Libraries, for `use`", library));
    if !words.is_empty() {
        for library in Genre::libraries() {
            let heading = format!("With `use {}`", library.name());
            for (signature, summary) in library.definitions() {
                listing.add(&heading, &format!("{signature:32} {summary}"), library.name());
            }
        }
    }
    for group in GROUPS {
        for definition in registry.synopses().filter(|definition| definition.group == group) {
            let line = format!("{:32} {}", definition.signature, definition.summary);
            listing.add(&format!("{group} functions"), &line, group);
        }
    }
    if listing.sections.is_empty() {
        let help = Genre::suggestion(&words.join("_")).map_or(String::new(), |help| format!("; {help}"));
        output::remark(&text::printable(&format!("nothing mentions \"{}\"{help}", words.join(" "))));
        return Ok(exit::NO);
    }
    let sections: Vec<String> = listing.sections.iter().map(|(heading, lines)| format!("{heading}\n{lines}")).collect();
    output::print(&sections.join("\n")).and(Ok(exit::YES))
}

/// A model that reads data is written into the working directory, with its data files.
pub(super) fn new(genre: &str) -> Result<u8> {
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
