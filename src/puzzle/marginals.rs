//! Marginals as people are given them: as a picture, or as a report.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::diagnostic::Error;
use crate::model::{Axis, Constant};
use crate::render::Drawing;
use crate::search::Marginals;

impl Marginals {
    /// A heat map of each visible variable, and then the number of solutions.
    pub fn draw(&self) -> Result<Drawing, Error> {
        let mut drawing = if self.count().exact() == Some(0) { Drawing::default() } else { Drawing::heat_maps(self)? };
        drawing.add_line(match self.count().exact() {
            Some(0) => "No solution.".to_owned(),
            Some(1) => "1 solution.".to_owned(),
            _ => format!("{} solutions.", self.count()),
        });
        Ok(drawing)
    }
}

/// As a count, with `marginals`. That is shaped like a solution, but in place of each value has a list of
/// records: a `value`, the `count` of solutions that have it, and their `share`.
impl Serialize for Marginals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3))?;
        map.serialize_entry("status", "complete")?;
        map.serialize_entry("count", &self.count().number())?;
        map.serialize_entry("marginals", &ByName(self))?;
        map.end()
    }
}

struct ByName<'a>(&'a Marginals);

impl Serialize for ByName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let declarations = self.0.model.visible_declarations();
        serializer.collect_map(
            declarations.map(|own| (&own.name, Nested { marginals: self.0, axes: &own.axes, first: own.first })),
        )
    }
}

/// The variables of an array, from `first` on.
struct Nested<'a> {
    marginals: &'a Marginals,
    axes: &'a [Axis],
    first: usize,
}

impl Serialize for Nested<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Entry<Number> {
            value: Constant,
            count: Number,
            share: f64,
        }
        let Nested { marginals, axes, first } = *self;
        if let Some((axis, axes)) = axes.split_first() {
            let stride: usize = axes.iter().map(|axis| axis.length).product();
            return serializer.collect_seq((0..axis.length).map(|place| Nested {
                marginals,
                axes,
                first: first + place * stride,
            }));
        }
        let (term, counts) = (marginals.model.term(first), marginals.counts_of(first));
        let entries = marginals.shares_of(first).into_iter().zip(&counts).map(|((value, share), (_, count))| Entry {
            value: Constant::of(&term.with_number(value)),
            count: count.number(),
            share,
        });
        serializer.collect_seq(entries)
    }
}
