//! What characters can show of a scene: a little at each cell, edge and point.

use rustc_hash::FxHashMap;

use crate::render::board::{Board, Ruling, Site};
use crate::render::colour::Colour;
use crate::render::scene::{Layer, Mark, PATH_WIDTH, Scene, Shape, State};

/// A cell's colour is a wall below the first brightness, and a shade below the second.
const DARKEST_SHADE: u32 = 48;
const DARKEST_TINT: u32 = 176;
/// For each step of a path, row by row from up and to the left.
const HEADED_STROKES: [&str; 9] = ["↖", "↑", "↗", "←", "·", "→", "↙", "↓", "↘"];
const PLAIN_STROKES: [&str; 9] = ["╲", "║", "╱", "═", "·", "═", "╱", "║", "╲"];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Fill {
    #[default]
    Clear,
    Tinted,
    Shaded,
    Wall,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Circle {
    Hollow,
    Solid,
    /// Beneath whatever the cell holds.
    Ring,
}

/// What the marks at one site come to.
#[derive(Clone, Default)]
pub(super) struct Spot<'a> {
    pub text: &'a str,
    pub corner: &'a str,
    pub fill: Fill,
    pub circle: Option<Circle>,
    /// A line runs along this edge, or may come to.
    pub bordered: bool,
    pub reserved: bool,
    /// This cell is in a cage, or this edge on the outline of one.
    pub caged: bool,
    /// How many thin lines cross this edge, from centre to centre.
    pub links: u8,
    /// A piece of any other path.
    pub stroke: &'a str,
    pub crossed: bool,
    pub highlighted: bool,
}

#[derive(Default)]
pub(super) struct Lattice<'a> {
    spots: FxHashMap<Site, Spot<'a>>,
    plain: Spot<'a>,
    pub has_cages: bool,
    pub has_paths: bool,
}

impl<'a> Lattice<'a> {
    pub fn of(scene: &'a Scene) -> Lattice<'a> {
        let (mut lattice, board) = (Lattice::default(), &scene.board);
        for mark in scene.marks.iter().filter(|mark| mark.glyph.as_deref() != Some("") && board.encloses(mark.site)) {
            // Rows of hexagons have no room between them.
            if board.ruling != Ruling::Hexagons
                || mark.site.is_cell() && !matches!(mark.shape, Shape::Path(_) | Shape::Cage(_))
            {
                lattice.add(board, mark);
            }
        }
        if board.ruling == Ruling::Dashes {
            let rim = board.edges().filter(|(_, _, beyond)| beyond.is_none());
            rim.for_each(|(edge, ..)| lattice.spot(edge).bordered = true);
        }
        lattice
    }

    pub fn at(&self, site: Site) -> &Spot<'a> {
        self.spots.get(&site).unwrap_or(&self.plain)
    }

    /// Those that any mark is at, in no order.
    pub fn spots(&self) -> impl Iterator<Item = (Site, &Spot<'a>)> {
        self.spots.iter().map(|(&site, spot)| (site, spot))
    }

    fn spot(&mut self, site: Site) -> &mut Spot<'a> {
        self.spots.entry(site).or_default()
    }

    fn add(&mut self, board: &Board, mark: &'a Mark) {
        let spot = self.spot(mark.site);
        match (&mark.shape, mark.text()) {
            (Shape::Path(sites), _) => {
                self.has_paths = true;
                sites.windows(2).for_each(|leg| self.leg(board, mark, leg[0], leg[1]));
            }
            (Shape::Cage(cells), _) => {
                self.has_cages = true;
                let mut sorted = cells.clone();
                sorted.sort();
                for &cell in cells {
                    self.spot(cell).caged = true;
                    for &step in board.steps() {
                        self.spot(cell + step).caged |= sorted.binary_search(&(cell + step + step)).is_err();
                    }
                }
            }
            (Shape::Side, None) => {
                spot.reserved = true;
                spot.bordered |= mark.state == State::Drawn;
                spot.note(mark);
            }
            _ if mark.state != State::Drawn => {}
            (_, Some("")) => {}
            (_, Some(text)) if mark.site.is_cell() && mark.offset != (0, 0) => spot.corner = text,
            (_, Some(text)) => spot.text = text,
            (Shape::Cell, None) => {
                spot.fill = match mark.fill.filter(|&fill| fill != Colour::WHITE).map(Colour::brightness) {
                    None => Fill::Clear,
                    Some(..DARKEST_SHADE) => Fill::Wall,
                    Some(DARKEST_SHADE..DARKEST_TINT) => Fill::Shaded,
                    Some(_) => Fill::Tinted,
                }
            }
            (Shape::Circle, None) => {
                spot.circle = Some(match mark.fill {
                    _ if mark.layer == Layer::Under && mark.site.is_cell() => Circle::Ring,
                    Some(fill) if fill.is_dark() => Circle::Solid,
                    _ => Circle::Hollow,
                })
            }
            _ => {}
        }
    }

    /// A leg that is not level, upright or diagonal shows only at its middle.
    fn leg(&mut self, board: &Board, mark: &'a Mark, from: Site, to: Site) {
        let Site(down, across) = to - from;
        let (step, length) = (Site(down.signum(), across.signum()), down.abs().max(across.abs()));
        let is_straight = down == 0 || across == 0 || down.abs() == across.abs();
        let is_link = mark.width <= PATH_WIDTH && !mark.has_head && mark.glyph.is_none() && (down == 0 || across == 0);
        let strokes = if mark.has_head { HEADED_STROKES } else { PLAIN_STROKES };
        let stroke = mark.text().unwrap_or(strokes[(3 * step.0 + step.1 + 4) as usize]);
        let end = board.end();
        for part in (0..=length).filter(|&part| is_straight || part == length / 2) {
            let site = from + Site(down * part / length.max(1), across * part / length.max(1));
            if site.is_cell() || !(1..end.0).contains(&site.0) || !(1..end.1).contains(&site.1) {
                continue;
            }
            let spot = self.spot(site);
            spot.note(mark);
            match mark.state {
                State::Drawn if !is_link => spot.stroke = stroke,
                State::Drawn if [step, Site(0, 0) - step].contains(&site.crossing()) => {
                    spot.links = spot.links.max(if mark.offset == (0, 0) { 1 } else { 2 })
                }
                State::Drawn => spot.bordered = true,
                _ => {}
            }
        }
    }
}

impl Spot<'_> {
    fn note(&mut self, line: &Mark) {
        self.crossed |= line.state == State::Crossed;
        self.highlighted |= line.highlighted;
    }

    /// What stands on an edge or a point.
    pub fn sign(&self) -> &str {
        match self.circle {
            _ if !self.text.is_empty() => self.text,
            Some(Circle::Solid) => "●",
            Some(_) => "○",
            None => "",
        }
    }
}
