//! Reads shapes, which `.csp` code writes as records, into a scene.

use std::sync::Arc;

use super::board::Site;
use super::colour::Colour;
use super::scene::{ENTRY_SIZE, Layer, Mark, Offset, Role, Scene, Shape, State, Subject, ink};
use super::view::View;
use crate::diagnostic::{Error, Result, limit, text};
use crate::model::{Grid, Record, Value};

/// Each kind of shape, by its first field, and the other fields that it may have beside `when` and `glyph`.
const KINDS: [(&str, &[&str]); 9] = [
    ("cell", &["fill"]),
    ("side", &["colour", "width", "dashed"]),
    ("circle", &["size", "fill", "colour", "width", "dashed", "by", "under"]),
    ("polygon", &["points", "fill", "colour", "width", "dashed", "by", "under"]),
    ("line", &["points", "colour", "width", "dashed", "head", "by", "under"]),
    ("path", &["colour", "width", "dashed", "head", "by", "under"]),
    ("cage", &["colour", "width", "dashed"]),
    ("label", &["text", "size", "colour", "fill", "by", "left"]),
    ("at", &["draw"]),
];

/// The greatest size or offset: a hundred cells.
const LARGEST_LENGTH: i64 = 10_000;

/// What a shape takes from the groups that it stands in.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// Where `(0, 0)` is. Outside any group, positions are the grid's own.
    pub origin: Option<Site>,
    pub is_drawn: bool,
    pub is_given: bool,
    /// A group's glyph stands for it.
    pub is_silent: bool,
}

impl Context {
    pub const OUTERMOST: Context = Context { origin: None, is_drawn: true, is_given: true, is_silent: false };
}

pub(super) struct Painter<'a> {
    pub view: &'a View<'a>,
    pub grid: &'a Grid,
    pub scene: Scene,
    /// The weight of the shapes read. A symbol counts in every cell that has it.
    pub spent: usize,
}

