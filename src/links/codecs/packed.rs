//! Codecs that spell every code, the blanks too.

use super::codec::{Extent, below, digit, is_word, no_code};
use crate::diagnostic::Result;
use crate::links::cursor::Cursor;
use crate::links::sheet::{number, word};
use crate::model::Value;

/// Several small digits in one character, the most significant first.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    base: usize,
    digits: u32,
}

pub(super) const BITS: Packing = Packing { base: 2, digits: 5 };
const TRITS: Packing = Packing { base: 3, digits: 3 };

impl Packing {
    fn weights(self) -> impl Iterator<Item = usize> {
        (0..self.digits).rev().map(move |power| self.base.pow(power))
    }

    pub fn read(self, cursor: &mut Cursor<'_>, count: usize) -> Result<Vec<usize>> {
        let mut digits = Vec::new();
        while digits.len() < count {
            let packed = cursor.digits(1, self.base.pow(self.digits) as u32)?;
            digits.extend(self.weights().map(|weight| packed / weight % self.base));
        }
        digits.truncate(count);
        Ok(digits)
    }

    pub fn write(self, digits: &[usize]) -> String {
        let pack = |some: &[usize]| digit(some.iter().zip(self.weights()).map(|(digit, weight)| digit * weight).sum());
        digits.chunks(self.digits as usize).map(pack).collect()
    }

    /// The digit 0 is a blank.
    fn read_codes(self, cursor: &mut Cursor<'_>, count: usize) -> Result<Vec<Value>> {
        let code = |digit| if digit == 0 { Value::Blank } else { number(digit) };
        Ok(self.read(cursor, count)?.into_iter().map(code).collect())
    }

    fn write_codes(self, codes: &[Value]) -> Result<String> {
        let digit =
            |code: &Value| if code.is_blank() { Ok(0) } else { below(code, self.base).ok_or_else(|| no_code(code)) };
        Ok(self.write(&codes.iter().map(digit).collect::<Result<Vec<_>>>()?))
    }
}

pub(super) fn read_bits(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    BITS.read_codes(cursor, extent.count)
}

pub(super) fn write_bits(codes: &[Value], _: Extent) -> Result<String> {
    BITS.write_codes(codes)
}

pub(super) fn read_trits(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    TRITS.read_codes(cursor, extent.count)
}

pub(super) fn write_trits(codes: &[Value], _: Extent) -> Result<String> {
    TRITS.write_codes(codes)
}

/// One digit for each code, or `-` and two. Base 36 also has `.` for a blank and `@` for an unknown number.
pub(super) fn read_plain<const BASE: usize>(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let mut code = || match cursor.peek() {
        Some('.') => cursor.take().and(Ok(Value::Blank)),
        Some('@' | '%') => cursor.take().and(Ok(word("?"))),
        _ => {
            let digits = if cursor.skip('-') { 2 } else { 1 };
            cursor.digits(digits, BASE as u32).map(number)
        }
    };
    (0..extent.count).map(|_| code()).collect()
}

pub(super) fn write_plain<const BASE: usize>(codes: &[Value], _: Extent) -> Result<String> {
    let written = |code: &Value| match below(code, BASE * BASE) {
        Some(number) if number < BASE => Ok(digit(number).into()),
        Some(number) => Ok(format!("-{}{}", digit(number / BASE), digit(number % BASE))),
        None if BASE == 36 && code.is_blank() => Ok(".".into()),
        None if BASE == 36 && is_word(code, "?") => Ok("@".into()),
        None => Err(no_code(code)),
    };
    codes.iter().map(written).collect()
}

/// Decimal numbers, each with a slash after it.
pub(super) fn read_number(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    (0..extent.count).map(|_| cursor.decimal().and_then(|found| cursor.expect('/').and(Ok(number(found))))).collect()
}

pub(super) fn write_number(codes: &[Value], _: Extent) -> Result<String> {
    let written = |code| below(code, usize::MAX).map(|number| format!("{number}/")).ok_or_else(|| no_code(code));
    codes.iter().map(written).collect()
}
