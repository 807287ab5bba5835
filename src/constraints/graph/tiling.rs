//! A graph's edges cut its nodes into pieces from a list: an exact cover, stated on the edges.
//!
//! A piece is in place if the edges inside it are true and those that leave it are false.

use super::network::{Network, Nodes};
use crate::diagnostic::Result;
use crate::model::{Arguments, Expr, Registry};

pub(super) fn register(registry: &mut Registry) {
    let summary =
        "some of the pieces, each a list of nodes, cover every node once; the true edges are those inside them";
    registry.define("tiling(graph, pieces)", summary, tiling);
}

fn tiling(arguments: &Arguments<'_>) -> Result<Expr> {
    let mut nodes = Nodes::named();
    let mut network = Network::read(arguments, 0, &mut nodes)?;
    let mut pieces: Vec<Vec<usize>> =
        arguments.read(1, |pieces| pieces.array()?.items.iter().map(|piece| nodes.numbers(piece)).collect())?;
    for piece in &mut pieces {
        piece.sort_unstable();
        piece.dedup();
    }
    pieces.sort_unstable();
    pieces.dedup();
    network.node_count = nodes.count();

    let (graph, edges) = (network.incidence(), &network.conditions);
    let cuts: Vec<Expr> = edges.iter().map(|edge| !edge).collect();
    // For each edge, then each node, the pieces that hold it.
    let mut holders = vec![Vec::new(); graph.node_count()];
    for piece in &pieces {
        let points = piece.iter().map(|node| edges.len() + node);
        let mut touched: Vec<usize> = points.clone().flat_map(|point| graph.neighbours(point)).collect();
        touched.sort_unstable();
        touched.dedup();
        let is_inside = |edge: &usize| network.ends[*edge].iter().all(|end| piece.binary_search(end).is_ok());
        let (inside, leaving): (Vec<usize>, Vec<usize>) = touched.into_iter().partition(is_inside);
        let in_place =
            Expr::all(inside.iter().map(|&edge| &edges[edge]).chain(leaving.iter().map(|&edge| &cuts[edge])));
        inside.into_iter().chain(points).for_each(|held| holders[held].push(in_place.clone()));
    }
    let (of_edges, of_nodes) = holders.split_at(edges.len());
    let covered = of_nodes.iter().map(|pieces| Expr::sum(pieces).equals(1));
    // The cover implies this, but stating it lets the pieces decide the edges.
    let supported = edges.iter().zip(of_edges).map(|(edge, pieces)| edge.implies(Expr::any(pieces)));
    Ok(Expr::all(covered.chain(supported)))
}