impl Painter<'_> {
    /// A shape, or lists of them. A blank is no shape.
    pub fn draw(&mut self, shapes: &Value, context: Context) -> Result<()> {
        self.spent += if shapes.is_collection() { 1 } else { shapes.weight() };
        if self.spent as u64 > limit::WORK {
            return Err(Error::new(format!("drawing this takes more than the limit of {} steps", limit::WORK)));
        }
        match shapes {
            Value::Blank => Ok(()),
            Value::Array(list) => list.items.iter().try_for_each(|shape| self.draw(shape, context)),
            Value::Record(record) => self.draw_record(record, context),
            _ => Err(shapes.mismatch("a shape such as `(circle: (1, 2))`")),
        }
    }

    /// Remembers what a site shows, if the picture is to be filled in.
    pub fn note(&mut self, site: Site, value: &Value, role: Role) {
        if self.view.is_form {
            self.scene.subjects.push(Subject { site, value: value.clone(), role });
        }
    }

    fn draw_record(&mut self, record: &Record, mut context: Context) -> Result<()> {
        let (kind, place) = kind_of(record)?;
        let (condition, words) = (record.get("when"), record.get("text"));
        let holds = condition.map_or(Some(true), |condition| self.view.holds(condition));
        let variables = || condition.into_iter().chain(words);
        // A line that is ruled out shows as a cross, so it has something to highlight too.
        let is_marked = if ["side", "path"].contains(&kind) { View::mentions_marked } else { View::is_marked };
        let highlighted = holds.is_some() && variables().any(|value| is_marked(self.view, value));
        let is_ruled_out = context.is_drawn
            && holds == Some(false)
            && condition.is_some_and(|condition| !condition.is_constant())
            && (self.view.partial || highlighted);
        context.is_drawn &= holds == Some(true);
        context.is_given &= variables().all(|value| self.view.is_given(value));

        let Some((site, shape)) = self.shape(kind, place, record, context)? else { return Ok(()) };
        let role = if ["side", "path"].contains(&kind) { Role::Line } else { Role::Shape };
        condition.into_iter().for_each(|condition| self.note(site, condition, role.clone()));
        words.into_iter().for_each(|words| self.note(site, words, Role::Shape));
        let mut mark = Mark { highlighted, ..Mark::new(site, shape, context.is_given) };
        if kind == "label" && self.scene.board.place(site).is_some() {
            mark.size = ENTRY_SIZE;
        }
        for (name, value) in record.fields().skip(1) {
            self.style(&mut mark, name, value, context).map_err(|error| {
                error.followed_by(&format!(", for the `{name}` of the `{kind}` at {}", place.brief()))
            })?;
        }
        let has_glyph = mark.glyph.is_some();
        if context.is_silent {
            mark.glyph = Some(Arc::default());
        }
        mark.state = match (context.is_drawn, is_ruled_out) {
            (true, _) => State::Drawn,
            (_, true) => State::Crossed,
            _ => State::Unseen,
        };
        self.add(mark, context.is_given);
        match record.get("draw") {
            Some(parts) => {
                self.draw(parts, Context { origin: Some(site), is_silent: context.is_silent || has_glyph, ..context })
            }
            None => Ok(()),
        }
    }

    /// A glyph in a cell takes the place of the cell's entry.
    fn add(&mut self, mut mark: Mark, is_given: bool) {
        let is_line = matches!(mark.shape, Shape::Side | Shape::Path(_));
        if let (false, Some(place)) = (is_line, self.scene.board.place(mark.site)) {
            let entry = &mut self.scene.entries[place];
            entry.highlighted |= std::mem::take(&mut mark.highlighted);
            if let (State::Drawn, Some(glyph)) = (mark.state, mark.glyph.as_mut().filter(|glyph| !glyph.is_empty())) {
                (entry.text, entry.is_glyph, entry.is_given) = (std::mem::take(glyph), true, is_given);
            }
        }
        if is_line || mark.state == State::Drawn {
            self.scene.marks.push(mark);
        }
    }

    /// A path of no cells is no shape, nor is a side between two holes. A group is an empty line, which can carry its glyph.
    fn shape(&self, kind: &str, place: &Value, record: &Record, context: Context) -> Result<Option<(Site, Shape)>> {
        let needed = |name: &str| record.get(name).ok_or_else(|| Error::new(format!("`{kind}` needs `{name}`")));
        let points = || needed("points")?.array()?.items.iter().map(offset).collect::<Result<Vec<_>>>();
        let board = &self.scene.board;
        let inside = |place: &Value| {
            let site = self.site(place, context)?;
            match kind {
                _ if !board.encloses(site) => Err(outside(place)),
                "cell" | "cage" if !site.is_cell() => Err(place.mismatch("one cell")),
                "side" if !board.steps().contains(&site.crossing()) => Err(place.mismatch("two cells side by side")),
                _ => Ok(site),
            }
        };
        let shape = match kind {
            "cell" => return Ok(Some((inside(place)?, Shape::Cell))),
            "side" => {
                let edge = inside(place)?;
                let is_on_board = board.has_cell(edge + edge.crossing()) || board.has_cell(edge - edge.crossing());
                return Ok(is_on_board.then_some((edge, Shape::Side)));
            }
            "path" | "cage" => {
                let sites = place.array()?.items.iter().map(inside).collect::<Result<Vec<_>>>()?;
                let site = match sites[..] {
                    [] => return Ok(None),
                    [from, to] if kind == "path" => Site((from.0 + to.0) / 2, (from.1 + to.1) / 2),
                    [first, ..] => first,
                };
                return Ok(Some((site, if kind == "path" { Shape::Path(sites) } else { Shape::Cage(sites) })));
            }
            "circle" => Shape::Circle,
            "polygon" => Shape::Polygon(points()?),
            "line" => Shape::Line(points()?),
            "label" => Shape::Label(self.view.label(needed("text")?).into()),
            _ => needed("draw").map(|_| Shape::Line(Vec::new()))?,
        };
        Ok(Some((self.site(place, context)?, shape)))
    }

    /// A cell, or the edge or point where some cells meet, at most one cell outside the board.
    fn site(&self, place: &Value, context: Context) -> Result<Site> {
        let cells = place.one_or_several();
        let position = |cell: &Value| if context.origin.is_some() { cell.position() } else { self.grid.place_of(cell) };
        let positions = cells.iter().map(position).collect::<Result<Vec<_>>>()?;
        let (origin, end) = (context.origin.unwrap_or(Site::cell(0, 0)), self.scene.board.end());
        let middle = |part: fn(&(i64, i64)) -> i64, origin: i32, end: i32| {
            let parts = positions.iter().map(part);
            match parts.clone().min().zip(parts.max()) {
                Some((least, most)) if most.abs_diff(least) <= 1 => {
                    let middle = least.saturating_add(most).saturating_add(origin.into());
                    i32::try_from(middle)
                        .ok()
                        .filter(|middle| (-1..=end + 1).contains(middle))
                        .ok_or_else(|| outside(place))
                }
                _ => Err(Error::new(format!("{} is not a cell, or cells that touch", place.brief()))),
            }
        };
        Ok(Site(middle(|at| at.0, origin.0, end.0)?, middle(|at| at.1, origin.1, end.1)?))
    }

    fn style(&self, mark: &mut Mark, name: &str, value: &Value, context: Context) -> Result<()> {
        let truth = || value.integer().map(|number| number != 0);
        match name {
            "colour" => mark.colour = Colour::read(value, ink(context.is_given))?,
            "fill" => mark.fill = Colour::read(value, ink(context.is_given))?,
            "size" => mark.size = length(value.integer()?, 0)?,
            "width" => mark.width = length(value.integer()?, 0)?,
            "by" => mark.offset = offset(value)?,
            "dashed" => mark.dashed = truth()?,
            "head" => mark.has_head = truth()?,
            "left" => mark.flush_left = truth()?,
            "under" if truth()? => mark.layer = Layer::Under,
            "glyph" => mark.glyph = Some(self.view.label(value).into()),
            _ => {}
        }
        Ok(())
    }
}

