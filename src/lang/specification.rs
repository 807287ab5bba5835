//! A parsed program with its settings, from which models are made for one set of clues or another.

use std::sync::Arc;

use super::files::{Files, Origin};
use super::lower::{Givens, Options, Replacement, follow, lower};
use super::program::{Document, File, Program, parameters_named};
use super::recipe::{Followed, Recipe, Run, Stage};
use super::standalone::{beside_rules, standalone};
use super::syntax::{Expression, StatementKind, parse_expression};
use crate::data::Data;
use crate::diagnostic::{Error, Result, Source, text};
use crate::engine::Limits;
use crate::model::{Model, Parameter, Registry, Value};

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
    pub follows_recipes: bool,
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
        let parse = if choices.follows_recipes { Program::for_generating } else { Program::new };
        let mut program = parse(document)?;
        let main = &program.files[program.main()];
        if main.statements.is_empty() {
            return Err(Error::new(format!("{} has no statements", main.document.source.name)));
        }
        let series = series(main);
        if let Some(first) = series.first() {
            program = parse(first.clone())?;
        }
        let mut settings = Vec::new();
        for (name, setting) in &choices.settings {
            let parsed = match setting {
                Setting::Data(data) => Setting::Data(data.clone()),
                Setting::Expression(text) => {
                    let source = Source::new(format!("--set {name}"), text);
                    Setting::Expression(parse_expression(&source.span(0, source.text.len()), &program.symbols)?)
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
            !matches!(file.document.origin, Origin::Bundled(_)) && !used.document.is_library()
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
    use StatementKind::{Def, ExpectSolutions, Generate, Let, Say, Set, Show, Use};
    matches!(kind, Use(_) | Set(..) | Let { .. } | Def(_) | Show(..) | Say(_) | Generate(_) | ExpectSolutions(_))
}

/// The puzzles of a file such as `csp generate -n 2` writes. Each ends in an `expect`, and they all set or
/// declare the same parameter last, so they could not be one model.
pub(super) fn series(file: &File) -> Vec<Document> {
    let (mut starts, mut shared) = (Vec::new(), None);
    for member in file.statements.split_inclusive(|last| matches!(last.kind, StatementKind::ExpectSolutions(_))) {
        let parameter = member.iter().rev().find_map(|statement| match &statement.kind {
            StatementKind::Set(name, _) => Some(("set", name.symbol)),
            StatementKind::Param(param) => Some(("param", param.name.symbol)),
            _ => None,
        });
        let is_whole = matches!(member[member.len() - 1].kind, StatementKind::ExpectSolutions(_));
        if !is_whole || parameter.is_none_or(|parameter| *shared.get_or_insert(parameter) != parameter) {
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
        self.lower(&blanked(&survey)?, Givens::Skip, &self.limits)
    }

    pub fn with(&self, overrides: &Overrides<'_>) -> Result<Model> {
        self.within(overrides, &self.limits)
    }

    pub fn within(&self, overrides: &Overrides<'_>, limits: &Limits) -> Result<Model> {
        self.lower(overrides, if self.choices.without_clues { Givens::Skip } else { Givens::Keep }, limits)
    }

    /// A model that is good only for learning about its parameters: clues and `require` lines are
    /// not checked, since they may be about to be replaced.
    pub fn survey(&self) -> Result<Model> {
        self.lower(&[], Givens::Survey, &self.limits)
    }

    /// The model without its `require` lines, which a puzzle that is half set need not meet.
    pub fn draft(&self) -> Result<Model> {
        self.lower(&[], Givens::Draft, &self.limits)
    }

    /// The model with a generator's values for the parameters of these names.
    pub fn generated(&self, values: &[(&str, &Value)]) -> Result<Model> {
        let options = self.options_by_name(values, Givens::Keep)?;
        self.finished(lower(&self.program, &self.registry, options)?)
    }

    /// The same source, with the library that recipes call if it has any, and what they say.
    pub fn for_generating(&self) -> Result<(Specification, Recipe)> {
        let mut recipe = Recipe::of(&self.program)?;
        recipe.chosen.extend(self.settings.iter().map(|(name, _)| name.clone()));
        let choices = Choices { follows_recipes: recipe.usual_size.is_some(), ..self.choices.clone() };
        let (document, registry) = (self.document().clone(), Arc::clone(&self.registry));
        Ok((Specification::new(document, registry, choices, self.limits.clone())?, recipe))
    }

    /// Runs one stage of the recipes. Only a specification [for generating](Self::for_generating) can.
    pub fn follow(&self, run: Run<'_>) -> Result<Followed> {
        let values: Vec<_> = run.parts.iter().map(|part| &*part.name).zip(&run.values).collect();
        let givens = if matches!(run.stage, Stage::Survey | Stage::Measure) { Givens::Survey } else { Givens::Keep };
        let options = Options {
            generating: givens == Givens::Keep && run.stage != Stage::Rules,
            ..self.options_by_name(&values, givens)?
        };
        let followed = follow(&self.program, &self.registry, options, run)?;
        Ok(Followed { model: self.finished(followed.model)?, ..followed })
    }

    /// Source text for a model whose parameters of these names were generated. It holds the rules, unless they are
    /// bundled. Rules that cannot be copied, such as those that read data, are used by the name of their file.
    pub fn standalone(&self, model: &Model, generated: &[&str]) -> Result<String> {
        let replaced: Vec<&str> = self.settings.iter().map(|(name, _)| &**name).chain(generated.to_vec()).collect();
        let text = standalone(&self.program, model, &replaced)?;
        if let Origin::Bundled(_) = self.document().origin {
            return Ok(text);
        }
        let copy = Document::text(Source::new("<generated>", &text), &Files::Bundle);
        let copy = Specification::new(copy, Arc::clone(&self.registry), Choices::default(), self.limits.clone());
        match copy.and_then(|copy| copy.survey()) {
            Err(error) if error.stopped().is_none() => beside_rules(&self.program, model, &replaced),
            outcome => outcome.and(Ok(text)),
        }
    }

    fn options_by_name(&self, values: &[(&str, &Value)], givens: Givens) -> Result<Options<'_>> {
        let mut options = self.options(&[], givens, &self.limits)?;
        for parameter in self.program.parameters([self.program.main()]) {
            if let Some(&(_, value)) = values.iter().find(|(name, _)| *name == parameter.text()) {
                options.replacements.insert(parameter.span.identity(), Replacement::Value(value.clone()));
            }
        }
        Ok(options)
    }

    fn lower(&self, overrides: &Overrides<'_>, givens: Givens, limits: &Limits) -> Result<Model> {
        self.finished(lower(&self.program, &self.registry, self.options(overrides, givens, limits)?)?)
    }

    fn options<'a>(&'a self, overrides: &Overrides<'_>, givens: Givens, limits: &'a Limits) -> Result<Options<'a>> {
        let mut options = Options { replacements: Default::default(), givens, generating: false, limits };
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
        Ok(options)
    }

    fn finished(&self, mut model: Model) -> Result<Model> {
        let offered = self.program.parameters([self.program.main()]);
        for parameter in &mut model.parameters {
            parameter.outermost = offered.iter().any(|name| name.span.identity() == parameter.name.identity());
            parameter.replaced =
                parameter.outermost && self.settings.iter().any(|(name, _)| name == parameter.name.text());
        }
        model.validate().map_err(|error: Error| error.at(&self.document().source.span(0, 0)))?;
        Ok(model)
    }
}

/// Each clue parameter with nothing in it.
fn blanked(survey: &Model) -> Result<Vec<(&Parameter, Value)>> {
    let clues = survey.parameters.iter().filter(|parameter| parameter.holds_clues());
    clues.map(|parameter| Ok((parameter, parameter.blanked()?))).collect()
}
