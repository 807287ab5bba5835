//! The puzzle itself: its source, its model, and how it is to be searched.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::clue_files::ClueTarget;
use crate::diagnostic::{Error, Result, Source};
use crate::engine::Limits;
use crate::formats::clues::Reader;
use crate::lang::{Loader, Preamble, Specification};
use crate::links::{self, Import};
use crate::model::{Expr, Model};
use crate::render::{self, Drawing, View};
use crate::search::{Event, MEMORY, Method, Part, Pick, Search, Solver, Try};

type Watcher = dyn Fn(&Event) + Send + Sync;

/// Rules with their parameters and clues, and all that the `csp` command can do with them.
///
/// It owns what it needs, so it can be kept in a struct or moved to a thread, and a clone is cheap. Its
/// reports are serialised as the command's JSON.
///
/// ```
/// use csp::{Loader, Puzzle, Registry, report::Verdict};
///
/// let sudoku = Puzzle::open(&Loader::new(&Registry::standard()).set("box", "2"), "sudoku")?;
/// let mine = sudoku.with_clues("mine.txt", "1... ..2. .3.. ...4".replace(' ', "\n").as_bytes())?;
/// let check = mine.check()?;
/// assert_eq!(check.status, Verdict::Unique);
/// assert_eq!(check.solutions[0].get::<Vec<Vec<u8>>>("cell")?[0], [1, 2, 4, 3]);
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Puzzle {
    specification: Option<Specification>,
    /// Made when first needed: the source's own clues need not fit parameters that were set for other clues.
    model: OnceLock<Arc<Model>>,
    /// What a link held that was not read.
    notes: Arc<[Error]>,
    pub(super) limits: Limits,
    pub(super) search: Method,
    pub(super) threads: usize,
    pub(super) part: Part,
    memory: usize,
    seed: Option<u64>,
    is_free: bool,
    watcher: Option<Arc<Watcher>>,
    /// Variables, with the values to try first.
    pub(super) start: Vec<(Expr, i64)>,
}

/// A model that was built in Rust has no parameters, so it cannot take clue files or generate puzzles.
impl From<Model> for Puzzle {
    fn from(model: Model) -> Puzzle {
        Puzzle::new(None).holding(Arc::new(model))
    }
}

/// Shares the model instead of copying it.
impl From<Arc<Model>> for Puzzle {
    fn from(model: Arc<Model>) -> Puzzle {
        Puzzle { model: model.into(), ..Puzzle::new(None) }
    }
}

impl Puzzle {
    /// Reads a `.csp` or `.non` file, or if there is none at that path, a bundled genre's name or a
    /// [link](Import::link).
    ///
    /// The loader gives the parameters, the limits, and the files that the source names.
    pub fn open(loader: &Loader<'_>, path: impl AsRef<Path>) -> Result<Puzzle> {
        match Import::in_place_of_model(loader, path.as_ref())? {
            Some(import) => Puzzle::imported(loader, &import),
            None => Ok(Puzzle::new(Some(loader.parse(path.as_ref())?))),
        }
    }

    /// Reads source text, such as `text.as_bytes()`, or a link. Messages call it `name`.
    pub fn read(loader: &Loader<'_>, name: &str, source: impl Read) -> Result<Puzzle> {
        let source = Source::read(name, source)?;
        if Import::is_link(&source.text) {
            return Puzzle::imported(loader, &Import::link(&source.text)?);
        }
        Ok(Puzzle::new(Some(loader.parse_source(source)?)))
    }

    /// The puzzle of a link. Its notes become [warnings](Puzzle::warnings).
    pub fn imported(loader: &Loader<'_>, import: &Import) -> Result<Puzzle> {
        let specification = loader.parse_source(Source::new("<link>", &import.source))?;
        Ok(Puzzle { notes: import.notes.iter().map(Error::new).collect(), ..Puzzle::new(Some(specification)) })
    }

    /// The puzzle as a puzz.link or f-puzzles link. It is an error if no link can hold all its rules and clues.
    pub fn to_link(&self) -> Result<String> {
        links::export(self.specification()?, self.model()?)
    }

    /// The same rules, with the one puzzle of a clue file as the parameter `clues`. Messages call the file `name`.
    pub fn with_clues(&self, name: &str, clues: impl Read + Send) -> Result<Puzzle> {
        let target = ClueTarget::new(self.specification()?)?;
        let entry = Reader::new(name, clues, target.expected.clone()).only()?;
        let model = target.model(name, &entry, &self.limits)?;
        render::rehearse(&model)?;
        Ok(self.clone().holding(Arc::new(model)))
    }

    /// How many puzzles the source holds. `csp generate -n 2` writes two, and this one is then the first.
    pub fn series_length(&self) -> usize {
        self.specification.as_ref().map_or(1, Specification::series_length)
    }

    /// The puzzle of the source that has this number, counted from 1.
    pub fn numbered(&self, number: usize) -> Result<Puzzle> {
        let specification = Some(self.specification()?.member(number.wrapping_sub(1))?);
        Ok(Puzzle { specification, model: OnceLock::new(), start: Vec::new(), ..self.clone() })
    }

    /// Gives up when a limit is reached. These replace any earlier limits, the loader's too.
    pub fn limits(mut self, limits: Limits) -> Puzzle {
        if let Some(specification) = &mut self.specification {
            specification.limits = limits.clone();
        }
        Puzzle { limits, ..self }
    }

