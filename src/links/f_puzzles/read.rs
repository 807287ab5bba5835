//! From f-puzzles' JSON to the parameters of `variants`.

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::kinds::{DIAGONALS, Form, KINDS, boxes};
use super::lz_string::decompress;
use crate::diagnostic::{Error, Result, limit, text};
use crate::links::cursor::{Size, damaged, unread_rule};
use crate::links::sheet::{Sheet, number, position, position_at};
use crate::model::{Array, Value};

const HEADINGS: [(&str, &str); 3] = [("title", "Title"), ("author", "By"), ("ruleset", "Rules")];
/// Keys that say nothing of which grids are solutions, or that are read with the grid.
const NO_RULES: [&str; 8] = [
    "size",
    "grid",
    "solution",
    "disabledlogic",
    "truecandidatesoptions",
    "highlightConflicts",
    "fogofwar",
    "foglight",
];
/// Keys that only draw, and what to call them.
const DECORATIONS: [(&str, &str); 5] =
    [("line", "lines"), ("cage", "cages"), ("circle", "circles"), ("rectangle", "rectangles"), ("text", "texts")];

/// A row and a column. Those just outside the grid are 0, and one more than its side.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
struct Spot(u8, u8);

impl TryFrom<String> for Spot {
    type Error = String;

    fn try_from(name: String) -> std::result::Result<Spot, String> {
        let numbers = name.strip_prefix(['R', 'r']).and_then(|rest| rest.split_once(['C', 'c']));
        let spot = numbers.and_then(|(row, column)| Some(Spot(row.parse().ok()?, column.parse().ok()?)));
        spot.ok_or_else(|| format!("`{}` is no cell", text::abridged(&name, 20)))
    }
}

impl Spot {
    fn value(self) -> Value {
        position(self.0.into(), self.1.into())
    }
}

fn spots(spots: &[Spot]) -> Value {
    Value::list(spots.iter().map(|spot| spot.value()))
}

/// Whatever an entry under any key may hold.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    cell: Option<Spot>,
    cells: Vec<Spot>,
    clone_cells: Vec<Spot>,
    lines: Vec<Vec<Spot>>,
    value: Json,
    values: Vec<u8>,
    direction: String,
}

pub(in crate::links) fn read(data: &str) -> Result<Sheet> {
    let json = decompress(data)?;
    let puzzle: Map<String, Json> = serde_json::from_str(&json).map_err(|_| damaged("it does not hold a puzzle"))?;
    let (mut sheet, mut decorations) = (Sheet::new("variants", Vec::new()), Vec::new());
    if read_grid(&puzzle, &mut sheet.settings)? {
        decorations.push("colours of cells".to_owned());
    }
    for (key, content) in puzzle.iter().filter(|(_, content)| !is_nothing(content)) {
        if let Some((_, heading)) = HEADINGS.iter().find(|(known, _)| known == key) {
            sheet.headings.push((heading, plain(content)));
        } else if let Some((_, name)) = DECORATIONS.iter().find(|(known, _)| known == key) {
            if !items(content).iter().all(is_picture_of_a_rule) {
                decorations.push(format!("drawn {name}"));
            }
        } else if KINDS.iter().any(|(known, ..)| known == key) {
            read_kind(key, content, &mut sheet.settings)?;
        } else if !NO_RULES.contains(&key.as_str()) {
            return Err(unread_rule(&format!("`{}`", text::abridged(key, 40))));
        }
    }
    refuse_ambiguities(&sheet)?;
    if puzzle.get("ruleset").is_some_and(|prose| !is_nothing(prose)) {
        sheet.notes.push("the rules in prose were not read; `csp import` shows them".to_owned());
    }
    if !decorations.is_empty() {
        sheet.notes.push(format!("decoration may stand for rules, and was not read: {}", text::listed(&decorations)));
    }
    Ok(sheet)
}

fn is_nothing(json: &Json) -> bool {
    match json {
        Json::Null | Json::Bool(false) => true,
        Json::String(text) => text.trim().is_empty(),
        Json::Array(items) => items.is_empty(),
        _ => false,
    }
}

fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice)
}

fn plain(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), |text| text.trim().to_owned())
}

/// The scripts that add rules to f-puzzles also draw them, for programs that do not know those rules.
fn is_picture_of_a_rule(decoration: &Json) -> bool {
    !is_nothing(&decoration["fromConstraint"]) || !is_nothing(&decoration["isNewConstraint"])
}

