//! Compiles conditions into a multi-valued decision diagram, top down.
//!
//! A layer's nodes are the different residuals that the variables above it can leave (Hadzic, Hooker,
//! O'Sullivan and Tiedemann, "Approximate compilation of constraints into multivalued decision
//! diagrams", 2008; here it is exact, or gives up). Nodes with the same edges are then merged from
//! the bottom up, as in Bryant's reduction.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::residuals::{Layer, Residual, Residuals};
use crate::constraints::filter::{Cell, Diagram, Edge, MOST_VALUES};
use crate::engine::{Domains, Var};
use crate::model::{Expr, Kind};

/// A wider layer would cost more to build and to filter than it saves.
const MOST_NODES_IN_LAYER: usize = 512;
/// Operands visited, for all the diagrams of a plan.
const MOST_STEPS: usize = 4_000_000;
/// With no larger values and factors than this, residuals stay far inside 64 bits.
const LARGEST_NUMBER: u64 = 1 << 24;

pub(super) struct Compiler<'a> {
    domains: &'a Domains,
    view_of: &'a dyn Fn(usize) -> Var,
    residuals: Residuals,
    /// What has been tried, by its root and its layers.
    known: FxHashMap<(Residual, Vec<Layer>), Option<Arc<Diagram>>>,
}

/// The variables of one diagram in order, all with one base.
struct Scope<'a> {
    variables: &'a [Var],
    layers: &'a [Layer],
    base: i64,
}

impl<'a> Compiler<'a> {
    pub fn new(domains: &'a Domains, view_of: &'a dyn Fn(usize) -> Var) -> Compiler<'a> {
        Compiler { domains, view_of, residuals: Residuals::new(), known: FxHashMap::default() }
    }

    /// The diagram of some conditions over their open variables, in this order, if it is small.
    pub fn compile(&mut self, conditions: &[&Expr], variables: &[Var]) -> Option<(Vec<Cell>, Arc<Diagram>)> {
        let domains = self.domains;
        let base = variables.iter().map(|&variable| domains.min(variable)).min()?;
        if variables.iter().any(|&variable| domains.max(variable).abs_diff(base) >= MOST_VALUES as u64) {
            return None;
        }
        let layer = |(depth, &cell)| Layer { depth, values: (domains.min(cell) - base, domains.max(cell) - base) };
        let layers: Vec<Layer> = variables.iter().enumerate().map(layer).collect();
        let parts = self.translate_all(conditions.iter().copied(), &Scope { variables, layers: &layers, base })?;
        let root = self.residuals.all(parts);
        let residuals = &mut self.residuals;
        let entry = self.known.entry((root, layers));
        let diagram =
            entry.or_insert_with_key(|(root, layers)| build(residuals, *root, layers).map(Arc::new)).clone()?;
        Some((variables.iter().map(|&variable| (variable, base)).collect(), diagram))
    }

    fn translate_all<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        scope: &Scope<'_>,
    ) -> Option<Vec<Residual>> {
        exprs.into_iter().map(|expr| self.translate(expr, scope)).collect()
    }

    fn translate(&mut self, expr: &Expr, scope: &Scope<'_>) -> Option<Residual> {
        let (low, high) = expr.bounds();
        if low.unsigned_abs().max(high.unsigned_abs()) > LARGEST_NUMBER {
            return None;
        }
        let operands = self.translate_all(expr.kind().operands(), scope)?;
        let residuals = &mut self.residuals;
        Some(match expr.kind() {
            Kind::Constant(value) => Residual::constant(*value),
            Kind::Variable(variable) => {
                let view = (self.view_of)(*variable as usize);
                match scope.variables.iter().position(|cell| cell.index == view.index) {
                    Some(depth) => residuals.variable(scope.layers[depth]).plus(view.outward(scope.base)),
                    None => Residual::constant(self.domains.value(view)?),
                }
            }
            Kind::Linear { factors, constant, .. } => {
                if factors.iter().any(|factor| factor.unsigned_abs() > LARGEST_NUMBER) {
                    return None;
                }
                residuals.sum(factors.iter().copied().zip(operands)).plus(*constant)
            }
            Kind::Apply(function, _) => residuals.apply(function, operands)?,
            Kind::Member(_, set) => {
                let ranges: Vec<_> = set.ranges().iter().map(|&range| residuals.within(operands[0], range)).collect();
                residuals.any(ranges)
            }
            Kind::Not(_) => residuals.not(operands[0]),
            Kind::All(_) => residuals.all(operands),
            Kind::Any(_) => residuals.any(operands),
            Kind::Holds(..) if expr.as_all_different().is_some() => {
                let mut pairs = Vec::new();
                for (count, &one) in operands.iter().enumerate() {
                    for &other in &operands[..count] {
                        let difference = residuals.sum([(1, one), (-1, other)]);
                        let equal = residuals.within(difference, (0, 0));
                        pairs.push(residuals.not(equal));
                    }
                }
                residuals.all(pairs)
            }
            Kind::Holds(..) => return None,
        })
    }
}

fn build(residuals: &mut Residuals, root: Residual, layers: &[Layer]) -> Option<Diagram> {
    // For each layer, each node's child in the next layer for each value.
    let mut children: Vec<Vec<Option<u32>>> = Vec::new();
    let (mut nodes, mut numbers) = (vec![root], FxHashMap::default());
    for &Layer { depth, values } in layers {
        let (mut next, mut row) = (Vec::new(), Vec::new());
        numbers.clear();
        for &node in &nodes {
            for value in values.0..=values.1 {
                let child = residuals.assign(node, depth, value);
                row.push((child != Residual::FALSE).then(|| {
                    *numbers.entry(child).or_insert_with(|| {
                        next.push(child);
                        next.len() as u32 - 1
                    })
                }));
            }
            if next.len() > MOST_NODES_IN_LAYER || residuals.steps > MOST_STEPS {
                return None;
            }
        }
        children.push(row);
        nodes = next;
    }
    reduce(&children, layers)
}

/// Drops the nodes that lead nowhere, and merges those with the same edges. `None` if nothing is
/// left: the plain constraints will find that out.
fn reduce(children: &[Vec<Option<u32>>], layers: &[Layer]) -> Option<Diagram> {
    let (mut diagram, mut below) = (Diagram::new(), vec![Some(0)]);
    let (mut numbers, mut edges) = (FxHashMap::<Vec<Edge>, u32>::default(), Vec::<Edge>::new());
    for (row, Layer { values, .. }) in children.iter().zip(layers).rev() {
        let merged = row.chunks((values.1 - values.0) as usize + 1).map(|children| {
            edges.clear();
            for (value, child) in (values.0..).zip(children) {
                let Some(target) = child.and_then(|child| below[child as usize]) else { continue };
                match edges.iter_mut().find(|edge| edge.target == target) {
                    Some(edge) => edge.values |= 1 << value,
                    None => edges.push(Edge { values: 1 << value, target }),
                }
            }
            if !edges.is_empty() && !numbers.contains_key(&edges) {
                numbers.insert(edges.clone(), diagram.add_node(&edges));
            }
            numbers.get(&edges).copied()
        });
        below = merged.collect();
    }
    below[0].and(Some(diagram))
}
