//! Prepares text for the grammar, and reports what the grammar would report badly: brackets that
//! do not match, nesting too deep to recurse into, and characters from other languages.
//!
//! The result has the same length as the text, so positions carry over. `grammar/csp.pest` says
//! what is blanked in it.

use super::words::{first_word, is_letter};
use super::{complaint, habits};
use crate::diagnostic::{Error, Result, Span, limit};

/// A statement runs on after a line that ends in one of these words, or in any operator.
const RUNS_ON_AFTER: [&str; 10] = ["and", "or", "xor", "not", "in", "div", "mod", "then", "else", "where"];
/// These begin a statement, unless the file uses them as names.
const SOFT_KEYWORDS: [&str; 5] = ["given", "require", "minimize", "maximize", "show"];
const OPERATOR_CHARACTERS: &str = "+-*/^<>=,:";

struct Bracket {
    symbol: char,
    place: usize,
    outer_ifs: usize,
}

struct Scanner<'a> {
    span: Span,
    text: &'a str,
    prepared: Vec<u8>,
    brackets: Vec<Bracket>,
    /// The `if`s that may lie around the current place.
    ifs: usize,
    /// The last two tokens of the statement, latest first.
    previous: [&'a str; 2],
    /// Between a statement's `for` or `if` and its block.
    in_head: bool,
    used_as_names: Vec<&'a str>,
}

/// A word, a text, the braces of a grid with its rows, or a symbol.
#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub begins_statement: bool,
    /// A text that runs to the end of its line, or a bracket that takes all the rest with it.
    pub is_unclosed: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The tokens of a text that may have errors. Comments and the ends of statements are left out.
pub(crate) fn tokens<'a>(span: &Span, text: &'a str) -> impl Iterator<Item = Token<'a>> + use<'a> {
    let (mut scanner, mut place) = (Scanner::new(span, text), 0);
    std::iter::from_fn(move || {
        loop {
            let (start, begins_statement) = (place, scanner.previous[0].is_empty());
            let character = text[start..].chars().next()?;
            let outcome = scanner.token(start, character);
            let is_unclosed = outcome.is_err() && "\"([{".contains(character);
            place = outcome.unwrap_or_else(|_| {
                let end = match character {
                    '"' => scanner.line_end(start),
                    _ if is_unclosed => text.len(),
                    _ => start + character.len_utf8(),
                };
                scanner.previous = [&text[start..end], scanner.previous[0]];
                end
            });
            if !character.is_whitespace() && !"#;".contains(character) {
                return Some(Token { text: &text[start..place], start, begins_statement, is_unclosed });
            }
        }
    })
}

/// `text` has the length of `span`, to which errors point.
pub(super) fn prepare(span: &Span, text: &str) -> Result<String> {
    let mut scanner = Scanner::new(span, text);
    let mut place = 0;
    while let Some(character) = text[place..].chars().next() {
        place = scanner.token(place, character)?;
    }
    if let Some(bracket) = scanner.brackets.last() {
        return Err(scanner.unclosed(bracket));
    }
    Ok(String::from_utf8(scanner.prepared).expect("whole characters are replaced by ASCII"))
}