    /// Chooses the kind of search.
    pub fn search(self, search: Search) -> Puzzle {
        Puzzle { search: Method { kind: search, ..self.search }, ..self }
    }

    /// Chooses the next variable of a backtracking search, as [`Solver::pick`] does.
    pub fn pick(self, pick: Pick) -> Puzzle {
        Puzzle { search: Method { pick: Some(pick), ..self.search }, ..self }
    }

    /// Chooses the order of values of a backtracking search, as [`Solver::try_values`] does.
    pub fn try_values(self, order: Try) -> Puzzle {
        Puzzle { search: Method { order: Some(order), ..self.search }, ..self }
    }

    /// Shares a count, a batch or a series of new puzzles between threads, and races them to solve.
    pub fn threads(self, threads: usize) -> Puzzle {
        Puzzle { threads: threads.max(1), ..self }
    }

    /// Lets counting keep about this many bytes, as [`Solver::memory`] does.
    pub fn memory(self, bytes: usize) -> Puzzle {
        Puzzle { memory: bytes, ..self }
    }

    /// Makes the choices in solving random, and the same for the same seed.
    pub fn random(self, seed: u64) -> Puzzle {
        Puzzle { seed: Some(seed), ..self }
    }

    /// Lets solving leave the order of search that a FlatZinc file asks for.
    pub fn free_search(self) -> Puzzle {
        Puzzle { is_free: true, ..self }
    }

    /// Tells each step of solving, counting and testing to `sink`. Earlier sinks are still told.
    pub fn watch(mut self, sink: impl Fn(&Event) + Send + Sync + 'static) -> Puzzle {
        let earlier = self.watcher.take();
        let both = move |event: &Event| {
            earlier.iter().for_each(|earlier| earlier(event));
            sink(event);
        };
        Puzzle { watcher: Some(Arc::new(both)), ..self }
    }

    /// Confines a count or a batch to one of several disjoint shares, which are numbered from 1.
    pub fn share(self, number: usize, shares: usize) -> Result<Puzzle> {
        if !(1..=shares).contains(&number) {
            return Err(Error::new(format!("there is no share {number} among {shares}")));
        }
        Ok(Puzzle { part: Part { number: number - 1, count: shares }, ..self })
    }

    /// The model. Any fault in the rules or in a `show` line is reported here, if not on reading.
    pub fn model(&self) -> Result<&Arc<Model>> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let model = self.specification()?.model()?;
        render::rehearse(&model)?;
        Ok(self.model.get_or_init(|| Arc::new(model)))
    }

    /// The name of its genre: what stands before a colon at the start of the rules, or else their file's name.
    pub fn title(&self) -> String {
        self.preamble().name
    }

    /// Its rules as a player reads them, in paragraphs: the comment at the top of the file that states them.
    pub fn rules(&self) -> Vec<String> {
        self.preamble().rules
    }

    /// What is allowed in the source, but is likely to be a mistake.
    pub fn warnings(&self) -> Result<Vec<&Error>> {
        Ok(self.notes.iter().chain(self.model()?.warnings.iter().map(|warning| &**warning)).collect())
    }

    /// A solver with this puzzle's model and settings, for listing solutions or trying assumptions.
    pub fn solver(&self) -> Result<Solver<'static>> {
        let solver =
            Solver::from(Arc::clone(self.model()?)).method(self.search).threads(self.threads).memory(self.memory);
        let solver = solver.limits(self.limits.clone()).start_from(self.start.iter().map(|(own, value)| (own, *value)));
        let solver = if self.is_free { solver.free_search() } else { solver };
        Ok(self.seed.into_iter().fold(solver, Solver::random))
    }

    /// The puzzle as it is set: its clues, and nothing of a solution.
    pub fn draw(&self) -> Result<Drawing> {
        let model = self.model()?;
        let mut drawing = Drawing::of(&View::unsolved(model))?;
        drawing.list_undrawn_clues(model);
        Ok(drawing)
    }
}

impl Puzzle {
    fn new(specification: Option<Specification>) -> Puzzle {
        let limits = specification.as_ref().map(|specification| specification.limits.clone()).unwrap_or_default();
        let (model, notes, search, seed, is_free, watcher, start) = Default::default();
        Puzzle {
            specification,
            model,
            notes,
            limits,
            search,
            threads: 1,
            memory: MEMORY,
            part: Part::WHOLE,
            seed,
            is_free,
            watcher,
            start,
        }
    }

    pub(super) fn holding(self, model: Arc<Model>) -> Puzzle {
        Puzzle { model: model.into(), start: Vec::new(), ..self }
    }

    pub(super) fn specification(&self) -> Result<&Specification> {
        self.specification.as_ref().ok_or_else(|| Error::new("this needs a puzzle that was read from `.csp` source"))
    }

    pub(super) fn preamble(&self) -> Preamble {
        self.specification.as_ref().map(Specification::preamble).unwrap_or_default()
    }

    pub(super) fn traced_solver(&self) -> Result<Solver<'_>> {
        let solver: Solver<'_> = self.solver()?;
        Ok(match &self.watcher {
            Some(sink) => solver.watch(&**sink),
            None => solver,
        })
    }
}
