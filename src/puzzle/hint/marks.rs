//! Reads a player's partly filled grid from text.

use std::collections::BTreeMap;
use std::io::Read;

use rustc_hash::FxHashMap;

use super::mistakes::Entered;
use crate::data::read_grid;
use crate::diagnostic::{Error, Result, Source, Span, text};
use crate::model::{Model, Value, ValueSet};
use crate::puzzle::definition::Puzzle;
use crate::puzzle::entries::Entries;
use crate::render::narrowed;

/// What stands where nothing has been entered.
const BLANKS: [&str; 6] = ["", ".", "·", "_", "?", " "];

const HOW_TO_DRAW: &str = "draw a dot at each point, with - and | for lines and x for crosses between them";

/// In half cells: the middle of the first cell is (2, 2).
type Site = (i64, i64);

impl Puzzle {
    /// Reads a player's grid, or [`Entries`] as JSON. Messages call the input `name`.
    ///
    /// A grid has a number or a mark for each cell, and `.` where there is none yet. The clues may stand in it.
    /// Where lines are drawn, it has a row and a column between those of the cells too.
    pub fn read_entries(&self, name: &str, input: impl Read) -> Result<Entries> {
        let source = Source::read(name, input)?;
        if source.text.trim_start().starts_with('{') {
            return serde_json::from_str(&source.text)
                .map_err(|cause| Error::new(format!("{name} does not hold a player's entries: {cause}")));
        }
        let twin = self.model()?.twin_for_hints(&self.limits)?;
        let board = Board::new(&twin)?;
        let marks = if board.has_lines() { board.lattice(&source.whole())? } else { board.cells(&source.whole())? };
        let mut entered = Entered::new();
        for (site, mark) in marks.into_iter().filter(|(_, mark)| !BLANKS.contains(&mark.text())) {
            board.enter(site, mark.text(), &mut entered).map_err(|error| error.at(&mark))?;
        }
        Ok(Entries::new(self.model()?, &entered))
    }
}

struct Board<'a> {
    model: &'a Model,
    variables: BTreeMap<Site, Vec<usize>>,
    /// The variables that a rule leaves one value, as on a wall, and those that a clue gives.
    narrowed: FxHashMap<usize, ValueSet>,
    given: FxHashMap<usize, i64>,
    height: usize,
    width: usize,
}