impl<'a> Scanner<'a> {
    fn new(span: &Span, text: &'a str) -> Scanner<'a> {
        Scanner {
            span: span.clone(),
            text,
            prepared: text.into(),
            brackets: Vec::new(),
            ifs: 0,
            previous: [""; 2],
            in_head: false,
            used_as_names: Vec::new(),
        }
    }

    fn part(&self, start: usize, end: usize) -> Span {
        self.span.part(start, end)
    }

    fn fill(&mut self, start: usize, end: usize, filler: u8) -> usize {
        self.prepared[start..end].fill(filler);
        end
    }

    fn line_end(&self, place: usize) -> usize {
        self.text[place..].find('\n').map_or(self.text.len(), |length| place + length)
    }

    /// Deals with the token at `place`, and returns where the next may begin.
    fn token(&mut self, place: usize, character: char) -> Result<usize> {
        let rest = &self.text[place..];
        let mut end = place + character.len_utf8();
        match character {
            '\n' => return Ok(self.line_break(place)),
            ' ' => return Ok(end),
            '#' => return Ok(self.fill(place, self.line_end(place), b' ')),
            _ if character.is_whitespace() => return Ok(self.fill(place, end, b' ')),
            ';' => {
                self.end_statement();
                return Ok(end);
            }
            '"' => end = self.text_end(place)?,
            '{' if self.opens_grid(place) => end = self.grid_end(place)?,
            '(' | '[' | '{' => return self.open(character, place).and(Ok(end)),
            ')' | ']' | '}' => self.close(character, place)?,
            _ if is_letter(character) => end = self.word(place, first_word(rest))?,
            '.' if self.begins_field(rest) => end += first_word(&rest[1..]).len(),
            _ => match habits::foreign_symbol(rest) {
                Some((length, error)) => return Err(error.at(&self.part(place, place + length))),
                None if rest.starts_with("..") || rest.starts_with("!=") => end += 1,
                None if character == ',' => self.ifs = self.brackets.last().map_or(0, |bracket| bracket.outer_ifs),
                None => {}
            },
        }
        self.previous = [&self.text[place..end], self.previous[0]];
        Ok(end)
    }

    /// Whether this is the `.name` of `p.name`.
    fn begins_field(&self, rest: &str) -> bool {
        let is_initial = |first: char| is_letter(first) && !first.is_ascii_digit();
        rest[1..].starts_with(is_initial) && !self.previous[0].starts_with(|first: char| first.is_ascii_digit())
    }

    fn end_statement(&mut self) {
        (self.previous, self.in_head) = ([""; 2], false);
        self.ifs = self.brackets.last().map_or(0, |bracket| bracket.outer_ifs);
    }

    /// Passes a line end with the empty lines and comments after it.
    fn line_break(&mut self, place: usize) -> usize {
        let mut next = place;
        loop {
            next = self.text.len() - self.text[next..].trim_start().len();
            if !self.text[next..].starts_with('#') {
                break;
            }
            next = self.line_end(next);
        }
        self.fill(place, next, b' ');
        let last = self.previous[0];
        let runs_on = self.brackets.last().is_some_and(|bracket| bracket.symbol != '{')
            || RUNS_ON_AFTER.contains(&last)
            || last == ".."
            || last.ends_with(|end| OPERATOR_CHARACTERS.contains(end))
            || matches!(first_word(&self.text[next..]), "then" | "else" | "where")
            || self.text[next..].starts_with('{');
        if !runs_on {
            self.prepared[place] = b'\n';
            self.end_statement();
        }
        next
    }

    fn word(&mut self, place: usize, word: &'a str) -> Result<usize> {
        let (end, starts_statement) = (place + word.len(), self.previous[0].is_empty());
        if starts_statement && matches!(word, "for" | "if") || word == "else" && self.previous[0] == "}" {
            self.in_head = true;
        }
        self.in_head &= word != "then";
        if word == "if" && self.previous[0] != "else" {
            self.ifs += 1;
            self.check_depth(place, end)?;
        }
        if SOFT_KEYWORDS.contains(&word) {
            let after = &self.text[end..];
            let known = self.used_as_names.contains(&word);
            if !starts_statement && !known {
                self.used_as_names.push(word);
            } else if starts_statement && known && (after.starts_with(['(', '[', '-']) || after.starts_with(" - ")) {
                self.prepared[place] = b'_';
            }
        }
        Ok(end)
    }

    fn text_end(&self, place: usize) -> Result<usize> {
        match self.text[place + 1..].find(['"', '\n']).map(|length| place + 1 + length) {
            Some(quote) if self.text[quote..].starts_with('"') => Ok(quote + 1),
            _ => Err(Error::new("this text has no closing `\"` on its line").at(&self.part(place, place + 1))),
        }
    }

    /// At the end of a `for` or `if` head, `grid` is a name and the brace opens the block.
    fn opens_grid(&self, place: usize) -> bool {
        let head_goes_on = || {
            let body = &self.text[place + 1..];
            let after = body
                .find(['{', '}'])
                .and_then(|end| body[end..].strip_prefix('}'))
                .unwrap_or("")
                .trim_start_matches([' ', '\t']);
            !after.is_empty() && !after.starts_with(['\n', ';', '}', '#']) && first_word(after) != "else"
        };
        let bracketed = self.brackets.last().is_some_and(|bracket| bracket.symbol != '{');
        self.previous[0] == "grid" && self.previous[1] != "enum" && (bracketed || !self.in_head || head_goes_on())
    }

    fn grid_end(&mut self, place: usize) -> Result<usize> {
        let unclosed = || self.unclosed(&Bracket { symbol: '{', place, outer_ifs: 0 });
        let length = self.text[place..].find('}').ok_or_else(unclosed)?;
        Ok(self.fill(place + 1, place + length + 1, b'~'))
    }

    fn open(&mut self, symbol: char, place: usize) -> Result<()> {
        self.previous = [&self.text[place..=place], self.previous[0]];
        if symbol == '{' {
            self.end_statement();
        }
        self.brackets.push(Bracket { symbol, place, outer_ifs: self.ifs });
        self.check_depth(place, place + 1)
    }

    fn close(&mut self, symbol: char, place: usize) -> Result<()> {
        let here = self.part(place, place + 1);
        match self.brackets.pop_if(|bracket| bracket.symbol != '{' || symbol == '}') {
            None => Err(Error::new(format!("this `{symbol}` closes nothing")).at(&here)),
            Some(bracket) if closer(bracket.symbol) != symbol => {
                Err(self.unclosed(&bracket).labelled(&here, "this does not close it"))
            }
            Some(bracket) => {
                self.ifs = bracket.outer_ifs;
                Ok(())
            }
        }
    }

    fn unclosed(&self, bracket: &Bracket) -> Error {
        Error::new(format!("this `{}` is never closed", bracket.symbol))
            .labelled(&self.part(bracket.place, bracket.place + 1), "opened here")
            .with_help(format!("add a `{}`", closer(bracket.symbol)))
    }

    fn check_depth(&self, start: usize, end: usize) -> Result<()> {
        if self.brackets.len() + self.ifs > limit::NESTING {
            Err(complaint::too_deep(&self.part(start, end)))
        } else {
            Ok(())
        }
    }
}

fn closer(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}
