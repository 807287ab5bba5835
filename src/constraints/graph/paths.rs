//! Degrees, and paths between pairs of nodes. Both are made of other constraints.

use super::connected::reachable;
use super::cycles::acyclic;
use super::network::{Network, Nodes};
use crate::diagnostic::{Error, Result};
use crate::model::{Arguments, Array, Expr, Registry, Value};

pub(super) fn register(registry: &mut Registry) {
    let summary = "an array shaped like g, of how many true edges end at each of its indices";
    registry.define_value("degrees(graph, g)", summary, |arguments| {
        let (shape, is_constant) = (arguments.entries(1)?, arguments.value(0)?.is_constant());
        let degrees = Network::read(arguments, 0, &mut Nodes::Indices(shape.clone()))?.degrees();
        let items = degrees.into_iter().map(|degree| Value::computed(degree, None, is_constant));
        Ok(Array::new(shape.axes.clone(), items.collect::<Result<_>>()?).into())
    });
    let summary = "the true edges are a path for each pair of nodes, and no two paths share a node";
    registry.define("paths(graph, pairs)", summary, paths);
}

fn paths(arguments: &Arguments<'_>) -> Result<Expr> {
    let mut nodes = Nodes::named();
    let pairs: Vec<Vec<usize>> =
        arguments.read(1, |pairs| pairs.array()?.items.iter().map(|pair| nodes.numbers(pair)).collect())?;
    let ends = nodes.count();
    if ends != 2 * pairs.len() || pairs.iter().any(|pair| pair.len() != 2) {
        return Err(Error::new("each path needs two ends of its own, as `(p, q)`").in_argument(1));
    }
    let network = Network::read(arguments, 0, &mut nodes)?;
    let degrees = network.degrees().into_iter().enumerate();
    let degrees = degrees.map(|(node, degree)| if node < ends { degree.equals(1) } else { degree.is_in([0, 2]) });
    Ok(Expr::all(degrees.chain([acyclic(&network)]).chain(pairs.iter().map(|pair| reachable(&network, pair)))))
}
