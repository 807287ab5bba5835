//! The formatter. It keeps the writer's line breaks, and sets the spaces between tokens and before lines.

mod indentation;
mod layout;
mod pieces;

use super::analysis::Analysis;
use crate::diagnostic::{Error, Result, Source, Span, limit};
use crate::lang::Outline;
use pieces::{Piece, pieces};

/// Lays out `.csp` source in the usual style, with the same tokens, comments and kind of line ends.
///
/// It refuses a text with a syntax error. `name` is for that error to show.
///
/// ```
/// let tidy = csp::editor::format("dice.csp", "var x,y in 1 .. 6\nif true{\nx+y==7 # lucky\n}")?;
/// assert_eq!(tidy, "var x, y in 1..6\nif true {\n  x + y == 7  # lucky\n}\n");
/// # Ok::<(), csp::Error>(())
/// ```
pub fn format(name: &str, text: &str) -> std::result::Result<String, Error> {
    if text.len() > limit::FILE_BYTES {
        return Err(Error::too_large(name, limit::FILE_BYTES));
    }
    let whole = Source::new(name, text).whole();
    formatted(text, &whole, &Outline::strict(&whole)?)
}

impl Analysis {
    /// The text as [`format()`] lays it out, with each broken statement left as it is.
    pub fn formatted(&self) -> String {
        let outcome = match self.is_too_large() {
            true => format("", &self.text),
            false => formatted(&self.text, &self.source().whole(), &self.draft.outline),
        };
        outcome.unwrap_or_else(|_| self.text.clone())
    }
}

/// `whole` is `original` as a source.
fn formatted(original: &str, whole: &Span, outline: &Outline) -> Result<String> {
    let before = pieces(whole.text(), outline);
    let text = layout::lay_out(whole.text(), &before);
    // Spaces decide the meaning of a few odd lines, such as those where `grid` or `show` is also a name.
    let again = Source::new(&whole.source.name, &text).whole();
    let after = pieces(again.text(), &Outline::tolerant(&again));
    if before.len() != after.len() || !before.iter().zip(&after).all(|(old, new)| Piece::means_the_same(old, new)) {
        return Err(Error::new(format!("{} cannot be formatted without changing its meaning", whole.source.name)));
    }
    let mark = if original.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let line_end = match original.find(['\r', '\n']).map(|end| &original[end..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        _ => "\n",
    };
    Ok(format!("{mark}{}", text.replace('\n', line_end)))
}
