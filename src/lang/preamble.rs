//! A genre's name and rules for a player, from the comment at the top of its file.

use std::path::Path;

use crate::diagnostic::{Source, text};

/// A line that begins with one of these ends what a player is told.
const NOTES: [&str; 2] = ["In the file:", "Family:"];
/// How the lines begin that `csp import` writes.
const IMPORTED: [&str; 4] = ["Title: ", "By: ", "Rules: ", "Note: "];
/// More before a colon is a sentence, not a name.
const LONGEST_NAME: usize = 40;

pub(crate) struct Preamble {
    pub name: String,
    /// Paragraphs, which a line with only `#` keeps apart.
    pub rules: Vec<String>,
}

impl Preamble {
    /// `# Akari: place lamps` has the name "Akari". Without such a beginning, the file's name serves.
    pub(super) fn of(source: &Source) -> Preamble {
        let lines = source.text.lines().map(str::trim).skip_while(|line| is_heading(line));
        let comment = lines.map_while(|line| Some(line.strip_prefix('#')?.trim_start_matches('#').trim()));
        let comment: Vec<&str> = comment.take_while(|line| !NOTES.iter().any(|note| line.starts_with(note))).collect();
        if comment.first().is_some_and(|line| IMPORTED.iter().any(|tag| line.starts_with(tag))) {
            return Preamble::imported(&comment, source);
        }
        let mut rules: Vec<String> =
            comment.split(|line| line.is_empty()).map(|lines| text::printable(&lines.join(" "))).collect();
        let named = rules[0].split_once(':').filter(|(name, rest)| {
            name.chars().count() <= LONGEST_NAME && !name.contains(". ") && !rest.starts_with(|next: char| next != ' ')
        });
        let (name, opening) = match named {
            Some((name, rest)) => (name.to_owned(), capitalised(rest.trim())),
            None => (name_of_file(&source.name), rules[0].clone()),
        };
        rules[0] = opening;
        rules.retain(|paragraph| !paragraph.is_empty());
        Preamble { name, rules }
    }

    fn imported(comment: &[&str], source: &Source) -> Preamble {
        let [mut titles, authors, rules, _] =
            IMPORTED.map(|tag| comment.iter().filter_map(move |line| line.strip_prefix(tag)));
        let rules = rules.map(str::to_owned).chain(authors.map(|author| format!("By {author}")));
        let name = titles.next().map_or_else(|| name_of_file(&source.name), text::printable);
        Preamble { name, rules: rules.map(|line| text::printable(&line)).collect() }
    }
}

impl Default for Preamble {
    fn default() -> Preamble {
        Preamble { name: "Puzzles".to_owned(), rules: Vec::new() }
    }
}

/// What may stand above the rules: nothing, `#!`, the file's own name, or the seed of a generated puzzle.
fn is_heading(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    match words[..] {
        [] | ["#"] | ["#", "Puzzle", _, "of", "seed", ..] => true,
        ["#", name] => name.ends_with(".csp"),
        _ => line.starts_with("#!"),
    }
}

fn name_of_file(path: &str) -> String {
    match Path::new(path).file_name().and_then(|name| name.to_str()?.strip_suffix(".csp")) {
        Some(stem) => capitalised(&text::printable(&stem.replace('_', " "))),
        None => Preamble::default().name,
    }
}

fn capitalised(words: &str) -> String {
    let mut rest = words.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}
