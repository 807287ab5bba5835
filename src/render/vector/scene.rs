//! A scene as shapes for a pen.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::layout::{Layout, UNIT};
use super::pen::{Item, Lettering, Paint, Pen, Point, paint, rounded};
use crate::render::board::{Ruling, Site};
use crate::render::chart::Anchor;
use crate::render::colour::Colour;
use crate::render::place::Place;
use crate::render::scene::{BORDER_WIDTH, ENTRY_SIZE, Layer, Mark, Scene, Shape, State, ink};

/// The width of a character, as a share of its size.
const CHARACTER: f64 = 0.64;
/// The size of an entry of several characters.
const LONG_ENTRY: f64 = 15.0;
/// How far an entry makes way for a label in its cell's corner.
const CORNER_ROOM: f64 = 3.0;
/// The room between the board and its margin, and for each line of labels there.
const MARGIN_GAP: f64 = 7.0;
const MARGIN_LINE: f64 = 22.0;
/// An arrow's head is this long beyond its line's own widths, and this many radians from its shaft.
const BARB: f64 = 3.0;
const BARB_WIDTHS: f64 = 2.8;
const BARB_ANGLE: f64 = 0.6;
const DOT_WIDTH: f64 = 4.5;
const HALO_WIDTH: f64 = 12.0;
const CROSS_SIZE: f64 = 12.0;

struct Plotter<'a> {
    scene: &'a Scene,
    layout: Layout<'a>,
    pen: Pen,
    /// The top left and the bottom right of all that is drawn.
    bounds: [Point; 2],
    /// Where text must be white.
    dark: FxHashSet<Site>,
}

/// Draws a scene from its top left corner, adds its places, and returns its size.
pub(super) fn draw(pen: &mut Pen, scene: &Scene, corner: Point, places: &mut Vec<Place>) -> Point {
    let layout = Layout::of(scene);
    let start = scene.board.cells().next().map_or((0.0, 0.0), |cell| layout.point(cell, (0, 0)));
    let mut plotter = Plotter { scene, layout, pen: Pen::default(), bounds: [start; 2], dark: FxHashSet::default() };
    plotter.layer(Layer::Ground);
    plotter.heat();
    plotter.highlights();
    plotter.layer(Layer::Under);
    plotter.ruling();
    plotter.layer(Layer::Lines);
    plotter.layer(Layer::Figures);
    plotter.entries();
    plotter.layer(Layer::Text);
    plotter.margins();
    for &site in scene.fields.keys().filter(|&&site| !scene.board.encloses(site)) {
        plotter.cover(&plotter.layout.corners(site));
    }
    let [(left, top), (right, bottom)] = plotter.bounds;
    let (x, y) = (rounded((corner.0 - left).round()), rounded((corner.1 - top).round()));
    places.extend(plotter.layout.places(scene, plotter.bounds, (x, y)));
    pen.items.push(Item::Group((x, y), plotter.pen.items));
    ((right - left).round(), (bottom - top).round())
}

