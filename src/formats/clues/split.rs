//! The two ways to cut a line into cells: at its separators, or a character at a time.

pub(super) const DELIMITERS: [char; 3] = ['\t', ';', ','];

pub(super) struct Split<'a> {
    pub fields: Vec<&'a str>,
    /// The characters that are no separators.
    pub packed: String,
    pub is_delimited: bool,
    pub is_barred: bool,
}

impl<'a> Split<'a> {
    /// `width` is the number of cells in a row.
    pub fn new(line: &'a str, width: usize) -> Split<'a> {
        Split {
            fields: fields(line, width),
            packed: line.chars().filter(|&symbol| !is_separator(symbol)).collect(),
            is_delimited: line.contains(DELIMITERS),
            is_barred: line.contains('|'),
        }
    }

    /// The fields without the empty ones that spreadsheets pad a row with.
    pub fn unpadded(&self) -> &[&'a str] {
        &self.fields[..self.fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)]
    }

    /// Whether there are this many fields, apart from padding.
    pub fn has_fields(&self, count: usize) -> bool {
        (self.unpadded().len()..=self.fields.len()).contains(&count)
    }

    /// Whether there are this many characters, with no empty field among them.
    pub fn has_characters(&self, count: usize) -> bool {
        self.packed.chars().count() == count && !self.unpadded().contains(&"")
    }

    /// The number of cells, if the line is a row.
    pub fn cell_count(&self) -> usize {
        if self.fields.len() > 1 { self.fields.len() } else { self.packed.chars().count() }
    }

    /// Whether the fields are `A`, `B`, `C` and so on, as over a spreadsheet's columns.
    pub fn is_lettering(&self) -> bool {
        self.fields.len() > 1 && is_lettering(self.unpadded())
    }

    pub fn has_short_fields(&self) -> bool {
        self.fields.iter().all(|field| field.len() <= 2)
    }

    /// Nothing but separators, and too few of them for a row of blanks.
    pub fn is_empty(&self, width: usize) -> bool {
        let count = self.fields.len();
        self.packed.is_empty() && (count < width.max(2) || !self.is_delimited && count != width)
    }

    /// Column labels over a grid: `,1,2,3…`, or letters.
    pub fn is_heading(&self, width: usize) -> bool {
        let Some((corner, labels)) = self.unpadded().split_first() else { return false };
        let counts_from = |first: usize| {
            labels.iter().zip(first..).all(|(label, number)| label.trim_end_matches(".0").parse() == Ok(number))
        };
        labels.len() == width
            && width > 1
            && corner.parse::<u16>().is_err()
            && (counts_from(0) || counts_from(1) || is_lettering(labels))
    }
}

fn is_lettering(labels: &[&str]) -> bool {
    labels.iter().zip('a'..).all(|(label, letter)| label.eq_ignore_ascii_case(&letter.to_string()))
}

fn is_separator(symbol: char) -> bool {
    matches!(symbol, ' ' | '\t' | ',' | ';' | ':' | '|')
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|symbol| is_separator(symbol) || matches!(symbol, '#' | '=')).filter(|word| !word.is_empty())
}

/// The fields between delimiters, or between bars if those frame each cell; else the words.
fn fields(line: &str, width: usize) -> Vec<&str> {
    let trim = |field| str::trim_matches(field, [' ', '\t', '|']);
    let single = |fields: &Vec<&str>| fields.iter().all(|field| !field.contains([' ', '\t']));
    let delimiter = DELIMITERS
        .into_iter()
        .rev()
        .max_by_key(|&delimiter| line.matches(delimiter).count())
        .filter(|&delimiter| line.contains(delimiter));
    let delimited = delimiter.map(|delimiter| {
        let is_plain_list =
            line.split(delimiter).count() > width && line.split(delimiter).any(|field| field.trim() == "|");
        line.split(delimiter).filter(|field| !is_plain_list || field.trim() != "|").map(trim).collect()
    });
    let framed = line.trim().strip_prefix('|').and_then(|inner| inner.strip_suffix('|')).unwrap_or(line);
    let barred =
        Some(framed.split('|').map(trim).collect::<Vec<_>>()).filter(|fields| fields.len() == width && width > 1);
    delimited.filter(single).or(barred.filter(single)).unwrap_or_else(|| words(line).collect())
}
