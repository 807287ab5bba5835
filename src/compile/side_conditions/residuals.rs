//! Partial evaluation: what is left of an expression once its first variables have values.
//!
//! Residuals are simplified and hash-consed, so two assignments that leave the same work to do
//! usually leave the same number. Variables are known by their layer alone, so conditions of one
//! shape share all of their residuals. Each residual is evaluated once for each value of its first
//! variable, in time linear in its own operands.

use std::any::{Any, TypeId};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::{Function, Interval, Role};

/// A node plus a constant. The constant stays outside, so that partial sums share their nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Residual {
    node: u32,
    offset: i64,
}

impl Residual {
    pub const FALSE: Residual = Residual::constant(0);
    pub const TRUE: Residual = Residual::constant(1);

    pub const fn constant(value: i64) -> Residual {
        Residual { node: 0, offset: value }
    }

    fn of(node: u32) -> Residual {
        Residual { node, offset: 0 }
    }

    pub fn plus(self, constant: i64) -> Residual {
        Residual { offset: self.offset + constant, ..self }
    }

    fn as_constant(self) -> Option<i64> {
        (self.node == 0).then_some(self.offset)
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Zero,
    Variable(Layer),
    /// Nodes in order, each with a factor.
    Sum(Vec<(u32, i64)>),
    Within(u32, Interval),
    All(Vec<u32>),
    Call(usize, Vec<Residual>),
}

/// A variable's place in the order, and its least and greatest value, which are not negative.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Layer {
    pub depth: usize,
    pub values: Interval,
}

const NO_LAYER: Layer = Layer { depth: usize::MAX, values: (0, 0) };

struct Node {
    shape: Rc<Shape>,
    bounds: Interval,
    /// That of its first variable.
    layer: Layer,
    /// Where its residual for each value of that variable begins, once they are known.
    children: Option<usize>,
}

pub(super) struct Residuals {
    nodes: Vec<Node>,
    numbers: FxHashMap<Rc<Shape>, u32>,
    children: Vec<Residual>,
    functions: Vec<((TypeId, u32), Arc<dyn Function>)>,
    /// The operands visited so far.
    pub steps: usize,
}

impl Residuals {
    pub fn new() -> Residuals {
        let zero = Node { shape: Rc::new(Shape::Zero), bounds: (0, 0), layer: NO_LAYER, children: None };
        let (numbers, children, functions) = Default::default();
        Residuals { nodes: vec![zero], numbers, children, functions, steps: 0 }
    }

    fn bounds(&self, residual: Residual) -> Interval {
        let (low, high) = self.nodes[residual.node as usize].bounds;
        (low + residual.offset, high + residual.offset)
    }

    fn intern(&mut self, shape: Shape, bounds: Interval) -> Residual {
        if bounds.0 == bounds.1 {
            return Residual::constant(bounds.0);
        }
        if let Some(&node) = self.numbers.get(&shape) {
            return Residual::of(node);
        }
        let layer_of = |node: u32| self.nodes[node as usize].layer;
        let layer = match &shape {
            Shape::Zero => None,
            Shape::Variable(layer) => Some(*layer),
            Shape::Sum(terms) => terms.iter().map(|term| layer_of(term.0)).min(),
            Shape::Within(node, _) => Some(layer_of(*node)),
            Shape::All(parts) => parts.iter().copied().map(layer_of).min(),
            Shape::Call(_, arguments) => arguments.iter().map(|argument| layer_of(argument.node)).min(),
        };
        let (shape, node) = (Rc::new(shape), self.nodes.len() as u32);
        self.numbers.insert(Rc::clone(&shape), node);
        self.nodes.push(Node { shape, bounds, layer: layer.unwrap_or(NO_LAYER), children: None });
        Residual::of(node)
    }

    pub fn variable(&mut self, layer: Layer) -> Residual {
        self.intern(Shape::Variable(layer), layer.values)
    }

    pub fn sum(&mut self, parts: impl IntoIterator<Item = (i64, Residual)>) -> Residual {
        let (mut terms, mut offset) = (Vec::new(), 0);
        for (factor, part) in parts {
            offset += factor * part.offset;
            terms.extend((part.node != 0).then_some((part.node, factor)));
        }
        terms.sort_unstable();
        match terms[..] {
            [(node, 1)] => Residual { node, offset },
            _ => {
                let bounds = terms.iter().fold((0, 0), |(low, high), &(node, factor)| {
                    let (min, max) = self.bounds(Residual::of(node));
                    (low + (factor * min).min(factor * max), high + (factor * min).max(factor * max))
                });
                self.intern(Shape::Sum(terms), bounds).plus(offset)
            }
        }
    }

    /// The condition that a residual lies between two values.
    pub fn within(&mut self, residual: Residual, (low, high): Interval) -> Residual {
        let (min, max) = self.bounds(residual);
        let (low, high) = (low.max(min), high.min(max));
        if low > high || (low, high) == (min, max) {
            return Residual::constant((low <= high).into());
        }
        let (node, range) = (&self.nodes[residual.node as usize], (low - residual.offset, high - residual.offset));
        match (&*node.shape, range) {
            (_, (1, 1)) if node.bounds == (0, 1) => Residual::of(residual.node),
            (&Shape::Within(inner, (0, 0)), (0, 0)) if self.nodes[inner as usize].bounds == (0, 1) => {
                Residual::of(inner)
            }
            _ => self.intern(Shape::Within(residual.node, range), (0, 1)),
        }
    }

