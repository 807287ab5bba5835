//! A network laid out for one order of its variables: what a state holds at each node of the tree,
//! and how each value changes it.
//!
//! A state has the values that exclusions have removed from later variables, and what each gate that
//! is under way remembers. Partial solutions with equal states have the same completions.

mod instruction;
mod layout;
mod machines;
mod slots;

use std::ops::Range;

use super::meter::{Halt, Metered};
use super::network::{Input, Literal, Network};
use super::tree::Tree;
use instruction::{Instruction, Wires};
pub(super) use slots::Slot;

/// The most words in a key that holds a set of states.
const LONGEST_KEY: usize = 1 << 22;
/// With this many values, it pays to search for those that a sum allows.
const MANY_VALUES: usize = 32;

pub(super) struct Schedule<'a> {
    pub network: &'a Network,
    pub tree: Tree,
    /// The length of a state.
    pub words: usize,
    /// By node.
    pub stages: Vec<Stage>,
    /// By node, and one more. Literals are numbered in the order of the nodes.
    pub first_literals: Vec<usize>,
    /// By gate.
    pub placements: Vec<Placement>,
}

#[derive(Default)]
pub(super) struct Stage {
    /// The bits of a state that matter to this node's subtree.
    pub live: Vec<u64>,
    /// About how many bits of information those hold.
    bits: usize,
    /// A bit for each value that the variable has lost, if it can lose any.
    pub removed: Option<Slot>,
    /// The first node at which it can.
    pub narrowed_from: usize,
    /// What it costs to try a value.
    pub work: usize,
    /// By value, the bits that it sets, each with its word.
    removals: Vec<Vec<(usize, u64)>>,
    /// The `removed` slots that those are in.
    narrowed: Vec<Slot>,
    instructions: Vec<Instruction>,
    /// The instructions that add a term which only rises, or only falls, with the value. Each is
    /// the first of this stage to change its total.
    monotonic: Vec<usize>,
}

/// Where a gate keeps its state, and the nodes at which it reads its first input and its last.
pub(super) struct Placement {
    pub slots: Vec<Slot>,
    pub first: usize,
    pub last: usize,
}

/// The keys that follow from one key, each with its value.
#[derive(Default)]
pub(super) struct Successors {
    words: Vec<u64>,
    found: Vec<(usize, Range<usize>)>,
    wires: Wires,
}

impl Successors {
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[u64])> {
        self.found.iter().map(|(value, range)| (*value, &self.words[range.clone()]))
    }

    pub fn len(&self) -> usize {
        self.found.len()
    }
}

