//! The edges of a graph divide its nodes into regions of given sizes.
//!
//! The true edges join a node to a fragment, which its region contains. The edges that are not false
//! lead, through nodes that may have the same size, to its room, which contains its region. Those two
//! floods bound the size, and an edge or node next to the fragment is decided if either answer would
//! break a bound. A run looks only around what has changed, and a flood stops once it has room enough,
//! so the cost depends on the regions' sizes and not on the graph's.

use std::sync::Arc;

use super::network::{Network, Nodes};
use super::walk::{Flood, Graph};
use crate::constraints::watch_all;
use crate::engine::{Cost, Domains, Explanation, Outcome, Propagator, Var, Wake};
use crate::model::{Constraint, Expr, Registry, Value};

/// Sizes up to this are tried one by one, and the larger ones together.
const LARGEST_TRIED: i64 = 9;
/// The larger sizes are left alone where a room has this many nodes.
const AMPLE_ROOM: i64 = 24;

pub(super) fn register(registry: &mut Registry) {
    let summary =
        "the true edges join the indices of `sizes` into regions of those sizes; a false edge parts two regions";
    registry.define("division(graph, sizes)", summary, |arguments| {
        let network = Network::read(arguments, 0, &mut Nodes::Indices(arguments.entries(1)?))?;
        let division = Division { graph: network.incidence(), edge_count: network.ends.len() };
        Ok(Expr::holds(division, [network.conditions, arguments.each(1, Value::number)?].concat()))
    });
}

/// The arguments are the nodes of an incidence graph: the edges, then the points' sizes.
#[derive(Clone)]
struct Division {
    graph: Arc<Graph>,
    edge_count: usize,
}

impl Constraint for Division {
    fn check(&self, values: &[i64]) -> bool {
        let (mut region, mut is_seen) = (Flood::default(), vec![false; values.len()]);
        for start in self.edge_count..values.len() {
            if is_seen[start] {
                continue;
            }
            region.fill(&self.graph, start, |node| node >= self.edge_count || values[node] == 1);
            let points = region.inside.iter().filter(|&&node| node >= self.edge_count);
            let size = points.clone().count() as i64;
            let is_inside = |&edge: &usize| self.graph.neighbours(edge).all(|end| region.contains(end));
            if points.clone().any(|&point| values[point] != size) || region.border.iter().any(is_inside) {
                return false;
            }
            points.for_each(|&point| is_seen[point] = true);
        }
        true
    }

    fn propagator(&self, arguments: &[Var], _: &Domains) -> Option<Box<dyn Propagator>> {
        let (fragment, flood, pending) = Default::default();
        let (shape, nodes, is_pending) = (self.clone(), arguments.to_vec(), vec![false; arguments.len()]);
        Some(Box::new(Regions { shape, nodes, pending, is_pending, fragment, flood }))
    }
}

#[derive(Clone, Copy)]
enum Reason {
    /// A true edge hands the bounds at one end to the other.
    Handed,
    /// An edge has both ends in one fragment.
    Inside,
    /// A point's region is no smaller than its fragment.
    Fragment,
    /// An edge would make the region at one end too large.
    TooLarge,
    /// A point has no room for a size; the size 0 stands for its only one.
    NoRoom,
    /// A point has little room for the sizes that are not tried.
    LittleRoom,
    /// One end has no room without the edge.
    NeedsEdge,
    /// One end has no room without the other.
    NeedsPoint,
}

impl Reason {
    const ALL: [Reason; 8] = {
        use Reason::*;
        [Handed, Inside, Fragment, TooLarge, NoRoom, LittleRoom, NeedsEdge, NeedsPoint]
    };

    /// `detail` is a size for a point, and for an edge which end is meant.
    fn note(self, node: usize, detail: usize) -> u32 {
        (node << 7 | detail << 3 | self as usize) as u32
    }

    fn read(note: u32) -> (Reason, usize, usize) {
        (Reason::ALL[note as usize & 7], note as usize >> 7, note as usize >> 3 & 15)
    }
}

/// A question about room: whether a point can have a size from `low` to `high`.
#[derive(Clone, Copy)]
struct Claim {
    point: usize,
    low: i64,
    high: i64,
    without: Option<usize>,
}

impl Claim {
    fn of(point: usize, size: i64) -> Claim {
        Claim { point, low: size, high: size, without: None }
    }

    fn of_large(point: usize) -> Claim {
        Claim { point, low: LARGEST_TRIED + 1, high: i64::MAX, without: None }
    }
}

#[derive(Clone)]
struct Regions {
    shape: Division,
    nodes: Vec<Var>,
    /// The points to look at.
    pending: Vec<usize>,
    is_pending: Vec<bool>,
    fragment: Flood,
    flood: Flood,
}

