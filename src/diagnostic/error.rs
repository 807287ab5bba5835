//! The one error type.

use std::fmt::{self, Display};
use std::sync::OnceLock;

use miette::{Diagnostic, LabeledSpan, SourceCode};

use super::excerpt::Excerpt;
use super::{Span, text};
use crate::engine::Stopped;

/// Something is wrong with a model or its input.
///
/// It is displayed on one line, with the place of the cause and any suggestion:
///
/// ```
/// let error = csp::Loader::new(&csp::Registry::standard()).text("var total in 1..9\ntotl > 3").unwrap_err();
/// assert!(error.to_string().starts_with("<text>:2:1: "));
/// assert!(error.to_string().ends_with("; did you mean `total`?"));
/// ```
///
/// It is also a [`miette::Diagnostic`]: a report shows the source line, a caret and a suggestion.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug, Default)]
struct Details {
    message: String,
    /// The first is the cause.
    labels: Vec<(Span, String)>,
    help: Option<String>,
    stopped: Option<Stopped>,
    /// The argument of a library function that is at fault.
    argument: Option<usize>,
    excerpt: OnceLock<Option<Excerpt>>,
}

impl Error {
    /// An error with this message. Returned by a library function, it points at the call.
    pub fn new(message: impl AsRef<str>) -> Error {
        Error(Box::new(Details { message: text::printable(message.as_ref()), ..Details::default() }))
    }

    /// Adds a suggestion.
    #[must_use]
    pub fn with_help(mut self, help: impl AsRef<str>) -> Error {
        self.0.help = Some(text::printable(help.as_ref()));
        self
    }

    /// Points an error of a library function at one of its arguments, counted from 0.
    #[must_use]
    pub fn in_argument(mut self, position: usize) -> Error {
        self.0.argument = Some(position);
        self
    }

    /// What is wrong, without its place or any suggestion.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The line of the cause, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.span().map(Span::line)
    }

    /// What stopped the work, if nothing is wrong with the input.
    pub fn stopped(&self) -> Option<Stopped> {
        self.0.stopped
    }

    /// What stopped the work; any other error is passed on.
    pub(crate) fn into_stopped(self) -> Result<Stopped, Error> {
        self.stopped().ok_or(self)
    }

    pub(crate) fn unreadable(name: &str, cause: &std::io::Error) -> Error {
        Error::new(format!("cannot read {name}: {cause}"))
    }

    pub(crate) fn too_large(name: &str, most_bytes: usize) -> Error {
        Error::new(format!("{name} is larger than the limit of {} MB", most_bytes >> 20))
    }

    /// An answer failed the last check.
    pub(crate) fn unsound() -> Error {
        Error::new("the search gave an answer that breaks a rule")
            .with_help("this is a fault in csp or in a constraint's propagator")
    }

    pub(crate) fn with_any_help(self, help: Option<impl AsRef<str>>) -> Error {
        if let Some(help) = help { self.with_help(help) } else { self }
    }

    pub(crate) fn labelled(mut self, span: &Span, label: impl AsRef<str>) -> Error {
        self.0.labels.push((span.clone(), text::printable(label.as_ref())));
        self
    }

    /// Points at `span`, unless the cause is known already.
    pub(crate) fn at(self, span: &Span) -> Error {
        if self.0.labels.is_empty() { self.labelled(span, "here") } else { self }
    }

    pub(crate) fn followed_by(mut self, remark: &str) -> Error {
        self.0.message += &text::printable(remark);
        self
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        self.0.labels.first().map(|(span, _)| span)
    }

    /// The cause, and then each other place that is labelled.
    pub(crate) fn spans(&self) -> impl Iterator<Item = &Span> {
        self.0.labels.iter().map(|(span, _)| span)
    }

    pub(crate) fn suggestion(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn take_argument(&mut self) -> Option<usize> {
        self.0.argument.take()
    }

    fn excerpt(&self) -> Option<&Excerpt> {
        self.0.excerpt.get_or_init(|| Excerpt::new(&self.0.labels)).as_ref()
    }
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Error {
        let mut error = Error::new(stopped.to_string());
        error.0.stopped = Some(stopped);
        error
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, labels, help, .. } = &*self.0;
        match labels.first() {
            None => out.write_str(message)?,
            Some((span, _)) if span.text().trim().is_empty() => write!(out, "{}: {message}", place(span))?,
            Some((span, _)) => write!(out, "{}: {message}, at `{}`", place(span), text::printable(&span.summary()))?,
        }
        for (span, label) in labels.iter().skip(1) {
            write!(out, " ({}: {label})", place(span))?;
        }
        help.iter().try_for_each(|help| write!(out, "; {help}"))
    }
}

/// The file, line and column.
fn place(span: &Span) -> String {
    let column = span.source.text[..span.start as usize].chars().rev().take_while(|&before| before != '\n').count() + 1;
    format!("{}:{}:{column}", text::printable(&span.source.name), span.line())
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        // A report shows one file, so places in others are given in words.
        let elsewhere = self
            .0
            .labels
            .iter()
            .filter(|(span, _)| Some(span.identity().0) != self.span().map(|cause| cause.identity().0));
        let remarks =
            elsewhere.map(|(span, label)| format!("{}:{}: {label}", text::printable(&span.source.name), span.line()));
        let lines: Vec<String> = remarks.chain(self.0.help.clone()).collect();
        (!lines.is_empty()).then(|| Box::new(lines.join("\n")) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt().map(|excerpt| &excerpt.source as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.excerpt().map(|excerpt| Box::new(excerpt.labels.iter().cloned()) as _)
    }
}
