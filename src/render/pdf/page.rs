//! What stands on a page, and the PDF operators that draw it.

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Name, Str};

use super::font::Fonts;
use crate::render::chart::Anchor;
use crate::render::colour::Colour;
use crate::render::vector::{DASHES, Item, Paint, Point, Step, Text};

/// How far the control points of a cubic curve lie from its ends, for a quarter of a circle of radius 1.
const KAPPA: f64 = 0.552_284_75;

/// In points, from the top left corner.
#[derive(Default)]
pub(super) struct Page<'a> {
    pub blocks: Vec<Block<'a>>,
    /// The name of the chapter that begins here.
    pub bookmark: Option<&'a str>,
}

pub(super) enum Block<'a> {
    Text(Text),
    Picture { origin: Point, scale: f64, items: &'a [Item] },
}

struct Painter<'f> {
    content: Content,
    fonts: &'f mut Fonts,
}

impl Page<'_> {
    pub fn operators(&self, height: f64, fonts: &mut Fonts) -> Vec<u8> {
        let mut painter = Painter { content: Content::new(), fonts };
        // PDF measures upwards.
        painter.content.transform([1.0, 0.0, 0.0, -1.0, 0.0, height as f32]);
        painter.content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
        for block in &self.blocks {
            match block {
                Block::Text(text) => painter.text(text),
                Block::Picture { origin, scale, items } => painter.group(*origin, *scale, items),
            }
        }
        painter.content.finish().into_vec()
    }

    pub fn for_each_text(&self, visit: &mut impl FnMut(&Text)) {
        for block in &self.blocks {
            match block {
                Block::Text(text) => visit(text),
                Block::Picture { items, .. } => for_each_text(items, visit),
            }
        }
    }
}

fn for_each_text(items: &[Item], visit: &mut impl FnMut(&Text)) {
    for item in items {
        match item {
            Item::Text(text) => visit(text),
            Item::Group(_, inner) => for_each_text(inner, visit),
            Item::Path(..) | Item::Circle { .. } | Item::Bar { .. } => {}
        }
    }
}

/// To a hundredth, which keeps the file small.
fn short(length: f64) -> f32 {
    ((length * 100.0).round() / 100.0) as f32
}

impl Painter<'_> {
    fn group(&mut self, (x, y): Point, scale: f64, items: &[Item]) {
        self.content.save_state().transform([scale as f32, 0.0, 0.0, scale as f32, short(x), short(y)]);
        items.iter().for_each(|item| self.item(item));
        self.content.restore_state();
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Path(steps, paint) => self.shape(*paint, |content| steps.iter().for_each(|&own| step(content, own))),
            Item::Circle { centre, radius, paint } => self.shape(*paint, |content| circle(content, *centre, *radius)),
            Item::Bar { corner, size, fill } => {
                let paint = Paint { fill: Some(*fill), stroke: Some((Colour::SHADING, 1.0)), dashed: false };
                self.shape(paint, |content| {
                    _ = content.rect(short(corner.0), short(corner.1), short(size.0), short(size.1))
                });
            }
            Item::Text(text) => self.text(text),
            Item::Group(origin, items) => self.group(*origin, 1.0, items),
        }
    }

    fn shape(&mut self, paint: Paint, outline: impl FnOnce(&mut Content)) {
        // In PDF a line of no width is still drawn.
        let stroke = paint.stroke.filter(|&(_, width)| width > 0.0);
        if let Some(colour) = paint.fill {
            self.fill_with(colour);
        }
        if let Some((colour, width)) = stroke {
            let ([red, green, blue], dashes) = (colour.shares(), if paint.dashed { &DASHES[..] } else { &[] });
            self.content.set_stroke_rgb(red, green, blue).set_line_width(short(width));
            self.content.set_dash_pattern(dashes.iter().copied(), 0.0);
        }
        outline(&mut self.content);
        match (paint.fill, stroke) {
            (Some(_), Some(_)) => self.content.fill_nonzero_and_stroke(),
            (Some(_), None) => self.content.fill_nonzero(),
            (None, Some(_)) => self.content.stroke(),
            (None, None) => self.content.end_path(),
        };
    }

    fn text(&mut self, Text { at: (x, y), words, anchor, style }: &Text) {
        let share_before = match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => 0.5,
            Anchor::End => 1.0,
        };
        let left = x - share_before * self.fonts.width(words, *style);
        self.fill_with(style.colour);
        let font = self.fonts.of_mut(*style);
        self.content.begin_text().set_font(Name(font.name.as_bytes()), short(style.size));
        self.content.set_text_matrix([1.0, 0.0, 0.0, -1.0, short(left), short(*y)]);
        self.content.show(Str(&font.encode(words))).end_text();
    }

    fn fill_with(&mut self, colour: Colour) {
        let [red, green, blue] = colour.shares();
        self.content.set_fill_rgb(red, green, blue);
    }
}

fn step(content: &mut Content, step: Step) {
    match step {
        Step::Move((x, y)) => content.move_to(short(x), short(y)),
        Step::Line((x, y)) => content.line_to(short(x), short(y)),
        Step::Close => content.close_path(),
    };
}

fn circle(content: &mut Content, (x, y): Point, radius: f64) {
    step(content, Step::Move((x + radius, y)));
    for (across, down) in [(radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius)] {
        // So far towards this quarter's start, and so far towards its end.
        let point =
            |start: f64, end: f64| [x + start * across - end * down, y + start * down + end * across].map(short);
        let [[x1, y1], [x2, y2], [x3, y3]] = [point(1.0, KAPPA), point(KAPPA, 1.0), point(0.0, 1.0)];
        content.cubic_to(x1, y1, x2, y2, x3, y3);
    }
    content.close_path();
}
