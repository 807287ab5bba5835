//! The options of `show`, as error messages and editors explain them.

use crate::diagnostic::{Error, Result, text};
use crate::lang::keywords::Keyword;
use crate::model::ShowOption;

/// `options.rs` draws them, except for [`ShowOption::IN_LIBRARY`].
pub(crate) const OPTIONS: &[Keyword] = &[
    ("symbols", r#"symbols: ["○", "●"]"#, "A text or a shape for each value, from the least."),
    ("boxes", "boxes: (3, 3)", "Heavy borders round boxes of this height and width."),
    ("regions", "regions: map", "Heavy borders between cells with different labels."),
    ("cages", "cages: map", "Dashed outlines. A blank is in no cage."),
    ("corners", "corners: totals", "A grid of small labels, for the cells' corners."),
    ("labels", "labels: clues", "A grid of texts or shapes, in place of the values where not blank."),
    ("shade", "shade: shaded", "Grey cells, where a grid is not false or blank."),
    ("circles", "circles: pearls", "A circle for each entry of a grid, filled where that is \"b\"."),
    ("top", "top: sums", "A label, or a list of them, above each column."),
    ("bottom", "bottom: sums", "A label, or a list of them, below each column."),
    ("left", "left: sums", "A label, or a list of them, before each row."),
    ("right", "right: sums", "A label, or a list of them, after each row."),
    ("edges", "edges: (across, down)", "Lines along the cells' sides, between dots."),
    ("links", "links: (across, down)", "One or two lines between the cells' centres."),
    ("grid", r#"grid: "dashes""#, "Between the cells: lines, dashes, dots, hexagons or none."),
    ("holes", "holes: outside", "No cell, where a grid is not false or blank."),
    ("draw", "draw: [(circle: (1, 2))]", "A shape, or lists of them."),
    ("caption", r#"caption: "{n} stars""#, "A line, or a list of lines, beneath the picture."),
    ("chart", r#"chart: "gantt""#, "Tasks along a line of time, or with \"route\" a tour of `points`."),
    ("walls", "walls: clues", "Black cells, where a grid is not false or blank."),
    ("signs", r#"signs: [(p, q, "<")]"#, "Signs between neighbours. ● and ○ are dots."),
    ("thermometers", "thermometers: lines", "Lists of positions, each from its bulb."),
    ("arrows", "arrows: lines", "Lists of positions, each from its circle."),
];

pub(super) fn check_name(option: &ShowOption) -> Result<()> {
    let (name, known) = (option.name.text(), OPTIONS.iter().map(|&(name, ..)| name));
    if known.clone().any(|own| own == name) {
        return Ok(());
    }
    let listing = format!("the options are {}", known.clone().collect::<Vec<_>>().join(", "));
    let help = text::suggestion(name, known).unwrap_or(listing);
    Err(Error::new(format!("`show` has no option `{name}`")).at(&option.name).with_help(help))
}
