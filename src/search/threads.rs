//! The same work on several threads.

/// Runs `work` on this thread and on `threads - 1` others, and returns what each made.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(&work)).collect();
        let own = work();
        let joined = others.into_iter().map(|other| other.join());
        joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).chain([own]).collect()
    })
}
