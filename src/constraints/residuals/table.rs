//! What is left of a table: a node in the trie of its tuples, whose equal subtries are merged.

use rustc_hash::FxHashMap;

use crate::model::Residual;

/// A node's values, ascending, each with the node that it leads to.
type Arcs = Vec<(i64, u64)>;

pub(in crate::constraints) struct Trie {
    /// By step, and then by node.
    levels: Vec<Vec<Arcs>>,
}

impl Trie {
    pub fn along(order: &[usize], tuples: &[Vec<i64>]) -> Trie {
        let reordered = tuples.iter().map(|tuple| order.iter().map(|&place| tuple[place]).collect());
        let mut tuples: Vec<Vec<i64>> = reordered.collect();
        tuples.sort_unstable();
        tuples.dedup();
        // Each prefix of the current length, with the node for what may follow it.
        let mut prefixes: Vec<(&[i64], u64)> = tuples.iter().map(|tuple| (&tuple[..], 0)).collect();
        let mut levels = vec![Vec::new(); order.len()];
        for (step, nodes) in levels.iter_mut().enumerate().rev() {
            let mut numbers = FxHashMap::default();
            let mut node_of = |arcs: Arcs| {
                *numbers.entry(arcs).or_insert_with_key(|arcs| {
                    nodes.push(arcs.clone());
                    nodes.len() as u64 - 1
                })
            };
            let siblings = prefixes.chunk_by(|one, other| one.0[..step] == other.0[..step]);
            prefixes = siblings
                .map(|siblings| {
                    (siblings[0].0, node_of(siblings.iter().map(|(tuple, node)| (tuple[step], *node)).collect()))
                })
                .collect();
        }
        Trie { levels }
    }
}

impl Residual for Trie {
    fn words(&self) -> usize {
        1
    }

    fn assign(&self, step: usize, value: i64, state: &mut [u64]) -> bool {
        let Some(arcs) = self.levels[step].get(state[0] as usize) else { return false };
        arcs.binary_search_by_key(&value, |arc| arc.0).map(|place| state[0] = arcs[place].1).is_ok()
    }
}
