//! One question to a solver, ready to be searched.

use std::sync::Arc;

use super::auto::Auto;
use super::method::Search;
use super::optimizer::Optimizer;
use super::searcher::{Searcher, Settings};
use super::textbook::{Backtracker, LocalSearch};
use super::trace::{Sink, Tracer};
use crate::compile::Plan;
use crate::diagnostic::Result;
use crate::engine::Atom;
use crate::model::{Expr, Model};

/// Owns all that a search borrows.
pub(super) struct Query<'a> {
    pub model: Arc<Model>,
    /// A textbook search has none.
    pub plan: Option<Arc<Plan>>,
    pub assumptions: Vec<Atom>,
    pub cost: Option<Expr>,
    /// What each solution is checked against.
    pub conditions: Vec<Expr>,
    pub settings: Settings<'static>,
    pub sink: Option<Sink<'a>>,
}

impl Query<'_> {
    pub fn settings(&self) -> Settings<'_> {
        Settings { tracer: self.sink.map(|sink| Tracer { model: &self.model, sink }), ..self.settings.clone() }
    }

    pub fn searcher<'q>(&'q self, settings: &Settings<'q>) -> Result<Box<dyn Searcher + Send + 'q>> {
        Ok(match &self.plan {
            Some(plan) if plan.objective.is_some() && settings.search != Search::Propagate && self.sink.is_none() => {
                Box::new(Optimizer::new(plan, settings))
            }
            Some(plan) => Box::new(Auto::new(plan, settings)),
            None if settings.search == Search::MinConflicts => {
                Box::new(LocalSearch::new(&self.model, self.cost.clone(), settings)?)
            }
            None => Box::new(Backtracker::new(&self.model, self.cost.clone(), settings)?),
        })
    }
}