impl Regions {
    /// Floods through what `enters` accepts. Returns the number of points, up to `enough`.
    fn count(&mut self, start: usize, enough: i64, enters: impl Fn(usize, Var) -> bool) -> i64 {
        let (mut points, nodes, edge_count) = (0, &self.nodes, self.shape.edge_count);
        let counts = |node: usize| {
            points += i64::from(node >= edge_count);
            points >= enough
        };
        self.flood.fill_until(&self.shape.graph, start, |node| enters(node, nodes[node]), counts);
        points
    }

    fn joined(&mut self, start: usize, enough: i64, min: impl Fn(Var) -> i64) -> i64 {
        let edge_count = self.shape.edge_count;
        self.count(start, enough, |node, variable| node >= edge_count || min(variable) == 1)
    }

    /// `meets` tells whether a variable may have a value from one bound to the other.
    fn room(&mut self, claim: Claim, enough: i64, meets: impl Fn(Var, i64, i64) -> bool) -> i64 {
        let edge_count = self.shape.edge_count;
        self.count(claim.point, enough, |node, variable| {
            let (low, high) = if node < edge_count { (1, 1) } else { (claim.low, claim.high) };
            Some(node) != claim.without && meets(variable, low, high)
        })
    }

    fn room_now(&mut self, claim: Claim, enough: i64, domains: &Domains) -> i64 {
        self.room(claim, enough, |variable, low, high| match low == high {
            true => domains.contains(variable, low),
            false => domains.max(variable) >= low && domains.min(variable) <= high,
        })
    }

    fn lacks_room(&mut self, claim: Claim, domains: &Domains) -> bool {
        self.room_now(claim, claim.low, domains) < claim.low
    }

    fn hand_on(&mut self, edge: usize, domains: &mut Domains) -> Outcome {
        let ends = self.shape.graph.ends(edge);
        for side in 0..2 {
            if !std::mem::replace(&mut self.is_pending[ends[side]], true) {
                self.pending.push(ends[side]);
            }
            if domains.min(self.nodes[edge]) == 1 {
                let (from, to) = (self.nodes[ends[side]], self.nodes[ends[1 - side]]);
                domains.note(Reason::Handed.note(edge, side));
                domains.set_min(to, domains.min(from))?;
                domains.note(Reason::Handed.note(edge, side + 2));
                domains.set_max(to, domains.max(from))?;
            }
        }
        Ok(())
    }

    fn bound_size(&mut self, point: usize, domains: &mut Domains) -> Outcome {
        let size = self.nodes[point];
        if let Some(only) = domains.value(size) {
            domains.note(Reason::NoRoom.note(point, 0));
            return if self.lacks_room(Claim::of(point, only), domains) { domains.fail() } else { Ok(()) };
        }
        if domains.max(size) > LARGEST_TRIED {
            let enough = domains.max(size).min(domains.min(size).max(AMPLE_ROOM));
            let room = self.room_now(Claim::of_large(point), enough, domains);
            if room < enough {
                domains.note(Reason::LittleRoom.note(point, 0));
                domains.set_max(size, room.max(LARGEST_TRIED))?;
            }
        }
        for value in domains.min(size).max(2)..=domains.max(size).min(LARGEST_TRIED) {
            if domains.contains(size, value) && self.lacks_room(Claim::of(point, value), domains) {
                domains.note(Reason::NoRoom.note(point, value as usize));
                domains.remove(size, value)?;
            }
        }
        Ok(())
    }

    /// Decides an edge that touches the fragment, which has `count` points.
    fn decide(&mut self, edge: usize, count: i64, domains: &mut Domains) -> Outcome {
        let ends = self.shape.graph.ends(edge);
        let side = usize::from(!self.fragment.contains(ends[0]));
        let (near, far, variable) = (ends[side], ends[1 - side], self.nodes[edge]);
        if self.fragment.contains(far) {
            domains.note(Reason::Inside.note(edge, 0));
            return domains.set_min(variable, 1);
        }
        if domains.is_fixed(variable) {
            return Ok(());
        }
        let tighter = usize::from(domains.max(self.nodes[ends[1]]) < domains.max(self.nodes[ends[0]]));
        let spare = domains.max(self.nodes[ends[tighter]]) - count;
        if self.joined(far, spare + 1, |edge| domains.min(edge)) > spare {
            // An edge that became true in this run may have joined the two, so that points were counted twice.
            if self.flood.inside.iter().any(|&node| self.fragment.contains(node)) {
                return Ok(());
            }
            domains.note(Reason::TooLarge.note(edge, tighter));
            return domains.set_max(variable, 0);
        }
        let (low, high) = (domains.min(self.nodes[near]), domains.max(self.nodes[near]));
        let by_point = low == high && !domains.is_fixed(self.nodes[far]);
        let without = Some(if by_point { far } else { edge });
        if count >= low || !self.lacks_room(Claim { point: near, low, high, without }, domains) {
            return Ok(());
        }
        domains.note(if by_point { Reason::NeedsPoint } else { Reason::NeedsEdge }.note(edge, side));
        if by_point { domains.fix(self.nodes[far], low) } else { domains.set_min(variable, 1) }
    }

