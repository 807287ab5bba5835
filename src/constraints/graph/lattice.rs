//! The edges between the points of a lattice, as `across` and `down` give them.

use super::walk::Graph;
use crate::diagnostic::{Error, Result};
use crate::model::{Arguments, Expr};

/// Edges are numbered `across` first, then `down`, row by row.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub height: usize,
    pub width: usize,
}

impl Lattice {
    /// The lattice of a call's two arguments, and its edges.
    pub fn read(arguments: &Arguments<'_>) -> Result<(Lattice, Vec<Expr>)> {
        let (across, down) = (arguments.grid(0)?, arguments.grid(1)?);
        if across.width + 1 != down.width || down.height + 1 != across.height {
            return Err(Error::new(format!(
                "`across` is {} and `down` is {}, which fit no lattice",
                across.array.shape(),
                down.array.shape()
            ))
            .with_help("for h×w points, `across` is h×(w−1) and `down` is (h−1)×w"));
        }
        let edges = [arguments.conditions(0)?, arguments.conditions(1)?].concat();
        Ok((Lattice { height: across.height, width: down.width }, edges))
    }

    pub fn edge_count(self) -> usize {
        self.down(self.height - 1, 0)
    }

    pub fn across(self, row: usize, column: usize) -> usize {
        row * (self.width - 1) + column
    }

    pub fn down(self, row: usize, column: usize) -> usize {
        self.across(self.height, 0) + row * self.width + column
    }

    /// A node for each edge, then one for each point, with every edge joined to its two ends.
    pub fn graph(self) -> Graph {
        let point = |row: usize, column: usize| self.edge_count() + row * self.width + column;
        let mut links = Vec::new();
        for (row, column) in (0..self.height).flat_map(|row| (0..self.width).map(move |column| (row, column))) {
            if column + 1 < self.width {
                links.extend([point(row, column), point(row, column + 1)].map(|end| (self.across(row, column), end)));
            }
            if row + 1 < self.height {
                links.extend([point(row, column), point(row + 1, column)].map(|end| (self.down(row, column), end)));
            }
        }
        Graph::new(point(self.height, 0), links)
    }
}
