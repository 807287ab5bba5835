//! The one place where threads are started.

/// Runs `work` on this thread with rank 0, and on `threads - 1` others with the ranks after that.
/// Returns what each made, in order of rank. Where threads cannot be started, as in a browser, only
/// rank 0 runs, so that one must be able to finish alone.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if threads <= 1 {
        return vec![work(0)];
    }
    std::thread::scope(|scope| {
        let work = &work;
        let spawn = |rank| std::thread::Builder::new().spawn_scoped(scope, move || work(rank)).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let mut results = vec![work(0)];
        for other in others {
            results.push(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}
