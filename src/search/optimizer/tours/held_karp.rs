//! Branch and bound on the Held–Karp bound ("The traveling-salesman problem and minimum spanning
//! trees: part II", 1971), with the edge elimination of Volgenant and Jonker (1982).
//!
//! A tour is a 1-tree: a spanning tree of all nodes but the first, and two edges at that one. Penalties
//! on nodes add the same to every tour, so the lightest 1-tree bounds them all, whatever the penalties.
//! Subgradient steps push each degree towards 2. All sums are of integers, so the bound is exact.
//!
//! Where the two directions differ, each city becomes two nodes (Jonker and Volgenant, 1983).

use crate::compile::Tour;

/// Costs are multiplied by this, so that penalties can be finer than they are.
const SCALE: i64 = 1 << 10;
/// The first step's share of the gap, at the root and below it.
const FIRST_STEP: [f64; 2] = [2.0, 1.0];
/// The steps without a gain after which they are halved, and the share of the gap at which they end.
const PATIENCE: [u32; 2] = [40, 5];
const LAST_STEP: [f64; 2] = [0.001, 0.05];
/// Penalties are kept below this, so that no sum overflows.
const LARGEST_PENALTY: i64 = 1 << 48;
const FORCED: i64 = i64::MIN / 2;

#[derive(Clone, Copy)]
struct Edge {
    ends: [u32; 2],
    cost: i64,
    is_forced: bool,
    /// With its penalties, or `FORCED`.
    weight: i64,
    is_in_tree: bool,
}

/// The tours that take all its forced edges, and only its edges.
#[derive(Clone)]
struct Node {
    edges: Vec<Edge>,
    penalties: Vec<i64>,
    /// The best bound so far, scaled.
    bound: i64,
    /// 0 at the root and 1 below it.
    depth: usize,
    step: f64,
    stalls: u32,
}

pub(super) struct BranchAndBound {
    city_count: usize,
    stack: Vec<Node>,
    degrees: Vec<i64>,
    /// Union-find without compression: each node's parent, the weight that joined them, and its size.
    forest: Vec<(usize, i64, u32)>,
    pub work: u64,
}

impl BranchAndBound {
    pub fn new(tour: &Tour, is_symmetric: bool) -> BranchAndBound {
        let count = tour.successors.len();
        let edge = |one: usize, other: usize, cost: i64, is_forced| Edge {
            ends: [one as u32, other as u32],
            cost: cost * SCALE,
            is_forced,
            weight: 0,
            is_in_tree: false,
        };
        let arcs = tour.costs.iter().enumerate().filter_map(|(arc, &cost)| Some((arc / count, arc % count, cost?)));
        let (edges, nodes) = if is_symmetric {
            (arcs.filter(|arc| arc.0 < arc.1).map(|(from, to, cost)| edge(from, to, cost, false)).collect(), count)
        } else {
            let twins = (0..count).map(|city| edge(city, count + city, 0, true));
            (arcs.map(|(from, to, cost)| edge(to, count + from, cost, false)).chain(twins).collect(), 2 * count)
        };
        let root = Node { edges, penalties: vec![0; nodes], bound: i64::MIN, depth: 0, step: FIRST_STEP[0], stalls: 0 };
        BranchAndBound { city_count: count, stack: vec![root], degrees: vec![0; nodes], forest: Vec::new(), work: 0 }
    }

    /// The least cost of a tour that is still to be looked at, if there may be one.
    pub fn bound(&self) -> Option<i64> {
        self.stack.iter().map(|node| node.bound.div_euclid(SCALE) + i64::from(node.bound % SCALE != 0)).min()
    }

    /// Takes one subgradient step. Gives the order of a tour that costs less than `best`, if it meets one.
    pub fn step(&mut self, best: i64) -> Option<Vec<usize>> {
        let mut node = self.stack.pop()?;
        let bound = self.lightest_one_tree(&mut node)?;
        let slack = (best - 1) * SCALE - bound;
        let squares: i64 = self.degrees.iter().map(|degree| (degree - 2).pow(2)).sum();
        if slack < 0 || squares == 0 {
            return (slack >= 0).then(|| self.order_of(&node));
        }
        if bound > node.bound {
            (node.bound, node.stalls) = (bound, 0);
            self.eliminate(&mut node, slack);
        } else if node.stalls == PATIENCE[node.depth] {
            (node.step, node.stalls) = (node.step / 2.0, 0);
        } else {
            node.stalls += 1;
        }
        if node.step < LAST_STEP[node.depth] {
            self.branch(node);
            return None;
        }
        let step = node.step * (slack + SCALE) as f64 / squares as f64;
        for (penalty, degree) in node.penalties.iter_mut().zip(&self.degrees) {
            *penalty =
                penalty.saturating_add((step * (degree - 2) as f64) as i64).clamp(-LARGEST_PENALTY, LARGEST_PENALTY);
        }
        self.stack.push(node);
        None
    }

    fn root_of(&self, mut node: usize) -> usize {
        while self.forest[node].0 != node {
            node = self.forest[node].0;
        }
        node
    }

