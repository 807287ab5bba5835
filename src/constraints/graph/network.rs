//! Graphs as calls give them: a list of edges `(p, q)` or `(p, q, condition)`, a grid, or a lattice.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::walk::Graph;
use crate::diagnostic::{Error, Result};
use crate::model::{Arguments, Array, Expr, Value};

/// Gives each node of a graph a number.
pub(super) enum Nodes {
    /// The nodes are the indices of an array, row by row.
    Indices(Arc<Array>),
    /// The nodes are any constants, in the order in which they are met.
    Names(FxHashMap<String, usize>),
}

impl Nodes {
    pub fn named() -> Nodes {
        Nodes::Names(FxHashMap::default())
    }

    pub fn count(&self) -> usize {
        match self {
            Nodes::Indices(array) => array.items.len(),
            Nodes::Names(names) => names.len(),
        }
    }

    pub fn number(&mut self, node: &Value) -> Result<usize> {
        if !node.is_constant() {
            return Err(Error::new("a node must be constant, but this depends on a variable"));
        }
        match self {
            Nodes::Indices(array) => place_in(array, node).ok_or_else(|| {
                Error::new(format!("the node {} is no index of the array, which is {}", node.brief(), array.shape()))
            }),
            Nodes::Names(names) => {
                let next = names.len();
                Ok(*names.entry(node.to_string()).or_insert(next))
            }
        }
    }

    /// The numbers of a list or tuple of nodes.
    pub fn numbers(&mut self, nodes: &Value) -> Result<Vec<usize>> {
        let nodes = if let Value::Tuple(tuple) = nodes { Arc::clone(tuple) } else { nodes.array()? };
        nodes.items.iter().map(|node| self.number(node)).collect()
    }
}

fn place_in(array: &Array, index: &Value) -> Option<usize> {
    let indices = match index {
        Value::Tuple(tuple) if array.axes.len() > 1 => &tuple.items[..],
        _ => std::slice::from_ref(index),
    };
    if indices.len() != array.axes.len() {
        return None;
    }
    array.axes.iter().zip(indices).try_fold(0, |place, (axis, index)| Some(place * axis.length + axis.find(index)?))
}

/// An undirected graph, each of whose edges is there if its condition is true.
#[derive(Default)]
pub(super) struct Network {
    pub node_count: usize,
    pub ends: Vec<[usize; 2]>,
    pub conditions: Vec<Expr>,
}

impl Network {
    /// A list of edges, or an array with an edge in each row.
    pub fn read(arguments: &Arguments<'_>, position: usize, nodes: &mut Nodes) -> Result<Network> {
        arguments.read(position, |graph| {
            let edges = graph.array().map_err(|_| graph.mismatch("a graph, as a list of edges"))?;
            let is_table = edges.axes.len() == 2 && !matches!(edges.items.first(), None | Some(Value::Tuple(_)));
            let mut network = Network::default();
            for (row, number) in edges.items.chunks(if is_table { edges.axes[1].length } else { 1 }).zip(1..) {
                let parts = match row {
                    [Value::Tuple(edge) | Value::Array(edge)] => &edge.items[..],
                    [Value::Record(edge)] => &edge.values.items[..],
                    _ => row,
                };
                network.add(parts, nodes).map_err(|error| error.followed_by(&format!(" (edge {number})")))?;
            }
            Ok(Network { node_count: nodes.count(), ..network })
        })
    }

    fn add(&mut self, edge: &[Value], nodes: &mut Nodes) -> Result<()> {
        let (one, other, condition) = match edge {
            [one, other] => (one, other, true.into()),
            [one, other, condition] => (one, other, condition.condition()?),
            _ => return Err(Error::new("an edge is `(p, q)` or `(p, q, condition)`")),
        };
        self.ends.push([nodes.number(one)?, nodes.number(other)?]);
        self.conditions.push(condition);
        Ok(())
    }

