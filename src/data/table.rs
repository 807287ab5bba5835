//! A spreadsheet as a list of records.

use std::sync::Arc;

use super::remarks::Remarks;
use super::shape::same_heading;
use super::sheet::{DELIMITERS, Line, Sheet};
use crate::diagnostic::{Error, Result, Source, text};
use crate::model::{Record, Value};

/// The header is the first row that has all the columns; what stands above it is a title.
pub(super) fn read_table(source: &Arc<Source>, columns: &Arc<[String]>, remarks: &mut Remarks) -> Result<Value> {
    let sheet = sheet_with_header(source, columns)?;
    let header = header(&sheet, columns)?;
    let lines: Vec<&Line> = sheet.filled_lines().filter(|line| line.number > header.number).collect();
    if let Some(line) = lines.iter().find(|line| sheet.filled(line).next_back() >= Some(header.width)) {
        let message = format!("this row has {} fields, but the header has {}", line.width, header.width);
        return Err(sheet.row_error(line, &message).with_help("a field that holds the separator goes in quotes"));
    }
    sheet.note_totals(remarks);
    let mut fields = Vec::new();
    for name in columns.iter() {
        let [column] = headed(&sheet, header, name).collect::<Vec<_>>()[..] else {
            return Err(sheet.row_error(header, &format!("more than one column is headed `{name}`")));
        };
        fields.push(sheet.values(lines.iter().map(|&line| (line, column)), Some(name), remarks)?.into_iter());
    }
    let record = |line: &&Line| {
        let values = fields.iter_mut().filter_map(Iterator::next).collect();
        Record::new(Arc::clone(columns), values, Some(sheet.row(line))).into()
    };
    Ok(Value::list(lines.iter().map(record)))
}

/// With the delimiter that shows the header, or else the likeliest one.
fn sheet_with_header(source: &Arc<Source>, columns: &[String]) -> Result<Sheet> {
    for delimiter in DELIMITERS {
        if Sheet::sample(source, delimiter).is_ok_and(|sample| header(&sample, columns).is_ok()) {
            return Sheet::delimited(source, delimiter, usize::MAX);
        }
    }
    Sheet::new(source)
}

fn headed<'a>(sheet: &'a Sheet, line: &'a Line, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    sheet.filled(line).filter(move |&column| same_heading(sheet.text((line, column)), name))
}

fn header<'a>(sheet: &'a Sheet, columns: &[String]) -> Result<&'a Line> {
    let mut closest: Option<(&Line, Vec<&String>)> = None;
    for line in sheet.filled_lines() {
        let missing: Vec<&String> = columns.iter().filter(|name| headed(sheet, line, name).next().is_none()).collect();
        if missing.is_empty() {
            return Ok(line);
        }
        if closest.as_ref().is_none_or(|(_, fewest)| missing.len() < fewest.len()) {
            closest = Some((line, missing));
        }
    }
    let (line, missing) = closest.ok_or_else(|| sheet.holds_nothing())?;
    Err(missing_columns(sheet, line, &missing, columns))
}

fn missing_columns(sheet: &Sheet, line: &Line, missing: &[&String], columns: &[String]) -> Error {
    let quoted: Vec<String> = missing.iter().map(|name| format!("`{name}`")).collect();
    let noun = if missing.len() == 1 { "column" } else { "columns" };
    sheet
        .row_error(line, &format!("the header lacks the {noun} {}", text::listed(&quoted)))
        .with_help(format!("one row must name the columns {}, in any order", text::listed(columns)))
}
