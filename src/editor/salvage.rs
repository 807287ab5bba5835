//! The names that a broken statement seems to declare, told from its tokens.

use super::declarations::{Declaration, Kind};
use crate::diagnostic::Span;
use crate::lang::{Token, first_word, tokens};

/// A pattern is looked for within this many tokens.
const LONGEST_PATTERN: usize = 64;

pub(super) fn salvage(broken: &Span, block_end: usize) -> Vec<Declaration> {
    let tokens: Vec<Token<'_>> = tokens(broken, broken.text()).collect();
    let (start, after) = (broken.start as usize, &broken.source.text[broken.end as usize..]);
    // The writer may be in the spaces after it.
    let inside = start..broken.end as usize + after.len() - after.trim_start().len();
    let mut declarations = Vec::new();
    for statement in tokens.chunk_by(|_, next| !next.begins_statement) {
        let signature = start + statement[0].start..start + statement[statement.len() - 1].end();
        let mut declare = |name: &Token<'_>, kind, is_bound: bool| {
            let is_outermost = !is_bound && signature.start == start;
            let scope = if is_outermost { start..block_end } else { inside.clone() };
            let (name, signature) = (broken.part(name.start, name.end()), signature.clone());
            declarations.push(Declaration { name, kind, signature, is_bound, scope, is_imported: false });
        };
        head(statement, &mut declare);
        for place in (0..statement.len()).filter(|&place| statement[place].text == "in") {
            loop_pattern(&statement[..place])
                .iter()
                .filter(is_name)
                .for_each(|name| declare(name, Kind::Constant, true));
        }
    }
    if tokens.first().is_some_and(|first| first.text == "enum") {
        let members = tokens.iter().skip_while(|token| token.text != "{").filter(is_name);
        declarations.extend(members.map(|member| Declaration {
            name: broken.part(member.start, member.end()),
            kind: Kind::Member,
            signature: start..broken.end as usize,
            is_bound: false,
            scope: start..block_end,
            is_imported: false,
        }));
    }
    declarations
}

/// Declares the names between a statement's keyword and its value.
fn head(statement: &[Token<'_>], declare: &mut impl FnMut(&Token<'_>, Kind, bool)) {
    let statement = &statement[usize::from(statement[0].text == "hidden")..];
    let kind = match statement.first().map(|keyword| keyword.text) {
        Some("param") => Kind::Parameter,
        Some("let") => Kind::Constant,
        Some("def") => Kind::Function,
        Some("enum") => Kind::Enum,
        Some("var") => Kind::Variable,
        _ => return,
    };
    let mut index_depth = 0;
    for (place, token) in statement.iter().enumerate().skip(1) {
        match token.text {
            "[" => index_depth += 1,
            "]" => index_depth -= 1,
            _ if index_depth > 0 => {}
            "=" | "in" | ":" | "{" => return,
            _ if !is_name(&token) => {}
            _ if kind == Kind::Function && place > 1 => declare(token, Kind::Constant, true),
            _ => declare(token, kind, false),
        }
    }
}

/// The pattern that these tokens end in, if they are a loop up to its `in`.
fn loop_pattern<'a>(before: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let mut depth = 0;
    for start in (1..before.len()).rev().take(LONGEST_PATTERN) {
        depth += i32::from(before[start].text == ")") - i32::from(before[start].text == "(");
        if depth <= 0 {
            let is_loop = matches!(before[start - 1].text, "for" | "," | "[") && before[start].text != "]";
            return if is_loop { &before[start..] } else { &[] };
        }
    }
    &[]
}

fn is_name(token: &&Token<'_>) -> bool {
    !first_word(token.text).is_empty() && !token.text.starts_with(|first: char| first.is_ascii_digit())
}
