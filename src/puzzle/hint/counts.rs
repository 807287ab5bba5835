//! Words for a rule or a clue that counts things: it has them all already, or needs all that are left.

use super::names::Names;
use crate::model::{Evaluator, Expr, Kind, Premise};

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

/// For a bound on how many of some conditions hold, one of which is about this variable alone.
fn plain_count(names: &Names<'_>, name: &str, condition: &Expr, (variable, value): (usize, i64)) -> Option<String> {
    let (sum, allowed) = condition.as_membership();
    let (Kind::Linear { factors, operands, constant }, &[(low, high)]) = (sum.kind(), allowed.ranges()) else {
        return None;
    };
    if factors.iter().any(|&factor| factor != factors[0]) || !operands.iter().all(Expr::is_boolean) {
        return None;
    }
    let own = operands.iter().find(|operand| operand.variables() == [variable])?;
    let (subject, counted) = own.as_membership();
    let domain = &names.tutor.model.declaration_of(subject.as_variable()?).domain;
    let (counted, others) = (domain.intersection(&counted), domain.intersection(&counted.complement()));
    let (least, most) = sum.bounds();
    let [low, high] = [low.max(least), high.min(most)].map(|bound| (bound - constant) / factors[0]);
    let (mut fewest, mut most, mut is_counted) = (low.min(high), low.max(high), counted.contains(value));
    let mut word = names.value(variable, counted.values().next().filter(|_| counted.size() == 1)?);
    // Borders are counted, and not the lack of them.
    if word.starts_with("not ") && others.size() == 1 {
        let all = operands.len() as i64;
        (fewest, most, is_counted) = (all - most, all - fewest, !is_counted);
        word = names.value(variable, others.values().next()?);
    }
    let thing = match without_article(&word) {
        Some(thing) => thing.to_owned(),
        None if word.parse::<i64>().is_ok() => word,
        None if word.contains(' ') || word == "true" || word == "false" => return None,
        None => format!("{word} cell"),
    };
    Some(match (is_counted, fewest) {
        (false, _) => full(name, most, &thing),
        (true, 1) => format!("{name} has no other place for its {thing}"),
        (true, _) => format!("{name} has no other places for its {}", plural(&thing)),
    })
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
