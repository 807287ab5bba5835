//! A search tree as a chart, from the top down.
//!
//! Subtrees are pushed together until their outlines touch, as in Reingold and Tilford, "Tidier drawings of
//! trees" (1981).

use unicode_width::UnicodeWidthStr;

use super::folding::{Branch, Folder};
use super::growth::SearchTree;
use crate::diagnostic::text;
use crate::render::chart::{Anchor, Chart, Shape};
use crate::render::drawing::Drawing;
use crate::render::figure::Figure;

/// Nodes are folded until the tree is at most this many characters wide.
const WIDEST: f64 = 180.0;
const MOST_UNFOLDED: usize = 400;
/// The levels that the marked way must have left for it to go straight down.
const STRAIGHT_FROM: usize = 10;
/// In lines, from one level to the next.
const LEVEL: f64 = 2.2;
/// In characters: between two boxes, inside one, and for each character of its text.
const GAP: f64 = 0.5;
const PADDING: f64 = 1.4;
const LETTER: f64 = 0.8;

/// The tints of a chart's bars.
const BLUE: usize = 0;
const GREEN: usize = 2;
const RED: usize = 3;
const YELLOW: usize = 5;
const GREY: usize = 7;

/// A box, and where its children stand.
struct Placed {
    text: String,
    tint: usize,
    leads_to_focus: bool,
    /// Each with the distance from this box's middle to its own.
    children: Vec<(f64, Placed)>,
    /// For each level from here down, the left and right ends, from this box's middle.
    outline: Vec<(f64, f64)>,
}

/// For each level, the variable that all its nodes are about, if there is one. It is then written just once.
type Headings<'t> = Vec<Option<&'t str>>;

impl SearchTree {
    /// With the way to the first solution marked, or else the way to the last node.
    #[cfg(feature = "cli")]
    pub fn draw(&self) -> Drawing {
        self.draw_around(self.first_solution.unwrap_or(self.last_kept()), false)
    }

    pub fn draw_in_progress(&self) -> Drawing {
        self.draw_around(self.last_kept(), true)
    }

    fn draw_around(&self, focus: usize, is_in_progress: bool) -> Drawing {
        let folder = Folder::new(self, focus, MOST_UNFOLDED);
        let mut unfolded = folder.most_unfolded();
        let (headings, root) = loop {
            let root = folder.fold(unfolded);
            let headings = headings(&root);
            let placed = place(&root, &headings, is_in_progress);
            let (left, right) = placed.ends();
            if right - left <= WIDEST || unfolded == 1 {
                break (headings, placed);
            }
            unfolded -= unfolded.div_ceil(16);
        };
        let margin = headings.iter().flatten().map(|name| name.width() as f64 + 1.0).fold(0.0, f64::max);
        let (left, right) = root.ends();
        let height = (headings.len() - 1) as f64 * LEVEL + 1.0;
        let mut chart = Chart { width: margin + right - left, height, shapes: Vec::new() };
        for (level, name) in headings.iter().enumerate() {
            chart.label((0.0, level as f64 * LEVEL + 0.5), name.unwrap_or_default(), Anchor::Start);
        }
        root.draw(&mut chart, (margin - left, 0.5));
        Drawing { figures: vec![Figure::Chart(self.legend(&root)), Figure::Chart(chart)] }
    }

    fn legend(&self, root: &Placed) -> Chart {
        let mut entries = vec![
            (BLUE, text::counted(self.choices, "choice")),
            (RED, text::counted(self.dead_ends, "dead end")),
            (GREEN, text::counted(self.solutions, "solution")),
        ];
        entries.extend(root.has_folds().then(|| (GREY, "+N: nodes not drawn".to_owned())));
        let mut chart = Chart { height: 1.0, ..Chart::default() };
        for (tint, words) in entries {
            chart.shapes.push(Shape::Bar { at: (chart.width, 0.5), width: 2.0, tint, text: String::new() });
            chart.label((chart.width + 2.6, 0.5), &words, Anchor::Start);
            chart.width += words.width() as f64 * LETTER + 5.0;
        }
        chart
    }
}

