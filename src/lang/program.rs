//! A file and the files that it uses, parsed.

use std::collections::hash_map::Entry;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::bundled::Genre;
use super::files::{Files, Origin};
use super::syntax::{Block, Name, StatementKind, Symbols, parse_file, parse_library};
use crate::data::Data;
use crate::diagnostic::{Error, Result, Source, Span, limit, text};
use crate::model::ShowOption;

/// Source text, and where it came from.
#[derive(Clone)]
pub(super) struct Document {
    pub source: Arc<Source>,
    pub origin: Origin,
    /// Where the files that it names are looked for.
    files: Files,
}

impl Document {
    /// Text that is no file, and names files relative to the working directory.
    pub fn text(source: Arc<Source>, files: &Files) -> Document {
        Document { source, origin: Origin::Text, files: files.clone() }
    }

    /// Text that stands in for the file of its name.
    pub fn named(source: Arc<Source>, files: &Files) -> Document {
        Document { origin: files.origin(Path::new(&source.name)), source, files: files.clone() }
    }

    pub fn genre(genre: Genre) -> Document {
        let name = format!("{}.csp", genre.name());
        let origin = Files::Bundle.origin(Path::new(&name));
        Document { source: Source::new(name, genre.source()), origin, files: Files::Bundle }
    }

    pub fn file(path: &Path, contents: impl Read, files: &Files) -> Result<Document> {
        let source = Source::read(&path.display().to_string(), contents)?;
        Ok(Document { source, origin: files.origin(path), files: files.clone() })
    }

    /// Whether it is one of the bundled libraries.
    pub fn is_library(&self) -> bool {
        Genre::libraries().any(|library| library.source() == self.source.text)
    }

    /// The lines from byte `start` to byte `end`, with the numbers that they have here.
    pub fn excerpt(&self, start: usize, end: usize) -> Document {
        let Source { name, text, .. } = &*self.source;
        Document { source: Source::starting_at(name, &text[start..end], self.source.line_of(start)), ..self.clone() }
    }

    /// The full path and the contents of a file that this one names.
    fn open(&self, path: &str) -> Result<(PathBuf, Box<dyn Read>)> {
        let path = match self.origin {
            Origin::Text => path.into(),
            _ => Path::new(&self.source.name).parent().unwrap_or(Path::new("")).join(path),
        };
        let contents = self.files.open_named(&path)?;
        Ok((path, contents))
    }

    /// What a `use` line of this file names.
    fn used(&self, target: &str) -> Result<Document> {
        if let Some(quoted) = target.strip_prefix('"') {
            let (path, contents) = self.open(quoted.trim_end_matches('"'))?;
            return Document::file(&path, contents, &self.files);
        }
        Genre::usable(target).map(Document::genre).ok_or_else(|| {
            let help =
                Genre::suggestion(target).unwrap_or("`csp list` names the genres; a file's path goes in quotes".into());
            Error::new(format!("there is no bundled genre `{target}`")).with_help(help)
        })
    }
}

pub(super) struct File {
    pub document: Document,
    pub statements: Block,
    /// The file that each `use` names, by the start of its span.
    pub uses: Vec<(u32, usize)>,
}

/// Each file stands after all that it uses, so the main file is last.
#[derive(Default)]
pub(super) struct Program {
    pub files: Vec<Arc<File>>,
    pub symbols: Symbols,
    /// The drawing library, if an option of some `show` needs it.
    pub drawing: Option<usize>,
    /// The wording library, if the program is to make a model for hints.
    pub wording: Option<usize>,
    /// The library whose definitions recipes may call, if they are to be followed.
    pub generating: Option<usize>,
    known: FxHashMap<Origin, usize>,
    /// The files being read, outermost first.
    reading: Vec<Origin>,
    /// What `read` has read, by the file that it stands in and the path that it names.
    data: Mutex<FxHashMap<(usize, String), Data>>,
}

impl Program {
    pub fn new(document: Document) -> Result<Program> {
        let mut program = Program::default();
        program.add(document)?;
        Ok(program)
    }

    /// The same program with the wording library, which makes its models for hints.
    pub fn for_hints(&self) -> Result<Program> {
        let (mut files, main) = (self.files.clone(), &self.files[self.main()]);
        files.pop();
        let mut program = Program { files, symbols: self.symbols.clone(), drawing: self.drawing, ..Program::default() };
        program.wording = Some(program.add(main.document.used("wording")?)?);
        program.files.push(Arc::clone(main));
        Ok(program)
    }

