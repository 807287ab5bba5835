//! The public face of search.

use std::sync::{Arc, OnceLock};

use super::counting::{Count, Counter, MEMORY, Marginals, Part};
use super::method::{Method, Pick, Search, Try};
use super::query::Query;
use super::searcher::Settings;
use super::solution::Solution;
use super::stages::{Stage, stages};
use super::trace::{Event, Sink, Tracer};
use crate::compile::{Job, Plan};
use crate::diagnostic::{Error, Result};
use crate::engine::Limits;
use crate::model::{Evaluator, Expr, Model};

/// The most values in all the draws of a sample, and what each draw takes beyond its own.
const MOST_DRAWN_VALUES: usize = 1 << 27;
const VALUES_PER_DRAW: usize = 16;

/// Told the share of a count that is done.
type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// Solves and counts a [`Model`].
///
/// It owns its model and compiles it once. Unless it is given a [`trace`](Self::trace) that borrows
/// something, it is `'static`, so it can be kept in a struct or moved to a thread.
///
/// ```
/// use std::sync::Arc;
/// use std::sync::atomic::{AtomicBool, Ordering};
///
/// use csp::{Expr, Limits, Model, Solver};
///
/// let mut model = Model::new();
/// let digits = model.array("digit", 30, 0..=9);
/// model.require(Expr::sum(&digits).equals(100));
///
/// let cancel = Arc::new(AtomicBool::new(false));
/// let solver = Solver::new(&model).limits(Limits::default().flag(Arc::clone(&cancel)));
/// let listing = std::thread::spawn(move || solver.solutions().last());
/// cancel.store(true, Ordering::Relaxed);
/// assert!(listing.join().unwrap().unwrap().is_err_and(|error| error.stopped().is_some()));
/// ```
#[must_use]
#[derive(Clone)]
pub struct Solver<'a> {
    pub(super) model: Arc<Model>,
    pub(super) stages: Vec<Stage>,
    method: Method,
    pub(super) settings: Settings<'static>,
    pub(super) threads: usize,
    memory: usize,
    sink: Option<Sink<'a>>,
    /// Variables, with the values to try first.
    start: Vec<(usize, i64)>,
    is_free: bool,
    /// For the first stage.
    plan: Arc<OnceLock<Arc<Plan>>>,
}

/// Shares the model instead of copying it.
impl From<Arc<Model>> for Solver<'_> {
    fn from(model: Arc<Model>) -> Self {
        let (method, settings, sink, start, is_free, plan) = Default::default();
        let stages = stages(&model);
        Solver { model, stages, method, settings, threads: 1, memory: MEMORY, sink, start, is_free, plan }
    }
}

