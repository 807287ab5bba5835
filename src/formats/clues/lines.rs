//! The lines of a stream, with any line ends.

use std::io::{BufRead, BufReader, Error, ErrorKind, Read, Result};

use crate::diagnostic::{limit, text};

pub(super) struct Lines<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    line: Vec<u8>,
    number: usize,
    /// The last line ended in a carriage return, to which a line feed may belong.
    after_return: bool,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + Send + 'a) -> Lines<'a> {
        Lines {
            input: BufReader::with_capacity(1 << 16, Box::new(text::decoded(input))),
            line: Vec::new(),
            number: 0,
            after_return: false,
        }
    }

    pub fn is_drained(&self) -> bool {
        self.input.buffer().len() <= usize::from(self.after_return)
    }

    /// The next line and its number.
    pub fn next(&mut self) -> Result<Option<(usize, &str)>> {
        self.line.clear();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() && self.line.is_empty() {
                return Ok(None);
            }
            let start = usize::from(std::mem::take(&mut self.after_return) && buffer.starts_with(b"\n"));
            let end = memchr::memchr2(b'\n', b'\r', &buffer[start..]).map(|length| start + length);
            self.line.extend_from_slice(&buffer[start..end.unwrap_or(buffer.len())]);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let (used, complete) = (end.map_or(buffer.len(), |end| end + 1), end.is_some() || buffer.is_empty());
            self.input.consume(used);
            if self.line.len() > limit::FILE_BYTES {
                let message =
                    format!("line {} is longer than the limit of {} MB", self.number + 1, limit::FILE_BYTES >> 20);
                return Err(Error::new(ErrorKind::InvalidData, message));
            }
            if complete {
                self.number += 1;
                if memchr::memchr(0, &self.line).is_some() {
                    let message = format!("line {} is not UTF-8 text; {}", self.number, text::HOW_TO_SAVE);
                    return Err(Error::new(ErrorKind::InvalidData, message));
                }
                return Ok(Some((self.number, std::str::from_utf8(&self.line).map_err(Error::other)?)));
            }
        }
    }
}