    fn examine(&mut self, point: usize, domains: &mut Domains) -> Outcome {
        let count = self.joined(point, i64::MAX, |edge| domains.min(edge));
        std::mem::swap(&mut self.fragment, &mut self.flood);
        self.fragment.inside.iter().for_each(|&node| self.is_pending[node] = false);
        domains.note(Reason::Fragment.note(point, 0));
        domains.set_min(self.nodes[point], count)?;
        self.bound_size(point, domains)?;
        (0..self.fragment.border.len()).try_for_each(|place| self.decide(self.fragment.border[place], count, domains))
    }

    /// The true edges that were flooded.
    fn blame_inside(&self, target: usize, why: &mut Explanation<'_>) {
        let edges = self.flood.inside.iter().filter(|&&node| node < self.shape.edge_count && node != target);
        edges.for_each(|&edge| why.because_of(self.nodes[edge]));
    }

    /// The false edges, and the points of other sizes, that wall the room in.
    fn blame_walls(&mut self, claim: Claim, why: &mut Explanation<'_>) {
        self.room(claim, i64::MAX, |variable, low, high| match low == high {
            true => why.contains(variable, low),
            false => why.max(variable) >= low && why.min(variable) <= high,
        });
        for &wall in self.flood.border.iter().filter(|&&wall| Some(wall) != claim.without) {
            let variable = self.nodes[wall];
            if wall < self.shape.edge_count {
                // An edge between two points of the room walls nothing in.
                if !self.shape.graph.neighbours(wall).all(|end| self.flood.contains(end)) {
                    why.because_of(variable);
                }
            } else if claim.low == claim.high {
                why.because_not(variable, claim.low);
            } else if why.max(variable) < claim.low {
                why.because_at_most(variable, claim.low - 1);
            } else {
                why.because_at_least(variable, claim.high + 1);
            }
        }
    }

    fn explain_edge(&mut self, reason: Reason, edge: usize, detail: usize, why: &mut Explanation<'_>) {
        let ends = self.shape.graph.ends(edge);
        let (near, far) = (ends[detail % 2], ends[1 - detail % 2]);
        let size = self.nodes[near];
        let (low, high) = (why.min(size), why.max(size));
        match reason {
            Reason::Handed => {
                why.because_of(self.nodes[edge]);
                if detail < 2 { why.because_at_least(size, low) } else { why.because_at_most(size, high) }
            }
            Reason::Inside => {
                self.joined(near, i64::MAX, |edge| why.min(edge));
                let way = self.flood.way_back(&self.shape.graph, far).filter(|&node| node < self.shape.edge_count);
                way.for_each(|node| why.because_of(self.nodes[node]));
            }
            Reason::TooLarge => {
                self.joined(edge, high + 1, |edge| why.min(edge));
                self.blame_inside(edge, why);
                why.because_at_most(size, high);
            }
            _ => {
                let without = Some(if matches!(reason, Reason::NeedsPoint) { far } else { edge });
                self.blame_walls(Claim { point: near, low, high, without }, why);
                why.because_of_bounds(size);
            }
        }
    }
}

impl Propagator for Regions {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.nodes, Wake::Any)
    }

    fn tracks(&self) -> usize {
        self.nodes.len()
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        self.pending.drain(..).for_each(|point| self.is_pending[point] = false);
        let graph = Arc::clone(&self.shape.graph);
        while let Some(node) = domains.changed() {
            if node < self.shape.edge_count {
                self.hand_on(node, domains)?;
            } else if graph.around(node).is_empty() {
                self.examine(node, domains)?;
            } else {
                graph.neighbours(node).try_for_each(|edge| self.hand_on(edge, domains))?;
            }
        }
        for place in 0..self.pending.len() {
            if self.is_pending[self.pending[place]] {
                self.examine(self.pending[place], domains)?;
            }
        }
        Ok(())
    }

    fn explain(&mut self, why: &mut Explanation<'_>) {
        let (reason, node, detail) = Reason::read(why.note());
        match reason {
            Reason::Fragment => {
                self.joined(node, i64::MAX, |edge| why.min(edge));
                self.blame_inside(node, why);
            }
            Reason::NoRoom if detail == 0 => {
                self.blame_walls(Claim::of(node, why.min(self.nodes[node])), why);
                why.because_of(self.nodes[node]);
            }
            Reason::NoRoom => self.blame_walls(Claim::of(node, detail as i64), why),
            Reason::LittleRoom => self.blame_walls(Claim::of_large(node), why),
            _ => self.explain_edge(reason, node, detail, why),
        }
    }

    fn cost(&self) -> Cost {
        Cost::High
    }
}