impl Plotter<'_> {
    fn cover(&mut self, points: &[Point]) {
        for &(x, y) in points {
            let [least, most] = self.bounds;
            self.bounds = [(least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y))];
        }
    }

    fn ruling(&mut self) {
        let board = &self.scene.board;
        board.cells().for_each(|cell| self.cover(&self.layout.corners(cell)));
        let thin = paint(None, Some(Colour::GREY), 1.0);
        match board.ruling {
            Ruling::None => {}
            Ruling::Dots => {
                let corners = [Site(-1, -1), Site(-1, 1), Site(1, -1), Site(1, 1)];
                let mut dots: Vec<Site> = board.cells().flat_map(|cell| corners.map(|step| cell + step)).collect();
                dots.sort();
                dots.dedup();
                let style = paint(None, Some(Colour::BLACK), DOT_WIDTH);
                dots.into_iter().for_each(|dot| self.pen.line(&[self.layout.point(dot, (0, 0)); 2], style));
            }
            ruling => {
                let inner = Paint { dashed: ruling == Ruling::Dashes, ..thin };
                let rim = paint(None, Some(Colour::BLACK), f64::from(BORDER_WIDTH) * UNIT);
                for (style, on_rim) in [(inner, false), (rim, true)] {
                    for (edge, ..) in board.edges().filter(|(_, _, beyond)| beyond.is_none() == on_rim) {
                        self.pen.line(&self.layout.side(edge), style);
                    }
                }
            }
        }
    }

    fn heat(&mut self) {
        for (place, entry) in self.scene.entries.iter().enumerate().filter(|(_, entry)| entry.heat.is_some()) {
            self.pen.polygon(&self.layout.corners(self.scene.board.cell(place)), paint(entry.heat, None, 0.0));
        }
    }

    /// A dark cell keeps its colour, and is ringed.
    fn highlights(&mut self) {
        let (scene, yellow) = (self.scene, Some(Colour::HIGHLIGHT));
        for (place, _) in scene.entries.iter().enumerate().filter(|(_, entry)| entry.highlighted) {
            let cell = scene.board.cell(place);
            if self.dark.contains(&cell) {
                let style = paint(None, yellow, HALO_WIDTH / 2.0);
                self.layout.outline(&[cell]).iter().for_each(|line| self.pen.line(line, style));
            } else {
                self.pen.polygon(&self.layout.corners(cell), paint(yellow, None, 0.0));
            }
        }
        for mark in scene.marks.iter().filter(|mark| mark.highlighted) {
            self.pen.line(&self.points(mark), paint(None, yellow, HALO_WIDTH));
        }
    }

    fn layer(&mut self, layer: Layer) {
        let scene = self.scene;
        for mark in scene.marks.iter().filter(|mark| mark.layer == layer) {
            match mark.state {
                State::Drawn => self.mark(mark),
                State::Crossed => {
                    self.text(self.layout.point(mark.site, (0, 0)), "×", CROSS_SIZE, Anchor::Middle, Colour::SHADING)
                }
                State::Unseen => {}
            }
        }
    }

    fn points(&self, mark: &Mark) -> Vec<Point> {
        let (layout, (down, across)) = (&self.layout, mark.offset);
        match &mark.shape {
            Shape::Cell => layout.corners(mark.site),
            Shape::Side => layout.side(mark.site).to_vec(),
            Shape::Polygon(points) | Shape::Line(points) => {
                points.iter().map(|point| layout.point(mark.site, (point.0 + down, point.1 + across))).collect()
            }
            Shape::Path(sites) => sites.iter().map(|&site| layout.point(site, mark.offset)).collect(),
            Shape::Circle | Shape::Cage(_) | Shape::Label(_) => vec![layout.point(mark.site, mark.offset); 2],
        }
    }

    fn mark(&mut self, mark: &Mark) {
        let (points, size, width) = (self.points(mark), f64::from(mark.size) * UNIT, f64::from(mark.width) * UNIT);
        let is_lost = matches!(mark.shape, Shape::Line(_)) && self.dark.contains(&mark.site);
        let colour = mark.colour.map(|colour| if is_lost && colour == Colour::BLACK { Colour::WHITE } else { colour });
        let style = Paint { dashed: mark.dashed, ..paint(mark.fill, colour, width) };
        if let (Shape::Cell | Shape::Circle | Shape::Polygon(_), Some(fill), (0, 0)) =
            (&mark.shape, mark.fill, mark.offset)
        {
            _ = if fill.is_dark() { self.dark.insert(mark.site) } else { self.dark.remove(&mark.site) };
        }
        match &mark.shape {
            Shape::Label(_) if self.is_in_margin(mark) => return,
            Shape::Label(text) => self.label(mark, points[0], text, size),
            Shape::Cell | Shape::Polygon(_) => self.pen.polygon(&points, style),
            Shape::Cage(cells) => self.layout.outline(cells).iter().for_each(|line| self.pen.line(line, style)),
            Shape::Circle => {
                let ((x, y), radius) = (points[0], size / 2.0);
                self.pen.circle((x, y), radius, style);
                self.cover(&[(x - radius, y - radius), (x + radius, y + radius)]);
            }
            Shape::Side | Shape::Line(_) | Shape::Path(_) => {
                self.pen.line(&points, style);
                if let (true, &[.., before, tip]) = (mark.has_head, &points[..]) {
                    let (angle, length) = ((before.1 - tip.1).atan2(before.0 - tip.0), BARB + BARB_WIDTHS * width);
                    let barb =
                        |turn: f64| (tip.0 + length * (angle + turn).cos(), tip.1 + length * (angle + turn).sin());
                    self.pen.line(&[barb(BARB_ANGLE), tip, barb(-BARB_ANGLE)], style);
                }
            }
        }
        self.cover(&points);
    }

    fn label(&mut self, mark: &Mark, (x, y): Point, text: &str, size: f64) {
        let Some(colour) = mark.colour else { return };
        if mark.fill.is_some() && !text.is_empty() {
            let width = text.width() as f64 * size * CHARACTER;
            let left = if mark.flush_left { x } else { x - width / 2.0 };
            let [left, right, top, bottom] = [left - 0.5, left + width + 0.5, y - size / 2.0, y + size / 2.0];
            self.pen
                .polygon(&[(left, top), (right, top), (right, bottom), (left, bottom)], paint(mark.fill, None, 0.0));
        }
        let on_dark = mark.fill.map_or(self.dark.contains(&mark.site), Colour::is_dark);
        let colour = if on_dark && colour.is_dark() { Colour::WHITE } else { colour };
        self.text((x, y), text, size, if mark.flush_left { Anchor::Start } else { Anchor::Middle }, colour);
    }

    fn text(&mut self, (x, y): Point, text: &str, size: f64, anchor: Anchor, colour: Colour) {
        let width = text.width() as f64 * size * CHARACTER;
        let left = match anchor {
            Anchor::Start => x,
            Anchor::End => x - width,
            Anchor::Middle => x - width / 2.0,
        };
        if !text.is_empty() {
            self.cover(&[(left, y - size / 2.0), (left + width, y + size / 2.0)]);
            self.pen.text((x, y), text, anchor, Lettering::plain(size, colour));
        }
    }

    fn entries(&mut self) {
        let scene = self.scene;
        let cornered: FxHashSet<Site> =
            scene.marks.iter().filter(|mark| mark.flush_left).map(|mark| mark.site).collect();
        for (place, entry) in scene.entries.iter().enumerate().filter(|(_, entry)| !entry.is_glyph) {
            let cell = scene.board.cell(place);
            let (x, y) = self.layout.point(cell, (0, 0));
            let is_long = self.layout.is_widened() || entry.text.width() > 2;
            let size = if is_long { LONG_ENTRY } else { f64::from(ENTRY_SIZE) * UNIT };
            let colour = if self.dark.contains(&cell) { Colour::WHITE } else { ink(entry.is_given) };
            let y = if cornered.contains(&cell) { y + CORNER_ROOM } else { y };
            if scene.board.has_cell(cell) {
                self.text((x, y), &entry.text, size, Anchor::Middle, colour);
            }
        }
    }

    fn is_in_margin(&self, mark: &Mark) -> bool {
        !self.scene.board.encloses(mark.site) && mark.offset == (0, 0)
    }

    /// Labels at one site outside the board stand in a row or a column, which begins or ends at the board.
    fn margins(&mut self) {
        let (scene, mut piles) = (self.scene, BTreeMap::<Site, Vec<(&Mark, &str)>>::new());
        for mark in scene.marks.iter().filter(|mark| self.is_in_margin(mark)) {
            if let Shape::Label(text) = &mark.shape {
                piles.entry(mark.site).or_default().push((mark, text));
            }
        }
        let end = scene.board.end();
        for (site, mut pile) in piles {
            let nearest = Site(site.0.clamp(0, end.0), site.1.clamp(0, end.1));
            let (outward, (x, y)) = (site - nearest, self.layout.point(nearest, (0, 0)));
            if outward < Site(0, 0) {
                pile.reverse();
            }
            let mut distance = MARGIN_GAP;
            for (mark, text) in pile {
                let size = f64::from(mark.size) * UNIT;
                let width = text.width() as f64 * size * CHARACTER;
                let (own, room) = if outward.0 == 0 { (width, width + MARGIN_GAP) } else { (size, MARGIN_LINE) };
                let middle = distance + own / 2.0;
                let point = (x + f64::from(outward.1) * middle, y + f64::from(outward.0) * middle);
                self.label(mark, point, text, size);
                distance += room;
            }
        }
    }
}
