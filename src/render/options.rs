//! What each option of `show` adds to a scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::board::{Board, Ruling, Site};
use super::colour::Colour;
use super::option_names::check_name;
use super::scene::{Entry, Mark, Offset, Role, Scene, Shape, State};
use super::shapes::{Context, Painter};
use super::view::View;
use crate::diagnostic::{Error, Result, text};
use crate::model::{Array, Grid, ShowOption, Value};

const RULINGS: [(&str, Ruling); 5] = [
    ("lines", Ruling::Lines),
    ("dashes", Ruling::Dashes),
    ("dots", Ruling::Dots),
    ("hexagons", Ruling::Hexagons),
    ("none", Ruling::None),
];

/// Where a label in a cell's corner begins, and its height.
const CORNER: Offset = (-32, -44);
const CORNER_SIZE: i16 = 26;
/// How far each of two links lies from the middle.
const LINK_SPACING: i16 = 10;

struct Dresser<'a> {
    painter: Painter<'a>,
    options: &'a [ShowOption],
    /// The entries that are shapes, by their places. They wait, since a label may replace them.
    stamps: BTreeMap<usize, Value>,
}

pub(super) fn scene(view: &View<'_>, grid: &Grid, options: &[ShowOption]) -> Result<Scene> {
    let board = Board::new(grid.height, grid.width);
    let entry = |value: &Value| {
        let label = view.label(value);
        // Empty cells share one text.
        let text = if label.is_empty() { Arc::default() } else { label.into() };
        Entry { text, is_given: view.is_given(value), highlighted: view.is_marked(value), ..Entry::default() }
    };
    let scene = Scene::new(board, grid.array.items.iter().map(entry).collect(), Vec::new());
    let mut dresser = Dresser { painter: Painter { view, grid, scene, spent: 0 }, options, stamps: BTreeMap::new() };
    for (place, entry) in grid.array.items.iter().enumerate() {
        dresser.painter.note(dresser.board().cell(place), entry, Role::Entry);
    }
    dresser.dress()?;
    Ok(dresser.painter.scene)
}

