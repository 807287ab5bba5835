//! Semantic tokens, which give colours to an editor that reads no TextMate grammar.

use serde_json::{Value as Json, json};

use crate::diagnostic::{Source, limit};
use crate::lang::keywords::{INNER_WORDS, STATEMENT_WORDS, form_of, is_reserved};
use crate::lang::{Token, first_word, tokens};

/// The protocol's name for each [`Class`], in order.
pub(super) const LEGEND: [&str; 5] = ["comment", "string", "number", "keyword", "function"];

#[derive(Clone, Copy)]
enum Class {
    Comment,
    Text,
    Number,
    Keyword,
    Function,
}

/// Five numbers for each stretch: how far it is below and to the right of the last, its length, its class, and 0.
pub(super) fn semantic_tokens(text: &str) -> Json {
    let source = Source::new("", if text.len() > limit::DRAFT_BYTES { "" } else { text });
    let (whole, units) = (source.whole(), |text: &str| text.encode_utf16().count());
    let (mut data, mut last, mut marks) = (Vec::new(), 0, text.chars().take_while(|&own| own == '\u{feff}').count());
    let mut add = |stretch: &str, class: Class| {
        let start = whole.around(stretch).start as usize;
        let between = &source.text[std::mem::replace(&mut last, start)..start];
        let (lines, marks) = (between.matches('\n').count(), std::mem::take(&mut marks));
        let shift = between.rsplit_once('\n').map_or(marks + units(between), |(_, line)| units(line));
        data.extend([lines, shift, units(stretch), class as usize, 0]);
    };
    let mut end = 0;
    for token in tokens(&whole, &source.text) {
        comments(&source.text[end..token.start]).for_each(|comment| add(comment, Class::Comment));
        end = token.end();
        if let Some(class) = class_of(&token, &source.text[end..]) {
            token.text.lines().filter(|line| !line.is_empty()).for_each(|line| add(line, class));
        }
    }
    comments(&source.text[end..]).for_each(|comment| add(comment, Class::Comment));
    json!({ "data": data })
}

fn comments(between_tokens: &str) -> impl Iterator<Item = &str> {
    between_tokens.lines().filter_map(|line| Some(&line[line.find('#')?..]))
}

/// A keyword that is not reserved is a name if an operator or a bracket follows it.
fn class_of(token: &Token<'_>, after: &str) -> Option<Class> {
    let is_listed = || form_of(token.text, STATEMENT_WORDS).or(form_of(token.text, INNER_WORDS)).is_some();
    let is_before_value = || {
        let next = after.trim_start_matches([' ', '\t']);
        next.len() < after.len() && (next.starts_with(['"', '{', '(', '[']) || !first_word(next).is_empty())
    };
    match token.text.as_bytes() {
        [b'"', ..] => Some(Class::Text),
        [b'0'..=b'9', ..] | [b'{', .., b'}'] => Some(Class::Number),
        _ if first_word(token.text).is_empty() => None,
        _ if is_reserved(token.text) || is_listed() && is_before_value() => Some(Class::Keyword),
        _ => after.starts_with('(').then_some(Class::Function),
    }
}
