//! The text of a link as it is read, and the size of its board.

use crate::diagnostic::{Error, Result, limit, text};

/// How much of a link an error quotes.
const QUOTED: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Size {
    pub height: usize,
    pub width: usize,
}

impl Size {
    pub fn new(height: usize, width: usize) -> Result<Size> {
        if height.max(width) > limit::LINK_SIDE {
            return Err(Error::new(format!("a side of this board is longer than the limit of {}", limit::LINK_SIDE)));
        }
        if height.min(width) == 0 {
            return Err(Error::new("this board has no cells"));
        }
        Ok(Size { height, width })
    }

    pub fn area(self) -> usize {
        self.height * self.width
    }

    /// The lattice of the cells' corners.
    pub fn points(self) -> Size {
        Size { height: self.height + 1, width: self.width + 1 }
    }

    /// The rows and columns of a sudoku's usual box: as square as can be, and no taller than wide.
    pub fn usual_box(self) -> (usize, usize) {
        let rows = (1..=self.width.isqrt()).rfind(|&rows| self.width.is_multiple_of(rows)).unwrap_or(1);
        (rows, self.width / rows)
    }
}

pub(super) fn damaged(cause: impl AsRef<str>) -> Error {
    Error::new(format!("this link is damaged: {}", cause.as_ref()))
        .with_help("copy all of it again, and put it in single quotes")
}

/// A puzzle is never solved without one of its rules.
pub(super) fn unread_rule(name: &str) -> Error {
    Error::new(format!("this puzzle has a rule that cannot be read: {name}"))
}

pub(super) struct Cursor<'a> {
    text: &'a str,
    /// Where the last character that was read begins, and where the next does.
    last: usize,
    next: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Cursor<'a> {
        Cursor { text, last: 0, next: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.next..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn take(&mut self) -> Result<char> {
        let character = self.peek().ok_or_else(|| damaged("it ends too early"))?;
        (self.last, self.next) = (self.next, self.next + character.len_utf8());
        Ok(character)
    }

    /// Passes over this character, if it is next.
    pub fn skip(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.take().is_ok()
    }

    pub fn expect(&mut self, wanted: char) -> Result<()> {
        if self.take()? == wanted { Ok(()) } else { Err(self.unexpected()) }
    }

    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|character| !test(character)).unwrap_or(rest.len())];
        self.next += taken.len();
        taken
    }

    pub fn is_at_digit(&self) -> bool {
        self.peek().is_some_and(|next| next.is_ascii_digit())
    }

    /// A number of exactly this many digits.
    pub fn digits(&mut self, count: usize, radix: u32) -> Result<usize> {
        (0..count).try_fold(0, |number, _| {
            let digit = self.take()?.to_digit(radix).ok_or_else(|| self.unexpected())?;
            Ok(number * radix as usize + digit as usize)
        })
    }

    /// All the decimal digits that come next, of which there must be one.
    pub fn decimal(&mut self) -> Result<usize> {
        if !self.is_at_digit() {
            self.take()?;
            return Err(self.unexpected());
        }
        let digits = self.take_while(|next| next.is_ascii_digit());
        let number = digits.parse::<u32>().map(|number| number as usize);
        number.map_err(|_| damaged(format!("the number {} is too large", text::abridged(digits, QUOTED))))
    }

    /// The last character does not belong where it stands.
    pub fn unexpected(&self) -> Error {
        damaged(format!("it makes no sense from `{}`", text::abridged(&self.text[self.last..], QUOTED)))
    }

    pub fn finish(&self) -> Result<()> {
        match self.rest() {
            "" => Ok(()),
            rest => Err(damaged(format!("`{}` is left over after the board", text::abridged(rest, QUOTED)))),
        }
    }
}

pub(super) fn overfull() -> Error {
    damaged("it holds more than fits on its board")
}
