//! The components that deciding variables in some order leaves, at every step.
//!
//! This is a pseudo-tree (Freuder and Quinn, "Taking advantage of stable sets of variables in
//! constraint satisfaction problems", 1985): the variables of each scope lie on one path from the root,
//! so once a variable and its ancestors have values, its subtrees are independent.

use crate::engine::Partition;

/// Its nodes are numbered in preorder, and a node's largest child is its last.
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// Each variable's node.
    pub places: Vec<usize>,
}

pub(super) struct Node {
    pub variable: usize,
    /// The root is its own parent.
    pub parent: usize,
    pub children: Vec<usize>,
    /// The first node after its subtree.
    pub end: usize,
}

impl Tree {
    pub fn new<'a>(order: &[usize], scopes: impl IntoIterator<Item = &'a Vec<usize>>) -> Tree {
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &variable)| ranks[variable] = rank);
        let mut successors = vec![Vec::new(); order.len()];
        for scope in scopes {
            let mut members: Vec<usize> = scope.iter().map(|&variable| ranks[variable]).collect();
            members.sort_unstable();
            members.windows(2).for_each(|pair| successors[pair[0]].push(pair[1]));
        }
        // What is linked to nothing before it hangs from the root.
        if let Some(first) = successors.first_mut() {
            first.extend(1..order.len());
        }
        let (mut subtrees, mut sizes) = (Partition::default(), vec![1; order.len()]);
        let mut children = vec![Vec::new(); order.len()];
        subtrees.reset(order.len());
        for rank in (0..order.len()).rev() {
            for &later in &successors[rank] {
                let child = subtrees.leader(later);
                if subtrees.merge(rank, child) {
                    children[rank].push(child);
                    sizes[rank] += sizes[child];
                }
            }
            children[rank].sort_by_key(|&child| sizes[child]);
        }
        let mut tree = Tree { nodes: Vec::new(), places: vec![0; order.len()] };
        let mut pending = if order.is_empty() { Vec::new() } else { vec![(0, 0)] };
        while let Some((rank, parent)) = pending.pop() {
            let place = tree.nodes.len();
            tree.places[order[rank]] = place;
            tree.nodes.push(Node { variable: order[rank], parent, children: Vec::new(), end: place + sizes[rank] });
            if place > 0 {
                tree.nodes[parent].children.push(place);
            }
            pending.extend(children[rank].iter().rev().map(|&child| (child, place)));
        }
        tree
    }

    /// From a node down through the largest child of each.
    pub fn heavy_path(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].children.last().copied())
    }

    /// From a node up to an ancestor, which is left out.
    pub fn path_below(&self, ancestor: usize, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent))
            .take_while(move |&node| node != ancestor)
    }
}
