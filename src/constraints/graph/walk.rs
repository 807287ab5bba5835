//! Graphs, and flooding them.

/// Undirected, with nodes numbered from 0.
pub(super) struct Graph {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Graph {
    pub fn new(node_count: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Graph {
        let mut arcs: Vec<(usize, usize)> =
            links.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]).collect();
        arcs.sort_unstable();
        let starts = (0..=node_count).map(|node| arcs.partition_point(|arc| arc.0 < node) as u32).collect();
        Graph { starts, neighbours: arcs.iter().map(|arc| arc.1 as u32).collect() }
    }

    /// The cells of a grid, row by row, joined side to side.
    pub fn grid(height: usize, width: usize) -> Graph {
        let cells = 0..height * width;
        let across = cells.clone().filter(|cell| cell % width + 1 < width).map(|cell| (cell, cell + 1));
        Graph::new(cells.len(), across.chain(cells.skip(width).map(|cell| (cell - width, cell))))
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn around(&self, node: usize) -> &[u32] {
        &self.neighbours[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}

/// A set of nodes, grown outwards from a start.
#[derive(Clone, Default)]
pub(super) struct Flood {
    /// The nodes inside, nearest first.
    pub inside: Vec<usize>,
    /// The nodes next to the inside that were refused.
    pub border: Vec<usize>,
    /// Twice the number of the fill that last met each node, plus 1 if it went inside.
    marks: Vec<u64>,
    fills: u64,
}

impl Flood {
    /// Grows from `start` through the nodes that `enters` accepts.
    pub fn fill(&mut self, graph: &Graph, start: usize, enters: impl FnMut(usize) -> bool) {
        self.fill_until(graph, start, enters, |_| false);
    }

    /// Stops, and returns true, as soon as `enough` says so of a node that went inside.
    pub fn fill_until(
        &mut self,
        graph: &Graph,
        start: usize,
        mut enters: impl FnMut(usize) -> bool,
        mut enough: impl FnMut(usize) -> bool,
    ) -> bool {
        self.fills += 2;
        self.marks.resize(graph.node_count(), 0);
        self.marks[start] = self.fills + 1;
        self.border.clear();
        self.inside.clear();
        self.inside.push(start);
        let mut done = 0;
        while let Some(&node) = self.inside.get(done) {
            if enough(node) {
                return true;
            }
            done += 1;
            for next in graph.around(node).iter().map(|&next| next as usize) {
                if self.marks[next] < self.fills {
                    let entered = enters(next);
                    self.marks[next] = self.fills + u64::from(entered);
                    if entered { &mut self.inside } else { &mut self.border }.push(next);
                }
            }
        }
        false
    }

    pub fn contains(&self, node: usize) -> bool {
        self.marks[node] == self.fills + 1
    }
}
