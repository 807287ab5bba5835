//! A multi-valued decision diagram (MDD) whose last cells all differ.
//!
//! A forward pass finds the nodes that the words can reach, and a backward pass keeps the values on
//! a path to the end. That alone is domain consistent for the diagram (Cheng and Yap, "An MDD-based
//! generalized arc consistency algorithm for positive and negative table constraints and some
//! global constraints", 2010).
//!
//! The all-different rides along. Six of the open values are *tracked*: a node holds a word with a
//! bit for each of their 64 subsets, set if some path reaches the node having used just those. An
//! edge for a tracked value is then one AND and one shift. Every solution is such a path, so no
//! solution is lost. With at most six values open it is domain consistent for the diagram and the
//! all-different together. A run costs O(reachable edges × tracked values).

use super::words::{Required, if_fixed};
use crate::engine::bits;

const TRACKED: usize = 6;

/// For each tracked value, the subsets that lack it.
const LACKING: [u64; TRACKED] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// For each size, the subsets with at least that many values.
const AT_LEAST: [u64; TRACKED + 2] = {
    let (mut table, mut entry) = ([0; TRACKED + 2], 0);
    while entry < 64 * table.len() {
        let (size, subset) = (entry / 64, entry % 64);
        table[size] |= ((subset.count_ones() as usize >= size) as u64) << subset;
        entry += 1;
    }
    table
};

/// The values of a cell that lead to one node of the next layer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    pub values: u32,
    pub target: u32,
}

/// Node 0 is the end and has no edges; the last node is the root. Every path has an edge for each cell.
pub(crate) struct Diagram {
    /// Where each node's edges begin, and where the last one's end.
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

/// An edge that the forward pass took, with the values that its cell has.
#[derive(Clone, Copy)]
struct Step {
    source: u32,
    edge: Edge,
}

/// Scratch space. Between runs, `subsets` is all zero.
#[derive(Default)]
pub(super) struct Paths {
    /// By node: the subsets with which it is reached, and those with which it reaches the end.
    subsets: Vec<[u64; 2]>,
    reached: Vec<u32>,
    steps: Vec<Step>,
    /// Where each layer's steps begin.
    layers: Vec<usize>,
}

/// The values that are tracked.
#[derive(Clone, Copy, Default)]
struct Tracking {
    values: u32,
    /// The one for each bit of a subset, as a word; 0 where there is none.
    each: [u32; TRACKED],
}

impl Tracking {
    /// The least and greatest values, since sums and comparisons turn on them.
    #[inline(always)]
    fn among(open: u32) -> Tracking {
        let mut tracking = Tracking::default();
        for rank in 0..TRACKED.min(open.count_ones() as usize) {
            let left = open & !tracking.values;
            tracking.each[rank] = 1 << if rank % 2 == 0 { left.ilog2() } else { left.trailing_zeros() };
            tracking.values |= tracking.each[rank];
        }
        tracking
    }

    /// The subsets after an edge with these values. It looks at every rank, which is quicker than
    /// mispredicting which ones the edge has.
    #[inline(always)]
    fn advance(&self, before: u64, values: u32) -> u64 {
        let mut after = only_if(values & !self.values != 0, before);
        if self.values != 0 {
            for (rank, (&value, lacking)) in self.each.iter().zip(LACKING).enumerate() {
                after |= only_if(values & value != 0, (before & lacking) << (1 << rank));
            }
        }
        after
    }

    /// Those of the subsets `before` an edge, and of its values, that lead to one of the subsets `after`.
    #[inline(always)]
    fn retreat(&self, before: u64, values: u32, after: u64) -> (u64, u32) {
        let mut useful = only_if(values & !self.values != 0, before & after);
        let mut kept = if useful == 0 { 0 } else { values & !self.values };
        if self.values != 0 {
            for (rank, (&value, lacking)) in self.each.iter().zip(LACKING).enumerate() {
                let through = only_if(values & value != 0, before & lacking & after >> (1 << rank));
                useful |= through;
                kept |= only_if(through != 0, value.into()) as u32;
            }
        }
        (useful, kept)
    }
}

#[inline(always)]
fn only_if(condition: bool, word: u64) -> u64 {
    word & u64::from(condition).wrapping_neg()
}

impl Diagram {
    /// Only the end.
    pub fn new() -> Diagram {
        Diagram { starts: vec![0, 0], edges: Vec::new() }
    }

