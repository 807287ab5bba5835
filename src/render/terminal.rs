//! A grid's picture as text. Colour only adds emphasis: everything can be read without it.

use unicode_width::UnicodeWidthStr;

use super::picture::{BOTTOM, Cell, Circle, Fill, LEFT, Path, Picture, Place, RIGHT, TOP};

/// Junctions by their arms: up 1, down 2, left 4, right 8.
const LIGHT: [char; 16] = [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];
const HEAVY: [char; 16] = [' ', '╹', '╻', '┃', '╸', '┛', '┓', '┫', '╺', '┗', '┏', '┣', '━', '┻', '┳', '╋'];
const CLUE: &str = "1;36";
const MARK: &str = "1;7;33";

/// Up to this width, all columns are made as wide as the widest.
const WIDEST_EVENED: usize = 5;

pub(super) fn draw(picture: &Picture, colour: bool) -> String {
    Canvas::new(picture, colour).draw()
}

struct Canvas<'a> {
    picture: &'a Picture,
    colour: bool,
    /// Clues stand among other entries, so they are set apart.
    bracket_clues: bool,
    /// The widest text in each column, and the room on each side of it.
    widths: Vec<usize>,
    padding: usize,
    has_corners: bool,
    /// Whether each lattice row and column is drawn.
    rows: Vec<bool>,
    columns: Vec<bool>,
}

fn padded(text: &str, width: usize, [left, right]: [char; 2]) -> String {
    let room = width.saturating_sub(text.width());
    let fill = |filler: char, count: usize| filler.to_string().repeat(count);
    format!("{}{text}{}", fill(left, room.div_ceil(2)), fill(right, room / 2))
}

impl<'a> Canvas<'a> {
    fn new(picture: &'a Picture, colour: bool) -> Canvas<'a> {
        let column_width = |column: usize| {
            let cells = (0..picture.height).map(|row| picture.cell((row, column)));
            let labels = picture.margins[TOP..=BOTTOM]
                .iter()
                .filter_map(|margin| margin.get(column))
                .flatten()
                .map(|label| label.width());
            cells
                .map(|cell| cell.text.width().max(cell.corner.width().saturating_sub(2)))
                .chain(labels)
                .fold(1, usize::max)
        };
        let mut widths: Vec<usize> = (0..picture.width).map(column_width).collect();
        let widest = widths.iter().copied().max().unwrap_or(1);
        if widest <= WIDEST_EVENED {
            widths.fill(widest);
        }
        let has = |is_clue| {
            picture
                .cells
                .iter()
                .any(|cell| cell.is_clue == is_clue && !cell.text.is_empty() && cell.fill == Fill::Clear)
        };
        let bare = picture.cells.iter().all(|cell| cell.text.is_empty() && !cell.marked)
            && picture.cells.iter().any(|cell| cell.fill == Fill::Shaded);
        let (rows, columns) = (vec![false; 2 * picture.height + 1], vec![false; 2 * picture.width + 1]);
        let (has_corners, padding) =
            (picture.cells.iter().any(|cell| !cell.corner.is_empty()), if bare { 1 } else { 2 });
        let bracket_clues = !colour
            && picture.cells.iter().all(|cell| !cell.is_clue || cell.text.chars().all(char::is_alphanumeric))
            && has(true)
            && has(false)
            && picture.cells.iter().all(|cell| cell.fill != Fill::Wall);
        let mut canvas = Canvas { picture, colour, bracket_clues, widths, padding, has_corners, rows, columns };
        for (y, x) in picture.side_points() {
            let side = picture.side((y, x));
            let inner = picture.cells_beside((y, x)).iter().all(Option::is_some);
            if side.heavy
                || side.caged
                || picture.dotted
                || inner && (picture.linked || !picture.paths.is_empty())
                || !side.sign.is_empty()
            {
                *if y % 2 == 0 { &mut canvas.rows[y] } else { &mut canvas.columns[x] } = true;
            }
        }
        // Evenly spaced cells read better than a few gaps.
        if picture.side_points().any(|point| !picture.side(point).sign.is_empty()) {
            [&mut canvas.rows, &mut canvas.columns]
                .into_iter()
                .for_each(|drawn| drawn.iter_mut().rev().skip(1).rev().skip(1).for_each(|line| *line = true));
        }
        canvas
    }

    fn paint(&self, text: String, style: &str) -> String {
        if self.colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text }
    }

