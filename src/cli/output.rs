//! Standard output and standard error.

use std::fmt::{self, Display};
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, Severity, SourceCode};
use serde::Serialize;

use crate::diagnostic::{Error, Result};
use crate::engine::Stopped;

static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the run has begun to give its answer.
pub(super) fn has_begun() -> bool {
    HAS_BEGUN.load(Ordering::Relaxed)
}

/// Whether the reader of standard output has gone, as `head` does.
pub(super) fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

pub(super) fn print(text: &str) -> Result<()> {
    write(text.as_bytes())
}

/// A closed pipe is no error: the run goes on quietly to its verdict, which its exit code still gives.
pub(super) fn write(bytes: &[u8]) -> Result<()> {
    HAS_BEGUN.store(true, Ordering::Relaxed);
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => IS_CLOSED.store(true, Ordering::Relaxed),
        Err(cause) => return Err(Error::new(format!("cannot write the output: {cause}"))),
        Ok(()) => {}
    }
    Ok(())
}

/// Prints one of a series of results. On a closed pipe it stops the series, as a limit would.
pub(super) fn stream(text: &str) -> Result<()> {
    print(text)?;
    if is_closed() { Err(Stopped::Limit.into()) } else { Ok(()) }
}

/// A report as one line of JSON.
pub(super) fn json(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("a report has only text as keys") + "\n"
}

/// A line on standard error, unless nobody is reading the results.
pub(super) fn remark(line: &str) {
    if !is_closed() {
        complain(line);
    }
}

/// There is nowhere to report a failure of this.
fn complain(line: &str) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub(super) fn remark_on(stopped: Option<Stopped>) {
    if let Some(stopped) = stopped {
        remark(&stopped.to_string());
    }
}

pub(super) fn uses_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub(super) fn report(error: &Error) {
    HAS_BEGUN.store(true, Ordering::Relaxed);
    if error.stopped().is_some() { remark_on(error.stopped()) } else { render(&Rendered(error, Severity::Error)) }
}

pub(super) fn warn(warning: &Error) {
    render(&Rendered(warning, Severity::Warning));
}

fn render(diagnostic: &Rendered<'_>) {
    let theme =
        if uses_colour(&std::io::stderr()) { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut text = String::new();
    match GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).render_report(&mut text, diagnostic) {
        Ok(()) => complain(text.trim_end()),
        Err(_) => complain(&diagnostic.0.to_string()),
    }
}

/// An error under its bare message, since the report shows its place and its suggestion below that.
#[derive(Debug)]
struct Rendered<'a>(&'a Error, Severity);

impl Display for Rendered<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.1 == Severity::Warning { "warning: " } else { "" }, self.0.message())
    }
}

impl std::error::Error for Rendered<'_> {}

impl Diagnostic for Rendered<'_> {
    fn severity(&self) -> Option<Severity> {
        Some(self.1)
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.0.help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0.source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.0.labels()
    }
}
