//! From a link of any site to `.csp` source.

use std::io::Read;
use std::path::Path;

use percent_encoding::percent_decode_str;

use super::sheet::Sheet;
use super::{f_puzzles, non, puzz_link, tatham};
use crate::diagnostic::{Error, Result, Source, limit};
use crate::lang::Loader;

/// The sites whose links are known without `https://` before them.
const HOSTS: [&str; 4] = ["puzz.link/", "pzv.jp/", "f-puzzles.com/", "sudokupad.app/"];

/// A puzzle from a link, a game id or a `.non` file, as `.csp` source. Nothing is fetched.
///
/// [`Puzzle::open`](crate::Puzzle::open) takes all of these too, and also checks their clues.
///
/// ```
/// let import = csp::Import::link("https://puzz.link/p?slither/2/2/3g3g")?;
/// assert_eq!(import.source, "use slitherlink\n\nset clues = grid {\n  3 .\n  3 .\n}\n");
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// A file that uses a bundled genre and sets its parameters.
    pub source: String,
    /// What may hold more rules, and was not read: prose and decoration.
    pub notes: Vec<String>,
}

impl Import {
    /// Reads a puzz.link, f-puzzles or SudokuPad link, or a game id of Simon Tatham's after its game's name.
    pub fn link(link: &str) -> Result<Import> {
        if link.len() > limit::LINK_BYTES {
            return Err(Error::new(format!("this link is longer than the limit of {} MB", limit::LINK_BYTES >> 20)));
        }
        // Mail breaks long lines.
        Import::of(read_link(&bare(link).replace(['\r', '\n'], ""))?)
    }

    /// Reads a `.non` file, or a file that holds a link. Messages call it `name`.
    pub fn read(name: &str, file: impl Read) -> Result<Import> {
        let source = Source::read(name, file)?;
        if Import::is_link(&source.text) { Import::link(&source.text) } else { Import::of(non::read(&source.whole())?) }
    }

    /// Whether a text is meant as a link, though it may be damaged. No `.csp` source is.
    pub fn is_link(text: &str) -> bool {
        let text = bare(text);
        let has_host = HOSTS.iter().any(|host| text.trim_start_matches("www.").starts_with(host));
        let is_word = |name: &str| name.len() > 1 && name.bytes().all(|letter| letter.is_ascii_alphabetic());
        let is_id = |id: &str| id.starts_with(|first: char| first.is_ascii_digit()) && id.contains([':', '#']);
        has_host
            || text.split_once(':').is_some_and(|(name, rest)| {
                is_word(name) && (rest.starts_with("//") || is_id(rest) || tatham::is_game(&name.to_lowercase()))
            })
    }

    /// What stands in a model's place, if it is a link or the path of a `.non` file.
    pub(crate) fn in_place_of_model(loader: &Loader<'_>, path: &Path) -> Result<Option<Import>> {
        let name = path.to_string_lossy();
        if Import::is_link(&name) && !loader.has_file(path) {
            Import::link(&name).map(Some)
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("non")) {
            Import::read(&name, loader.open_file(path)?).map(Some)
        } else {
            Ok(None)
        }
    }

    fn of(sheet: Sheet) -> Result<Import> {
        Ok(Import { source: sheet.to_source()?, notes: sheet.notes })
    }
}

/// Without the spaces and brackets that are pasted with it.
fn bare(link: &str) -> &str {
    link.trim().trim_start_matches('<').trim_end_matches('>')
}

fn read_link(link: &str) -> Result<Sheet> {
    let link = percent_decode_str(link).decode_utf8_lossy();
    let (address, query) = link.split_once('?').unwrap_or((&link, ""));
    if let Some((game, id)) = link.split_once(':').filter(|(game, id)| !game.contains('/') && !id.starts_with("//")) {
        return tatham::read(&game.to_lowercase(), id.trim());
    }
    if let Some((page, id)) = address.split_once(".html#") {
        return tatham::read(page.rsplit('/').next().unwrap_or(page), id);
    }
    if let Some((_, data)) = ["load=", "/fpuzzles", "=fpuzzles"].iter().find_map(|mark| link.split_once(mark)) {
        return f_puzzles::read(data.split(['?', '&', '#']).next().unwrap_or(data));
    }
    if address.ends_with("/p") || address.ends_with("/p.html") {
        return puzz_link::read(query.split('#').next().unwrap_or(query));
    }
    Err(Error::new("this link holds no puzzle that can be read, and nothing is fetched").with_help(
        "a short link only points to its puzzle, and SudokuPad's own format only draws it; \
         use a link with `puzz.link/p?`, `f-puzzles.com/?load=` or `sudokupad.app/fpuzzles` in it",
    ))
}
