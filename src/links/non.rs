//! Nonograms in Steve Simpson's `.non` format: lines that begin with a key, and the runs under `rows` and
//! `columns`.

use super::cursor::{Size, unread_rule};
use super::sheet::{Sheet, number};
use crate::diagnostic::{Error, Result, Span, text};
use crate::model::Value;

/// The keys that are kept as comments.
const HEADINGS: [(&str, &str); 4] =
    [("title", "Title"), ("by", "By"), ("copyright", "Copyright"), ("license", "Licence")];

/// A key, the rest of its line, and the lines up to the next key.
struct Section<'a> {
    key: String,
    value: &'a str,
    lines: Vec<&'a str>,
}

pub(super) fn read(file: &Span) -> Result<Sheet> {
    let sections = sections(file.text());
    let find = |key: &str| {
        let mut found = sections.iter().filter(|section| section.key == key);
        match (found.next(), found.next()) {
            (_, Some(second)) => Err(Error::new(format!("`{key}` stands twice")).at(&file.around(second.value))),
            (first, None) => Ok(first),
        }
    };
    if sections.iter().any(|section| section.key == "color") {
        return Err(unread_rule("colours"));
    }
    let lines = |key: &str, size_key: &str| {
        let missing = || Error::new(format!("{} is no link, nor a `.non` file: it has no `{key}`", file.source.name));
        let section = find(key)?.ok_or_else(missing)?;
        let stated = find(size_key)?.map(|size| read_number(file, size.value)).transpose()?;
        read_lines(file, section, stated)
    };
    let (rows, columns) = (lines("rows", "height")?, lines("columns", "width")?);
    Size::new(rows.len(), columns.len())?;
    let mut sheet =
        Sheet::new("nonogram", vec![("row_runs", Value::list(rows)), ("column_runs", Value::list(columns))]);
    for (key, heading) in HEADINGS {
        let found = sections.iter().filter(|section| section.key == key);
        sheet.headings.extend(found.map(|section| (heading, section.value.trim_matches('"').to_owned())));
    }
    Ok(sheet)
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if line.starts_with(char::is_alphabetic) {
            let (key, value) = line.split_at(line.find(|next: char| !next.is_alphabetic()).unwrap_or(line.len()));
            sections.push(Section { key: key.to_lowercase(), value: value.trim(), lines: Vec::new() });
        } else if let Some(section) = sections.last_mut() {
            section.lines.push(line);
        }
    }
    sections
}

/// An empty line is a line of the grid without runs, unless there are enough lines without it.
fn read_lines(file: &Span, section: &Section<'_>, stated: Option<usize>) -> Result<Vec<Value>> {
    let mut lines = section.lines.clone();
    if Some(lines.iter().filter(|line| !line.is_empty()).count()) == stated {
        lines.retain(|line| !line.is_empty());
    }
    while lines.len() > stated.unwrap_or(0) && lines.pop_if(|line| line.is_empty()).is_some() {}
    if let Some(stated) = stated.filter(|&stated| stated != lines.len()) {
        let message = format!("`{}` has {}, not {stated}", section.key, text::counted(lines.len(), "line"));
        return Err(Error::new(message).at(&file.around(section.value)));
    }
    let runs = |line: &&str| {
        let words = line.split(|next: char| next == ',' || next.is_whitespace()).filter(|word| !word.is_empty());
        let lengths = words.map(|word| read_number(file, word)).collect::<Result<Vec<_>>>()?;
        Ok(Value::list(lengths.into_iter().filter(|&length| length > 0).map(number)))
    };
    lines.iter().map(runs).collect()
}

fn read_number(file: &Span, word: &str) -> Result<usize> {
    word.parse::<u16>().map(usize::from).map_err(|_| {
        let is_coloured = word.starts_with(|first: char| first.is_ascii_digit()) && word.ends_with(char::is_alphabetic);
        let error = if is_coloured { unread_rule("colours") } else { Error::new("this is not a length") };
        error.at(&file.around(word))
    })
}
