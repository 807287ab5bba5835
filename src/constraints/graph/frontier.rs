//! For counting: the nodes that a sweep through a graph has reached and not yet left.
//!
//! What lies behind them matters only by how it joins them up, which takes a byte for each (Sekine, Imai
//! and Tani, "Computing the Tutte polynomial of a graph of moderate size", 1995).

use super::walk::Graph;

/// Byte 0 of a state says that the loop or the piece is complete. The seats are the bytes after it.
pub(super) const COMPLETE: usize = 0;
/// A seat's number fits in seven bits, with room for marks.
const MOST_SEATS: usize = 125;

/// Gives each node on the frontier a byte of the state.
pub(super) struct Seating {
    seats: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Seating {
    pub fn new(graph: &Graph) -> Seating {
        Seating { seats: vec![None; graph.node_count()], is_taken: vec![true] }
    }

    pub fn seat_of(&self, node: usize) -> Option<usize> {
        self.seats[node]
    }

    /// The node's seat, which is the first free one if it has none. None if the frontier is too long.
    pub fn seat(&mut self, node: usize) -> Option<usize> {
        if self.seats[node].is_none() {
            let free = self.is_taken.iter().position(|is_taken| !is_taken).unwrap_or(self.is_taken.len());
            self.is_taken.resize(self.is_taken.len().max(free + 1), false);
            (self.is_taken[free], self.seats[node]) = (true, Some(free));
        }
        self.seats[node].filter(|&seat| seat <= MOST_SEATS)
    }

    pub fn vacate(&mut self, node: usize) -> Option<usize> {
        self.seats[node].take().inspect(|&seat| self.is_taken[seat] = false)
    }

    pub fn words(&self) -> usize {
        self.is_taken.len().div_ceil(8)
    }
}

/// The arguments next to each further node, and each two arguments that are next to each other.
pub(super) fn neighbourhoods(graph: &Graph, arguments: usize) -> Vec<Vec<usize>> {
    let around = |node: usize| graph.neighbours(node).filter(move |&other| other < arguments);
    let pairs = (0..arguments)
        .flat_map(|node| around(node).filter(move |&other| other > node).map(move |other| vec![node, other]));
    pairs.chain((arguments..graph.node_count()).map(|node| around(node).collect())).collect()
}
