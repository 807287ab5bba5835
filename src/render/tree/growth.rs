//! The nodes of a search tree, gathered from its events in bounded memory.

use crate::diagnostic::text;
use crate::model::Constant;
use crate::search::{Event, EventKind};

/// Later nodes are only counted, unless they lead to the first solution.
const MOST_KEPT: usize = 200_000;
const LONGEST_NAME: usize = 24;

pub(super) const ROOT: usize = 0;

#[derive(Clone, Default)]
pub(super) struct Node {
    pub parent: usize,
    pub children: Vec<usize>,
    pub variable: String,
    /// What is said of it, such as `= 3` or `≠ 1`.
    pub relation: String,
    pub is_dead_end: bool,
    pub is_solution: bool,
    /// What lies below it and is not kept.
    pub dropped: Tally,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub nodes: u64,
    pub solutions: u64,
}

/// A choice has one branch. In a search that propagates, its opposite is the other.
pub(crate) struct SearchTree {
    /// Each after its parent.
    pub(super) nodes: Vec<Node>,
    /// From the root to the current node, each with its depth in the trace.
    pub(super) path: Vec<(usize, usize)>,
    /// The rest of the way there, which is not kept.
    beyond: Vec<(usize, Node)>,
    pub(super) first_solution: Option<usize>,
    pub(super) choices: u64,
    pub(super) dead_ends: u64,
    pub(super) solutions: u64,
}

impl Default for SearchTree {
    fn default() -> SearchTree {
        let (beyond, first_solution, choices, dead_ends, solutions) = Default::default();
        let (nodes, path) = (vec![Node::default()], vec![(0, ROOT)]);
        SearchTree { nodes, path, beyond, first_solution, choices, dead_ends, solutions }
    }
}

impl SearchTree {
    pub fn add(&mut self, event: &Event) {
        while self.beyond.pop_if(|(depth, _)| *depth > event.depth).is_some() {}
        while self.path.pop_if(|(depth, _)| *depth > event.depth).is_some() {}
        match event.kind {
            EventKind::Start => {
                self.beyond.clear();
                self.path.truncate(1);
            }
            EventKind::Try => {
                self.choices += 1;
                self.descend(event.depth + 1, event);
            }
            // A backtracker only names the variable that it returns to.
            EventKind::StepBack if event.variable.is_some() && event.left.is_none() => {}
            EventKind::StepBack | EventKind::Learn => self.descend(event.depth, event),
            EventKind::DeadEnd => {
                self.dead_ends += 1;
                self.current().is_dead_end |= self.beyond.is_empty();
            }
            EventKind::Solution => self.reach_solution(),
            _ => {}
        }
    }

    pub(super) fn last_kept(&self) -> usize {
        self.path[self.path.len() - 1].1
    }

    fn current(&mut self) -> &mut Node {
        let place = self.last_kept();
        &mut self.nodes[place]
    }

    fn descend(&mut self, depth: usize, event: &Event) {
        let variable = text::abridged(&text::printable(event.variable.as_deref().unwrap_or("a part")), LONGEST_NAME);
        let node = Node { variable, relation: relation(event), ..Node::default() };
        if self.nodes.len() < MOST_KEPT {
            self.keep(depth, node);
        } else {
            self.current().dropped.nodes += 1;
            self.beyond.push((depth, node));
        }
    }

    fn keep(&mut self, depth: usize, node: Node) {
        let (parent, place) = (self.last_kept(), self.nodes.len());
        self.nodes[parent].children.push(place);
        self.nodes.push(Node { parent, ..node });
        self.path.push((depth, place));
    }

    fn reach_solution(&mut self) {
        self.solutions += 1;
        if self.first_solution.is_none() {
            self.current().dropped.nodes -= self.beyond.len() as u64;
            std::mem::take(&mut self.beyond).into_iter().for_each(|(depth, node)| self.keep(depth, node));
            self.first_solution = Some(self.last_kept());
        }
        if self.beyond.is_empty() {
            self.current().is_solution = true;
        } else {
            self.current().dropped.solutions += 1;
        }
    }
}

fn relation(event: &Event) -> String {
    let word = |value: &Constant| text::abridged(&text::printable(&value.to_string()), LONGEST_NAME);
    // A long run of numbers is a record of its two ends.
    let end = |value: &Constant, side: usize| match value {
        Constant::Record(ends) => word(&ends[side].1),
        single => word(single),
    };
    match (event.lost.as_deref(), event.left.as_deref()) {
        (Some([lost]), _) if event.kind != EventKind::Try && !matches!(lost, Constant::Record(_)) => {
            format!("≠ {}", word(lost))
        }
        _ if event.value.is_some() => format!("= {}", event.value.iter().map(word).collect::<String>()),
        (_, Some(left @ [first, ..])) => format!("in {}..{}", end(first, 0), end(&left[left.len() - 1], 1)),
        _ => if event.kind == EventKind::Try { "tried" } else { "denied" }.to_owned(),
    }
}
