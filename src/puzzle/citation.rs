//! Rules and clues as reports name them.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::diagnostic::{Span, text};
use crate::model::{Constant, Model, ValueSet};

/// A longer line of source is cut short.
const LONGEST_QUOTATION: usize = 70;

/// A rule or a clue, and where it was written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Citation {
    /// Which of the two it is.
    pub kind: CitationKind,
    /// A rule's name or else its source; a clue in words, as `cell[1,2] = 5`.
    pub text: String,
    /// The file in which it stands.
    pub file: Option<String>,
    /// Its line there, counted from 1.
    pub line: Option<usize>,
    /// The parameter that a clue comes from.
    #[serde(rename = "param", skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    /// The clue's indices in that parameter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Vec<Constant>>,
    /// The rows of data that a rule was made from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<DataRow>,
    #[serde(skip)]
    pub(super) span: Option<Span>,
}

/// What a [`Citation`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CitationKind {
    /// A constraint, a wish, or a `rule` block of them.
    Rule,
    /// An entry of a `given`.
    Clue,
}

/// A row of a data file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DataRow {
    /// The file's name.
    pub file: String,
    /// The row's number, as a spreadsheet counts.
    pub row: usize,
}

impl fmt::Display for DataRow {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}, row {}", self.file, self.row)
    }
}

impl DataRow {
    /// Such as ` (staff.csv, rows 2–5, 9)`, or nothing for no rows.
    pub(super) fn in_brackets<'a>(rows: impl IntoIterator<Item = &'a DataRow>) -> String {
        let mut files: BTreeMap<&str, Vec<i64>> = BTreeMap::new();
        rows.into_iter().for_each(|own| files.entry(&own.file).or_default().push(own.row as i64));
        let run =
            |&(first, last): &(i64, i64)| if first == last { first.to_string() } else { format!("{first}–{last}") };
        let file = |(name, rows): (&str, Vec<i64>)| {
            let rows = ValueSet::from_iter(rows);
            let runs: Vec<String> = rows.ranges().iter().map(run).collect();
            format!("{name}, row{} {}", if rows.size() == 1 { "" } else { "s" }, runs.join(", "))
        };
        let files: Vec<String> = files.into_iter().map(file).collect();
        if files.is_empty() { String::new() } else { format!(" ({})", files.join("; ")) }
    }
}

impl Citation {
    fn new(kind: CitationKind, text: String, span: Option<&Span>) -> Citation {
        let (file, line) = span.map(|span| (span.source.name.clone(), span.line())).unzip();
        Citation { kind, text, file, line, parameter: None, at: None, rows: Vec::new(), span: span.cloned() }
    }

    pub(super) fn rule(model: &Model, rule: usize) -> Citation {
        let rule = &model.rules[rule];
        let rows = rule.rows.iter().map(|row| DataRow { file: row.span.source.name.clone(), row: row.number });
        Citation { rows: rows.collect(), ..Citation::new(CitationKind::Rule, rule.text(), rule.span.as_ref()) }
    }

    pub(super) fn clue(model: &Model, clue: usize) -> Citation {
        let mut citation = Citation::new(CitationKind::Clue, model.describe_clue(clue), Some(&model.clues[clue].span));
        if let Some((parameter, indices)) = model.origin_of(&model.clues[clue]) {
            citation.parameter = Some(parameter.to_owned());
            citation.at = Some(indices.iter().map(Constant::of).collect());
        }
        citation
    }

    /// Such as `rules.csp:3 │ x < y`.
    pub(super) fn quotation(&self) -> String {
        let Some(span) = &self.span else { return String::new() };
        let start = span.source.text[..span.start as usize].rfind('\n').map_or(0, |end| end + 1);
        let written = span.source.text[start..].lines().next().unwrap_or("").trim();
        format!("{}:{} │ {}", span.source.name, span.line(), text::abridged(written, LONGEST_QUOTATION))
    }

    /// Its text, with its rows of data in brackets.
    pub(super) fn words(&self) -> String {
        self.text.clone() + &DataRow::in_brackets(&self.rows)
    }
}
