//! Chooses the nodes of a search tree to show, and sums up the rest.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::growth::{Node, ROOT, SearchTree, Tally};

const DEEPEST: usize = 120;
/// Of a node's further children, only one on the way to the focus is shown.
const MOST_CHILDREN: usize = 12;

/// A node with the children that are shown.
pub(super) struct Branch<'t> {
    /// None for a box that stands for all that is folded away here.
    pub node: Option<&'t Node>,
    pub folded: Tally,
    pub leads_to_focus: bool,
    pub children: Vec<Branch<'t>>,
}

pub(super) struct Folder<'t> {
    nodes: &'t [Node],
    /// By node, all that lies below it.
    below: Vec<Tally>,
    way: FxHashSet<usize>,
    /// The nodes worth unfolding, best first: the way to the focus, and then level by level.
    ranking: Vec<usize>,
}

impl<'t> Folder<'t> {
    pub fn new(tree: &'t SearchTree, focus: usize, most: usize) -> Folder<'t> {
        let nodes = &tree.nodes[..];
        let mut below: Vec<Tally> = nodes.iter().map(|node| node.dropped).collect();
        for (place, node) in nodes.iter().enumerate().skip(1).rev() {
            let whole = with_node(below[place], node);
            add(&mut below[node.parent], whole);
        }
        let upwards = std::iter::successors(Some(focus), |&place| (place != ROOT).then(|| nodes[place].parent));
        let mut ranking: Vec<usize> = upwards.collect();
        let way: FxHashSet<usize> = ranking.iter().copied().collect();
        ranking.reverse();
        ranking.truncate(DEEPEST);
        let mut queue = VecDeque::from([(ROOT, 0)]);
        while let Some((place, depth)) = queue.pop_front()
            && ranking.len() < most
            && depth < DEEPEST
        {
            ranking.extend((!way.contains(&place) && !nodes[place].children.is_empty()).then_some(place));
            queue.extend(shown(&nodes[place], &way).map(|child| (child, depth + 1)));
        }
        Folder { nodes, below, way, ranking }
    }

    pub fn most_unfolded(&self) -> usize {
        self.ranking.len()
    }

    /// The tree with so many nodes unfolded.
    pub fn fold(&self, unfolded: usize) -> Branch<'t> {
        self.branch(ROOT, &self.ranking[..unfolded].iter().copied().collect())
    }

    fn branch(&self, place: usize, unfolded: &FxHashSet<usize>) -> Branch<'t> {
        let (node, mut rest, mut children) = (&self.nodes[place], self.below[place], Vec::new());
        if unfolded.contains(&place) {
            for child in shown(node, &self.way) {
                let whole = with_node(self.below[child], &self.nodes[child]);
                rest = Tally { nodes: rest.nodes - whole.nodes, solutions: rest.solutions - whole.solutions };
                children.push(self.branch(child, unfolded));
            }
        }
        if rest.nodes > 0 {
            children.push(Branch { node: None, folded: rest, leads_to_focus: false, children: Vec::new() });
        }
        Branch { node: Some(node), folded: Tally::default(), leads_to_focus: self.way.contains(&place), children }
    }
}

fn shown<'n>(node: &'n Node, way: &'n FxHashSet<usize>) -> impl Iterator<Item = usize> + 'n {
    let children = node.children.iter().copied().enumerate();
    children.filter(|(rank, child)| *rank < MOST_CHILDREN || way.contains(child)).map(|(_, child)| child)
}

fn with_node(below: Tally, node: &Node) -> Tally {
    Tally { nodes: below.nodes + 1, solutions: below.solutions + u64::from(node.is_solution) }
}

fn add(total: &mut Tally, part: Tally) {
    *total = Tally { nodes: total.nodes + part.nodes, solutions: total.solutions + part.solutions };
}