    /// For a draft, which runs one puzzle of a series at a time.
    pub fn main_statements(&mut self) -> &mut Block {
        &mut self.files.last_mut().and_then(Arc::get_mut).expect("a draft shares no file").statements
    }

    /// A program whose recipes can be followed.
    pub fn for_generating(document: Document) -> Result<Program> {
        let mut program = Program::default();
        program.generating = Some(program.add(document.used("recipes")?)?);
        program.add(document)?;
        Ok(program)
    }

    fn add(&mut self, document: Document) -> Result<usize> {
        let parse = if document.is_library() { parse_library } else { parse_file };
        let statements = parse(&document.source.whole(), &self.symbols)?;
        self.add_parsed(document, statements, false)?;
        Ok(self.files.len() - 1)
    }

    /// Adds a file after those that it uses. A draft loses each `use` that fails, and the errors are returned.
    pub fn add_parsed(&mut self, document: Document, parsed: Block, is_draft: bool) -> Result<Vec<Error>> {
        let (mut statements, mut uses, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        let depth = self.reading.len();
        for statement in parsed {
            if let StatementKind::Use(target) = &statement.kind {
                self.reading.push(document.origin.clone());
                let outcome = self.add_used(target, &document).map_err(|error| error.at(target));
                self.reading.truncate(depth);
                match outcome {
                    Ok(file) => uses.push((target.start, file)),
                    Err(error) if is_draft => {
                        let is_here = error.span().is_some_and(|span| span.identity() == target.identity());
                        failures.push(if is_here { error } else { error.labelled(target, "used here") });
                        continue;
                    }
                    Err(error) => return Err(error),
                }
            }
            statements.push(statement);
        }
        if needs_drawing(&statements) {
            let library = document.used("drawing")?;
            self.drawing = Some(self.known.get(&library.origin).copied().map_or_else(|| self.add(library), Ok)?);
        }
        self.known.insert(document.origin.clone(), self.files.len());
        self.files.push(Arc::new(File { document, statements, uses }));
        Ok(failures)
    }

    fn add_used(&mut self, target: &Span, user: &Document) -> Result<usize> {
        let used = user.used(target.text())?;
        if self.reading.contains(&used.origin) {
            return Err(Error::new(format!("{} uses itself, through a cycle of `use` lines", used.source.name)));
        }
        if self.reading.len() >= limit::USE_DEPTH {
            return Err(Error::new(format!("files use one another deeper than the limit of {}", limit::USE_DEPTH)));
        }
        self.known.get(&used.origin).copied().map_or_else(|| self.add(used), Ok)
    }

    /// A data file, whose path is relative to the file that names it at `place`. It is read only once.
    pub fn data(&self, place: &Span, path: &str) -> Result<Data> {
        let holds_place = |file: &Arc<File>| Arc::ptr_eq(&file.document.source, &place.source);
        let file = self.files.iter().position(holds_place).unwrap_or(self.main());
        let mut known = self.data.lock().unwrap_or_else(PoisonError::into_inner);
        match known.entry((file, path.to_owned())) {
            Entry::Occupied(entry) => Ok(entry.get().clone()),
            Entry::Vacant(entry) => {
                let (path, contents) = self.files[file].document.open(path)?;
                Ok(entry.insert(Data::read(&path.display().to_string(), contents)?).clone())
            }
        }
    }

    pub fn main(&self) -> usize {
        self.files.len() - 1
    }

    /// The parameters that these files offer: their own, and those of used files that they do not
    /// declare again.
    pub fn parameters(&self, files: impl IntoIterator<Item = usize>) -> Vec<&Name> {
        let mut offered: Vec<Vec<&Name>> = Vec::new();
        for file in &self.files {
            let own: Vec<&Name> =
                (file.statements.iter())
                    .filter_map(|statement| {
                        if let StatementKind::Param(param) = &statement.kind { Some(&param.name) } else { None }
                    })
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

/// Whether a `show` has an option that the drawing library defines.
fn needs_drawing(statements: &Block) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StatementKind::Show(_, options) => {
            options.iter().any(|(name, _)| ShowOption::IN_LIBRARY.contains(&name.text()))
        }
        StatementKind::For(_, block) | StatementKind::Rule(_, block) => needs_drawing(block),
        StatementKind::If(branches, otherwise) => {
            branches.iter().any(|(_, block)| needs_drawing(block)) || needs_drawing(otherwise)
        }
        _ => false,
    })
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