impl Dresser<'_> {
    fn dress(&mut self) -> Result<()> {
        // The board's form comes first, since borders follow it.
        let (form, others): (Vec<_>, Vec<_>) =
            self.options.iter().partition(|option| ["grid", "holes"].contains(&option.name.text()));
        for option in form.into_iter().chain(others) {
            check_name(option)?;
            self.apply(option.name.text(), &option.value).map_err(|error| error.at(&option.span))?;
        }
        self.name_axes();
        for (place, stamp) in std::mem::take(&mut self.stamps) {
            self.stamp(place, &stamp, true)?;
        }
        for option in self.options {
            let shapes = if option.name.text() == "draw" { Some(&option.value) } else { option.shapes.as_ref() };
            if let Some(shapes) = shapes {
                self.painter.draw(shapes, Context::OUTERMOST).map_err(|error| error.at(&option.span))?;
            }
        }
        self.highlight_clues();
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        self.options.iter().any(|option| option.name.text() == name)
    }

    fn board(&self) -> &Board {
        &self.painter.scene.board
    }

    fn add(&mut self, mark: Mark) {
        self.painter.scene.marks.push(mark);
    }

    fn apply(&mut self, name: &str, value: &Value) -> Result<()> {
        match name {
            "grid" => {
                let ruling = RULINGS.iter().find(|(own, _)| *own == value.plain()).ok_or_else(|| {
                    Error::new(format!("there is no grid {}", value.brief()))
                        .with_help(format!("the grids are {}", RULINGS.map(|(name, _)| name).join(", ")))
                })?;
                self.painter.scene.board.ruling = ruling.1;
            }
            "symbols" => self.symbols(&value.array()?.items)?,
            "boxes" => {
                let (height, width) = value.position()?;
                if height < 1 || width < 1 {
                    return Err(Error::new("a side must be at least 1"));
                }
                let box_of = |cell: Site| (i64::from(cell.0 / 2) / height, i64::from(cell.1 / 2) / width);
                self.borders(true, |_, one, other| box_of(one) != box_of(other));
            }
            "regions" => {
                let labels = self.region_labels(value)?;
                let label = |board: &Board, cell| labels[board.place(cell)?].as_ref();
                self.borders(value.is_constant(), |board, one, other| {
                    label(board, one).zip(label(board, other)).is_some_and(|(one, other)| one != other)
                });
            }
            "cages" => self.cages(value)?,
            "edges" | "links" => self.lines(value, name == "edges")?,
            "top" | "bottom" | "left" | "right" => self.margin(name, value)?,
            "holes" | "corners" | "labels" | "shade" | "walls" | "circles" => {
                for (place, entry) in self.overlay(value)?.items.iter().enumerate() {
                    self.decorate(name, place, entry);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// An axis of enum values has their names beside it.
    fn name_axes(&mut self) {
        let Painter { view, grid, .. } = self.painter;
        for (axis, margin) in grid.array.axes.iter().zip(["left", "top"]) {
            if axis.enumeration.is_some() && !self.has(margin) {
                (0..axis.length).for_each(|line| self.write_beside(margin, line, view.words(&axis.index(line))));
            }
        }
    }

    /// A clue from a grid of this shape is highlighted at its own place.
    fn highlight_clues(&mut self) {
        let view = self.painter.view;
        for (parameter, place) in view.marked_clues.iter().filter_map(|&clue| view.model.clues[clue].origin) {
            if self.overlay(&view.model.parameters[parameter].value).is_ok() {
                self.painter.scene.entries[place].highlighted = true;
            }
        }
        let (height, width) = (self.board().height as i64, self.board().width as i64);
        for &(row, column) in &view.marked_cells {
            if (1..=height).contains(&row) && (1..=width).contains(&column) {
                self.painter.scene.entries[((row - 1) * width + column - 1) as usize].highlighted = true;
            }
        }
    }

    fn overlay(&self, value: &Value) -> Result<Arc<Array>> {
        shaped(value, self.board().height, self.board().width)
    }

    fn decorate(&mut self, name: &str, place: usize, value: &Value) {
        let (view, site) = (self.painter.view, self.board().cell(place));
        let label = view.label(value);
        match name {
            "shade" => self.painter.note(site, value, Role::Shading),
            _ if label.is_empty() && value.is_constant() => {}
            "walls" | "holes" if value.is_constant() => self.painter.note(site, value, Role::Wall),
            "labels" => self.painter.note(site, value, Role::Label),
            _ => self.painter.note(site, value, Role::Shape),
        }
        let entry = &mut self.painter.scene.entries[place];
        entry.highlighted |= view.is_marked(value);
        let mark = |shape, fill| Mark { fill, ..Mark::new(site, shape, true) };
        match name {
            "shade" if view.partial && !value.is_constant() && view.holds(value) == Some(false) => {
                if entry.text.is_empty() {
                    entry.text = "×".into();
                }
            }
            _ if label.is_empty() => {}
            "holes" => _ = self.painter.scene.board.holes.insert(site),
            "labels" => {
                entry.is_given = value.is_constant();
                self.write(place, value, label.into());
            }
            "corners" => {
                // It cuts a gap in a cage's outline.
                let corner = mark(Shape::Label(label.into()), self.has("cages").then_some(Colour::WHITE));
                self.add(Mark { offset: CORNER, size: CORNER_SIZE, flush_left: true, ..corner });
            }
            "shade" if value.is_constant() => self.add(mark(Shape::Cell, Some(Colour::GREY))),
            "shade" => self.add(mark(Shape::Cell, Some(Colour::SHADING))),
            "walls" => self.add(mark(Shape::Cell, Some(Colour::BLACK))),
            _ => self.add(mark(Shape::Circle, Some(if label == "b" { Colour::BLACK } else { Colour::WHITE }))),
        }
    }

    /// Replaces a cell's entry with a shape, or else with text.
    fn write(&mut self, place: usize, symbol: &Value, text: Arc<str>) {
        self.painter.scene.entries[place].text = if let Value::Record(_) = symbol {
            self.stamps.insert(place, symbol.clone());
            Arc::default()
        } else {
            self.stamps.remove(&place);
            text
        };
    }

    fn stamp(&mut self, place: usize, shape: &Value, is_drawn: bool) -> Result<()> {
        let (origin, is_given) = (Some(self.board().cell(place)), self.painter.scene.entries[place].is_given);
        self.painter.draw(shape, Context { origin, is_drawn, is_given, is_silent: false })
    }

    /// The first symbol stands for the least value that an entry could have.
    fn symbols(&mut self, symbols: &[Value]) -> Result<()> {
        if symbols.iter().any(Value::is_collection) {
            return Err(Error::new("a symbol is a text or a shape, not a list"));
        }
        let Painter { view, grid, .. } = self.painter;
        let (entries, marks) = (&grid.array.items, self.painter.scene.marks.len());
        // A fault in a shape should not wait for a solution that has it.
        for symbol in symbols.iter().filter(|symbol| matches!(symbol, Value::Record(_)) && !entries.is_empty()) {
            self.stamp(0, symbol, false)?;
        }
        self.painter.scene.marks.truncate(marks);

        let text = |symbol: &Value| match symbol {
            Value::Record(shape) => shape.get("glyph").map_or("?".to_owned(), |glyph| view.label(glyph)),
            _ => view.label(symbol),
        };
        let labels: Arc<[Arc<str>]> = symbols.iter().map(|symbol| text(symbol).into()).collect();
        let least = |entry: &Value| Some(if entry.is_condition() { 0 } else { entry.scalar().ok()?.bounds().0 });
        let base = entries.iter().filter_map(least).min().unwrap_or(0);
        for (place, entry) in entries.iter().enumerate() {
            self.painter.note(self.board().cell(place), entry, Role::Symbol(base, Arc::clone(&labels)));
            let rank = view.resolve(entry).and_then(|known| usize::try_from(known.code()?.checked_sub(base)?).ok());
            if let Some(rank) = rank.filter(|&rank| rank < symbols.len()) {
                self.write(place, &symbols[rank], Arc::clone(&labels[rank]));
            }
        }
        Ok(())
    }

    /// Where the regions are the solver's to find, two clues alone draw no border.
    fn region_labels(&self, map: &Value) -> Result<Vec<Option<String>>> {
        let view = self.painter.view;
        let label = |label: &Value| {
            let is_clue = view.partial && !label.is_constant() && view.is_given(label);
            if is_clue { None } else { view.resolve(label).map(|known| known.to_string()) }
        };
        Ok(self.overlay(map)?.items.iter().map(label).collect())
    }

    /// Along the rim, and between the cells that are parted.
    fn borders(&mut self, is_given: bool, parted: impl Fn(&Board, Site, Site) -> bool) {
        let Scene { board, marks, .. } = &mut self.painter.scene;
        for (edge, cell, beyond) in board.edges() {
            if beyond.is_none_or(|beyond| parted(board, cell, beyond)) {
                marks.push(Mark::new(edge, Shape::Side, is_given || beyond.is_none()));
            }
        }
    }

    /// A blank is in no cage, nor is a hole.
    fn cages(&mut self, map: &Value) -> Result<()> {
        let mut cages = FxHashMap::<String, Vec<Site>>::default();
        for (place, label) in self.overlay(map)?.items.iter().enumerate() {
            let cell = self.board().cell(place);
            if let Some(label) = self.painter.view.resolve(label)
                && !label.is_blank()
                && self.board().has_cell(cell)
            {
                cages.entry(label.to_string()).or_default().push(cell);
            }
        }
        let mut cages: Vec<Vec<Site>> = cages.into_values().collect();
        cages.sort();
        cages.into_iter().for_each(|cells| self.add(Mark::new(cells[0], Shape::Cage(cells), map.is_constant())));
        Ok(())
    }

    /// `(across, down)`, along the sides of the cells or between their centres.
    fn lines(&mut self, value: &Value, along: bool) -> Result<()> {
        let Value::Tuple(pair) = value else { return Err(value.mismatch("`(across, down)`")) };
        let [across, down] = &pair.items[..] else { return Err(value.mismatch("`(across, down)`")) };
        if along && !self.has("grid") {
            self.painter.scene.board.ruling = Ruling::Dots;
        }
        let view = self.painter.view;
        let (height, width) = (self.board().height + usize::from(along), self.board().width + usize::from(along));
        for (lines, step) in [(across, Site(0, 1)), (down, Site(1, 0))] {
            let columns = width.saturating_sub(step.1 as usize);
            for (place, line) in
                shaped(lines, height.saturating_sub(step.0 as usize), columns)?.items.iter().enumerate()
            {
                let from = Site::cell(place / columns, place % columns) - if along { Site(1, 1) } else { Site(0, 0) };
                let shape = if along { Shape::Side } else { Shape::Path(vec![from, from + step + step]) };
                self.painter.note(from + step, line, Role::Line);
                let (count, highlighted) = (view.resolve(line).and_then(|known| known.code()), view.is_marked(line));
                let state = match count {
                    Some(1..) => State::Drawn,
                    Some(0) if view.partial || highlighted => State::Crossed,
                    _ => State::Unseen,
                };
                let shifts: &[i16] = if count > Some(1) && !along { &[-LINK_SPACING, LINK_SPACING] } else { &[0] };
                for &shift in shifts {
                    let offset = if step.0 == 0 { (shift, 0) } else { (0, shift) };
                    self.add(Mark { state, highlighted, offset, ..Mark::new(from + step, shape.clone(), false) });
                }
            }
        }
        Ok(())
    }

    fn margin(&mut self, margin: &str, value: &Value) -> Result<()> {
        let list = value.array()?;
        let length = if ["top", "bottom"].contains(&margin) { self.board().width } else { self.board().height };
        if list.items.len() != length {
            let expected = text::counted(length, "label");
            return Err(Error::new(format!("expected {expected}, but there are {}", list.items.len())));
        }
        for (line, item) in list.items.iter().enumerate() {
            self.painter.note(self.beside(margin, line), value, Role::Margin(line));
            let labels = item.one_or_several();
            labels.iter().for_each(|label| self.write_beside(margin, line, self.painter.view.label(label)));
        }
        Ok(())
    }

    fn write_beside(&mut self, margin: &str, line: usize, text: String) {
        self.add(Mark::new(self.beside(margin, line), Shape::Label(text.into()), true));
    }

    fn beside(&self, margin: &str, line: usize) -> Site {
        let (Site(row, column), end) = (Site::cell(line, line), self.board().end());
        match margin {
            "top" => Site(-1, column),
            "bottom" => Site(end.0 + 1, column),
            "left" => Site(row, -1),
            _ => Site(row, end.1 + 1),
        }
    }
}

fn shaped(value: &Value, height: usize, width: usize) -> Result<Arc<Array>> {
    let grid = value.grid()?;
    let fits = (grid.height, grid.width) == (height, width);
    if fits { Ok(grid.array) } else { Err(value.mismatch(&format!("a {height}×{width} grid"))) }
}
