//! A data file, and its value in each shape.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::grid::read_grid;
use super::json::Json;
use super::list::{list_cells, read_list};
use super::matrix::{Names, read_matrix, read_ragged};
use super::remarks::Remarks;
use super::shape::Shape;
use super::sheet::Sheet;
use super::table::read_table;
use crate::diagnostic::{Error, Result, Source, Span, limit};
use crate::model::{Array, Value};

/// The text of a data file, or of one key of a JSON file.
#[derive(Clone)]
pub(crate) struct Data(Format);

#[derive(Clone)]
enum Format {
    Spreadsheet(Arc<Source>),
    Json(Json),
    /// The inside of `grid { }`.
    Literal(Arc<Source>),
}

impl Data {
    /// The name's extension says what the file is.
    pub fn read(name: &str, input: impl Read) -> Result<Data> {
        let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if ["xls", "xlsx", "ods", "numbers"].contains(&extension.as_str()) {
            return Err(Error::new(format!("{name} is a workbook, not text")).with_help("save its sheet as CSV"));
        }
        let source = decode(name, input)?;
        Ok(Data(match extension.as_str() {
            "csv" | "tsv" => Format::Spreadsheet(source),
            "json" => Format::Json(Json::new(&source.whole())?),
            _ => Format::Literal(source),
        }))
    }

    /// The keys of a JSON object, each with its value.
    pub fn read_settings(name: &str, input: impl Read) -> Result<Vec<(String, Data)>> {
        let members = Json::new(&decode(name, input)?.whole()).and_then(|json| json.members()).map_err(|error| {
            error.with_help(
                "this file is a JSON object with a key for each parameter; a spreadsheet goes in `--set NAME=@FILE`",
            )
        })?;
        Ok(members.into_iter().map(|(key, json)| (key, Data(Format::Json(json)))).collect())
    }

    /// The value for the parameter of this name, which is empty if there is none.
    pub fn value(&self, shape: &Shape, name: &str, remarks: &mut Remarks) -> Result<Value> {
        let (value, place) = match &self.0 {
            Format::Spreadsheet(source) => (from_spreadsheet(source, shape, name, remarks), source.span(0, 0)),
            Format::Json(json) => (from_json(json, shape), json.0.clone()),
            Format::Literal(source) => (from_literal(source, shape, name, remarks), source.span(0, 0)),
        };
        value.and_then(Value::within_limits).map_err(|error| error.at(&place))
    }
}

fn decode(name: &str, input: impl Read) -> Result<Arc<Source>> {
    let source = Source::read_up_to(limit::DATA_BYTES, name, input)?;
    source.check_decoded()?;
    Ok(source)
}

fn from_spreadsheet(source: &Arc<Source>, shape: &Shape, name: &str, remarks: &mut Remarks) -> Result<Value> {
    if let Shape::Table(columns) = shape {
        return read_table(source, columns, remarks);
    }
    let sheet = Sheet::new(source)?;
    sheet.note_totals(remarks);
    let mut matrix = |names| read_matrix(&sheet, names, remarks);
    match shape {
        Shape::Board { .. } if sheet.lines.iter().all(|line| line.width == 1) => Ok(read_grid(&source.whole())?.into()),
        Shape::Board { has_text } => Ok(matrix(if *has_text { Names::NotSought } else { Names::LeftOut })?.into()),
        Shape::Rows { ragged: true } => read_ragged(&sheet, remarks),
        Shape::Rows { ragged: false } => Ok(rows(&matrix(Names::LeftOut)?, Value::list)),
        Shape::Tuples => Ok(rows(&matrix(Names::LeftOut)?, Value::tuple)),
        Shape::List => read_list(&sheet, name, remarks),
        Shape::Single | Shape::Any if list_cells(&sheet, name).is_ok() => {
            let list = read_list(&sheet, name, remarks)?;
            Ok(if let [only] = &list.array()?.items[..] { only.clone() } else { list })
        }
        _ => Ok(matrix(Names::Indices)?.into()),
    }
}

fn rows(grid: &Array, row: fn(Vec<Value>) -> Value) -> Value {
    Value::list(grid.items.chunks(grid.axes[1].length.max(1)).map(|items| row(items.to_vec())))
}

fn from_json(json: &Json, shape: &Shape) -> Result<Value> {
    match shape {
        Shape::Table(columns) if json.is_list_of_objects() => json.table(columns),
        Shape::Board { .. } => Shape::Grid.conform(json.value()?),
        Shape::Tuples => {
            let tuple = |row: &Value| Ok(Value::tuple(row.array()?.items.clone()));
            json.value()?.array()?.items.iter().map(tuple).collect::<Result<Vec<_>>>().map(Value::list)
        }
        _ => shape.conform(json.value()?),
    }
}

fn from_literal(source: &Arc<Source>, shape: &Shape, name: &str, remarks: &mut Remarks) -> Result<Value> {
    match shape {
        Shape::Table(columns) => read_table(source, columns, remarks),
        // Here a grid would take each digit and each comma for a cell.
        Shape::List if is_list_of_numbers(source) => read_list(&Sheet::new(source)?, name, remarks),
        Shape::Single if source.text.trim().parse::<i64>().is_ok() => Value::from_cell(source.text.trim()),
        Shape::List => {
            let grid = read_grid(&source.whole())?;
            Ok(if grid.lengths().contains(&1) { as_list(grid.items, grid.spans) } else { grid.into() })
        }
        _ => Ok(read_grid(&source.whole())?.into()),
    }
}

/// A number on each of several lines, or numbers between commas or semicolons.
fn is_list_of_numbers(source: &Source) -> bool {
    let mut fields = source.text.split([',', ';', '\n']).map(str::trim).filter(|field| !field.is_empty());
    fields.clone().nth(1).is_some() && fields.all(|field| field.parse::<i64>().is_ok())
}

fn as_list(items: Vec<Value>, spans: Vec<Span>) -> Value {
    let mut list = Array::list(items);
    list.spans = spans;
    list.into()
}
