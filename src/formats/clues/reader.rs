//! The puzzles of a clue file, one after another.

use std::collections::VecDeque;
use std::io::Read;

use super::entry::{Entry, Expected};
use super::grids::Grids;
use super::lines::Lines;
use super::literal::Literals;
use crate::diagnostic::{Error, Result};

pub(crate) struct Reader<'a> {
    pub name: String,
    lines: Lines<'a>,
    puzzles: Puzzles,
}

enum Puzzles {
    Numbers(Box<Grids>),
    Texts(Box<Literals>),
}

impl Puzzles {
    fn ready(&mut self) -> &mut VecDeque<Entry> {
        match self {
            Puzzles::Numbers(grids) => &mut grids.ready,
            Puzzles::Texts(literals) => &mut literals.ready,
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(name: &str, input: impl Read + Send + 'a, expected: Expected) -> Reader<'a> {
        let puzzles = match expected.range {
            Some(_) => Puzzles::Numbers(Box::new(Grids::new(expected))),
            None => Puzzles::Texts(Box::new(Literals::new(expected))),
        };
        Reader { name: name.to_owned(), lines: Lines::new(input), puzzles }
    }

    /// Whether the next entry may have to wait for input.
    pub fn may_wait(&mut self) -> bool {
        self.puzzles.ready().is_empty() && self.lines.is_drained()
    }

    /// The file's only puzzle.
    pub fn only(mut self) -> Result<Entry> {
        let entry = self.next().unwrap_or_else(|| Err(Error::new(format!("{} holds no puzzle", self.name))))?;
        let second = if entry.clues.is_ok() { self.next().transpose()? } else { None };
        match (&entry, second) {
            (&Entry { line, clues: Err(ref cause), .. }, _) | (_, Some(Entry { line, clues: Err(ref cause), .. })) => {
                Err(Error::new(format!("{}, line {line}: {cause}", self.name)))
            }
            (_, Some(second)) => Err(Error::new(format!(
                "{} holds more than one puzzle: another begins on line {}",
                self.name, second.line
            ))
            .with_help("`csp batch` solves them all")),
            _ => Ok(entry),
        }
    }

    /// Takes in one line. False at the end of the file.
    fn advance(&mut self) -> std::io::Result<bool> {
        let line = self.lines.next()?;
        match (&mut self.puzzles, line) {
            (Puzzles::Numbers(grids), Some((number, line))) => grids.add(number, line),
            (Puzzles::Numbers(grids), None) => grids.end_grid(),
            (Puzzles::Texts(literals), Some((number, line))) => literals.add(number, line),
            (Puzzles::Texts(literals), None) => literals.end_grid(),
        }
        Ok(line.is_some())
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Result<Entry>> {
        while self.puzzles.ready().is_empty() {
            match self.advance() {
                Ok(true) => {}
                Ok(false) => break,
                Err(cause) => return Some(Err(Error::unreadable(&self.name, &cause))),
            }
        }
        self.puzzles.ready().pop_front().map(Ok)
    }
}
