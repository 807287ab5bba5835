//! What is shown, as CSV for a spreadsheet.

use std::iter::once;

use super::board::Site;
use super::exhibit::{Exhibit, exhibits};
use super::options;
use super::table::Table;
use super::view::View;
use crate::diagnostic::{Error, Result, text};
use crate::model::{Axis, Constant, Grid, Value};

/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

type Rows = Vec<Vec<String>>;

/// An empty line stands between two blocks, unless both are single rows.
pub(crate) fn csv(view: &View<'_>) -> Result<String> {
    let mut blocks = Vec::new();
    let mut exhibits = exhibits(view)?;
    // A table and its chart have the same rows.
    exhibits.dedup_by(|later, earlier| {
        later.option("chart").or(earlier.option("chart")).is_some()
            && view.constant(&later.value) == view.constant(&earlier.value)
    });
    for exhibit in exhibits {
        add(&mut blocks, view, &exhibit).map_err(|error| exhibit.locate(error))?;
    }
    let groups = blocks.chunk_by(|one, other| one.len() == 1 && other.len() == 1);
    let written = groups.map(|group| write(group.iter().flatten())).collect::<std::io::Result<Vec<_>>>();
    Ok(written.map_err(|cause| Error::new(format!("cannot write CSV: {cause}")))?.join("\n"))
}

fn add(blocks: &mut Vec<Rows>, view: &View<'_>, exhibit: &Exhibit) -> Result<()> {
    let Exhibit { name, value, .. } = exhibit;
    if let Some(layers) = exhibit.layers() {
        return layers.iter().try_for_each(|layer| add(blocks, view, layer));
    }
    let entry = |value: &Value| field(&view.constant(value));
    blocks.push(match (Table::of(view, value), value.grid(), value) {
        (Some(table), ..) => {
            once(table.headings).chain(table.rows.iter().map(|row| row.iter().map(field).collect())).collect()
        }
        (_, Ok(grid), _) => grid_rows(view, exhibit, &grid)?,
        (_, _, Value::Array(list)) => {
            let rows =
                indices(&list.axes[0]).into_iter().zip(&list.items).map(|(index, item)| vec![index, entry(item)]);
            let index_name = list.axes[0].enumeration.as_ref().map_or("index", |enumeration| enumeration.name());
            once(vec![index_name.to_owned(), name.clone()]).chain(rows).collect()
        }
        (_, _, Value::Text(_)) => vec![vec![entry(value)]],
        _ => vec![vec![name.clone(), entry(value)]],
    });
    Ok(())
}

/// The options `symbols`, `labels`, `top` and `left` apply as they do in a picture.
fn grid_rows(view: &View<'_>, exhibit: &Exhibit, grid: &Grid) -> Result<Rows> {
    let scene = options::scene(view, grid, &exhibit.options)?;
    let margins = scene.margins();
    let labels = |margin: &str, axis: usize| {
        let axis = &grid.array.axes[axis];
        let beside = |line: usize| {
            let Site(row, column) = Site::cell(line, line);
            let site = if margin == "top" { Site(-1, column) } else { Site(row, -1) };
            margins.get(&site).map(|labels| labels.join(" ")).unwrap_or_default()
        };
        if exhibit.option(margin).is_some() { (0..axis.length).map(beside).collect() } else { indices(axis) }
    };
    let is_relabelled = exhibit.option("symbols").or(exhibit.option("labels")).is_some();
    let cell = |row: usize, column: usize| {
        if is_relabelled {
            scene.entries[row * grid.width + column].text.to_string()
        } else {
            field(&view.constant(grid.at(row, column)))
        }
    };
    let corner = grid.array.axes[0].enumeration.as_ref().map(|enumeration| enumeration.name().to_owned());
    let corner = if exhibit.titled { exhibit.name.clone() } else { corner.unwrap_or_default() };
    let row = |(row, label)| once(label).chain((0..grid.width).map(|column| cell(row, column))).collect();
    let header = once(corner).chain(labels("top", 1)).collect();
    Ok(once(header).chain(labels("left", 0).into_iter().enumerate().map(row)).collect())
}

fn indices(axis: &Axis) -> Vec<String> {
    (0..axis.length).map(|position| axis.index(position).to_string()).collect()
}

/// Booleans are 1 and 0, which add up, and read the same in every language.
fn field(constant: &Constant) -> String {
    if let Constant::Boolean(truth) = constant { u8::from(*truth).to_string() } else { constant.to_string() }
}

fn write<'a>(rows: impl Iterator<Item = &'a Vec<String>>) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(&mut bytes);
    for row in rows {
        writer.write_record(row.iter().map(|field| defused(field)))?;
    }
    writer.flush()?;
    drop(writer);
    String::from_utf8(bytes).map_err(std::io::Error::other)
}

/// The field with a `'` before whatever could begin a formula. A spreadsheet that expects semicolons
/// between cells begins one after each semicolon, and may strip its quotes.
fn defused(field: &str) -> String {
    let is_number =
        field.strip_prefix('-').is_some_and(|digits| digits.parse::<u64>().is_ok() && !digits.starts_with('+'));
    if is_number {
        return field.to_owned();
    }
    let piece = |piece: &str| {
        let start =
            piece.trim_start_matches(|symbol: char| symbol.is_whitespace() || ['"', '\u{feff}'].contains(&symbol));
        if start.starts_with(FORMULA_STARTS) { format!("'{piece}") } else { piece.to_owned() }
    };
    text::printable(field).split(';').map(piece).collect::<Vec<_>>().join(";")
}