impl<'a> Solver<'a> {
    /// A solver with automatic search, one thread and no limits.
    pub fn new(model: &Model) -> Solver<'a> {
        Arc::new(model.clone()).into()
    }

    /// Chooses the kind of search.
    pub fn search(self, search: Search) -> Solver<'a> {
        let method = Method { kind: search, ..self.method };
        self.method(method)
    }

    /// Chooses the next variable of [`Search::Backtrack`], [`Search::Forward`] and [`Search::Arc`].
    /// [`Search::Auto`] then checks forward, and any other kind is an error.
    pub fn pick(self, pick: Pick) -> Solver<'a> {
        let method = Method { pick: Some(pick), ..self.method };
        self.method(method)
    }

    /// Chooses the order of values, for the same kinds of search as [`pick`](Self::pick).
    pub fn try_values(self, order: Try) -> Solver<'a> {
        let method = Method { order: Some(order), ..self.method };
        self.method(method)
    }

    /// Makes the search's choices random, and the same for the same seed.
    pub fn random(mut self, seed: u64) -> Solver<'a> {
        self.settings.seed = Some(seed);
        self
    }

    /// Shares a count between threads, and races them for [`solve`](Self::solve).
    pub fn threads(mut self, threads: usize) -> Solver<'a> {
        self.threads = threads.max(1);
        self
    }

    /// Lets counting keep about this many bytes, instead of a gibibyte. With too few a count slows down,
    /// and samples and marginals stop with [`Stopped::Cache`](crate::Stopped::Cache).
    pub fn memory(mut self, bytes: usize) -> Solver<'a> {
        self.memory = bytes;
        self
    }

    /// Gives up when a limit is reached. These replace any earlier limits.
    pub fn limits(mut self, limits: Limits) -> Solver<'a> {
        self.settings.limits = limits;
        self
    }

    /// Tells each step of the search to `sink`, a line at a time.
    pub fn trace(mut self, sink: &'a (dyn Fn(&str) + Sync)) -> Solver<'a> {
        self.sink = Some(Sink::Lines(sink));
        self
    }

    /// Like [`trace`](Self::trace), whose place it takes, with each step as data.
    pub fn watch(mut self, sink: &'a (dyn Fn(&Event) + Sync)) -> Solver<'a> {
        self.sink = Some(Sink::Events(sink));
        self
    }

    /// Tries these values of variables first, such as those of an earlier solution.
    ///
    /// They are only advice: some may be left out, and they need not satisfy the rules. Whatever is
    /// not a variable of the model is passed over, and the textbook searches take no advice.
    pub fn start_from<'v>(mut self, values: impl IntoIterator<Item = (&'v Expr, i64)>) -> Solver<'a> {
        let own = values.into_iter().filter(|(variable, _)| variable.is_usable_in(self.model.identity()));
        self.start = own.filter_map(|(variable, value)| Some((variable.as_variable()?, value))).collect();
        self.start.retain(|&(variable, _)| variable < self.model.variable_count());
        self.plan = Arc::default();
        self
    }

    /// The number of solutions, whatever the objective. At a limit it is a lower bound.
    pub fn count(&self) -> Result<Count> {
        self.count_part(Part::WHOLE, &|_| {})
    }

    /// Draws solutions independently, each as likely as any other, whatever the objective. There are none
    /// if the model has none. The same seed gives the same draws.
    ///
    /// It must count the solutions first, so at a limit it fails.
    ///
    /// ```
    /// use csp::{Expr, Model, Solver};
    ///
    /// let mut model = Model::new();
    /// let dice = model.array("die", 40, 1..=6);
    /// model.require(Expr::sum(&dice).equals(100));
    /// for throw in Solver::new(&model).sample(3, 2024)? {
    ///     assert_eq!(dice.iter().map(|die| throw[die]).sum::<i64>(), 100);
    /// }
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn sample(&self, draws: usize, seed: u64) -> Result<Vec<Solution>> {
        Ok(self.counted_sample(draws, seed)?.1)
    }

    /// For each visible variable, the share of the solutions that has each value, whatever the objective.
    ///
    /// It must count the solutions first, so at a limit it fails.
    ///
    /// ```
    /// use csp::{Model, Solver};
    ///
    /// let mut model = Model::new();
    /// let (x, y) = (model.variable("x", 1..=3), model.variable("y", 1..=3));
    /// model.require((&x + &y).at_least(4) & x.differs(&y));
    /// assert_eq!(Solver::new(&model).marginals()?.shares(&x), [(1, 0.25), (2, 0.25), (3, 0.5)]);
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn marginals(&self) -> Result<Marginals> {
        self.marginals_with_progress(&|_| {})
    }
}

