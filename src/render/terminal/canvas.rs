//! A scene as text: a line for each row of cells, and one between rows wherever something lies there.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::lattice::{Circle, Fill, Lattice};
use crate::render::board::{Board, Ruling, Site};
use crate::render::scene::{Entry, Scene};

/// Junctions by their arms: up 1, down 2, left 4, right 8.
const LIGHT: [char; 16] = [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];
const HEAVY: [char; 16] = [' ', '╹', '╻', '┃', '╸', '┛', '┓', '┫', '╺', '┗', '┏', '┣', '━', '┻', '┳', '╋'];
const ARMS: [Site; 4] = [Site(-1, 0), Site(1, 0), Site(0, -1), Site(0, 1)];
/// Between two cells side by side, by the number of links.
const LEVEL_LINKS: [char; 3] = [' ', '─', '═'];
const CLUE: &str = "1;36";
const HIGHLIGHT: &str = "1;7;33";

/// Up to this width, all columns are made as wide as the widest.
const WIDEST_EVENED: usize = 5;

pub(in crate::render) fn draw(scene: &Scene, colour: bool) -> String {
    let mut canvas = Canvas {
        board: &scene.board,
        entries: &scene.entries,
        lattice: Lattice::of(scene),
        margins: scene.margins(),
        colour,
        bracket_clues: false,
        spans: Vec::new(),
        padding: 0,
        rows: Vec::new(),
    };
    canvas.measure_cells();
    canvas.measure_gaps();
    canvas.draw()
}

struct Canvas<'a> {
    board: &'a Board,
    entries: &'a [Entry],
    lattice: Lattice<'a>,
    margins: BTreeMap<Site, Vec<&'a str>>,
    colour: bool,
    /// Clues stand among other entries, so they are set apart.
    bracket_clues: bool,
    /// The width of each column of sites, and how much of a cell's is room beside its text.
    spans: Vec<usize>,
    padding: usize,
    /// Whether each row of sites is drawn.
    rows: Vec<bool>,
}

fn padded(text: &str, width: usize, [left, right]: [char; 2]) -> String {
    let room = width.saturating_sub(text.width());
    let fill = |filler: char, count: usize| filler.to_string().repeat(count);
    format!("{}{text}{}", fill(left, room.div_ceil(2)), fill(right, room / 2))
}

