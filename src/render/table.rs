//! A list of records as a table.

use unicode_width::UnicodeWidthStr;

use super::chart::{Anchor, Chart, Shape};
use super::view::View;
use crate::diagnostic::text;
use crate::model::{Constant, Record, Value};

/// The room between two columns.
const GUTTER: f64 = 2.0;

pub(super) struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Constant>>,
}

/// The entries of a list of records, or a lone record.
pub(super) fn records(value: &Value) -> Option<Vec<&Record>> {
    let items = value.one_or_several();
    items.iter().map(|item| if let Value::Record(record) = item { Some(&**record) } else { None }).collect()
}

impl Table {
    /// It has a column for each name that any record has.
    pub fn of(view: &View<'_>, value: &Value) -> Option<Table> {
        let (records, mut headings) = (records(value)?, Vec::<String>::new());
        for name in records.iter().flat_map(|record| record.names.iter()) {
            if !headings.contains(name) {
                headings.push(name.clone());
            }
        }
        let cell = |record: &Record, name: &str| record.get(name).map_or(Constant::Blank, |field| view.constant(field));
        let rows = records.iter().map(|record| headings.iter().map(|name| cell(record, name)).collect()).collect();
        (!records.is_empty()).then_some(Table { headings, rows })
    }

    /// Columns of numbers are set to the right.
    pub fn chart(&self) -> Chart {
        let mut chart = Chart { width: -GUTTER, height: self.rows.len() as f64 + 2.0, shapes: Vec::new() };
        for (column, heading) in self.headings.iter().enumerate() {
            let (heading, cells) = (text::printable(heading), self.rows.iter().map(|row| &row[column]));
            let words: Vec<String> = cells.clone().map(|cell| text::printable(&cell.to_string())).collect();
            let left = chart.width + GUTTER;
            chart.width = left + words.iter().map(|word| word.width()).fold(heading.width(), usize::max) as f64;
            let is_numeric = cells.clone().all(|cell| matches!(cell, Constant::Integer(_) | Constant::Blank));
            let (x, anchor) = if is_numeric { (chart.width, Anchor::End) } else { (left, Anchor::Start) };
            chart.shapes.push(Shape::Label { at: (x, 0.5), text: heading, anchor, strong: true });
            chart.shapes.push(Shape::Guide((left, 1.5), (chart.width, 1.5)));
            for (row, word) in words.iter().enumerate() {
                chart.label((x, row as f64 + 2.5), word, anchor);
            }
        }
        chart.width = chart.width.max(0.0);
        chart
    }
}
