//! Syntax errors, in the user's words.

use pest::error::{ErrorVariant, InputLocation};

use super::grammar::Rule;
use super::habits::foreign_statement;
use super::keywords::{STATEMENT_WORDS, form_of, is_reserved};
use super::words::first_word;
use crate::diagnostic::{Error, Span, limit, text};

pub(super) fn too_deep(span: &Span) -> Error {
    Error::new(format!("this is nested deeper than the limit of {}", limit::NESTING)).at(span)
}

/// Words a failure of the grammar on `prepared`, the text of `whole`.
pub(super) fn unexpected(failure: &pest::error::Error<Rule>, prepared: &str, whole: &Span) -> Error {
    let (InputLocation::Pos(place) | InputLocation::Span((place, _))) = failure.location;
    let expected = match &failure.variant {
        ErrorVariant::ParsingError { positives, .. } => &positives[..],
        ErrorVariant::CustomError { .. } => &[],
    };
    let rest = &whole.text()[place..];
    let word = first_word(rest);
    let at_line_end = prepared[place..].is_empty() || prepared[place..].starts_with('\n');
    let (start, end, found) = match rest.chars().next() {
        Some(symbol) if !at_line_end => {
            let length = word.len().max(symbol.len_utf8());
            (place, place + length, format!("`{}`", text::abridged(&rest[..length], 30)))
        }
        _ => {
            let end = prepared[..place].trim_end().len();
            (end, end, "the end of the line".to_owned())
        }
    };
    let line = prepared[..place].rsplit(['\n', ';', '{']).next().unwrap_or("").trim();
    let span = whole.part(start, end);
    Error::new(format!("expected {}, but found {found}", describe(expected)))
        .at(&span)
        .with_any_help(foreign_statement(line, rest).or_else(|| advice(expected, line, word)))
}

fn describe(expected: &[Rule]) -> &'static str {
    let by_priority = [
        (Rule::then_word, "`then`"),
        (Rule::else_word, "`else`"),
        (Rule::solutions, "`solutions`"),
        (Rule::end, "an operator or the end of the statement"),
        (Rule::expression, "a value"),
        (Rule::prefix, "a value"),
        (Rule::close, "an operator, `,` or a closing bracket"),
        (Rule::open, "`{`"),
        (Rule::block, "`{`"),
        (Rule::in_, "`in`"),
        (Rule::equals, "`=`"),
        (Rule::colon, "`:`"),
        (Rule::shape, "`list`, `grid` or `table(…)`"),
        (Rule::entry, "a field such as `name: value`"),
        (Rule::parameters, "parameters in `( )`"),
        (Rule::option, "an option such as `boxes: (3, 3)`"),
        (Rule::name, "a name"),
        (Rule::pattern, "a name"),
        (Rule::binder, "a name"),
        (Rule::declarator, "a name"),
        (Rule::text, "a text in quotes"),
    ];
    let has = |rule: Rule| expected.contains(&rule);
    match by_priority.iter().find(|(rule, _)| has(*rule)) {
        _ if has(Rule::end) && has(Rule::equals) => "`=` or the end of the statement",
        _ if has(Rule::end) && !has(Rule::operator) => "a new statement",
        _ if has(Rule::then_word) && has(Rule::block) => "`then` or `{`",
        Some((_, description)) => description,
        None => "something else",
    }
}

fn advice(expected: &[Rule], line: &str, found: &str) -> Option<String> {
    let opening = first_word(line);
    let form = match opening {
        _ if found.starts_with(|first: char| first.is_ascii_digit())
            && !found.bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            return Some("a number has the digits 0 to 9 alone; to multiply, write `2 * x`".into());
        }
        _ if found == "not" && expected.contains(&Rule::operator) => return Some("write `not (x in …)`".into()),
        _ if is_reserved(found) && !expected.contains(&Rule::operator) => {
            return Some(format!("`{found}` is a reserved word, so it cannot be a name"));
        }
        _ if expected.contains(&Rule::else_word) => "if c then a else b",
        "param" => "param n = 8` or `param staff: table(name, wage)",
        "enum" => "enum Pet { dog, fox }` or `enum Nurse = [p.name for p in staff]",
        "if" => return None,
        _ => match form_of(opening, STATEMENT_WORDS) {
            Some(form) => form,
            None if line == opening => return text::suggestion(opening, STATEMENT_WORDS.iter().map(|own| own.0)),
            None => return None,
        },
    };
    Some(format!("the form is `{form}`"))
}
