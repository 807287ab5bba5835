//! A parsed program with its settings, from which models are made for one set of clues or another.

use std::sync::Arc;

use super::files::Origin;
use super::lower::{Givens, Options, Replacement, lower};
use super::program::{Document, File, Program, parameters_named};
use super::syntax::{Expression, StatementKind, parse_expression};
use crate::data::Data;
use crate::diagnostic::{Error, Result, Source, text};
use crate::engine::Limits;
use crate::model::{Array, Model, Parameter, Registry, Value};

/// What replaces a parameter. An expression is first text, and then parsed.
#[derive(Clone)]
pub(super) enum Setting<Written> {
    Expression(Written),
    Data(Data),
}

/// All that goes into a model besides its source.
#[derive(Clone, Default)]
pub(super) struct Choices {
    pub settings: Vec<(String, Setting<String>)>,
    pub without_clues: bool,
}

#[derive(Clone)]
pub(crate) struct Specification {
    pub limits: Limits,
    registry: Arc<Registry>,
    choices: Choices,
    program: Arc<Program>,
    settings: Arc<[(String, Setting<Expression>)]>,
    /// Each puzzle of a file that holds several. Else empty.
    series: Arc<[Document]>,
}

impl Specification {
    /// Of a file that holds several puzzles, this is the first.
    pub(super) fn new(document: Document, registry: Arc<Registry>, choices: Choices, limits: Limits) -> Result<Self> {
        let mut program = Program::new(document)?;
        let main = &program.files[program.main()];
        if main.statements.is_empty() {
            return Err(Error::new(format!("{} has no statements", main.document.source.name)));
        }
        let series = series(main);
        if let Some(first) = series.first() {
            program = Program::new(first.clone())?;
        }
        let mut settings = Vec::new();
        for (name, setting) in &choices.settings {
            let parsed = match setting {
                Setting::Data(data) => Setting::Data(data.clone()),
                Setting::Expression(text) => {
                    let source = Source::new(format!("--set {name}"), text);
                    Setting::Expression(parse_expression(&source.span(0, source.text.len()), &mut program.symbols)?)
                }
            };
            settings.push((name.clone(), parsed));
        }
        let (program, settings, series) = (Arc::new(program), settings.into(), series.into());
        Ok(Specification { limits, registry, choices, program, settings, series })
    }

    /// How many puzzles the file holds.
    pub fn series_length(&self) -> usize {
        self.series.len().max(1)
    }

    /// The puzzle at this place in the file, from 0.
    pub fn member(&self, place: usize) -> Result<Specification> {
        let Some(document) = self.series.get(place) else {
            let error = Error::new(format!("this file holds only {}", text::counted(self.series_length(), "puzzle")));
            return if place == 0 { Ok(self.clone()) } else { Err(error) };
        };
        Specification::new(document.clone(), Arc::clone(&self.registry), self.choices.clone(), self.limits.clone())
    }

    /// The file that states the rules, without any settings. Files that only set its parameters are passed over.
    pub fn bare_rules(&self) -> Result<Specification> {
        let file = self.file_of_rules(|_, _| true);
        Specification::new(file.document.clone(), Arc::clone(&self.registry), Choices::default(), self.limits.clone())
    }

    /// What the file that states the rules tells a player. A bundled genre that only sets another's parameters
    /// still speaks for itself, and a library does not speak.
    pub fn preamble(&self) -> super::Preamble {
        let passes = |file: &File, used: &File| {
            let is_library = |library: super::Genre| library.source() == used.document.source.text;
            !matches!(file.document.origin, Origin::Bundled(_)) && !super::Genre::libraries().any(is_library)
        };
        super::Preamble::of(&self.file_of_rules(passes).document.source)
    }

    /// `passes` says whether a file that adds no rule to the one that it uses may be passed over.
    fn file_of_rules(&self, passes: impl Fn(&File, &File) -> bool) -> &File {
        let mut file = &self.program.files[self.program.main()];
        while let [(_, used)] = file.uses[..]
            && file.statements.iter().all(|statement| adds_no_rule(&statement.kind))
            && passes(file, &self.program.files[used])
        {
            file = &self.program.files[used];
        }
        file
    }

    pub fn source(&self) -> &Source {
        &self.document().source
    }

    /// The same with another text in its main file.
    pub fn with_text(&self, text: &str) -> Result<Specification> {
        let mut document = self.document().clone();
        document.source = Source::new(&document.source.name, text);
        Specification::new(document, Arc::clone(&self.registry), self.choices.clone(), self.limits.clone())
    }

    pub(super) fn program(&self) -> &Program {
        &self.program
    }

    fn document(&self) -> &Document {
        &self.program.files[self.program.main()].document
    }
}

fn adds_no_rule(kind: &StatementKind) -> bool {
    use StatementKind::{Def, ExpectSolutions, Let, Say, Set, Show, Use};
    matches!(kind, Use(_) | Set(..) | Let { .. } | Def(_) | Show(..) | Say(_) | ExpectSolutions(_))
}