    fn span(&self, x: usize) -> usize {
        if x % 2 == 1 { self.widths[x / 2] + self.padding } else { usize::from(self.columns[x]) }
    }

    fn draw(&self) -> String {
        let picture = self.picture;
        let beside = |margin: usize, row: usize| {
            picture.margins[margin].get(row).map_or(String::new(), |labels| labels.join(" "))
        };
        let indent = (0..picture.height)
            .map(|row| beside(LEFT, row).width())
            .max()
            .filter(|&width| width > 0)
            .map_or(0, |width| width + 1);
        let mut lines = Vec::new();
        let mut add = |left: String, part: &dyn Fn(usize) -> String, right: String| {
            let body: String = (0..self.columns.len()).filter(|&x| self.span(x) > 0).map(part).collect();
            let left = if indent == 0 { left } else { format!("{}{left} ", " ".repeat(indent - 1 - left.width())) };
            lines.push(format!("{left}{body} {right}").trim_end().to_owned() + "\n");
        };
        let outside = |margin: usize, depth: usize, x: usize| {
            let labels = if x % 2 == 1 { picture.margins[margin].get(x / 2) } else { None };
            let rank = |labels: &[String]| {
                if margin == TOP { (depth + labels.len()).checked_sub(picture.margin_depth(TOP)) } else { Some(depth) }
            };
            padded(
                labels.and_then(|labels| labels.get(rank(labels)?)).map_or("", String::as_str),
                self.span(x),
                [' '; 2],
            )
        };
        (0..picture.margin_depth(TOP)).for_each(|depth| add(String::new(), &|x| outside(TOP, depth, x), String::new()));
        for y in 0..self.rows.len() {
            if y % 2 == 1 {
                if self.has_corners {
                    add(String::new(), &|x| self.corner_part(y, x), String::new());
                }
                add(
                    beside(LEFT, y / 2),
                    &|x| if x % 2 == 1 { self.cell((y / 2, x / 2)) } else { self.side((y, x)) },
                    beside(RIGHT, y / 2),
                );
            } else if self.rows[y] {
                add(
                    String::new(),
                    &|x| if x % 2 == 1 { self.side((y, x)) } else { self.junction((y, x)).to_string() },
                    String::new(),
                );
            }
        }
        (0..picture.margin_depth(BOTTOM))
            .for_each(|depth| add(String::new(), &|x| outside(BOTTOM, depth, x), String::new()));
        lines.concat()
    }

    fn corner_part(&self, y: usize, x: usize) -> String {
        if x.is_multiple_of(2) {
            return self.border((y, x)).to_string();
        }
        let corner = &self.picture.cell((y / 2, x / 2)).corner;
        self.paint(corner.to_string(), CLUE) + &" ".repeat(self.span(x).saturating_sub(corner.width()))
    }

    /// The lattice points above, below, left and right of one, where they are sides.
    fn arms(&self, (y, x): Place, has: impl Fn(Place) -> bool) -> usize {
        let around = [(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)];
        let present = around.map(|point| point.0 < self.rows.len() && point.1 < self.columns.len() && has(point));
        present.iter().enumerate().map(|(arm, &present)| usize::from(present) << arm).sum()
    }

