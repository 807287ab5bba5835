//! Rectangles that do not overlap: the field's `diffn` (Beldiceanu and Contejean, 1994).
//!
//! Each pair is apart along one axis. The rectangles that any line crosses must also fit along it,
//! which is a cumulative resource (Simonis and O'Sullivan, CP 2008).

use crate::constraints::scheduling::{Task, amounts, of_length};
use crate::model::{Expr, Registry, checked_length};

pub(in crate::constraints) fn register(registry: &mut Registry) {
    registry.define("no_overlap_2d(xs, ys, widths, heights)", "the rectangles do not overlap", |arguments| {
        let xs = arguments.list(0)?;
        checked_length([xs.len(), xs.len(), 8])?;
        let ys = of_length(arguments.list(1)?, 1, xs.len())?;
        let (widths, heights) = (amounts(arguments, 2, xs.len())?, amounts(arguments, 3, xs.len())?);
        Ok(Expr::no_overlap_2d((0..xs.len()).map(|place| [&xs, &ys, &widths, &heights].map(|list| &list[place]))))
    });
}

impl Expr {
    /// True if no two rectangles overlap, each given as `[x, y, width, height]`. One without area
    /// overlaps nothing, and no side may be negative.
    pub fn no_overlap_2d(rectangles: impl IntoIterator<Item = [impl Into<Expr>; 4]>) -> Expr {
        let sides = |[x, y, width, height]: [Expr; 4]| [Task::new(x, width), Task::new(y, height)];
        let rectangles: Vec<[Task; 2]> = rectangles.into_iter().map(|four| sides(four.map(Into::into))).collect();
        let mut parts = Vec::new();
        for (place, one) in rectangles.iter().enumerate() {
            for other in &rectangles[..place] {
                let are_flat = one.iter().chain(other).map(|side| side.duration().at_most(0));
                let are_apart =
                    one.iter().zip(other).flat_map(|(one, other)| [other.precedes(one), one.precedes(other)]);
                parts.push(Expr::any(are_flat.chain(are_apart)));
            }
        }
        for (along, across) in [(0, 1), (1, 0)] {
            let tasks = rectangles.iter().map(|sides| (sides[along].clone(), sides[across].duration()));
            parts.push(Expr::cumulative(tasks, Task::span(rectangles.iter().map(|sides| &sides[across]))));
        }
        Expr::all(parts)
    }
}
