//! What each option of `show` adds to a picture.

use std::sync::Arc;

use super::picture::{Circle, Fill, LEFT, MARGINS, Path, Picture, Place, TOP};
use super::view::View;
use crate::diagnostic::{Error, Result, text};
use crate::model::{Array, Grid, ShowOption, Value};

const OPTIONS: [&str; 19] = [
    "symbols",
    "boxes",
    "regions",
    "cages",
    "corners",
    "labels",
    "shade",
    "walls",
    "circles",
    "top",
    "bottom",
    "left",
    "right",
    "edges",
    "links",
    "signs",
    "thermometers",
    "arrows",
    "chart",
];

struct Painter<'a> {
    view: &'a View<'a>,
    grid: &'a Grid,
    picture: Picture,
}

pub(super) fn picture(view: &View<'_>, grid: &Grid, options: &[ShowOption]) -> Result<Picture> {
    let mut painter = Painter { view, grid, picture: Picture::new(grid.height, grid.width) };
    painter.contents();
    for option in options {
        if !OPTIONS.contains(&option.name.text()) {
            let help = text::suggestion(option.name.text(), OPTIONS)
                .unwrap_or(format!("the options are {}", OPTIONS.join(", ")));
            return Err(Error::new(format!("`show` has no option `{}`", option.name.text()))
                .at(&option.name)
                .with_help(help));
        }
        painter.apply(option.name.text(), &option.value).map_err(|error| error.at(&option.span))?;
    }
    painter.mark_clues();
    Ok(painter.picture)
}

