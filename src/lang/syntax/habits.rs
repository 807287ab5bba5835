//! Spellings that people bring from MiniZinc, Python, C and their word processors, and ours.

use super::keywords::{STATEMENT_WORDS, form_of};
use super::words::{first_word, is_letter};
use crate::diagnostic::{Error, text};

/// From an ASCII character to its full-width form.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// The words that begin other languages' statements, and what to do in their place.
const STATEMENTS: [(&[&str], &str); 9] = [
    (&["constraint", "assert", "subject"], "a condition is a constraint by itself: write just `x < y`"),
    (&["int", "bool", "float", "string", "const", "par"], "write `param n = 8`, or `let m = n * n`"),
    (&["array"], "write `var x[1..n] in 1..9`, or `let xs = [1, 2, 3]`"),
    (&["solve"], "write `minimize cost` or `maximize worth` alone, or nothing to find any solution"),
    (&["include", "import", "from"], "the library needs no import; to include a file, write `use \"rules.csp\"`"),
    (&["output", "print"], "write `show x`, or `show \"x is {x}\"`"),
    (&["predicate", "function", "return", "lambda"], "write `def beside(a, b) = abs(a - b) == 1`"),
    (&["minimise"], "write `minimize cost`"),
    (&["maximise"], "write `maximize worth`"),
];

const FUNCTIONS: [(&[&str], &str); 14] = [
    (&["forall"], "write `for i in 1..n { … }`, or `all(… for i in 1..n)`"),
    (&["exists"], "write `any(… for i in 1..n)`"),
    (&["range"], "write `1..n`, or `0..n - 1`: a range has both its ends"),
    (&["len", "card", "size"], "write `length(xs)`"),
    (&["sorted"], "write `sort(xs)`"),
    (&["reversed"], "write `reverse(xs)`"),
    (&["set", "distinct"], "write `unique(xs)` for constants, or `all_different(xs)` for variables"),
    (&["sqrt"], "write `isqrt(x)`, which rounds down"),
    (&["pow"], "write `x ^ y`"),
    (&["bool2int", "int"], "a condition is 1 or 0 in arithmetic already"),
    (&["index_set", "enumerate", "zip"], "write `for i in indices(xs)`, and then `xs[i]`"),
    (&["print", "output"], "write `show x`, or `show \"x is {x}\"`"),
    (&["disjunctive"], "write `no_overlap(starts, durations)`"),
    (&["global_cardinality"], "write `cardinality(xs, values, counts)`"),
];

const NAMES: [(&[&str], &str); 2] = [
    (&["None", "null", "nil"], "write `blank`"),
    (&["int", "integer"], "a domain has bounds, as in `var x in 0..100`"),
];

/// Each with our spelling.
const OPERATORS: [(&str, &str); 12] = [
    ("&&", "and"),
    ("||", "or"),
    ("&", "and"),
    ("|", "or"),
    ("%", "mod"),
    ("**", "^"),
    ("<=>", "<->"),
    ("=>", "->"),
    ("<>", "!="),
    ("//", "#"),
    ("/\\", "and"),
    ("\\/", "or"),
];

/// Characters that editors and keyboards put in place of ours, with their names.
const LOOKALIKES: [(&str, &str, &str); 13] = [
    ("“”„", "curly quote", "\""),
    ("‘’", "curly quote", "\""),
    ("'", "single quote", "\""),
    ("，", "full-width comma", ","),
    ("、", "ideographic comma", ","),
    ("−–—", "dash", "-"),
    ("×·", "multiplication sign", "*"),
    ("÷", "division sign", "/"),
    ("≠", "not-equal sign", "!="),
    ("≤", "less-or-equal sign", "<="),
    ("≥", "greater-or-equal sign", ">="),
    ("…", "ellipsis", ".."),
    ("→", "arrow", "->"),
];

/// If the text begins with a symbol that the language does not have: its length, and the error.
pub(super) fn foreign_symbol(rest: &str) -> Option<(usize, Error)> {
    if let Some((habit, ours)) = OPERATORS.iter().find(|(habit, _)| rest.starts_with(habit)) {
        let advice = if *habit == "%" { "write `mod`, or `#` for a comment".into() } else { format!("write `{ours}`") };
        return Some((habit.len(), Error::new(format!("`{habit}` is not part of the language")).with_help(advice)));
    }
    let character = rest.chars().next()?;
    if "+-*/^<>=,:".contains(character) || rest.starts_with("..") || rest.starts_with("!=") {
        return None;
    }
    let narrow = char::from_u32(u32::from(character).wrapping_sub(FULL_WIDTH_OFFSET)).filter(char::is_ascii_graphic);
    let (name, help) = match (LOOKALIKES.iter().find(|(forms, ..)| forms.contains(character)), narrow, character) {
        (Some((_, name, ours)), ..) => (*name, Some(format!("write `{ours}`"))),
        (_, Some(ours), _) => ("full-width character", Some(format!("write `{ours}`"))),
        (.., '!') => ("character", Some("write `not`".into())),
        (.., '.') => ("character", Some("numbers are whole, and a range is written `1..9`".into())),
        _ if text::UNDECODED.contains(&character) => ("character", Some("save the file as UTF-8".into())),
        _ => ("character", None),
    };
    let error = Error::new(format!("unexpected {name} `{character}` (U+{:04X})", u32::from(character)));
    Some((character.len_utf8(), error.with_any_help(help)))
}

fn advice(table: &[(&[&str], &str)], word: &str) -> Option<String> {
    table.iter().find(|(words, _)| words.contains(&word)).map(|(_, advice)| (*advice).to_owned())
}

pub(in crate::lang) fn foreign_function(name: &str) -> Option<String> {
    advice(&FUNCTIONS, name)
}

pub(in crate::lang) fn foreign_name(name: &str) -> Option<String> {
    advice(&NAMES, name)
        .or_else(|| form_of(name, STATEMENT_WORDS).map(|form| format!("as a statement, its form is `{form}`")))
}

/// Advice for a statement that reads as far as `line`, and goes wrong at `rest`.
pub(super) fn foreign_statement(line: &str, rest: &str) -> Option<String> {
    let (opening, found) = (first_word(line), first_word(rest));
    let calls = || {
        line.split_inclusive('(')
            .filter_map(|call| call.strip_suffix('(')?.trim_end().rsplit(|symbol| !is_letter(symbol)).next())
    };
    if let Some(advice) = advice(&STATEMENTS, opening).or_else(|| calls().find_map(foreign_function)) {
        return Some(advice);
    }
    let advice = match (opening, found) {
        (_, "elif" | "elseif") | ("elif" | "elseif", _) => "write `else if`",
        (_, "endif") => "an `if … then … else …` needs no `endif`",
        (_, "if") if line.contains(" for ") => "write `where` for a loop's condition",
        (_, "if") => "write `if c then a else b`",
        ("for" | "if" | "else", _) if rest.starts_with(':') => "a block goes in braces: `for i in 1..n { … }`",
        _ if (rest.starts_with('(') || found == "where") && line.contains(" in ") && calls().next().is_some() => {
            "the loop comes last, as in `sum(x[i] for i in 1..n where i != 3)`"
        }
        _ if rest.starts_with('{') && line.ends_with(" in") => "a set of values is a list, as in `[1, 2, 5]`",
        _ if rest.starts_with('=') && line.ends_with(['+', '-']) => {
            "a name keeps its value: write `let total = sum(…)`"
        }
        _ => return None,
    };
    Some(advice.to_owned())
}