    /// Adds a node whose edges lead to earlier ones, and returns its number.
    pub fn add_node(&mut self, edges: &[Edge]) -> u32 {
        self.edges.extend_from_slice(edges);
        self.starts.push(self.edges.len() as u32);
        self.starts.len() as u32 - 2
    }

    #[inline(always)]
    pub(super) fn narrow(
        &self,
        words: &mut [u64],
        distinct_from: usize,
        paths: &mut Paths,
        work: &mut u64,
    ) -> Option<Required> {
        let distinct = &mut words[distinct_from..];
        let fixed = distinct.iter().fold(0, |all, &word| all | if_fixed(word));
        let (mut open, mut open_cells) = (0, 0u32);
        for word in distinct.iter_mut().filter(|word| !bits::is_single(**word)) {
            *word &= !fixed;
            open |= *word;
            open_cells += 1;
        }
        let tracking = Tracking::among(open as u32);
        self.go_forward(words, distinct_from, &tracking, paths);
        // The open cells that the other values cannot fill have tracked ones.
        let needed = open_cells.saturating_sub((open & !u64::from(tracking.values)).count_ones());
        let complete = paths.subsets[0][0] & AT_LEAST[(needed as usize).min(TRACKED + 1)];
        if complete != 0 {
            paths.subsets[0][1] = complete;
            go_back(words, distinct_from, &tracking, paths);
        }
        *work += 8 + 3 * paths.steps.len() as u64;
        paths.reached.iter().for_each(|&node| paths.subsets[node as usize] = [0; 2]);
        let required = tracking.each.iter().zip(LACKING).filter(|(_, lacking)| complete & lacking == 0);
        let values = required.fold(0, |all, (&value, _)| all | u64::from(value));
        (complete != 0).then_some(Required { cells: distinct_from..words.len(), values })
    }

    #[inline(always)]
    fn go_forward(&self, words: &[u64], distinct_from: usize, tracking: &Tracking, paths: &mut Paths) {
        let (root, Paths { subsets, reached, steps, layers }) = (self.starts.len() - 2, paths);
        if subsets.len() <= root {
            subsets.resize(root + 1, [0; 2]);
        }
        subsets[root][0] = 1;
        reached.clear();
        reached.push(root as u32);
        steps.clear();
        layers.clear();
        let mut done = 0;
        for (cell, &word) in words.iter().enumerate() {
            let tracking = if cell < distinct_from { Tracking::default() } else { *tracking };
            layers.push(steps.len());
            for place in std::mem::replace(&mut done, reached.len())..done {
                let source = reached[place];
                let (before, node) = (subsets[source as usize][0], source as usize);
                for edge in &self.edges[self.starts[node] as usize..self.starts[node + 1] as usize] {
                    let values = edge.values & word as u32;
                    if values == 0 {
                        continue;
                    }
                    let after = tracking.advance(before, values);
                    if after != 0 {
                        let known = &mut subsets[edge.target as usize][0];
                        if *known == 0 {
                            reached.push(edge.target);
                        }
                        *known |= after;
                        steps.push(Step { source, edge: Edge { values, ..*edge } });
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn go_back(words: &mut [u64], distinct_from: usize, tracking: &Tracking, paths: &mut Paths) {
    let mut end = paths.steps.len();
    for (cell, (word, &start)) in words.iter_mut().zip(&paths.layers).enumerate().rev() {
        let (tracking, mut kept) = (if cell < distinct_from { Tracking::default() } else { *tracking }, 0);
        for &Step { source, edge } in &paths.steps[start..std::mem::replace(&mut end, start)] {
            let after = paths.subsets[edge.target as usize][1];
            if after == 0 {
                continue;
            }
            let [before, useful] = &mut paths.subsets[source as usize];
            let (subsets, values) = tracking.retreat(*before, edge.values, after);
            *useful |= subsets;
            kept |= values;
        }
        *word = kept.into();
    }
}
