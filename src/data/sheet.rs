//! The rows and fields of a CSV or TSV file.

use std::sync::Arc;

use csv::StringRecord;

use super::field::{Field, unfit};
use super::remarks::Remarks;
use crate::diagnostic::{Error, Result, Source, Span, limit, text};
use crate::model::{Row, Value};

/// Where two would do, the earlier is taken: text holds commas more often than tabs.
pub(super) const DELIMITERS: [u8; 3] = *b"\t;,";
/// The delimiter is told from this many rows.
const ROWS_SAMPLED: usize = 100;

pub(super) struct Sheet {
    pub source: Arc<Source>,
    delimiter: u8,
    /// All but the lines that are wholly empty.
    pub lines: Vec<Line>,
    /// The fields of all lines.
    fields: StringRecord,
}

pub(super) struct Line {
    /// Counted from 1, as a spreadsheet does.
    pub number: usize,
    pub width: usize,
    first_field: usize,
    bytes: (usize, usize),
}

/// A line, and a column from 0.
pub(super) type Cell<'a> = (&'a Line, usize);

impl Sheet {
    /// With the delimiter that cuts the most rows into the same number of fields.
    pub fn new(source: &Arc<Source>) -> Result<Sheet> {
        let regularity = |&delimiter: &u8| {
            let widths = reader(&source.text, delimiter).into_records().take(ROWS_SAMPLED).flatten();
            let mut widths: Vec<usize> = widths.map(|record| record.len()).filter(|&width| width > 1).collect();
            widths.sort_unstable();
            widths.chunk_by(usize::eq).map(<[usize]>::len).max()
        };
        let delimiter = DELIMITERS.into_iter().rev().max_by_key(regularity).unwrap_or(b',');
        Sheet::delimited(source, delimiter, usize::MAX)
    }

    /// The first rows alone, to look for a header in.
    pub fn sample(source: &Arc<Source>, delimiter: u8) -> Result<Sheet> {
        Sheet::delimited(source, delimiter, ROWS_SAMPLED)
    }

    pub fn delimited(source: &Arc<Source>, delimiter: u8, most_rows: usize) -> Result<Sheet> {
        let mut sheet = Sheet { source: Arc::clone(source), delimiter, lines: Vec::new(), fields: StringRecord::new() };
        let (mut reader, mut record) = (reader(&source.text, delimiter), StringRecord::new());
        let (mut number, mut end) = (0, 0);
        let unreadable = |cause| Error::new(format!("cannot read {}: {cause}", source.name));
        while sheet.lines.len() < most_rows && reader.read_record(&mut record).map_err(unreadable)? {
            let empty_lines = source.text[end..].bytes().take_while(|&byte| byte == b'\n').count();
            let start = end + empty_lines;
            end = usize::try_from(reader.position().byte()).expect("a place in the text");
            number += empty_lines + 1;
            let line = Line { number, width: record.len(), first_field: sheet.fields.len(), bytes: (start, end) };
            record.iter().for_each(|field| sheet.fields.push_field(field.trim()));
            if sheet.fields.len() > limit::LIST_LENGTH {
                let message = format!("{} has more fields than the limit of {}", source.name, limit::LIST_LENGTH);
                return Err(Error::new(message));
            }
            sheet.check_quotes(&line)?;
            // Excel may name the delimiter on a line of its own, and pasted text may keep its fence.
            if !(source.text[start..].starts_with("```") || start == 0 && source.text.starts_with("sep=")) {
                sheet.lines.push(line);
            }
        }
        Ok(sheet)
    }

    /// A quote that is left open would swallow the rows after it.
    fn check_quotes(&self, line: &Line) -> Result<()> {
        if !self.source.text[line.bytes.0..line.bytes.1].contains('"') {
            return Ok(());
        }
        let is_open = |span: &Span| {
            let inside = span.text().trim_end().strip_prefix('"');
            inside.is_some_and(|inside| !inside.ends_with('"') && (inside.contains('\n') || !inside.contains('"')))
        };
        match self.spans(line).iter().position(is_open) {
            Some(column) => Err(self.error((line, column), "this quote is never closed")),
            None => Ok(()),
        }
    }