impl<'a> Board<'a> {
    fn new(model: &'a Model) -> Result<Board<'a>> {
        let mut variables: BTreeMap<Site, Vec<usize>> = BTreeMap::new();
        for variable in (0..model.variable_count()).filter(|&variable| model.is_visible(variable)) {
            model.site_of(variable).into_iter().for_each(|site| variables.entry(site).or_default().push(variable));
        }
        // A grid may begin with a row and a column 0, as a margin.
        let margin = if variables.keys().any(|site| site.0 == 0) { 2 } else { 0 };
        let variables: BTreeMap<Site, Vec<usize>> =
            variables.into_iter().map(|(site, own)| ((site.0 + margin, site.1 + margin), own)).collect();
        let extent = |along: fn(&Site) -> i64| variables.keys().map(along).max().unwrap_or(0).max(0) as usize / 2;
        let (height, width) = (extent(|site| site.0), extent(|site| site.1));
        if height == 0 || width == 0 {
            return Err(Error::new("this puzzle has no grid to fill in").with_help("give the entries as JSON"));
        }
        let given = model.clues.iter().filter_map(|clue| clue.placement()).collect();
        Ok(Board { model, variables, narrowed: narrowed(model), given, height, width })
    }

    fn has_lines(&self) -> bool {
        self.variables.keys().any(|(row, column)| row % 2 == 1 || column % 2 == 1)
    }

    /// The marks of a grid of cells, which may all stand on one line.
    fn cells(&self, text: &Span) -> Result<Vec<(Site, Span)>> {
        let plain = |symbol: char| match symbol {
            '─' | '━' | '═' => '-',
            '│' | '┃' | '║' => '|',
            '┌'..='╋' => '+',
            '[' | ']' => ' ',
            _ => symbol,
        };
        let text = Source::new(&text.source.name, &text.text().chars().map(plain).collect::<String>()).whole();
        let grid = read_grid(&text)?;
        let (lengths, height, width) = (grid.lengths(), self.height, self.width);
        if lengths != [height, width] && lengths != [1, height * width] {
            let (name, shape) = (&text.source.name, format!("{}×{}", lengths[0], lengths[1]));
            return Err(Error::new(format!("the grid in {name} is {shape}, but the puzzle is {height}×{width}"))
                .with_help("write `.` for a cell that is still open"));
        }
        let site = |place: usize| ((place / width * 2 + 2) as i64, (place % width * 2 + 2) as i64);
        Ok((0..).map(site).zip(grid.spans).collect())
    }

    /// The marks of a drawing with a line of text for each row of cells, and one between each two.
    fn lattice(&self, text: &Span) -> Result<Vec<(Site, Span)>> {
        let mut lines: Vec<&str> = text.text().trim_end().lines().map(str::trim_end).collect();
        lines.drain(..lines.iter().take_while(|line| line.is_empty()).count());
        let (framed, needs_frame) = (2 * self.height + 1, self.variables.keys().any(|site| site.0 == 1));
        let usual = if needs_frame { framed } else { framed - 2 };
        if lines.len() != framed && lines.len() != usual {
            let (name, found) = (&text.source.name, text::counted(lines.len(), "line"));
            return Err(Error::new(format!("{name} has {found}, but a drawing of this puzzle has {usual}"))
                .with_help(HOW_TO_DRAW));
        }
        let first = if lines.len() == framed { 1 } else { 2 };
        let drawn = lines.iter().filter(|line| !line.is_empty());
        let indent = drawn.clone().map(|line| line.chars().take_while(|own| own.is_whitespace()).count()).min();
        let length = drawn.map(|line| line.chars().count()).max().unwrap_or(0) - indent.unwrap_or(0);
        let (span, gaps) = (length.saturating_sub(1), (2 * self.width + 2 - 2 * first).max(1));
        let stride = span / gaps;
        if stride * gaps != span || stride == 0 && self.width > 1 {
            return Err(
                Error::new(format!("the columns of {} are not evenly spaced", text.source.name)).with_help(HOW_TO_DRAW)
            );
        }
        let mark = |&(row, column): &Site| {
            let line = lines.get((row as usize).checked_sub(first)?)?;
            let place = indent? + (column as usize).checked_sub(first)? * stride;
            Some(((row, column), text.around(line.matches(|_| true).nth(place)?)))
        };
        Ok(self.variables.keys().filter_map(mark).collect())
    }

    fn enter(&self, site: Site, mark: &str, entered: &mut Entered) -> Result<()> {
        let variables = self.variables.get(&site).map_or(&[][..], Vec::as_slice);
        let is_settled = |variable: &usize| self.narrowed.get(variable).is_some_and(|values| values.size() == 1);
        let mut is_understood = variables.iter().all(is_settled) || self.has_lines() && site.0 % 2 + site.1 % 2 == 0;
        for &variable in variables.iter().filter(|variable| !is_settled(variable)) {
            // Where a cell holds two things, each character is one of them.
            let parts = [mark].into_iter().chain(mark.matches(|_| variables.len() > 1));
            let Some(value) = parts.filter_map(|part| self.value(site, variable, part)).next() else { continue };
            if let Some(&clue) = self.given.get(&variable).filter(|&&clue| clue != value) {
                let clue = self.model.term(variable).with_number(clue);
                return Err(Error::new(format!("this cell holds the clue {clue}")));
            }
            entered.insert(variable, ValueSet::only(value));
            is_understood = true;
        }
        if is_understood || self.is_clue(site, mark) || mark == "0" {
            return Ok(());
        }
        let naming = variables.first().and_then(|variable| self.model.wording.variables.get(variable));
        let known = naming.into_iter().flat_map(|naming| naming.marks.iter().zip(&naming.values));
        let known = known.filter_map(|(marks, value)| Some(format!("{} for {value}", marks.chars().next()?)));
        let help = text::listed(&known.chain([". where nothing is known yet".to_owned()]).collect::<Vec<_>>());
        Err(Error::new(format!("`{}` cannot go here", text::printable(mark))).with_help(format!("write {help}")))
    }

    fn value(&self, site: Site, variable: usize, mark: &str) -> Option<i64> {
        let (term, domain) = (self.model.term(variable), &self.model.declaration_of(variable).domain);
        let naming = self.model.wording.variables.get(&variable);
        let written = match term.enumeration() {
            Some(enumeration) => enumeration.member(&Value::Text(mark.into())),
            None => Value::from_cell(mark),
        };
        let written = written.ok().and_then(|value| value.code()).filter(|&value| domain.contains(value));
        let is_number = naming.is_none_or(|naming| (naming.values.len() as u64) < domain.size());
        if written.is_some() && is_number {
            return written;
        }
        let is_mark = |marks: &String| marks == mark || mark.chars().count() == 1 && marks.contains(mark);
        let rank =
            naming?.marks.iter().position(is_mark).map(|rank| domain.bounds().map_or(0, |own| own.0) + rank as i64);
        rank.filter(|&value| domain.contains(value) && !self.is_clue(site, mark))
    }

    /// Whether some grid of the puzzle has this very mark in that cell.
    fn is_clue(&self, (row, column): Site, mark: &str) -> bool {
        let cell = [row / 2, column / 2].map(Value::Integer);
        let mut grids = self.model.parameters.iter().filter_map(|parameter| parameter.value.rectangular().ok());
        row % 2 + column % 2 == 0
            && grids.any(|grid| grid.place(cell.iter()).is_some_and(|place| grid.items[place].plain() == mark))
    }
}
