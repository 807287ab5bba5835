//! From bytes to a source.

use std::io::Read;
use std::sync::Arc;

use super::{Error, Result, Source, limit, text};

impl Source {
    /// Reads a `.csp` file.
    pub fn read(name: &str, input: impl Read) -> Result<Arc<Source>> {
        Source::read_up_to(limit::FILE_BYTES, name, input)
    }

    pub fn read_up_to(most_bytes: usize, name: &str, input: impl Read) -> Result<Arc<Source>> {
        let mut text = String::new();
        let mut input = text::decoded(input).take(most_bytes as u64 + 1);
        let outcome = input.read_to_string(&mut text);
        if input.limit() == 0 {
            return Err(Error::too_large(name, most_bytes));
        }
        outcome.map_err(|cause| Error::unreadable(name, &cause))?;
        Ok(Source::new(name, &text))
    }

    /// Refuses what did not decode.
    pub fn check_decoded(self: &Arc<Source>) -> Result<()> {
        let Some(found) = self.text.matches(text::UNDECODED).next() else { return Ok(()) };
        let place = self.whole().around(found);
        let message = format!("{}, line {}: this is not UTF-8 text", self.name, place.line());
        Err(Error::new(message).at(&place).with_help(text::HOW_TO_SAVE))
    }
}