impl<'a> Solver<'a> {
    pub(crate) fn method(self, method: Method) -> Solver<'a> {
        let (pick, order) = (method.pick.unwrap_or_default(), method.order.unwrap_or_default());
        let settings = Settings { search: method.search(), pick, order, ..self.settings };
        Solver { method, settings, plan: Arc::default(), ..self }
    }

    /// Takes a model's own order of variables as advice that search may leave.
    pub(crate) fn free_search(self) -> Solver<'a> {
        Solver { is_free: true, plan: Arc::default(), ..self }
    }

    pub(crate) fn count_part(&self, part: Part, progress: Progress<'_>) -> Result<Count> {
        Ok(self.counter(progress)?.count(&self.model, part))
    }

    pub(crate) fn counted_sample(&self, draws: usize, seed: u64) -> Result<(Count, Vec<Solution>)> {
        if draws.saturating_mul(self.model.variable_count() + VALUES_PER_DRAW) > MOST_DRAWN_VALUES {
            let help = "draw fewer at a time, with a different seed for each lot";
            return Err(Error::new(format!("{draws} draws are more than can be held at once")).with_help(help));
        }
        let (count, samples) = self.counter(&|_| {})?.sample(&self.model, draws, seed)?;
        let conditions = self.model.conditions();
        let verified = |values| {
            self.settings.limits.check()?;
            Solution::verified(&self.model, values, &conditions)
        };
        Ok((count, samples.into_iter().map(verified).collect::<Result<_>>()?))
    }

    pub(crate) fn marginals_with_progress(&self, progress: Progress<'_>) -> Result<Marginals> {
        Ok(self.counter(progress)?.marginals(&self.model)?)
    }

    fn counter<'c>(&'c self, progress: Progress<'c>) -> Result<Counter<'c>> {
        self.model.validate()?;
        self.method.validate()?;
        if self.settings.search == Search::MinConflicts {
            let help = "it can find a solution, but never show that there is no other";
            return Err(Error::new("min-conflicts cannot count").with_help(help));
        }
        let tracer = self.sink.map(|sink| Tracer { model: &self.model, sink });
        let settings = Settings { tracer, ..self.settings.clone() };
        Ok(Counter { settings, threads: self.threads, memory: self.memory, progress })
    }

    pub(super) fn plan(&self) -> Result<&Arc<Plan>> {
        if let Some(plan) = self.plan.get() {
            return Ok(plan);
        }
        let plan = self.compile(self.job(self.model.conditions(), 0))?;
        Ok(self.plan.get_or_init(|| plan))
    }

    fn job(&self, conditions: Vec<Expr>, stage: usize) -> Job<'_> {
        Job {
            cost: self.stages.get(stage).map(|stage| stage.cost.clone()),
            start: self.start.clone(),
            is_free: self.is_free,
            dense: self.settings.search == Search::Auto,
            ..Job::new(&self.model, conditions)
        }
    }

    fn compile(&self, job: Job<'_>) -> Result<Arc<Plan>> {
        self.model.validate()?;
        Ok(Arc::new(job.compile(&self.settings.limits)?))
    }

    /// The first stage. Assumptions about single variables need no new plan.
    pub(super) fn first_query(&self, assumed: &[Expr]) -> Result<Query<'a>> {
        self.method.validate()?;
        let mut query = self.query(0, assumed);
        if self.settings.search.is_textbook() && assumed.is_empty() {
            return self.model.validate().and(Ok(query));
        }
        let plan = self.plan()?;
        if let Some(atoms) = assumed.iter().map(|condition| plan.atom_of(condition)).collect() {
            (query.plan, query.assumptions) = (Some(Arc::clone(plan)), atoms);
        } else {
            let switched = assumed.iter().map(|condition| vec![condition.clone()]).collect();
            let plan = self.compile(Job { switched, ..self.job(self.model.conditions(), 0) })?;
            (query.assumptions, query.plan) = (plan.switches.clone(), Some(plan));
        }
        Ok(query)
    }

    /// A later stage, for solutions that tie with `best` in those before it and beat it in this one.
    pub(super) fn later_query(&self, stage: usize, best: &Solution, assumed: &[Expr]) -> Result<Query<'a>> {
        let mut query = self.query(stage, assumed);
        for (number, Stage { cost, .. }) in self.stages[..=stage].iter().enumerate() {
            let reached = Evaluator::default().total(cost, &best.values);
            query.conditions.push(if number < stage { cost.equals(reached) } else { cost.less_than(reached) });
        }
        let start = best.values.iter().copied().enumerate().collect();
        query.plan = Some(self.compile(Job { start, ..self.job(query.conditions.clone(), stage) })?);
        Ok(query)
    }

    fn query(&self, stage: usize, assumed: &[Expr]) -> Query<'a> {
        Query {
            model: Arc::clone(&self.model),
            plan: None,
            assumptions: Vec::new(),
            cost: self.stages.get(stage).map(|stage| stage.cost.clone()),
            conditions: [&self.model.conditions(), assumed].concat(),
            settings: self.settings.clone(),
            sink: self.sink,
        }
    }
}
