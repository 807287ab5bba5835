//! A search that is kept, to be stepped through.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::definition::Puzzle;
use super::solve::SolveStatus;
use crate::diagnostic::Result;
use crate::model::Model;
use crate::render::{Drawing, SearchTree, View};
use crate::search::{Candidates, Event, EventKind, Remaining, Statistics};

/// The steps of a search, from [`Puzzle::record`].
///
/// A `step` is a place in `events`, and means the moment after that event. One past the end is the last.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trace {
    /// The steps, in order.
    pub events: Vec<Event>,
    /// Whether the search had more steps than were asked for, and so was stopped.
    pub cut: bool,
    /// What the search had shown when it ended.
    pub status: SolveStatus,
    /// How many solutions it had found.
    pub solutions: u64,
    /// How much searching it had done. That may be a little more than the events of a cut trace show.
    pub statistics: Statistics,
    #[serde(skip)]
    model: Arc<Model>,
}

impl Puzzle {
    /// Searches until there are so many events or so many solutions, and keeps every step.
    ///
    /// ```
    /// use csp::{Loader, Puzzle, Registry, Search};
    ///
    /// let queens = Puzzle::open(&Loader::new(&Registry::standard()).set("n", "4"), "eight_queens")?;
    /// let trace = queens.search(Search::Forward).record(1000, 1)?;
    /// assert_eq!(trace.events[1].text, "try queen[1] = 1");
    /// assert_eq!(trace.remaining(3)[1].values.len(), 2);
    /// assert!(trace.draw(1)?.to_string().contains('♛'));
    /// assert!(trace.tree(usize::MAX).to_svg().starts_with("<svg"));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn record(&self, most_events: usize, most_solutions: u64) -> Result<Trace> {
        let (events, cut) = (Arc::new(Mutex::new(Vec::new())), Arc::new(AtomicBool::new(false)));
        let (kept, is_full) = (Arc::clone(&events), Arc::clone(&cut));
        let keep = move |event: &Event| match &mut *kept.lock().unwrap_or_else(PoisonError::into_inner) {
            kept if kept.len() < most_events => kept.push(event.clone()),
            _ => is_full.store(true, Ordering::Relaxed),
        };
        let model = Arc::clone(self.model()?);
        let watched = self.clone().watch(keep).limits(self.limits.clone().flag(Arc::clone(&cut)));
        let solved = watched.list(most_solutions, |_| Ok(()))?;
        let events = std::mem::take(&mut *events.lock().unwrap_or_else(PoisonError::into_inner));
        let (status, solutions, statistics) = (solved.status, solved.solutions, solved.statistics);
        Ok(Trace { events, cut: cut.load(Ordering::Relaxed), status, solutions, statistics, model })
    }
}

impl Trace {
    /// The values that each visible variable has left.
    pub fn remaining(&self, step: usize) -> Vec<Remaining> {
        let candidates = self.replay(step);
        let visible = (0..self.model.variable_count()).filter(|&variable| self.model.is_visible(variable));
        visible.map(|variable| Remaining::new(&self.model, variable, candidates.of(variable))).collect()
    }

    /// What the model shows, with each variable that has one value left. The one that has just changed is lit.
    pub fn draw(&self, step: usize) -> Result<Drawing> {
        let (candidates, mut view) = (self.replay(step), View::unsolved(&self.model));
        for variable in 0..self.model.variable_count() {
            match candidates.of(variable).bounds() {
                Some((low, high)) if low == high => view.learn(variable, low),
                _ => {}
            }
        }
        let changed = self.until(step).last().and_then(|event| event.change.as_ref());
        Drawing::of(&view.marking(changed.map(|(variable, _)| *variable)))
    }

    /// The search tree so far, with the way to the current choice marked. A large one is folded.
    pub fn tree(&self, step: usize) -> Drawing {
        let mut tree = SearchTree::default();
        self.until(step).iter().for_each(|event| tree.add(event));
        tree.draw_in_progress()
    }

    fn until(&self, step: usize) -> &[Event] {
        &self.events[..self.events.len().min(step.saturating_add(1))]
    }

    fn replay(&self, step: usize) -> Candidates {
        let (events, mut candidates) = (self.until(step), Candidates::declared(&self.model));
        for event in &events[events.iter().rposition(|event| event.kind == EventKind::Start).unwrap_or(0)..] {
            candidates.undo_to(event.depth);
            if let Some((variable, left)) = &event.change {
                candidates.set(event.depth + usize::from(event.kind == EventKind::Try), *variable, left.clone());
            }
        }
        candidates
    }
}
