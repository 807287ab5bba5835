//! From the parameters of a sudoku to f-puzzles' JSON.

use serde_json::{Value as Json, json};

use super::kinds::{DIAGONALS, Form, KINDS, boxes};
use super::read::read;
use crate::diagnostic::Result;
use crate::links::codecs::room_cells;
use crate::links::cursor::Size;
use crate::links::format::Format;
use crate::links::parameters::{Parameters, unwritable};
use crate::links::sheet::position_at;
use crate::model::Value;

const WHISPERS_COLOUR: &str = "#67F067";
/// As a share of a cell's side.
const LINE_WIDTH: f64 = 0.25;
const TEXT_SIZE: f64 = 0.7;
/// Parameters that do nothing but give others their defaults.
const SHORTHANDS: [&str; 2] = ["diagonals", "strict_kropki"];

pub(in crate::links) fn write(format: &Format<'_>, parameters: &Parameters<'_>) -> Result<String> {
    let (side, grid) = write_grid(parameters)?;
    let mut puzzle = json!({"size": side, "grid": grid});
    SHORTHANDS.iter().for_each(|name| _ = parameters.get(name));
    for &(key, parameter, form) in KINDS {
        let fixed = format.settings.iter().find(|(name, _)| *name == parameter).map(|(_, value)| value);
        let Some(value) = fixed.or_else(|| parameters.get(parameter)) else { continue };
        match form {
            Form::Flag | Form::Negative(_) if value.code() == Some(0) => {}
            Form::Flag => puzzle[key] = true.into(),
            Form::Negative(word) => push(&mut puzzle, key, word.into()),
            _ => {
                let items = match parameters.get("totals") {
                    Some(totals) if form == Form::Cage => listed_cages(value, totals)?,
                    _ => parts(value),
                };
                for item in items {
                    let refusal = || unwritable(&format!("{} in `{parameter}`", item.brief()));
                    let entry = write_entry(&item, form, side).ok_or_else(refusal)?;
                    decorate(&mut puzzle, key, form, &entry);
                    push(&mut puzzle, key, entry);
                }
            }
        }
    }
    let data = lz_str::compress_to_base64(puzzle.to_string().as_str());
    // What is too ambiguous to read would mislead other programs too.
    read(&data).map_err(|error| unwritable(&format!("this sudoku: {}", error.message())))?;
    Ok(format!("https://www.f-puzzles.com/?load={data}"))
}

fn push(puzzle: &mut Json, key: &str, entry: Json) {
    match &mut puzzle[key] {
        Json::Array(entries) => entries.push(entry),
        absent => *absent = json!([entry]),
    }
}

/// The items of a list or a tuple.
fn parts(value: &Value) -> Vec<Value> {
    match value {
        Value::Tuple(tuple) => tuple.items.clone(),
        _ => value.array().map_or(Vec::new(), |list| list.items.clone()),
    }
}

fn write_grid(parameters: &Parameters<'_>) -> Result<(usize, Vec<Vec<Json>>)> {
    let size = |name| parameters.get(name).and_then(|size| usize::try_from(size.code()?).ok());
    let map = parameters.get("regions").filter(|map| !map.is_blank()).map(Value::grid).transpose()?;
    let (side, regions) = match (map, size("box").zip(size("box_width"))) {
        (Some(_), Some((2.., 2..))) => return Err(unwritable("both boxes and other regions")),
        (Some(map), _) => {
            let mut regions = vec![None; map.array.items.len()];
            for (region, cells) in room_cells(&map.array.items).into_iter().enumerate() {
                cells.into_iter().for_each(|cell| regions[cell] = Some(region));
            }
            (map.width, regions)
        }
        (None, Some(shape @ (rows @ 1.., columns @ 1..))) => {
            (rows * columns, boxes(rows * columns, shape).into_iter().map(Some).collect())
        }
        (None, _) => return Err(unwritable("a sudoku without boxes or regions")),
    };
    let usual = boxes(side, Size::new(side, side)?.usual_box());
    let cell = |(region, usual)| if region == Some(usual) { json!({}) } else { json!({"region": region}) };
    let mut cells: Vec<Json> = regions.into_iter().zip(usual).map(cell).collect();
    if let Some(clues) = parameters.get("clues").filter(|clues| !clues.is_blank()) {
        for (cell, clue) in cells.iter_mut().zip(&clues.grid()?.array.items) {
            if let Some(digit) = clue.code() {
                (cell["value"], cell["given"]) = (digit.into(), true.into());
            }
        }
    }
    for marks in parameters.get("pencilmarks").map_or(Vec::new(), parts) {
        let mut write = || {
            let [digits, place] = &parts(&marks)[..] else { return None };
            let (row, column) = place.position().ok()?;
            let cell = cells.get_mut(usize::try_from((row - 1) * side as i64 + column - 1).ok()?)?;
            cell.as_object_mut()?.insert("givenPencilMarks".into(), numbers(digits)?.into()).is_none().then_some(())
        };
        write().ok_or_else(|| unwritable(&format!("{} in `pencilmarks`", marks.brief())))?;
    }
    Ok((side, cells.chunks(side).map(<[Json]>::to_vec).collect()))
}