    /// By Kruskal's algorithm. Gives its weight, unless there is no 1-tree with all the forced edges.
    fn lightest_one_tree(&mut self, node: &mut Node) -> Option<i64> {
        let count = self.degrees.len();
        let penalised =
            |edge: &Edge| edge.cost + node.penalties[edge.ends[0] as usize] + node.penalties[edge.ends[1] as usize];
        node.edges.iter_mut().for_each(|edge| edge.weight = if edge.is_forced { FORCED } else { penalised(edge) });
        node.edges.sort_unstable_by_key(|edge| edge.weight);
        self.work += 8 * node.edges.len() as u64 + count as u64;
        self.degrees.fill(0);
        self.forest.clear();
        self.forest.extend((0..count).map(|node| (node, i64::MAX, 1)));
        let (mut weight, mut size) = (-2 * node.penalties.iter().sum::<i64>(), 0);
        for edge in &mut node.edges {
            edge.is_in_tree = size < count && self.join(edge);
            if edge.is_in_tree {
                edge.ends.iter().for_each(|&end| self.degrees[end as usize] += 1);
                (weight, size) = (weight + penalised(edge), size + 1);
            } else if edge.is_forced {
                return None;
            }
        }
        (size == count).then_some(weight)
    }

    /// Whether the edge belongs to the 1-tree. The first node keeps the weight of its later edge.
    fn join(&mut self, edge: &Edge) -> bool {
        if edge.ends[0] == 0 {
            let is_wanted = self.degrees[0] < 2;
            if is_wanted {
                self.forest[0].1 = edge.weight;
            }
            return is_wanted;
        }
        let mut roots = edge.ends.map(|end| self.root_of(end as usize));
        if roots[0] == roots[1] {
            return false;
        }
        roots.sort_unstable_by_key(|&root| self.forest[root].2);
        self.forest[roots[1]].2 += self.forest[roots[0]].2;
        (self.forest[roots[0]].0, self.forest[roots[0]].1) = (roots[1], edge.weight);
        true
    }

    /// The weight of the edge that would leave the 1-tree if this one joined it.
    fn displaced(&self, edge: &Edge) -> i64 {
        let [mut one, mut other] = edge.ends.map(|end| end as usize);
        let mut heaviest = if one == 0 { return self.forest[0].1 } else { FORCED };
        while one != other {
            if self.forest[one].2 > self.forest[other].2 {
                std::mem::swap(&mut one, &mut other);
            }
            (one, heaviest) = (self.forest[one].0, heaviest.max(self.forest[one].1));
        }
        heaviest
    }

    /// Drops the edges that would raise the bound by more than the slack.
    fn eliminate(&mut self, node: &mut Node, slack: i64) {
        self.work += 3 * node.edges.len() as u64;
        node.edges.retain(|edge| edge.is_in_tree || edge.weight - self.displaced(edge) <= slack);
    }

    /// On an edge of the 1-tree at a node that has too many: one child takes it, and one does without.
    fn branch(&mut self, mut node: Node) {
        (node.depth, node.step, node.stalls) = (1, FIRST_STEP[1], 0);
        let excess = |edge: &Edge| edge.ends.iter().map(|&end| (self.degrees[end as usize] - 2).max(0)).sum::<i64>();
        let free =
            node.edges.iter().enumerate().filter(|(_, edge)| edge.is_in_tree && !edge.is_forced && excess(edge) > 0);
        // Three forced edges at one node leave no tour.
        let Some((place, _)) = free.max_by_key(|(_, edge)| (excess(edge), edge.weight)) else { return };
        let mut taking = node.clone();
        taking.edges[place].is_forced = true;
        node.edges.swap_remove(place);
        for mut child in [node, taking] {
            if self.settle_degrees(&mut child) {
                self.stack.push(child);
            }
        }
    }

    /// A node with two forced edges has no others, and one with two edges has both. False if that fails.
    fn settle_degrees(&mut self, node: &mut Node) -> bool {
        loop {
            let (mut all, mut forced) = (vec![0; self.degrees.len()], vec![0; self.degrees.len()]);
            for (edge, end) in node.edges.iter().flat_map(|edge| edge.ends.map(|end| (edge, end as usize))) {
                all[end] += 1;
                forced[end] += u32::from(edge.is_forced);
            }
            self.work += 3 * node.edges.len() as u64;
            if all.iter().any(|&count| count < 2) || forced.iter().any(|&count| count > 2) {
                return false;
            } else if all.iter().zip(&forced).all(|(&all, &forced)| (all == 2) == (forced == 2)) {
                return true;
            }
            node.edges.retain(|edge| edge.is_forced || edge.ends.iter().all(|&end| forced[end as usize] < 2));
            node.edges
                .iter_mut()
                .for_each(|edge| edge.is_forced |= edge.ends.iter().any(|&end| all[end as usize] == 2));
        }
    }

    /// The cities along a 1-tree that is a tour. A city leaves by way of its twin, if it has one.
    fn order_of(&self, node: &Node) -> Vec<usize> {
        let mut neighbours = vec![Vec::new(); self.degrees.len()];
        for [one, other] in
            node.edges.iter().filter(|edge| edge.is_in_tree).map(|edge| edge.ends.map(|end| end as usize))
        {
            neighbours[one].push(other);
            neighbours[other].push(one);
        }
        let second = if self.degrees.len() > self.city_count { self.city_count } else { neighbours[0][0] };
        let step = |&(last, here): &(usize, usize)| Some((here, neighbours[here][0] + neighbours[here][1] - last));
        let nodes = std::iter::successors(Some((0, second)), step).take(self.degrees.len()).map(|arc| arc.0);
        nodes.filter(|&node| node < self.city_count).collect()
    }
}