    /// Empty past the end of the line.
    pub fn text(&self, (line, column): Cell<'_>) -> &str {
        if column < line.width { &self.fields[line.first_field + column] } else { "" }
    }

    pub fn field(&self, cell: Cell<'_>) -> Field<'_> {
        Field::of(self.text(cell))
    }

    /// The columns in which a line has something.
    pub fn filled<'a>(&'a self, line: &'a Line) -> impl DoubleEndedIterator<Item = usize> + 'a {
        (0..line.width).filter(move |&column| !self.text((line, column)).is_empty())
    }

    pub fn filled_lines(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| self.filled(line).next().is_some())
    }

    pub fn row(&self, line: &Line) -> Row {
        let written = self.source.text[line.bytes.0..line.bytes.1].trim_end_matches('\n');
        Row { span: self.source.span(line.bytes.0, line.bytes.0 + written.len()), number: line.number }
    }

    /// Where each field of a line is written.
    pub fn spans(&self, line: &Line) -> Vec<Span> {
        let (row, mut spans) = (self.row(line).span, Vec::new());
        let (written, mut start, mut quoted) = (row.text().as_bytes(), 0, false);
        for (place, &byte) in written.iter().enumerate() {
            quoted ^= byte == b'"' && written[start] == b'"';
            if byte == self.delimiter && !quoted {
                spans.push(row.part(start, place));
                start = place + 1;
            }
        }
        spans.push(row.part(start, written.len()));
        spans
    }

    fn span(&self, (line, column): Cell<'_>) -> Span {
        self.spans(line).into_iter().nth(column).unwrap_or_else(|| self.row(line).span)
    }

    fn place(&self, (line, column): Cell<'_>, heading: Option<&str>) -> String {
        let column = heading.map_or_else(|| (column + 1).to_string(), |heading| format!("`{heading}`"));
        format!("{}, column {column}", self.row(line))
    }

    pub fn error(&self, cell: Cell<'_>, message: &str) -> Error {
        Error::new(format!("{}: {message}", self.place(cell, None))).at(&self.span(cell))
    }

    pub fn row_error(&self, line: &Line, message: &str) -> Error {
        let row = self.row(line);
        Error::new(format!("{row}: {message}")).at(&row.span)
    }

    /// A row of totals is read like any other, which is seldom what is meant.
    pub fn note_totals(&self, remarks: &mut Remarks) {
        let Some(last) = self.filled_lines().last() else { return };
        let label = self.filled(last).next().map(|column| self.text((last, column)).to_lowercase());
        if label.is_some_and(|label| ["total", "totals", "sum"].contains(&label.trim_end_matches(':'))) {
            remarks.warnings.push(self.row_error(last, "this row is read as data").with_help("remove a row of totals"));
        }
    }

    pub fn holds_nothing(&self) -> Error {
        Error::new(format!("{} holds no data", text::printable(&self.source.name)))
    }

    /// The values of cells that hold one kind of thing. Among text, `1.5` is text too.
    pub fn values<'a>(
        &self,
        cells: impl Iterator<Item = Cell<'a>> + Clone,
        heading: Option<&str>,
        remarks: &mut Remarks,
    ) -> Result<Vec<Value>> {
        let fields: Vec<Field<'_>> = cells.clone().map(|cell| self.field(cell)).collect();
        let texts = fields.iter().filter(|field| field.is_text()).count();
        let wholes = fields.iter().filter(|field| matches!(field, Field::Whole(_))).count();
        let value = |(cell, field): (Cell<'a>, Field<'_>)| match field {
            Field::Unfit(numeral) if texts <= wholes => {
                Err(unfit(numeral, &self.place(cell, heading)).at(&self.span(cell)))
            }
            Field::Text(_) if texts <= wholes || !self.text(cell).contains(char::is_alphabetic) => {
                let value = field.value();
                remarks.note_stray(&value, || (self.span(cell), self.place(cell, heading)));
                Ok(value)
            }
            _ => Ok(field.value()),
        };
        cells.zip(fields).map(value).collect()
    }
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}