/// Reads the regions, the givens and the given pencil marks. Tells whether any cell is coloured.
fn read_grid(puzzle: &Map<String, Json>, settings: &mut Vec<(&'static str, Value)>) -> Result<bool> {
    let rows = puzzle.get("grid").map_or(&[][..], items);
    let side = rows.len();
    if side > limit::SUDOKU_SIDE {
        return Err(Error::new(format!("this sudoku has more rows than the limit of {}", limit::SUDOKU_SIDE)));
    }
    let cells: Vec<&Json> = rows.iter().flat_map(items).collect();
    let is_square =
        side > 0 && rows.iter().all(|row| items(row).len() == side) && cells.iter().all(|cell| cell.is_object());
    if !is_square || puzzle.get("size").is_some_and(|size| plain(size) != side.to_string()) {
        return Err(damaged("its grid is not a square of its size"));
    }
    let shape = Size::new(side, side)?.usual_box();
    let (mut regions, mut clues, mut marks, mut is_usual) = (Vec::new(), Vec::new(), Vec::new(), true);
    for (place, (cell, usual)) in cells.iter().zip(boxes(side, shape)).enumerate() {
        let region = cell.get("region").map_or(Ok(Some(usual)), |region| read_number("region", region))?;
        is_usual &= region == Some(usual);
        regions.push(region.map_or(Value::Blank, |region| number(region + 1)));
        // A value that is not given is somebody's attempt.
        let given = if is_nothing(&cell["given"]) { None } else { read_number("value", &cell["value"])? };
        clues.push(given.map_or(Value::Blank, number));
        if !is_nothing(&cell["givenPencilMarks"]) {
            let digits = items(&cell["givenPencilMarks"]).iter().map(|digit| read_number("givenPencilMarks", digit));
            let digits = Value::list(digits.collect::<Result<Vec<_>>>()?.into_iter().flatten().map(number));
            marks.push(Value::tuple(vec![digits, position_at(place, side)]));
        }
    }
    if is_usual {
        settings.extend([("box", number(shape.0)), ("box_width", number(shape.1))]);
    } else {
        settings.push(("regions", Array::grid(side, side, regions).into()));
    }
    settings.push(("clues", Array::grid(side, side, clues).into()));
    if !marks.is_empty() {
        settings.push(("pencilmarks", Value::list(marks)));
    }
    let is_coloured = |cell: &&Json| !is_nothing(&cell["c"]) && cell["c"] != 0 || !is_nothing(&cell["cArray"]);
    Ok(cells.iter().any(is_coloured))
}

/// A number or its digits. Nothing, or `?`, is an unknown number.
fn read_number(key: &str, json: &Json) -> Result<Option<usize>> {
    if is_nothing(json) || plain(json) == "?" {
        return Ok(None);
    }
    let number = plain(json).parse::<u16>().map(|number| Some(number.into()));
    number.map_err(|_| unread_rule(&format!("`{key}` with the value `{}`", text::abridged(&plain(json), 20))))
}

fn read_kind(key: &str, content: &Json, settings: &mut Vec<(&'static str, Value)>) -> Result<()> {
    let kinds = || KINDS.iter().filter(|(known, ..)| *known == key);
    for item in items(content) {
        let mut is_read = false;
        for &(_, parameter, form) in kinds() {
            let value = match form {
                Form::Flag => (item == true).then_some(Value::Boolean(true)),
                Form::Negative(word) => (item == word).then_some(Value::Boolean(true)),
                _ => {
                    let entry = Entry::deserialize(item).map_err(|cause| damaged(format!("in `{key}`, {cause}")))?;
                    entry.read(key, form)?.map(Value::list)
                }
            };
            is_read |= value.is_some();
            settings.extend(value.map(|value| (parameter, value)));
        }
        if !is_read {
            return Err(unread_rule(&format!("`{key}` with {}", text::abridged(&item.to_string(), 80))));
        }
    }
    for &(_, parameter, _) in kinds() {
        gather(parameter, settings);
    }
    Ok(())
}

/// Makes one setting of all those for a parameter, with their lists joined.
fn gather(parameter: &'static str, settings: &mut Vec<(&'static str, Value)>) {
    let values: Vec<Value> = settings.extract_if(.., |(name, _)| *name == parameter).map(|(_, value)| value).collect();
    let entries: Vec<Value> =
        values.iter().filter_map(|list| list.array().ok()).flat_map(|list| list.items.clone()).collect();
    match values.first() {
        Some(flag @ Value::Boolean(_)) => settings.push((parameter, flag.clone())),
        _ if entries.is_empty() => {}
        _ => settings.push((parameter, Value::list(entries))),
    }
}

impl Entry {
    /// What it adds to a parameter's list, if it has this form.
    fn read(&self, key: &str, form: Form) -> Result<Option<Vec<Value>>> {
        let clue = || Ok::<_, Error>(read_number(key, &self.value)?.map(number));
        let lines = || self.lines.iter().filter(|line| line.len() > 1);
        let pair = |one: Value, other: Value| Value::tuple(vec![one, other]);
        let mut sorted = self.cells.clone();
        sorted.sort();
        let starts_in_circle = lines().all(|line| self.cells.contains(&line[0]));
        Ok(Some(match (form, self.cell, &sorted[..]) {
            (Form::Cell, Some(cell), _) => vec![cell.value()],
            (Form::EachCell, _, [_, ..]) => sorted.iter().map(|cell| cell.value()).collect(),
            (Form::Region, _, [_, ..]) => vec![spots(&sorted)],
            (Form::Cage, _, [_, ..]) => vec![pair(clue()?.unwrap_or(Value::Blank), spots(&sorted))],
            (Form::Dot, _, [one, other]) if self.value != "?" => {
                vec![Value::tuple([one.value(), other.value()].into_iter().chain(clue()?).collect())]
            }
            (Form::Mark(letter), _, [one, other]) if plain(&self.value).eq_ignore_ascii_case(letter) => {
                vec![pair(one.value(), other.value())]
            }
            (Form::Quadruple, _, &[first, .., last]) if sorted.len() == 4 && is_diagonal_step(first, last) => {
                let digits = Value::list(self.values.iter().map(|&digit| number(digit.into())));
                if self.values.is_empty() { Vec::new() } else { vec![pair(digits, first.value())] }
            }
            (Form::Clone, _, [_, ..]) => vec![pair(spots(&self.cells), spots(&self.clone_cells))],
            (Form::Lines(_), ..) if !self.lines.is_empty() && is_nothing(&self.value) => {
                lines().map(|line| spots(line)).collect()
            }
            (Form::Whispers, ..) if !self.lines.is_empty() => match clue()? {
                Some(gap) => lines().map(|line| pair(gap.clone(), spots(line))).collect(),
                None => lines().map(|line| spots(line)).collect(),
            },
            (Form::Arrow, _, [_]) if starts_in_circle => lines().map(|line| spots(line)).collect(),
            (Form::PillArrow, _, [_, _, ..]) if starts_in_circle => {
                lines().map(|line| pair(spots(&sorted), spots(&line[1..]))).collect()
            }
            (Form::Outside(_), Some(place), _) => clue()?.map(|clue| pair(clue, place.value())).into_iter().collect(),
            (Form::LittleKiller, Some(place), _) => {
                let Some(&(_, (down, right))) = DIAGONALS.iter().find(|(name, _)| *name == self.direction) else {
                    return Ok(None);
                };
                let step = pair(Value::Integer(down), Value::Integer(right));
                clue()?.map(|total| Value::tuple(vec![total, place.value(), step])).into_iter().collect()
            }
            _ => return Ok(None),
        }))
    }
}

fn is_diagonal_step(from: Spot, to: Spot) -> bool {
    (to.0.wrapping_sub(from.0), to.1.wrapping_sub(from.1)) == (1, 1)
}

/// Programs disagree on what these mean together.
fn refuse_ambiguities(sheet: &Sheet) -> Result<()> {
    let setting = |wanted| sheet.settings.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value);
    if setting("regions").is_some() && setting("disjoint_groups").is_some() {
        return Err(unread_rule("`disjointgroups` with irregular regions"));
    }
    let side = setting("clues").and_then(|clues| clues.grid().ok()).map_or(0, |clues| clues.width);
    if setting("entropic_lines").is_some() && !side.is_multiple_of(3) {
        return Err(unread_rule("`entropicline` with digits that do not fall into three equal groups"));
    }
    let dots = setting("black_dots").and_then(|dots| dots.array().ok());
    let is_unusual =
        |dot: &Value| matches!(dot, Value::Tuple(dot) if dot.items.get(2).is_some_and(|ratio| ratio.code() != Some(2)));
    if setting("no_doubles").is_some() && dots.is_some_and(|dots| dots.items.iter().any(is_unusual)) {
        return Err(unread_rule("a negative `ratio` with ratios other than 2"));
    }
    Ok(())
}