impl Canvas<'_> {
    fn entry(&self, cell: Site) -> &Entry {
        &self.entries[cell.0 as usize / 2 * self.board.width + cell.1 as usize / 2]
    }

    /// A cell's text, and whether it is a clue. A label stands in front of the entry.
    fn text(&self, cell: Site) -> (&str, bool) {
        match self.lattice.at(cell).text {
            "" => (&self.entry(cell).text, self.entry(cell).is_given),
            label => (label, true),
        }
    }

    fn labels(&self, site: Site) -> &[&str] {
        self.margins.get(&site).map_or(&[], Vec::as_slice)
    }

    fn is_dotted(&self) -> bool {
        matches!(self.board.ruling, Ruling::Dots | Ruling::Dashes)
    }

    fn measure_cells(&mut self) {
        let (board, end) = (self.board, self.board.end());
        let column_width = |column: usize| {
            let cells = (0..board.height).map(|row| Site::cell(row, column));
            let x = Site::cell(0, column).1;
            let labels = [-1, end.0 + 1].into_iter().flat_map(|y| self.labels(Site(y, x))).map(|label| label.width());
            cells
                .map(|cell| self.text(cell).0.width().max(self.lattice.at(cell).corner.width().saturating_sub(2)))
                .chain(labels)
                .fold(1, usize::max)
        };
        let mut widths: Vec<usize> = (0..board.width).map(column_width).collect();
        let (widest, is_staggered) = (widths.iter().copied().max().unwrap_or(1), board.ruling == Ruling::Hexagons);
        if widest <= WIDEST_EVENED || is_staggered {
            widths.fill(widest);
        }
        let fill = |cell| self.lattice.at(cell).fill;
        let has = |is_clue| {
            let is_light = |cell| matches!(fill(cell), Fill::Clear | Fill::Tinted);
            board.cells().any(|cell| self.text(cell).1 == is_clue && !self.text(cell).0.is_empty() && is_light(cell))
        };
        let is_word = |(text, is_clue): (&str, bool)| !is_clue || text.chars().all(char::is_alphanumeric);
        let bracket_clues = !self.colour
            && has(true)
            && has(false)
            && board.cells().all(|cell| is_word(self.text(cell)) && fill(cell) != Fill::Wall);
        let is_bare = board.cells().all(|cell| self.text(cell).0.is_empty() && !self.entry(cell).highlighted)
            && board.cells().any(|cell| fill(cell) == Fill::Shaded);
        self.padding = match (is_staggered, is_bare) {
            // Half a cell must be whole characters.
            (true, _) => 2 + widest % 2,
            (_, true) => 1,
            _ => 2,
        };
        self.bracket_clues = bracket_clues;
        self.spans = widths.into_iter().flat_map(|width| [0, width + self.padding]).chain([0]).collect();
    }

    /// Evenly spaced cells read better than a few gaps, so one sign or path opens all the inner ones.
    fn measure_gaps(&mut self) {
        let gaps = || self.lattice.spots().filter(|(site, _)| !site.is_cell());
        let is_spaced = self.lattice.has_paths || gaps().any(|(_, spot)| !spot.sign().is_empty());
        let is_open = |line: i32, end: i32| self.is_dotted() || is_spaced && 0 < line && line < end;
        let end = self.board.end();
        let mut rows: Vec<bool> = (0..=end.0).map(|y| y % 2 == 1 || is_open(y, end.0)).collect();
        let mut spans = self.spans.clone();
        (0..=end.1).step_by(2).for_each(|x| spans[x as usize] = usize::from(is_open(x, end.1)));
        for (Site(y, x), spot) in gaps() {
            let width = spot.sign().width().max(spot.stroke.width());
            if width > 0 || spot.bordered || spot.reserved || spot.caged {
                rows[y as usize] = true;
                if x % 2 == 0 {
                    spans[x as usize] = spans[x as usize].max(width).max(1);
                }
            }
        }
        (self.rows, self.spans) = (rows, spans);
    }

    fn paint(&self, text: String, style: &str) -> String {
        if self.colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text }
    }

    fn span(&self, site: Site) -> usize {
        self.spans[site.1 as usize]
    }

    fn draw(&self) -> String {
        let end = self.board.end();
        let beside = |y: i32| [-1, end.1 + 1].map(|x| self.labels(Site(y, x)).join(" "));
        let indent = (-1..=end.0 + 1).map(|y| beside(y)[0].width()).max().unwrap_or(0);
        let half_cell =
            if self.board.ruling == Ruling::Hexagons { self.spans.get(1).map_or(0, |span| span / 2) } else { 0 };
        let mut lines = String::new();
        let mut add = |y: i32, [left, right]: [String; 2], part: &dyn Fn(Site) -> String| {
            let body: String = (0..=end.1).map(|x| Site(y, x)).filter(|&site| self.span(site) > 0).map(part).collect();
            let stagger = half_cell * (end.0 - 1 - y).max(0) as usize / 2;
            let (before, after) = (" ".repeat(stagger + indent - left.width()), if indent == 0 { "" } else { " " });
            lines.extend([format!("{before}{left}{after}{body} {right}").trim_end(), "\n"]);
        };
        let has_corners = self.lattice.spots().any(|(_, spot)| !spot.corner.is_empty());
        for y in -1..=end.0 + 1 {
            if !(0..=end.0).contains(&y) {
                let depth = (-1..=end.1 + 1).map(|x| self.labels(Site(y, x)).len()).max().unwrap_or(0);
                for line in 0..depth {
                    let is_nearest = line == if y < 0 { depth - 1 } else { 0 };
                    add(y, if is_nearest { beside(y) } else { Default::default() }, &|site| {
                        self.outside(site, line, depth)
                    });
                }
            } else if self.rows[y as usize] {
                if y % 2 == 1 && has_corners {
                    add(y, Default::default(), &|site| self.corner(site));
                }
                add(y, beside(y), &|site| match (site.0 % 2, site.1 % 2) {
                    (1, 1) => self.cell(site),
                    (0, 0) => self.junction(site),
                    _ => self.side(site),
                });
            }
        }
        lines
    }

    /// One line of a margin above or below. The labels stand against the board.
    fn outside(&self, site: Site, line: usize, depth: usize) -> String {
        let labels = self.labels(site);
        let rank = if site.0 < 0 { (line + labels.len()).checked_sub(depth) } else { Some(line) };
        padded(rank.and_then(|rank| labels.get(rank)).unwrap_or(&""), self.span(site), [' '; 2])
    }

    fn corner(&self, site: Site) -> String {
        if !site.is_cell() {
            return padded(&self.border(site).to_string(), self.span(site), [' '; 2]);
        }
        let corner = self.lattice.at(site).corner;
        self.paint(corner.to_owned(), CLUE) + &" ".repeat(self.span(site).saturating_sub(corner.width()))
    }

    /// Which of the sites above, below, left and right of one have something, as bits.
    fn arms(site: Site, has: impl Fn(Site) -> bool) -> usize {
        ARMS.iter().enumerate().map(|(arm, &step)| usize::from(has(site + step)) << arm).sum()
    }

    fn cell(&self, cell: Site) -> String {
        if !self.board.has_cell(cell) {
            return " ".repeat(self.span(cell));
        }
        let (spot, (text, is_clue), highlighted) =
            (self.lattice.at(cell), self.text(cell), self.entry(cell).highlighted);
        let links = |edge: Site| self.lattice.at(edge).links;
        let is_light = matches!(spot.fill, Fill::Clear | Fill::Tinted);
        let [arms, doubled] = [0, 1].map(|fewer| Self::arms(cell, |edge| links(edge) > fewer));
        let fillers = match spot.fill {
            Fill::Tinted if arms == 0 => ['░'; 2],
            Fill::Clear | Fill::Tinted => [-1, 1].map(|way| LEVEL_LINKS[usize::from(links(cell + Site(0, way)))]),
            Fill::Shaded if !text.is_empty() => ['▒'; 2],
            Fill::Shaded | Fill::Wall => ['█'; 2],
        };
        let symbol = match spot.circle {
            _ if is_light && text.parse::<i64>().is_ok() => format!("{text:>0$}", self.span(cell) - self.padding),
            _ if !text.is_empty() => text.to_owned(),
            Some(Circle::Solid) => "●".into(),
            Some(Circle::Hollow) => "○".into(),
            _ if !is_light => fillers[0].into(),
            _ if doubled != 0 => if doubled & 3 != 0 { "║" } else { "═" }.into(),
            _ if arms != 0 => LIGHT[arms].into(),
            _ => if self.is_dotted() || self.padding == 1 { " " } else { "·" }.into(),
        };
        let symbol = match spot.circle {
            _ if highlighted && !self.colour => format!("*{symbol}*"),
            Some(Circle::Solid) if !text.is_empty() => format!("●{symbol}"),
            Some(circle) if circle == Circle::Ring || !text.is_empty() => format!("({symbol})"),
            _ if is_clue && self.bracket_clues && !text.is_empty() => format!("[{symbol}]"),
            _ => symbol,
        };
        let drawn = padded(&symbol, self.span(cell), fillers);
        if let Some(heat) = self.entry(cell).heat {
            return self.paint(drawn, &format!("30;48;5;{}", heat.ansi()));
        }
        match (highlighted, is_clue) {
            (true, _) => self.paint(drawn, HIGHLIGHT),
            (_, true) if !text.is_empty() && is_light => self.paint(drawn, CLUE),
            _ => drawn,
        }
    }

    /// A border is dashed where a cage crosses it.
    fn border(&self, edge: Site) -> char {
        let spot = self.lattice.at(edge);
        let forms = match (spot.bordered, spot.caged) {
            (true, false) if self.lattice.at(edge + edge.crossing()).caged => ['╍', '╏'],
            (true, _) if self.lattice.has_cages => ['━', '┃'],
            (false, false) => [' '; 2],
            _ => ['─', '│'],
        };
        forms[(edge.0 & 1) as usize]
    }

    fn side(&self, edge: Site) -> String {
        let (spot, border, is_upright) = (self.lattice.at(edge), self.border(edge), edge.0 % 2 == 1);
        let level_link = LEVEL_LINKS[usize::from(spot.links)];
        let symbol = match spot.links {
            _ if !spot.sign().is_empty() => spot.sign().to_owned(),
            _ if !spot.stroke.is_empty() => spot.stroke.to_owned(),
            _ if spot.highlighted && !self.colour => if spot.crossed { "⊗" } else { "*" }.into(),
            _ if spot.crossed => "×".into(),
            0 => border.into(),
            _ if is_upright => level_link.into(),
            1 => "│".into(),
            _ => "║".into(),
        };
        let drawn = padded(&symbol, self.span(edge), [if is_upright { level_link } else { border }; 2]);
        if spot.highlighted { self.paint(drawn, HIGHLIGHT) } else { drawn }
    }

    fn junction(&self, point: Site) -> String {
        let spot = self.lattice.at(point);
        let heavy = Self::arms(point, |edge| self.lattice.has_cages && self.lattice.at(edge).bordered);
        let light = Self::arms(point, |edge| self.border(edge) != ' ');
        let is_on_board = [-1, 1].iter().any(|&y| [-1, 1].iter().any(|&x| self.board.has_cell(point + Site(y, x))));
        let symbol = match heavy {
            _ if !spot.sign().is_empty() => spot.sign().to_owned(),
            _ if !spot.stroke.is_empty() => spot.stroke.to_owned(),
            3 if light != 3 => ['┨', '┠', '╂'][(light >> 2) - 1].into(),
            12 if light != 12 => ['┷', '┯', '┿'][(light & 3) - 1].into(),
            1.. => HEAVY[heavy].into(),
            _ if light == 0 && self.is_dotted() && is_on_board => "·".into(),
            _ => LIGHT[light].into(),
        };
        padded(&symbol, self.span(point), [-1, 1].map(|way| self.border(point + Site(0, way))))
    }
}
