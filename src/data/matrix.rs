//! A spreadsheet as a grid, perhaps with names along its top and its left.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::field::Field;
use super::remarks::Remarks;
use super::sheet::{Cell, Line, Sheet};
use crate::diagnostic::{Result, Source, text};
use crate::model::{Array, Axis, Value, checked_length};

/// What to make of names along the sides.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Names {
    Indices,
    LeftOut,
    /// Any text may be a cell.
    NotSought,
}

/// A rectangle of a sheet.
struct Area<'a> {
    sheet: &'a Sheet,
    lines: Vec<&'a Line>,
    columns: std::ops::Range<usize>,
}

pub(super) fn read_matrix(sheet: &Sheet, names: Names, remarks: &mut Remarks) -> Result<Array> {
    let whole = Area::whole(sheet)?;
    if names == Names::NotSought {
        return whole.rectangular()?.grid(remarks);
    }
    let area = whole.below_titles();
    let packed = area.packed();
    let (has_header, has_row_names) = packed.sides(remarks);
    if !has_header && !has_row_names {
        // Empty rows and columns are padding, unless blanks are part of the data.
        let is_full = packed.cells().all(|cell| !sheet.text(cell).is_empty());
        return if is_full { packed } else { area.rectangular()? }.grid(remarks);
    }
    let (header, first) = (packed.lines[0], packed.columns.start);
    let body = Area {
        lines: packed.lines[usize::from(has_header)..].to_vec(),
        columns: first + usize::from(has_row_names)..packed.columns.end,
        sheet,
    };
    let mut grid = body.grid(remarks)?;
    if names == Names::Indices {
        if has_row_names {
            grid.axes[0] = axis(sheet, body.lines.iter().map(|&line| (line, first)).collect())?;
        }
        if has_header {
            grid.axes[1] = axis(sheet, body.columns.map(|column| (header, column)).collect())?;
        }
    }
    Ok(with_columns_in_the_rows_order(grid))
}

/// The rows of a sheet, each up to its last entry.
pub(super) fn read_ragged(sheet: &Sheet, remarks: &mut Remarks) -> Result<Value> {
    let row = |line| {
        let length = sheet.filled(line).next_back().map_or(0, |last| last + 1);
        sheet.values((0..length).map(|column| (line, column)), None, remarks).map(Value::list)
    };
    sheet.lines.iter().map(row).collect::<Result<Vec<_>>>().map(Value::list)
}

/// The cells of a text whose lines all have the same number of fields, each at most a word.
pub(crate) fn read_cells(source: &Arc<Source>) -> Option<Array> {
    let sheet = Sheet::new(source).ok()?;
    let area = Area::whole(&sheet).ok()?.rectangular().ok()?;
    if area.columns.len() < 2 || area.cells().any(|cell| sheet.text(cell).contains(char::is_whitespace)) {
        return None;
    }
    let items = area.cells().map(|cell| sheet.field(cell).value()).collect();
    Some(Array::grid(area.lines.len(), area.columns.len(), items))
}

impl<'a> Area<'a> {
    fn whole(sheet: &'a Sheet) -> Result<Area<'a>> {
        let width = sheet.lines.iter().map(|line| line.width).max().ok_or_else(|| sheet.holds_nothing())?;
        checked_length([sheet.lines.len(), width])?;
        Ok(Area { sheet, lines: sheet.lines.iter().collect(), columns: 0..width })
    }

    fn cells(&self) -> impl Iterator<Item = Cell<'a>> + Clone {
        self.lines.iter().flat_map(|&line| self.columns.clone().map(move |column| (line, column)))
    }

    fn is_empty(&self, line: &Line) -> bool {
        self.sheet.filled(line).next().is_none()
    }

