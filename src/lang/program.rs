//! A file and the files that it uses, parsed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bundled::{BUNDLED, bundled};
use super::syntax::{Block, Name, StatementKind, Symbols, parse_file};
use crate::diagnostic::{Error, Result, Source, Span, limit, text};

/// Where a file came from, which decides what it can use and whether it is used twice.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Bundled(&'static str),
    Path(PathBuf),
    Text,
}

pub(super) struct File {
    pub statements: Block,
    /// The file that each `use` names, by the start of its span.
    pub uses: Vec<(u32, usize)>,
}

/// Each file stands after all that it uses, so the main file is last.
#[derive(Default)]
pub(super) struct Program {
    pub files: Vec<File>,
    pub symbols: Symbols,
    known: FxHashMap<Origin, usize>,
    /// The files being read, outermost first.
    open: Vec<Origin>,
}

pub(super) fn bundled_source(name: &str) -> Option<(Arc<Source>, Origin)> {
    bundled(name).map(|(name, text)| (Source::new(format!("{name}.csp"), text), Origin::Bundled(name)))
}

pub(super) fn file_source(path: &Path) -> Result<(Arc<Source>, Origin)> {
    Ok((Source::open(path)?, Origin::Path(path.canonicalize().unwrap_or_else(|_| path.into()))))
}

pub(super) fn no_such_genre(name: &str) -> Option<String> {
    text::suggestion(name, BUNDLED.iter().map(|(name, _)| *name))
}

impl Program {
    pub fn new(source: &Arc<Source>, origin: Origin) -> Result<Program> {
        let mut program = Program::default();
        program.add(source, origin)?;
        Ok(program)
    }

    fn add(&mut self, source: &Arc<Source>, origin: Origin) -> Result<usize> {
        let statements = parse_file(&source.span(0, source.text.len()), &mut self.symbols)?;
        self.open.push(origin.clone());
        let mut uses = Vec::new();
        for statement in &statements {
            if let StatementKind::Use(target) = &statement.kind {
                uses.push((target.start, self.add_used(target, &origin).map_err(|error| error.at(target))?));
            }
        }
        self.open.pop();
        self.files.push(File { statements, uses });
        self.known.insert(origin, self.files.len() - 1);
        Ok(self.files.len() - 1)
    }

    fn add_used(&mut self, target: &Span, user: &Origin) -> Result<usize> {
        let (source, origin) = match target.text().strip_prefix('"') {
            Some(quoted) => {
                let folder = Path::new(&target.source.name).parent().filter(|_| matches!(user, Origin::Path(_)));
                let path = folder.unwrap_or(Path::new("")).join(quoted.trim_end_matches('"'));
                if path.metadata().is_ok_and(|found| !found.is_file()) {
                    return Err(Error::new(format!("{} is not a file", path.display())));
                }
                file_source(&path)?
            }
            None => bundled_source(target.text()).ok_or_else(|| {
                let help = no_such_genre(target.text())
                    .unwrap_or("`csp list` names the genres; a file's path goes in quotes".into());
                Error::new(format!("there is no bundled genre `{}`", target.text())).with_help(help)
            })?,
        };
        if self.open.contains(&origin) {
            return Err(Error::new(format!("{} uses itself, through a cycle of `use` lines", source.name)));
        }
        if self.open.len() >= limit::USE_DEPTH {
            return Err(Error::new(format!("files use one another deeper than the limit of {}", limit::USE_DEPTH)));
        }
        self.known.get(&origin).copied().map_or_else(|| self.add(&source, origin), Ok)
    }

    pub fn main(&self) -> usize {
        self.files.len() - 1
    }

    /// The parameters that these files offer: their own, and those of used files that they do not
    /// declare again.
    pub fn parameters(&self, files: impl IntoIterator<Item = usize>) -> Vec<&Name> {
        let mut offered: Vec<Vec<&Name>> = Vec::new();
        for file in &self.files {
            let own: Vec<&Name> = (file.statements.iter())
                .filter_map(
                    |statement| if let StatementKind::Param(name, _) = &statement.kind { Some(name) } else { None },
                )
                .collect();
            let inherited = file.uses.iter().flat_map(|&(_, used)| &offered[used]).copied();
            let mut all: Vec<&Name> =
                inherited.filter(|name| own.iter().all(|own| own.symbol != name.symbol)).collect();
            all.sort_by_key(|name| name.span.identity());
            all.dedup_by_key(|name| name.span.identity());
            all.extend(own);
            offered.push(all);
        }
        files.into_iter().flat_map(|file| offered[file].clone()).collect()
    }
}

/// The parameters of that name, or an error that says which there are.
pub(super) fn parameters_named<'a>(offered: &[&'a Name], name: &str) -> Result<Vec<&'a Name>> {
    let found: Vec<&Name> = offered.iter().copied().filter(|parameter| parameter.text() == name).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let mut known: Vec<String> = offered.iter().map(|parameter| format!("`{}`", parameter.text())).collect();
    known.sort();
    let help = text::suggestion(name, offered.iter().map(|parameter| parameter.text())).or_else(|| {
        (!known.is_empty()).then(|| format!("the parameters are {}", text::abridged(&text::listed(&known), 200)))
    });
    Err(Error::new(format!("there is no parameter `{name}` to set")).with_any_help(help))
}
