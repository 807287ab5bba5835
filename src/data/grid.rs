//! Reads the rows of a grid literal.

use crate::diagnostic::{Error, Result, Span, text};
use crate::model::{Array, Value, checked_length};

/// The grid whose rows are the lines of `body`.
pub(crate) fn read_grid(body: &Span) -> Result<Array> {
    let lines: Vec<&str> = body.text().lines().map(str::trim).filter(|line| !is_decoration(line)).collect();
    let spaced =
        lines.iter().flat_map(|line| line.split('|')).any(|stretch| stretch.trim().contains(char::is_whitespace));
    let rows: Vec<Vec<&str>> = lines.iter().map(|line| cells(line, spaced)).collect();
    let width = usual_length(&rows);
    if let Some((line, row)) = lines.iter().zip(&rows).find(|(_, row)| row.len() != width) {
        return Err(Error::new(format!(
            "this row has {}, but the others have {width}",
            text::counted(row.len(), "cell")
        ))
        .at(&body.around(line))
        .with_help("write `.` for an empty cell; a grid holds no comments"));
    }
    checked_length([rows.len(), width]).map_err(|error| error.at(body))?;
    let spans: Vec<Span> = rows.iter().flatten().map(|cell| body.around(cell)).collect();
    let items = spans
        .iter()
        .map(|cell| Value::from_cell(cell.text()).map_err(|error| error.at(cell)))
        .collect::<Result<_>>()?;
    let mut grid = Array::grid(rows.len(), width, items);
    grid.spans = spans;
    Ok(grid)
}

/// An empty line, or one such as `---+---`. A row of lone `-` and `+` is data.
pub(crate) fn is_decoration(line: &str) -> bool {
    let is_rule = line.contains("--") || line.contains("==") || line.contains("-+-");
    line.chars().all(|symbol| symbol == '|' || symbol.is_whitespace() || is_rule && "-+=".contains(symbol))
}

fn cells(line: &str, spaced: bool) -> Vec<&str> {
    let separates = |symbol: char| symbol == '|' || symbol.is_whitespace();
    if spaced {
        line.split(separates).filter(|cell| !cell.is_empty()).collect()
    } else {
        line.matches(|symbol| !separates(symbol)).collect()
    }
}

/// The most common length; of several, the longest.
fn usual_length(rows: &[Vec<&str>]) -> usize {
    let mut lengths: Vec<usize> = rows.iter().map(Vec::len).collect();
    lengths.sort_unstable();
    lengths.chunk_by(usize::eq).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}
