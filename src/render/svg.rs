//! Figures as one SVG document, mostly in black and greys so that it prints well.

use unicode_width::UnicodeWidthStr;

use super::figure::Figure;
use super::picture::{BOTTOM, Cell, Circle, Fill, LEFT, Path, Picture, Place, RIGHT, TOP};
use super::scene::{ASPECT, Anchor, Scene, Shape};

const CELL: f64 = 40.0;
const BORDER: f64 = 12.0;
const LABEL: f64 = 22.0;
const CHARACTER: f64 = 10.0;
const CAGE_INSET: f64 = 3.5;
const INK: &str = "#111";
const PEN: &str = "#1d4f91";
const MARK: &str = "#ffd75e";
/// The colours of bars, by tint. They are light enough for black text.
const TINTS: [&str; 10] =
    ["#a9cdf0", "#ffd09b", "#b4e0b0", "#f6b2b0", "#d3c0ec", "#f7ee9f", "#a8e6e2", "#d8d8d8", "#e3c3ab", "#f7c6e6"];
/// The height of a line in a scene, and of a bar on it.
const SCENE_LINE: f64 = CHARACTER * ASPECT;
const BAR: f64 = SCENE_LINE - 3.0;
/// The width of a character inside a bar.
const BAR_CHARACTER: f64 = 8.0;

type Point = (f64, f64);

/// A document that grows downwards.
pub(crate) struct Sheet {
    body: String,
    width: f64,
    height: f64,
    /// The top left corner of the current picture's grid.
    origin: Point,
    cell_width: f64,
}

impl Sheet {
    pub fn new() -> Sheet {
        Sheet { body: String::new(), width: CELL, height: BORDER, origin: (0.0, 0.0), cell_width: CELL }
    }

    pub fn add(&mut self, figures: &[Figure]) {
        for figure in figures {
            let size = match figure {
                Figure::Line(line) => {
                    let style = format!(r#"text-anchor="start" fill="{INK}""#);
                    self.text((BORDER, self.height + LABEL / 2.0), line, 16.0, &style);
                    (line.width() as f64 * CHARACTER, LABEL)
                }
                Figure::Picture(picture) => self.picture(picture, self.height),
                Figure::Scene(scene) => self.scene(scene, self.height),
            };
            (self.width, self.height) = (self.width.max(size.0 + 2.0 * BORDER), self.height + size.1 + BORDER);
        }
    }

    pub fn document(self) -> String {
        let Sheet { body, width, height, .. } = self;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"DejaVu Sans, Verdana, sans-serif\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
        )
    }

