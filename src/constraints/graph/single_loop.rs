//! The true edges of a lattice form exactly one loop.
//!
//! Degrees and parity are plain sums. The propagator is subtour elimination, as in Caseau and Laburthe
//! ("Solving small TSPs with constraints", 1997), with the paths in a union-find: nearly O(edges) a run.

use std::sync::Arc;

use super::connected::Connected;
use super::lattice::Lattice;
use super::walk::{Flood, Graph};
use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Partition, Propagator, Var, Wake};
use crate::model::{Constraint, Expr, Registry};

/// Taller lattices would make the expression for "inside" too deep.
const TALLEST_COLOURED: usize = 400;

pub(in crate::constraints) fn register(registry: &mut Registry) {
    registry.define("single_loop(across, down)", "the true edges of a lattice form exactly one loop", |arguments| {
        let (lattice, edges) = Lattice::read(arguments)?;
        let graph = Arc::new(lattice.graph());
        let degree = |point| Expr::sum(graph.around(point).iter().map(|&edge| &edges[edge as usize]));
        let mut parts: Vec<Expr> = (edges.len()..graph.node_count()).map(|point| degree(point).is_in([0, 2])).collect();
        if lattice.height <= TALLEST_COLOURED {
            parts.extend(two_colouring(lattice, &edges));
        }
        parts.push(Expr::any(&edges));
        parts.push(Expr::holds(SingleLoop { graph }, edges));
        Ok(Expr::all(parts))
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

struct SingleLoop {
    graph: Arc<Graph>,
}

impl Constraint for SingleLoop {
    fn check(&self, values: &[i64]) -> bool {
        let degree = |point| self.graph.around(point).iter().map(|&edge| values[edge as usize]).sum::<i64>();
        values.contains(&1)
            && (values.len()..self.graph.node_count()).all(|point| matches!(degree(point), 0 | 2))
            && Connected { graph: Arc::clone(&self.graph), least: 0 }.check(values)
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        let (graph, edges) = (Arc::clone(&self.graph), arguments.to_vec());
        Some(Box::new(NoEarlyClosing { graph, edges, paths: Partition::default(), flood: Flood::default() }))
    }
}

/// An edge may not close a loop while there is a true edge elsewhere.
#[derive(Clone)]
struct NoEarlyClosing {
    graph: Arc<Graph>,
    edges: Vec<Var>,
    /// The points, joined by the true edges.
    paths: Partition,
    flood: Flood,
}

impl NoEarlyClosing {
    #[inline]
    fn ends(&self, edge: usize) -> [usize; 2] {
        let ends = self.graph.around(edge);
        [ends[0], ends[1]].map(|node| node as usize - self.edges.len())
    }

    #[inline]
    fn leaders_of(&mut self, edge: usize) -> [usize; 2] {
        self.ends(edge).map(|point| self.paths.leader(point))
    }
}

impl Propagator for NoEarlyClosing {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.edges, Wake::Min)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        self.paths.reset(self.graph.node_count() - self.edges.len());
        let (mut first, mut closing) = (None, None);
        for edge in 0..self.edges.len() {
            if domains.min(self.edges[edge]) == 1 {
                let [one, other] = self.ends(edge);
                first = first.or(Some(edge));
                closing = closing.or((!self.paths.merge(one, other)).then_some(edge));
            }
        }
        let Some(leader) = first.map(|edge| self.leaders_of(edge)[0]) else { return Ok(()) };
        if !(0..self.edges.len()).any(|edge| domains.min(self.edges[edge]) == 1 && self.leaders_of(edge)[0] != leader) {
            return Ok(());
        }
        for edge in 0..self.edges.len() {
            if closing == Some(edge)
                || !domains.is_fixed(self.edges[edge]) && matches!(self.leaders_of(edge), [one, other] if one == other)
            {
                domains.note(edge as u32);
                domains.set_max(self.edges[edge], 0)?;
            }
        }
        Ok(())
    }

    /// The path that the edge would close, and a true edge outside it.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (target, count) = (why.note() as usize, self.edges.len());
        self.flood.fill(&self.graph, target, |node| node >= count || why.min(self.edges[node]) == 1);
        let elsewhere = (0..count).filter(|&edge| !self.flood.contains(edge) && why.min(self.edges[edge]) == 1);
        let witness = elsewhere.min_by_key(|&edge| why.root_bounds(self.edges[edge]).0 == 0);
        let path = self.flood.inside.iter().copied().filter(|&node| node < count && node != target);
        path.chain(witness).for_each(|edge| why.because_of(self.edges[edge]));
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
