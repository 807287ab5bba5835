//! `--format line`: a grid on one line, as sudoku programs write it.

use crate::diagnostic::text;
use crate::model::{Model, Value};

/// Letters stand for 10 and up.
const DIGITS: &[u8; 36] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

fn digit(number: i64) -> Option<char> {
    DIGITS.get(usize::try_from(number).ok()?).copied().map(char::from)
}

/// Appends each visible variable's entries, with a space between variables. Entries that do not all
/// fit in one character are set apart by commas.
pub(crate) fn solution(model: &Model, values: &[i64], line: &mut String) {
    for (rank, declaration) in model.visible_declarations().enumerate() {
        if rank > 0 {
            line.push(' ');
        }
        let (terms, (low, high)) = (declaration.terms(), declaration.domain.bounds().unwrap_or((0, 0)));
        let values = &values[declaration.first..][..terms.len()];
        if digit(low).and(digit(high)).is_some() && terms.first().is_some_and(|term| term.enumeration().is_none()) {
            line.extend(values.iter().map(|&value| char::from(DIGITS[value as usize])));
        } else {
            *line += &terms
                .iter()
                .zip(values)
                .map(|(term, &value)| text::printable(&term.with_number(value).to_string()))
                .collect::<Vec<_>>()
                .join(",");
        }
    }
}

/// The entries of a parameter, with `.` for blank.
pub(crate) fn clues(value: &Value) -> String {
    let entries = value.rectangular().map_or(vec![value.clone()], |array| array.items.clone());
    let character = |entry: &Value| if entry.is_blank() { Some('.') } else { entry.integer().ok().and_then(digit) };
    entries.iter().map(character).collect::<Option<String>>().unwrap_or_else(|| {
        let word = |entry: &Value| if entry.is_blank() { ".".to_owned() } else { text::printable(&entry.plain()) };
        entries.iter().map(word).collect::<Vec<_>>().join(",")
    })
}
