//! The public face of search.

use std::ops::Index;
use std::sync::OnceLock;

use super::auto::Auto;
use super::counting::{Count, Counter, Part};
use super::portfolio;
use super::searcher::{Search, Searcher, Settings, Statistics, Step};
use super::textbook::Textbook;
use super::trace::Tracer;
use crate::compile::{Job, Plan};
use crate::diagnostic::{Error, Result};
use crate::engine::Limits;
use crate::model::{Evaluator, Expr, Model};

/// Solves and counts a [`Model`].
#[must_use]
pub struct Solver<'a> {
    model: &'a Model,
    settings: Settings<'a>,
    threads: usize,
    plan: OnceLock<Plan>,
}

/// A value for every variable of a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(crate) values: Vec<i64>,
    objective: Option<i64>,
    model: u32,
}

impl Solution {
    /// The value of any expression of the model, or `None` where it is undefined or
    /// mentions a variable that the model did not have.
    pub fn value(&self, expr: &Expr) -> Option<i64> {
        let is_known = expr.variables().last().is_none_or(|&last| last < self.values.len());
        (is_known && expr.is_usable_in(self.model)).then(|| Evaluator::default().value(expr, &self.values))?
    }

    /// The value of the model's objective, if it has one.
    pub fn objective(&self) -> Option<i64> {
        self.objective
    }
}

/// The value of a variable.
///
/// # Panics
///
/// If the expression is not a variable of the model; [`Solution::value`] takes any expression.
impl Index<&Expr> for Solution {
    type Output = i64;

    fn index(&self, variable: &Expr) -> &i64 {
        &self.values
            [variable.as_variable().filter(|_| variable.is_usable_in(self.model)).expect("a variable of this model")]
    }
}

impl<'a> Solver<'a> {
    /// A solver with automatic search, one thread and no limits.
    pub fn new(model: &'a Model) -> Solver<'a> {
        Solver::with_settings(model, Settings::default())
    }

    pub(crate) fn with_settings(model: &'a Model, settings: Settings<'a>) -> Solver<'a> {
        Solver { model, settings, threads: 1, plan: OnceLock::new() }
    }

    /// Chooses the kind of search.
    pub fn search(mut self, search: Search) -> Solver<'a> {
        self.settings.search = search;
        self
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

    /// Gives up when a limit is reached.
    pub fn limits(mut self, limits: Limits) -> Solver<'a> {
        self.settings.limits = limits;
        self
    }

    /// Tells each step of the search to `sink`, a line at a time.
    pub fn trace(mut self, sink: &'a (dyn Fn(&str) + Sync)) -> Solver<'a> {
        self.settings.tracer = Some(Tracer { model: self.model, sink });
        self
    }

    /// A solution, or the best one if the model has an objective. `None` means that there is none.
    ///
    /// Reaching a limit is an error for which [`Error::stopped`] is set.
    pub fn solve(&self) -> Result<Option<Solution>> {
        let mut last = None;
        self.solve_reporting(|solution| last = Some(solution)).0.and(Ok(last))
    }

    /// Every solution; with an objective, ever better ones, of which the last is the best.
    ///
    /// An error, such as a limit being reached, is the last item.
    pub fn solutions(&self) -> Solutions<'_> {
        Solutions { solver: self, conditions: self.model.conditions(), searcher: None, finished: false }
    }

    /// The number of solutions, whatever the objective. At a limit it is a lower bound.
    pub fn count(&self) -> Result<Count> {
        self.count_part(Part::WHOLE, None)
    }
}

impl Solver<'_> {
    pub(crate) fn count_part(&self, part: Part, progress: Option<&(dyn Fn(f64) + Sync)>) -> Result<Count> {
        self.model.validate()?;
        Ok(Counter { settings: self.settings.clone(), threads: self.threads, progress }.count(self.model, part))
    }

    /// Calls `found` with a solution, and with each better one if there is an objective.
    pub(crate) fn solve_reporting(&self, mut found: impl FnMut(Solution)) -> (Result<()>, Statistics) {
        if self.threads == 1 || self.settings.search.is_textbook() || self.settings.tracer.is_some() {
            let mut solutions = self.solutions();
            let wanted = if self.model.objective.is_some() { usize::MAX } else { 1 };
            let outcome = solutions.by_ref().take(wanted).try_for_each(|solution| solution.map(&mut found));
            return (outcome, solutions.statistics());
        }
        let (conditions, mut verified) = (self.model.conditions(), Ok(()));
        let report = |values| match self.verified(values, &conditions) {
            Ok(solution) => found(solution),
            Err(error) => verified = Err(error),
        };
        match self.plan().map(|plan| portfolio::race(plan, &self.settings, self.threads, report)) {
            Ok((outcome, statistics)) => (verified.and(outcome.map_err(Error::from)), statistics),
            Err(error) => (Err(error), Statistics::default()),
        }
    }

    pub(crate) fn plan(&self) -> Result<&Plan> {
        if let Some(plan) = self.plan.get() {
            return Ok(plan);
        }
        self.model.validate()?;
        let job = Job {
            optimizing: true,
            dense: self.settings.search == Search::Auto,
            ..Job::new(self.model, self.model.conditions())
        };
        let plan = job.compile(&self.settings.limits)?;
        Ok(self.plan.get_or_init(|| plan))
    }

    /// The last look at a solution: the rules' own meaning has the final word.
    fn verified(&self, values: Vec<i64>, conditions: &[Expr]) -> Result<Solution> {
        self.model.verify(&values, conditions)?;
        let objective =
            self.model.objective.as_ref().and_then(|objective| Evaluator::default().value(&objective.expr, &values));
        Ok(Solution { values, objective, model: self.model.identity() })
    }
}

/// The iterator of [`Solver::solutions`].
#[must_use]
pub struct Solutions<'a> {
    solver: &'a Solver<'a>,
    conditions: Vec<Expr>,
    searcher: Option<Box<dyn Searcher + 'a>>,
    finished: bool,
}

impl<'a> Solutions<'a> {
    /// How much searching has been done so far.
    pub fn statistics(&self) -> Statistics {
        self.searcher.as_ref().map(|searcher| searcher.statistics()).unwrap_or_default()
    }

    fn begin(&self) -> Result<Box<dyn Searcher + 'a>> {
        let Solver { model, settings, .. } = self.solver;
        model.validate()?;
        let mut searcher: Box<dyn Searcher> = if settings.search.is_textbook() {
            Box::new(Textbook::new(model, true, settings)?)
        } else {
            Box::new(Auto::new(self.solver.plan()?, settings))
        };
        searcher.start(&[], &settings.limits);
        Ok(searcher)
    }

    fn advance(&mut self) -> Result<Option<Solution>> {
        let searcher = self.searcher.take().map_or_else(|| self.begin(), Ok)?;
        let searcher = self.searcher.insert(searcher);
        self.solver.settings.limits.check()?;
        if searcher.advance(u64::MAX)? != Step::Solution {
            return Ok(None);
        }
        let mut values = Vec::new();
        searcher.read(&mut values);
        if self.solver.model.objective.is_some() {
            searcher.require_better(searcher.cost());
        }
        self.solver.verified(values, &self.conditions).map(Some)
    }
}

impl Iterator for Solutions<'_> {
    type Item = Result<Solution>;

    fn next(&mut self) -> Option<Result<Solution>> {
        let next = if self.finished { None } else { self.advance().transpose() };
        self.finished = !matches!(next, Some(Ok(_)));
        next
    }
}
