//! For counting loops: which ends on the frontier belong to one path. These are the mates of Knuth's
//! SIMPATH (*The Art of Computer Programming*, 7.1.4).

use super::frontier::{COMPLETE, Seating};
use super::walk::Graph;
use crate::constraints::bytes::Bytes;
use crate::model::{Interval, Residual};

/// A point's byte is one of these, or `END` plus the seat at the other end of its path.
const UNUSED: usize = 0;
const CLOSED: usize = 1;
const END: usize = 2;

pub(super) struct Mates {
    /// For each edge in turn, unless it is known to be false.
    steps: Vec<Option<[Point; 2]>>,
    words: usize,
}

#[derive(Clone, Copy)]
struct Point {
    seat: usize,
    /// How many of its edges come later.
    edges_left: usize,
}

impl Mates {
    /// For the edges of an incidence graph.
    pub fn along(graph: &Graph, order: &[usize], bounds: &[Interval]) -> Option<Mates> {
        let is_possible = |edge: &usize| bounds[*edge].1 == 1;
        let (mut seating, mut edges_left) = (Seating::new(graph), vec![0; graph.node_count()]);
        order
            .iter()
            .copied()
            .filter(is_possible)
            .flat_map(|edge| graph.ends(edge))
            .for_each(|end| edges_left[end] += 1);
        let mut steps = Vec::new();
        for edge in order {
            if !is_possible(edge) {
                steps.push(None);
                continue;
            }
            let ends = graph.ends(*edge);
            ends.iter().for_each(|&end| edges_left[end] -= 1);
            let [one, other] = ends.map(|end| Some(Point { seat: seating.seat(end)?, edges_left: edges_left[end] }));
            steps.push(Some([one?, other?]));
            ends.into_iter().filter(|&end| edges_left[end] == 0).for_each(|end| _ = seating.vacate(end));
        }
        Some(Mates { steps, words: seating.words() })
    }
}

impl Residual for Mates {
    fn words(&self) -> usize {
        self.words
    }

    fn assign(&self, step: usize, value: i64, state: &mut [u64]) -> bool {
        let mut state = Bytes(state);
        if state.get(COMPLETE) == 1 {
            return value == 0;
        }
        if let Some(ends) = self.steps[step] {
            if value == 1 && !join(&mut state, ends[0].seat, ends[1].seat) {
                return false;
            }
            if state.get(COMPLETE) == 1 {
                return true;
            }
            for Point { seat, edges_left } in ends {
                match (edges_left, state.get(seat)) {
                    (0, END..) => return false,
                    (0, _) => state.set(seat, UNUSED),
                    // One edge cannot take a loop through it.
                    (1, UNUSED) => state.set(seat, CLOSED),
                    _ => {}
                }
            }
        }
        step + 1 < self.steps.len()
    }
}

/// Adds an edge. False if that makes a branch, or closes a loop beside another path.
#[inline]
fn join(state: &mut Bytes<'_>, one: usize, other: usize) -> bool {
    let far_end = |seat: usize| if state.get(seat) == UNUSED { Some(seat) } else { state.get(seat).checked_sub(END) };
    let (Some(one_far), Some(other_far)) = (far_end(one), far_end(other)) else { return false };
    state.set(one, CLOSED);
    state.set(other, CLOSED);
    if one_far == other {
        let is_alone = (0..state.len()).all(|seat| state.get(seat) < END);
        state.clear();
        state.set(COMPLETE, 1);
        return is_alone;
    }
    if one != other {
        state.set(one_far, END + other_far);
        state.set(other_far, END + one_far);
    }
    one != other
}
