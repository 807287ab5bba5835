//! A genre's link format: a line such as `# puzz.link: heyawake; rooms = borders; clues[rooms] = hex`.
//!
//! `docs/links.md` describes its clauses.

use super::board::Board;
use super::cursor::{Cursor, Size, unread_rule};
use super::field::Field;
use super::parameters::Parameters;
use super::sheet::Sheet;
use crate::diagnostic::{Error, Result, text};
use crate::lang::Genre;
use crate::model::Value;

#[derive(Default)]
pub(super) struct Format<'a> {
    /// What the site calls the genre. The first is written.
    pub names: Vec<&'a str>,
    fields: Vec<Field<'a>>,
    /// Parameters that have the same value in every link.
    pub settings: Vec<(&'a str, Value)>,
    /// Parameters for rules that setters keep without stating them. They are false in a link.
    pub unstated: Vec<&'a str>,
    needed_flags: Vec<&'a str>,
    ignored_flags: Vec<&'a str>,
    /// The name of the rule behind a flag, or behind `rest`: data after the last field.
    refusals: Vec<(&'a str, &'a str)>,
    /// The board has this many more rows and columns than the link states.
    margin: (usize, usize),
}

/// A flag is a letter, perhaps with a number. A letter alone matches it with any number.
fn matches(pattern: &str, flag: &str) -> bool {
    pattern == flag || pattern.len() == 1 && flag.starts_with(pattern)
}

/// The text of each format for a site.
fn lines<'a>(site: &str, source: &'a str) -> Vec<&'a str> {
    source.split(&format!("\n# {site}: ")).skip(1).map(entry).collect()
}

/// The first line, and those that continue it after a semicolon.
fn entry(text: &str) -> &str {
    let mut line_ends = text.match_indices('\n').map(|(end, _)| &text[..end]);
    line_ends.find(|entry| !entry.ends_with(';')).unwrap_or(text)
}

fn names(line: &str) -> impl Iterator<Item = &str> {
    line.split(';').next().unwrap_or_default().split_whitespace()
}

impl Format<'static> {
    /// The names by which a site knows a genre.
    pub fn names_of(genre: Genre, site: &str) -> impl Iterator<Item = &'static str> + use<> {
        lines(site, genre.source()).into_iter().flat_map(names)
    }

    /// The same for all bundled genres.
    pub fn known_names(site: &'static str) -> impl Iterator<Item = &'static str> {
        Genre::all().flat_map(move |genre| Format::names_of(genre, site))
    }

    /// Reads the data of a link, by the format that has its name and needs the most of its flags.
    pub fn read_link(site: &'static str, name: &str, flags: &[&str], size: Size, data: &str) -> Result<Sheet> {
        let (mut fitting, finder) = (Vec::new(), memchr::memmem::Finder::new(name));
        for genre in Genre::all().filter(|genre| finder.find(genre.source().as_bytes()).is_some()) {
            for line in lines(site, genre.source()).into_iter().filter(|line| names(line).any(|known| known == name)) {
                fitting.push((genre, Format::parse(line)?));
            }
        }
        fitting.retain(|(_, format)| format.needed_flags.iter().all(|needed| flags.contains(needed)));
        let (genre, format) = fitting.iter().max_by_key(|(_, format)| format.needed_flags.len()).ok_or_else(|| {
            Error::new(format!("no bundled genre has the rules of `{}` from {site}", text::abridged(name, 40)))
                .with_any_help(text::suggestion(name, Format::known_names(site)))
        })?;
        flags.iter().try_for_each(|flag| format.admit(flag))?;
        Ok(Sheet::new(genre.name(), format.read(size, data)?))
    }
}

