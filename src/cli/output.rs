//! Standard output, standard error, and the progress bar.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use miette::{GraphicalReportHandler, GraphicalTheme};

use super::exit;
use crate::diagnostic::{Error, Result};

/// Whether the run has begun to give its answer.
pub(super) static HAS_ANSWERED: AtomicBool = AtomicBool::new(false);

/// A shorter run shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);
const PROGRESS_STEPS: f64 = 1e6;

/// A closed pipe ends the run quietly.
fn write(mut stream: impl Write, text: &str) -> std::io::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => std::process::exit(exit::YES.into()),
        outcome => outcome,
    }
}

pub(super) fn print(text: &str) -> Result<()> {
    HAS_ANSWERED.store(true, Ordering::Relaxed);
    write(std::io::stdout().lock(), text).map_err(|cause| Error::new(format!("cannot write the output: {cause}")))
}

pub(super) fn print_json(object: &serde_json::Value) -> Result<()> {
    print(&format!("{object}\n"))
}

/// A line on standard error. There is nowhere to report a failure of that.
pub(super) fn remark(line: &str) {
    let _ = write(std::io::stderr().lock(), &format!("{line}\n"));
}

pub(super) fn uses_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub(super) fn report(error: &Error) {
    HAS_ANSWERED.store(true, Ordering::Relaxed);
    if error.stopped().is_some() {
        return remark(&error.to_string());
    }
    let theme =
        if uses_colour(&std::io::stderr()) { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut text = String::new();
    let rendered = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).render_report(&mut text, error);
    remark(rendered.map_or(&error.to_string(), |()| text.trim_end()));
}

/// A bar with an estimate, on a terminal only.
pub(super) struct Progress {
    bar: Option<ProgressBar>,
    start: Instant,
}

impl Progress {
    pub fn new() -> Progress {
        let bar = std::io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{wide_bar} {percent}%, about {eta} left")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::with_draw_target(Some(PROGRESS_STEPS as u64), ProgressDrawTarget::hidden()).with_style(style)
        });
        Progress { bar, start: Instant::now() }
    }

    /// `done` runs from 0 to 1.
    pub fn set(&self, done: f64) {
        let Some(bar) = &self.bar else { return };
        if bar.is_hidden() && self.start.elapsed() > PROGRESS_DELAY {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.set_position((done * PROGRESS_STEPS) as u64);
    }

    /// Prints results without tearing the bar.
    pub fn print(&self, text: &str) -> Result<()> {
        match &self.bar {
            Some(bar) if std::io::stdout().is_terminal() => bar.suspend(|| print(text)),
            _ => print(text),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
