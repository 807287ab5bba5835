//! `csp list`

use super::{exit, output};
use crate::diagnostic::{Result, text};
use crate::lang::Genre;
use crate::links;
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
        self.add(heading, &line, &format!("{} {}", genre.rules(), links::names_on_sites(genre)));
    }
}

pub(super) fn run(registry: &Registry, words: &[String]) -> Result<u8> {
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
    for function in registry.synopses() {
        let line = format!("{:32} {}", function.signature, function.summary);
        listing.add(&format!("{} functions", function.group), &line, function.group);
    }
    if listing.sections.is_empty() {
        let help = Genre::suggestion(&words.join("_")).map_or(String::new(), |help| format!("; {help}"));
        output::remark(&text::printable(&format!("nothing mentions \"{}\"{help}", words.join(" "))));
        return Ok(exit::NO);
    }
    let sections: Vec<String> = listing.sections.iter().map(|(heading, lines)| format!("{heading}\n{lines}")).collect();
    output::print(&sections.join("\n")).and(Ok(exit::YES))
}
