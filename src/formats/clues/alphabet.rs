//! What the characters and fields of a clue file stand for.

use super::{Cell, Cells};
use crate::diagnostic::text;

/// What a character or a field means, if anything.
type Meaning = Option<Cell>;

pub(super) struct Alphabet {
    meanings: [Meaning; 128],
}

impl Alphabet {
    /// For clues from `least` to `greatest`, which decides whether `0` and `x` are blanks.
    pub fn new((least, greatest): (i64, i64)) -> Alphabet {
        let meaning = |byte: usize| match (byte as u8 as char, (byte as u8 as char).to_digit(36).map(i64::from)) {
            ('.' | '_' | '*' | '-', _) => Some(None),
            ('0', _) if least > 0 => Some(None),
            ('x' | 'X', _) if greatest < 33 => Some(None),
            (_, Some(number)) if number < 10 || number <= greatest => Some(Some(number as u16)),
            _ => None,
        };
        Alphabet { meanings: std::array::from_fn(meaning) }
    }

    #[inline]
    fn character(&self, character: char) -> Meaning {
        self.meanings.get(character as usize).copied().flatten()
    }

    /// A number may come from a spreadsheet as `7.0`.
    pub fn field(&self, field: &str) -> Meaning {
        let digits = field.strip_suffix(".0").filter(|digits| !digits.is_empty()).unwrap_or(field);
        match (digits.parse::<u16>(), field.chars().next()) {
            (_, None) => Some(None),
            (Ok(number @ 0..10), _) => self.character(char::from(b'0' + number as u8)),
            (Ok(number), _) => Some(Some(number)),
            _ if field.bytes().all(|byte| byte == b'.') || field.bytes().all(|byte| byte == b'_') => Some(None),
            (_, Some(only)) => self.character(only).filter(|_| field.len() == 1),
        }
    }

    pub fn read_characters(&self, text: &str) -> Cells {
        let mut cells = Vec::with_capacity(text.len());
        for symbol in text.chars() {
            cells.push(self.character(symbol).ok_or_else(|| refusal(&symbol.to_string()))?);
        }
        Ok(cells)
    }

    pub fn read_fields(&self, fields: &[&str]) -> Cells {
        fields.iter().map(|field| self.field(field).ok_or_else(|| refusal(field))).collect()
    }

    /// Whether most of a text could be cells, and some of it is digits or blanks.
    pub fn looks_like_cells(&self, text: &str) -> bool {
        let count = |test: &dyn Fn(char) -> bool| text.chars().filter(|&symbol| test(symbol)).count();
        let length = text.chars().count();
        count(&|symbol| self.character(symbol).is_some()) * 4 >= length * 3
            && count(&|symbol| !symbol.is_alphabetic() || matches!(symbol, 'x' | 'X')) * 4 >= length
    }
}

fn refusal(field: &str) -> String {
    format!("`{}` is neither a clue nor a blank", text::printable(&text::abridged(field, 20)))
}

/// Plain ASCII for what word processors and drawing characters make of it.
pub(super) fn plain(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        '│' | '┃' | '║' | '┆' | '┊' | '╎' | '╏' | '¦' | '!' => '|',
        '─' | '━' | '═' | '┄' | '┈' | '╌' | '╍' | '–' | '—' | '−' => '-',
        '\u{2500}'..='\u{257f}' => '+',
        '·' | '•' | '・' | '。' | '□' => '.',
        '、' => ',',
        '"' | '\'' | '“' | '”' | '‘' | '’' | '`' | '(' | ')' | '[' | ']' | '{' | '}' | '\u{feff}' | '\u{200b}'
        | '\u{1a}' => ' ',
        _ if character.is_whitespace() && character != '\t' => ' ',
        _ => character,
    }
}