    pub fn not(&mut self, condition: Residual) -> Residual {
        self.within(condition, (0, 0))
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Residual>) -> Residual {
        let mut parts = Vec::new();
        for condition in conditions {
            let condition = self.within(condition, (1, 1));
            match &*self.nodes[condition.node as usize].shape {
                Shape::Zero if condition == Residual::FALSE => return condition,
                Shape::Zero => {}
                Shape::All(inner) => parts.extend_from_slice(inner),
                _ => parts.push(condition.node),
            }
        }
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => Residual::TRUE,
            [only] => Residual::of(only),
            _ => self.intern(Shape::All(parts), (0, 1)),
        }
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Residual>) -> Residual {
        let opposites: Vec<Residual> = conditions.into_iter().map(|condition| self.not(condition)).collect();
        let none = self.all(opposites);
        self.not(none)
    }

    /// `None` for a function that cannot be told from others of its type.
    pub fn apply(&mut self, function: &Arc<dyn Function>, arguments: Vec<Residual>) -> Option<Residual> {
        let key = ((&**function as &dyn Any).type_id(), function.variant()?);
        let number = self.functions.iter().position(|known| known.0 == key).unwrap_or_else(|| {
            self.functions.push((key, Arc::clone(function)));
            self.functions.len() - 1
        });
        Some(self.call(number, arguments))
    }

    fn call(&mut self, number: usize, mut arguments: Vec<Residual>) -> Residual {
        let function = &self.functions[number].1;
        if arguments.iter().all(|argument| argument.node == 0) {
            let values: Vec<i64> = arguments.iter().map(|argument| argument.offset).collect();
            return Residual::constant(function.evaluate(&values));
        }
        match function.role() {
            Role::Element if arguments[0].node == 0 => {
                return arguments[1 + arguments[0].offset.clamp(0, arguments.len() as i64 - 2) as usize];
            }
            Role::Extremum { sign } => {
                self.drop_dominated(&mut arguments, sign);
                if let [only] = arguments[..] {
                    return only;
                }
            }
            Role::FloorRemainder => {
                if let Some(divisor @ 1..) = arguments[1].as_constant() {
                    arguments[0].offset %= divisor;
                }
            }
            _ => {}
        }
        let intervals: Vec<Interval> = arguments.iter().map(|&argument| self.bounds(argument)).collect();
        let (low, high) = function.bounds(&intervals);
        self.intern(Shape::Call(number, arguments), (low as i64, high as i64))
    }

    /// Keeps the entries of a maximum that can beat the one with the greatest lower bound, and that
    /// one. With a `sign` of -1, the mirror image.
    fn drop_dominated(&self, entries: &mut Vec<Residual>, sign: i64) {
        let oriented = |entry: Residual| {
            let (low, high) = self.bounds(entry);
            if sign > 0 { (low, high) } else { (-high, -low) }
        };
        let Some(best) = entries.iter().copied().max_by_key(|&entry| oriented(entry)) else { return };
        entries.retain(|&entry| entry == best || oriented(entry).1 > oriented(best).0);
        entries.sort_unstable();
        entries.dedup();
    }

    /// What is left when the variable at `depth`, before which there is none, takes a value.
    pub fn assign(&mut self, residual: Residual, depth: usize, value: i64) -> Residual {
        let Node { layer, children, .. } = self.nodes[residual.node as usize];
        if layer.depth != depth {
            return residual;
        }
        let first = children.unwrap_or_else(|| self.expand(residual.node));
        self.children[first + (value - layer.values.0) as usize].plus(residual.offset)
    }

    fn expand(&mut self, node: u32) -> usize {
        let (shape, Layer { depth, values }) =
            (Rc::clone(&self.nodes[node as usize].shape), self.nodes[node as usize].layer);
        let first = self.children.len();
        self.children.resize(first + (values.1 - values.0) as usize + 1, Residual::FALSE);
        let mut operands = Vec::new();
        for (place, value) in (first..).zip(values.0..=values.1) {
            operands.clear();
            let mut assign = |node: u32| self.assign(Residual::of(node), depth, value);
            self.children[place] = match &*shape {
                Shape::Zero | Shape::Variable(_) => Residual::constant(value),
                Shape::Sum(terms) => {
                    operands.extend(terms.iter().map(|term| assign(term.0)));
                    self.sum(terms.iter().map(|term| term.1).zip(operands.iter().copied()))
                }
                Shape::Within(inner, range) => {
                    let inner = assign(*inner);
                    self.within(inner, *range)
                }
                Shape::All(parts) => {
                    operands.extend(parts.iter().copied().map(assign).take_while(|&part| part != Residual::FALSE));
                    if operands.len() < parts.len() { Residual::FALSE } else { self.all(operands.iter().copied()) }
                }
                Shape::Call(number, arguments) => {
                    operands.extend(arguments.iter().map(|argument| assign(argument.node).plus(argument.offset)));
                    self.call(*number, operands.clone())
                }
            };
            self.steps += 1 + operands.len();
        }
        self.nodes[node as usize].children = Some(first);
        first
    }
}
