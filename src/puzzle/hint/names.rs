//! What hints call variables, values, rules and clues.

use rustc_hash::FxHashMap;

use super::tutor::Tutor;
use crate::model::{Declaration, Model, Premise, Value};

/// Words that make a name a statement.
const VERBS: [&str; 10] = ["is", "are", "has", "have", "do", "does", "can", "cannot", "must", "goes"];
/// Words that lead from a thing to its place.
const PREPOSITIONS: [&str; 11] =
    ["at", "from", "after", "between", "in", "of", "for", "above", "below", "with", "beside"];
/// A thing has at most this many words between `the` and its place.
const LONGEST_NOUN: usize = 3;

/// How a rule or a clue is spoken of.
pub(super) struct Name {
    pub text: String,
    /// It is such as `row 3` or `the cage at r1c1`, and not a statement such as `there is one loop`.
    pub is_thing: bool,
}

impl Name {
    /// The cell that a thing stands in, if its name ends with it.
    pub fn cell(&self) -> Option<(i64, i64)> {
        let (_, place) = self.text.rsplit_once(" at ").or_else(|| self.text.rsplit_once(" from "))?;
        position(place.split(' ').next()?)
    }
}

pub(super) struct Names<'a> {
    pub tutor: &'a Tutor,
    /// By reason.
    pub reasons: Vec<Name>,
    /// By reason: the first one that has the same name.
    kinds: Vec<usize>,
    /// The grid whose entries are known by their positions alone.
    board: Option<usize>,
}

impl<'a> Names<'a> {
    pub fn new(tutor: &'a Tutor) -> Names<'a> {
        let model = &tutor.model;
        let reasons: Vec<Name> = tutor.reasons.iter().map(|reason| name(model, reason.premise)).collect();
        let mut first = FxHashMap::default();
        let kinds = (0..).zip(&reasons).map(|(reason, name)| *first.entry(&name.text).or_insert(reason)).collect();
        let is_unsaid = |own: &&Declaration| own.is_grid() && !model.wording.variables.contains_key(&own.first);
        let grids: Vec<&Declaration> = model.visible_declarations().filter(is_unsaid).collect();
        Names { tutor, reasons, kinds, board: (grids.len() == 1).then(|| grids[0].first) }
    }

    pub fn kind(&self, reason: usize) -> usize {
        self.kinds[reason]
    }

    /// Of several names, the one whose last word is in the `context`.
    pub fn variable(&self, variable: usize, context: &str) -> String {
        let (model, declaration) = (&self.tutor.model, self.tutor.model.declaration_of(variable));
        if let Some(naming) = model.wording.variables.get(&variable) {
            let is_near = |name: &&String| context.split([' ', ',']).any(|word| name.rsplit(' ').next() == Some(word));
            return naming.names.iter().find(is_near).unwrap_or(&naming.names[0]).clone();
        }
        let place = || Value::tuple(declaration.indices(variable)).spoken();
        match declaration.is_grid() {
            true if self.board == Some(declaration.first) => place(),
            true => format!("the {} at {}", declaration.name.replace('_', " "), place()),
            false => model.name_of(variable),
        }
    }

    pub fn value(&self, variable: usize, value: i64) -> String {
        let model = &self.tutor.model;
        let said =
            model.wording.variables.get(&variable).and_then(|naming| naming.values.get(self.rank(variable, value)));
        said.cloned().unwrap_or_else(|| model.term(variable).with_number(value).plain())
    }

    /// How far a value is above the variable's least.
    pub fn rank(&self, variable: usize, value: i64) -> usize {
        let least = self.tutor.model.declaration_of(variable).domain.bounds().map_or(0, |(least, _)| least);
        value.abs_diff(least).try_into().unwrap_or(usize::MAX)
    }
}

fn name(model: &Model, premise: Premise) -> Name {
    let phrasing = model.wording.premises.get(&premise);
    let thing = |text: String| Name { text, is_thing: true };
    match (phrasing.and_then(|phrasing| phrasing.name.clone()), premise) {
        (Some(text), _) => Name { is_thing: is_thing(&text), text },
        (_, Premise::Clue(clue)) if model.has_board() => thing(clue_on_board(model, clue)),
        (_, Premise::Clue(clue)) => thing(format!("the clue {}", model.describe_clue(clue))),
        (_, Premise::Rule(rule)) => match (&model.rules[rule].name, &model.rules[rule].span) {
            (Some(text), _) => Name { is_thing: is_thing(text), text: text.clone() },
            (_, Some(span)) if model.has_board() => thing(format!("the rule on line {}", span.line())),
            (_, Some(_)) => thing(format!("`{}`", model.rules[rule].text())),
            _ => thing(model.rules[rule].text()),
        },
    }
}

/// A clue in a list is beside the row or column of its number, as its parameter's name tells.
fn clue_on_board(model: &Model, clue: usize) -> String {
    let value = model.clues[clue].value.plain();
    if let Some((row, column)) = model.position_of_clue(clue) {
        return format!("the {value} at r{row}c{column}");
    }
    let Some((parameter, indices)) = model.origin_of(&model.clues[clue]) else { return format!("the clue {value}") };
    let line = parameter.split('_').find_map(|word| match word {
        "top" => Some("above column"),
        "bottom" => Some("below column"),
        "left" => Some("left of row"),
        "right" => Some("right of row"),
        "row" | "rows" => Some("for row"),
        "column" | "columns" => Some("for column"),
        _ => None,
    });
    match (line, &indices[..]) {
        (Some(line), [index]) => format!("the {value} {line} {}", index.plain()),
        _ => format!("the clue {value}"),
    }
}

fn position(word: &str) -> Option<(i64, i64)> {
    let (row, column) = word.strip_prefix('r')?.split_once('c')?;
    row.parse().ok().zip(column.parse().ok())
}

/// A thing is one word, a word and a number, or `the` and a few words; any of these may go on to a place.
fn is_thing(name: &str) -> bool {
    let words: Vec<&str> = name.split_whitespace().collect();
    let is_place = |word: &str| position(word).is_some() || word.parse::<i64>().is_ok();
    let (noun, place) =
        words.split_at(words.iter().position(|word| PREPOSITIONS.contains(word)).unwrap_or(words.len()));
    let is_noun = match noun {
        [_] => true,
        ["the", rest @ ..] => {
            rest.len() <= LONGEST_NOUN && rest.iter().all(|&own| own != "the" && position(own).is_none())
        }
        [_, number] => is_place(number),
        _ => false,
    };
    let is_numbered = noun.last().is_some_and(|last| is_place(last));
    is_noun
        && (is_numbered || place.last().is_none_or(|last| is_place(last)))
        && !words.iter().any(|word| VERBS.contains(word))
}

#[cfg(test)]
mod tests {
    use super::is_thing;

    #[test]
    fn things_are_told_from_statements() {
        let things = [
            "row 3",
            "budget",
            "the falling diagonal",
            "the 17 across from r1c2",
            "the 2 at the top left corner of r1c1",
            "box 3 of the tenth sudoku",
            "the bar between r1c1 and r1c2",
        ];
        let statements = [
            "there is one loop",
            "the sea is connected",
            "the loop visits r1c1",
            "the path comes to r1c1",
            "the path goes on from r1c1",
            "the rock reaches the edge",
            "the tree at r1c1 has a tent",
            "the numbers from 3 to 9 form a path",
            "row 3 shows no number twice",
            "r1c1 touches r1c2",
            "neighbours differ",
        ];
        assert_eq!(things.into_iter().find(|name| !is_thing(name)), None);
        assert_eq!(statements.into_iter().find(|name| is_thing(name)), None);
    }
}
