//! Ways to stop work early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The library's only clock: the standard one, or in a browser that of the page.
pub(crate) use web_time::Instant;

/// When to give up: never, at a deadline, or when another thread raises a flag.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    deadline: Option<Instant>,
    flags: Vec<Arc<AtomicBool>>,
}

impl Limits {
    /// Also stops once `duration` has passed, counted from this call.
    #[must_use]
    pub fn time(mut self, duration: Duration) -> Limits {
        let deadline = Instant::now().checked_add(duration);
        self.deadline = self.deadline.into_iter().chain(deadline).min();
        self
    }

    /// Also stops once `flag` is true.
    #[must_use]
    pub fn flag(mut self, flag: Arc<AtomicBool>) -> Limits {
        self.flags.push(flag);
        self
    }

    #[inline]
    pub(crate) fn reached(&self) -> bool {
        self.flags.iter().any(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.reached() { Err(Stopped::Limit) } else { Ok(()) }
    }
}

/// Why work ended before the answer was known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stopped {
    /// One of the [`Limits`] was reached.
    Limit,
    /// One line of search made more changes than fit in memory.
    Memory,
    /// The counts behind a sample or behind marginals do not fit in the memory for counting.
    Cache,
    /// Local search has used up its moves. It cannot tell whether more would help.
    GaveUp,
}

/// The most changes to domains that one line of search may hold.
pub(super) const MOST_EVENTS: usize = 8_000_000;

impl std::fmt::Display for Stopped {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Stopped::Limit => write!(out, "stopped by the time limit or an interruption"),
            Stopped::Cache => write!(out, "stopped at the limit on memory for counting"),
            Stopped::GaveUp => write!(out, "min-conflicts gave up; it cannot tell whether there is more to find"),
            Stopped::Memory => write!(out, "stopped at the limit of {MOST_EVENTS} changes in one line of search"),
        }
    }
}

impl std::error::Error for Stopped {}
