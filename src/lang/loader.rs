//! From a file, a genre's name or a text to a model.

use std::path::Path;
use std::sync::Arc;

use super::lower::{Givens, Options, Replacement, lower};
use super::program::{Origin, Program, bundled_source, file_source, no_such_genre, parameters_named};
use super::syntax::{Expression, parse_expression};
use crate::diagnostic::{Error, Result, Source};
use crate::engine::Limits;
use crate::model::{Array, Model, Parameter, Registry, Value};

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
    settings: Vec<(String, Setting<String>)>,
    without_clues: bool,
    limits: Limits,
}

#[derive(Clone)]
enum Setting<Written> {
    Expression(Written),
    Value(Value),
}

impl<'a> Loader<'a> {
    /// A loader whose files can call the functions of `registry`.
    pub fn new(registry: &'a Registry) -> Loader<'a> {
        Loader { registry, settings: Vec::new(), without_clues: false, limits: Limits::default() }
    }

    /// Replaces a parameter with an expression, as `--set` does.
    pub fn set(mut self, parameter: &str, expression: &str) -> Loader<'a> {
        self.settings.push((parameter.to_owned(), Setting::Expression(expression.to_owned())));
        self
    }

    /// Skips every `given`, and blanks the clue parameters, as `--no-clues` does.
    pub fn without_clues(mut self) -> Loader<'a> {
        self.without_clues = true;
        self
    }

    /// Gives up on reading when a limit is reached.
    pub fn limits(mut self, limits: Limits) -> Loader<'a> {
        self.limits = limits;
        self
    }

    /// Reads source text. Its `use` paths are relative to the working directory.
    pub fn text(&self, source: &str) -> Result<Model> {
        self.parse_source(&Source::new("<text>", source))?.model()
    }

    /// Reads a file, or if there is none at that path, the bundled genre of that name.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Model> {
        self.parse(path.as_ref())?.model()
    }

    pub(crate) fn set_value(mut self, parameter: &str, value: Value) -> Loader<'a> {
        self.settings.push((parameter.to_owned(), Setting::Value(value)));
        self
    }

    pub(crate) fn parse(&self, path: &Path) -> Result<Puzzle<'a>> {
        let name = path.to_string_lossy();
        let (source, origin) = match bundled_source(&name) {
            Some(genre) if !path.is_file() => genre,
            _ => file_source(path).map_err(|error| {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                error.with_any_help(no_such_genre(&stem).filter(|_| !path.exists()))
            })?,
        };
        self.prepare(&source, origin)
    }

    pub(crate) fn parse_source(&self, source: &Arc<Source>) -> Result<Puzzle<'a>> {
        self.prepare(source, Origin::Text)
    }

    fn prepare(&self, source: &Arc<Source>, origin: Origin) -> Result<Puzzle<'a>> {
        let mut program = Program::new(source, origin.clone())?;
        if program.files[program.main()].statements.is_empty() {
            return Err(Error::new(format!("{} has no statements", source.name)));
        }
        let mut settings = Vec::new();
        for (name, setting) in &self.settings {
            settings.push((
                name.clone(),
                match setting {
                    Setting::Value(value) => Setting::Value(value.clone()),
                    Setting::Expression(text) => {
                        let source = Source::new(format!("--set {name}"), text);
                        Setting::Expression(parse_expression(&source.span(0, source.text.len()), &mut program.symbols)?)
                    }
                },
            ));
        }
        Ok(Puzzle { loader: self.clone(), source: Arc::clone(source), origin, program, settings })
    }
}

/// Parsed source with its settings, from which models can be made for one set of clues or another.
pub(crate) struct Puzzle<'a> {
    loader: Loader<'a>,
    source: Arc<Source>,
    origin: Origin,
    program: Program,
    settings: Vec<(String, Setting<Expression>)>,
}

/// Values for parameters that win over every setting.
pub(crate) type Overrides<'a> = [(&'a Parameter, Value)];

impl Puzzle<'_> {
    /// The model that the source and the settings describe.
    pub fn model(&self) -> Result<Model> {
        if !self.loader.without_clues {
            return self.with(&[]);
        }
        let survey = self.survey()?;
        self.lower(&blanked(&survey)?, Givens::Skip, false, &self.loader.limits)
    }

    pub fn with(&self, overrides: &Overrides<'_>) -> Result<Model> {
        self.within(overrides, &self.loader.limits)
    }

    pub fn within(&self, overrides: &Overrides<'_>, limits: &Limits) -> Result<Model> {
        self.lower(overrides, if self.loader.without_clues { Givens::Skip } else { Givens::Keep }, false, limits)
    }

    /// A model that is good only for learning about its parameters: clues and `require` lines are
    /// not checked, since they may be about to be replaced.
    pub fn survey(&self) -> Result<Model> {
        self.lower(&[], Givens::Survey, false, &self.loader.limits)
    }

    /// The model with its clue parameters blank, for a generator to fill.
    pub fn blank(&self, generating: bool) -> Result<Model> {
        self.lower(&blanked(&self.survey()?)?, Givens::Keep, generating, &self.loader.limits)
    }

    /// The model with a generator's clues.
    pub fn generated(&self, clues: &Overrides<'_>) -> Result<Model> {
        self.lower(clues, Givens::Keep, false, &self.loader.limits)
    }

    /// What a `use` line says to include this source, if one can.
    pub fn reference(&self) -> Option<String> {
        match &self.origin {
            Origin::Bundled(name) => Some((*name).to_owned()),
            Origin::Path(path) => {
                path.to_str().filter(|path| !path.contains(['"', '\n', '\r'])).map(|path| format!("\"{path}\""))
            }
            Origin::Text => None,
        }
    }

    fn lower(&self, overrides: &Overrides<'_>, givens: Givens, generating: bool, limits: &Limits) -> Result<Model> {
        let mut options = Options { replacements: Default::default(), givens, generating, limits };
        let offered = self.program.parameters([self.program.main()]);
        for (name, setting) in &self.settings {
            for parameter in parameters_named(&offered, name)? {
                options.replacements.insert(
                    parameter.span.identity(),
                    match setting {
                        Setting::Expression(expression) => Replacement::Expression(expression),
                        Setting::Value(value) => Replacement::Value(value.clone()),
                    },
                );
            }
        }
        for (parameter, value) in overrides {
            options.replacements.insert(parameter.name.identity(), Replacement::Value(value.clone()));
        }
        let mut model = lower(&self.program, self.loader.registry, options)?;
        for parameter in &mut model.parameters {
            parameter.outermost = offered.iter().any(|name| name.span.identity() == parameter.name.identity());
            parameter.replaced =
                parameter.outermost && self.settings.iter().any(|(name, _)| name == parameter.name.text());
        }
        model.validate().map_err(|error: Error| error.at(&self.source.span(0, 0)))?;
        Ok(model)
    }
}

/// Each clue parameter with nothing in it, in the shape of the array that it is given to.
fn blanked(survey: &Model) -> Result<Vec<(&Parameter, Value)>> {
    let blank = |parameter: &Parameter| match (&parameter.given_shape, parameter.value.rectangular()) {
        (Some(shape), own) if !own.as_ref().is_ok_and(|own| own.lengths() == *shape) => {
            Array::blank(shape).map(Value::from)
        }
        _ => Ok(parameter.value.refilled(&mut std::iter::empty())),
    };
    survey
        .parameters
        .iter()
        .filter(|parameter| parameter.holds_clues())
        .map(|parameter| Ok((parameter, blank(parameter)?)))
        .collect()
}