    fn cell(&self, place: Place) -> String {
        let (picture, centre) = (self.picture, (2 * place.0 + 1, 2 * place.1 + 1));
        let Cell { text, is_clue, fill, circle, marked, .. } = picture.cell(place);
        let link = |x: usize| [' ', '─', '═'][usize::from(picture.side((centre.0, x)).links)];
        let fillers = match fill {
            Fill::Clear => [link(centre.1 - 1), link(centre.1 + 1)],
            Fill::Shaded if !text.is_empty() => ['▒'; 2],
            Fill::Shaded | Fill::Wall => ['█'; 2],
        };
        let (arms, doubled) = (
            self.arms(centre, |point| picture.side(point).links > 0),
            self.arms(centre, |point| picture.side(point).links > 1),
        );
        let symbol = match (text.is_empty(), circle) {
            (false, _) => format!(
                "{}{text}",
                " ".repeat(if *fill == Fill::Clear && text.parse::<i64>().is_ok() {
                    self.widths[place.1] - text.width()
                } else {
                    0
                })
            ),
            (_, Some(Circle::Solid)) => "●".into(),
            (_, Some(Circle::Hollow)) => "○".into(),
            _ if *fill != Fill::Clear => fillers[0].into(),
            _ if doubled != 0 => if doubled & 3 != 0 { "║" } else { "═" }.into(),
            _ if arms != 0 => LIGHT[arms].into(),
            _ => if picture.dotted || self.padding == 1 { " " } else { "·" }.into(),
        };
        let starts_path = picture.paths.iter().any(|(_, places)| places[0] == place);
        let symbol = match (marked, is_clue) {
            (true, _) if !self.colour => format!("*{symbol}*"),
            _ if starts_path || circle.is_some() && !text.is_empty() => format!("({symbol})"),
            (_, true) if self.bracket_clues && !text.is_empty() => format!("[{symbol}]"),
            _ => symbol,
        };
        let drawn = padded(&symbol, self.span(centre.1), fillers);
        if let Some(tint) = picture.cell(place).tint() {
            // The nearest of the 216 colours that all terminals have.
            let colour = tint.into_iter().fold(0, |colour, part| colour * 6 + part.saturating_sub(35) / 40);
            return self.paint(drawn, &format!("30;48;5;{}", 16 + colour));
        }
        match (marked, is_clue) {
            (true, _) => self.paint(drawn, MARK),
            (_, true) if !text.is_empty() && *fill == Fill::Clear => self.paint(drawn, CLUE),
            _ => drawn,
        }
    }

    /// A box's side is dashed where a cage crosses it.
    fn border(&self, point: Place) -> char {
        let side = self.picture.side(point);
        let forms = match (side.heavy, side.caged) {
            (true, false) if self.picture.has_cages => ['╍', '╏'],
            (true, true) => ['━', '┃'],
            _ if side.heavy || side.caged || side.drawn => ['─', '│'],
            _ => [' '; 2],
        };
        forms[point.0 % 2]
    }

    /// The stroke of a path that passes this lattice point between two cells.
    fn stroke(&self, point: Place) -> Option<char> {
        self.picture.paths.iter().find_map(|(path, places)| {
            let step =
                places.windows(2).find(|step| (step[0].0 + step[1].0 + 1, step[0].1 + step[1].1 + 1) == point)?;
            let direction = (step[1].0.cmp(&step[0].0) as i32 * 3 + step[1].1.cmp(&step[0].1) as i32 + 4) as usize;
            if *path == Path::Arrow { "↖↑↗←·→↙↓↘" } else { "╲║╱═·═╱║╲" }.chars().nth(direction)
        })
    }

    fn side(&self, point: Place) -> String {
        let (side, border) = (self.picture.side(point), self.border(point));
        let symbol = match (self.stroke(point), side.links) {
            _ if side.sign.width() <= self.span(point.1) && !side.sign.is_empty() => side.sign.clone(),
            (Some(stroke), _) => stroke.into(),
            _ if side.marked && !self.colour => if side.crossed { "⊗" } else { "*" }.into(),
            _ if side.crossed => "×".into(),
            (_, 1) => ["│", "─"][point.0 % 2].into(),
            (_, 2) => ["║", "═"][point.0 % 2].into(),
            _ => border.into(),
        };
        let drawn = padded(&symbol, self.span(point.1), [border; 2]);
        if side.marked { self.paint(drawn, MARK) } else { drawn }
    }

    fn junction(&self, point: Place) -> char {
        let picture = self.picture;
        let heavy = self.arms(point, |side| picture.has_cages && picture.side(side).heavy);
        let light = self.arms(point, |side| self.border(side) != ' ');
        match self.stroke(point) {
            Some(stroke) => stroke,
            None if heavy == 3 && light != 3 => ['┨', '┠', '╂'][(light >> 2) - 1],
            None if heavy == 12 && light != 12 => ['┷', '┯', '┿'][(light & 3) - 1],
            None if heavy != 0 => HEAVY[heavy],
            None if light == 0 && picture.dotted => '·',
            None => LIGHT[light],
        }
    }
}