impl Painter<'_> {
    fn label(&self, value: &Value) -> String {
        match self.view.resolve(value) {
            None | Some(Value::Blank | Value::Boolean(false)) => String::new(),
            Some(Value::Boolean(true)) => "●".to_owned(),
            Some(known) => self.view.words(&known),
        }
    }

    fn contents(&mut self) {
        for (place, entry) in self.grid.array.items.iter().enumerate() {
            let label = self.label(entry);
            // Empty cells share one text.
            let text = if label.is_empty() { Arc::default() } else { label.into() };
            let cell = &mut self.picture.cells[place];
            (cell.is_clue, cell.marked, cell.text) = (self.view.is_given(entry), self.view.is_marked(entry), text);
        }
        for (axis, margin) in
            self.grid.array.axes.iter().zip([LEFT, TOP]).filter(|(axis, _)| axis.enumeration.is_some())
        {
            self.picture.margins[margin] =
                (0..axis.length).map(|position| vec![self.view.words(&axis.index(position))]).collect();
        }
    }

    /// A clue from a grid of this shape is marked at its own place.
    fn mark_clues(&mut self) {
        let model = self.view.model;
        for (parameter, place) in self.view.marked_clues.iter().filter_map(|&clue| model.clues[clue].origin) {
            if self.overlay(&model.parameters[parameter].value).is_ok() {
                self.picture.cells[place].marked = true;
            }
        }
    }

    fn shaped(&self, value: &Value, (height, width): Place) -> Result<Arc<Array>> {
        let grid = value.grid()?;
        let fits = (grid.height, grid.width) == (height, width);
        if fits { Ok(grid.array) } else { Err(value.mismatch(&format!("a {height}×{width} grid"))) }
    }

    fn overlay(&self, value: &Value) -> Result<Arc<Array>> {
        self.shaped(value, (self.grid.height, self.grid.width))
    }

    fn place(&self, position: &Value) -> Result<Place> {
        let (row, column) = self.grid.locate(position.position()?);
        self.grid
            .get(row, column)
            .map(|_| (row as usize, column as usize))
            .ok_or_else(|| Error::new(format!("{position} lies outside the grid")))
    }

    fn apply(&mut self, name: &str, value: &Value) -> Result<()> {
        match name {
            "symbols" => self.symbols(&value.array()?.items)?,
            "boxes" => {
                let (height, width) = value.position()?;
                if height < 1 || width < 1 {
                    return Err(Error::new("a side must be at least 1"));
                }
                let box_of = |(row, column): Place| (row as i64 / height, column as i64 / width);
                self.borders(false, |one, other| box_of(one) == box_of(other));
            }
            "regions" | "cages" => {
                let (map, width) = (self.overlay(value)?, self.grid.width);
                let labels: Vec<Option<String>> =
                    map.items.iter().map(|label| self.view.resolve(label).map(|known| known.to_string())).collect();
                self.borders(name == "cages", |one, other| {
                    let [one, other] = [one, other].map(|(row, column)| labels[row * width + column].as_ref());
                    one.zip(other).is_none_or(|(one, other)| one == other)
                });
            }
            "edges" | "links" => self.lines(value, name == "edges")?,
            "signs" => value.array()?.items.iter().try_for_each(|sign| self.sign(sign))?,
            "thermometers" | "arrows" => {
                for path in &value.array()?.items {
                    let places: Vec<Place> =
                        path.array()?.items.iter().map(|position| self.place(position)).collect::<Result<_>>()?;
                    if places.len() > 1 {
                        let kind = if name == "arrows" { Path::Arrow } else { Path::Thermometer };
                        self.picture.paths.push((kind, places));
                    }
                }
            }
            _ => match MARGINS.iter().position(|margin| *margin == name) {
                Some(margin) => self.margin(margin, value)?,
                None => self
                    .overlay(value)?
                    .items
                    .iter()
                    .enumerate()
                    .for_each(|(place, entry)| self.decorate(name, place, entry)),
            },
        }
        Ok(())
    }

    fn decorate(&mut self, name: &str, place: usize, entry: &Value) {
        let label = self.label(entry);
        let cell = &mut self.picture.cells[place];
        cell.marked |= self.view.is_marked(entry);
        match name {
            "shade"
                if self.view.partial
                    && !entry.is_constant()
                    && self.view.resolve(entry).is_some()
                    && label.is_empty()
                    && cell.text.is_empty() =>
            {
                cell.text = "×".into();
            }
            _ if label.is_empty() => {}
            "corners" => cell.corner = label.into(),
            "labels" => (cell.text, cell.is_clue) = (label.into(), entry.is_constant()),
            "shade" => cell.fill = Fill::Shaded,
            "walls" => cell.fill = Fill::Wall,
            _ => cell.circle = Some(if label == "b" { Circle::Solid } else { Circle::Hollow }),
        }
    }

    /// The first symbol stands for the least value that an entry could have.
    fn symbols(&mut self, symbols: &[Value]) -> Result<()> {
        let entries = &self.grid.array.items;
        let labels: Vec<Arc<str>> = symbols.iter().map(|symbol| self.label(symbol).into()).collect();
        let least = |entry: &Value| Some(if entry.is_condition() { 0 } else { entry.scalar().ok()?.bounds().0 });
        let base = entries.iter().filter_map(least).min().unwrap_or(0);
        for (place, entry) in entries.iter().enumerate() {
            let symbol = self
                .view
                .resolve(entry)
                .and_then(|known| labels.get(usize::try_from(known.code()?.checked_sub(base)?).ok()?));
            if let Some(symbol) = symbol {
                self.picture.cells[place].text = Arc::clone(symbol);
            }
        }
        if symbols.iter().any(Value::is_collection) {
            Err(Error::new("a symbol is a text, not a list"))
        } else {
            Ok(())
        }
    }

    fn borders(&mut self, cages: bool, together: impl Fn(Place, Place) -> bool) {
        self.picture.has_cages |= cages;
        for point in self.picture.side_points() {
            let [one, other] = self.picture.cells_beside(point);
            let parted = one.zip(other).is_none_or(|(one, other)| !together(one, other));
            let side = self.picture.side_mut(point);
            *if cages { &mut side.caged } else { &mut side.heavy } |= parted;
        }
    }

    /// `(across, down)`, along the sides of the cells or between their centres.
    fn lines(&mut self, value: &Value, along: bool) -> Result<()> {
        let Value::Tuple(pair) = value else { return Err(value.mismatch("`(across, down)`")) };
        let [across, down] = &pair.items[..] else { return Err(value.mismatch("`(across, down)`")) };
        let (height, width) = (self.grid.height + usize::from(along), self.grid.width + usize::from(along));
        (self.picture.dotted, self.picture.linked) = (self.picture.dotted | along, self.picture.linked | !along);
        for (lines, (down, right)) in [(across, (0, 1)), (down, (1, 0))] {
            let shape = (height.saturating_sub(down), width.saturating_sub(right));
            for (place, line) in self.shaped(lines, shape)?.items.iter().enumerate() {
                let inset = usize::from(!along);
                let count = self.view.resolve(line).and_then(|known| known.code());
                let side =
                    self.picture.side_mut((place / shape.1 * 2 + down + inset, place % shape.1 * 2 + right + inset));
                side.marked = self.view.is_marked(line);
                side.crossed = count == Some(0) && (self.view.partial || side.marked);
                if along { side.drawn = count > Some(0) } else { side.links = count.unwrap_or(0).clamp(0, 2) as u8 }
            }
        }
        Ok(())
    }

    /// `(p, q, text)`. A `<` turns to point at `p`.
    fn sign(&mut self, sign: &Value) -> Result<()> {
        let refusal = || sign.mismatch("`(p, q, text)` with `p` beside `q`");
        let Value::Tuple(parts) = sign else { return Err(refusal()) };
        let [one, other, symbol] = &parts.items[..] else { return Err(refusal()) };
        let (one, other, symbol) = (self.place(one)?, self.place(other)?, self.label(symbol));
        let turned = match (other.0 as i64 - one.0 as i64, other.1 as i64 - one.1 as i64) {
            (0, 1) => "<",
            (0, -1) => ">",
            (1, 0) => "∧",
            (-1, 0) => "∨",
            _ => return Err(refusal()),
        };
        self.picture.side_mut((one.0 + other.0 + 1, one.1 + other.1 + 1)).sign =
            if symbol == "<" { turned.to_owned() } else { symbol };
        Ok(())
    }

    fn margin(&mut self, margin: usize, value: &Value) -> Result<()> {
        let (list, length) = (value.array()?, if margin < LEFT { self.grid.width } else { self.grid.height });
        if list.items.len() != length {
            return Err(Error::new(format!(
                "expected {}, but there are {}",
                text::counted(length, "label"),
                list.items.len()
            )));
        }
        let labels = |item: &Value| match item {
            Value::Array(several) => several.items.iter().map(|label| self.label(label)).collect(),
            _ => vec![self.label(item)],
        };
        self.picture.margins[margin] = list.items.iter().map(labels).collect();
        Ok(())
    }
}