impl<'a> Format<'a> {
    /// The formats for one site in a genre's source.
    pub fn all_in(site: &str, source: &'a str) -> Result<Vec<Format<'a>>> {
        lines(site, source).into_iter().map(Format::parse).collect()
    }

    fn parse(line: &'a str) -> Result<Format<'a>> {
        let mut format = Format { names: names(line).collect(), ..Format::default() };
        let fault = |clause: &str| Error::new(format!("`{clause}` is no part of a link's format"));
        for clause in line.split(';').skip(1).map(|clause| clause.trim_start_matches(['\n', '#']).trim()) {
            format.add(clause).ok_or_else(|| fault(clause))?;
        }
        if format.names.is_empty() { Err(fault(line)) } else { Ok(format) }
    }

    fn add(&mut self, clause: &'a str) -> Option<()> {
        match clause.split_once(' ')? {
            ("need", flags) => self.needed_flags.extend(flags.split_whitespace()),
            ("ignore", flags) => self.ignored_flags.extend(flags.split_whitespace()),
            ("unstated", parameters) => self.unstated.extend(parameters.split_whitespace()),
            ("margin", sizes) => {
                let (rows, columns) = sizes.split_once(' ')?;
                self.margin = (rows.parse::<u8>().ok()?.into(), columns.parse::<u8>().ok()?.into());
            }
            ("set", setting) => {
                let (name, value) = setting.split_once(" = ")?;
                self.settings
                    .push((name, value.parse().map(Value::Boolean).or_else(|_| Value::from_cell(value)).ok()?));
            }
            ("refuse", refusal) => match refusal.split_once(": ")? {
                (what, rule) if what.starts_with("code ") => {
                    let codes = what.split(' ').skip(1).map(|code| Some((Value::from_cell(code).ok()?, rule)));
                    self.fields.last_mut()?.refusals.extend(codes.collect::<Option<Vec<_>>>()?);
                }
                refusal => self.refusals.push(refusal),
            },
            _ => {
                self.fields.push(clause.split_once(" = ").and_then(|(targets, coding)| Field::parse(targets, coding))?)
            }
        }
        Some(())
    }

    fn admit(&self, flag: &str) -> Result<()> {
        if self.needed_flags.iter().chain(&self.ignored_flags).any(|known| matches(known, flag)) {
            return Ok(());
        }
        Err(match self.refusals.iter().find(|(known, _)| matches(known, flag)) {
            Some((_, rule)) => unread_rule(rule),
            None => unread_rule(&format!("the option `{}`", text::abridged(flag, 20))),
        })
    }

    fn read(&self, stated: Size, data: &str) -> Result<Vec<(&'a str, Value)>> {
        let size = Size::new(stated.height + self.margin.0, stated.width + self.margin.1)?;
        let (mut cursor, mut board, mut settings) = (Cursor::new(data), Board::new(size, None), Vec::new());
        for (place, field) in self.fields.iter().enumerate() {
            settings.extend(field.read(&mut cursor, &board)?);
            if place == 0 {
                board = Board::new(size, Some(&settings[0].1));
            }
            cursor.skip(',');
        }
        match self.refusals.iter().find(|(what, _)| *what == "rest") {
            // Bits that are all 0 mark nothing.
            Some(_) if cursor.rest().trim_matches('0').is_empty() => {}
            Some((_, rule)) => return Err(unread_rule(rule)),
            None => cursor.finish()?,
        }
        settings.extend(self.settings.iter().cloned());
        settings.extend(self.unstated.iter().map(|name| (*name, Value::Boolean(false))));
        Ok(settings)
    }

    /// The size of the board, and the data.
    pub fn write(&self, parameters: &Parameters<'_>) -> Result<(Size, String)> {
        let mut sides = (0, 0);
        self.fields.iter().try_for_each(|field| field.measure(parameters, &mut sides))?;
        let size = Size::new(sides.0, sides.1)?;
        let map = self.fields.first().and_then(|field| parameters.get(field.parameter()));
        let board = Board::new(size, map);
        Ok((size, self.fields.iter().map(|field| field.write(parameters, &board)).collect::<Result<_>>()?))
    }
}
