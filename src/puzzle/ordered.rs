//! Work on several threads, with results in the order of the tasks and bounded memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::diagnostic::Result;
use crate::search::on_threads;

/// How many tasks each thread may be ahead of the output.
const LEAD: usize = 64;

struct Output<Sink, Done> {
    sink: Sink,
    waiting: BTreeMap<usize, Result<Done>>,
    next: usize,
    outcome: Result<()>,
}

/// Each thread takes a task, and works on it with its own state. The first error, in order, ends
/// everything. Returns the states.
pub(super) fn in_order<State: Send, Task, Done: Send>(
    threads: usize,
    state: impl Fn() -> State + Sync,
    take: impl FnMut(&State) -> Option<Task> + Send,
    work: impl Fn(&mut State, Task) -> Result<Done> + Sync,
    sink: impl FnMut(Done) -> Result<()> + Send,
) -> Result<Vec<State>> {
    let input = Mutex::new((take, 0));
    let (output, advanced) =
        (Mutex::new(Output { sink, waiting: BTreeMap::new(), next: 0, outcome: Ok(()) }), Condvar::new());
    let run = |_| {
        let mut state = state();
        loop {
            let (task, number) = {
                let (take, taken) = &mut *input.lock().unwrap_or_else(PoisonError::into_inner);
                *taken += 1;
                (take(&state), *taken - 1)
            };
            let Some(task) = task else { return state };
            let done = work(&mut state, task);
            let mut guard = output.lock().unwrap_or_else(PoisonError::into_inner);
            let Output { sink, waiting, next, outcome } = &mut *guard;
            waiting.insert(number, done);
            while outcome.is_ok()
                && let Some(done) = waiting.remove(next)
            {
                (*outcome, *next) = (done.and_then(&mut *sink), *next + 1);
            }
            advanced.notify_all();
            let guard =
                advanced.wait_while(guard, |output| output.outcome.is_ok() && number >= output.next + LEAD * threads);
            if !guard.is_ok_and(|output| output.outcome.is_ok()) {
                return state;
            }
        }
    };
    let states = on_threads(threads, run);
    output.into_inner().unwrap_or_else(PoisonError::into_inner).outcome.and(Ok(states))
}