impl Schedule<'_> {
    /// The key at the root.
    pub fn start(&self) -> Vec<u64> {
        vec![0; self.words]
    }

    /// The most bits of information in any state.
    pub fn widest(&self) -> usize {
        self.stages.iter().map(|stage| stage.bits).max().unwrap_or(0)
    }

    pub fn literals_under(&self, node: usize) -> Range<usize> {
        self.first_literals[node]..self.first_literals[self.tree.nodes[node].end]
    }

    pub fn literal(&self, number: usize) -> Literal {
        let node = self.first_literals.partition_point(|&first| first <= number) - 1;
        Literal { variable: self.tree.nodes[node].variable, value: number - self.first_literals[node] }
    }

    /// The nodes whose keys hold the `removed` slot of this one.
    pub fn narrowed_at(&self, node: usize) -> impl Iterator<Item = usize> {
        self.tree.path_below(self.stages[node].narrowed_from, node)
    }

    /// The part of a successor that is the key of the `child`'s subtree.
    #[inline]
    pub fn project(&self, child: usize, successor: &[u64], key: &mut Vec<u64>) {
        key.clear();
        for state in successor.chunks(self.words) {
            key.extend(state.iter().zip(&self.stages[child].live).map(|(word, live)| word & live));
        }
    }

    /// Tries each value of the node's variable. Returns the work that this took.
    ///
    /// Hidden variables are projected away by the subset construction: a key is the set of states to
    /// which the visible values so far can lead, and a hidden variable has one successor for all its values.
    #[inline]
    pub fn expand(&self, node: usize, key: &[u64], successors: &mut Successors) -> Metered<usize> {
        let (stage, variable) = (&self.stages[node], &self.network.variables[self.tree.nodes[node].variable]);
        successors.words.clear();
        successors.found.clear();
        successors.wires.outputs.resize(self.placements.len(), 0);
        let is_single = key.len() == self.words;
        let values = if is_single { stage.worth_trying(key, variable.values.len()) } else { 0..variable.values.len() };
        let (mut start, mut work) = (0, values.len());
        for value in values.clone() {
            for state in key.chunks(self.words) {
                if stage.removed.is_none_or(|removed| !removed.has(state, value)) {
                    stage.assign(value, state, successors);
                    work += stage.work;
                }
            }
            let is_complete = !variable.is_hidden || value + 1 == values.end;
            if successors.words.len() - start > LONGEST_KEY {
                return Err(Halt::Full);
            }
            if is_complete && successors.words.len() > start {
                if successors.words.len() > start + self.words {
                    self.make_set(node, &mut successors.words, start);
                }
                successors.found.push((value, start..successors.words.len()));
                start = successors.words.len();
            }
        }
        Ok(work)
    }

    /// Sorts the states from `start` on, and drops repeats. With hidden variables, the tree is a path.
    fn make_set(&self, node: usize, words: &mut Vec<u64>, start: usize) {
        let Some(&child) = self.tree.nodes[node].children.first() else { return };
        let mut projected = Vec::new();
        self.project(child, &words[start..], &mut projected);
        let mut states: Vec<&[u64]> = projected.chunks(self.words).collect();
        states.sort_unstable();
        states.dedup();
        words.truncate(start);
        states.into_iter().for_each(|state| words.extend_from_slice(state));
    }
}

impl Stage {
    /// Appends the state that follows from a value, unless that is a dead end.
    #[inline]
    fn assign(&self, value: usize, before: &[u64], Successors { words, wires, .. }: &mut Successors) {
        let start = words.len();
        words.extend(before.iter().copied());
        let state = &mut words[start..];
        for &(word, bits) in self.removals.get(value).into_iter().flatten() {
            state[word] |= bits;
        }
        let is_alive = self.narrowed.iter().all(|removed| !state[removed.word] & removed.mask != 0)
            && self.instructions.iter().all(|instruction| instruction.run(value, state, wires));
        if !is_alive {
            words.truncate(start);
        }
    }

    /// The values that no monotonic term rules out.
    #[inline]
    fn worth_trying(&self, state: &[u64], count: usize) -> Range<usize> {
        let mut values = 0..count;
        for &place in &self.monotonic {
            if let Instruction::Add { input: Input::Unary(_, results), term, total, viable, .. } =
                &self.instructions[place]
            {
                let is_low = |&result: &i64| total.read(state) + term.excess(result) < viable.0;
                let is_high = |&result: &i64| total.read(state) + term.excess(result) > viable.1;
                let (start, end) = if results[0] < results[count - 1] {
                    (results.partition_point(is_low), results.partition_point(|result| !is_high(result)))
                } else {
                    (results.partition_point(is_high), results.partition_point(|result| !is_low(result)))
                };
                values = values.start.max(start)..values.end.min(end);
            }
        }
        values
    }

    fn add(&mut self, instruction: Instruction) {
        if let Instruction::Add { input: Input::Unary(_, results), .. } = &instruction {
            let is_monotonic = results.is_sorted() || results.iter().rev().is_sorted();
            if results.len() >= MANY_VALUES && is_monotonic {
                self.monotonic.push(self.instructions.len());
            }
        }
        self.work += instruction.work();
        self.instructions.push(instruction);
    }
}
