//! What the text of a spreadsheet's field stands for.

use crate::diagnostic::{Error, text};
use crate::model::Value;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field<'a> {
    Blank,
    Boolean(bool),
    Whole(i64),
    /// A number that is not plainly a whole one of 64 bits, such as `1.5`, `1,000` or `1e3`.
    Unfit(&'a str),
    Text(&'a str),
}

impl<'a> Field<'a> {
    pub fn of(text: &'a str) -> Field<'a> {
        if let Ok(number) = text.parse() {
            return Field::Whole(number);
        }
        match text {
            "" | "." | "_" => Field::Blank,
            _ if text.eq_ignore_ascii_case("true") => Field::Boolean(true),
            _ if text.eq_ignore_ascii_case("false") => Field::Boolean(false),
            _ if is_numeral(text) => whole(text).map_or(Field::Unfit(text), Field::Whole),
            _ => full_width(text).map_or(Field::Text(text), Field::Whole),
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Field::Text(_))
    }

    pub fn value(self) -> Value {
        match self {
            Field::Blank => Value::Blank,
            Field::Boolean(truth) => Value::Boolean(truth),
            Field::Whole(number) => Value::Integer(number),
            Field::Unfit(text) | Field::Text(text) => Value::Text(text.into()),
        }
    }
}

/// Digits with a sign, an exponent, and one decimal mark or several that group thousands.
fn is_numeral(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    let mantissa = match unsigned.split_once(['e', 'E']) {
        Some((mantissa, exponent)) if exponent.starts_with(['+', '-']) && exponent.parse::<i16>().is_ok() => mantissa,
        _ => unsigned,
    };
    let groups: Vec<&str> = mantissa.split(['.', ',']).collect();
    let inner = groups.get(1..groups.len() - 1).unwrap_or_default();
    groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && groups.last().is_some_and(|last| !last.is_empty())
        && inner.iter().all(|group| group.len() == 3)
}

/// `120.00` is whole. `1.000` is one in some countries and a thousand in others.
fn whole(numeral: &str) -> Option<i64> {
    if let Some((mantissa, exponent)) = numeral.split_once(['e', 'E']) {
        return scientific(mantissa, exponent.parse().ok()?);
    }
    let (units, decimals) = numeral.split_once(['.', ',']).unwrap_or((numeral, ""));
    let is_whole = decimals.bytes().all(|byte| byte == b'0') && (decimals.len() != 3 || units == "0");
    if is_whole { units.replace('−', "-").parse().ok() } else { None }
}

/// `1.20E+01` is twelve. A spreadsheet writes `1.2E+05` for many numbers, so that is none of them.
fn scientific(mantissa: &str, exponent: usize) -> Option<i64> {
    let (units, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let (moved, rest) = decimals.split_at_checked(exponent)?;
    if rest.bytes().all(|byte| byte == b'0') { format!("{units}{moved}").parse().ok() } else { None }
}

/// A number in the digits that East Asian keyboards type.
fn full_width(text: &str) -> Option<i64> {
    let digit =
        |character: char| Some(i64::from(u32::from(character).checked_sub('０'.into())?)).filter(|&digit| digit < 10);
    text.chars().try_fold(0i64, |number, character| number.checked_mul(10)?.checked_add(digit(character)?))
}

/// The error for a number that is unfit, at a place in words.
pub(super) fn unfit(numeral: &str, place: &str) -> Error {
    let (shown, digits) = (text::abridged(numeral, 30), numeral.trim_start_matches(['-', '+', '−']));
    match digits.rsplit_once(['.', ',']) {
        None if !digits.contains(['e', 'E']) => Error::new(format!("{place}: {shown} is too large"))
            .with_help(format!("the largest integer is {}", i64::MAX)),
        _ if digits.contains(['e', 'E']) => Error::new(format!("{place}: {shown} is not plainly a whole number"))
            .with_help("it may have been rounded; write all of its digits"),
        Some((_, last)) if last.len() == 3 => Error::new(format!("{place}: {shown} is not plainly a whole number"))
            .with_help("the mark could be a decimal one or could group thousands; write digits alone"),
        _ => Error::new(format!("{place}: {shown} is not a whole number"))
            .with_help("numbers are whole and written as digits; use a smaller unit, such as minutes or cents"),
    }
}