    /// The graph at `position` on the indices of the first argument. Without one, that is a grid
    /// whose cells are joined side to side.
    pub fn on_entries(arguments: &Arguments<'_>, position: Option<usize>) -> Result<Network> {
        if let Some(position) = position {
            return Network::read(arguments, position, &mut Nodes::Indices(arguments.entries(0)?));
        }
        let grid = arguments.grid(0)?;
        let lattice = Lattice { height: grid.height, width: grid.width };
        Ok(lattice.network(std::iter::repeat(Expr::from(true))))
    }

    /// The only argument, or the lattice of `across` and `down`.
    pub fn of_call(arguments: &Arguments<'_>) -> Result<(Network, Option<Lattice>)> {
        if !arguments.has(1) {
            return Ok((Network::read(arguments, 0, &mut Nodes::named())?, None));
        }
        let (across, down) = (arguments.grid(0)?, arguments.grid(1)?);
        if across.width + 1 != down.width || down.height + 1 != across.height {
            return Err(Error::new(format!(
                "`across` is {} and `down` is {}, which fit no lattice",
                across.array.shape(),
                down.array.shape()
            ))
            .with_help("for h×w points, `across` is h×(w−1) and `down` is (h−1)×w"));
        }
        let lattice = Lattice { height: across.height, width: down.width };
        Ok((lattice.network(arguments.conditions(0)?.into_iter().chain(arguments.conditions(1)?)), Some(lattice)))
    }

    /// The incidence graph: a node for each edge, then one for each node, and every edge joined to its ends.
    pub fn incidence(&self) -> Arc<Graph> {
        let first = self.ends.len();
        let links = self.ends.iter().enumerate().flat_map(|(edge, ends)| ends.map(|end| (edge, first + end)));
        Arc::new(Graph::new(first + self.node_count, links))
    }

    /// The graph with a passage, which is a further node, in the middle of each edge that depends on
    /// variables; and the passages' conditions. They are numbered after the first `members` nodes.
    pub fn with_passages(&self, members: usize) -> (Arc<Graph>, Vec<Expr>) {
        let passages: Vec<Expr> =
            self.conditions.iter().filter(|condition| condition.as_constant().is_none()).cloned().collect();
        let (mut links, mut passage) = (Vec::with_capacity(self.ends.len()), members);
        for (ends, condition) in self.ends.iter().zip(&self.conditions) {
            let [one, other] = ends.map(|end| if end < members { end } else { end + passages.len() });
            match condition.as_constant() {
                Some(0) => {}
                Some(_) => links.push((one, other)),
                None => {
                    links.extend([(one, passage), (passage, other)]);
                    passage += 1;
                }
            }
        }
        (Arc::new(Graph::new(self.node_count + passages.len(), links)), passages)
    }

    /// How many true edges end at each node.
    pub fn degrees(&self) -> Vec<Expr> {
        let mut around = vec![Vec::new(); self.node_count];
        for (ends, condition) in self.ends.iter().zip(&self.conditions) {
            ends.iter().for_each(|&end| around[end].push(condition));
        }
        around.into_iter().map(Expr::sum).collect()
    }
}

/// Points in rows and columns. The edges are numbered `across` first, then `down`, row by row.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub height: usize,
    pub width: usize,
}

impl Lattice {
    pub fn across(self, row: usize, column: usize) -> usize {
        row * (self.width - 1) + column
    }

    pub fn down(self, row: usize, column: usize) -> usize {
        self.across(self.height, 0) + row * self.width + column
    }

    fn network(self, conditions: impl Iterator<Item = Expr>) -> Network {
        let (points, width) = (0..self.height * self.width, self.width);
        let across = points.clone().filter(|point| point % width + 1 < width).map(|point| [point, point + 1]);
        let down = points.clone().skip(width).map(|point| [point - width, point]);
        let (ends, conditions) = across.chain(down).zip(conditions).unzip();
        Network { node_count: points.len(), ends, conditions }
    }
}