    /// Without empty rows, and without empty columns at the sides.
    fn packed(&self) -> Area<'a> {
        let lines: Vec<&Line> = self.lines.iter().copied().filter(|line| !self.is_empty(line)).collect();
        let start = lines.iter().filter_map(|line| self.sheet.filled(line).next()).min().unwrap_or(0);
        let end = lines.iter().filter_map(|line| self.sheet.filled(line).next_back()).max().map_or(0, |last| last + 1);
        Area { sheet: self.sheet, lines, columns: start..end }
    }

    /// A lone text at the top is a title if it has fewer fields than a row, or if an empty row or a
    /// header follows. Otherwise it may be a row, and stays.
    fn below_titles(self) -> Area<'a> {
        let sheet = self.sheet;
        let is_title = |line: &Line| {
            let mut filled = sheet.filled(line);
            match (filled.next(), filled.next()) {
                (Some(only), None) => sheet.field((line, only)).is_text(),
                (Some(_), _) => line.width < self.columns.len() && self.is_words(line) && line.width <= 2,
                _ => true,
            }
        };
        let count = self.lines.iter().take_while(|line| is_title(line)).count();
        let (titles, lines) = self.lines.split_at(count);
        let (Some(last), Some(first)) = (titles.iter().rfind(|line| !self.is_empty(line)), lines.first()) else {
            return self;
        };
        let rest = Area { sheet, lines: lines.to_vec(), columns: self.columns.clone() };
        let is_apart = first.number > last.number + 1 || last.width < first.width;
        if is_apart || rest.packed().sides(&mut Remarks::default()).0 { rest } else { self }
    }

    fn is_words(&self, line: &Line) -> bool {
        self.sheet.filled(line).all(|column| self.sheet.field((line, column)).is_text())
    }

    /// Whether the first row names the columns, and whether the first column names the rows.
    fn sides(&self, remarks: &mut Remarks) -> (bool, bool) {
        let (sheet, first) = (self.sheet, self.columns.start);
        let [header, lines @ ..] = &self.lines[..] else { return (false, false) };
        let inner = Area { sheet, lines: lines.to_vec(), columns: first + 1..self.columns.end };
        let top: Vec<Field<'_>> = inner.columns.clone().map(|column| sheet.field((header, column))).collect();
        let left: Vec<Field<'_>> = lines.iter().map(|&line| sheet.field((line, first))).collect();
        let corner = sheet.field((header, first));

        let texts: Vec<&str> =
            inner.cells().filter(|&cell| sheet.field(cell).is_text()).map(|cell| sheet.text(cell)).collect();
        let vocabulary: FxHashSet<&str> = texts.iter().copied().collect();
        // Where every cell is a different text, nothing but an empty corner sets names apart.
        let stands_out =
            corner == Field::Blank || texts.len() < top.len() * left.len() || vocabulary.len() < texts.len();
        let are_names = |side: &[Field<'_>]| {
            let is_name = |field: &&Field<'_>| matches!(field, Field::Text(name) if !vocabulary.contains(name));
            stands_out && side.iter().filter(is_name).count() * 2 > side.len()
        };
        let is_full = |side: &[Field<'_>]| !side.is_empty() && !side.contains(&Field::Blank);
        match (corner, are_names(&top), are_names(&left)) {
            (_, true, true) => (true, true),
            (Field::Blank, false, true) if is_full(&top) => (true, true),
            (Field::Blank, true, false) if is_full(&left) => (true, true),
            (Field::Blank | Field::Text(_), false, false) if counts_up(&top) && counts_up(&left) => (true, true),
            (Field::Text(_), false, true) if counts_up(&top) => {
                let warning = sheet.row_error(header, "this row is taken for a header, since it counts the columns");
                remarks.warnings.push(warning.with_help("to be sure of that, leave its first field empty"));
                (true, true)
            }
            (Field::Text(_), has_header, has_row_names) => (has_header, has_row_names),
            _ => (false, false),
        }
    }

    /// Refuses rows of different lengths.
    fn rectangular(mut self) -> Result<Area<'a>> {
        let width = self.lines.first().map_or(0, |line| line.width);
        let misfit = |line: &&&Line| line.width < width || self.sheet.filled(line).next_back() >= Some(width);
        if let Some(line) = self.lines.iter().find(misfit) {
            let message = format!("this row has {}, but the first has {width}", text::counted(line.width, "field"));
            return Err(self.sheet.row_error(line, &message));
        }
        self.columns = 0..width;
        Ok(self)
    }

    fn grid(&self, remarks: &mut Remarks) -> Result<Array> {
        let items = self.sheet.values(self.cells(), None, remarks)?;
        let mut grid = Array::grid(self.lines.len(), self.columns.len(), items);
        for line in &self.lines {
            let mut spans = self.sheet.spans(line);
            spans.resize(self.columns.end, self.sheet.row(line).span);
            grid.spans.extend(spans.drain(self.columns.clone()));
        }
        Ok(grid)
    }
}

/// Whether the fields are 1, 2, 3 and so on, or the same from 0.
fn counts_up(fields: &[Field<'_>]) -> bool {
    let counts_from = |first: i64| fields.iter().zip(first..).all(|(&field, number)| field == Field::Whole(number));
    fields.len() > 1 && (counts_from(0) || counts_from(1))
}

fn axis(sheet: &Sheet, names: Vec<Cell<'_>>) -> Result<Axis> {
    let fields: Vec<Field<'_>> = names.iter().map(|&cell| sheet.field(cell)).collect();
    if let Some(place) = fields.iter().position(|&field| field == Field::Blank) {
        return Err(sheet.error(names[place], "the others have a name, but this has none"));
    }
    if counts_up(&fields) && fields[0] == Field::Whole(1) {
        return Ok(Axis::from_one(fields.len()));
    }
    // As text, a name such as 2024 cannot be mistaken for a position.
    let keys = names.iter().map(|&cell| Value::Text(sheet.text(cell).into())).collect();
    Axis::keyed(keys).map_err(|place| sheet.error(names[place], "this name occurs twice"))
}

/// Where rows and columns have the same names, one number must mean the same name for both.
fn with_columns_in_the_rows_order(grid: Array) -> Array {
    let (rows, columns) = (&grid.axes[0], &grid.axes[1]);
    if rows.length != columns.length || rows.enumeration.is_none() || rows == columns {
        return grid;
    }
    let Some(order) = (0..rows.length)
        .map(|row| columns.enumeration.as_ref()?.loose_position(&rows.key(row).label()))
        .collect::<Option<Vec<_>>>()
    else {
        return grid;
    };
    if order.iter().collect::<FxHashSet<_>>().len() < order.len() {
        return grid;
    }
    let items = grid.items.chunks(order.len()).flat_map(|row| order.iter().map(|&column| row[column].clone()));
    Array::new(vec![rows.clone(), rows.clone()], items.collect())
}