/// The name and value of a shape's first field, once its other fields are known to suit it.
fn kind_of(record: &Record) -> Result<(&str, &Value)> {
    let (kind, place) = record.fields().next().unwrap_or(("", &Value::Blank));
    let Some((_, own)) = KINDS.iter().find(|(name, _)| *name == kind) else {
        let kinds = KINDS.map(|(name, _)| name);
        let help = text::suggestion(kind, kinds).unwrap_or(format!("a shape begins with {}", kinds.join(", ")));
        return Err(Error::new(format!("there is no shape `{kind}`")).with_help(help));
    };
    let allowed = || own.iter().copied().chain(["when", "glyph"]);
    match record.fields().skip(1).find(|(name, _)| allowed().all(|own| own != *name)) {
        None => Ok((kind, place)),
        Some((name, _)) => {
            let help = text::suggestion(name, allowed())
                .unwrap_or(format!("it may have {}", allowed().collect::<Vec<_>>().join(", ")));
            Err(Error::new(format!("the shape `{kind}` has no `{name}`")).with_help(help))
        }
    }
}

fn outside(place: &Value) -> Error {
    Error::new(format!("{} lies outside the grid", place.brief()))
}

fn length(number: i64, least: i64) -> Result<i16> {
    if (least..=LARGEST_LENGTH).contains(&number) {
        Ok(number as i16)
    } else {
        Err(Error::new(format!("{number} is not from {least} to {LARGEST_LENGTH}")))
    }
}

fn offset(value: &Value) -> Result<Offset> {
    let (down, across) = value.position()?;
    Ok((length(down, -LARGEST_LENGTH)?, length(across, -LARGEST_LENGTH)?))
}
