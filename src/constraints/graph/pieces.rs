//! For counting connected sets and forests: which nodes on the frontier belong to one piece.

use super::frontier::{COMPLETE, Seating};
use super::walk::Graph;
use crate::constraints::bytes::Bytes;
use crate::engine::Partition;
use crate::model::{Interval, Residual};

/// A node's byte is 0 if it is false. Else it is the first seat of its piece, plus this if that has a member.
const HAS_MEMBER: usize = 128;

/// What is required of the true nodes.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Forest,
    /// Those among the first `members` form one piece, and are none or at least `least`.
    OnePiece {
        members: usize,
        least: usize,
    },
}

pub(super) struct Pieces {
    steps: Vec<Step>,
    is_forest: bool,
    least: u64,
    /// For the seats. If `least` is not 0, one more word counts members up to it.
    words: usize,
}

/// What happens to the seats when one argument gets its value.
#[derive(Default)]
struct Step {
    /// Passable nodes that reach the frontier.
    arrivals: Vec<usize>,
    /// The argument's own, unless it is known to be false.
    seat: Option<usize>,
    is_member: bool,
    neighbours: Vec<usize>,
    departures: Vec<usize>,
}

impl Pieces {
    /// The arguments are the first nodes of the graph, and the others are always passable.
    pub fn along(graph: &Graph, shape: Shape, order: &[usize], bounds: &[Interval]) -> Option<Pieces> {
        let (members, least) = if let Shape::OnePiece { members, least } = shape { (members, least) } else { (0, 0) };
        let (arguments, mut passable) = (order.len(), Partition::default());
        passable.reset(graph.node_count());
        for node in arguments..graph.node_count() {
            graph
                .neighbours(node)
                .filter(|&other| other >= arguments)
                .for_each(|other| _ = passable.merge(node, other));
        }
        let is_possible = |node: &usize| bounds.get(*node).is_none_or(|bounds| bounds.1 == 1);
        let mut around =
            |node: usize| graph.neighbours(node).filter(is_possible).map(|other| passable.leader(other)).collect();
        let arounds: Vec<Vec<usize>> =
            order.iter().map(|node| if is_possible(node) { around(*node) } else { Vec::new() }).collect();
        let mut last_steps = vec![0; graph.node_count()];
        for (step, (node, around)) in order.iter().zip(&arounds).enumerate() {
            around.iter().chain([node]).for_each(|&node| last_steps[node] = step);
        }
        let (mut seating, mut steps) = (Seating::new(graph), Vec::new());
        for (&node, around) in order.iter().zip(&arounds) {
            let mut step = Step { is_member: node < members, ..Step::default() };
            for &other in around.iter().filter(|&&other| other != node) {
                if other >= arguments && seating.seat_of(other).is_none() {
                    step.arrivals.push(seating.seat(other)?);
                }
                step.neighbours.extend(seating.seat_of(other));
            }
            if is_possible(&node) {
                step.seat = Some(seating.seat(node)?);
            }
            let finished = around.iter().chain([&node]).filter(|&&node| last_steps[node] == steps.len());
            step.departures = finished.filter_map(|&node| seating.vacate(node)).collect();
            steps.push(step);
        }
        Some(Pieces { steps, is_forest: matches!(shape, Shape::Forest), least: least as u64, words: seating.words() })
    }
}

impl Residual for Pieces {
    fn words(&self) -> usize {
        self.words + usize::from(self.least > 0)
    }

    fn assign(&self, number: usize, value: i64, state: &mut [u64]) -> bool {
        let (step, (seats, counted)) = (&self.steps[number], state.split_at_mut(self.words));
        let adds_member = step.is_member && value == 1;
        if let [size] = counted {
            *size = self.least.min(*size + u64::from(adds_member));
            if number + 1 == self.steps.len() && (1..self.least).contains(size) {
                return false;
            }
        }
        let mut state = Bytes(seats);
        if state.get(COMPLETE) == 1 {
            return !adds_member;
        }
        step.arrivals.iter().for_each(|&seat| state.set(seat, seat));
        if let Some(seat) = step.seat
            && value == 1
        {
            state.set(seat, if adds_member { seat | HAS_MEMBER } else { seat });
            for &neighbour in &step.neighbours {
                let (own, other) = (state.get(seat), state.get(neighbour));
                if own == other && self.is_forest {
                    return false;
                }
                if own != other && other != 0 {
                    let joined = (own % HAS_MEMBER).min(other % HAS_MEMBER) | (own | other) & HAS_MEMBER;
                    state.replace(own, joined);
                    state.replace(other, joined);
                }
            }
        }
        step.departures.iter().all(|&seat| depart(&mut state, seat))
    }
}

/// False if that cuts a member off from another.
fn depart(state: &mut Bytes<'_>, seat: usize) -> bool {
    let piece = state.get(seat);
    state.set(seat, 0);
    if piece % HAS_MEMBER != seat {
        return true;
    }
    match (seat..state.len()).find(|&other| state.get(other) == piece) {
        Some(heir) => state.replace(piece, heir | piece & HAS_MEMBER),
        None if piece & HAS_MEMBER != 0 => {
            let is_alone = (0..state.len()).all(|other| state.get(other) & HAS_MEMBER == 0);
            state.clear();
            state.set(COMPLETE, 1);
            return is_alone;
        }
        None => {}
    }
    true
}
