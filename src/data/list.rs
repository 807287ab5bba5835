//! A spreadsheet as a list: one row or one column.

use super::field::Field;
use super::remarks::Remarks;
use super::shape::same_heading;
use super::sheet::{Cell, Line, Sheet};
use crate::diagnostic::Result;
use crate::model::Value;

/// `name` is the parameter's.
pub(super) fn read_list(sheet: &Sheet, name: &str, remarks: &mut Remarks) -> Result<Value> {
    let cells = list_cells(sheet, name)?;
    let first = cells.first().map(|(line, column)| (line.number, *column));
    let filled = sheet.filled_lines().flat_map(|line| sheet.filled(line).map(move |column| (line, column)));
    if let Some(heading) = filled.take_while(|(line, column)| Some((line.number, *column)) < first).last()
        && sheet.field(heading).is_text()
        && may_be_entry(sheet.text(heading))
        && cells.iter().all(|&(line, column)| line.number == heading.0.number || column == heading.1)
        && !is_named(sheet.text(heading), name)
    {
        let warning = sheet.error(heading, "this is taken for a heading, not for the first entry");
        remarks.warnings.push(warning.with_help("to be sure of that, head the list with the parameter's name"));
    }
    Ok(Value::list(sheet.values(cells.into_iter(), None, remarks)?))
}

pub(super) fn list_cells<'a>(sheet: &'a Sheet, name: &str) -> Result<Vec<Cell<'a>>> {
    let lines: Vec<&Line> = sheet.filled_lines().collect();
    if let Some(cells) = under_own_name(sheet, &lines, name) {
        return Ok(cells);
    }
    let mut cells: Vec<Cell<'_>> = match below_titles(sheet, &lines) {
        [] => return Err(sheet.holds_nothing()),
        [line] => row(sheet, line),
        [heading, line] if is_words(sheet, heading) && !is_words(sheet, line) => return Ok(row(sheet, line)),
        lines => {
            let (words, rest) = lines.split_at(lines.iter().take_while(|line| is_words(sheet, line)).count());
            if !words.is_empty() && words.len() <= rest.len() && !has_text(sheet, rest) {
                return column(sheet, rest);
            }
            column(sheet, lines)?
        }
    };
    if begins_with_heading(sheet, &cells, name) {
        cells.remove(0);
    }
    Ok(cells)
}

/// Text is a heading if it is the parameter's name, or if it stands before numbers.
fn begins_with_heading(sheet: &Sheet, cells: &[Cell<'_>], name: &str) -> bool {
    let is_text = |&cell: &Cell<'_>| sheet.field(cell).is_text();
    let [first, rest @ ..] = cells else { return false };
    let texts = rest.iter().filter(|cell| is_text(cell)).count();
    is_named(sheet.text(*first), name) || is_text(first) && texts * 2 < rest.len()
}

/// The column that is headed with the parameter's name, whatever stands above it and beside it.
fn under_own_name<'a>(sheet: &'a Sheet, lines: &[&'a Line], name: &str) -> Option<Vec<Cell<'a>>> {
    let headings = lines.iter().take_while(|line| is_words(sheet, line)).enumerate();
    let mut cells = headings.flat_map(|(place, &line)| sheet.filled(line).map(move |column| (place, (line, column))));
    let (place, (heading, column)) = cells.find(|(_, cell)| is_named(sheet.text(*cell), name))?;
    let below = &lines[place + 1..];
    let is_over_a_row = matches!(below, [line] if sheet.filled(line).count() > sheet.filled(heading).count());
    if below.is_empty() || is_over_a_row {
        return None;
    }
    Some(below.iter().map(|&line| (line, column)).collect())
}

/// Words above numbers are titles if an empty row sets them apart.
fn below_titles<'a, 'b>(sheet: &Sheet, lines: &'b [&'a Line]) -> &'b [&'a Line] {
    let words = lines.iter().take_while(|line| is_words(sheet, line)).count();
    let follows_a_gap = |&place: &usize| place < lines.len() && lines[place].number > lines[place - 1].number + 1;
    match (1..=words).rfind(follows_a_gap) {
        Some(place) if words < lines.len() => &lines[place..],
        _ => lines,
    }
}

/// Whether text looks like what stands in for a number, such as `n/a`, `#DIV/0!` or `about 4`.
fn may_be_entry(text: &str) -> bool {
    text.contains(|character: char| character.is_numeric())
        || text.starts_with('#')
        || ["n/a", "na", "nan", "inf", "null", "none", "tbd", "?", "-"].contains(&text.to_lowercase().as_str())
}

fn is_named(heading: &str, name: &str) -> bool {
    !name.is_empty() && (same_heading(heading, name) || same_heading(&format!("{heading}s"), name))
}

fn is_words(sheet: &Sheet, line: &Line) -> bool {
    sheet.filled(line).all(|column| matches!(sheet.field((line, column)), Field::Text(_)))
}

fn has_text(sheet: &Sheet, lines: &[&Line]) -> bool {
    lines.iter().any(|&line| sheet.filled(line).any(|column| sheet.field((line, column)).is_text()))
}

/// Empty fields at the end are padding.
fn row<'a>(sheet: &Sheet, line: &'a Line) -> Vec<Cell<'a>> {
    let length = sheet.filled(line).next_back().map_or(0, |last| last + 1);
    (0..length).map(|column| (line, column)).collect()
}

fn column<'a>(sheet: &Sheet, lines: &[&'a Line]) -> Result<Vec<Cell<'a>>> {
    let column = lines.first().and_then(|line| sheet.filled(line).next()).unwrap_or(0);
    let cell = |&line: &&'a Line| match sheet.filled(line).find(|&other| other != column) {
        Some(other) => Err(sheet
            .error((line, other), "a list is one row or one column, but this is a second column")
            .with_help("head the right column with the parameter's name, or declare a `grid` or a `table(…)`")),
        None => Ok((line, column)),
    };
    lines.iter().map(cell).collect()
}
