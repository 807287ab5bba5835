//! Items as an SVG document.

use super::pen::{DASHES, Item, Paint, Point, Step, Text, rounded};
use crate::render::chart::Anchor;

pub(super) fn document(items: &[Item], (width, height): Point) -> String {
    let body = elements(items);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"DejaVu Sans, Verdana, sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

fn elements(items: &[Item]) -> String {
    items.iter().map(|item| element(item) + "\n").collect()
}

fn element(item: &Item) -> String {
    match item {
        Item::Path(steps, paint) => {
            format!(r#"<path d="{}" {}/>"#, steps.iter().map(command).collect::<String>(), attributes(paint))
        }
        Item::Circle { centre, radius, paint } => {
            let [x, y, radius] = [centre.0, centre.1, *radius].map(rounded);
            format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {}/>"#, attributes(paint))
        }
        Item::Bar { corner: (x, y), size: (width, height), fill } => {
            format!(r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="2" fill="{fill}" stroke="#555"/>"##)
        }
        Item::Text(own) => text(own),
        Item::Group((x, y), items) => format!("<g transform=\"translate({x} {y})\">\n{}</g>", elements(items)),
    }
}

fn command(step: &Step) -> String {
    match *step {
        Step::Move((x, y)) => format!("M{} {}", rounded(x), rounded(y)),
        Step::Line((x, y)) => format!("L{} {}", rounded(x), rounded(y)),
        Step::Close => "Z".to_owned(),
    }
}

fn attributes(paint: &Paint) -> String {
    let fill = paint.fill.map_or("none".to_owned(), |colour| colour.to_string());
    let stroke = paint.stroke.map(|(colour, width)| format!(r#" stroke="{colour}" stroke-width="{width}""#));
    let dashes = paint.dashed.then(|| format!(r#" stroke-dasharray="{} {}""#, DASHES[0], DASHES[1]));
    format!(r#"fill="{fill}"{}{}"#, stroke.unwrap_or_default(), dashes.unwrap_or_default())
}

fn text(Text { at, words, anchor, style }: &Text) -> String {
    let escaped = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let ([x, y, size], fill) = ([at.0, at.1, style.size].map(rounded), style.colour);
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let weight = if style.bold { r#" font-weight="bold""# } else { "" };
    format!(r#"<text x="{x}" y="{y}" font-size="{size}" text-anchor="{anchor}" fill="{fill}"{weight}>{escaped}</text>"#)
}
