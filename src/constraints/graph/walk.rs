//! Graphs, and breadth-first walks through them.

use std::collections::VecDeque;

/// Undirected, with nodes numbered from 0.
pub(super) struct Graph {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Graph {
    pub fn new(node_count: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Graph {
        let links: Vec<(usize, usize)> = links.into_iter().collect();
        let arcs = || links.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        let mut starts = vec![0; node_count + 1];
        arcs().for_each(|(from, _)| starts[from + 1] += 1);
        (0..node_count).for_each(|node| starts[node + 1] += starts[node]);
        let (mut free, mut neighbours) = (starts.clone(), vec![0; 2 * links.len()]);
        for (from, to) in arcs() {
            neighbours[free[from] as usize] = to as u32;
            free[from] += 1;
        }
        starts.windows(2).for_each(|pair| neighbours[pair[0] as usize..pair[1] as usize].sort_unstable());
        Graph { starts, neighbours }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn around(&self, node: usize) -> &[u32] {
        &self.neighbours[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    #[inline]
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.around(node).iter().map(|&next| next as usize)
    }

    /// In an incidence graph, the two points of an edge.
    #[inline]
    pub fn ends(&self, edge: usize) -> [usize; 2] {
        let ends = self.around(edge);
        [ends[0] as usize, ends[1] as usize]
    }

    #[inline]
    pub fn other_end(&self, edge: usize, end: usize) -> usize {
        self.ends(edge).iter().sum::<usize>() - end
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
            for next in graph.neighbours(node) {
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

    /// How many of the nodes inside have a number below `bound`.
    pub fn count_below(&self, bound: usize) -> usize {
        self.inside.iter().filter(|&&node| node < bound).count()
    }

    /// A way from a node inside back to the start, through ever earlier nodes.
    pub fn way_back<'a>(&'a self, graph: &'a Graph, end: usize) -> impl Iterator<Item = usize> + 'a {
        let mut earlier = self.inside.iter().copied().rev().skip_while(move |&node| node != end);
        std::iter::successors(earlier.next(), move |&node| {
            earlier.find(|&before| graph.around(node).binary_search(&(before as u32)).is_ok())
        })
    }
}

/// The cheapest ways to nodes, where a step costs 0 or 1: a 0-1 breadth-first search.
#[derive(Clone, Default)]
pub(super) struct Distances {
    /// The nodes that have a cost.
    pub reached: Vec<usize>,
    costs: Vec<Option<u32>>,
    queue: VecDeque<usize>,
}

impl Distances {
    /// `step` gives the cost at a node, from that at the node before, if it may be reached so. Ways go on
    /// only from the nodes that `is_passable` accepts.
    pub fn measure(
        &mut self,
        graph: &Graph,
        sources: impl IntoIterator<Item = (usize, u32)>,
        step: impl Fn(usize, u32) -> Option<u32>,
        is_passable: impl Fn(usize) -> bool,
    ) {
        self.costs.resize(graph.node_count(), None);
        self.reached.drain(..).for_each(|node| self.costs[node] = None);
        sources.into_iter().for_each(|(node, cost)| self.offer(node, cost, false));
        while let Some(node) = self.queue.pop_front() {
            let Some(here) = self.costs[node] else { continue };
            if !is_passable(node) {
                continue;
            }
            for next in graph.neighbours(node) {
                if self.costs[next].is_none_or(|known| known > here)
                    && let Some(cost) = step(next, here)
                {
                    self.offer(next, cost, cost == here);
                }
            }
        }
    }

    #[inline]
    fn offer(&mut self, node: usize, cost: u32, is_free: bool) {
        match self.costs[node] {
            Some(known) if known <= cost => return,
            Some(_) => {}
            None => self.reached.push(node),
        }
        self.costs[node] = Some(cost);
        if is_free { self.queue.push_front(node) } else { self.queue.push_back(node) }
    }

    #[inline]
    pub fn cost(&self, node: usize) -> Option<u32> {
        self.costs[node]
    }
}
