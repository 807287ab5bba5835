//! Which names a file declares and uses, read from its outline without running it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::declarations::{Declaration, Kind};
use super::salvage::salvage;
use crate::diagnostic::Source;
use crate::lang::{Draft, DraftFile, Node, Outline, Rule, first_word};
use crate::model::with_stack;

/// The statements that can call a library without a `use`, and those libraries.
pub(super) const LIBRARIES: [(&str, &str); 2] = [("say", "wording"), ("generate", "recipes")];
/// A library's names are copied for each such statement, up to this many.
const MOST_BORROWERS: usize = 1000;

pub(super) struct Scopes {
    source: Arc<Source>,
    /// Where two can be seen, the later one hides the earlier.
    pub declarations: Vec<Declaration>,
    /// Each name in an expression, in order, and whether it is called.
    pub references: Vec<(Range<usize>, bool)>,
    /// Each statement that has one of the [`LIBRARIES`], by its keyword.
    borrowers: Vec<(&'static str, Range<usize>)>,
}

impl Scopes {
    /// Those of a draft's own file.
    pub fn of(draft: &Draft) -> Scopes {
        let (main, used) = draft.files.split_last().expect("a draft has a file");
        let mut earlier = Vec::new();
        for file in used {
            earlier.push(Scopes::new(file, &Outline::tolerant(&file.source.whole()), &earlier));
        }
        Scopes::new(main, &draft.outline, &earlier)
    }

    /// `earlier` has the scopes of the files before this one.
    fn new(file: &DraftFile, outline: &Outline, earlier: &[Scopes]) -> Scopes {
        let (source, end) = (Arc::clone(&file.source), file.source.text.len());
        let mut scopes = Scopes { source, declarations: Vec::new(), references: Vec::new(), borrowers: Vec::new() };
        for &(start, used) in &file.uses {
            let imported =
                |own: &Declaration| Declaration { scope: start as usize..end, is_imported: true, ..own.clone() };
            scopes.declarations.extend(earlier[used].exports().map(imported));
        }
        scopes.walk(&outline.root, end);
        for skipped in &outline.skipped {
            scopes.note_borrower(skipped);
            let block_end = block_around(&outline.root, skipped.start).range.end;
            scopes.declarations.extend(salvage(&file.source.span(skipped.start, skipped.end), block_end));
        }
        scopes.declarations.sort_by_key(|declaration| (!declaration.is_imported, declaration.scope.start));
        scopes
    }

    /// Where the statements with this keyword stand, if it has one of the [`LIBRARIES`].
    pub fn statements(&self, keyword: &str) -> impl Iterator<Item = &Range<usize>> {
        self.borrowers.iter().filter(move |(own, _)| *own == keyword).map(|(_, range)| range)
    }

    /// Makes a library's names visible inside those statements, behind all others.
    pub fn borrow(&mut self, keyword: &str, library: &Scopes) {
        let inside = |scope: &Range<usize>| {
            let scope = scope.clone();
            library.exports().map(move |own| Declaration { scope: scope.clone(), ..own.clone() })
        };
        let borrowed: Vec<Declaration> = self.statements(keyword).take(MOST_BORROWERS).flat_map(inside).collect();
        self.declarations.splice(..0, borrowed);
    }

    /// The writer may be in the spaces after a statement.
    fn note_borrower(&mut self, statement: &Range<usize>) {
        let text = &self.source.text;
        if let Some(&(keyword, _)) = LIBRARIES.iter().find(|(own, _)| *own == first_word(&text[statement.start..])) {
            let end = text.len() - text[statement.end..].trim_start_matches([' ', '\t']).len();
            self.borrowers.push((keyword, statement.start..end));
        }
    }

    /// What can be seen at a place, innermost first.
    pub fn visible(&self, offset: usize) -> impl Iterator<Item = &Declaration> {
        let all = self.declarations.iter().rev();
        unhidden(all.filter(move |own| (own.scope.start..=own.scope.end).contains(&offset)))
    }

    fn exports(&self) -> impl Iterator<Item = &Declaration> {
        let end = self.source.text.len();
        let is_global = move |own: &&Declaration| !own.is_bound && own.scope.end == end;
        unhidden(self.declarations.iter().rev().filter(is_global))
    }