fn headings<'t>(root: &Branch<'t>) -> Headings<'t> {
    let (mut headings, mut level) = (vec![None], root.children.iter().collect::<Vec<_>>());
    while !level.is_empty() {
        let mut names = level.iter().filter_map(|branch| Some(branch.node?.variable.as_str()));
        headings.push(names.next().filter(|&first| names.all(|name| name == first)));
        level = level.iter().flat_map(|branch| &branch.children).collect();
    }
    headings
}

/// `headings` begins at this branch's level.
fn place(branch: &Branch<'_>, headings: &[Option<&str>], is_in_progress: bool) -> Placed {
    let text = match (branch.node, headings[0]) {
        (None, _) => format!("+{}", branch.folded.nodes),
        (Some(node), _) if node.relation.is_empty() => "start".to_owned(),
        (Some(node), Some(_)) => node.relation.strip_prefix("= ").unwrap_or(&node.relation).to_owned(),
        (Some(node), None) => format!("{} {}", node.variable, node.relation),
    };
    let is_focus = branch.leads_to_focus && !branch.children.iter().any(|child| child.leads_to_focus);
    let tint = match branch.node {
        None if branch.folded.solutions > 0 => GREEN,
        None => GREY,
        Some(node) if node.is_solution => GREEN,
        Some(node) if node.is_dead_end && node.children.is_empty() => RED,
        Some(_) if is_focus && is_in_progress => YELLOW,
        Some(_) => BLUE,
    };
    let (mut children, mut outline) = (Vec::new(), Vec::<(f64, f64)>::new());
    for child in &branch.children {
        let child = place(child, &headings[1..], is_in_progress);
        let overlaps = outline.iter().zip(&child.outline).map(|(before, own)| before.1 + GAP - own.0);
        let shift = overlaps.fold(0.0, f64::max);
        for (level, &(left, right)) in child.outline.iter().enumerate() {
            match outline.get_mut(level) {
                Some(ends) => ends.1 = right + shift,
                None => outline.push((left + shift, right + shift)),
            }
        }
        children.push((shift, child));
    }
    // The marked way goes straight down, so that a deep tree does not drift sideways.
    let marked = children.iter().find(|(_, child)| child.leads_to_focus && child.outline.len() > STRAIGHT_FROM);
    let middle = marked.map_or(children.last().map_or(0.0, |(shift, _)| shift / 2.0), |(shift, _)| *shift);
    children.iter_mut().for_each(|(shift, _)| *shift -= middle);
    let half = (text.width() as f64 * LETTER + PADDING) / 2.0;
    let below = outline.into_iter().map(|(left, right)| (left - middle, right - middle));
    let outline = [(-half, half)].into_iter().chain(below).collect();
    Placed { text, tint, leads_to_focus: branch.leads_to_focus, children, outline }
}

impl Placed {
    fn ends(&self) -> (f64, f64) {
        self.outline.iter().fold((0.0, 0.0), |(left, right), ends| (ends.0.min(left), ends.1.max(right)))
    }

    fn has_folds(&self) -> bool {
        self.text.starts_with('+') || self.children.iter().any(|(_, child)| child.has_folds())
    }

    /// Around its middle, with the lines beneath the boxes.
    fn draw(&self, chart: &mut Chart, (x, y): (f64, f64)) {
        for is_marked in [false, true] {
            for (shift, _) in self.children.iter().filter(|(_, child)| child.leads_to_focus == is_marked) {
                let corners = [(x, y), (x, y + LEVEL / 2.0), (x + shift, y + LEVEL / 2.0), (x + shift, y + LEVEL)];
                let line = if is_marked { Shape::Stroke } else { Shape::Guide };
                chart.shapes.extend(corners.windows(2).map(|ends| line(ends[0], ends[1])));
            }
        }
        self.children.iter().for_each(|(shift, child)| child.draw(chart, (x + shift, y + LEVEL)));
        let (left, right) = self.outline[0];
        chart.shapes.push(Shape::Bar {
            at: (x + left, y),
            width: right - left,
            tint: self.tint,
            text: self.text.clone(),
        });
    }
}
