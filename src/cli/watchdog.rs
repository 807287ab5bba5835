//! Keeps the time limit where the run cannot look at the clock: while it waits for input, or draws.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::{exit, output};
use crate::engine::Stopped;

/// How long past its time limit a run may go on with no answer.
const OVERRUN: Duration = Duration::from_millis(120);
/// Past the limit, a drawing gets at least this long, and at most twice that, to show what was found.
const DRAWING_TIME: Duration = Duration::from_millis(200);

static HAS_ANSWER: AtomicBool = AtomicBool::new(false);
/// Goes up when a drawing begins and when it ends, so it is odd during one.
static DRAWING_TURN: AtomicU64 = AtomicU64::new(0);

/// From here on there is an answer to give, whatever stops the search.
pub(super) fn expect_answer() {
    HAS_ANSWER.store(true, Ordering::Relaxed);
}

pub(super) fn while_drawing<T>(draw: impl FnOnce() -> T) -> T {
    DRAWING_TURN.fetch_add(1, Ordering::Relaxed);
    let drawn = draw();
    DRAWING_TURN.fetch_add(1, Ordering::Relaxed);
    drawn
}

/// Ends the process if it is stuck after `limit`, with `last_words` as its output.
pub(super) fn watch(limit: Duration, last_words: String) {
    std::thread::spawn(move || {
        std::thread::sleep(limit.saturating_add(OVERRUN));
        let give_up = |remark: &str| {
            let _ = output::print(&last_words);
            output::remark(remark);
            std::process::exit(exit::STOPPED.into())
        };
        let lock = std::io::stdout().lock();
        if !HAS_ANSWER.load(Ordering::Relaxed) && !output::has_begun() {
            give_up(&Stopped::Limit.to_string());
        }
        drop(lock);
        loop {
            let turn = DRAWING_TURN.load(Ordering::Relaxed);
            std::thread::sleep(DRAWING_TIME);
            let _lock = std::io::stdout().lock();
            if turn % 2 == 1 && turn == DRAWING_TURN.load(Ordering::Relaxed) {
                give_up("stopped by the time limit while drawing; --format json and --format line are quicker");
            }
        }
    });
}