    /// Draws a scene below `top`, and returns its size.
    fn scene(&mut self, scene: &Scene, top: f64) -> Point {
        let point = |&(x, y): &Point| ((BORDER + x * CHARACTER).round(), (top + y * SCENE_LINE).round());
        for shape in &scene.shapes {
            match shape {
                Shape::Label { at, text, anchor, strong } => {
                    let anchor = match anchor {
                        Anchor::Start => "start",
                        Anchor::Middle => "middle",
                        Anchor::End => "end",
                    };
                    let weight = if *strong { r#" font-weight="bold""# } else { "" };
                    self.text(point(at), text, 14.0, &format!(r#"text-anchor="{anchor}" fill="{INK}"{weight}"#));
                }
                Shape::Bar { at, width, tint, text } => {
                    let ((left, middle), (right, _)) = (point(at), point(&(at.0 + width, at.1)));
                    let (y, width, fill) = (middle - BAR / 2.0, (right - left).max(1.0), TINTS[tint % TINTS.len()]);
                    self.body += &format!(
                        "<rect x=\"{left}\" y=\"{y}\" width=\"{width}\" height=\"{BAR}\" rx=\"2\" fill=\"{fill}\" stroke=\"#555\"/>\n"
                    );
                    if text.width() as f64 * BAR_CHARACTER <= width {
                        self.label((left + width / 2.0, middle), text, 12.0, INK);
                    }
                }
                Shape::Guide(from, to) => self.strokes(&[vec![point(from), point(to)]], "#bbb", 1.0, ""),
                Shape::Stroke(from, to) => self.strokes(&[vec![point(from), point(to)]], PEN, 2.0, ""),
                Shape::Dot(at) => self.circle(point(at), 4.0, INK, "none"),
            }
        }
        ((scene.width * CHARACTER).ceil(), (scene.height * SCENE_LINE).ceil())
    }

    fn point(&self, (y, x): Place) -> Point {
        (self.origin.0 + x as f64 * self.cell_width / 2.0, self.origin.1 + y as f64 * CELL / 2.0)
    }

    fn centre(&self, (row, column): Place) -> Point {
        self.point((2 * row + 1, 2 * column + 1))
    }

    fn text(&mut self, (x, y): Point, text: &str, size: f64, style: &str) {
        if !text.is_empty() {
            let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            self.body += &format!(
                "<text x=\"{x}\" y=\"{:.1}\" font-size=\"{size}\" {style}>{escaped}</text>\n",
                y + size * 0.36
            );
        }
    }

    fn label(&mut self, point: Point, text: &str, size: f64, colour: &str) {
        self.text(point, text, size, &format!(r#"text-anchor="middle" fill="{colour}""#));
    }

    /// Each stroke is a line through its points.
    fn strokes(&mut self, strokes: &[Vec<Point>], colour: &str, width: f64, style: &str) {
        let through = |points: &Vec<Point>| {
            format!("M{}", points.iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect::<Vec<_>>().join("L"))
        };
        let data: String = strokes.iter().map(through).collect();
        if !data.is_empty() {
            self.body += &format!(
                "<path d=\"{data}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" stroke-linecap=\"round\" stroke-linejoin=\"round\"{style}/>\n"
            );
        }
    }

    fn circle(&mut self, (x, y): Point, radius: f64, fill: &str, stroke: &str) {
        self.body += &format!(
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"1.5\"/>\n"
        );
    }

    /// Draws a picture below `top`, and returns its size.
    fn picture(&mut self, picture: &Picture, top: f64) -> Point {
        let entries = picture.cells.iter().filter(|cell| cell.fill != Fill::Wall).map(|cell| &*cell.text);
        let longest = entries
            .chain(picture.margins[TOP..=BOTTOM].iter().flatten().flatten().map(String::as_str))
            .map(|text| text.width())
            .max()
            .unwrap_or(0);
        self.cell_width = if longest > 3 { longest as f64 * CHARACTER + 16.0 } else { CELL };
        let beside = |margin: usize| {
            picture.margins[margin]
                .iter()
                .map(|labels| labels.join(" ").width() as f64 * CHARACTER + 8.0)
                .fold(0.0, f64::max)
        };
        let [above, below] = [TOP, BOTTOM].map(|margin| picture.margin_depth(margin) as f64 * LABEL);
        self.origin = (BORDER + beside(LEFT), top + above);
        let places: Vec<Place> =
            (0..picture.cells.len()).map(|place| (place / picture.width, place % picture.width)).collect();
        places.iter().for_each(|&place| self.background(picture.cell(place), place));
        picture.paths.iter().for_each(|(path, places)| self.path(*path, places));
        self.grid_lines(picture);
        self.solution_lines(picture);
        places.iter().for_each(|&place| self.contents(picture.cell(place), place));
        self.signs(picture);
        self.margins(picture);
        (
            beside(LEFT) + picture.width as f64 * self.cell_width + beside(RIGHT),
            above + picture.height as f64 * CELL + below,
        )
    }

    fn background(&mut self, cell: &Cell, (row, column): Place) {
        let tint = cell.tint().map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"));
        let fill = match cell.fill {
            _ if cell.marked => MARK,
            _ if tint.is_some() => &tint.unwrap_or_default(),
            Fill::Clear => return,
            Fill::Shaded if !cell.text.is_empty() => "#aaa",
            Fill::Shaded => "#555",
            Fill::Wall => "#222",
        };
        let (x, y) = self.point((2 * row, 2 * column));
        self.body +=
            &format!("<rect x=\"{x}\" y=\"{y}\" width=\"{}\" height=\"{CELL}\" fill=\"{fill}\"/>\n", self.cell_width);
    }

    fn path(&mut self, path: Path, places: &[Place]) {
        let points: Vec<Point> = places.iter().map(|&place| self.centre(place)).collect();
        let (start, [before, tip]) = (points[0], [2, 1].map(|back| points[points.len() - back]));
        if path == Path::Thermometer {
            self.strokes(&[points], "#d4d4d4", 13.0, "");
            return self.circle(start, 15.0, "#d4d4d4", "none");
        }
        let angle = (before.1 - tip.1).atan2(before.0 - tip.0);
        let barb = |turn: f64| (tip.0 + 12.0 * (angle + turn).cos(), tip.1 + 12.0 * (angle + turn).sin());
        self.strokes(&[points, vec![barb(0.6), tip, barb(-0.6)]], "#aaa", 2.5, "");
        self.circle(start, 16.0, "#fff", "#aaa");
    }

    /// A side from end to end, or with `across`, from centre to centre.
    fn segment(&self, (y, x): Place, across: bool, offset: f64) -> Vec<Point> {
        let (centre, level) = (self.point((y, x)), (y % 2 == 0) != across);
        [-0.5, 0.5]
            .map(|half| {
                if level {
                    (centre.0 + half * self.cell_width, centre.1 + offset)
                } else {
                    (centre.0 + offset, centre.1 + half * CELL)
                }
            })
            .to_vec()
    }

    fn grid_lines(&mut self, picture: &Picture) {
        if picture.dotted {
            let corners =
                (0..=picture.height).flat_map(|row| (0..=picture.width).map(move |column| (2 * row, 2 * column)));
            return self.strokes(&corners.map(|corner| vec![self.point(corner); 2]).collect::<Vec<_>>(), INK, 4.5, "");
        }
        let is_heavy = |&point: &Place| picture.side(point).heavy || picture.cells_beside(point).contains(&None);
        let (heavy, light): (Vec<Place>, Vec<Place>) = picture.side_points().partition(is_heavy);
        for (sides, colour, width) in [(light, if picture.linked { "#ddd" } else { "#999" }, 1.0), (heavy, INK, 2.5)] {
            self.strokes(
                &sides.into_iter().map(|side| self.segment(side, false, 0.0)).collect::<Vec<_>>(),
                colour,
                width,
                "",
            );
        }
        let mut outlines = Vec::new();
        for side in picture.side_points().filter(|&side| picture.side(side).caged) {
            let cells = picture.cells_beside(side).into_iter().zip([-CAGE_INSET, CAGE_INSET]);
            outlines.extend(cells.filter_map(|(cell, offset)| Some(self.cage_stroke(picture, side, cell?, offset))));
        }
        self.strokes(&outlines, INK, 0.8, r#" stroke-dasharray="2.5 3""#);
    }

    /// A cage's outline runs just inside its cell, stopping short where it turns a corner.
    fn cage_stroke(&self, picture: &Picture, side: Place, (row, column): Place, offset: f64) -> Vec<Point> {
        let (mut ends, level) = (self.segment(side, false, offset), side.0.is_multiple_of(2));
        for (step, end) in ends.iter_mut().enumerate() {
            let turning = if level { (2 * row + 1, 2 * (column + step)) } else { (2 * (row + step), 2 * column + 1) };
            let inset = if picture.side(turning).caged { CAGE_INSET * (1.0 - 2.0 * step as f64) } else { 0.0 };
            *if level { &mut end.0 } else { &mut end.1 } += inset;
        }
        ends
    }

    fn solution_lines(&mut self, picture: &Picture) {
        let (mut lines, mut marked) = (Vec::new(), Vec::new());
        for point in picture.side_points() {
            let side = picture.side(point);
            let offsets: &[f64] = [&[][..], &[0.0], &[-4.0, 4.0]][usize::from(side.links)];
            lines.extend(offsets.iter().map(|&offset| self.segment(point, true, offset)));
            lines.extend(side.drawn.then(|| self.segment(point, false, 0.0)));
            marked.extend(side.marked.then(|| self.segment(point, picture.linked, 0.0)));
        }
        self.strokes(&marked, MARK, 12.0, "");
        self.strokes(&lines, PEN, 3.5, "");
    }

    fn contents(&mut self, cell: &Cell, place: Place) {
        let ((x, y), corner) = (self.centre(place), self.point((2 * place.0, 2 * place.1)));
        if let Some(circle) = cell.circle {
            self.circle((x, y), 14.0, if circle == Circle::Solid { INK } else { "#fff" }, INK);
        }
        let on_dark = cell.fill == Fill::Wall && !cell.marked || cell.circle == Some(Circle::Solid);
        let colour = if on_dark {
            "#fff"
        } else if cell.is_clue {
            INK
        } else {
            PEN
        };
        if cell.fill == Fill::Wall
            && let Some((lower, upper)) = cell.text.split_once('\\')
        {
            self.strokes(&[vec![corner, (2.0 * x - corner.0, 2.0 * y - corner.1)]], colour, 1.0, "");
            self.label((x - 9.0, y + 10.0), lower, 13.0, colour);
            self.label((x + 9.0, y - 10.0), upper, 13.0, colour);
        } else {
            let size = if self.cell_width > CELL || cell.text.width() > 2 { 15.0 } else { 21.0 };
            self.label((x, y + if cell.corner.is_empty() { 0.0 } else { 3.0 }), &cell.text, size, colour);
        }
        if !cell.corner.is_empty() {
            let (left, top, width) = (corner.0 + 2.0, corner.1 + 2.0, cell.corner.width() as f64 * 6.4 + 1.0);
            self.body += &format!(
                "<rect x=\"{left}\" y=\"{top}\" width=\"{width:.1}\" height=\"10\" fill=\"{}\"/>\n",
                if cell.marked { MARK } else { "#fff" }
            );
            self.text((left + 0.5, top + 5.0), &cell.corner, 10.0, &format!(r#"fill="{INK}""#));
        }
    }

    fn signs(&mut self, picture: &Picture) {
        for point in picture.side_points() {
            let (side, centre) = (picture.side(point), self.point(point));
            match side.sign.as_str() {
                "" => self.label(centre, if side.crossed { "×" } else { "" }, 12.0, "#888"),
                "●" => self.circle(centre, 5.0, INK, INK),
                "○" => self.circle(centre, 5.0, "#fff", INK),
                sign => {
                    self.circle(centre, 7.0, "#fff", "none");
                    self.label(centre, sign, 17.0, INK);
                }
            }
        }
    }

    fn margins(&mut self, picture: &Picture) {
        let far = self.point((2 * picture.height, 2 * picture.width));
        for (margin, lines) in picture.margins.iter().enumerate() {
            for (line, labels) in lines.iter().enumerate() {
                let ((x, y), origin) = (self.centre((line, line)), self.origin);
                let mut beside = |x: f64, anchor: &str| {
                    self.text((x, y), &labels.join(" "), 16.0, &format!(r#"text-anchor="{anchor}" fill="{INK}""#))
                };
                match margin {
                    LEFT => beside(origin.0 - 7.0, "end"),
                    RIGHT => beside(far.0 + 7.0, "start"),
                    _ => {
                        let first =
                            if margin == TOP { self.origin.1 - labels.len() as f64 * LABEL - 2.0 } else { far.1 + 2.0 };
                        labels.iter().enumerate().for_each(|(rank, label)| {
                            self.label((x, first + (rank as f64 + 0.5) * LABEL), label, 16.0, INK)
                        });
                    }
                }
            }
        }
    }
}