/// The puzzles of a file such as `csp generate -n 2` writes: each is a `use`, some `set` lines and an
/// `expect`. They all set the same name, so they could not be one model.
pub(super) fn series(file: &File) -> Vec<Document> {
    let (mut starts, mut first_set) = (Vec::new(), None);
    for member in file.statements.split_inclusive(|last| matches!(last.kind, StatementKind::ExpectSolutions(_))) {
        let kinds: Vec<&StatementKind> = member.iter().map(|statement| &statement.kind).collect();
        let [StatementKind::Use(_), .., StatementKind::Set(name, _), StatementKind::ExpectSolutions(_)] = kinds[..]
        else {
            return Vec::new();
        };
        if *first_set.get_or_insert(name.symbol) != name.symbol {
            return Vec::new();
        }
        starts.push(member[0].span.start as usize);
    }
    if starts.len() < 2 {
        return Vec::new();
    }
    let text = &file.document.source.text;
    let starts: Vec<usize> =
        starts.into_iter().map(|start| with_comments_above(text, start)).chain([text.len()]).collect();
    starts.windows(2).map(|ends| file.document.excerpt(ends[0], ends[1])).collect()
}

/// Where the comments and empty lines begin that lead up to a statement. They may state its genre's rules.
fn with_comments_above(text: &str, start: usize) -> usize {
    let lines = text[..start].split_inclusive('\n').rev();
    start - lines.take_while(|line| line.trim().is_empty() || line.trim().starts_with('#')).map(str::len).sum::<usize>()
}

/// Values for parameters that win over every setting.
pub(crate) type Overrides<'a> = [(&'a Parameter, Value)];

impl Specification {
    /// The model that the source and the settings describe.
    pub fn model(&self) -> Result<Model> {
        if !self.choices.without_clues {
            return self.with(&[]);
        }
        let survey = self.survey()?;
        self.lower(&blanked(&survey)?, Givens::Skip, false, &self.limits)
    }

    pub fn with(&self, overrides: &Overrides<'_>) -> Result<Model> {
        self.within(overrides, &self.limits)
    }

    pub fn within(&self, overrides: &Overrides<'_>, limits: &Limits) -> Result<Model> {
        self.lower(overrides, if self.choices.without_clues { Givens::Skip } else { Givens::Keep }, false, limits)
    }

    /// A model that is good only for learning about its parameters: clues and `require` lines are
    /// not checked, since they may be about to be replaced.
    pub fn survey(&self) -> Result<Model> {
        self.lower(&[], Givens::Survey, false, &self.limits)
    }

    /// The model without its `require` lines, which a puzzle that is half set need not meet.
    pub fn draft(&self) -> Result<Model> {
        self.lower(&[], Givens::Draft, false, &self.limits)
    }

    /// The model with its clue parameters blank, for a generator to fill.
    pub fn blank(&self, generating: bool) -> Result<Model> {
        self.lower(&blanked(&self.survey()?)?, Givens::Keep, generating, &self.limits)
    }

    /// The model with a generator's clues.
    pub fn generated(&self, clues: &Overrides<'_>) -> Result<Model> {
        self.lower(clues, Givens::Keep, false, &self.limits)
    }

    /// What a `use` line says to include this source, if one can.
    pub fn reference(&self) -> Option<String> {
        match &self.document().origin {
            Origin::Bundled(path) => Some(path.file_stem()?.to_str()?.to_owned()),
            Origin::Path(path) => {
                let path = path.to_str()?;
                text::fits_in_quotes(path).then(|| format!("\"{path}\""))
            }
            Origin::Text => None,
        }
    }

    fn lower(&self, overrides: &Overrides<'_>, givens: Givens, generating: bool, limits: &Limits) -> Result<Model> {
        let mut options = Options { replacements: Default::default(), givens, generating, limits };
        let offered = self.program.parameters([self.program.main()]);
        for (name, setting) in self.settings.iter() {
            for parameter in parameters_named(&offered, name)? {
                options.replacements.insert(
                    parameter.span.identity(),
                    match setting {
                        Setting::Expression(expression) => Replacement::Expression(expression),
                        Setting::Data(data) => Replacement::Data(data.clone()),
                    },
                );
            }
        }
        for (parameter, value) in overrides {
            options.replacements.insert(parameter.name.identity(), Replacement::Value(value.clone()));
        }
        let mut model = lower(&self.program, &self.registry, options)?;
        for parameter in &mut model.parameters {
            parameter.outermost = offered.iter().any(|name| name.span.identity() == parameter.name.identity());
            parameter.replaced =
                parameter.outermost && self.settings.iter().any(|(name, _)| name == parameter.name.text());
        }
        model.validate().map_err(|error: Error| error.at(&self.document().source.span(0, 0)))?;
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
