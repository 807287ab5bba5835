//! A Gantt chart: tasks as bars along a line of time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::chart::{Anchor, Chart, Shape};
use super::table::records;
use super::view::View;
use crate::diagnostic::{Error, Result, text};
use crate::model::{Record, Value};

/// The most characters that the line of time takes, and that one unit of time does.
const WIDEST_CHART: f64 = 80.0;
const WIDEST_UNIT: f64 = 6.0;
/// The least room between the labels of two ticks.
const TICK_GAP: f64 = 3.0;
const FORM: &str = "records such as `(row: machine, task: job, start: s, end: e)`";

struct Task {
    name: String,
    tint: usize,
    start: i64,
    end: i64,
}

/// Rows that are numbers or enum values stand in their own order. Others stand in the order first met.
type Rows = BTreeMap<(Option<i64>, usize), (String, Vec<Task>)>;

pub(super) fn chart(view: &View<'_>, value: &Value) -> Result<Chart> {
    let rows = rows(view, &records(value).ok_or_else(|| value.mismatch(&format!("a list of {FORM}")))?)?;
    let tasks = rows.values().flat_map(|(_, tasks)| tasks);
    let (Some(first), Some(last)) = (tasks.clone().map(|task| task.start).min(), tasks.map(|task| task.end).max())
    else {
        return Ok(Chart::default());
    };
    let left = rows.values().map(|(name, _)| name.width()).max().unwrap_or(0) as f64 + 1.0;
    let fitting = WIDEST_CHART / last.abs_diff(first).max(1) as f64;
    let scale = if fitting < 1.0 { fitting } else { fitting.floor().min(WIDEST_UNIT) };
    let x = |time: i64| left + time.abs_diff(first) as f64 * scale;
    let (mut chart, mut bars) = (Chart::default(), Vec::new());
    for (name, tasks) in rows.into_values() {
        chart.label((0.0, chart.height + 0.5), &name, Anchor::Start);
        for lane in lanes(tasks) {
            for Task { name, tint, start, end } in lane {
                bars.push(Shape::Bar {
                    at: (x(start), chart.height + 0.5),
                    width: x(end) - x(start),
                    tint,
                    text: name,
                });
            }
            chart.height += 1.0;
        }
    }
    let label_width = first.to_string().len().max(last.to_string().len()) as f64;
    for tick in ticks(first, last, (label_width + TICK_GAP) / scale) {
        chart.shapes.push(Shape::Guide((x(tick), 0.0), (x(tick), chart.height)));
        chart.label((x(tick), chart.height + 0.5), &tick.to_string(), Anchor::Middle);
    }
    chart.shapes.extend(bars);
    Ok(Chart { width: x(last) + label_width, height: chart.height + 1.0, ..chart })
}

/// A task with no start or no end, such as one that is not done, is left out.
fn rows(view: &View<'_>, records: &[&Record]) -> Result<Rows> {
    let (mut rows, mut row_numbers, mut tints) = (Rows::new(), FxHashMap::default(), FxHashMap::default());
    let number = |numbers: &mut FxHashMap<String, usize>, name: &str| {
        let next = numbers.len();
        *numbers.entry(name.to_owned()).or_insert(next)
    };
    for record in records {
        let missing = |field: &str| Error::new(format!("a task needs {field}")).with_help(format!("show {FORM}"));
        let time = |field: &str| match view.resolve(record.get(field).ok_or_else(|| missing(&format!("`{field}`")))?) {
            None | Some(Value::Blank) => Ok(None),
            Some(known) => known.constant_code().map(Some),
        };
        let row = record.get("row").or(record.get("task")).ok_or_else(|| missing("`row` or `task`"))?;
        let (Some(start), Some(end)) = (time("start")?, time("end")?) else { continue };
        if end < start {
            return Err(Error::new(format!("a task starts at {start}, but ends at {end}")));
        }
        let words = |value: &Value| text::printable(&view.constant(value).to_string());
        let (row_name, name) = (words(row), record.get("task").map(words).unwrap_or_default());
        let key = (view.resolve(row).and_then(|known| known.code()), number(&mut row_numbers, &row_name));
        let task = Task { tint: number(&mut tints, &name), name, start, end };
        rows.entry(key).or_insert((row_name, Vec::new())).1.push(task);
    }
    Ok(rows)
}

/// Tasks that overlap go on different lines: the greedy colouring of an interval graph.
fn lanes(mut tasks: Vec<Task>) -> Vec<Vec<Task>> {
    tasks.sort_by_key(|task| (task.start, task.end));
    let mut lanes: Vec<Vec<Task>> = Vec::new();
    for task in tasks {
        match lanes.iter_mut().find(|lane| lane[lane.len() - 1].end <= task.start) {
            Some(lane) => lane.push(task),
            None => lanes.push(vec![task]),
        }
    }
    lanes
}

/// Round times from `first` to `last`, at least `least_step` apart.
fn ticks(first: i64, last: i64, least_step: f64) -> impl Iterator<Item = i64> {
    let mut steps = (0..=i64::MAX.ilog10()).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i128.pow(power)));
    let step = steps.find(|&step| step as f64 >= least_step).unwrap_or(i64::MAX.into());
    let multiples = (i128::from(first) + step - 1).div_euclid(step)..=i128::from(last).div_euclid(step);
    multiples.map(move |multiple| (multiple * step) as i64)
}
