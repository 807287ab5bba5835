//! Reads a regular expression over numbers into its position automaton, by Glushkov's construction
//! ("The abstract theory of automata", 1961): a state for each value written, and no empty moves.

use super::nfa::{Automaton, MOST_STATES};
use crate::diagnostic::{Error, Result, limit};
use crate::model::ValueSet;

/// A part of a pattern: the states that it can begin and end in, and whether it can be empty.
#[derive(Default)]
struct Fragment {
    first: Vec<usize>,
    last: Vec<usize>,
    solid: bool,
}

struct Reader<'a> {
    rest: &'a str,
    /// The names of an enum, which stand for 1 and up.
    names: &'a [String],
    automaton: Automaton,
    steps: usize,
}

pub(super) fn compile(text: &str, names: &[String]) -> Result<Automaton> {
    let mut reader = Reader { rest: text, names, automaton: Automaton::new(), steps: 0 };
    let pattern = reader.alternatives(0)?;
    if reader.peek().is_some() {
        return Err(reader.unexpected("a value"));
    }
    let whole = reader.sequence_of(Fragment { first: vec![0], last: vec![0], solid: true }, pattern);
    Ok(Automaton { accepting: whole.last, ..reader.automaton })
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn take(&mut self, symbol: char) -> bool {
        let found = self.peek() == Some(symbol);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn expect(&mut self, symbol: char) -> Result<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn unexpected(&mut self, expected: &str) -> Error {
        let found = self
            .peek()
            .map_or("its end".to_owned(), |_| format!("`{}`", crate::diagnostic::text::abridged(self.rest, 12)));
        Error::new(format!("expected {expected} in the pattern, at {found}")).with_help(
            "a pattern has values apart by spaces, `.`, `[1 2]`, `[^1]`, `( )`, `|`, `*`, `+`, `?` and `{2,5}`",
        )
    }

    fn value(&mut self) -> Result<i64> {
        let sign = usize::from(self.peek() == Some('-'));
        let length = self.rest[sign..].find(|next: char| !next.is_alphanumeric() && next != '_');
        let (word, rest) = self.rest.split_at(length.map_or(self.rest.len(), |length| sign + length));
        let named = || self.names.iter().position(|name| name == word).map(|place| place as i64 + 1);
        let value = word.parse().ok().or_else(named).or_else(|| word.parse::<bool>().ok().map(i64::from));
        let value = value.ok_or_else(|| self.unexpected("a value"))?;
        self.rest = rest;
        Ok(value)
    }

    fn alternatives(&mut self, depth: usize) -> Result<Fragment> {
        let mut all = Fragment { solid: true, ..Fragment::default() };
        loop {
            let mut sequence = Fragment::default();
            while !matches!(self.peek(), None | Some('|' | ')')) {
                let next = self.repetition(depth)?;
                sequence = self.sequence_of(sequence, next);
            }
            all.first.extend(sequence.first);
            all.last.extend(sequence.last);
            all.solid &= sequence.solid;
            if !self.take('|') {
                return Ok(all);
            }
        }
    }

    fn sequence_of(&mut self, mut before: Fragment, mut after: Fragment) -> Fragment {
        self.automaton.links.push((before.last.clone(), after.first.clone()));
        if !before.solid {
            before.first.extend(after.first);
        }
        if !after.solid {
            after.last.extend(before.last);
        }
        Fragment { first: before.first, last: after.last, solid: before.solid || after.solid }
    }

    /// Each further copy of a repeated item needs states of its own, so the item is read again.
    fn repetition(&mut self, depth: usize) -> Result<Fragment> {
        let start = self.rest;
        let mut item = Some(self.item(depth)?);
        let (least, most) = self.counts()?;
        let end = self.rest;
        let copies = most.unwrap_or(least.max(1));
        let mut whole = Fragment::default();
        for copy in 1..=copies {
            self.rest = start;
            let mut next = item.take().map_or_else(|| self.item(depth), Ok)?;
            next.solid &= copy <= least;
            if most.is_none() && copy == copies {
                self.automaton.links.push((next.last.clone(), next.first.clone()));
            }
            whole = self.sequence_of(whole, next);
        }
        self.rest = end;
        Ok(whole)
    }

    fn counts(&mut self) -> Result<(i64, Option<i64>)> {
        for (symbol, counts) in [('*', (0, None)), ('+', (1, None)), ('?', (0, Some(1)))] {
            if self.take(symbol) {
                return Ok(counts);
            }
        }
        if !self.take('{') {
            return Ok((1, Some(1)));
        }
        let least = self.value()?;
        let most = match self.take(',') {
            false => Some(least),
            true if self.peek() == Some('}') => None,
            true => Some(self.value()?),
        };
        if least < 0 || most.is_some_and(|most| most < least) {
            return Err(Error::new("the counts of a repetition must rise from 0 or more"));
        }
        self.expect('}').and(Ok((least, most)))
    }

    fn item(&mut self, depth: usize) -> Result<Fragment> {
        self.steps += 1;
        if depth > limit::NESTING || self.steps > 4 * MOST_STATES {
            return Err(Error::new(format!("this pattern is longer than the limit of {} entries", MOST_STATES)));
        }
        if self.take('(') {
            let inner = self.alternatives(depth + 1)?;
            return self.expect(')').and(Ok(inner));
        }
        let reads = if self.take('.') {
            ValueSet::default().complement()
        } else if self.take('[') {
            let negated = self.take('^');
            let mut values = Vec::new();
            while !self.take(']') {
                values.push(self.value()?);
            }
            let listed: ValueSet = values.into_iter().collect();
            if negated { listed.complement() } else { listed }
        } else {
            ValueSet::only(self.value()?)
        };
        let state = self.automaton.add_state(reads)?;
        Ok(Fragment { first: vec![state], last: vec![state], solid: true })
    }
}
