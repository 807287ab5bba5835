//! The puzzles that are built into the program.

use std::path::Path;

use super::syntax::{Expression, ExpressionKind, Param, StatementKind, Symbols, parse_file};
use crate::diagnostic::{Result, Source, text};

/// The path and text of every file under `puzzles/`, in order, as `build.rs` lists them.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

pub(super) fn file(path: &Path) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| Path::new(known) == path).map(|(_, text)| *text)
}

/// A model that is built into the library: a genre of puzzle, a classic or a planning problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Genre {
    name: &'static str,
    source: &'static str,
}

impl Genre {
    /// All of them, in the order of their names.
    pub fn all() -> impl Iterator<Item = Genre> {
        let models = FILES.iter().filter(|(path, _)| !path.contains('/'));
        models.filter_map(|&(path, source)| Some(Genre { name: path.strip_suffix(".csp")?, source }))
    }

    /// The one with this name.
    pub fn named(name: &str) -> Option<Genre> {
        Genre::all().find(|genre| genre.name == name)
    }

    /// The libraries: files of definitions, which `use` also knows by name.
    pub(crate) fn libraries() -> impl Iterator<Item = Genre> {
        FILES.iter().filter_map(|&(path, source)| {
            Some(Genre { name: path.strip_prefix("lib/")?.strip_suffix(".csp")?, source })
        })
    }

    /// The genre or library that `use` knows by this name.
    pub(crate) fn usable(name: &str) -> Option<Genre> {
        Genre::all().chain(Genre::libraries()).find(|genre| genre.name == name)
    }

    /// The name by which `use` and [`Loader::open`](crate::Loader::open) know it.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The text of its `.csp` file.
    pub fn source(self) -> &'static str {
        self.source
    }

    /// The first sentence of its rules.
    pub fn summary(self) -> String {
        self.rules().split_inclusive(". ").next().unwrap_or_default().trim().to_owned()
    }

    /// The comment at its top, on one line.
    pub fn rules(self) -> String {
        self.source.lines().map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ")
    }

    /// The kind of grid puzzle that it is, such as `loops`.
    pub fn family(self) -> Option<&'static str> {
        self.source.lines().find_map(|line| line.strip_prefix("# Family: ")?.split('.').next())
    }

    /// The signature of each `def`, and the comment above it.
    #[cfg(feature = "cli")]
    pub(crate) fn definitions(self) -> impl Iterator<Item = (&'static str, String)> {
        self.source.split("\n\n").filter_map(|paragraph| {
            let (signature, _) = paragraph.lines().find_map(|line| line.strip_prefix("def "))?.split_once(" =")?;
            Some((signature, Genre { name: "", source: paragraph }.rules()))
        })
    }

    /// The path and text of each file of its example data. The paths are relative to its source.
    pub fn data_files(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        FILES.iter().copied().filter(move |(path, _)| path.split_once('/').is_some_and(|(top, _)| top == self.name))
    }

    /// A file that uses the genre: its rules as a comment, and its example as `set` lines to edit.
    pub fn starter(self) -> Result<String> {
        starter(self.name, self.source)
    }

    /// "did you mean …?"
    pub(crate) fn suggestion(name: &str) -> Option<String> {
        text::suggestion(name, Genre::all().map(Genre::name))
    }
}

fn starter(name: &str, text: &str) -> Result<String> {
    let source = Source::new(name, text);
    let rules: String = text.split_inclusive('\n').take_while(|line| line.starts_with('#')).collect();
    let mut starter = format!("{rules}use {name}\n\n");
    for statement in parse_file(&source.whole(), &Symbols::default())? {
        match &statement.kind {
            StatementKind::Param(Param { name, default: Some(value), .. }) | StatementKind::Set(name, value)
                if is_data(value) =>
            {
                starter += &format!("set {} = {}\n", name.text(), value.span.text());
            }
            StatementKind::ExpectSolutions(_) | StatementKind::ExpectOptimum(_) => {
                starter += &format!("\n{}\n", statement.span.text())
            }
            _ => {}
        }
    }
    Ok(starter)
}

/// A default that is worked out from other parameters is best left to be worked out.
fn is_data(value: &Expression) -> bool {
    match &value.kind {
        ExpressionKind::Literal(_) => true,
        ExpressionKind::Call(name, _) => name.text() == "read",
        ExpressionKind::List(items) | ExpressionKind::Tuple(items) => items.iter().all(is_data),
        _ => false,
    }
}