    fn walk(&mut self, node: &Node, block_end: usize) {
        self.declare_statement(node, block_end);
        for (place, child) in node.children.iter().enumerate() {
            let rest = child.range.end..node.range.end;
            if child.is_statement_of(node) {
                self.note_borrower(&child.range);
            }
            match child.rule {
                Rule::name if node.rule == Rule::expression => {
                    let is_called = node.children.get(place + 1).is_some_and(|next| next.rule == Rule::arguments);
                    self.references.push((child.range.clone(), is_called));
                }
                Rule::loops => {
                    for binder in child.parts(Rule::binder) {
                        self.bind(&binder.children[0], &binder.range, binder.range.end..node.range.end);
                        // The entry of a comprehension stands before its loops.
                        if node.range.start < child.range.start {
                            self.bind(&binder.children[0], &binder.range, node.range.start..child.range.start);
                        }
                    }
                }
                Rule::binder if node.rule != Rule::loops => self.bind(&child.children[0], &child.range, rest),
                Rule::pattern if node.rule == Rule::generate => {
                    self.bind(child, &(node.range.start..child.range.end), rest)
                }
                Rule::parameters => self.bind(child, &(node.range.start..child.range.end), rest),
                _ => {}
            }
            // The closing brace is not inside. A recipe's second block sees the names of its first.
            let block_end = match (node.rule, child.rule) {
                (Rule::generate, Rule::block) => node.range.end - 1,
                (_, Rule::block) => child.range.end - 1,
                _ => block_end,
            };
            with_stack(|| self.walk(child, block_end));
        }
    }

    fn declare_statement(&mut self, node: &Node, block_end: usize) {
        let (mut signature, mut scope) = (node.range.clone(), node.range.end..block_end);
        let mut names: Vec<&Node> = Vec::new();
        let kind = match node.rule {
            Rule::param => Kind::Parameter,
            Rule::enum_ => Kind::Enum,
            Rule::let_ => {
                node.parts(Rule::pattern).for_each(|pattern| names_in(pattern, &mut names));
                Kind::Constant
            }
            Rule::var => {
                names.extend(node.parts(Rule::declarator).map(|declarator| &declarator.children[0]));
                Kind::Variable
            }
            Rule::def => {
                signature.end = node.parts(Rule::parameters).next().map_or(signature.end, |own| own.range.end);
                scope.start = signature.end;
                Kind::Function
            }
            _ => return,
        };
        for (place, name) in names.into_iter().chain(node.parts(Rule::name)).enumerate() {
            let kind = if kind == Kind::Enum && place > 0 { Kind::Member } else { kind };
            self.declare(name, kind, &signature, scope.clone(), false);
        }
    }

    fn bind(&mut self, pattern: &Node, signature: &Range<usize>, scope: Range<usize>) {
        let mut names = Vec::new();
        names_in(pattern, &mut names);
        names.into_iter().for_each(|name| self.declare(name, Kind::Constant, signature, scope.clone(), true));
    }

    fn declare(&mut self, name: &Node, kind: Kind, signature: &Range<usize>, scope: Range<usize>, is_bound: bool) {
        let (name, signature) = (self.source.span(name.range.start, name.range.end), signature.clone());
        self.declarations.push(Declaration { name, kind, signature, is_bound, scope, is_imported: false });
    }
}

/// The first of each name.
fn unhidden<'a>(declarations: impl Iterator<Item = &'a Declaration>) -> impl Iterator<Item = &'a Declaration> {
    let mut seen = FxHashSet::default();
    declarations.filter(move |declaration| seen.insert(declaration.key()))
}

fn names_in<'a>(pattern: &'a Node, names: &mut Vec<&'a Node>) {
    names.extend(pattern.parts(Rule::name));
    pattern.parts(Rule::pattern).for_each(|part| names_in(part, names));
}

/// The innermost block that a place is inside, or else the file.
pub(super) fn block_around(root: &Node, offset: usize) -> &Node {
    let is_around = |child: &&Node| child.range.start < offset && offset < child.range.end;
    let path = std::iter::successors(Some(root), |node| node.children.iter().find(is_around));
    path.filter(|node| node.rule == Rule::block).last().unwrap_or(root)
}
