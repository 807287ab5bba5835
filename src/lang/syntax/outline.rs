//! The concrete syntax of a text: pest's pairs, kept. The text between them is still in the source.

use std::ops::Range;

use pest::iterators::Pair;

use super::grammar::Rule;
use crate::diagnostic::Error;
use crate::model::with_stack;

pub(crate) struct Outline {
    pub root: Node,
    /// The statements that did not parse, in order. The tree has nothing of them.
    pub skipped: Vec<Range<usize>>,
    /// What is wrong with those.
    pub errors: Vec<Error>,
}

pub(crate) struct Node {
    pub rule: Rule,
    /// Of a grid, only its braces and what is between them.
    pub range: Range<usize>,
    pub children: Vec<Node>,
}

impl Node {
    pub(super) fn new(pair: Pair<'_, Rule>) -> Node {
        let (rule, text, start) = (pair.as_rule(), pair.as_str(), pair.as_span().start());
        let range = match rule {
            Rule::file => 0..pair.get_input().len(),
            Rule::grid => start + text.find('{').expect("a grid has a body")..start + text.len(),
            _ => start..start + text.trim_end().len(),
        };
        let parts = pair.into_inner().filter(|part| !matches!(part.as_rule(), Rule::end | Rule::EOI));
        Node { rule, range, children: with_stack(|| parts.map(Node::new).collect()) }
    }

    /// Whether this part of `parent` is a statement.
    pub fn is_statement_of(&self, parent: &Node) -> bool {
        matches!(parent.rule, Rule::file | Rule::block) && self.rule != Rule::open
    }

    pub fn parts(&self, rule: Rule) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.rule == rule)
    }
}
