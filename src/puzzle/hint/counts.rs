//! Words for a rule or a clue that counts things: it has them all already, or needs all that are left.

use super::names::Names;
use crate::model::{Evaluator, Expr, Kind, Premise, ValueSet};

/// Why a reason gives a variable this value, if it is a count. `known` has the values placed so far.
pub(super) fn explain(
    names: &Names<'_>,
    reason: usize,
    (variable, value): (usize, i64),
    known: &[Option<i64>],
) -> Option<String> {
    let (tutor, name) = (names.tutor, &names.reasons[reason].text);
    let conditions = &tutor.reasons[reason].conditions;
    let Some((thing, counted)) = tutor.phrasing(reason).and_then(|phrasing| phrasing.counts.as_ref()) else {
        return conditions.iter().find_map(|condition| plain_count(names, name, condition, (variable, value)));
    };
    // A double bridge counts as a bridge does.
    if value == *counted || *counted == 1 && value > 1 && matches!(tutor.reasons[reason].premise, Premise::Clue(_)) {
        return Some(format!("{name} would otherwise have too few {}", plural(thing)));
    }
    let total = match tutor.reasons[reason].premise {
        Premise::Clue(clue) => tutor.model.clues[clue].value.code(),
        Premise::Rule(_) => conditions.last().and_then(|own| own.as_membership().1.bounds()).map(|(_, most)| most),
    };
    let no_more: Vec<i64> = known.iter().map(|own| own.unwrap_or(value)).collect();
    let is_full = conditions.iter().all(|condition| Evaluator::default().holds(condition, &no_more));
    Some(match total.filter(|_| is_full) {
        Some(total) => full(name, total, thing),
        None => format!("{name} would otherwise have too many {}", plural(thing)),
    })
}

/// For a bound on how many variables have a value of one name.
fn plain_count(names: &Names<'_>, name: &str, condition: &Expr, (variable, value): (usize, i64)) -> Option<String> {
    let (sum, allowed) = condition.as_membership();
    let (Kind::Linear { factors, operands, constant }, &[(low, high)]) = (sum.kind(), allowed.ranges()) else {
        return None;
    };
    let terms: Vec<Term> = operands.iter().map(|operand| Term::of(names, operand)).collect::<Option<_>>()?;
    let own = terms.iter().find(|term| term.variable == variable)?;
    if factors.iter().any(|&factor| factor != factors[0]) || terms.iter().any(|term| term.word != own.word) {
        return None;
    }
    let (least, most) = sum.bounds();
    let mut bounds = [low.max(least), high.min(most)].map(|bound| (bound - constant) / factors[0]);
    if own.is_negated {
        bounds = bounds.map(|bound| operands.len() as i64 - bound);
    }
    let thing = match without_article(&own.word) {
        Some(thing) => thing.to_owned(),
        None if own.word.chars().count() <= 2 => own.word.clone(),
        None if own.word.contains(' ') || ["true", "false"].contains(&&*own.word) => return None,
        None => format!("{} cell", own.word),
    };
    // A constant is what the board has counted already, such as its own edge.
    let [fewest, most] =
        [bounds[0].min(bounds[1]), bounds[0].max(bounds[1])].map(|own| (*constant == 0).then_some(own));
    Some(match (own.value == value, fewest, most) {
        (false, _, Some(most)) => full(name, most, &thing),
        (false, _, None) => format!("{name} already has all its {}", plural(&thing)),
        (true, Some(1), _) => format!("{name} has no other place for its {thing}"),
        (true, ..) => format!("{name} has no other places for its {}", plural(&thing)),
    })
}

/// A condition that holds just where a variable has a value, or if `is_negated`, has not.
struct Term {
    variable: usize,
    value: i64,
    word: String,
    is_negated: bool,
}

impl Term {
    /// Borders are counted, and not the lack of them.
    fn of(names: &Names<'_>, condition: &Expr) -> Option<Term> {
        let (subject, values) = condition.as_membership();
        let variable = subject.as_variable().filter(|_| condition.is_boolean())?;
        let term = |(values, is_negated): (ValueSet, bool)| {
            let values = values.intersection(&names.tutor.model.declaration_of(variable).domain);
            let value = values.values().next().filter(|_| values.size() == 1)?;
            let word = Some(names.value(variable, value)).filter(|word| !word.starts_with("not "))?;
            Some(Term { variable, value, word, is_negated })
        };
        let others = values.complement();
        term((values, false)).or_else(|| term((others, true)))
    }
}

fn full(name: &str, total: i64, thing: &str) -> String {
    match total {
        0 => format!("{name} allows no {thing}"),
        1 => format!("{name} already has its {thing}"),
        2 => format!("{name} already has both its {}", plural(thing)),
        _ => format!("{name} already has all {total} of its {}", plural(thing)),
    }
}

pub(super) fn without_article(word: &str) -> Option<&str> {
    word.strip_prefix("a ").or_else(|| word.strip_prefix("an "))
}

pub(super) fn plural(thing: &str) -> String {
    format!("{thing}{}", if ["s", "x", "ch", "sh"].iter().any(|end| thing.ends_with(end)) { "es" } else { "s" })
}
