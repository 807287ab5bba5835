//! What the characters and fields of a clue file stand for.

use super::entry::{Cell, Expected, UNKNOWN};
use crate::diagnostic::text;

/// A cell as it is written. What a zero or a letter means depends on the rest of its puzzle.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symbol {
    Blank,
    Number(u16),
    /// From 0 for `A`.
    Letter(u16),
}

/// Some cells, or what is wrong with them.
pub(super) type Symbols = Result<Vec<Symbol>, String>;

const LETTERS: u16 = 26;
const X: u16 = 23;
/// The number that `A` stands for among digits.
const FIRST_LETTER: u16 = 10;

pub(super) struct Alphabet {
    /// What each ASCII character is, among digits.
    symbols: [Option<Symbol>; 128],
    least: i64,
    greatest: i64,
    /// The side of a square whose clues run from 1 to that side. People write such a square's
    /// symbols in several ways: from 1, from 0, or from `A`.
    side: Option<u16>,
}

impl Alphabet {
    pub fn new(expected: &Expected) -> Alphabet {
        let (least, greatest) = expected.range.unwrap_or((0, 0));
        let mut symbols = [None; 128];
        for (byte, symbol) in (0..).zip(&mut symbols) {
            *symbol = match any_symbol(char::from(byte)) {
                Some(Symbol::Letter(letter)) if letter != X && i64::from(FIRST_LETTER + letter) > greatest => None,
                other => other,
            };
        }
        let side = match u16::try_from(greatest) {
            Ok(side) if least == 1 && expected.shape == (side.into(), side.into()) => Some(side),
            _ => None,
        };
        Alphabet { symbols, least, greatest, side }
    }

    #[inline]
    fn character(&self, character: char) -> Option<Symbol> {
        self.symbols.get(character as usize).copied().flatten()
    }

    /// A number may come from a spreadsheet as `7.0`.
    pub fn field(&self, field: &str) -> Option<Symbol> {
        if field.bytes().all(|byte| byte == b'.') || field.bytes().all(|byte| byte == b'_') {
            return Some(Symbol::Blank);
        }
        match field.strip_suffix(".0").unwrap_or(field).parse() {
            Ok(UNKNOWN) => None,
            Ok(number) => Some(Symbol::Number(number)),
            Err(_) => self.character(field.parse().ok()?),
        }
    }

    pub fn read_characters(&self, text: &str) -> Symbols {
        let mut symbols = vec![Symbol::Blank; text.len()];
        for (place, (symbol, byte)) in symbols.iter_mut().zip(text.bytes()).enumerate() {
            match self.character(byte.into()) {
                Some(known) => *symbol = known,
                None if self.is_lettered(text) => return Ok(text.chars().filter_map(any_symbol).collect()),
                None => return Err(refusal(&text[place..].chars().take(1).collect::<String>())),
            }
        }
        Ok(symbols)
    }

    pub fn read_fields(&self, fields: &[&str]) -> Symbols {
        let is_lettered = self.is_lettered(&fields.concat());
        let read = |field: &str| match field.parse() {
            Ok(character) if is_lettered => any_symbol(character),
            _ => self.field(field),
        };
        fields.iter().map(|field| read(field).ok_or_else(|| refusal(field))).collect()
    }

    /// Whether a text is blanks and the letters of a square whose symbols run from `A`.
    pub fn is_lettered(&self, text: &str) -> bool {
        let Some(side) = self.side else { return false };
        text.chars().all(|character| match any_symbol(character) {
            Some(Symbol::Blank | Symbol::Number(0)) => true,
            Some(Symbol::Letter(letter)) => letter < side && side <= LETTERS,
            _ => false,
        })
    }

    /// Whether most of a text could be cells, and some of it is digits or blanks.
    pub fn looks_like_cells(&self, text: &str) -> bool {
        let count = |test: &dyn Fn(char) -> bool| text.chars().filter(|&symbol| test(symbol)).count();
        let length = text.chars().count();
        count(&|symbol| self.character(symbol).is_some()) * 4 >= length * 3
            && count(&|symbol| !symbol.is_alphabetic() || matches!(symbol, 'x' | 'X')) * 4 >= length
    }

    /// The clues that a whole puzzle's symbols stand for, or the place of one that stands for none.
    pub fn clues(&self, symbols: Vec<Symbol>) -> Result<Vec<Cell>, (usize, String)> {
        let (mut blanks, mut zeros, mut letters) = (0, 0, 0);
        for &symbol in &symbols {
            blanks += usize::from(symbol == Symbol::Blank);
            zeros += usize::from(symbol == Symbol::Number(0));
            letters += usize::from(matches!(symbol, Symbol::Letter(_)));
        }
        let is_from_a = letters > 0 && blanks + zeros + letters == symbols.len();
        let mut cells = match self.side {
            _ if letters == 0 => symbols.into_iter().map(number_of).collect(),
            Some(side) if is_from_a && side <= LETTERS => from_a(&symbols, side, blanks + zeros > 0),
            _ => self.among_digits(&symbols)?,
        };
        if zeros > 0 && self.least > 0 {
            // Beside another blank, a few zeros where the last symbol never occurs are the first symbol.
            let is_from_zero = self
                .side
                .is_some_and(|side| !is_from_a && blanks > 0 && zeros <= side.into() && !cells.contains(&Some(side)));
            for cell in &mut cells {
                *cell = match *cell {
                    Some(number) if is_from_zero => Some(number.saturating_add(1)),
                    Some(0) => None,
                    other => other,
                };
            }
        }
        Ok(cells)
    }

    /// Letters stand for 10 and up, and `x` is blank unless it could be a clue.
    fn among_digits(&self, symbols: &[Symbol]) -> Result<Vec<Cell>, (usize, String)> {
        let cell = |(place, &symbol): (usize, &Symbol)| match symbol {
            Symbol::Letter(letter) if i64::from(FIRST_LETTER + letter) <= self.greatest => {
                Ok(Some(FIRST_LETTER + letter))
            }
            Symbol::Letter(letter) if letter != X => {
                Err((place, refusal(&('A'..).skip(letter.into()).take(1).collect::<String>())))
            }
            _ => Ok(number_of(symbol)),
        };
        symbols.iter().enumerate().map(cell).collect()
    }
}

/// Letters stand for 1 and up, and `x` is blank unless it could be a clue beside other blanks.
fn from_a(symbols: &[Symbol], side: u16, has_other_blanks: bool) -> Vec<Cell> {
    let count_of_x = symbols.iter().filter(|&&symbol| symbol == Symbol::Letter(X)).count();
    let x_is_clue = X < side && (has_other_blanks || count_of_x <= side.into());
    let cell = |symbol: &Symbol| match *symbol {
        Symbol::Letter(letter) if letter != X || x_is_clue => Some(letter + 1),
        _ => None,
    };
    symbols.iter().map(cell).collect()
}

fn number_of(symbol: Symbol) -> Cell {
    if let Symbol::Number(number) = symbol { Some(number) } else { None }
}

fn any_symbol(character: char) -> Option<Symbol> {
    if matches!(character, '.' | '_' | '*' | '-') {
        return Some(Symbol::Blank);
    }
    if character == '?' {
        return Some(Symbol::Number(UNKNOWN));
    }
    let digit = u16::try_from(character.to_digit(36)?).ok()?;
    Some(digit.checked_sub(FIRST_LETTER).map_or(Symbol::Number(digit), Symbol::Letter))
}

pub(super) fn refusal(field: &str) -> String {
    if text::is_undecoded(field) {
        return format!("this is not UTF-8 text; {}", text::HOW_TO_SAVE);
    }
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