/// The cages of a map, each with the total that stands in one of its cells.
fn listed_cages(map: &Value, totals: &Value) -> Result<Vec<Value>> {
    let (map, totals) = (map.grid()?, totals.grid()?);
    let cage = |cells: Vec<usize>| {
        let mut found = cells.iter().filter_map(|&cell| totals.array.items.get(cell)?.code());
        let total = found.next();
        if found.any(|other| Some(other) != total) {
            return Err(unwritable("two totals in one cage"));
        }
        let positions = cells.iter().map(|&cell| position_at(cell, map.width));
        Ok(Value::tuple(vec![total.map_or(Value::Blank, Value::Integer), Value::list(positions)]))
    };
    room_cells(&map.array.items).into_iter().map(cage).collect()
}

fn numbers(list: &Value) -> Option<Vec<i64>> {
    parts(list).iter().map(Value::code).collect()
}

fn name((row, column): (i64, i64)) -> String {
    format!("R{row}C{column}")
}

fn spot(place: &Value) -> Option<String> {
    place.position().ok().map(name)
}

fn spots(places: &Value) -> Option<Vec<String>> {
    parts(places).iter().map(spot).collect()
}

fn write_entry(item: &Value, form: Form, side: usize) -> Option<Json> {
    let clue = |clue: &Value| clue.code().map(|number| number.to_string());
    Some(match (form, &parts(item)[..]) {
        (Form::Cell, _) => json!({"cell": spot(item)?}),
        (Form::EachCell, _) => json!({"cells": [spot(item)?]}),
        (Form::Region, _) | (Form::Dot, [_, _]) => json!({"cells": spots(item)?}),
        (Form::Cage, [Value::Blank, cells]) => json!({"cells": spots(cells)?}),
        (Form::Cage, [total, cells]) => json!({"cells": spots(cells)?, "value": clue(total)?}),
        (Form::Dot, [one, other, value]) => json!({"cells": [spot(one)?, spot(other)?], "value": clue(value)?}),
        (Form::Mark(letter), _) => json!({"cells": spots(item)?, "value": letter}),
        (Form::Quadruple, [digits, first]) => {
            let (row, column) = first.position().ok()?;
            let cells = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(down, right)| name((row + down, column + right)));
            json!({"cells": cells, "values": numbers(digits)?})
        }
        (Form::Clone, [cells, copy]) => json!({"cells": spots(cells)?, "cloneCells": spots(copy)?}),
        (Form::Whispers, [gap @ Value::Integer(_), line]) => json!({"lines": [spots(line)?], "value": clue(gap)?}),
        (Form::Lines(_) | Form::Whispers, _) => json!({"lines": [spots(item)?]}),
        (Form::Arrow, [circle, ..]) => json!({"cells": [spot(circle)?], "lines": [spots(item)?]}),
        (Form::PillArrow, [pill, shaft]) => {
            // f-puzzles reads a pill from its top left, and starts the shaft in it.
            let places: Vec<(i64, i64)> =
                parts(pill).iter().map(|place| place.position().ok()).collect::<Option<_>>()?;
            let (row, column) = parts(shaft).first()?.position().ok()?;
            let start = places.iter().min_by_key(|place| place.0.abs_diff(row) + place.1.abs_diff(column))?;
            let line = [vec![name(*start)], spots(shaft)?].concat();
            places.is_sorted().then_some(json!({"cells": spots(pill)?, "lines": [line]}))?
        }
        (Form::Outside(_), [value, place]) => json!({"cell": spot(place)?, "value": clue(value)?}),
        (Form::LittleKiller, [total, place, step]) => {
            let ((row, column), step) = (place.position().ok()?, step.position().ok()?);
            let (direction, _) = DIAGONALS.iter().find(|(_, known)| *known == step)?;
            let inside = 1..=side as i64;
            let cells = inside.clone().map(|far| (row + far * step.0, column + far * step.1));
            let cells: Vec<String> =
                cells.filter(|(r, c)| inside.contains(r) && inside.contains(c)).map(name).collect();
            json!({"cell": spot(place)?, "cells": cells, "direction": direction, "value": clue(total)?})
        }
        _ => return None,
    })
}

/// Draws a rule that f-puzzles knows only with a script.
fn decorate(puzzle: &mut Json, key: &str, form: Form, entry: &Json) {
    let line =
        |colour| json!({"lines": entry["lines"], "outlineC": colour, "width": LINE_WIDTH, "fromConstraint": key});
    match form {
        Form::Lines(Some(colour)) => push(puzzle, "line", line(colour)),
        Form::Whispers => push(puzzle, "line", line(WHISPERS_COLOUR)),
        Form::Outside(false) => {
            let (cells, value) = ([&entry["cell"]], &entry["value"]);
            let text =
                json!({"cells": cells, "value": value, "fontC": "#000000", "size": TEXT_SIZE, "fromConstraint": key});
            push(puzzle, "text", text);
        }
        _ => {}
    }
}
