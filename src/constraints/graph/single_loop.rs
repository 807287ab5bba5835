//! The true edges of a graph form exactly one loop.
//!
//! Degrees, and on a lattice parity, are plain sums. The propagator is the one in `cycles`.

use std::sync::Arc;

use super::connected::Connected;
use super::cycles::NoCycle;
use super::frontier::neighbourhoods;
use super::mates::Mates;
use super::network::{Lattice, Network};
use super::walk::Graph;
use crate::engine::{Domains, Propagator, Var};
use crate::model::{Constraint, Expr, Interval, Registry, Residual};

/// Taller lattices would make the expression for "inside" too deep.
const TALLEST_COLOURED: usize = 400;

pub(super) fn register(registry: &mut Registry) {
    let summary = "the true edges of a graph, or of a lattice as `across, down`, form exactly one loop";
    registry.define("single_loop(graph, down?)", summary, |arguments| {
        let (network, lattice) = Network::of_call(arguments)?;
        let mut parts: Vec<Expr> = network.degrees().iter().map(|degree| degree.is_in([0, 2])).collect();
        if let Some(lattice) = lattice
            && lattice.height <= TALLEST_COLOURED
        {
            parts.extend(two_colouring(lattice, &network.conditions));
        }
        parts.push(Expr::any(&network.conditions));
        Ok(Expr::all(parts).implied() & Expr::holds(SingleLoop { graph: network.incidence() }, network.conditions))
    });
}

/// Every face is inside the loop or outside, and the loop runs between unlike faces. The degrees
/// imply this, but stating it carries parity across the board.
fn two_colouring(lattice: Lattice, edges: &[Expr]) -> Vec<Expr> {
    let mut inside = vec![Expr::from(false); lattice.width + 1];
    let mut parts = Vec::new();
    for row in 0..lattice.height {
        for column in 1..lattice.width {
            inside[column] = inside[column].differs(&edges[lattice.across(row, column - 1)]);
        }
        if row + 1 == lattice.height {
            parts.extend(inside.iter().map(|below| !below));
        } else {
            let sides =
                |column: usize| Expr::sum([&inside[column], &inside[column + 1], &edges[lattice.down(row, column)]]);
            parts.extend((0..lattice.width).map(|column| sides(column).is_in([0, 2])));
        }
    }
    parts
}

/// The arguments are the edges of an incidence graph.
struct SingleLoop {
    graph: Arc<Graph>,
}

impl Constraint for SingleLoop {
    fn check(&self, values: &[i64]) -> bool {
        let degree = |point| self.graph.neighbours(point).map(|edge| values[edge]).sum::<i64>();
        values.contains(&1)
            && (values.len()..self.graph.node_count()).all(|point| matches!(degree(point), 0 | 2))
            && Connected::new(&self.graph, values.len()).check(values)
    }

    fn residual(&self, order: &[usize], bounds: &[Interval]) -> Option<Box<dyn Residual>> {
        Some(Box::new(Mates::along(&self.graph, order, bounds)?))
    }

    fn neighbourhoods(&self, arguments: usize) -> Vec<Vec<usize>> {
        neighbourhoods(&self.graph, arguments)
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        Some(Box::new(NoCycle::new(&self.graph, arguments, true)))
    }
}
