//! From a file, a genre's name or a text to a model.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::bundled::Genre;
use super::draft::Draft;
use super::files::Files;
use super::program::Document;
use super::specification::{Choices, Setting, Specification};
use crate::data::Data;
use crate::diagnostic::{Result, Source};
use crate::engine::Limits;
use crate::model::{Model, Registry};

/// Reads `.csp` source into a [`Model`].
///
/// ```
/// use csp::{Loader, Registry, Solver};
///
/// let model = Loader::new(&Registry::standard()).set("n", "6").open("eight_queens")?;
/// assert_eq!(Solver::new(&model).count()?.to_string(), "4");
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Loader<'a> {
    registry: &'a Registry,
    files: Files,
    choices: Choices,
    limits: Limits,
}

impl<'a> Loader<'a> {
    /// A loader whose files can call the functions of `registry`.
    pub fn new(registry: &'a Registry) -> Loader<'a> {
        Loader { registry, files: Files::Disk, choices: Choices::default(), limits: Limits::default() }
    }

    /// Replaces a parameter with an expression, as `--set` does.
    pub fn set(mut self, parameter: &str, expression: &str) -> Loader<'a> {
        self.choices.settings.push((parameter.to_owned(), Setting::Expression(expression.to_owned())));
        self
    }

    /// Replaces a parameter with what a file holds, as `--set NAME=@FILE` does.
    pub fn set_file(mut self, parameter: &str, path: impl AsRef<Path>) -> Result<Loader<'a>> {
        let path = path.as_ref();
        let data = Data::read(&path.display().to_string(), self.files.open(path)?)?;
        self.choices.settings.push((parameter.to_owned(), Setting::Data(data)));
        Ok(self)
    }

    /// Replaces a parameter for each key of a JSON file, as `--data` does.
    pub fn data_file(mut self, path: impl AsRef<Path>) -> Result<Loader<'a>> {
        let path = path.as_ref();
        let settings = Data::read_settings(&path.display().to_string(), self.files.open(path)?)?;
        self.choices.settings.extend(settings.into_iter().map(|(name, data)| (name, Setting::Data(data))));
        Ok(self)
    }

    /// Skips every `given`, and blanks the clue parameters, as `--no-clues` does.
    pub fn without_clues(mut self) -> Loader<'a> {
        self.choices.without_clues = true;
        self
    }

    /// From now on, gets every file from `resolver` and none from the disk.
    ///
    /// A path that a model names is first joined to that model's folder, and rid of `.` and `..` where
    /// it can be. The bundled genres need no resolver.
    ///
    /// ```
    /// use csp::{Loader, Registry, Solver};
    /// use std::io::ErrorKind;
    ///
    /// let registry = Registry::standard();
    /// let loader = Loader::new(&registry).resolver(|path| match path.to_str() {
    ///     Some("dice.csp") => Ok("var die[1..2] in 1..6".into()),
    ///     _ => Err(ErrorKind::NotFound.into()),
    /// });
    /// let model = loader.text("use \"dice.csp\"; sum(die) == 7")?;
    /// assert_eq!(Solver::new(&model).count()?.to_string(), "6");
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn resolver(mut self, resolver: impl Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync + 'static) -> Loader<'a> {
        self.files = Files::Resolver(Arc::new(resolver));
        self
    }

    /// Gives up on reading when a limit is reached.
    pub fn limits(mut self, limits: Limits) -> Loader<'a> {
        self.limits = limits;
        self
    }

    /// Reads source text. Its `use` paths are relative to the working directory.
    pub fn text(&self, source: &str) -> Result<Model> {
        self.prepare(Document::text(Source::new("<text>", source), &self.files))?.model()
    }

    /// Reads a file, or if there is none at that path, the bundled genre of that name.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Model> {
        self.parse(path.as_ref())?.model()
    }

    pub(crate) fn parse(&self, path: &Path) -> Result<Specification> {
        if let Some(genre) = Genre::named(&path.to_string_lossy())
            && !self.files.has(path)
        {
            return self.prepare(Document::genre(genre));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let contents = self.files.open(path).map_err(|error| error.with_any_help(Genre::suggestion(&stem)))?;
        self.prepare(Document::file(path, contents, &self.files)?)
    }

    pub(crate) fn parse_source(&self, source: Arc<Source>) -> Result<Specification> {
        self.prepare(Document::text(source, &self.files))
    }

    /// Runs what it can of a source whose name is its path. Settings play no part.
    pub(crate) fn draft(&self, source: Arc<Source>) -> Draft {
        Draft::new(Document::named(source, &self.files), self.registry, &self.limits)
    }

    pub(crate) fn registry(&self) -> &'a Registry {
        self.registry
    }

    pub(crate) fn has_file(&self, path: &Path) -> bool {
        self.files.has(path)
    }

    pub(crate) fn open_file(&self, path: &Path) -> Result<Box<dyn Read>> {
        self.files.open(path)
    }

    fn prepare(&self, document: Document) -> Result<Specification> {
        Specification::new(document, Arc::new(self.registry.clone()), self.choices.clone(), self.limits.clone())
    }
}
