//! Splits a stream of FlatZinc into tokens.

use std::fmt::Display;
use std::io::{ErrorKind, Read};

use super::program::error_at;
use crate::diagnostic::{Error, Result, text};
use crate::engine::Limits;

const BUFFER_BYTES: usize = 1 << 16;
const LONGEST_WORD: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    /// A name or a keyword, spelt out in [`Tokens::word`].
    Word,
    Integer(i64),
    Float,
    Text,
    /// `..`
    Dots,
    /// `::`
    Colons,
    Symbol(u8),
    End,
}

pub(super) struct Tokens<'a, Input> {
    pub current: Token,
    pub word: String,
    /// The line of the current token.
    pub line: usize,
    name: &'a str,
    limits: &'a Limits,
    input: Input,
    buffer: Vec<u8>,
    position: usize,
    filled: usize,
    ended: bool,
}

impl<'a, Input: Read> Tokens<'a, Input> {
    pub fn new(name: &'a str, input: Input, limits: &'a Limits) -> Result<Self> {
        let mut tokens = Tokens {
            current: Token::End,
            word: String::new(),
            line: 1,
            name,
            limits,
            input,
            buffer: vec![0; BUFFER_BYTES],
            position: 0,
            filled: 0,
            ended: false,
        };
        if [tokens.peek(0)?, tokens.peek(1)?, tokens.peek(2)?] == [0xef, 0xbb, 0xbf].map(Some) {
            tokens.position += 3;
        }
        tokens.advance()?;
        Ok(tokens)
    }

    pub fn error(&self, message: impl Display) -> Error {
        error_at(self.name, self.line, message)
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let found = match self.current {
            Token::Word => format!("`{}`", text::abridged(&self.word, 60)),
            Token::Integer(value) => format!("`{value}`"),
            Token::Float => "a float".into(),
            Token::Text => "a string".into(),
            Token::Dots => "`..`".into(),
            Token::Colons => "`::`".into(),
            Token::Symbol(byte) => format!("`{}`", byte.escape_ascii()),
            Token::End => "the end of the file".into(),
        };
        self.error(format!("expected {wanted}, but found {found}"))
    }

    /// Moves past the current token if it is this one.
    pub fn take(&mut self, token: Token) -> Result<bool> {
        if self.current == token { self.advance().map(|()| true) } else { Ok(false) }
    }

    pub fn take_word(&mut self, word: &str) -> Result<bool> {
        if self.word == word { self.take(Token::Word) } else { Ok(false) }
    }

    /// Whether a string comes after the current token.
    pub fn is_before_text(&mut self) -> Result<bool> {
        while let Some(space) = self.peek(0)?.filter(u8::is_ascii_whitespace) {
            self.position += 1;
            self.line += usize::from(space == b'\n');
        }
        Ok(self.peek(0)? == Some(b'"'))
    }

    pub fn expect(&mut self, symbol: u8) -> Result<()> {
        if self.take(Token::Symbol(symbol))? { Ok(()) } else { Err(self.expected(&format!("`{}`", symbol as char))) }
    }

    pub fn advance(&mut self) -> Result<()> {
        self.current = loop {
            let Some(byte) = self.peek(0)? else { break Token::End };
            match byte {
                b'%' => self.skip_comment()?,
                b'"' => break self.string()?,
                b'0'..=b'9' | b'-' | b'+' => break self.number(byte)?,
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                    self.word.clear();
                    self.extend_word()?;
                    break Token::Word;
                }
                b'.' | b':' if self.peek(1)? == Some(byte) => {
                    self.position += 2;
                    break if byte == b'.' { Token::Dots } else { Token::Colons };
                }
                _ => {
                    self.position += 1;
                    self.line += usize::from(byte == b'\n');
                    if !byte.is_ascii_whitespace() {
                        break Token::Symbol(byte);
                    }
                }
            }
        };
        Ok(())
    }

    #[inline]
    fn peek(&mut self, ahead: usize) -> Result<Option<u8>> {
        while self.position + ahead >= self.filled {
            if self.ended {
                return Ok(None);
            }
            self.refill()?;
        }
        Ok(Some(self.buffer[self.position + ahead]))
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        self.limits.check()?;
        self.buffer.copy_within(self.position..self.filled, 0);
        (self.position, self.filled) = (0, self.filled - self.position);
        match self.input.read(&mut self.buffer[self.filled..]) {
            Ok(0) => self.ended = true,
            Ok(count) => self.filled += count,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(Error::unreadable(self.name, &cause)),
        }
        Ok(())
    }

    fn skip_comment(&mut self) -> Result<()> {
        while self.peek(0)?.is_some_and(|byte| byte != b'\n') {
            self.position += 1;
        }
        Ok(())
    }

    fn string(&mut self) -> Result<Token> {
        self.position += 1;
        let mut escaped = false;
        while let Some(byte) = self.peek(0)?.filter(|&byte| byte != b'\n') {
            self.position += 1;
            if byte == b'"' && !escaped {
                return Ok(Token::Text);
            }
            escaped = byte == b'\\' && !escaped;
        }
        Err(self.error("this string has no closing quote"))
    }

    fn push(&mut self, byte: u8) {
        self.word.push(byte.into());
        self.position += 1;
    }

    fn extend_word(&mut self) -> Result<()> {
        while let Some(byte) = self.peek(0)?.filter(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            if self.word.len() >= LONGEST_WORD {
                return Err(self.error(format!("this is longer than the limit of {LONGEST_WORD} characters")));
            }
            self.push(byte);
        }
        Ok(())
    }

    fn number(&mut self, first: u8) -> Result<Token> {
        self.word.clear();
        self.push(first);
        self.extend_word()?;
        if self.peek(0)? == Some(b'.') && self.peek(1)? != Some(b'.') {
            self.push(b'.');
            self.extend_word()?;
        }
        if let (true, Some(sign @ (b'-' | b'+'))) = (self.word.ends_with(['e', 'E']), self.peek(0)?) {
            self.push(sign);
            self.extend_word()?;
        }
        if let Ok(value) = self.word.parse() {
            return Ok(Token::Integer(value));
        }
        let unsigned = self.word.trim_start_matches(['-', '+']);
        let in_base = |prefix, base| i64::from_str_radix(unsigned.strip_prefix(prefix)?, base).ok();
        match in_base("0x", 16).or_else(|| in_base("0o", 8)).filter(|&value| value >= 0) {
            Some(value) => Ok(Token::Integer(if first == b'-' { -value } else { value })),
            None if unsigned.contains(['.', 'e', 'E']) && unsigned.parse::<f64>().is_ok() => Ok(Token::Float),
            None => Err(self.error(format!("`{}` is not a 64-bit integer", text::abridged(&self.word, 60)))),
        }
    }
}
